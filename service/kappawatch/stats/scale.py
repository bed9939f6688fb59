"""What the category codes of a question mean."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from kappawatch.stats.arrays import Floats, bounds_of
from kappawatch.stats.coefficients.distances import Distance, Linear, Matrix, Nominal, Quadratic, Ratio
from kappawatch.stats.coefficients.masi import Masi
from kappawatch.stats.errors import RatingsError, ScaleError
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.undefined import Undefined

ScaleKind = Literal["nominal", "ordinal", "interval", "ratio", "multilabel"]
WeightsLike = Literal["none", "linear", "quadratic"] | ArrayLike | None
_MOST_POINTS = 101  # a scale from 0 to 100 still has categories


@dataclass(frozen=True, eq=False)
class Scale:
    """A question's scale. Build one with `nominal`, `ordinal`, `interval`, `ratio` or `multilabel`.

    Weights give the kappas and AC2 credit for near misses; alpha always uses the distance of the scale's kind. They are
    "none", "linear", "quadratic" (the default on ordered scales) or a matrix of agreement weights (1 on the diagonal)
    or disagreement weights (0 on it). An asymmetric matrix counts as given in `compare`, whose first rater is in the
    rows. Elsewhere no rater comes first, and the two directions are averaged.

    On a `continuous` scale the codes stand for the values that happened to occur, not for a fixed set of answers. That
    is assumed of more than 101 values unless stated.

    >>> Scale.ordinal([1, 2, 3, 4, 5], weights="linear").n_categories
    5
    """

    kind: ScaleKind
    n_categories: int
    distance: Distance  # 1 minus the agreement weights, both directions averaged; MASI on a multi-label scale
    directed_distance: Distance
    scores: Floats | None = None
    members: csr_array | None = None  # sets × member categories, on a multi-label scale
    continuous: bool = False
    alpha_distance: Distance | None = None  # None on an ordinal scale, where it depends on the labels

    @classmethod
    def nominal(cls, n_categories: int, *, weights: WeightsLike = None) -> Self:
        """Return a scale of categories without an order."""
        if n_categories < 0:
            raise ScaleError("the number of categories cannot be negative")
        distance, directed = _weighted("none" if weights is None else weights, n_categories, None)
        metric = distance if isinstance(distance, Nominal) else Nominal(n_categories)
        return cls("nominal", n_categories, distance, directed, alpha_distance=metric)

    @classmethod
    def ordinal(cls, scores: ArrayLike, *, weights: WeightsLike = None, continuous: bool | None = None) -> Self:
        """Return a scale of categories in the order of their codes.

        The weights use `scores`: the categories' values, or else their positions.
        """
        return cls._ordered("ordinal", scores, weights, continuous)

    @classmethod
    def interval(cls, scores: ArrayLike, *, weights: WeightsLike = None, continuous: bool | None = None) -> Self:
        """Return a scale of numbers whose differences matter. Code k stands for `scores[k]`."""
        return cls._ordered("interval", scores, weights, continuous)

    @classmethod
    def ratio(cls, scores: ArrayLike, *, weights: WeightsLike = None, continuous: bool | None = None) -> Self:
        """Return a scale of numbers from 0 up, whose ratios matter. Code k stands for `scores[k]`."""
        return cls._ordered("ratio", scores, weights, continuous)

    @classmethod
    def multilabel(cls, sets: Iterable[Iterable[int]], n_members: int | None = None) -> Self:
        """Return a scale on which code k stands for `sets[k]`.

        Those are distinct and possibly empty sets of member codes below `n_members`.
        """
        chosen = list(map(frozenset, sets))
        if len(set(chosen)) < len(chosen):
            raise ScaleError("two category codes stand for the same set")
        flat = np.array(list(chain.from_iterable(chosen)) or np.zeros(0, dtype=np.int64))
        if flat.dtype.kind not in "iu":
            raise ScaleError("the members of the sets must be integer codes")
        if n_members is None:
            n_members = int(flat.max()) + 1 if len(flat) else 0
        if np.any((flat < 0) | (flat >= n_members)):
            raise ScaleError(f"the members of the sets must be codes from 0 to {n_members - 1}")
        bounds = bounds_of(np.array(list(map(len, chosen)) or [0]))
        members = csr_array((np.ones(len(flat)), flat, bounds), shape=(len(bounds) - 1, n_members))
        members.sort_indices()
        distance = Masi(members)
        return cls("multilabel", len(chosen), distance, distance, members=members, alpha_distance=distance)

    @classmethod
    def of_sets(cls, sets: Iterable[Hashable], members: Sequence[Hashable]) -> Self:
        """Return a multi-label scale from names, such as the `category_names` of ratings whose values are sets."""
        codes = {member: code for code, member in enumerate(members)}

        def coded(chosen: Hashable) -> list[int]:
            if not isinstance(chosen, frozenset) or not chosen <= codes.keys():
                raise ScaleError(f"{chosen!r} is not a set of the given members")
            return [codes[member] for member in chosen]

        return cls.multilabel(map(coded, sets), len(members))

    @classmethod
    def _ordered(cls, kind: ScaleKind, values: ArrayLike, weights: WeightsLike, continuous: bool | None) -> Self:
        scores = _numbers(values, "scores")
        if scores.ndim != 1 or len(np.unique(scores)) < len(scores):
            raise ScaleError("scores must be a list of distinct numbers, one for each category")
        if kind == "ratio" and np.any(scores < 0):
            raise ScaleError("a ratio scale has no negative values")
        line = scores if len(scores) else np.zeros(1)
        distance, directed = _weighted("quadratic" if weights is None else weights, len(scores), line)
        alpha_distance: Distance | None
        if kind == "ordinal":
            alpha_distance = None
        elif kind == "ratio":
            alpha_distance = Ratio(line)
        elif isinstance(distance, Quadratic):
            alpha_distance = distance
        else:
            alpha_distance = Quadratic(line)
        return cls(
            kind,
            len(scores),
            distance,
            directed,
            scores=scores,
            continuous=len(scores) > _MOST_POINTS if continuous is None else continuous,
            alpha_distance=alpha_distance,
        )

    @property
    def ordered(self) -> bool:
        return self.scores is not None

    @property
    def why_no_kappa(self) -> Undefined | None:
        """Why Cohen's and Fleiss' kappa do not apply, or None if they do."""
        if self.kind == "multilabel":
            return Undefined.SEVERAL_CATEGORIES
        if self.continuous and isinstance(self.distance, Nominal):
            return Undefined.CONTINUOUS_UNWEIGHTED
        return None

    @property
    def why_no_ac(self) -> Undefined | None:
        """Why Gwet's AC and Brennan-Prediger do not apply, or None if they do."""
        if self.kind == "multilabel":
            return self.why_no_kappa
        if self.continuous:
            return Undefined.NO_FIXED_CATEGORIES
        if self.n_categories < 2:
            return Undefined.ONE_CATEGORY
        return None


