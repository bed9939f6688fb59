"""Numbers a list's rows in reading order, with gaps, so that a row can come or move while the others stay."""

from collections.abc import Iterable, Iterator

END = 2**31 - 1  # every position lies between 0 and this


def assign(stored: Iterable[int | None]) -> list[int]:
    """Return a rising position for each row, given the one at which it is stored or None.

    Rows keep their positions as far as those rise. If a gap is too small for its new rows, all are spread out anew.
    """
    stored = list(stored)
    positions = [0]
    n_waiting = 0
    for position in (*stored, END):
        if position is None or position <= positions[-1]:
            n_waiting += 1
            continue
        if n_waiting >= position - positions[-1]:
            return list(_spread(len(stored), 0, END))
        if n_waiting:
            positions.extend(_spread(n_waiting, positions[-1], position))
            n_waiting = 0
        positions.append(position)
    return positions[1:-1]


def _spread(count: int, after: int, before: int) -> Iterator[int]:
    step = (before - after) // (count + 1)
    return (after + step * number for number in range(1, count + 1))
