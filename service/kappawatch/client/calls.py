"""A method for each call. Keywords are the API's own query parameters and fields, and the service checks them."""

from collections.abc import Callable, Collection, Iterable
from datetime import date
from typing import Any, Self
from urllib.parse import quote

from kappawatch.client import waiting
from kappawatch.client.cells import plain, plain_id
from kappawatch.client.connection import API, ApiConnection
from kappawatch.client.errors import ClientError, SendError
from kappawatch.client.lists import Object, ResultList, read_all
from kappawatch.client.rows import GivenRows, RetractedRows, Row
from kappawatch.client.sending import Sending, SendReceipt

Id = str | int
Filter = Id | bool | date | Iterable[Id] | None


class _Calls:
    """The calls below one path. Routes are written as in the OpenAPI document."""

    def __init__(self, connection: ApiConnection, prefix: str, **names: Id) -> None:
        self._connection = connection
        self._prefix = prefix
        self._names = names

    def _path(self, route: str, **names: Id) -> str:
        segments = {key: _segment(name) for key, name in (self._names | names).items()}
        return (self._prefix + route).format_map(segments)

    def _get(self, route: str, filters: Object, **names: Id) -> Object:
        return self._connection.json("GET", self._path(route, **names), params=_query(filters))

    def _list(self, route: str, filters: Object, **names: Id) -> ResultList:
        if "format" in filters:
            raise ClientError("A list takes no format. For a file, use its frame().to_csv(...).")
        return read_all(self._connection, self._prefix + route, self._path(route, **names), _query(filters))

    def _download(self, route: str, filters: Object) -> bytes:
        return self._connection.call("GET", self._path(route), params=_query(filters)).content

    def _write(self, method: str, route: str, fields: Object, **names: Id) -> Object:
        return self._connection.json(method, self._path(route, **names), json=plain(fields))


class Client(_Calls):
    """A running kappawatch.

    A call that fails in a way that may pass is tried again for `retry_seconds`. Other keywords, such as `verify` and
    `timeout`, go to `httpx.Client`.
    """

    def __init__(self, url: str, token: str, *, retry_seconds: float = 60, **httpx_options: Any) -> None:
        super().__init__(ApiConnection(url, token, retry_seconds, httpx_options), API)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the open connections. A later call opens a new one."""
        self._connection.close()

    def project(self, slug: str) -> "ProjectClient":
        """Return a project that exists. This makes no call."""
        return ProjectClient(self._connection, slug)

    def create_project(self, slug: str, **settings: Any) -> "ProjectClient":
        """Return the project with these settings, creating it if it is new."""
        project = self.project(slug)
        project.configure(**settings)
        return project

    def projects(self, **filters: Filter) -> ResultList:
        """Return the projects that the token may read."""
        return self._list("/projects", filters)

    def tokens(self, **filters: Filter) -> ResultList:
        """Return the admin tokens, without their secrets."""
        return self._list("/tokens", filters)

    def sample_size(self, **goal: Any) -> Object:
        """Return how many items it takes to tell `kappa1` from `kappa0`, given the categories' `marginals`."""
        return self._write("POST", "/sample-size", goal)


