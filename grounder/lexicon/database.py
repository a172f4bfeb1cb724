"""An SQLite file that threads and processes share, and that is left alone unless it is ours and whole."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, NamedTuple

from world.errors import BadInput, WaywordError
from world.privacy import make_file, make_folder

if TYPE_CHECKING:
    import sqlite_utils

PATIENCE = 10.0  # seconds to wait for another process to finish writing
SMALLEST_PAGE = 512  # bytes

Row = dict[str, Any]


class Schema(NamedTuple):
    name: str  # what messages call the file
    migrations: Sequence[Callable[["sqlite_utils.Database"], None]]


class FileGone(WaywordError):
    """The open file is no longer the one at its path."""


class _Stamp(NamedTuple):
    """Differs once a file is written or replaced."""

    identity: tuple[int, int]
    size: int
    written: int


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def select(connection: sqlite3.Connection, query: str, *parameters: Any) -> list[Row]:
    cursor = connection.execute(query, parameters)
    columns = [column[0] for column in cursor.description]
    return [dict(zip(columns, row, strict=True)) for row in cursor]


def insert(connection: sqlite3.Connection, table: str, row: Row) -> int:
    """The table's and the columns' names must be the program's own."""
    query = f"insert into {table} ({', '.join(row)}) values ({', '.join('?' * len(row))})"
    return connection.execute(query, tuple(row.values())).lastrowid or 0


