"""Failures that the user can act on. Front ends print the message as one line and exit with the code."""


class WaywordError(Exception):
    exit_code = 1


class BadInput(WaywordError):
    """A file or an argument that can't be used."""

    exit_code = 2


class NoConnection(WaywordError):
    exit_code = 3
