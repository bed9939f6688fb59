"""The positions of a list's rows."""

from hypothesis import given
from hypothesis import strategies as st

from kappawatch.store.results.positions import END, assign


@given(st.lists(st.none() | st.integers(1, 12) | st.integers(END - 3, END - 1) | st.integers(1, END - 1)))
def test_positions_rise_within_their_range_whatever_is_stored(stored):
    positions = assign(stored)
    assert len(positions) == len(stored)
    assert [0, *positions, END] == sorted({0, *positions, END})


def test_new_rows_go_between_those_that_stay():
    assert assign([None, 10, None, None, 40]) == [5, 10, 20, 30, 40]


def test_rows_without_gaps_are_spread_out_once_a_row_comes_between_them():
    assert assign([1, 2]) == [1, 2]
    assert assign([1, None, 2]) == [END // 4, END // 4 * 2, END // 4 * 3]
