"""Labels as they were typed, each with its place in a file."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import repeat
from typing import Any, NamedTuple, TypeVar

from kappawatch.domain.annotations import Changes, storable_name
from kappawatch.domain.attributes import Attributes
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.events import EffectiveRole
from kappawatch.domain.values import Value
from kappawatch.files.choices import Choice
from kappawatch.files.tables import TableSource
from kappawatch.stats.caching import cached_property

_Record = TypeVar("_Record", bound=tuple[Any, ...])


@dataclass(frozen=True, eq=False)
class Origin:
    source: TableSource
    column: str | None = None
    exact: bool = False  # written by a program: names keep their case, and `NA` and `|` are plain text
    own: bool = False  # from our own export: a project has held these labels before
    unscored: bool = False  # values are stored as they are, such as free text
    regions: bool = False  # values are regions, checked and in their normal form

    @cached_property
    def is_typed(self) -> bool:
        """Whether the cells are text that a person may have typed."""
        return not (self.exact or self.regions)


class Entry(NamedTuple):
    origin: Origin
    line: int
    item: str
    rater: str
    question: str
    cell: Value  # text, unless the origin is exact or has regions
    labeled_at: datetime | None = None
    adjudication: bool = False
    retest: bool = False
    note: str | None = None
    item_url: str | None = None
    item_text: str | None = None
    entered_by: str | None = None
    made_at: datetime | None = None
    received_at: datetime | None = None
    item_attributes: Attributes | None = None
    team: str | None = None  # the rater's

    def error(self, cause: str) -> InvalidInputError:
        return self.origin.source.error(cause, self.line, self.origin.column)

    def ask(self, cause: str, *choices: Choice) -> InvalidInputError:
        return self.origin.source.ask(cause, *choices, line=self.line, column=self.origin.column)


def as_records(kind: type[_Record], rows: Iterable[Iterable[object]]) -> list[_Record]:
    """Return rows that hold every field as named tuples. Their own constructor would take twice as long."""
    return list(map(tuple.__new__, repeat(kind), rows))


@dataclass
class Description:
    """How one file or sheet was read."""

    file: str
    sheet: str | None
    layout: str
    columns: dict[str, list[str]] = field(default_factory=dict)  # by what they were taken for, such as "item"
    rater: str | None = None  # where the whole table is one rater's

    def __post_init__(self) -> None:
        self.columns = {role: list(map(storable_name, names)) for role, names in self.columns.items() if names}

    def __str__(self) -> str:
        return str(TableSource(self.file, self.sheet))


@dataclass
class Part:
    """What came of one file or sheet."""

    description: Description
    entries: list[Entry]
    notes: list[str] = field(default_factory=list)
    items: list[str] | None = None  # of a coder's table, labelled or not
    roles: dict[str, EffectiveRole] = field(default_factory=dict)  # that the file itself gives
    rater_details: dict[str, dict[str, str]] = field(default_factory=dict)  # `display_name`; an excluded one's `role`
    declarations: dict[str, Declaration] = field(default_factory=dict)  # that the file itself gives
    unsupported: dict[str, str] = field(default_factory=dict)  # why a question cannot be scored
    annotations: Changes | None = None  # in place of entries, where a webhook may send the same labels
