"""Named locks across processes, which a process that dies does not keep.

They only keep work from being done twice: whatever a job writes is safe without them.
"""

import logging
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import filelock
from sqlalchemy import BigInteger, ColumnElement, Engine, Executable, cast, delete, exc, extract, func, update
from sqlalchemy.dialects.postgresql import insert

from kappawatch.store.db.tables.leases import leases

logger = logging.getLogger(__name__)

LEASE_SECONDS = 10
_RENEWALS_PER_LEASE = 5
_TURN_WAIT_SECONDS = 5
_TURN_POLL_SECONDS = 0.01


class FileLocks:
    """The locks beside a SQLite file. A process that dies loses them at once."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._waiting_writers = Path(folder, "waiting")

    @contextmanager
    def attempt(self, name: str, number: int) -> Iterator[bool]:
        lock = filelock.FileLock(f"{self._folder}/{name}-{number}", blocking=False)
        try:
            lock.acquire()
        except filelock.Timeout:
            yield False
            return
        try:
            yield True
        finally:
            lock.release()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait for the one turn that all processes share. If its holder has frozen, go on without it."""
        with ExitStack() as held:
            # Whoever waits holds the place of the next, so the turn's holder cannot take it again at once.
            with suppress(filelock.Timeout), self._wait_for("next"):
                held.enter_context(self._wait_for("turn"))
            yield

    @contextmanager
    def waiting_to_write(self) -> Iterator[None]:
        """Keep a file during the block, which asks a long write to pause. No write fails for want of that file."""
        sign = self._waiting_writers / uuid.uuid4().hex
        with suppress(OSError):
            self._waiting_writers.mkdir(parents=True, exist_ok=True)
            sign.touch(exist_ok=False)
        try:
            yield
        finally:
            with suppress(OSError):
                sign.unlink()

    def has_waiting_writer(self, *, within: float) -> bool:
        """Return whether a writer waits who began `within` so many seconds. An older file is a killed process's."""
        try:
            return any(time.time() - sign.stat().st_mtime < within for sign in self._waiting_writers.iterdir())
        except OSError:  # a writer has just got in, or writers cannot tell that they wait
            return True

    def _wait_for(self, name: str) -> filelock.BaseFileLock:
        return filelock.FileLock(f"{self._folder}/{name}", _TURN_WAIT_SECONDS, poll_interval=_TURN_POLL_SECONDS)


class Leases:
    """The locks on PostgreSQL: rows that expire unless their holder keeps renewing them.

    Advisory locks will not do. Those of a session leak behind a pooler that lends sessions by the transaction. Those of
    a transaction take one of its few sessions for as long as a job runs.
    """

    def __init__(self, engine: Engine, renewal_engine: Engine) -> None:
        """Renewals have their own connection, so that a lease does not expire while jobs use all the others."""
        self._engine = engine
        self._renewal_engine = renewal_engine
        self._guard = threading.Lock()
        self._holders: set[str] = set()
        self._renewing = False

    @contextmanager
    def attempt(self, name: str, number: int) -> Iterator[bool]:
        holder = uuid.uuid4().hex
        if not self._take(name, number, holder):
            yield False
            return
        self._keep_renewing(holder)
        try:
            yield True
        finally:
            self._release(holder)

    def close(self) -> None:
        self._renewal_engine.dispose()

    def _take(self, name: str, number: int, holder: str) -> bool:
        lease = {"holder": holder, "expires_at": _server_time(plus_seconds=LEASE_SECONDS)}
        new = insert(leases).values(name=name, number=number, **lease)
        expired = leases.c.expires_at < _server_time()
        taken = new.on_conflict_do_update(index_elements=["name", "number"], set_=lease, where=expired)
        return _change_leases(self._engine, taken) == 1

    def _release(self, holder: str) -> None:
        with self._guard:
            self._holders.remove(holder)
        with suppress(exc.DBAPIError, exc.TimeoutError):  # then the lease expires
            _change_leases(self._engine, delete(leases).where(leases.c.holder == holder))

    def _keep_renewing(self, holder: str) -> None:
        with self._guard:
            self._holders.add(holder)
            if not self._renewing:
                threading.Thread(target=self._renew_while_any_is_held, name="leases", daemon=True).start()
                self._renewing = True

    def _renew_while_any_is_held(self) -> None:
        while True:
            time.sleep(LEASE_SECONDS / _RENEWALS_PER_LEASE)
            with self._guard:
                holders = list(self._holders)
                if not holders:
                    self._renewing = False
                    return
            ours = update(leases).where(leases.c.holder.in_(holders))
            try:
                _change_leases(self._renewal_engine, ours.values(expires_at=_server_time(plus_seconds=LEASE_SECONDS)))
            except exc.SQLAlchemyError as error:
                logger.warning("This process's locks were not renewed: %s", getattr(error, "orig", error))


def _server_time(*, plus_seconds: float = 0) -> ColumnElement[int]:
    """Microseconds since 1970 by the server's clock, since the clocks of the workers' machines may differ."""
    seconds = extract("epoch", func.clock_timestamp()) + plus_seconds
    return cast(seconds * 1_000_000, BigInteger)


def _change_leases(engine: Engine, statement: Executable) -> int:
    """Run one statement in a transaction of its own, and return the number of rows that it changed."""
    # A process that froze before its commit would otherwise keep the row locked, and every rival waiting.
    with engine.connect().execution_options(idle_seconds=LEASE_SECONDS, preserve_rowcount=True) as connection:
        n_changed = connection.execute(statement).rowcount
        connection.commit()
    return n_changed
