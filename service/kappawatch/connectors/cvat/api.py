"""CVAT's API, as connecting and reconciling use it."""

import time
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any

from kappawatch.connectors.cvat.client import CvatClient
from kappawatch.connectors.cvat.listing import CvatListing, recovered_memory
from kappawatch.connectors.cvat.memory import CvatMemory
from kappawatch.connectors.cvat.options import CvatOptions
from kappawatch.connectors.options import ToolOptions
from kappawatch.connectors.tool_api import ErasedAmong, RemoteProject, TaskPage, ToolError
from kappawatch.domain.annotations import Changes
from kappawatch.domain.errors import InvalidInputError

_SAVE_SECONDS = 5  # the memory grows with the project, so saving it after every job would take quadratic time


class CvatApi(CvatClient):
    OPTIONS = CvatOptions
    LISTS_CHANGES = True
    WHOLE_TASKS = False
    FULL_REST = timedelta(minutes=10)  # it takes two calls for each job, and listings of changes miss little

    options: CvatOptions
    _listing: CvatListing
    _notes: list[str] | None = None

    def prepare(self, project: RemoteProject, earlier: ToolOptions | None) -> None:
        has_labels = any(job.first_read_at for job in CvatMemory.model_validate(self.state).jobs.values())
        if has_labels and isinstance(earlier, CvatOptions) and earlier.items != self.options.items:
            raise InvalidInputError(
                "The option items cannot be changed, since the labels so far belong to their items. "
                "Connect to a new project."
            )

    def notes(self) -> list[str]:
        if self._notes is None:
            self._notes = CvatMemory.model_validate(self.state).notes()
        return self._notes

    @classmethod
    def without_raters(cls, state: dict[str, Any], erased_among: ErasedAmong) -> dict[str, Any]:
        users = {str(user) for job in state.get("jobs", {}).values() if (user := job.get("history", {}).get("user"))}
        if not (erased := erased_among(users)):  # found without parsing, since this holds the project's lock
            return state
        memory = CvatMemory.model_validate(state)
        memory.forget(erased)
        return memory.as_state()

    def resume(self, held: Mapping[str, datetime]) -> None:
        self.state = recovered_memory(held).as_state()

    def pages(self, project: RemoteProject, since: datetime | None, text_field: str | None) -> Iterator[TaskPage]:
        memory = CvatMemory.model_validate(self.state)
        self._listing = CvatListing(self, project.origin, self.options, memory, text_field)
        if not self.state:  # so that a first listing that is cut off does not pass for an earlier connection's
            self._remember()
            yield self._page(Changes())
        saved_at = time.monotonic()
        try:
            for changes in self._listing.changes(since):
                if time.monotonic() - saved_at > _SAVE_SECONDS:
                    self._remember()
                    saved_at = time.monotonic()
                yield self._page(changes)
        except ToolError:
            if memory.jobs:  # who handed in the jobs so far may not show next time
                self._remember()
                yield self._page(Changes())
            raise
        self._remember()
        yield self._page(Changes())

    def deleted_annotations(self, unlisted: Collection[str]) -> list[str]:
        deleted = self._listing.deleted_among(unlisted)
        self._remember()
        return deleted

    def _page(self, changes: Changes) -> TaskPage:
        listing = self._listing
        return TaskPage(changes, listing.n_tasks, listing.n_tasks_read, listing.memory.suspects_deletions)

    def _remember(self) -> None:
        self.state = self._listing.memory.as_state()
        self._notes = self._listing.memory.notes()
