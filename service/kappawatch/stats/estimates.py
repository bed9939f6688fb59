"""Scores with their uncertainty: `Estimates` for many subjects at once, `Estimate` for one."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from kappawatch.stats.arrays import Bools, Floats, Ints
from kappawatch.stats.undefined import Undefined

Z95 = 1.959963984540054
_DECIMALS = 12  # beyond these lies rounding noise, which would spoil an exact 0 or put an exact 0.6 below 0.6
_BANDS = ("slight", "fair", "moderate", "substantial", "almost perfect")
_BAND_TOPS = (0.2, 0.4, 0.6, 0.8)


def band(value: float | None) -> str | None:
    """Return Landis and Koch's (1977) word for a coefficient, or None if it is undefined.

    >>> band(0.6), band(0.61), band(None)
    ('moderate', 'substantial', None)
    """
    if value is None or math.isnan(value):
        return None
    if value < 0:
        return "poor"
    return _BANDS[bisect_left(_BAND_TOPS, value)]


def float_or_none(value: float) -> float | None:
    """Return an array's element as a Python float, or None for NaN."""
    return None if math.isnan(value) else float(value)


def without_noise(values: Floats) -> Floats:
    """Return the values without floating-point rounding noise or negative zeros."""
    return np.round(values, _DECIMALS) + 0.0


@dataclass(frozen=True)
class Estimate:
    """One score on `n` items. If it is undefined, `value` is None and `reason` says why.

    `se` is the textbook standard error, and None with a single item. `low` and `high` bound the 95% interval, which is
    built from `padded_value` and `padded_se`.
    """

    value: float | None
    se: float | None
    n: int
    padded_value: float | None
    padded_se: float | None
    reason: Undefined | None
    ceiling: float = 1.0
    floor: float = -math.inf

    def interval(self, z: float = Z95) -> tuple[float | None, float | None]:
        """Return the confidence interval, or two Nones if there is none.

        It is the padded value ± z padded standard errors, widened to hold the value and clipped at floor and ceiling.
        """
        if self.value is None or self.padded_value is None or self.padded_se is None:
            return None, None
        half_width = z * self.padded_se
        high = max(self.padded_value + half_width, self.value)
        low = min(self.padded_value - half_width, self.value)
        return max(low, self.floor), min(high, self.ceiling)

    @property
    def low(self) -> float | None:
        return self.interval()[0]

    @property
    def high(self) -> float | None:
        return self.interval()[1]

    @property
    def band(self) -> str | None:
        return band(self.value)

    def __str__(self) -> str:
        if self.value is None:
            return f"undefined: {self.reason}"
        if self.low is None:
            return f"{self.value:.3f} (one item)"
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


@dataclass(frozen=True)
class Estimates:
    """The fields of `Estimate` as arrays, with NaN for None. `estimates[i]` is one subject's `Estimate`."""

    value: Floats
    se: Floats
    n: Ints
    padded_value: Floats
    padded_se: Floats
    reason: NDArray[np.object_]
    ceiling: float = 1.0
    floor: float = -math.inf

    @classmethod
    def of(
        cls, value: Floats, variance: Floats, n: Ints, padded: Floats, padded_variance: Floats, *, ceiling: float = 1.0
    ) -> Self:
        """Build estimates from values and variances. NaN is taken to be 0/0, from labels that do not vary."""
        se, padded_se = (np.where(n > 1, np.sqrt(np.maximum(v, 0)), np.nan) for v in (variance, padded_variance))
        estimates = cls(without_noise(value), without_noise(se), n, padded, padded_se, np.full(len(n), None), ceiling)
        return estimates.undefined_where(np.isnan(value), Undefined.NO_VARIATION)

    @classmethod
    def of_one(cls, score: Estimate) -> Self:
        """Build the estimates of a single subject."""
        numbers = [score.value], [score.se], [score.padded_value], [score.padded_se]
        value, se, padded, padded_se = np.array(numbers, dtype=np.float64)
        reason = np.array([score.reason], dtype=object)
        return cls(value, se, np.array([score.n]), padded, padded_se, reason, score.ceiling, score.floor)

    @classmethod
    def undefined(cls, n: Ints, reason: Undefined) -> Self:
        """Build estimates that are all undefined for one reason."""
        nothing = np.full(len(n), np.nan)
        return cls.of(nothing, nothing, n, nothing, nothing).undefined_where(np.ones(len(n), dtype=bool), reason)

    def undefined_where(self, undefined: Bools, reason: Undefined) -> Self:
        """Return these estimates, with those in the mask made undefined for this reason."""
        if not undefined.any():
            return self
        reasons = self.reason.copy()
        reasons[undefined] = reason
        value, se, padded_value, padded_se = (
            np.where(undefined, np.nan, array) for array in (self.value, self.se, self.padded_value, self.padded_se)
        )
        return replace(self, value=value, se=se, padded_value=padded_value, padded_se=padded_se, reason=reasons)

    def interval(self, z: float | Floats = Z95) -> tuple[Floats, Floats]:
        """Return the lower and upper ends of every subject's `Estimate.interval`.

        Each end alone is a one-sided bound. `z` may differ by subject.
        """
        half_width = z * self.padded_se
        high = np.maximum(self.padded_value + half_width, self.value)
        low = np.minimum(self.padded_value - half_width, self.value)
        return np.maximum(low, self.floor), np.minimum(high, self.ceiling)

    @property
    def defined(self) -> Bools:
        return ~np.isnan(self.value)

    @property
    def low(self) -> Floats:
        return self.interval()[0]

    @property
    def high(self) -> Floats:
        return self.interval()[1]

    @property
    def band(self) -> list[str | None]:
        return [band(value) for value in self.value.tolist()]

    def __len__(self) -> int:
        return len(self.value)

    def __getitem__(self, index: int) -> Estimate:
        return Estimate(
            float_or_none(self.value[index]),
            float_or_none(self.se[index]),
            int(self.n[index]),
            float_or_none(self.padded_value[index]),
            float_or_none(self.padded_se[index]),
            self.reason[index],
            self.ceiling,
            self.floor,
        )


_Result = TypeVar("_Result")


def _combine(parts: Sequence[Any], arrays: Any) -> Any:
    """Return a result like the first part, in which each array is `arrays` applied to that array of all parts."""
    first = parts[0]
    if isinstance(first, np.ndarray):
        return arrays(parts)
    if isinstance(first, dict):
        return {key: _combine([part[key] for part in parts], arrays) for key in first}
    if is_dataclass(first) and not isinstance(first, type):
        merged = {f.name: _combine([getattr(part, f.name) for part in parts], arrays) for f in fields(first)}
        return replace(first, **merged)
    return first


def concatenate(parts: Sequence[_Result]) -> _Result:
    """Return the results for consecutive blocks of subjects as one result."""
    result: _Result = _combine(parts, np.concatenate)
    return result


def choose(condition: Bools, yes: _Result, no: _Result) -> _Result:
    """Return a result with each subject's entry from `yes` where the condition holds, and from `no` elsewhere."""
    result: _Result = _combine([yes, no], lambda both: np.where(condition, *both))
    return result


def take(result: _Result, index: Ints | Bools) -> _Result:
    """Return the indexed subjects' entries of a result, such as `Estimates` or `PairAgreement`."""
    taken: _Result = _combine([result], lambda one: one[0][index])
    return taken
