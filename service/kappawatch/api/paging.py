"""Lists: a page of JSON, or all of it as JSON or CSV."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import IO, Annotated, Generic, Literal, TypeVar

from fastapi import Depends, Path, Query, Request, Response
from pydantic import BaseModel, Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from kappawatch.api.spreadsheet import csv_reply, file_reply, flat_csv_reply
from kappawatch.domain import limits

Row = TypeVar("Row", bound=BaseModel)
Place = tuple[int, ...]
# Gives at most so many rows, each with its place, from after the given place; () is the start.
Fetch = Callable[[Place, int], Sequence[tuple[Place, Row]]]
Cursor = Annotated[str, Query(pattern=r"^([0-9]{1,18}(\.[0-9]{1,18}){0,5})?$", description="From `next`.")]


def cursor_of(after: Place) -> str:
    return ".".join(map(str, after))


def place_of(cursor: str) -> Place:
    return tuple(int(part) for part in cursor.split(".") if part)


class Page(BaseModel, Generic[Row]):
    results: list[Row]
    next: str | None = Field(description="The address of the next page.", examples=[None])


def by_position(rows: Sequence[Row]) -> Fetch[Row]:
    """Return a `Fetch` over a list that is already whole."""

    def fetch(after: Place, limit: int) -> list[tuple[Place, Row]]:
        start = after[0] if after else 0
        return [((position,), row) for position, row in enumerate(rows[start : start + limit], start + 1)]

    return fetch


@dataclass
class Paging:
    request: Request
    limit: int
    after: Place
    format: Literal["json", "csv"]
    rows: int | Literal["all"] | None

    @property
    def is_download(self) -> bool:
        return self.format == "csv" or self.rows is not None

    def reply(self, fetch: Fetch[Row], columns: Sequence[str] | None = None, **fields: object) -> Page[Row] | Response:
        """Return a page, or a download of the list.

        As CSV it has these `columns`, by default every field. As JSON it has these `fields` beside its results.
        """
        name = self.request.url.path.rsplit("/", 1)[-1]
        if self.format == "csv":
            return whole_csv(name, fetch, columns)
        if self.rows is not None:
            most = None if self.rows == "all" else self.rows
            return _whole_json(name, islice(_all_rows(fetch, self.after), most), fields)
        rows = fetch(self.after, self.limit + 1)
        following = self._address(rows[self.limit - 1][0]) if len(rows) > self.limit else None
        return Page(results=[row for _, row in rows[: self.limit]], next=following)

    def _address(self, after: Place) -> str:
        url = self.request.url.include_query_params(cursor=cursor_of(after))
        public = self.request.app.state.runtime.settings.public_url
        return f"{public.rstrip('/')}{url.path}?{url.query}" if public else str(url)


def whole_csv(name: str, fetch: Fetch[Row], columns: Sequence[str] | None = None) -> Response:
    """Return a whole list as a download with these `columns`, by default every field."""
    rows = (row.model_dump(mode="json") for row in _all_rows(fetch))
    if not columns:
        return flat_csv_reply(name, rows)
    return csv_reply(name, columns, (map(row.get, columns) for row in rows))


def _whole_json(name: str, rows: Iterator[Row], fields: dict[str, object]) -> Response:
    """Return a download in the form of a last page, which is never in memory as a whole."""

    def write(file: IO[bytes]) -> None:
        file.write(b'{"results":[')
        for position, row in enumerate(rows):
            if position:
                file.write(b",")
            file.write(row.model_dump_json().encode())
        file.write(b"]," + json.dumps({"next": None} | fields).removeprefix("{").encode())

    return file_reply(f"{name}.json", "application/json", write)


def _all_rows(fetch: Fetch[Row], after: Place = ()) -> Iterator[Row]:
    while rows := fetch(after, limits.PAGE):
        yield from (row for _, row in rows)
        after = rows[-1][0]


def _one_cause(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    """Validate `rows`, with one error in place of one for each of its forms."""
    try:
        return validate(value)
    except ValidationError:
        raise ValueError("must be all, or a whole number from 1 on") from None


async def _paging(
    request: Request,
    limit: Annotated[int, Query(ge=1, le=limits.PAGE)] = 100,
    cursor: Cursor = "",
    format: Annotated[Literal["json", "csv"], Query(description="`csv` gives the whole list.")] = "json",
    rows: Annotated[
        Annotated[int, Field(ge=1, lt=2**63)] | Literal["all"] | None,
        WrapValidator(_one_cause),
        Query(description="In place of a page, so many rows or `all` in one JSON reply, as they were at one moment."),
    ] = None,
) -> Paging:
    return Paging(request, limit, place_of(cursor), format, rows)


RowId = Annotated[int, Path(ge=1, lt=2**31)]
Pages = Annotated[Paging, Depends(_paging)]
