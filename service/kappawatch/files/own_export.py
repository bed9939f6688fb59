"""kappawatch's own CSV export of labels, which is read back exactly."""

import json
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, FailFast, JsonValue, TypeAdapter

from kappawatch.domain import limits
from kappawatch.domain.attributes import check_attributes
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.errors import InvalidInputError, TooLargeError
from kappawatch.domain.events import EFFECTIVE_ROLES, EXPORT_SIGNATURE, EffectiveRole
from kappawatch.domain.fields import Name, PastTime, check_link, check_name, check_text, check_time
from kappawatch.files.entries import Description, Entry, Origin, Part
from kappawatch.files.mapping import TableMapping
from kappawatch.files.tables import Grid, TableSource
from kappawatch.platform import json_size

Parsed = TypeVar("Parsed")

_TOP_ROWS = 10  # someone may have put a title above the header
_MARKS = {"false": False, "0": False, "true": True, "1": True}
_REGIONS = "Structured answers in an export by 0.1.0 are not scored. Import the tool's own export."


class _Correction(BaseModel):
    value: JsonValue
    entered_by: Name
    labeled_at: PastTime | None
    received_at: PastTime


_CORRECTIONS = TypeAdapter[list[_Correction]](Annotated[list[_Correction], FailFast()])


class _Row:
    """One row's cells by column. Columns that its release did not write are empty."""

    def __init__(self, source: TableSource, line: int, cells: dict[str, str]) -> None:
        self.source, self.line, self.cells = source, line, cells

    def text(self, column: str) -> str:
        # The export puts a ' before text that a spreadsheet would run as a formula, or that would read as a list.
        return self.cells.get(column, "").removeprefix("'")

    def parsed(self, column: str, parse: Callable[[str], Parsed]) -> Parsed | None:
        """Return None for an empty cell."""
        if not self.cells.get(column):
            return None
        try:
            return parse(self.text(column))
        except (ValueError, KeyError, RecursionError, TooLargeError) as error:
            cause = str(error) if isinstance(error, InvalidInputError) else "is not as kappawatch's export writes it"
            raise self.source.error(f"{cause.removesuffix('.')}.", self.line, column) from None


def is_header(names: Sequence[str]) -> bool:
    """Say whether these columns are the export's. In another order, only a column that is ours alone tells so."""
    columns = _columns(names)
    as_written = tuple(names[: len(EXPORT_SIGNATURE)]) == EXPORT_SIGNATURE
    return as_written or {*EXPORT_SIGNATURE, "value_type"}.issubset(columns)


def guess_exports(grids: dict[Grid, TableMapping], context: object) -> dict[Grid, TableMapping]:
    """Return the grids that have the export's header, each with a mapping that says where it is."""
    tops = {grid: _find_header(grid) for grid in grids}
    return {grid: grids[grid].updated(skip_rows=top) for grid, top in tops.items() if top is not None}


def _find_header(grid: Grid) -> int | None:
    """Return the index of the export's header, or None if the grid has none."""
    if grid.names is not None:
        return None
    return next((index for index, cells in enumerate(grid.rows[:_TOP_ROWS]) if is_header(cells)), None)


def read_exports(exports: list[tuple[Grid, TableMapping]]) -> list[Part]:
    """Return a part for each export."""
    return [_read_export(grid, top=mapping.skip_rows) for grid, mapping in exports]


def _read_export(grid: Grid, top: int) -> Part:
    if top >= len(grid.rows) or not is_header(grid.rows[top]):
        raise grid.source.error("does not have the header of kappawatch's export where the mapping says.")
    source, header = grid.source, _columns(grid.rows[top])
    if "current" in header:
        raise source.error(
            "lists reviewers' corrections, which are not the raters' own answers. Import the export of the labels, "
            "which holds the corrections too."
        )
    scored, unscored = Origin(source, exact=True, own=True), Origin(source, exact=True, own=True, unscored=True)
    part = Part(Description(source.file, source.sheet, "kappawatch export"), [])
    for cells, line in zip(grid.rows[top + 1 :], grid.lines[top + 1 :], strict=True):
        if "".join(cells[len(header) :]):
            raise source.error(f"has {len(cells)} cells, but the header has {len(header)}.", line)
        row = _Row(source, line, dict(zip(header, cells, strict=False)))
        if cells == grid.rows[top] or not (row.text("value").strip() or _is_unscored_text(row)):
            continue
        value = _value(row)
        is_unscored = row.text("unscored") or ("unscored" not in row.cells and _is_structured(value))
        entry = _entry(unscored if is_unscored else scored, row, value)
        part.entries.append(entry)
        for correction in row.parsed("corrections", _corrections) or ():
            fields = dict(correction)
            part.entries.append(entry._replace(origin=unscored, cell=fields.pop("value"), **fields))
        _describe_question(part, entry, row)
        _describe_rater(part, entry.rater, row)
    return part