class ProjectClient(_Calls):
    """One project. Most reads take `question` and `window`, and each list takes `limit` for its first rows alone."""

    def __init__(self, connection: ApiConnection, slug: str) -> None:
        super().__init__(connection, API + "/projects/{slug}", slug=slug)
        self.slug = slug

    def __repr__(self) -> str:
        return f"<kappawatch project {self.slug!r}>"

    def send(
        self,
        rows: Iterable[Row] | Any,
        *,
        question: str | None = None,
        attributes: Collection[str] = (),
        ignore: Collection[str] = (),
    ) -> SendReceipt:
        """Store labels from dicts or a pandas frame, each with `item`, `rater` and `value`. Raises `SendError`.

        `question` is that of all the rows. `attributes` names columns that hold facts about the item, and `ignore`
        those to leave out. A row with a blank value is skipped, and a label that is stored for it stays.
        """
        return self._send(lambda: GivenRows(rows, question, attributes, ignore))

    def retract(
        self, rows: Iterable[Row] | Any, *, question: str | None = None, ignore: Collection[str] = ()
    ) -> SendReceipt:
        """Take back the label of each row's `item` and `rater`, whatever its value. Rows are read as by `send`."""
        return self._send(lambda: RetractedRows(rows, question, ignore))

    def _send(self, read_rows: Callable[[], GivenRows]) -> SendReceipt:
        try:
            given = read_rows()
        except ValueError as error:
            raise SendError(f"{error}. Nothing was sent.") from None
        return Sending(self._connection, self._path("/labels"), given).run()

    def wait(self, timeout: float = 300) -> None:
        """Return once the scores hold all labels and settings so far, or raise `StaleScoresError` with the reason."""
        waiting.wait(self.freshness, timeout)

    def configure(self, **settings: Any) -> Object:
        """Change settings, such as `title` and `threshold`. None restores a default."""
        return self._write("PUT", "", settings)

    def declare_question(self, name: Id, **fields: Any) -> Object:
        """Set a question's `scale`, `categories`, `weights`, `merge`, `min_iou` or thresholds."""
        return self._write("PUT", "/questions/{name}", fields, name=name)

    def declare_rater(self, name: Id, **fields: Any) -> Object:
        """Set a rater's `role`, `team`, `display_name` or `excluded`."""
        return self._write("PUT", "/raters/{name}", fields, name=name)

    def details(self) -> Object:
        """Return the project's settings, questions, number of labels and faults."""
        return self._get("", {})

    def freshness(self) -> Object:
        """Return how up to date the results are."""
        return self._get("/freshness", {})

    def scores(self, **filters: Filter) -> Object:
        """Return the project's scores and verdict. `raters`, `since`, `until` and `where` give a one-off score."""
        return self._get("/scores", filters)

    def comparison(self, a: Id, b: Id, **filters: Filter) -> Object:
        """Return two raters' scores and confusion matrix, with `a` as the truth."""
        return self._get("/comparison", filters | {"a": a, "b": b})

    def sample_size(self, **goal: Any) -> Object:
        """Return how many items it takes to tell `kappa1` from `kappa0`, with this project's shares of categories."""
        query = _query({"question": goal.pop("question", None)})
        return self._connection.json("POST", self._path("/sample-size"), params=query, json=plain(goal))

    def pairs(self, **filters: Filter) -> ResultList:
        """Return the pairs of raters, the lowest first. Filters: `rater`, `status`."""
        return self._list("/pairs", filters)

    def raters(self, **filters: Filter) -> ResultList:
        """Return the raters and models, the worst first. Filters: `rater`, `role`, `status`."""
        return self._list("/raters", filters)

    def categories(self, **filters: Filter) -> ResultList:
        """Return the categories' scores. Filter: `status`."""
        return self._list("/categories", filters)

    def confusions(self, **filters: Filter) -> ResultList:
        """Return the categories that are mixed up most."""
        return self._list("/confusions", filters)

    def slices(self, **filters: Filter) -> ResultList:
        """Return the scores of items that share a value of an attribute. Filters: `attribute`, `status`."""
        return self._list("/slices", filters)

    def teams(self, **filters: Filter) -> ResultList:
        """Return the agreement within and between teams. Filters: `team`, `status`."""
        return self._list("/teams", filters)

    def flags(self, **filters: Filter) -> ResultList:
        """Return every subject below its threshold. Filters: `kind`, `subject`, `status`."""
        return self._list("/flags", filters)

    def history(self, **filters: Filter) -> ResultList:
        """Return the scores as they were published. Filters: `kind`, `subject`, `since`, `until`."""
        return self._list("/history", filters)

    def trend(self, **filters: Filter) -> ResultList:
        """Return the scores of consecutive runs of items."""
        return self._list("/trend", filters)

    def disagreements(self, **filters: Filter) -> ResultList:
        """Return the disputed items with everyone's label. Filters: `rater`, `a` and `b`, `category` and more."""
        return self._list("/disagreements", filters)

    def majority(self, **filters: Filter) -> ResultList:
        """Return each item's majority label. Filter: `where`."""
        return self._list("/majority", filters)

    def final(self, **filters: Filter) -> ResultList:
        """Return each item's final label. Filter: `where`."""
        return self._list("/final", filters)

    def review(self, **filters: Filter) -> ResultList:
        """Return the disputed items that nobody has settled. It has the filters of `disagreements`."""
        return self._list("/review", filters)

    def rulings(self, **filters: Filter) -> ResultList:
        """Return the rulings in force. Filters: `item`, `category`, `with_note`."""
        return self._list("/rulings", filters)

    def next(self, **filters: Filter) -> ResultList:
        """Return the items that most need a second label."""
        return self._list("/next", filters)

    def labels(self, **filters: Filter) -> ResultList:
        """Return the current labels. Filters: `item`, `rater`, `corrections`."""
        return self._list("/labels", filters)

    def questions(self, **filters: Filter) -> ResultList:
        """Return the questions and their declarations."""
        return self._list("/questions", filters)

    def markers(self, **filters: Filter) -> ResultList:
        """Return the markers, with the scores before and after each."""
        return self._list("/markers", filters)

    def alerts(self, **filters: Filter) -> ResultList:
        """Return the alerts, the newest first. `resolved=False` keeps to the open ones."""
        return self._list("/alerts", filters)

    def imports(self, **filters: Filter) -> ResultList:
        """Return the imports of files."""
        return self._list("/imports", filters)

    def sources(self, **filters: Filter) -> ResultList:
        """Return the connected labeling tools."""
        return self._list("/sources", filters)

    def channels(self, **filters: Filter) -> ResultList:
        """Return the channels that alerts go to."""
        return self._list("/channels", filters)

    def tokens(self, **filters: Filter) -> ResultList:
        """Return the project's tokens, without their secrets."""
        return self._list("/tokens", filters)

    def my_scores(self, **filters: Filter) -> ResultList:
        """Return the scores of the rater whose token this is."""
        return self._list("/me/scores", filters)

    def my_mistakes(self, **filters: Filter) -> ResultList:
        """Return the settled mistakes of the rater whose token this is."""
        return self._list("/me/mistakes", filters)

    def versions(self, item: Id, **filters: Filter) -> ResultList:
        """Return every version of the labels on one item."""
        return self._list("/labels/versions", filters | {"item": item})

    def alert(self, alert_id: int) -> Object:
        """Return one alert."""
        return self._get("/alerts/{alert_id}", {}, alert_id=alert_id)

    def channel(self, channel_id: int) -> Object:
        """Return one channel."""
        return self._get("/channels/{channel_id}", {}, channel_id=channel_id)

    def deliveries(self, channel_id: int, **filters: Filter) -> ResultList:
        """Return a channel's messages and their attempts. Filter: `state`."""
        return self._list("/channels/{channel_id}/deliveries", filters, channel_id=channel_id)

    def export(self, **options: Filter) -> bytes:
        """Return the final labels as a file. Options: `format`, `question`, `where`, `answers`, `shares`, `unit`."""
        return self._download("/final/export", options)

    def report(self, **options: Filter) -> str:
        """Return the HTML report. Options: `question`, `since`, `until`, `marker`, `where`, `anonymise`, `examples`."""
        return self._download("/report", options).decode()


def _query(filters: Object) -> Object:
    return {name: value for name, value in plain(filters).items() if value is not None}


def _segment(name: Id) -> str:
    """Return a name as one step of a path. Dots are escaped too, since ".." would lead to another call."""
    return quote(str(plain_id(name)), safe="").replace(".", "%2E")
