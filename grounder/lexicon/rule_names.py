"""Keeps a standing rule's name in step with that of its room or place."""

from grounder.lexicon import facts
from grounder.lexicon.facts import SPOKEN
from grounder.lexicon.journal import Journal


def follow(journal: Journal, site: str, old: str, new: str) -> None:
    """Else the rule would be listed, and lifted, by a name that may since have gone to another room."""
    from grounder.building import spoken  # slow to import

    for row in journal.rows("facts", site=site, subject="rule", word=old):
        rule = facts.to_fact(row)
        if not (said := dict(rule.details).get(SPOKEN, "")).endswith(spoken(old)):  # a drawn area is about nothing
            continue
        is_taken = journal.rows("facts", site=site, subject="rule", word=new)
        details = ((SPOKEN, said.removesuffix(spoken(old)) + spoken(new)),)
        facts.drop(journal, [rule])
        renamed = rule._replace(word=old if is_taken else new, details=details)
        facts.put(journal, renamed, {"at": rule.at, "teacher": rule.teacher})
