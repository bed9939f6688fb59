"""Reads a question's stored raw values as regions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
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
    n_regions = sum(scale_of(value) is not None for value in values if isinstance(value, list))
    return n_regions > 0 and n_regions >= sum(
        scale_of(value) is None and value != [] and not isinstance(value, dict) for value in values
    )


def read_answers(declared: Declaration, raw_values: RawValues) -> tuple[RegionAnswers, dict[int, int], dict[int, str]]:
    """Return the answers, the code of each raw value in use that fits, and for the others in use why they do not."""
    in_use = {raw_value: value for raw_value, value in raw_values.by_id.items() if raw_value in raw_values.in_use}
    scales = {raw_value: scale_of(value) for raw_value, value in in_use.items()}
    commonest = Counter(filter(None, map(scales.get, raw_values.deciding))).most_common(1)
    scale = cast(RegionScale, declared.scale or commonest[0][0])
    declared = declared.model_copy(update={"scale": scale})

    # Every door stores regions in their normal form, so only what does not look like that is checked one by one.
    doubtful = [each for each, value in in_use.items() if scales[each] != scale or "label" not in value[0]]
    misfits = _check(declared, in_use, doubtful)
    try:
        regions = Regions.of(list(in_use.values()))
    except stats.RatingsError:
        misfits |= _check(declared, in_use, list(in_use))
        regions = Regions.of(list(in_use.values()))

    raw_value_of = list(in_use)
    if declared.names:
        regions = _with_declared_names(regions, declared)
        undeclared = np.unique(regions.answer[regions.category >= len(declared.names)]).tolist()
        misfits |= _check(declared, dict(in_use), [raw_value_of[answer] for answer in undeclared])
    else:
        regions = _with_first_spellings(regions, [each not in raw_values.deciding for each in raw_value_of])
    matcher = Matcher(regions, declared.min_iou or DEFAULT_MIN_IOU, STRICT_IOU[scale])
    codes = {raw_value: code for code, raw_value in enumerate(raw_value_of) if raw_value not in misfits}
    return RegionAnswers(scale, list(in_use.values()), matcher, bool(declared.names)), codes, misfits


def _check(declared: Declaration, values: dict[int, Any], raw_values: list[int]) -> dict[int, str]:
    """Bring these values into their normal form. Remove those that do not fit, and return why."""
    misfits = {}
    for raw_value in raw_values:
        try:
            values[raw_value] = check_regions(values[raw_value], keep_text=True)
            declared.read(values[raw_value])
        except InvalidInputError as error:
            misfits[raw_value] = f"the value {error}"
            del values[raw_value]
    return misfits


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
