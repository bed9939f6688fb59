"""What one process needs to do any of the service's work."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from sqlalchemy import Connection

from kappawatch.domain import limits
from kappawatch.domain.errors import BusyError
from kappawatch.platform.settings import DEFAULT_HOST, DEFAULT_PORT, Settings
from kappawatch.platform.vault import Vault
from kappawatch.store import service_facts
from kappawatch.store.db import locks
from kappawatch.store.db.database import Database

COSTLY_WAIT_SECONDS = 2


class Runtime:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.vault = Vault(settings)
        url = settings.database_url
        self.database = Database(
            url.get_secret_value() if url else f"sqlite:///{settings.make_data_folder() / 'kappawatch.sqlite3'}",
            self.vault,
            settings.database_pool_size,
        )
        self._costly = threading.BoundedSemaphore(limits.COSTLY_QUERIES)

    @contextmanager
    def costly_read(self) -> Iterator[Connection]:
        """A consistent read for a query that loads all of a question's labels. Only a few run at once."""
        with self.costly_turn(), self.database.read() as connection:
            yield connection

    @contextmanager
    def costly_turn(self, patience: float = COSTLY_WAIT_SECONDS) -> Iterator[None]:
        """A turn to load all of a question's labels. Raises `BusyError` if none comes within `patience` seconds."""
        if not self._costly.acquire(timeout=patience):
            raise BusyError("Too many queries over all labels are running. Send the request again in a moment.")
        try:
            yield
        finally:
            self._costly.release()

    @contextmanager
    def serving(self, address: str) -> Iterator[None]:
        """Records the address for links, unless another `serve` is running: a second one may be gone in a minute."""
        with ExitStack() as stack:

            def record_if_first() -> bool:
                first = stack.enter_context(self.database.try_lock("serve", 0))
                if first:
                    with self.database.write() as connection:
                        service_facts.put(connection, "served_on", address)
                return first

            if not record_if_first() and not self.database.is_sqlite:
                # The holder may be a `serve` that was killed a moment ago, and whose lease has yet to expire.
                second_try = threading.Timer(locks.LEASE_SECONDS, record_if_first)
                second_try.start()
                stack.callback(second_try.cancel)
            yield

    def public_url(self) -> str:
        """Return the service's public address: the setting, or else the address that `serving` last recorded."""
        if self.settings.public_url:
            return self.settings.public_url.rstrip("/")
        with self.database.read() as connection:
            return service_facts.get(connection, "served_on") or f"http://{DEFAULT_HOST}:{DEFAULT_PORT}"
