"""What the help says of each pane."""

from dialog.tui.dialogs import Section

ANYWHERE: Section = (
    "Anywhere",
    [
        ("Esc, Ctrl+C", "Stop the robot, and drop what is waiting"),
        ("Ctrl+P", "Commands and themes"),
        ("Ctrl+Q, Ctrl+Z", "Stop the robot, and quit or suspend"),
    ],
)
CHAT: Section = (
    "Chat",
    [
        ("Enter", 'Say it. "help" tells what the robot can do'),
        ("F5 to F8", "Answer 1 to 4. So does the number, or a click"),
        ("Tab, ↓", "Complete. On an empty line, ↓ suggests"),
        ("↑, Ctrl+R", "Recall or search what you typed"),
        ("PgUp, PgDn", "Scroll the chat"),
        ("F2, F3, F4", "Lexicon, camera, parse tree"),
    ],
)
PARTICIPANTS_CHAT: Section = (CHAT[0], [*CHAT[1][:2], *CHAT[1][3:5], ("F3", "Camera")])
MAP: Section = (
    "Map",
    [
        ("Tab", "From an empty line, to the map and back"),
        ("Arrows, [ ]", "Move the cursor, or hop between objects"),
        ("Enter, click", 'An object: "that one". The floor: name it'),
        ("Delete", "Remove that object, or add one; or right click"),
        ("F9, Ctrl+click", "Rename, merge or split that room"),
        ("+ -, wheel", "Zoom. Drag to pan; Home fits everything"),
        ("Ctrl+drag", "Draw an area to keep out of; or right-drag"),
        ("Ctrl+F, Ctrl+T", "Follow the robot; turn the map"),
        ("(↑)  ☺  ☻", "The robot, you, somebody else"),
        ("⚑  ?", "A place, an unknown object"),
    ],
)
LEXICON: Section = (
    "Lexicon",
    [
        ("/", "Search words and meanings; Enter returns to the list"),
        ("← →", "Show one category, the facts, or the built-in words"),
        ("a, e", "Add a word; point this one at another meaning"),
        ("r, m", "Rename it; merge it into another"),
        ("d, Delete", "Forget this meaning or fact, or lift this rule"),
        ("s", "Snapshots, to drop a wrong one or give it to another kind"),
        ("u, h", "Undo the latest change; list them all, to undo any"),
        ("F2", "Back to the chat, without stopping the robot"),
    ],
)
