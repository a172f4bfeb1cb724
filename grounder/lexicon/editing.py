"""Deliberate edits. Each is one change in the history, and returns its number."""

import re
from collections.abc import Sequence

from grounder.lexicon import builtin, facts, history, rule_names, rules
from grounder.lexicon.database import Row
from grounder.lexicon.entry import Category, Entry, Sites, is_guessed_look
from grounder.lexicon.facts import Subject
from grounder.lexicon.journal import Journal
from grounder.lexicon.store import Lexicon
from world.errors import BadInput, WaywordError
from world.geometry import Pose
from world.scene import Thing
from world.text import normalise, suggestion


def interpret(
    lexicon: Lexicon, meaning: str, category: Category | None = None, things: Sequence[Thing] = ()
) -> tuple[Category, str]:
    """What an entry should hold to mean the same as `meaning`: "a box" is the kind "cube".

    Unless the category is given, the meaning must be a known kind or colour, or else the id of one of the things.
    """
    if category == "name" and things and all(thing.id != meaning for thing in things):
        raise BadInput(f'No object has the id "{meaning}".{suggestion(meaning, (thing.id for thing in things))}')
    if category not in (None, "kind", "colour"):
        return category, meaning
    known: dict[Category, dict[str, str]] = {
        "kind": {thing.kind: thing.kind for thing in things if thing.kind} | builtin.kinds().symbols,
        "colour": {thing.colour: thing.colour for thing in things if thing.colour} | builtin.colours().symbols,
    }
    pictured = lexicon.database.select("select distinct kind from snapshots")
    known["kind"] |= {row["kind"]: row["kind"] for row in pictured}
    for entry in lexicon.entries():
        if entry.category in known and (entry.confirmed or entry.word == entry.meaning):
            known[entry.category][entry.word] = entry.meaning
    word = normalise(meaning)
    for form in word, re.sub("^(a|an|the) ", "", word):
        senses = [
            (sort, symbols[form]) for sort, symbols in known.items() if form in symbols and category in (None, sort)
        ]
        if len(senses) > 1:
            raise BadInput(f'"{form}" is both a kind and a colour, so say which you mean.')
        if senses:
            return senses[0]
    if category:
        return category, word
    if any(thing.id == meaning for thing in things):
        return "name", meaning
    raise UnknownMeaning(f'"{word}" is not a known kind or colour.{suggestion(word, known["kind"] | known["colour"])}')


class UnknownMeaning(BadInput):
    """It would do if its category were given."""


def read_pose(text: str) -> Pose | None:
    """From "4,-2" or "(4, -2, 1.57)"."""
    try:
        x, y, *yaw = map(float, text.strip("()").replace(",", " ").split())
        return Pose(x, y, *yaw)
    except (ValueError, TypeError):
        return None


def entry_for(
    lexicon: Lexicon, word: str, meaning: str | Pose, category: Category | None, site: str, things: Sequence[Thing]
) -> Entry:
    """What to learn so that the word has that meaning. Only a name or a place keeps the site, and it needs one."""
    if isinstance(meaning, Pose):
        entry = Entry(word, "place", pose=meaning)
    else:
        entry = Entry(word, *interpret(lexicon, meaning, category, things))
    if entry.category not in ("name", "place"):
        site = ""
    elif not site:
        raise BadInput(f"A {entry.category} belongs to a world. Say which with --world, or add it from its chat.")
    return rules.tidy(entry._replace(site=site))


def rename(lexicon: Lexicon, old: str, new: str, *, sites: Sites = None, teacher: str = "") -> int:
    """Its snapshots, synonyms, confirmations and rules follow the word, and so do the routes that mention it."""
    old, new = normalise(old), rules.tidy_word(new)
    kind = builtin.kinds().symbol(new)
    with lexicon.changing(f'renamed "{old}" to "{new}"', teacher=teacher) as journal:
        rooms = rules.at_sites(facts.room_names(journal, old), sites)
        for row in rooms:
            if rules.at_sites(facts.room_names(journal, new) + journal.rows("words", word=new), ("", row["site"])):
                raise WaywordError(f'"{new}" has been learned already. Forget it first.')
            journal.update("facts", row, word=new)
            rule_names.follow(journal, row["site"], old, new)
        if rooms and not rules.at_sites(journal.rows("words", word=old), sites):
            return journal.change
        rows, is_kind = _learned(lexicon, journal, old, sites)
        own = {row["site"] for row in rows} or {""}
        rivals = rules.at_sites(journal.rows("words", word=new), None if "" in own else ("", *own))
        if rivals or (is_kind and journal.rows("snapshots", kind=kind)):
            raise WaywordError(f'"{new}" has been learned already. Merge the two, or forget it first.')
        for row in rows:
            journal.update("words", row, word=new, meaning=kind if rules.names_a_kind(row) else row["meaning"])
        places = {row["site"] for row in rows if row["category"] == "place"}
        for row in (one for one in journal.rows("words", category="name", meaning=old) if one["site"] in places):
            journal.update("words", row, meaning=new)  # a room's other names
        for site in places:
            rule_names.follow(journal, site, old, new)
        remaining = {row["meaning"] for row in journal.rows("words", word=old)}  # at other sites
        for row in journal.rows("feedback", word=old):
            if row["meaning"] not in remaining:
                journal.update("feedback", row, word=new)
        if is_kind:
            rules.move_kind(journal, old, kind)
        for guess in filter(is_guessed_look, map(rules.to_entry, rows)):
            rules.move_kind(journal, guess.meaning, new + guess.meaning.removeprefix(old))
        if not rows:
            rules.put(journal, Entry(new, "kind", kind))
        if not remaining and old not in builtin.kinds().symbols | builtin.colours().symbols:  # else routes still work
            mention = re.compile(rf"(?<!\w){re.escape(old)}(?!\w)", re.IGNORECASE)
            for row in journal.rows("words", category="route") + journal.rows("words", category="phrase"):
                journal.update("words", row, meaning=mention.sub(lambda _: new, row["meaning"]))
    return journal.change