class Database:
    """With no path it lives in memory. A `private` one is a copy in memory, and its file is never written.

    It takes up a file that is put at its path in place of its own, and refuses to write while there is none.
    """

    def __init__(self, path: Path | None, schema: Schema, *, private: bool = False) -> None:
        self.path, self._schema = path, schema
        self._lock = RLock()
        self._checked = self._in_transaction = False
        self._openings = 0
        self._seen: _Stamp | None = None
        with self._explained():
            if path and path.is_dir():
                raise BadInput(f"{path} is a folder, not a {schema.name} file.")
            self.read_only = bool(path and not private and path.exists() and not _is_writable(path))
            self._file = None if private or self.read_only or not path else path.absolute()
            if self._file:
                make_folder(self._file.parent)
                make_file(self._file)  # SQLite gives its side files the same mode
            self._open()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Every query inside sees the same state."""
        with self._in_use(), self._transaction("begin"):
            yield self._connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing. It outlasts a killed process or a power cut."""
        if self.read_only:
            raise BadInput(f"The {self._schema.name} {self.path} is read-only, so nothing was saved.")
        with self._in_use():
            if self._file and not self._stamp():
                raise self._gone()
            self._check_once()
            with self._transaction("begin immediate"):
                yield self._connection
            if self._file and not self._in_transaction:
                self._empty_write_ahead_log()
                before, after = self._seen, self._stamp()
                if not (before and after and before.identity == after.identity):
                    raise self._gone()
                self._seen = after

    def select(self, query: str, *parameters: Any) -> list[Row]:
        with self.reading() as connection:
            return select(connection, query, *parameters)

    def outside_version(self) -> tuple[int, int]:
        """Differs from the last one if anyone else has written or replaced the file since."""
        with self._in_use():
            return self._openings, self._connection.execute("pragma data_version").fetchone()[0]

    def compact(self) -> None:
        """Give back the space of deleted rows, which also wipes them from the disk."""
        with self._in_use():
            self._connection.execute("vacuum")
            if self._connection.execute("pragma wal_checkpoint(truncate)").fetchone()[0]:
                raise WaywordError(
                    f"Another program is reading {self.path}, so what was deleted stays on the disk until that closes."
                )

    def close(self) -> None:
        with self._lock:
            self._file = None
            self._connection.close()

    def _open(self) -> None:
        path, self._checked, self._seen = self.path, False, None
        if path and path.exists() and 0 < path.stat().st_size < SMALLEST_PAGE:  # SQLite may take it for empty
            raise self._damaged()
        seen = self._stamp()
        self._connection = sqlite3.connect(
            self._file or ":memory:", timeout=PATIENCE, isolation_level=None, check_same_thread=False
        )
        try:
            self._connection.execute("pragma synchronous = full")
            if path and not self._file and path.exists():
                self._copy_from(path)
            self._bring_up_to_date()
        except BaseException:
            self._connection.close()
            raise
        self._seen = seen
        self._openings += 1

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        """SQLite would go on with a file that was replaced, or with its cached pages of one that was copied over."""
        with self._lock, self._explained():
            if self._file and not self._in_transaction and self._stamp() not in (None, self._seen):
                self._connection.close()
                self._open()
            yield

    def _stamp(self) -> _Stamp | None:
        with suppress(FileNotFoundError):
            if self._file and (file := self._file.stat()).st_size:
                return _Stamp((file.st_dev, file.st_ino), file.st_size, file.st_mtime_ns)
        return None

    def _empty_write_ahead_log(self) -> None:
        """What stays in it is missing from a copy of the file, and would corrupt a file that took its place.

        It is safe there, so it is left for the next write if a reader is in the way or the disk is full.
        """
        self._connection.execute("pragma busy_timeout = 0")
        with suppress(sqlite3.OperationalError):
            self._connection.execute("pragma wal_checkpoint(truncate)")
        self._connection.execute(f"pragma busy_timeout = {PATIENCE * 1000:.0f}")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        if self._in_transaction:
            yield
            return
        self._in_transaction = True
        try:
            with self._connection:
                self._connection.execute(begin)
                yield
        finally:
            self._in_transaction = False

    def _copy_from(self, path: Path) -> None:
        # Without the right to write, a plain connection would leave side files behind, or fail to make them.
        may_change = _is_writable(path) or Path(f"{path.resolve()}-wal").exists()
        uri = path.resolve().as_uri() + ("" if may_change else "?immutable=1")
        with closing(sqlite3.connect(uri, timeout=PATIENCE, uri=True)) as source:
            source.backup(self._connection)

    def _bring_up_to_date(self) -> None:
        with self._transaction("begin"):
            current = self._is_current()
        self._use_write_ahead_log()
        if current:
            return
        from sqlite_utils import Database, Migrations  # slow to import, and most launches have nothing to migrate

        migrations = Migrations(self._schema.name)
        for migration in self._schema.migrations:
            migrations()(migration)
        self._check_once()
        with self._transaction("begin immediate"):  # of two processes that start together, the second finds it done
            migrations.apply(Database(self._connection, execute_plugins=False))
        self._empty_write_ahead_log()

    def _is_current(self) -> bool:
        name = self._schema.name
        tables = {table for (table,) in self._connection.execute("select name from sqlite_master")}
        query = "select name from _sqlite_migrations where migration_set = ?"
        rows = self._connection.execute(query, [name]) if "_sqlite_migrations" in tables else ()
        applied = {migration for (migration,) in rows}
        known = {migration.__name__ for migration in self._schema.migrations}
        if tables and not applied:
            raise BadInput(f"{self.path} is some other database, not a Wayword {name}. It was left as it is.")
        if applied - known:
            raise BadInput(f"The {name} {self.path} is from a newer Wayword. Upgrade to use it; it was left as it is.")
        return applied == known

    def _use_write_ahead_log(self) -> None:
        if self._connection.execute("pragma journal_mode").fetchone()[0] in ("wal", "memory"):
            return
        self._check_once()
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                self._connection.execute("pragma journal_mode = wal")
                return
            except sqlite3.OperationalError as error:  # SQLite does not itself wait for this lock
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def _check_once(self) -> None:
        """Writing to a damaged file could ruin what can still be recovered."""
        if not self._checked and self._connection.execute("pragma quick_check(1)").fetchone()[0] != "ok":
            raise self._damaged()
        self._checked = True

    def _gone(self) -> FileGone:
        return FileGone(
            f"The {self._schema.name} {self.path} has been deleted or moved. Put it back, or restart for a new one."
        )

    def _damaged(self) -> BadInput:
        return BadInput(
            f"{self.path} is damaged, or is not a {self._schema.name}. It was left as it is: "
            "restore a copy, or move it away to start afresh."
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            what = f"{self._schema.name} {self.path or 'in memory'}"
            match getattr(error, "sqlite_errorcode", 0) & 0xFF:
                case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                    raise self._damaged() from error
                case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                    raise WaywordError(f"Nothing was saved to the {what}: the disk is full or failing.") from error
                case sqlite3.SQLITE_BUSY:
                    raise WaywordError(f"Another program keeps the {what} locked. Try again.") from error
            raise BadInput(f"Can't use the {what}: {error}.") from error


def _is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)
