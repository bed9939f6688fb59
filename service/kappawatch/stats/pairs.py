"""Agreement between every two raters."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from kappawatch.stats.arrays import Ints, blocks, compact, keys_of, sums
from kappawatch.stats.coefficients.tables import PairAgreement, Tables
from kappawatch.stats.estimates import concatenate
from kappawatch.stats.items import Items, Margins
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.scale import Scale, scale_for


def pair_agreement(ratings: Ratings, scale: Scale | None = None, *, min_overlap: int = 1) -> PairAgreement:
    """Return the scores of all pairs of raters with at least `min_overlap` shared items, sorted by `a`, then `b` > `a`.

    >>> pairs = pair_agreement(Ratings.from_table([[40, 9], [6, 45]]))
    >>> print(pairs.overlap, pairs.cohen_kappa[0])
    [100] 0.700 (0.530 to 0.815)
    """
    return concatenate(list(pair_agreement_in_blocks(ratings, scale, min_overlap=min_overlap)))


def count_pairs(ratings: Ratings, *, min_overlap: int = 1) -> int:
    """Return how many pairs of raters share at least `min_overlap` items, without scoring them."""
    items = ratings.by_item()
    rater = ratings.rater[items.label]
    indicator = _indicator(items, rater, ratings.n_raters)
    transposed = indicator.T.tocsr()
    least = max(min_overlap, 1)
    most_partners = np.minimum(transposed @ items.size, ratings.n_raters)
    n_ordered = sum(np.count_nonzero((transposed[block] @ indicator).data >= least) for block in blocks(most_partners))
    n_with_themselves = np.count_nonzero(np.bincount(rater) >= least)
    return int(n_ordered - n_with_themselves) // 2


def pair_agreement_in_blocks(
    ratings: Ratings, scale: Scale | None = None, *, min_overlap: int = 1
) -> Iterator[PairAgreement]:
    """Yield `pair_agreement` for a few raters `a` at a time, so that a crowd's pairs need not fit in memory.

    With X the sparse items × (rater, category) indicator, XᵀX holds every pair's confusion table.
    """
    scale = scale_for(ratings, scale)
    items = ratings.by_item()
    n_raters = ratings.n_raters
    margins = Margins(n_raters, items.n_categories, (ratings.rater[items.label], ratings.category[items.label]))
    indicator = _indicator(items, margins.positions.pop(), margins.size)
    transposed = indicator.T.tocsr()
    starts: Ints = np.searchsorted(margins.subject, np.arange(n_raters + 1))
    most_cells = np.minimum(margins.total(transposed @ items.size), np.diff(starts) * margins.size)

    for block in blocks(most_cells / 2):  # half of the cells lie below the diagonal and are dropped at once
        first = starts[block.start]
        product = transposed[first : starts[block.stop]] @ indicator
        row = np.repeat(np.arange(first, starts[block.stop]), np.diff(product.indptr))
        upper = np.flatnonzero(product.indices >= starts[margins.subject + 1][row])
        row = row[upper]
        column = product.indices[upper]
        count = product.data[upper].astype(np.float64)
        pairs, table = compact(keys_of(margins.subject[row] - block.start, margins.subject[column], n_raters))
        enough = sums(table, count) >= min_overlap
        if not enough.all():
            kept = np.flatnonzero(enough[table])
            row = row[kept]
            column = column[kept]
            count = count[kept]
            table = (np.cumsum(enough) - 1)[table[kept]]
        a, b = np.divmod(pairs[enough], max(n_raters, 1))
        tables = Tables(len(a), items.n_categories, table, margins.category[row], margins.category[column], count)
        yield tables.agreement(a + block.start, b, scale)


def _indicator(items: Items, column: Ints, n_columns: int) -> csr_array:
    """Return the sparse matrix with a row for each item, and a 1 in the `column` of each of its labels."""
    index = items.label.dtype
    cells = np.ones(len(column), dtype=index), column.astype(index, copy=False), items.label_bounds.astype(index)
    return csr_array(cells, shape=(items.n, n_columns))
