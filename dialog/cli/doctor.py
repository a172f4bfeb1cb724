"""`wayword doctor`: checks a robot without moving it."""

from contextlib import closing

import click

from dialog.cli.output import echo_json
from dialog.paths import profiles_file
from world.errors import BadInput

COLOURS = {"ok": "green", "note": "yellow", "FAIL": "red"}


@click.command()
@click.option("--robot", metavar="URL", required=True, help="ws://HOST:9090, or the name of a remembered robot.")
@click.option("--save", "name", metavar="NAME", help="Remember the robot, so that `--robot NAME` finds it.")
@click.option("--json", "as_json", is_flag=True, help="One JSON record for each check.")
@click.pass_context
def doctor(context: click.Context, robot: str, name: str | None, as_json: bool) -> None:
    """Check the link to a robot, and say how to fix what is wrong. It never moves the robot.

    Exits 0 if the robot can take goals, 1 if it can't, and 3 if it can't be reached.
    """
    from world.robots.rosbridge.checkup import check_up
    from world.robots.rosbridge.finding import Verdict
    from world.robots.rosbridge.profiles import find_profile, remember
    from world.robots.rosbridge.robot import RosbridgeRobot

    if robot == "sim":
        raise BadInput("the built-in simulator has no link to check; give a URL, such as that of `wayword sim serve`")
    profiles = profiles_file()
    profile, findings = find_profile(robot, profiles), []
    with closing(RosbridgeRobot(profile, passive=True)) as connected:
        if name is not None:
            remember(name, profile.url, profiles)
        for finding in check_up(connected):
            findings.append(finding)
            if as_json:
                echo_json([{key: getattr(finding, key) for key in ("subject", "verdict", "text", "fix")}])
                continue
            verdict = click.style(f"{finding.verdict:4}", fg=COLOURS[finding.verdict])
            click.echo(f"{verdict}  {finding.subject:10}  {finding.text}")
            if finding.fix:
                click.echo(f"{'':18}{finding.fix}")
    failed = ", ".join(finding.subject for finding in findings if finding.verdict is Verdict.FAIL)
    if not as_json:
        click.echo(f"\nThe robot can't take goals: see {failed}." if failed else "\nThe robot can take goals.")
        if name is not None:
            click.echo(f"Remembered as {name} in {profiles}")
        elif any(finding.in_profile for finding in findings):
            click.echo(f"Settings in `backquotes` go in the robot's profile, in {profiles} (--save NAME starts one).")
    context.exit(1 if failed else 0)