def _columns(names: Sequence[str]) -> list[str]:
    return ["_".join(name.lower().split()) for name in names]


def _entry(origin: Origin, row: _Row, value: Any) -> Entry:
    return Entry(
        origin,
        row.line,
        row.text("item"),
        row.text("rater"),
        row.text("question"),
        value,
        labeled_at=row.parsed("labeled_at", _time),
        adjudication=bool(row.parsed("adjudication", _mark)),
        retest=bool(row.parsed("retest", _mark)),
        note=row.parsed("note", check_text),
        item_url=row.parsed("item_url", check_link),
        item_text=row.parsed("item_text", check_text),
        entered_by=row.parsed("entered_by", check_name),
        made_at=row.parsed("made_at", _time),
        received_at=row.parsed("received_at", _time),
        item_attributes=row.parsed("item_attributes", lambda text: check_attributes(_json(text))),
    )


def _describe_question(part: Part, entry: Entry, row: _Row) -> None:
    if declaration := row.parsed("declaration", Declaration.model_validate_json):
        part.declarations[entry.question] = declaration
    if reason := row.parsed("unsupported", check_text):
        part.unsupported[entry.question] = reason
    elif "unsupported" not in row.cells and _is_structured(entry.cell):  # as 0.1.0 wrote spans
        part.unsupported[entry.question] = _REGIONS


def _describe_rater(part: Part, rater: str, row: _Row) -> None:
    if effective_role := row.parsed("role", _effective_role):
        part.roles[rater] = effective_role
    if (role := row.parsed("role_if_included", _effective_role)) in ("model", "gold"):
        part.rater_details.setdefault(rater, {})["role"] = role
    if shown := row.parsed("display_name", check_name):
        part.rater_details.setdefault(rater, {})["display_name"] = shown
    if team := row.parsed("team", check_name):
        part.rater_details.setdefault(rater, {})["team"] = team


def _value(row: _Row) -> Any:
    if row.cells["value"].startswith("["):
        return row.parsed("value", _json)
    if row.text("value_type") == "json":
        return row.parsed("value", _json_or_text)
    return row.text("value")


def _json_or_text(text: str) -> Any:
    """Return the text itself where someone has typed over a number."""
    try:
        return _json(text.lower() if text in ("TRUE", "FALSE") else text)  # as a spreadsheet saves them
    except json.JSONDecodeError:
        return text


def _json(text: str) -> Any:
    most = limits.WEBHOOK_VALUES
    json_size.check(text.encode(), values=most, containers=most, nesting=limits.JSON_NESTING)
    value = json.loads(text)
    json.dumps(value, ensure_ascii=False, allow_nan=False).encode()  # raises for what cannot be stored
    return value


def _corrections(text: str) -> list[_Correction]:
    return _CORRECTIONS.validate_python(_json(text))


def _is_unscored_text(row: _Row) -> bool:
    """Say whether the value is free text, which may be blank."""
    return row.text("value_type") == "text" and bool(row.text("unscored"))


def _is_structured(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(member, list | dict) for member in value)


def _mark(text: str) -> bool:
    return _MARKS[text.lower()]


def _time(text: str) -> datetime:
    return check_time(datetime.fromisoformat(text))


def _effective_role(text: str) -> EffectiveRole:
    if text not in EFFECTIVE_ROLES:
        raise InvalidInputError("must be human, model, gold or excluded")
    return EFFECTIVE_ROLES[text]
