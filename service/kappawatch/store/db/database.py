"""Connections, transactions and locks, alike on SQLite and PostgreSQL.

A connection carries three things in its execution options: the vault (`vault_of`), the projects that it has locked
(`locked_by`), and the step of an import that it writes (`store.imports.journal.step_of`).
"""

import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from itertools import chain
from pathlib import Path
from typing import Any

import psycopg
from sqlalchemy import URL, Connection, Engine, StaticPool, Table, create_engine, event, exc, make_url
from sqlalchemy.dialects import postgresql, sqlite

from kappawatch.domain.errors import SetupError
from kappawatch.platform.settings import DEFAULT_POOL_SIZE
from kappawatch.platform.vault import Vault
from kappawatch.store.db.locks import FileLocks, Leases

UNAVAILABLE = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError, psycopg.OperationalError)
_CONNECTIONS_KEPT_OPEN = 10
_POOL_WAIT_SECONDS = 10
_RESERVED_SHARE = 0.25
_uses_reserve = ContextVar("uses_reserve", default=False)
_LOCK_WAIT_SECONDS = 30
_ROWS_A_STATEMENT = 100
_SNAPSHOT_IDLE_SECONDS = 3600  # a recompute calculates between the queries of its snapshot
# By the system's defaults, a request would wait a quarter of an hour or more for a host that has vanished.
_TIMEOUTS = {
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
}

# The driver stores the same without this, but first searches for an adapter, which takes longer than storing a value.
sqlite3.register_adapter(bool, int)


class Database:
    """The service's database. `sqlite://` without a path is a private one in memory, for one thread."""

    def __init__(self, url: str, vault: Vault | None = None, pool_size: int = DEFAULT_POOL_SIZE) -> None:
        parsed = _parse(url)
        self.is_sqlite = parsed.drivername == "sqlite"
        self.path = Path(parsed.database).expanduser().absolute() if self.is_sqlite and parsed.database else None
        self._file_locks = FileLocks(f"{self.path}-locks") if self.path else None
        self._leases: Leases | None = None
        self._pool_size = pool_size if self.is_sqlite else pool_size - 1  # one renews the leases
        self._unreserved: threading.Semaphore | None = None
        if self.is_sqlite:
            self.engine = _sqlite_engine(self.path, self._pool_size)
        else:
            self.engine = _postgresql_engine(parsed, self._pool_size)
            self._leases = Leases(self.engine, renewal_engine=_postgresql_engine(parsed, 1))
        self.engine.update_execution_options(vault=vault)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Yield a connection that sees one consistent snapshot, and holds up no writer."""
        with self._sparing_reserve(), self.engine.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(snapshot=True, idle_seconds=_SNAPSHOT_IDLE_SECONDS)
                connection.begin()  # now, since a query by way of the driver would not begin one
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Yield a transaction, committed when the block ends without an error. Keep it short: SQLite has one writer."""
        with self._sparing_reserve(), self.engine.begin() as connection:
            if self.is_sqlite:
                # A reader that later turns writer fails at once if another wrote meanwhile; this waits its turn.
                with self._file_locks.waiting_to_write() if self._file_locks else nullcontext():
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection.execution_options(locked=set())

    def try_lock(self, name: str, number: int) -> AbstractContextManager[bool]:
        """Yield whether this caller got the named lock. A process that dies loses it within `LEASE_SECONDS`."""
        locks = self._file_locks or self._leases
        return locks.attempt(name, number) if locks else nullcontext(True)  # nobody shares a database in memory

    def turn_to_write(self) -> AbstractContextManager[None]:
        """Return what a long write enters for each transaction and its pause, since SQLite has one writer."""
        return self._file_locks.turn() if self._file_locks else nullcontext()

    def has_waiting_writer(self) -> bool:
        """Return whether a thread of any process waits to write to the SQLite file."""
        return self._file_locks is not None and self._file_locks.has_waiting_writer(within=_LOCK_WAIT_SECONDS)

    def reserve_connections(self) -> None:
        """Keep a share of the pool for the work that is done within `using_reserve`."""
        self._unreserved = threading.Semaphore(self._pool_size - int(self._pool_size * _RESERVED_SHARE))

    @contextmanager
    def using_reserve(self) -> Iterator[None]:
        """Let this thread take any connection of the pool."""
        token = _uses_reserve.set(True)
        try:
            yield
        finally:
            _uses_reserve.reset(token)

    @contextmanager
    def _sparing_reserve(self) -> Iterator[None]:
        """Wait until this thread may take a connection."""
        unreserved = self._unreserved
        if unreserved is None or _uses_reserve.get():
            yield
            return
        if not unreserved.acquire(timeout=_POOL_WAIT_SECONDS):
            raise exc.TimeoutError("Every connection is in use, except those that are kept for labels.")
        try:
            yield
        finally:
            unreserved.release()

    def close(self) -> None:
        self.engine.dispose()
        if self._leases:
            self._leases.close()


