"""What polling needs of a tool that lists single answers, and allows only so many calls."""

from abc import abstractmethod
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

import httpx

from kappawatch.connectors.tool_api import ToolClient
from kappawatch.domain.annotations import ToolQuestion
from kappawatch.domain.feeds import FeedEntry, FeedRecord


class FeedPage(NamedTuple):
    """One page of a feed."""

    records: list[FeedRecord]
    cursor: str | None  # leads to the next page, even in another process; None after the last


class FeedApi(ToolClient):
    """A client for a tool whose answers come as a feed. `project` is called before any other method."""

    calls = 0  # made by this client

    @property
    @abstractmethod
    def calls_per_minute(self) -> int:
        """The most calls that polling may make."""

    @abstractmethod
    def page(self, since: datetime | None, cursor: str | None) -> FeedPage:
        """Return a page of all answers, or of those given `since`. A cursor that the tool refuses is a 400."""

    @abstractmethod
    def look_up(self, records: Sequence[FeedRecord]) -> list[FeedRecord]:
        """Return those of a few answers that the tool still has, as they are now. None is deleted without this."""

    @abstractmethod
    def read(self, record: FeedRecord) -> FeedEntry | None:
        """Return what a record means, or None if it is no label. It calls no API."""

    @abstractmethod
    def question(self, entry: FeedEntry) -> ToolQuestion:
        """Return what the tool says of the question that an entry answers."""

    def rules(self) -> object:
        """Return as JSON what `read` depends on besides the options. When it changes, all records are read again."""
        return None

    def expired_before(self, now: datetime, oldest_listed: datetime | None) -> datetime | None:
        """Return the time before which the tool drops answers for their age. Their labels are kept.

        `oldest_listed` is when the oldest answer that the tool still lists was given, or None if it lists none.
        """
        return None

    def _request(self, method: str, path: str, **request: Any) -> httpx.Response:
        self.calls += 1
        return super()._request(method, path, **request)
