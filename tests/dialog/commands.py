"""Running `wayword` as a user does."""

import json

from click.testing import CliRunner

from dialog.cli import main


def run(*args, code=0, stdin=""):
    result = CliRunner().invoke(main, list(map(str, args)), input=stdin, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def records(*args, **options):
    return [json.loads(line) for line in run(*args, "--json", **options).splitlines()]


def words(*options):
    return [record["word"] for record in records("lexicon", "list", *options)]
