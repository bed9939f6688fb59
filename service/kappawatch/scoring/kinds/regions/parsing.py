"""Reads a question's stored raw values as regions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import mode
from typing import Any, Self, cast

import numpy as np

from kappawatch import stats
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.regions import Region, RegionScale, check_regions, scale_of
from kappawatch.domain.values import folded
from kappawatch.scoring.kinds.base import RawValues
from kappawatch.stats.regions import Regions
from kappawatch.stats.regions.matcher import DEFAULT_MIN_IOU, Matcher
from kappawatch.stats.regions.ratings import STRICT_IOU


@dataclass(frozen=True)
class RegionAnswers:
    """A question's distinct answers, by their codes."""

    scale: RegionScale
    values: Sequence[list[Region]]  # as they are stored
    matcher: Matcher
    are_declared: bool  # the categories

    @property
    def regions(self) -> Regions:
        return self.matcher.regions

    def renamed(self, new_names: Mapping[str, str]) -> Self:
        """Return the answers with some categories taken as others. Every category keeps its code."""
        regions = self.regions.renamed(new_names, self.regions.category_names)
        return replace(self, matcher=Matcher(regions, self.matcher.min_iou, self.matcher.strict_iou))


def are_regions(values: Sequence[Any]) -> bool:
    """Return whether most of the distinct values that say anything are regions."""
    telling = [value for value in values if value != [] and not isinstance(value, dict)]  # a dict is kept unscored
    n_regions = sum(scale_of(value) is not None for value in telling)
    return 2 * n_regions >= max(len(telling), 1)


class _StoredAnswers(Sequence[list[Region]]):
    """Raw values by code, each read when it is asked for. One that does not fit reads as empty, and joins `misfits`."""

    def __init__(self, declared: Declaration, by_id: Mapping[int, Any], raw_values: list[int]) -> None:
        self._declared = declared
        self._by_id = by_id
        self.raw_values = raw_values
        self.misfits: dict[int, str] = {}
        self.trusts_the_store = True
        self._last: tuple[int, list[Region]] = -1, []

    def __len__(self) -> int:
        return len(self.raw_values)

    def __getitem__(self, code: Any) -> Any:
        last = self._last
        if last[0] != code:  # callers take a large answer's regions one by one
            last = self._last = code, self._read(self.raw_values[code])
        return last[1]

    def __iter__(self) -> Iterator[list[Region]]:
        return map(self._read, self.raw_values)

    def _read(self, raw_value: int) -> list[Region]:
        value: list[Region] = self._by_id[raw_value]
        # Every door stores regions in their normal form, so only what does not look like that is checked.
        if self.trusts_the_store and scale_of(value) == self._declared.scale and "label" in value[0]:
            return value
        return self.checked(raw_value)

    def checked(self, raw_value: int) -> list[Region]:
        try:
            regions = check_regions(self._by_id[raw_value], keep_text=True)
            self._declared.read(regions)
        except InvalidInputError as error:
            self.misfits[raw_value] = f"the value {error}"
            return []
        return regions


def read_answers(declared: Declaration, raw_values: RawValues) -> tuple[RegionAnswers, dict[int, int], dict[int, str]]:
    """Return the answers, the code of each raw value in use that fits, and for the others in use why they do not."""
    scale = cast(RegionScale, declared.scale or mode(filter(None, map(scale_of, raw_values.sample))))
    in_use = [raw_value for raw_value in raw_values.by_id if raw_value in raw_values.in_use]
    stored = _StoredAnswers(declared.model_copy(update={"scale": scale}), raw_values.by_id, in_use)
    try:
        regions = Regions.of(stored)
    except stats.RatingsError:
        stored.trusts_the_store = False
        regions = Regions.of(stored)

    if declared.names:
        regions = _with_declared_names(regions, declared)
        for code in np.unique(regions.answer[regions.category >= len(declared.names)]).tolist():
            stored.checked(in_use[code])
    else:
        regions = _with_first_spellings(regions, [each not in raw_values.deciding for each in in_use])
    matcher = Matcher(regions, declared.min_iou or DEFAULT_MIN_IOU, STRICT_IOU[scale])
    codes = {raw_value: code for code, raw_value in enumerate(in_use) if raw_value not in stored.misfits}
    return RegionAnswers(scale, stored, matcher, bool(declared.names)), codes, stored.misfits


def _with_declared_names(regions: Regions, declared: Declaration) -> Regions:
    """Return the regions with the declared categories first, and any other labels after them."""
    new_names, undeclared = {}, []
    for name in regions.category_names:
        try:
            new_names[name] = declared.declared_category(str(name))
        except InvalidInputError:
            undeclared.append(name)
    return regions.renamed(new_names, [*declared.names, *undeclared])


def _with_first_spellings(regions: Regions, is_an_outsiders: list[bool]) -> Regions:
    """Return the regions with labels that differ only in letter case as one, spelled as a human first did."""
    names = [str(name) for name in regions.category_names]
    in_order = list(range(len(names)))
    if len(set(map(folded, names))) < len(names):
        first_use = np.full(len(names), 2 * regions.n_answers)
        lateness = np.where(is_an_outsiders, regions.n_answers, 0) + np.arange(regions.n_answers)
        np.minimum.at(first_use, regions.category, lateness[regions.answer])
        in_order = np.argsort(first_use, kind="stable").tolist()
    spelling: dict[str, str] = {}
    new_names = {
        regions.category_names[code]: spelling.setdefault(folded(names[code]), names[code]) for code in in_order
    }
    return regions.renamed(new_names, sorted(spelling.values()))
