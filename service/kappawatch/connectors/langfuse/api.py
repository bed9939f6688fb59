"""Langfuse's API."""

import base64
import json
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any

from kappawatch.connectors.feed_api import FeedApi, FeedPage
from kappawatch.connectors.langfuse import configs, notes
from kappawatch.connectors.langfuse.configs import ScoreConfig
from kappawatch.connectors.langfuse.options import LangfuseOptions
from kappawatch.connectors.langfuse.reading import ScoreKind, ScoreReader
from kappawatch.connectors.langfuse.scores import API, HUMAN, JUDGE, RATED_TYPES, LangfuseModel, ListedScore
from kappawatch.connectors.options import ToolOptions
from kappawatch.connectors.payloads import ToolList
from kappawatch.connectors.tool_api import RemoteProject, ToolError
from kappawatch.domain import clock
from kappawatch.domain.annotations import ToolQuestion
from kappawatch.domain.feeds import FeedEntry, FeedRecord
from kappawatch.domain.fields import Name

_PAGE_SIZE = 100  # the most that it allows
_KINDS_NOTED = 200
_SHORTEST_ACCESS_DAYS = 30  # to old data, of any plan
_NO_CREATION_TIME = datetime(1971, 1, 1, tzinfo=UTC)  # it tells none, and a project's id is unique everywhere


class _Project(LangfuseModel):
    id: Name
    name: Name
    retention_days: int | None = None


class _Projects(LangfuseModel):
    data: ToolList[_Project]


class _PageCount(LangfuseModel):
    total_pages: int


class _Configs(LangfuseModel):
    data: ToolList[ScoreConfig]
    meta: _PageCount


class _Cursor(LangfuseModel):
    cursor: str | None = None


class _Scores(LangfuseModel):
    data: ToolList[ListedScore]
    meta: _Cursor


