"""What a reading means, in one short line: `go[to] (red ball near(box)); turn[left] 90 degrees`."""

from typing import Any

from grounder.meaning import NOUNS, SEVERAL, Amount, Clause, Description, Family, TimeOfDay, Trait
from grounder.parsing.mood import Mood
from grounder.parsing.parser import Reading

_LABELS = (Family.SIZE, Family.COLOUR, Family.ATTRIBUTE, Family.QUALITY, *NOUNS, Family.PERSON, Family.PRONOUN)
_IN_ORDER = (*_LABELS, *(family for family in Family if family not in _LABELS))
_UNSAID = {*_LABELS, Family.RELATION} - {Family.QUALITY, Family.NOVEL}  # the symbol makes the family plain


def digest(reading: Reading) -> str:
    mood = "" if reading.mood is Mood.PLAIN else f"{{{reading.mood}}}"
    doubt = "" if reading.is_safe else "{unsure}"
    return _joined("; ".join(map(_clause, reading.clauses)), mood, doubt)


def _clause(clause: Clause) -> str:
    cues = f"[{' '.join(sorted(clause.cues))}]" if clause.cues else ""
    slots = _slots(clause, but=("act", "cues", "negated"))
    return _joined("not" if clause.negated else "", f"{clause.act}{cues}", slots)


def _slots(record: Any, but: tuple[str, ...] = ()) -> str:
    """The fields that don't have their defaults. The commonest go unnamed."""
    fields = ((name, value) for name, value in record._asdict().items() if name not in but)
    return " ".join(
        name
        if value is True
        else _value(value)
        if name in ("target", "amount", "control")
        else f"{name}={_value(value)}"
        for name, value in fields
        if value != record._field_defaults.get(name)
    )


def _value(value: Any) -> str:
    match value:
        case Clause():
            return _clause(value)
        case Description():
            return f"({_description(value)})"
        case Amount():
            return _joined(f"{value.value:.4g}", value.unit)
        case TimeOfDay():
            return f"{value.minutes // 60}:{value.minutes % 60:02}{'?' * value.is_either_half}"
        case tuple() if hasattr(value, "_fields"):
            return f"<{_slots(value)}>"
        case tuple():
            return f"[{', '.join(map(_value, value))}]"
    return f'"{value}"' if isinstance(value, str) else f"{value:g}"


def _description(phrase: Description) -> str:
    number = {1: "", SEVERAL: "several"}.get(phrase.number, str(phrase.number))
    members = f"of {_value(phrase.members)}" if phrase.members else ""
    within = f"within {_value(phrase.within)}" if phrase.within else ""
    return _joined(phrase.quantifier, number, *map(_trait, phrase.having(*_IN_ORDER)), phrase.shape, members, within)


def _trait(trait: Trait) -> str:
    family = "" if trait.family in _UNSAID else trait.family
    name = ":".join(filter(None, [family, trait.symbol, *sorted(trait.ids)]))
    rank, view = f"#{trait.rank}" * (trait.rank != 1), f"@{trait.view}" * bool(trait.view)
    return f"{'!' * trait.negated}{name}{rank}{view}{''.join(map(_value, trait.landmarks))}"


def _joined(*parts: str) -> str:
    return " ".join(filter(None, parts))
