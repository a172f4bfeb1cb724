"""`wayword log`."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import click

from dialog.cli.options import default_lexicon, json_option, lexicon_option
from dialog.cli.output import echo, echo_json, echo_table, require_consent, write_rows
from dialog.frontend.typing_history import TypingHistory
from dialog.log.reader import COLUMNS, LogReader, missed_phrases
from dialog.log.schema import default_log
from dialog.log.writer import is_logging, off_switch
from dialog.paths import data_folder, history_file
from grounder.lexicon.database import Row
from grounder.lexicon.erasing import erase_sentences
from grounder.lexicon.store import Lexicon
from world.errors import BadInput, WaywordError
from world.privacy import make_folder
from world.text import counted, local_time

numbers_argument = click.argument("numbers", metavar="[CONVERSATION]...", type=int, nargs=-1)
participant_option = click.option("--participant", metavar="ID", help="Only this participant's conversations.")


@click.group()
def log() -> None:
    """List, export and replay conversations. The log never leaves this computer.

    \b
    Examples:
      wayword log list
      wayword log export --format csv > turns.csv
      wayword log misunderstood
    """


@log.command("list")
@participant_option
@json_option
def list_conversations(participant: str | None, as_json: bool) -> None:
    """List the conversations, oldest first.

    \b
    Example:
      wayword log list --participant p07
    """
    conversations = open_log().conversations(participant=participant)
    if as_json:
        echo_json(conversations)
    else:
        rows = [
            (c["id"], local_time(c["at"]), c["participant"], c["condition"], c["turns"], c["opening"] or "")
            for c in conversations
        ]
        echo_table(("number", "when", "participant", "condition", "turns", "opening"), rows, "No conversations.")


@log.command()
@click.argument("number", metavar="[CONVERSATION]", type=int, required=False)
@json_option
def show(number: int | None, as_json: bool) -> None:
    """Show a conversation, by default the latest.

    \b
    Example:
      wayword log show 12 --json
    """
    reader = open_log()
    turns = reader.turns([chosen(reader, number)])
    if as_json:
        echo_json(turns)
        return
    for turn in turns:
        echo(f"{turn['turn']:>3}> {turn['text']}")
        echo(f"     {turn['reply']}")
        unknown = turn["not_understood"] and f"not understood: {', '.join(turn['not_understood'])}"
        echo(f"     ({'; '.join(filter(None, [turn['decision'], turn['outcome'], unknown]))})")


@log.command()
@numbers_argument
@participant_option
@click.option("--format", "form", type=click.Choice(["jsonl", "csv"], False), help="Default: jsonl, or the file's own.")
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="Default: standard output.")
@click.option("--force", is_flag=True, help="Replace the file if there is one.")
def export(
    numbers: tuple[int, ...], participant: str | None, form: str | None, output: Path | None, force: bool
) -> None:
    """Write every turn as JSON Lines or CSV.

    \b
    Examples:
      wayword log export 3 4 > turns.jsonl
      wayword log export --participant p07 -o p07.csv
    """
    reader = open_log()
    write_rows(COLUMNS, _with_worlds(reader, reader.conversations(numbers, participant)), output, force, form)


@log.command()
@numbers_argument
@participant_option
@click.option("--all", "everything", is_flag=True, help="Delete the whole log.")
@click.option("--yes", "-y", is_flag=True, help="Don't ask first.")
@lexicon_option
def delete(numbers: tuple[int, ...], participant: str | None, everything: bool, yes: bool, lexicon_path: Path) -> None:
    """Delete conversations for good, and their sentences from the typing history and the lexicon.

    The words that they taught stay. Sentences go from the lexicons that they used, and from --lexicon.

    \b
    Examples:
      wayword log delete 12
      wayword log delete --participant p07 --yes
    """
    if everything == bool(numbers or participant is not None):
        raise BadInput("Say what to delete: conversations by number, or --participant ID, or else --all.")
    reader = open_log()
    conversations = reader.conversations(numbers, participant)
    if not conversations and not everything:
        raise WaywordError(f'There are no such conversations with the participant "{participant}".')
    what = counted(len(conversations), "conversation")
    if conversations and not yes:
        require_consent(f"Delete {what}, for good?")
    typed = [turn["text"] for turn in reader.turns(conversations)]
    failures = _erase_from_lexicons(reader, conversations, lexicon_path, everything)
    history = TypingHistory(history_file())
    history.forget(history.lines if everything else typed)
    reader.delete(conversations)
    echo(f"Deleted {what}.")
    if failures:
        raise WaywordError(" ".join(failures))


@log.command()
@participant_option
@click.option("--limit", "-n", type=click.IntRange(1), default=20, show_default=True, help="How many to show.")
@json_option
def misunderstood(participant: str | None, limit: int, as_json: bool) -> None:
    """Rank the phrases that were not understood.

    \b
    Example:
      wayword log misunderstood -n 5
    """
    reader = open_log()
    phrases = missed_phrases(reader.turns(reader.conversations(participant=participant)))[:limit]
    if as_json:
        echo_json(phrase._asdict() for phrase in phrases)
    else:
        echo_table(("phrase", "times", "latest example"), phrases, "Nothing in the log was misunderstood.")


@log.command()
@click.argument("number", metavar="[CONVERSATION]", type=int, required=False)
@click.option("--current-words", is_flag=True, help="Use the lexicon as it is today, not as it was then.")
@lexicon_option
@json_option
def replay(number: int | None, current_words: bool, lexicon_path: Path, as_json: bool) -> None:
    """Show what would now go differently in a conversation.

    It runs in the simulator, by default on the latest conversation, and learns nothing.

    \b
    Examples:
      wayword log replay 12
      wayword log replay 12 --current-words
    """
    from dialog.evaluation.replay import compared  # slow to import

    reader = open_log()
    conversation = chosen(reader, number)
    if reader.start(conversation).options.get("robot", "sim") != "sim":
        echo("This was on a real robot. The replay knows its world file, but not what it saw.", err=True)
    turns = compared(reader, conversation, lexicon_path, current_words=current_words)
    if as_json:
        echo_json(turn._asdict() | {"differs": turn.differs} for turn in turns)
        return
    changed = [turn for turn in turns if turn.differs]
    for turn in changed:
        echo(f"{turn.turn:>3}> {turn.text}")
        for time, side in ("then", turn.then), ("now", turn.now):
            actions = ", ".join(" ".join(map(str, action.values())) for action in side["actions"])
            echo(f"{time:>9}: {side['decision']}{actions and f' ({actions})'}: {side['reply']}")
    reworded = sum(turn.differs == ["reply"] for turn in changed)
    aside = f", {reworded} only in the reply" if reworded else ""
    echo(f"{len(changed)} of {counted(len(turns), 'turn')} would differ{aside}.")


@log.command()
def status() -> None:
    """Say whether logging is on, and where the log is.

    \b
    Example:
      wayword log status
    """
    cause = "" if is_logging() or off_switch().exists() else ", because WAYWORD_NO_LOG is set"
    echo(f"Logging is {'on' if is_logging() else 'off'}{cause}. The log is {default_log()}")


@log.command()
@click.pass_context
def off(ctx: click.Context) -> None:
    """Stop logging new conversations.

    \b
    Examples:
      wayword log off
      wayword chat --no-log    for one conversation
    """
    make_folder(off_switch().parent)
    off_switch().touch()
    ctx.invoke(status)


@log.command()
@click.pass_context
def on(ctx: click.Context) -> None:
    """Log new conversations again.

    \b
    Example:
      wayword log on
    """
    off_switch().unlink(missing_ok=True)
    ctx.invoke(status)


def open_log() -> LogReader:
    return click.get_current_context().with_resource(closing(LogReader()))


def chosen(reader: LogReader, number: int | None) -> Row:
    if conversations := reader.conversations([] if number is None else [number]):
        return conversations[-1]
    raise WaywordError("The log is empty.")


def _with_worlds(reader: LogReader, conversations: list[Row]) -> Iterator[Row]:
    """The first turn of each holds its whole world. CSV leaves that out, since it may not fit a spreadsheet's cell."""
    for conversation in conversations:
        for count, turn in enumerate(reader.turns([conversation])):
            yield turn | {"world_data": None if count else reader.start(conversation).world}


def _erase_from_lexicons(
    reader: LogReader, conversations: list[Row], lexicon_path: Path, everything: bool
) -> list[str]:
    """Returns what went wrong, since a lexicon that can't be written must not keep a conversation in the log."""
    own = [one for one in conversations if not one["participant"]]  # a participant's lessons are never saved
    taught = {turn["text"] for turn in reader.turns(own)}
    failures = []
    for path in reader.lexicons(own) | {lexicon_path.resolve()}:
        # Others may teach in any lexicon but the default, and their sentences are not ours to erase.
        is_all_ours = everything and path == data_folder().resolve() / default_lexicon().name
        try:
            if path.exists() and (taught or is_all_ours):
                with Lexicon(path) as lexicon:
                    erase_sentences(lexicon, None if is_all_ours else taught)
        except WaywordError as error:
            failures.append(f"Their sentences may still be in {path}. {error}")
    return failures
