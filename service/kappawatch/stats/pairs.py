"""Agreement between every two raters."""

import numpy as np
from scipy.sparse import csr_array

from kappawatch.stats.arrays import Ints, blocks, compact, keys_of, sums
from kappawatch.stats.estimates import concatenate
from kappawatch.stats.items import Margins
from kappawatch.stats.ratings import Ratings
from kappawatch.stats.scale import Scale, scale_for
from kappawatch.stats.tables import PairAgreement, Tables


def pair_agreement(ratings: Ratings, scale: Scale | None = None, *, min_overlap: int = 1) -> PairAgreement:
    """Return the scores of all pairs of raters with at least `min_overlap` shared items, sorted by `a`, then `b` > `a`.

    With X the sparse items × (rater, category) indicator, XᵀX holds every pair's confusion table. It is worked through
    in blocks of raters.

    >>> pairs = pair_agreement(Ratings.from_table([[40, 9], [6, 45]]))
    >>> print(pairs.overlap, pairs.cohen_kappa[0])
    [100] 0.700 (0.530 to 0.815)
    """
    scale = scale_for(ratings, scale)
    items = ratings.by_item()
    n_raters = ratings.n_raters
    rater = ratings.rater[items.label]
    margins = Margins(n_raters, items.n_categories, (rater, ratings.category[items.label]))
    index = items.label.dtype
    indicator = csr_array(
        (np.ones(len(rater), dtype=index), margins.positions.pop().astype(index), items.label_bounds.astype(index)),
        shape=(items.n, margins.size),
    )
    transposed = indicator.T.tocsr()
    starts: Ints = np.searchsorted(margins.subject, np.arange(n_raters + 1))
    most_cells = np.minimum(sums(rater, np.repeat(items.size, items.size), n_raters), np.diff(starts) * margins.size)

    parts = []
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
        parts.append(tables.agreement(a + block.start, b, scale))
    return concatenate(parts)
