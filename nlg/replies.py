"""All that the robot says. Deciding picks a `Say` and fills its slots, and the words are made last.

>>> worded([Say.HAS_COLOUR(["red", "blue"]), Say.DONE()])
'It is red and blue. Done.'
"""

from collections.abc import Callable, Iterable
from enum import Enum
from string import Formatter
from typing import Any, NamedTuple

from grounder.building import spoken
from nlg.recalling import about, ago, lasting, mileage
from nlg.wording import a, echo, heading, in_turn, inventory, listed, metres, quoted

_ABILITIES = (
    "go to things and places, check on them, patrol, carry what is put on me, take messages and photos, "
    "keep out of rooms and learn new words"
)


class Say(Enum):
    """A slot such as {0:echo} is worded by the function of that name in `_WORDERS`."""

    def __call__(self, *slots: Any) -> "Sentence":
        return Sentence(self, slots)

    # Setting off, and coming to rest
    WILL = "I'll {0:in_turn}."
    NOW = "Now I'll {0:in_turn}."
    QUEUED = "I'll come to that next."
    PASSED_OVER = "I passed over {0:quoted}."
    UNCHECKED = "I couldn't check {0:quoted_or}."
    NOT_IN_PHOTO = "I don't know of any {0:echo}, so it shows only what is in front of me."
    OUT_OF_VIEW = "I can't see {0} from this room."
    SEARCHING = "Still looking for {0}. I have seen {1:.0%} of the floor."
    ON_MY_WAY = "I'm still on my way."
    THERE = "I'm there."
    DONE = "Done."
    PHOTO_SAVED = "The photo is in {0}."
    FAILED = "I couldn't {0}{1:because}."
    CUT_SHORT = "I stopped before I could {0}{1:because}."
    LOST_TRACK = "I lost track while trying to {0}{1:because}. I MAY STILL BE MOVING."
    CLAUSE = "{0}."  # from the robot, or from the explanation of a belief
    VERBATIM = "{0}"
    # Conditions, loops and long missions
    SO, SO_STAYING = "So I'll {0:in_turn}.", "So I'll stay where I am."
    NO_END_IN_SIGHT = "Each round would take me farther from here."
    NOT_CHECKABLE = "I can't tell whether {0}{1:because}."
    ODD_PERIOD = "I can repeat a thing at intervals of {0} to {1}. Please say it again."
    ONE_STOP = 'A patrol needs a room, or two stops or more, as in "patrol {0} and the ...".'
    WHERE_THERE = 'Where do you mean by "there"? Please say it again with the place.'
    SKIPPING = "I can't reach {0} just now, so I'm going on without it."
    SKIPPED = "I skipped {0:listed}, since the way was blocked."
    LOW_BATTERY = "My battery is down to {0:.0%}, so I'm leaving the rest undone, and will try to dock."
    TOO_LOW = 'My battery is at {0:.0%}, which is too low for a long mission. Say "dock" to charge it.'
    OUT_OF_TIME = "I stopped at my time limit of {0}."
    NOTHING_TO_NAME = 'I haven\'t done anything yet that I could name. You can say "the night round means ...".'
    LEFT_UNTOLD = "That leaves out {0} earlier replies."
    # Exploring
    NO_ROOMS_TO_TOUR = "I know of no rooms to go to, so I can only look around."
    ONLY_ROOMS = "I can explore only rooms, and {0} isn't one."
    LONG_TOUR = "That is a long way: about {0:,.0f} m."
    LEAVING_OUT = "I'll leave out {0:listed}, where I may not go."
    LEFT_OUT = "I may not go into {0:listed_or}."
    TOURED, TOURED_ALL = "I visited {0} of {1} rooms.", "I visited all {0} rooms."
    SEEN_IN, NONE_SEEN_IN = "In {0} I have seen {1:inventory}.", "I saw nothing in {0:listed_or}."
    KNOWN_IN, NONE_KNOWN_IN = "In {0} I know of {1:inventory}.", "I know of nothing in {0:listed_or}."
    NOT_REACHED = "I couldn't reach {0:listed_or}."
    NOT_ALL_LOOKED_AT = "My camera wasn't working in every room."
    MAPPED = "My map has {0:,.0f} m² of floor, and had {1:,.0f} m² when I set off."
    NO_EDGES = "It has no unknown edges left."
    EDGES_OUT_OF_REACH = "It still has unknown edges, but none that I can and may go past."
    MAP_NOT_GROWING = "I gave up on its unknown edges, since {0} in a row added nothing to it."
    ENOUGH_EDGES = 'I stopped mapping at my limit of {0} edges. Say "explore" for more.'
    # Errands, deliveries and messages
    LOOK_WHERE = 'Where shall I look? Say it as "go and check whether anyone is in the lab".'
    SHARE_SEEN = "I could see {0:.0%} of the floor of {1}."
    MY_ANSWER = "Here is my answer."
    WHAT_TO_TELL = "What would you like to know?"
    LOAD_ME = 'Put it on me, and say "loaded" when it is on.'
    UNLOAD_ME = 'Say "done" when it is off.'
    SAY_GO = 'Say "go" when I should.'
    STILL_WAITING = "I'm still waiting."
    ADDED = "I'll do that afterwards."
    REDIRECTED = "I'll make that the {0:echo}."
    WAIT_DROPPED = "I've dropped the errand that was waiting."
    NOWHERE_TO_CARRY = "So I can't take it there."
    CARRY_WHERE = 'Where shall I take it? Say it as "take this to the lab".'
    HOW_TO_CARRY = 'I can carry what is put on me: say "take this to ...".'
    SHALL_I_CARRY = "Shall I carry it {0}, if someone puts it on me?"
    SHALL_I_FETCH = "Shall I go to {0}, wait for someone to put it on me, and carry it {1}?"
    DELIVERY, DELIVERY_FOR = (
        "I have a delivery here. Please take it off me.",
        "{0}, I have a delivery for you. Please take it off me.",
    )
    MESSAGE_FOR, ASKED_OF = '{0}, I have a message for you: "{1}".', '{0}, I was sent to ask you "{1}".'
    WHAT_MESSAGE = 'I wasn\'t given the message. Say it as "tell Anna that lunch is here".'
    TOLD, CARRIED = 'I took the message "{1}" to {0}.', "I carried a load to {0}."
    NONE_DELIVERED = "I have delivered nothing{0} since I was started."
    CANT_HEAR = "I can't hear an answer."
    WHOM_TO_TELL = 'Whom shall I tell? Name a person, or say "tell everyone in the lab that ...".'
    IN_THERE, IT_HOLDS = "In {0} I know of {1:listed}.", "It has {0:inventory}."
    NOBODY_IN, NOBODY_SEEN = "I know of nobody in {0}.", "So far I have seen nobody in {0}."
    FULLEST = "The most that I know of in one room is {1}, in {0:listed}."
    YOU_ARE, NO_OWNER = "You are {0}.", "I don't know who owns {0}."
    # Speed and geometry
    SPEED_SET = "I'll drive at {0:g} m/s for the rest of this chat."
    FULL_SPEED = "I'll drive at my full speed, {0:g} m/s."
    AT_THE_TOP, AT_THE_BOTTOM = "I'm already at my full speed, {0:g} m/s.", "I'm already at my slowest, {0:g} m/s."
    GOING_AT, WOULD_GO_AT = "I'm driving at up to {0:g} m/s.", "I'm standing still. When I drive, it is at {0:g} m/s."
    TOP_SPEED, SPEED_UNKNOWN = "My full speed is {0:g} m/s.", "This robot doesn't tell me how fast it drives."
    TOO_FAST, TOO_SLOW = "I can't go that fast: my full speed is {0:g} m/s.", "I can't go slower than {0:g} m/s."
    NO_SPEED_LIMIT = "This robot has no speed limit that I can set for that."
    SPEED_UNCHANGED = "So I haven't changed my speed. I can set one for an order, or for the whole conversation."
    OFF_THE_MAP, IN_A_WALL = "I can't go to {0}: it is off my map.", "I can't go to {0}: it is in or behind a wall."
    SPOT_TAKEN, TIGHT_SPOT = "I can't go to {0}: {1} is there.", "That spot is tight, so I'll get as near as I fit."
    NO_EDGE = "I measure from things and named spots, and {0} is a room."
    AS_COORDINATES = "I take those numbers for coordinates."
    WHAT_RADIUS, WHAT_SIDES = "With what radius?", "How long is each side?"
    TWO_SIDES = 'A rectangle needs both its sides, as in "drive a rectangle 2 m by 1 m".'
    BAD_FIGURE = "I drive shapes from {0:metres} to {1:metres} in size, for at most {2} laps."
    NO_ROOM_FOR, NO_ROOM_ROUND = "There is no room here for that {0}.", "There is no room to drive a {0} round {1}."
    # Stopping
    STOPPING = "Stopping."
    STOPPED = "Stopped."
    STOP_UNCONFIRMED = "I told the robot to stop, but it HAS NOT CONFIRMED that. It may still be driving."
    DROPPED = 'Dropped "{0}", which was still waiting its turn.'
    BUG = "Wayword itself failed: {0!r}."
    WAITING = "I'll wait."
    WONT = "All right, I won't."
    NEVER_MIND = "All right, never mind."
    WHAT_INSTEAD = "All right. What would you like instead?"
    IN_CASE = "I'm stopping, in case something is wrong. Say \"carry on\" if it isn't."
    # Staying put
    REMARKED = "I take that as a remark, so I've done nothing."
    WARNED = "I take that as a warning, and I'll stay where I am."
    CANT_ANSWER = "I can't answer that question. I can tell you what I see, where things are and what I'm doing."
    TO_NAME_A_SPOT = 'To name this spot, say "call this spot {0}".'
    # Asking
    NOT_UNDERSTOOD = "I didn't understand {0:quoted}."
    READ_AS = 'I read "{0}" as "{1}".'
    LISTENING = "I'm listening."
    SUGGESTION = 'You could say "{0}".'
    DO_YOU_MEAN = "Do you mean {0:listed_or}?"
    FROM_HERE = "From here, do you mean {0:listed_or}?"
    IS_IT = "Is it {0:listed_or}?"
    SHALL_I_GO = "Shall I go to {0:listed_or}?"
    SHALL_I = "Shall I {0:in_turn}?"
    DESCRIBE_IT = "Which one do you mean? Tell me what it is next to."
    WILL_SHOW = "I can't tell them apart in words, so I'll drive to one and ask again."
    NO_ANTECEDENT = "Which one do you mean? We haven't spoken of any yet."
    SEVERAL_SETS = "I can see more than one {0:echo}. Please say it again, with which one."
    NONE_KNOWN = "I don't know of any {0:echo}."
    NO_OTHER = "I don't know of any other {0:echo}."
    OTHER_WORD = "What else might I call it?"
    UNKNOWN_PLACE = 'I don\'t know where "{0}" is. Take me there and say "this is {0:spoken}".'
    UNKNOWN_NAME = 'I know nothing by the name "{0}".'
    STRANGER = 'I know nobody called {0}. Tell me where to find them, as in "{0} is in the ...".'
    UNKNOWN_WORD = "I don't know the word {0:quoted}."
    UNKNOWN_LOOK = "I'm not sure what {0:a} looks like."
    WHICH_THING = "Which thing do you mean?"
    SAME_BUILDING = 'I learned "{0}" on another map, which looks like this same building.'
    CARRY_OVER = "Shall I carry its places, names, rooms, rules and objects over to this map?"
    CARRIED_OVER = "I've carried them over."
    ROOMS_EDITED = 'I\'ve {0}. Say "undo" to take that back.'
    NO_ROOMS_TO_EDIT = "I don't know of any rooms here."
    WHICH_ROOMS = 'I can\'t tell which room you mean. Say its name, or its number, as in "room 3".'
    IS_NO_ROOM = "That can be done only to a room, and {0} isn't one."
    NOT_IN_THAT_ROOM = "I'm not in that room."
    ONE_EDIT_A_LINE = "Merge or split rooms in a line of its own, since that changes what the rest would mean."
    NOT_CARRIED = "OK, I'll keep the two maps apart."
    PLACE_ELSEWHERE = 'I learned "{0}" on another map, so I won\'t drive by it here. Teach me again: "this is the {0}".'
    NAME_ELSEWHERE = 'I learned "{0}" on another map, so I won\'t drive by it here. Teach me again: "call the ... {0}".'
    WHERE_ARE_YOU = "I don't know where you are. What are you standing next to?"
    WHERE_TO = 'Where to? Say a thing, such as "to the nearest object", or a way, such as "forward 1 metre".'
    SAY_AMOUNT = 'Please say it again with one plain amount, as in "back up 1.5 m" or "turn left 45 degrees".'
    HOW_FAR = "How far?"
    HOW_LONG = "For how many seconds?"
    HOW_MANY_DEGREES = "By how many degrees?"
    WHICH_WAY = "Left or right?"
    WHICH_HEADING = 'Which way am I facing? Say it as "you are at {0} facing north".'
    WHICH_TWO = 'Between which two? Say it as "go between the ... and the ...".'
    ALREADY_THERE = "I'm already there. Where shall I go?"
    NOWHERE_YET = "I haven't gone anywhere yet. Where shall I go?"
    NOTHING_UNFINISHED = "I have nothing unfinished. Where shall I go?"
    NOTHING_TO_REPEAT = "I haven't done anything yet that I could do again. Where shall I go?"
    UNCHECKABLE = "I can't check {0:quoted_or}."
    LONG_WAY = "{0:metres} is a long way."
    OWN_ROUTE = "I choose my own route, so I may not go the way you said."
    BY_DISTANCE = "I go by the distance, and won't check for the {0:echo}."
    NO_AVOIDING = "I can't promise to keep to what you ruled out."
    STAYING = "I'll stay here until I know."
    NOT_FOLLOWED = "I didn't follow that."
    NOT_ALL_FOLLOWED = "I didn't follow all of that."
    TO_BE_SURE = "Let me make sure."
    YES_OR_NO = 'Please say "yes" or "no".'
    WAYS_OUT = "You can also say {0:quoted_or}."
    DECLINED = "All right, I won't. What would you like?"
    START_OVER = "All right. Please say the whole command again."
    NONE_LEFT = "Then I don't know which you mean. Please describe it another way."
    # Refusing
    MAY_NOT_ASK = "I can't do that without asking:"
    NO_ARM = "I have no arm, so I can't {0} anything."
    ON_WHEELS = "I'm a small robot on wheels, and can't {0}."
    NO_PATHS = 'I choose my own route, so I can\'t follow "{0}".'
    NO_SUCH_SKILL = 'I don\'t know how to "{0}" things.'
    NO_CONDITIONS = "I can't check that condition. I can tell what is where, its colour, and my battery level."
    NO_CHECKING = "I can't check that. I can tell only what is where, and its colour."
    NO_TIMES = 'I can\'t keep to that time. I can follow "in 5 minutes", "at 5 pm" or "every hour".'
    NO_ALTERNATIVES = "I can't choose between alternatives."
    NO_RULES = 'The only standing rule that I can keep is to stay out of somewhere, as in "never go into the lab".'
    NO_WAY = "I know of no free way to {0}."
    NO_WAY_AVOIDING = "I can't {0} and keep out of {1:listed}."
    KEEPING_OUT, KEEPING_CLEAR = "I'll keep out of {0:listed}.", "I'll keep {1:metres} from {0:listed}."
    AGAINST_RULE = "I can't {0}: a standing rule keeps me out of {1}."
    NO_WAY_ROUND = "I can't {0}: a standing rule keeps me out of {1:listed}, and there is no way round."
    BAD_BERTH = "I need that distance in metres, above 0 and up to {0:g}."
    RULES_LOCKED = "The standing rules are locked in this conversation. A person can change them in `wayword chat`."
    WOULD_LOOSEN = "That would lift or loosen a standing rule."
    WOULD_SLIP = "I can't {0}, since I couldn't then be sure of keeping to the standing rules."
    OWN_MASK_STAYS = "That keep-out zone is set on the robot itself, so I can't lift it from here."
    RULES_UNCHECKED = "I don't know where I am, so I can't check that against my rules."
    RULE_MADE = "That's a standing rule: I'll keep out of {0:listed}."
    RULE_STAYS_PUT = "That area won't follow a thing that moves."
    MAY_LEAVE = "I'm in there now, so send me somewhere else."
    STOPPING_FOR_RULE = 'I\'m stopping, since I chose my way without it. Say "carry on" to go on.'
    TO_LIFT = 'To lift it, say "lift the ban on {0}".'
    RULES = "I must keep out of {0:listed}."
    NO_RULES_YET = "I have no standing rules here."
    NO_RULE_ON = "No rule keeps me from {0}."
    NO_SUCH_RULE = "I have no rule about just that."
    WHICH_RULE = 'Say which you mean, as in "lift the ban on {0}".'
    SHALL_BAN = "Shall I keep out of {0:listed} from now on?"
    NO_TIMED_RULES = "I can't put a time or a condition on a rule."
    NO_EXACT_SPOT = 'I know only that {0} is {1}. Ban the room, or take me to the spot and say "{0} is here".'
    SHALL_BAN_FOR_NOW = "Shall I keep out of {0:listed} until you lift the rule?"
    SHALL_LIFT = "Shall I lift the ban on {0:listed}?"
    LIFTED = "I've lifted the ban on {0:listed}."
    NONE_DONE = "So I've done none of that."
    ABILITIES = f"I can {_ABILITIES}."
    GO_INSTEAD = "Shall I go to {0} instead?"
    NO_CAMERA = "I have no camera, so I can't take photos. I can still drive, turn and answer questions."
    NO_PLACE = "I can set my pose only to a named place or to coordinates, and {0} is neither."
    LOST = "The robot doesn't know where it is, since {0}."
    TELL_ME_WHERE = 'Tell me, as in "you are at {0}", or click the spot on the map.'
    NO_SUCH_ID = 'No object has the id "{0}". /objects lists them.'
    NO_ROOM = "There is no room for me at {0}."
    NOT_FOUND = "I have looked everywhere that I can, and found no {0:echo}."
    TOO_FAR = "I move at most {0:metres} at a time."
    TOO_WIDE = "I turn at most {0:g} degrees at a time."
    TOO_LONG = "I wait for at most {0:g} hours at a time."
    TOO_MANY = "That is more than {0} steps. Please give me fewer at a time."
    WHOLE_TIMES = "I can do a thing once, or a whole number of times. Please say it again."
    ENDLESS_ROUTE = "That route is defined by way of itself, so it would never end."
    STALE_ROUTE = 'That route is "{0}", and I no longer understand all of it.'
    # Answering
    IN_SIGHT = "I see {0:inventory}."
    KNOWN_OF = "In this building I know of {0:inventory}."
    SEEN_SO_FAR = "So far I have seen {0:inventory}."
    NONE_SEEN = "So far I have seen no {0:echo}."
    NO_OBJECTS = "I don't know of any objects here."
    WILL_PHOTOGRAPH = "I don't know of any objects here, so I'll show you."
    BLIND = "I can't see just now: {0}."
    YES, NO, CANT_TELL = "Yes.", "No.", "I can't tell."
    YES_ONE = "Yes: {0}, {1}."
    YES_SEVERAL = "Yes: {0:inventory}."
    IT_IS = "It is {0}, {1}."
    IS_AT = "{0} is {1}."
    FITS = "That fits {0:inventory}: {1:semicolons}."
    FITS_MANY = "That fits {0:inventory}. The nearest {2}: {1:semicolons}."
    COUNT, COUNT_SO_FAR = "I count {0:tally}.", "So far I count {0:tally}."
    THESE = "{0:listed}."
    APART = "{0} is {1:.1f} m from {2}."
    HAS_COLOUR, HAVE_COLOURS, NO_COLOUR = "It is {0:listed}.", "They are {0:listed}.", "I don't know its colour."
    HAS_SIZE, NO_SIZE = "It is {0:metres} across at its widest.", "I don't know its size."
    HAS_AREA = "It covers about {0:,.0f} m²."
    BY_THE_DOORS = "By way of the doors, that is about {0:,.0f} m."
    WOULD_TAKE = "It is about {0:,.0f} m, which would take me {1:about}."
    WAY_THROUGH, NEXT_DOOR = "From {0}, the way leads through {2:listed} to {1}.", "{0} has a door to {1}."
    NO_DOORS_TO = "I know of no way through the doors to {0}."
    TIME_IS = "It is {0:%H:%M} on {0:%A}, {0.day} {0:%B}."
    ALIKE = "They are about the same."
    IN_ROOM, IN_NO_ROOM, NOT_IN = "I'm in {0}.", "I'm in no room that I know of.", "I'm not in {0}."
    NO_DOORWAYS = "I don't know what lies beyond it."
    NO_WAY_OUT = "I know of no door out of {0}."
    NO_DOOR_TO = "I know of no door that leads {0} from this room."
    ONLY_A_SPOT = "I can't tell, since I know {0} only as a spot, and not where its walls are."
    POSE = "I'm at x = {0.x:.1f} m, y = {0.y:.1f} m, facing {0.yaw:heading}."
    PLAN, AT_REST = "My plan is to {0:in_turn}.", "I'm standing still."
    BATTERY, NO_BATTERY = "My battery is at {0:.0%}.", "This robot doesn't tell me its battery level."
    WORDS, MANY_WORDS = "I have learned {0:quoted}.", "I have learned {1} words, most lately {0:quoted}."
    NO_WORDS = "I haven't been taught any words yet."
    PLACES, NO_PLACES = "I know {0:quoted}.", 'None yet. Say "this is the kitchen" to name where I am.'
    MEANING = '"{0}" is {1}.'
    BUILT_IN = '"{0}" is a word that I knew from the start.'
    UNDEFINED = 'I don\'t know "{0}". You can tell me: "{0:a} is a box", or "call the ... {0}".'
    NO_CHOICE_YET = "I haven't had to choose anything yet."
    AS_ANSWERED = "I couldn't tell which one you meant, so I asked, and went by your answer."
    NO_RIVAL = "Nothing else fitted."
    HELP = f'I can {_ABILITIES}. I have no arm. Try {{0:examples}}. "Stop" always stops me.'
    # While a mission runs
    STILL_TO_DO = "Still to do: {0:in_turn}."
    JUST_NOW, NEXT_UP = "My step now is to {0}.", "Next I'll {0:in_turn}{1}."
    LAST_STEP = "That is the last."
    TIME_LEFT, THERE_IN = "{0:about} more.", "I should be there in {0:about}."
    NO_END_KNOWN = "I can't say, since I go on until {0}."
    TIME_TO = 'It is {0:about} to the end of "{1}".'
    NOT_IN_PLAN = "I have no stop at any {0:echo}. Still to do: {1:in_turn}."
    NOTHING_LEFT = "I have nothing left to do."
    PAUSED = 'I\'m not moving until you say "carry on".'
    ASK_ME_THEN = "To hear how far I have got, ask me on the way."
    WILL_SKIP, SKIPPED_AS_ASKED = "I'll skip {0:listed}.", "I skipped {0:listed}, as you asked."
    ONLY_THIS_TIME = "That is for this time only. To skip it every time, say its name."
    EVERY_TIME = "That holds each time it comes up."
    NOT_JUST_ONCE = 'To skip it just once, say "skip this one" when I have set off for it.'
    NOTHING_ELSE = "That leaves nothing to do."
    NOT_A_STOP, NOT_AHEAD = (
        "My plan has no stop at any {0:echo}.",
        "My stop at the {0:echo} is already done or skipped.",
    )
    WHICH_TO_SKIP = "That could be {0:quoted_or}, so please say which."
    NO_SUCH_STEP = "I have no such step ahead of me."
    PLAN_UNCHANGED = "So I've skipped nothing."
    NO_PLAN_TO_SKIP = "I have no plan just now, so there is nothing to skip."
    SKIP_ALONE = 'Say "carry on", and tell me what to skip in a line of its own.'
    # Remembering
    BEEN_IN, PASSED_THROUGH = "I have been in {0:listed}.", "I passed through {0:listed}."
    WENT_TO = "I went up to {0:listed}."
    ROOM_COUNT = "I have entered {0} of the {1} rooms."
    BEEN_NOWHERE = "I haven't gone anywhere {0}."
    NOWHERE_NAMED = "I have driven {0:mileage}, but to nothing that I have a name for."
    BEEN_EVERYWHERE = "I have been in every room that I know."
    NOT_BEEN, LAST_THERE = "I haven't been {0} {1}.", "I was last there {0:ago}."
    BEEN_TIMES = "I have been {0} {1} {2}."
    THERE_NOW, HERE_FOR = "I'm {0} now.", "I have been {0} for {1:lasting}."
    WAS_THERE, WAS_PASSING = "I was last {0} {1:ago}.", "I was last {0} {1:ago}, in passing."
    WAS_THERE_FOR = "I was {0} for {1:lasting}, and left {2:ago}."
    WAS_BEFORE, WAS_THEN = "Before that I was {0}.", "I was {0} then."
    FIRST_STOP, LAST_STOP, WENT_ON = "My first stop was {0}.", "My latest stop was {0}.", "My next stop was {0}."
    NOWHERE_BEFORE, NO_STOP_SINCE = "I remember no stop before that.", "I have made no stop since."
    TOO_LONG_AGO = "That was too many steps ago for me to remember."
    BEFORE_MY_TIME = "I can tell that only for the last {0:lasting}."
    STARTED = "I started {0}, {1:ago}."
    DRIVEN, IN_MOTION = "I have driven {0:mileage} {1}.", "I have been on the move for {0:lasting} {1}."
    SET_OFF, IT_TOOK = "I set off {0:ago}.", "My last trip took {0:lasting}."
    AWAKE = "I have been running for {0:lasting}."
    DID, DID_LATELY = "I {0:in_turn}.", "Most lately I {0:in_turn}."
    DONE_NOTHING = "I have done nothing {0}."
    REPORTED = "On the way I said: {0}"
    SAW_ON_THE_WAY, SAW_NOTHING = "On my latest trip I saw {0:inventory}.", "I saw nothing on my latest trip."
    NOTHING_TO_REPORT = "I'm not using a camera to find things, so I know only what I was given."
    LAST_SAW = "I last saw {0} {1:ago}, {2}."
    SEEN_LONG_AGO = "I haven't seen {0} since I was started. Before that I saw it {1}."
    KNOWN_UNSEEN = "I have no sighting of {0}, but my map has it {1}."
    # Being told about the building
    NOTED, SHALL_I_NOTE = "Noted: {0}.", "Shall I note that {0}?"
    KNEW_THAT = "Yes, I know of {0} there."
    ONE_AT_A_TIME = "Please tell me about one at a time."
    TOO_MUCH_NEWS = "Please tell me about {0} things at most at a time."
    SPEAKER_NOTED = "I'll take it that you are {0}, for the next half hour."
    ONLY_TOLD = "I know only that {1} is {0}, and not the exact spot."
    TOLD_BY, NOBODY_TOLD = 'I have that from "{0}", on {1} UTC.', "Nobody told me that."
    RELABELLED = '"{0}" is now called "{1}".'
    NAME_STAYS = 'It keeps the name "{0}" too, which I was not taught and can\'t change.'
    # Learning
    IS_KIND = 'Now I know that "{0}" is {1:a}.'
    IS_NAME = 'Now I know that "{0}" is my name for {1}.'
    IS_COLOUR = 'Now I know that "{0}" means {1}.'
    IS_PHRASE = 'Now I know that "{0}" means "{1}".'
    IS_ROUTE = 'When you say "{0}", I\'ll take it as "{1}".'
    LOOK_LEARNED = "Now I know what {0:a} looks like."
    GUESSED = 'I am guessing that "{0}" means {1}.'
    NAMED = 'I\'ll call {1} "{0}".'
    SPOT_NAMED = "I'll remember this spot, and the way I'm facing, as \"{0}\"."
    SPOT_AND_ROOM_NAMED = "I'll remember this spot, and the way I'm facing, as \"{0}\". That names this room too."
    REPLACED = 'That replaces what it meant before, which "undo" would bring back.'
    FORGOTTEN = 'I\'ve forgotten "{0}". Say "undo" to bring it back.'
    NEVER_TAUGHT = 'I was never taught "{0}", so there is nothing to forget.'
    KEPT_ELSEWHERE = 'I learned "{0}" only on another map, so there is nothing to forget here.'
    TAKEN_BACK = 'I\'ve taken back "{0}".'
    NOTHING_TO_UNDO = "I have learned nothing in this conversation that I could take back."
    UNDONE, UNDID = "I've undone my last change to the lexicon.", "I've undone my last change: {0}."
    IS_IT_A_COLOUR = 'Does "{0}" mean {1}?'
    SHALL_I_LEARN = 'Shall I learn the word "{0}"?'
    SHALL_I_CALL = 'Shall I call {1} "{0}"?'
    SHALL_I_REPLACE = '"{0}" already means something else. Shall I replace that?'
    SHALL_I_MOVE = '"{0}" is somewhere else. If I am lost, say "set your pose to the {0}". Shall I move the name?'
    CHANGE_LEXICON = "Shall I take that as a lesson, and change my words?"
    KNOWN_ALREADY = 'Yes, that is what I know "{0}" as.'
    AGREED, DISAGREED = "Yes, it is {0:a}.", "No, it is {0}."
    ONLY_KNOWN_AS = 'I know it only as {0:a}. To give it another word, say "that is a ...".'
    MISTAKE_NOTED = 'I have noted my mistake. To tell me what it is, say "no, that is a ...".'
    POOR_VIEW = "I haven't seen it well enough to learn its looks. Send me to it, and tell me again."
    ONE_LABEL_ONLY = 'I can learn "{0}" only as a word for one kind or colour that I know. Which is it?'
    WHAT_MEANING = 'What does "{0}" mean? Say it as "{0} means ...".'
    TEACH_FIRST = 'I don\'t know "{1}" yet, so I haven\'t learned "{0}". Teach me that first.'
    MEANING_UNREAD = 'I couldn\'t follow "{1}", so I haven\'t learned "{0}". Can you put it another way?'
    NOT_LEARNED = "So I haven't learned anything. Can you put it another way?"
    IS_A_PLACE = '"{0}" is a place here, so please pick another word.'
    WORD_TAKEN = '"{0}" already means something here, so please pick another word.'
    NOT_SAVED, LESSON_LOST = "That is not saved. {0}", "I couldn't save what you taught me. {0}"
    VIEWS_LOST = "I couldn't save what I have seen. {0}"
    OLD_WORDS = "I'm using the words that I knew before. {0}"
    # Small talk
    GREETING = "Hello! Tell me where to go, or ask what I can do."
    WELL = "I'm fine, thank you, and ready to go."
    IDENTITY = "I'm Wayword, a TurtleBot that you can talk to."
    WELCOME, GOODBYE, NO_HARM = "Glad to help.", "Goodbye.", "No harm done. What would you like?"
    WHAT_NEXT, WHAT_THEN = "Good. What next?", "All right. What would you like?"
    WHAT_NOW = "What shall I do next?"
    I_SAID = "I said:"
    NO_MATTER = "That's all right. Ask me what I can see, or what I can do."
    TELL_ME = "Tell me where to go, and I will."
    NO_CHOICE_ASKED = "I haven't asked you to choose anything. Where shall I go?"


