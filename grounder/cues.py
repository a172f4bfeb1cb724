"""What a clause says besides its act and its descriptions: directions, manner, and how it bears on what came before."""

from enum import StrEnum, auto


class Cue(StrEnum):
    LEFT, RIGHT, FORWARD, BACK = "left", "right", "forward", "back"
    EAST, NORTHEAST, NORTH, NORTHWEST = "east", "northeast", "north", "northwest"
    WEST, SOUTHWEST, SOUTH, SOUTHEAST = "west", "southwest", "south", "southeast"
    ROBOT, SPEAKER = "robot", "speaker"  # whose left
    TO, TOWARD, NEAR, VIA = "to", "toward", "near", "via"
    START, PREVIOUS, HERE = "start", "previous", "here"  # spots to go to
    A, THE, THIS = "a", "the", "this"  # how a lesson introduces its word or its thing
    EN_ROUTE = auto()  # "on the way", so before the goal that was just named
    DESTINATION = auto()  # "on your way to the lab", which comes last wherever it is said
    IN_ORDER, ANY_ORDER, NEAREST_FIRST, ONCE = "in_order", "any_order", "nearest_first", "once"
    EACH = auto()  # "wait a minute at each"
    EITHER = auto()  # one of the stops is enough
    LASTING = auto()  # "set your speed" is about more than this line
    EVER = auto()  # "never" forbids for good
    BARRED = auto()  # what is forbidden is a place, and no more
    STRAIGHT = auto()  # "back up" is never "go back"
    AROUND = auto()
    VAGUE = auto()  # "a bit"
    LITTLE, TINY = "little", "tiny"  # how much of a bit
    SAME = auto()  # "the same distance"
    MORE = auto()
    STARTING = auto()  # "from the door"
    HITHER = auto()  # "come back", "look here"
    UNTRUE = auto()  # a test that passes where its claim is false
    MISSION, SAVED = "mission", "saved"  # "call that route...", "save that as..."
    CORRECTION = auto()  # "no, the blue one"
    INSTEAD = auto()  # measured from where the step that it corrects began
    ABRUPT = auto()  # "no go", which may be "don't go"; "help", which may be a cry
    LIKEWISE = auto()  # "what about the table?"
    STATED = auto()  # "it's the left one"
    TOLD = auto()  # "there's a ball" reports one, where "I'm looking for a ball" doesn't
    DISMISSED = auto()  # "never mind the table"
    CHOOSE = auto()  # "take the left one" may only pick a destination
    PICKED, WISHED = "picked", "wished"  # by "take" or "pick", or by "I want"
    ONE_OF_THEM = auto()
    IN_PERSON = auto()  # "go and see"
    EVERYWHERE = auto()  # "in the building"
    FETCHED = auto()  # "take it to the lab" is only a drive, unless "it" has just been picked up
    REPORTING = auto()  # "come back and tell me"
    CARRYING = auto()  # "take this to the lab"
    SIGNALLED = auto()  # "when I say go"
    LOADED, UNLOADED = "loaded", "unloaded"  # by the time that it sets off
    FRONTED = auto()  # the new word is the subject: "the dax is the box"
    CAPITAL = auto()  # the word was written as names are
    PERHAPS = auto()  # "the ball is broken" may be no lesson, and "check the lab" may need no arm


LATERAL = frozenset({Cue.LEFT, Cue.RIGHT})
NUDGES = frozenset({Cue.LITTLE, Cue.TINY})
LENGTHWISE = frozenset({Cue.FORWARD, Cue.BACK})
COMPASS = (Cue.EAST, Cue.NORTHEAST, Cue.NORTH, Cue.NORTHWEST, Cue.WEST, Cue.SOUTHWEST, Cue.SOUTH, Cue.SOUTHEAST)
DIRECTIONS = LATERAL | LENGTHWISE | frozenset(COMPASS)