class LangfuseApi(FeedApi):
    """Its state holds each config's `names` so far, the `kinds` of scores found, and what is `cleared_up_to`."""

    PROJECT_PATH = r"/project/([^/]+)"
    TOKEN_ADVICE = (
        "The token is the project's public key and secret key with a colon between them, as in pk-lf-…:sk-lf-…, from "
        "its Settings > API Keys."
    )
    OPTIONS = LangfuseOptions

    options: LangfuseOptions
    _project: _Project
    _configs: list[ScoreConfig]
    _reader: ScoreReader

    @property
    def calls_per_minute(self) -> int:
        return self.options.calls_per_minute

    def project(self, reference: str) -> RemoteProject | None:
        visible = self._get(_Projects, "/api/public/projects").data
        project = next((each for each in visible if each.id == reference), None)
        if project is None:
            return None
        self._project, self._configs = project, list(self._score_configs())
        self._make_reader()
        self._note_retention()
        return RemoteProject(project.id, project.name, _NO_CREATION_TIME, f"langfuse {project.id}", questions={})

    def prepare(self, project: RemoteProject, earlier: ToolOptions | None) -> None:
        self._make_reader()
        self._reader.check()
        for source in (HUMAN, JUDGE, API):  # the latest scores of each, for the notes
            self._scores(source=source)

    def notes(self) -> list[str]:
        return notes.of_project(self._reader, [ScoreKind(*kind) for kind in self.state.get("kinds", [])])

    def page(self, since: datetime | None, cursor: str | None) -> FeedPage:
        listings = self._listings()
        listing, position = json.loads(cursor) if cursor else (0, None)
        start = _as_parameter(since) if since else None
        page = self._scores(**listings[listing], dataType=",".join(RATED_TYPES), fromTimestamp=start, cursor=position)
        following = listing if page.meta.cursor else listing + 1
        cursor = json.dumps([following, page.meta.cursor or None]) if following < len(listings) else None
        return FeedPage(_records(page.data), cursor)

    def look_up(self, records: Sequence[FeedRecord]) -> list[FeedRecord]:
        scores = [ListedScore.model_validate(record) for record in records]
        ids = [score.id for score in scores if "," not in score.id]
        found = list(self._all_scores(id=",".join(ids))) if ids else []
        for score in scores:
            if "," in score.id:  # no filter can name it
                end = score.timestamp + timedelta(milliseconds=1)
                found += self._all_scores(fromTimestamp=_as_parameter(score.timestamp), toTimestamp=_as_parameter(end))
        return _records(found)

    def read(self, record: FeedRecord) -> FeedEntry | None:
        return self._reader.entry(record)

    def question(self, entry: FeedEntry) -> ToolQuestion:
        return self._reader.question(entry)

    def rules(self) -> object:
        return {config.id: [*config.scale, config.labels, self.state["names"][config.id]] for config in self._configs}

    def expired_before(self, now: datetime, oldest_listed: datetime | None) -> datetime | None:
        if self.options.keep_after_days:
            return now - timedelta(days=self.options.keep_after_days)
        # A plan hides old scores without telling us. The sign of it is that no older one is left.
        hidden_before = min(_limit_of(_SHORTEST_ACCESS_DAYS, now), oldest_listed or now)
        return max(hidden_before, self._cleared_up_to)

    @property
    def _cleared_up_to(self) -> datetime:
        """The latest time up to which the project's retention, as it is or once was, has removed scores."""
        noted = self.state.get("cleared_up_to")
        return datetime.fromisoformat(noted) if noted else _NO_CREATION_TIME

    def _note_retention(self) -> None:
        if days := self._project.retention_days:
            self.state["cleared_up_to"] = max(self._cleared_up_to, _limit_of(days, clock.now())).isoformat()

    def _make_reader(self) -> None:
        names = self.state["names"] = configs.with_present_names(self.state.get("names", {}), self._configs)
        self._reader = ScoreReader(self.options, self._configs, names, f"{self.url}/project/{self._project.id}")

    def _listings(self) -> list[dict[str, str | None]]:
        """Return the filters of the listings that make up the feed. Unnamed API scores, often most, are in none."""
        listings: list[dict[str, str | None]] = [{"source": f"{HUMAN},{JUDGE}"}]
        if names := self.options.api_scores:
            can_filter = not any("," in name for name in names)
            listings.append({"source": API, "name": ",".join(names) if can_filter else None})
        return listings

    def _score_configs(self) -> Iterator[ScoreConfig]:
        for number in count(1):
            page = self._get(_Configs, "/api/public/score-configs", page=number, limit=_PAGE_SIZE)
            yield from page.data
            if not page.data or number >= page.meta.total_pages:
                return

    def _all_scores(self, **filters: str) -> Iterator[ListedScore]:
        page = self._scores(**filters)
        yield from page.data
        while page.meta.cursor:
            page = self._scores(**filters, cursor=page.meta.cursor)
            yield from page.data

    def _scores(self, **filters: str | None) -> _Scores:
        """Return one page of scores, and note their kinds."""
        params: dict[str, Any] = {name: value for name, value in filters.items() if value is not None}
        page = self._find(
            _Scores, "/api/public/v3/scores", fields="details,subject,annotation", limit=_PAGE_SIZE, **params
        )
        if page is None:
            raise ToolError(f"Langfuse at {self.url} has no version 3 of the scores API. It came with Langfuse 3.180.")
        known = [ScoreKind(*kind) for kind in self.state.get("kinds", [])]
        kinds = dict.fromkeys([*known, *(ScoreKind.of(score) for score in page.data if not score.is_trial)])
        self.state["kinds"] = [list(kind) for kind in kinds][:_KINDS_NOTED]
        return page

    def _credentials(self) -> dict[str, str]:
        return {"Authorization": f"Basic {base64.b64encode(self._token.encode()).decode()}"}


def _limit_of(days: int, now: datetime) -> datetime:
    """Return the time before which scores may be gone if they last so many days."""
    return now - timedelta(days=days - 1)  # a day early, since Langfuse's clock and its nightly clearing are not ours


def _records(scores: Sequence[ListedScore]) -> list[FeedRecord]:
    return [score.as_record() for score in scores if not score.is_trial]


def _as_parameter(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
