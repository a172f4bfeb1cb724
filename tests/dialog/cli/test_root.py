import io
import subprocess
import sys
from pkgutil import resolve_name

import click
import pytest
from click.testing import CliRunner

from dialog.cli import COMMANDS, Wayword, main
from dialog.cli.lexicon import lexicon
from dialog.cli.log import log
from world.errors import BadInput, NoConnection, WaywordError

LAUNCH = "from dialog.cli import main; main(prog_name='wayword')"


def root_with(chat):
    return Wayword(commands=[click.command("chat")(click.option("--robot")(chat))])


@pytest.mark.parametrize(("args", "robot"), [([], "None"), (["--robot", "sim"], "sim"), (["chat"], "None")])
def test_chat_is_the_default(args, robot):
    assert CliRunner().invoke(root_with(lambda robot: print(robot)), args).output == f"{robot}\n"


@pytest.mark.parametrize(
    ("error", "code", "line"),
    [
        (WaywordError("No."), 1, "Error: No.\n"),
        (BadInput("a\nb\x1b[2J"), 2, "Error: a\\nb\\x1b[2J\n"),
        (NoConnection("Down."), 3, "Error: Down.\n"),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_a_failure_is_one_line_and_an_exit_code(error, code, line):
    def fail(robot):
        raise error

    result = CliRunner().invoke(root_with(fail))
    assert (result.exit_code, result.stderr, result.stdout) == (code, line, "")


def test_the_version_is_printed():
    assert CliRunner().invoke(main, ["--version"]).output.startswith("wayword 0.")


def test_a_closed_pipe_is_silent():
    command = [sys.executable, "-c", f"input(); {LAUNCH}", "lexicon", "list", "--all"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        process.stdin.write(b"\n")
        process.stdin.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("stream", ["stdin", "stdout", "stderr"])
@pytest.mark.parametrize(("args", "code"), [("say hello", 0), ("chat", 0), ("ground", 0), ("lexicon browse", 2)])
def test_a_closed_stream_is_an_empty_one(monkeypatch, stream, args, code):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
    monkeypatch.setattr(sys, stream, None)
    with pytest.raises(SystemExit) as ending:
        main(args.split())
    getattr(sys, stream).close()
    assert ending.value.code == code


@pytest.mark.parametrize("args", [["--help"], ["lexicon", "list"], ["log", "list"]])
def test_quick_commands_import_nothing_slow(args):
    for earlier in (["lexicon", "list"], ["log", "delete", "--all"]):
        CliRunner().invoke(main, earlier)
    done = subprocess.run([sys.executable, "-X", "importtime", "-c", LAUNCH, *args], capture_output=True, text=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "click" in imported
    assert not imported & {"numpy", "pydantic", "yaml", "textual", "scipy", "cv2"}


@pytest.mark.parametrize(
    ("words", "offered"),
    [("le", "lexicon"), ("lexicon te", "teach"), ("lexicon list --a", "--all"), ("lexicon add --world tw", "twins")],
)
def test_the_shell_is_offered_completions(words, offered):
    env = {
        "_WAYWORD_COMPLETE": "bash_complete",
        "COMP_WORDS": f"wayword {words}",
        "COMP_CWORD": str(len(words.split())),
    }
    assert CliRunner().invoke(main, prog_name="wayword", env=env).output == f"plain,{offered}\n"


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_a_listed_command_is_where_the_table_says(command):
    assert isinstance(resolve_name(command.location), click.Command)


@pytest.mark.parametrize("group", [lexicon, log])
def test_every_command_has_an_example(group):
    assert [name for name, command in group.commands.items() if command.help and "Example" not in command.help] == []