def scale_for(ratings: Ratings, scale: Scale | None) -> Scale:
    """Return the scale after checking it against the ratings, or a nominal one if none is given."""
    if scale is None:
        return Scale.nominal(ratings.n_categories)
    if scale.n_categories != ratings.n_categories:
        raise RatingsError(f"the scale has {scale.n_categories} categories, but the ratings {ratings.n_categories}")
    return scale


def _numbers(values: ArrayLike, name: str) -> Floats:
    try:
        numbers = np.array(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ScaleError(f"{name} must be numbers") from error
    if not np.all(np.abs(numbers) < 1e300):
        raise ScaleError(f"{name} must be finite")
    return numbers


def _weighted(weights: WeightsLike, size: int, scores: Floats | None) -> tuple[Distance, Distance]:
    """Return the distance of these weights twice: with both directions averaged, and as given."""
    if not isinstance(weights, str):
        matrix = disagreement_weights(_numbers(np.nan if weights is None else weights, "weights"), size)
        return Matrix((matrix + matrix.T) / 2), Matrix(matrix)
    distance: Distance
    if weights == "none":
        distance = Nominal(max(size, 1))
    elif weights not in ("linear", "quadratic"):
        raise ScaleError(f'weights must be "none", "linear", "quadratic" or a matrix, not "{weights}"')
    elif scores is None:
        raise ScaleError(f"{weights} weights need an ordinal, interval or ratio scale")
    else:
        distance = Linear(scores) if weights == "linear" else Quadratic(scores)
    return distance, distance


def disagreement_weights(matrix: Floats, size: int) -> Floats:
    """Return a matrix of agreement or disagreement weights as distances from 0 to 1."""
    if size < 2 or matrix.shape != (size, size):
        raise ScaleError(f"a matrix of weights needs two or more categories, and {size} rows and columns")
    if matrix.min() < 0 or matrix.min() == matrix.max():
        raise ScaleError("weights cannot be negative, or all the same")
    if np.all(matrix.diagonal() == 0):
        return matrix / float(matrix.max())
    if np.all(matrix.diagonal() == 1) and matrix.max() == 1:
        return 1 - matrix
    raise ScaleError("weights need 1 on the diagonal and at most 1 elsewhere, or 0 on the diagonal")