def merge(lexicon: Lexicon, word: str, into: str, *, sites: Sites = None, teacher: str = "") -> int:
    """`word` becomes another word for `into`, which gains its snapshots and synonyms."""
    word, into = normalise(word), normalise(into)
    if word == into:
        raise BadInput(f'"{word}" can\'t be merged into itself.')
    with lexicon.changing(f'merged "{word}" into "{into}"', teacher=teacher) as journal:
        rows, is_kind = _learned(lexicon, journal, word, sites)
        targets = [rules.to_entry(row) for row in journal.rows("words", word=into, confirmed=True)]
        targets = targets or [Entry(into, *interpret(lexicon, into))]
        categories = {row["category"] for row in rows} or {"kind"}
        if not (fitting := [target for target in targets if target.category in categories]):
            raise WaywordError(f'"{word}" is a {min(categories)} and "{into}" is a {targets[0].category}.')
        own = {row["site"] for row in rows}
        if not (fitting := [target for target in fitting if not target.site or target.site in own]):
            raise WaywordError(f'"{word}" and "{into}" were learned at different sites.')
        for target in fitting:
            if (target.category, target.meaning) == ("kind", word):
                raise WaywordError(f'"{into}" already means "{word}". To keep only "{into}", forget "{word}".')
            if is_kind and target.category == "kind":
                rules.relabel_objects(journal, word, None)  # undo couldn't tell them from the others again
                rules.move_kind(journal, word, target.meaning)
            rules.put(journal, target._replace(word=word))
    return journal.change


def split(lexicon: Lexicon, snapshots: Sequence[int], to: str | None = None, *, teacher: str = "") -> int:
    """Take wrong snapshots from their kinds: drop them, or give them to another kind, which may be new."""
    word = None if to is None else rules.tidy_word(to)
    numbers = ", ".join(map(str, dict.fromkeys(snapshots)))
    summary = f'moved snapshot {numbers} to "{word}"' if word else f"dropped snapshot {numbers}"
    with lexicon.changing(summary, teacher=teacher) as journal:
        kind = interpret(lexicon, word, "kind")[1] if word else None
        for number in dict.fromkeys(snapshots):
            if not (rows := journal.rows("snapshots", id=str(number))):
                raise BadInput(f"There is no snapshot {number}.")
            if kind:
                journal.update("snapshots", rows[0], kind=kind)
            else:
                journal.delete("snapshots", rows[0])
        if kind and kind == word and kind not in builtin.kinds().symbols:
            if any(row["category"] != "kind" for row in journal.rows("words", word=kind, site="", confirmed=True)):
                raise WaywordError(f'"{kind}" already means something that is not a kind.')
            rules.put(journal, Entry(kind, "kind", kind))
    return journal.change


def retract(lexicon: Lexicon, word: str, subject: Subject | None = None, site: str = "", *, teacher: str = "") -> int:
    """Take away one fact. Its row is not read, since it may be a damaged one."""
    with lexicon.changing(f'retracted "{word}"', teacher=teacher) as journal:
        known = lexicon.database.select("select * from facts")
        known = [row for row in known if subject in (None, row["subject"]) and site in ("", row["site"])]
        if not (rows := [row for row in known if normalise(str(row["word"])) == normalise(word)]):
            hint = suggestion(word, {str(row["word"]) for row in known})
            raise WaywordError(f'There is no fact "{word}".{hint}')
        if rows[1:]:
            choices = "; ".join(f"--about {row['subject']} --site {row['site']}" for row in rows)
            raise BadInput(f'Several facts are known as "{word}". Say which: {choices}.')
        journal.delete("facts", *rows)
    return journal.change


def effect(lexicon: Lexicon, number: int) -> tuple[history.Change, int]:
    """A change, and how many snapshots it took away."""
    with lexicon.database.reading() as connection:
        query = "select count(*) from edits where change = ? and table_name = 'snapshots' and new is null"
        return history.changes(connection, "id = ?", number)[0], connection.execute(query, [number]).fetchone()[0]


def sites_touched(lexicon: Lexicon, number: int) -> list[str]:
    query = """select distinct json_extract(coalesce(old, new), '$.site') as site from edits
        where change = ? and site != '' order by site"""
    return [row["site"] for row in lexicon.database.select(query, number)]


def _learned(lexicon: Lexicon, journal: Journal, word: str, sites: Sites) -> tuple[list[Row], bool]:
    """The word's rows, and whether it names a kind."""
    rows = rules.at_sites(known := journal.rows("words", word=word), sites)
    is_pictured = (sites is None or "" in sites) and bool(journal.rows("snapshots", kind=word))
    is_kind = any(map(rules.names_a_kind, rows)) or is_pictured
    if known and not rows and not is_kind:
        raise WaywordError(f'"{word}" was learned only at other sites.')
    if not rows and not is_kind:
        raise WaywordError(f'"{word}" has not been learned.{suggestion(word, {e.word for e in lexicon.entries()})}')
    return rows, is_kind
