"""A table whose mapping is being worked out."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from kappawatch.domain.events import EffectiveRole
from kappawatch.files.mapping import TableMapping
from kappawatch.files.tables import Column, Table, TableSource


@dataclass(eq=False)
class Draft:
    table: Table
    mapping: TableMapping  # so far: where the table is, and which of its rows hold labels
    notes: list[str] = field(default_factory=list)
    wording: dict[str, str] = field(default_factory=dict)  # what a second header says, by the column's name

    item: list[Column] = field(default_factory=list)
    rater: Column | None = None
    question: Column | None = None
    time: Column | None = None
    text: Column | None = None
    url: Column | None = None
    adjudication: Column | None = None
    retest: Column | None = None
    role: Column | None = None
    labels: list[Column] = field(default_factory=list)  # one for each question or for each rater: the layout says which
    attributes: list[Column] = field(default_factory=list)
    team: Column | None = None
    frequency: Column | None = None
    ignored: list[Column] = field(default_factory=list)
    outer: set[Column] = field(default_factory=set)  # that lie outside the raters' answers, and so hold no labels

    name: str = ""  # of the file or sheet: a rater's name or, if the user says so, a question's
    has_rater_headings: bool = False  # its columns are called "rater 1" or the like
    topic: str | None = None  # the question that a coder's sheet is named for
    file_role: EffectiveRole | None = None  # of all the raters in a file that stands apart, such as gold.csv

    @property
    def source(self) -> TableSource:
        return self.table.source

    @property
    def has_row_per_label(self) -> bool:
        """Whether an item has a row for each of its raters, named or not."""
        return self.rater is not None or (self.mapping.anonymous and bool(self.mapping.unfold or self.frequency))

    def decide(self, **fields: Any) -> None:
        """Set fields of the mapping."""
        self.mapping = self.mapping.updated(**fields)

    def unassigned(self) -> list[Column]:
        """Return the columns that have no role yet."""
        single = [self.rater, self.question, self.time, self.text, self.url, self.adjudication, self.retest, self.role]
        taken = {*self.item, *single, self.team, self.frequency, *self.attributes, *self.labels, *self.ignored}
        return [column for column in self.table.columns if column not in taken]

    def named(self, keys: Collection[str]) -> list[Column]:
        """Return the unassigned columns that have one of these keys and are not empty."""
        return [column for column in self.unassigned() if column.key in keys and column.filled]

    def first_named(self, keys: Collection[str]) -> Column | None:
        return next(iter(self.named(keys)), None)

    def describe_columns(self) -> None:
        """Write the columns' roles into the mapping, except for the labels, which the layout describes."""

        def reference(column: Column | None) -> str | int | None:
            return self.table.reference(column) if column else None

        self.decide(
            item=list(map(self.table.reference, self.item)),
            rater=reference(self.rater),
            question=reference(self.question),
            time=reference(self.time),
            adjudication=reference(self.adjudication),
            retest=reference(self.retest),
            role=reference(self.role),
            text=reference(self.text),
            url=reference(self.url),
            attributes=list(map(self.table.reference, self.attributes)),
            team=reference(self.team),
            frequency=reference(self.frequency),
            ignored=list(map(self.table.reference, self.ignored)),
        )
