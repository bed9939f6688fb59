"""Search, status filter and sorting of a list, as its address asks for them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Generic, Literal, NamedTuple, TypeVar

from fastapi import Depends

from kappawatch.dashboard.overview import flagged_first
from kappawatch.domain.fields import Text
from kappawatch.scoring.messages.team import shares_the_level, worse_first
from kappawatch.scoring.queries.published_pairs import PublishedPairs
from kappawatch.scoring.results import Category, Pair, RaterScores, Status
from kappawatch.store.results.pairs import NamedPair, PairFilter

Row = TypeVar("Row")
SortOrder = Literal["worst", "lowest", "highest", "name"]
StatusFilter = Status | Literal["", "level"]  # a rater is "level" who is low only as far as the others are
_MOST_RATERS_IN_A_QUERY = 500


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

    def pairs(
        self, pairs: PublishedPairs, shown: Mapping[str, str], start: int = 0, size: int | None = None
    ) -> tuple[list[Pair], int]:
        """Return a part of the pairs that match, and how many match. They are too many to read for `choose`."""
        only = PairFilter(self.status or None)
        if self.sort == "name" or self.find.strip():
            matching = self._pairs_by_names(pairs, only, shown)
            part, total = matching[start:][:size], len(matching)
        else:
            part, total = pairs.names(only, self.sort, start, size), pairs.count(only)
        return pairs.at([position for position, _, _ in part]), total

    def _pairs_by_names(self, pairs: PublishedPairs, only: PairFilter, shown: Mapping[str, str]) -> Sequence[NamedPair]:
        """Return the pairs that are found or sorted by their raters' names, whose case SQL cannot fold."""
        searched = {name: f"{name} {text}".casefold() for name, text in shown.items()}
        by_word = [{name for name in searched if word in searched[name]} for word in self.find.casefold().split()]
        fewest = min(by_word, key=len, default=None)
        if fewest is not None and len(fewest) <= _MOST_RATERS_IN_A_QUERY:
            only = replace(only, either_in=fewest)
        found = pairs.names(only, "worst" if self.sort == "name" else self.sort)
        for raters in by_word:
            found = [(position, a, b) for position, a, b in found if a in raters or b in raters]
        if self.sort != "name":
            return found
        folded = {name: text.casefold() for name, text in shown.items()}
        return sorted(found, key=lambda pair: (folded.get(pair[1], pair[1]), folded.get(pair[2], pair[2])))


def _rater_entry(row: RaterScores, shown: Mapping[str, str]) -> ListEntry[RaterScores]:
    names = (shown.get(row.rater, row.rater), row.rater, row.team or "")
    return ListEntry(row, names, "level" if shares_the_level(row) else row.status, row.kappa.value)


def _asked_view(find: Text = "", status: StatusFilter = "", sort: SortOrder = "worst") -> ListView:
    return ListView(find, status, sort)


AskedView = Annotated[ListView, Depends(_asked_view)]
