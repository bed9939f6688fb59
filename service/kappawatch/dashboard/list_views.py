"""Search, status filter and sorting of a list, as its address asks for them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, Literal, NamedTuple, TypeVar

from fastapi import Depends

from kappawatch.dashboard.overview import flagged_first
from kappawatch.domain.fields import Text
from kappawatch.scoring.messages.team import shares_the_level, worse_first
from kappawatch.scoring.queries.published_pairs import PublishedPairs
from kappawatch.scoring.results import Category, RaterScores, Status

Row = TypeVar("Row")
SortOrder = Literal["worst", "lowest", "highest", "name"]
StatusFilter = Status | Literal["", "level"]  # a rater is "level" who is low only as far as the others are


class ListEntry(NamedTuple, Generic[Row]):
    """A row, with what it is found and sorted by."""

    row: Row
    names: Sequence[str]  # those that are shown come first
    status: str
    score: float | None

    @property
    def folded_names(self) -> list[str]:
        return [name.casefold() for name in self.names]


@dataclass(frozen=True)
class ListView:
    find: Text = ""
    status: StatusFilter = ""
    sort: SortOrder = "worst"

    @property
    def query(self) -> dict[str, str]:
        """The fields that keep this view in an address."""
        return {name: value for name, value in vars(self).items() if value != getattr(ListView, name)}

    @property
    def is_filtered(self) -> bool:
        return bool(self.find.strip() or self.status)

    def choose(self, worst_first: Iterable[ListEntry[Row]]) -> list[Row]:
        """Return the rows that match, in the order that was asked for."""
        found = [entry for entry in worst_first if self.status in ("", entry.status)]
        for word in self.find.casefold().split():
            found = [entry for entry in found if word in " ".join(entry.folded_names)]
        if self.sort == "name":
            found.sort(key=lambda entry: entry.folded_names)
        elif self.sort != "worst":
            found.sort(key=lambda entry: entry.score or 0, reverse=self.sort == "highest")
            found.sort(key=lambda entry: entry.score is None or entry.status == "insufficient")
        return [entry.row for entry in found]

    def raters(self, rows: Sequence[RaterScores], shown: Mapping[str, str]) -> list[RaterScores]:
        return self.choose(_rater_entry(row, shown) for row in worse_first(rows))

    def categories(self, rows: list[Category]) -> list[Category]:
        entries = (ListEntry(row, (row.category,), row.status, row.kappa.value) for row in flagged_first(rows))
        return self.choose(entries)

    def pair_positions(self, pairs: PublishedPairs, shown: Mapping[str, str]) -> list[int]:
        """Return the positions of the pairs that match. Pairs are stored lowest first, so a position ranks a score."""
        statuses = pairs.statuses()
        entries = (
            ListEntry(position, (shown.get(a, a), shown.get(b, b), a, b), statuses[position], position)
            for position, a, b in pairs.names
        )
        return self.choose(_confirmed_first(entries))


def _rater_entry(row: RaterScores, shown: Mapping[str, str]) -> ListEntry[RaterScores]:
    names = (shown.get(row.rater, row.rater), row.rater, row.team or "")
    return ListEntry(row, names, "level" if shares_the_level(row) else row.status, row.kappa.value)


def _confirmed_first(entries: Iterable[ListEntry[Row]]) -> list[ListEntry[Row]]:
    return sorted(entries, key=lambda entry: entry.status != "confirmed")


def _asked_view(find: Text = "", status: StatusFilter = "", sort: SortOrder = "worst") -> ListView:
    return ListView(find, status, sort)


AskedView = Annotated[ListView, Depends(_asked_view)]
