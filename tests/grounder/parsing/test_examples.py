"""If a change here is meant, run `python -m corpora.sentences` and read what it rewrites."""

from corpora.digests import digest
from corpora.sentences import sentences, unused_rules


def test_every_example_is_read_as_its_digest_says():
    read = ((one.text, one.meant, digest(one.readings[0])) for one in sentences())
    assert [f"{text} => {now}, not {meant}" for text, meant, now in read if now != meant] == []


def test_every_rule_is_in_the_best_reading_of_an_example():
    assert unused_rules() == []
