"""Agreement on each category: did the raters choose it, or not?"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kappawatch.stats.arrays import Floats, Ints, ratio, sums
from kappawatch.stats.coefficients.kappa import PSEUDO_ITEMS
from kappawatch.stats.errors import RatingsError
from kappawatch.stats.estimates import Estimates, without_noise
from kappawatch.stats.ratings import Ratings, as_codes
from kappawatch.stats.scale import Scale, scale_for
from kappawatch.stats.undefined import Undefined


@dataclass(frozen=True)
class CategoryAgreement:
    """One entry for each category, or for each member category of a multi-label scale.

    `count` is the pairable labels that chose it, `prevalence` their share, and `n_items` the items with such a label.
    `kappa` is Fleiss' kappa of the category against all others together. `specific_agreement` is the chance that
    another rater of the item chose it too, given that one did.
    """

    count: Ints
    n_items: Ints
    prevalence: Floats
    observed_agreement: Floats
    specific_agreement: Floats
    kappa: Estimates

    def __len__(self) -> int:
        return len(self.count)


def category_agreement(
    ratings: Ratings,
    scale: Scale | None = None,
    *,
    first_item: ArrayLike | None = None,
    last_item: ArrayLike | None = None,
) -> CategoryAgreement:
    """Return every category's prevalence, specific agreement and one-against-rest kappa.

    Category k is scored on the items with codes `first_item[k]` to `last_item[k]`.

    Both ends are included, and open if not given. A category that nobody, or everybody, chose there has no kappa.

    >>> category_agreement(Ratings.from_table([[80, 10], [5, 5]])).specific_agreement.round(3)
    array([0.914, 0.4  ])
    """
    scale = scale_for(ratings, scale)
    items = ratings.by_item()
    cells = items.matrix(items.cell_count.astype(np.float64))
    size = scale.n_categories
    if scale.members is not None:
        cells = cells @ scale.members
        size = scale.members.shape[1]
    item = np.repeat(np.arange(items.n), np.diff(cells.indptr))
    category = cells.indices
    chose = cells.data

    start = np.zeros(size, dtype=np.int64)
    stop = np.full(size, items.n)
    if first_item is not None:
        start = np.searchsorted(items.code, _ends(first_item, "first_item", size))
    if last_item is not None:
        stop = np.maximum(start, np.searchsorted(items.code, _ends(last_item, "last_item", size), side="right"))
    if first_item is not None or last_item is not None:
        inside = (item >= start[category]) & (item < stop[category])
        item, category, chose = item[inside], category[inside], chose[inside]
    category = category.astype(np.int64)

    labels = items.size[item]
    share = chose / labels
    disagreement = 2 * share * (labels - chose) / (labels - 1)
    n = stop - start
    n_labels = items.label_bounds[stop] - items.label_bounds[start]
    count = sums(category, chose, size)
    n_items = np.bincount(category, minlength=size)
    shares = sums(category, share, size)
    summed_disagreement = sums(category, disagreement, size)

    def kappa_and_variance(pseudo_weight: int) -> tuple[Floats, Floats]:
        total = n + pseudo_weight * PSEUDO_ITEMS
        p = ratio(shares + 2 * pseudo_weight, total)
        observed = ratio(summed_disagreement + 2 * pseudo_weight, total)
        expected = 2 * p * (1 - p)
        c = ratio(observed, expected)
        # An item's influence is d + base + slope · share; items without the category have d = share = 0.
        base = observed - 2 * c * p
        slope = -2 * c * (1 - 2 * p)
        squares = sums(category, (disagreement + base[category] + slope[category] * share) ** 2, size)
        pseudo_squares = base**2 + (base + slope) ** 2 + 2 * (1 + base + slope / 2) ** 2
        squares += (n - n_items) * base**2 + pseudo_weight * pseudo_squares
        return 1 - c, ratio(squares, total * (total - 1) * expected**2)

    kappa = Estimates.of(*kappa_and_variance(pseudo_weight=0), n, *kappa_and_variance(pseudo_weight=1))
    kappa = kappa.undefined_where(count == 0, Undefined.CATEGORY_NOT_CHOSEN)
    kappa = kappa.undefined_where(n == 0, Undefined.NO_PAIRABLE_ITEM)
    return CategoryAgreement(
        count=count.astype(np.int64),
        n_items=n_items,
        prevalence=ratio(count, n_labels),
        observed_agreement=without_noise(1 - ratio(summed_disagreement, n)),
        specific_agreement=ratio(sums(category, chose * (chose - 1), size), sums(category, chose * (labels - 1), size)),
        kappa=kappa,
    )


def _ends(values: ArrayLike, name: str, size: int) -> Ints:
    """Return the values as one checked item code for each category."""
    ends = as_codes(values, name)
    if len(ends) != size:
        raise RatingsError(f"{name} needs an item code for each of the {size} categories")
    return ends