def vault_of(connection: Connection) -> Vault:
    """Return the vault whose key this database's digests are made with."""
    vault: Vault = connection.get_execution_options()["vault"]
    return vault


def locked_by(connection: Connection) -> set[int]:
    """Return the ids of the projects that this writing transaction has locked."""
    locked: set[int] = connection.get_execution_options()["locked"]
    return locked


def upsert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """Return an INSERT that takes ON CONFLICT."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def insert_many(
    connection: Connection,
    table: Table,
    columns: Sequence[str],
    rows: Sequence[Sequence[object]],
    same: Mapping[str, object] | None = None,
) -> None:
    """Insert rows by the driver's fastest way. They go in as they are: times as microseconds, JSON as text.

    `same` gives further columns, each with the one value that it has in all rows.
    """
    if not rows:
        return
    same = same or {}
    all_columns, shared = [*same, *columns], tuple(same.values())
    driver = connection.connection.driver_connection
    if isinstance(driver, psycopg.Connection) and len(rows) > 1:
        statement = f"COPY {_target(connection, table, all_columns)} FROM STDIN"
        with driver.cursor() as cursor, cursor.copy(statement) as copy:
            for row in rows:
                copy.write_row((*shared, *row))
    elif len(rows) >= _ROWS_A_STATEMENT and columns and not table.foreign_keys:
        _insert_in_groups(connection, table, columns, rows, same)
    else:
        connection.exec_driver_sql(_insert_statement(connection, table, all_columns), [(*shared, *row) for row in rows])


def _insert_in_groups(
    connection: Connection,
    table: Table,
    columns: Sequence[str],
    rows: Sequence[Sequence[object]],
    same: Mapping[str, object],
) -> None:
    """Insert many rows with each SQLite statement, which takes a third as long as a statement for each.

    SQLite would copy every page that such a statement changes, to be able to take back that statement alone. OR FAIL
    leaves that to the transaction, but only for a table without foreign keys.
    """
    target = _target(connection, table, [*same, *columns])
    selected = ", ".join(["?"] * len(same) + ["*"])
    values = ", ".join([_placeholders(connection, columns)] * _ROWS_A_STATEMENT)
    statement = f"INSERT OR FAIL INTO {target} SELECT {selected} FROM (VALUES {values})"
    n_grouped = len(rows) - len(rows) % _ROWS_A_STATEMENT
    groups = (rows[start : start + _ROWS_A_STATEMENT] for start in range(0, n_grouped, _ROWS_A_STATEMENT))
    connection.exec_driver_sql(statement, [(*same.values(), *chain.from_iterable(group)) for group in groups])
    insert_many(connection, table, columns, rows[n_grouped:], same)


def insert_one(connection: Connection, table: Table, columns: Sequence[str], row: Sequence[object]) -> int:
    """Insert a row as `insert_many` does, and return its id."""
    statement = f"{_insert_statement(connection, table, columns)} RETURNING id"
    row_id: int = connection.exec_driver_sql(statement, tuple(row)).scalar_one()
    return row_id


def _insert_statement(connection: Connection, table: Table, columns: Sequence[str]) -> str:
    return f"INSERT INTO {_target(connection, table, columns)} VALUES {_placeholders(connection, columns)}"


def _placeholders(connection: Connection, columns: Sequence[str]) -> str:
    marks = ["?" if connection.dialect.name == "sqlite" else "%s"] * len(columns)
    return f"({', '.join(marks)})"


def _target(connection: Connection, table: Table, columns: Sequence[str]) -> str:
    quote = connection.dialect.identifier_preparer.quote
    return f"{quote(table.name)} ({', '.join(quote(table.c[name].name) for name in columns)})"


def _parse(url: str) -> URL:
    try:
        parsed = make_url(url)
    except (exc.ArgumentError, ValueError):
        parsed = None
    if parsed is None or parsed.drivername not in ("sqlite", "postgresql", "postgres", "postgresql+psycopg"):
        raise SetupError(
            "KAPPAWATCH_DATABASE_URL must look like sqlite:///PATH or postgresql://USER:PASSWORD@HOST/NAME"
        )
    return parsed


def _pool_options(size: int) -> dict[str, Any]:
    kept_open = min(size, _CONNECTIONS_KEPT_OPEN)
    return {"pool_size": kept_open, "max_overflow": size - kept_open, "pool_timeout": _POOL_WAIT_SECONDS}


def _postgresql_engine(url: URL, pool_size: int) -> Engine:
    url = url.set(drivername="postgresql+psycopg", query={**_TIMEOUTS, **url.query})
    # A prepared plan that was made while a table was small would scan all of it for each label of a large batch.
    # Behind a pooler, the next transaction's session would not even know the statement.
    unprepared = {"prepare_threshold": None}
    engine = create_engine(
        url,
        isolation_level="AUTOCOMMIT",  # the driver opens no transaction by itself, so that `_begin` can
        pool_pre_ping=True,
        hide_parameters=True,
        connect_args=unprepared,
        **_pool_options(pool_size),
    )
    event.listen(engine, "begin", _begin)
    return engine


def _begin(connection: Connection) -> None:
    """Begin a PostgreSQL transaction and make its settings, in one round trip.

    The settings hold for it alone, since a pooler lends its session to other clients too. The execution option
    `snapshot` makes it a consistent read, and `idle_seconds` replaces the server's limit on the pauses within it.
    """
    options = connection.get_execution_options()
    if options.get("isolation_level") == "AUTOCOMMIT":
        return
    statements = ["BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY" if options.get("snapshot") else "BEGIN"]
    statements.append("SET LOCAL search_path TO DEFAULT")  # pg_dump and pg_restore leave an empty one behind
    if "idle_seconds" in options:
        statements.append(f"SET LOCAL idle_in_transaction_session_timeout = '{options['idle_seconds']}s'")
    cursor = connection.connection.cursor()
    cursor.execute("; ".join(statements))
    cursor.close()


def _sqlite_engine(path: Path | None, pool_size: int) -> Engine:
    if sqlite3.sqlite_version_info < (3, 35):  # the first with RETURNING
        raise SetupError(
            f"kappawatch needs SQLite 3.35 or newer, and this Python has {sqlite3.sqlite_version}. "
            "Install a Python with a newer SQLite, or give the service PostgreSQL in KAPPAWATCH_DATABASE_URL."
        )
    if path and not path.exists():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
        except OSError as error:
            raise SetupError(f"Cannot create the database {path}: {error.strerror}") from None
    engine = create_engine(
        URL.create("sqlite", database=str(path) if path else None),
        # The driver opens no transaction by itself, so that `read` and `write` can.
        connect_args={"isolation_level": None, "timeout": _LOCK_WAIT_SECONDS, "check_same_thread": False},
        hide_parameters=True,
        **(_pool_options(pool_size) if path else {"poolclass": StaticPool}),
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine
