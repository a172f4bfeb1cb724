"""What a clause can do. The grammar is checked against this table when it loads, and so are the acts' handlers."""

from enum import StrEnum, auto


class Role(StrEnum):
    ORDER = auto()  # has the robot do something, so it can be part of a route
    MOTION = auto()  # a verb of motion, whose complements decide the manoeuvre
    DESCRIPTION = auto()  # names a thing and says no more, which is an order to go there
    HALT = auto()  # never waits its turn
    IMPOSSIBLE = auto()  # has the whole command refused
    INQUIRY = auto()  # answered in words
    VARIABLE = auto()  # "and the table?" asks it again
    SIGHTED = auto()  # a question that the robot could go and see about
    SETTING = auto()  # sets the scene for the next clause
    LESSON = auto()  # changes the lexicon
    ANSWER = auto()  # means little unless a question is open
    SMALL_TALK = auto()  # dropped where the line says anything else
    STEERING = auto()  # says whether, when or how often other clauses are done
    JOINT = auto()  # joins other clauses or stands for them, so it has no handler


class Act(StrEnum):
    """Each row is the act's name in the grammar, and its roles."""

    roles: frozenset[Role]

    def __new__(cls, symbol: str, *roles: Role) -> "Act":
        act = str.__new__(cls, symbol)
        act._value_, act.roles = symbol, frozenset(roles)
        return act

    def is_a(self, *roles: Role) -> bool:
        return not self.roles.isdisjoint(roles)

    GO = "go", Role.ORDER, Role.MOTION
    TURN = "turn", Role.ORDER, Role.MOTION
    FACE = "face", Role.ORDER, Role.MOTION
    FIND = "find", Role.ORDER, Role.MOTION
    VERBLESS = "motion", Role.ORDER, Role.MOTION  # "left 30 degrees"
    MENTION = "mention", Role.ORDER, Role.DESCRIPTION  # "the red ball"
    REMARK = "remark", Role.DESCRIPTION  # "next to the door"
    AVERT = "avert", Role.ORDER  # "face away from the door"
    SURVEY = "survey", Role.ORDER  # "look around"
    TRACE = "trace", Role.ORDER  # "drive a square"
    PACE = "pace", Role.ORDER  # "slow down"
    LEAVE = "leave", Role.ORDER  # the room
    OUTSIDE = "outside", Role.ORDER  # "wait outside the lab"
    CROSS = "cross", Role.ORDER  # "go through the door"
    TOUR = "tour", Role.ORDER  # several goals in an order of the robot's choosing, or just one of them
    PASS = "pass", Role.JOINT  # somewhere on the way to a goal
    AVOID = "avoid", Role.JOINT
    ORDERING = "ordering", Role.JOINT  # "in any order", "not the lab until the hall"
    EXPLORE = "explore", Role.ORDER
    PHOTO = "photo", Role.ORDER
    ERRAND = "errand", Role.ORDER, Role.JOINT  # "go and check whether ...", until it is unfolded
    INSPECT = "inspect", Role.ORDER  # "have a look in the lab"
    WAIT_FOR = "wait_for", Role.ORDER  # word that the load is on or off, or to go
    HAND_OVER = "hand_over", Role.ORDER  # a load
    MESSAGE = "message", Role.ORDER
    WAIT = "wait", Role.ORDER
    DOCK = "dock", Role.ORDER
    UNDOCK = "undock", Role.ORDER
    RELOCALISE = "relocalise", Role.ORDER
    RESUME = "resume", Role.ORDER
    ROUTE = "route", Role.ORDER, Role.JOINT
    AGAIN = "again", Role.ORDER, Role.JOINT
    PATROL = "patrol", Role.ORDER, Role.MOTION
    IF = "condition", Role.STEERING, Role.JOINT
    OTHERWISE = "otherwise", Role.STEERING, Role.JOINT
    LOOP = "loop", Role.STEERING, Role.JOINT  # "every ten minutes", "until I say stop"
    END = "end", Role.STEERING, Role.JOINT  # of what an IF or a LOOP governs
    DELAY = "delay", Role.STEERING  # "at 5 pm"
    FINISH = "finish", Role.STEERING  # "if ..., stop"
    TEST = "test", Role.STEERING  # "there's someone in the lab", after "if" or "until"
    LINK = "link", Role.JOINT  # "then"
    REPAIR = "repair", Role.JOINT  # "sorry, I mean"
    STOP = "stop", Role.HALT
    CANCEL = "cancel", Role.HALT
    NO = "no", Role.HALT, Role.ANSWER
    BEYOND = "beyond", Role.IMPOSSIBLE  # needs an arm
    FEAT = "feat", Role.IMPOSSIBLE  # "fly"
    PATH = "path", Role.IMPOSSIBLE  # "go around the cone"
    WHERE = "where", Role.INQUIRY, Role.SIGHTED, Role.VARIABLE
    COUNT = "count", Role.INQUIRY, Role.SIGHTED, Role.VARIABLE
    DISTANCE = "distance", Role.INQUIRY, Role.VARIABLE
    COLOUR = "colour", Role.INQUIRY, Role.SIGHTED, Role.VARIABLE
    SIZE = "size", Role.INQUIRY, Role.SIGHTED, Role.VARIABLE
    EXISTS = "exists", Role.INQUIRY, Role.SIGHTED, Role.VARIABLE, Role.SETTING
    SEE = "see", Role.INQUIRY, Role.SIGHTED
    WHAT = "what", Role.INQUIRY, Role.SIGHTED
    CHECK = "check", Role.INQUIRY, Role.SIGHTED  # "is the ball red?"
    COMPARE = "compare", Role.INQUIRY
    VACANT = "vacant", Role.INQUIRY, Role.SIGHTED  # "is the lab empty?"
    FULLEST = "fullest", Role.INQUIRY  # "which room has the most chairs?"
    OWNER = "owner", Role.INQUIRY  # "whose desk is that?"
    SPEAKERS_ROOM = "speakers_room", Role.INQUIRY  # "where am I?"
    FIND_OUT = "find_out", Role.INQUIRY  # a question whose answer is kept for the report
    REPORT = "report", Role.INQUIRY
    POSE = "pose", Role.INQUIRY
    DOING = "doing", Role.INQUIRY
    REMAINING = "remaining", Role.INQUIRY  # "what's left?"
    UPCOMING = "upcoming", Role.INQUIRY
    ETA = "eta", Role.INQUIRY
    SKIP = "skip", Role.HALT  # "skip this one"
    VISITS = "visits", Role.INQUIRY  # "where have you been?"
    UNVISITED = "unvisited", Role.INQUIRY
    BEEN = "been", Role.INQUIRY, Role.VARIABLE  # "have you been in the lab?"
    EARLIER = "earlier", Role.INQUIRY  # "where were you before?"
    ORIGIN = "origin", Role.INQUIRY
    LAST_SEEN = "last_seen", Role.INQUIRY, Role.VARIABLE
    MILEAGE = "mileage", Role.INQUIRY
    TIME_TAKEN = "time_taken", Role.INQUIRY
    DEEDS = "deeds", Role.INQUIRY  # "what did you do?"
    DELIVERED = "delivered", Role.INQUIRY  # "did you tell Anna?"
    HEARD = "heard", Role.INQUIRY  # "what did she say?"
    FINDINGS = "findings", Role.INQUIRY
    SPEED = "speed", Role.INQUIRY  # "how fast are you going?"
    CLOCK = "clock", Role.INQUIRY
    DIRECTIONS = "directions", Role.INQUIRY  # "how do I get to the lab?"
    BATTERY = "battery", Role.INQUIRY
    LEARNED = "learned", Role.INQUIRY
    PLACES = "places", Role.INQUIRY
    RULES = "rules", Role.INQUIRY  # "where can't you go?"
    DEFINE = "define", Role.INQUIRY  # "what does dax mean?"
    WHY = "why", Role.INQUIRY
    WHY_NOT = "why_not", Role.INQUIRY
    HELP = "help", Role.INQUIRY
    IDENTITY = "identity", Role.INQUIRY  # "who are you?"
    CONTEXT = "context", Role.SETTING  # "there is a ball by the door"
    STATEMENT = "statement", Role.SETTING  # "the ball is by the door"
    LOADED = "loaded", Role.SETTING  # "I've put a parcel on you"
    PRESENT = "present", Role.LESSON  # "there's a printer here"
    MOVED = "moved", Role.LESSON  # "the printer is in the lab now"
    GONE = "gone", Role.LESSON
    SPEAKER_AT = "speaker_at", Role.LESSON  # "I'm in the kitchen"
    SOURCE = "source", Role.INQUIRY  # "who told you that?"
    RELABEL = "relabel", Role.LESSON  # "rename waypoint 3 to dock"
    WAYPOINT = "waypoint", Role.LESSON  # "save a waypoint", with no name for it
    NAME = "name", Role.LESSON
    IDENTIFY = "identify", Role.LESSON  # "that's a drill"
    RENAME_ROOM = "rename_room", Role.LESSON
    MERGE_ROOMS = "merge_rooms", Role.LESSON
    SPLIT_ROOM = "split_room", Role.LESSON
    DENY = "deny", Role.LESSON  # "that's not a drill"
    PLACE = "place", Role.LESSON
    SYNONYM = "synonym", Role.LESSON
    DEFINITION = "definition", Role.LESSON  # "patrol means ..."
    BAN = "ban", Role.LESSON  # "the lab is off limits"
    LIFT = "lift", Role.LESSON  # "you can go into the lab again"
    FORGET = "forget", Role.LESSON
    UNDO = "undo", Role.LESSON
    YES = "yes", Role.ANSWER
    NONE = "none", Role.ANSWER
    CHOICE = "choice", Role.ANSWER  # an option's number
    WHICHEVER = "whichever", Role.ANSWER
    UNSURE = "unsure", Role.ANSWER
    SORRY = "sorry", Role.SMALL_TALK
    PARDON = "pardon", Role.SMALL_TALK  # "could you repeat that?"
    GREET = "greet", Role.SMALL_TALK
    WELLBEING = "wellbeing", Role.SMALL_TALK
    THANKS = "thanks", Role.SMALL_TALK
    AMUSED = "amused", Role.SMALL_TALK
    BYE = "bye", Role.SMALL_TALK