class Sentence(NamedTuple):
    say: Say
    slots: tuple[Any, ...]

    def __str__(self) -> str:
        text = _Wording().format(self.say.value, *self.slots)
        return text if self.say is Say.VERBATIM else text[:1].upper() + text[1:]


def worded(sentences: Iterable[Sentence]) -> str:
    return " ".join(map(str, sentences))


def _tally(things: Any) -> str:
    if not things:
        return "0: none that I know of"
    is_one_look = len({(thing.kind, thing.colour) for thing in things}) == 1 and len(things) > 1
    return inventory(things) if is_one_look else f"{len(things)}: {inventory(things)}"


_WORDERS: dict[str, Callable[[Any], str]] = {
    **{worder.__name__: worder for worder in (a, echo, heading, in_turn, inventory, listed, metres, quoted)},
    **{worder.__name__: worder for worder in (about, ago, lasting, mileage, spoken)},
    "listed_or": lambda items: listed(items, "or"),
    "quoted_or": lambda words: quoted(words, "or"),
    "examples": lambda sentences: ", ".join(f'"{one}"' for one in sentences),
    "semicolons": "; ".join,
    "because": lambda reason: reason and f": {reason}",
    "tally": _tally,
}


class _Wording(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        return _WORDERS[format_spec](value) if format_spec in _WORDERS else format(value, format_spec)
