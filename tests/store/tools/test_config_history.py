"""When a blank is an answer, and what a renamed category is called now, as plain functions."""

import itertools
from functools import reduce

import pytest

from kappawatch.store.tools import blanks
from kappawatch.store.tools.blanks import BlankPeriod, SeenConfig
from kappawatch.store.tools.config_history import present_names

MANY = range(1, 12)


def shown(time, listed=False):
    return SeenConfig(time, ("q",), listed)


def hidden(time, listed=False):
    return SeenConfig(time, (), listed)


@pytest.mark.parametrize(
    ("seen", "first_used", "earliest", "periods"),
    [
        pytest.param([hidden(50)], 20, MANY, [], id="never shown"),
        pytest.param([shown(50)], None, MANY, [BlankPeriod(50)], id="from the first config"),
        pytest.param([shown(50)], 20, MANY, [BlankPeriod(20)], id="or from an earlier use"),
        pytest.param([shown(50)], 11, MANY, [BlankPeriod(0)], id="or from the start, if few annotations came before"),
        pytest.param([hidden(5), shown(50)], None, [1], [BlankPeriod(50)], id="added, however few came before"),
        pytest.param([hidden(5), shown(50)], 20, MANY, [BlankPeriod(20)], id="added unseen, and then used"),
        pytest.param([hidden(30), shown(50)], 20, MANY, [BlankPeriod(50)], id="used while it was conditional"),
        pytest.param([shown(1), hidden(50)], None, [], [BlankPeriod(0, 49)], id="removed, as a webhook told"),
        pytest.param(
            [shown(1), shown(9), hidden(50, True)], None, [], [BlankPeriod(0, 9)], id="removed, who knows when"
        ),
        pytest.param(
            [shown(1), hidden(30), shown(50)], 2, [], [BlankPeriod(0, 29), BlankPeriod(50)], id="removed and put back"
        ),
    ],
)
def test_a_blank_is_an_answer_in_these_periods(seen, first_used, earliest, periods):
    assert blanks.periods("q", seen, first_used, earliest) == periods


def test_configs_in_any_order_leave_the_ends_of_each_run():
    for order in itertools.permutations([shown(1), shown(2), shown(2), shown(3), hidden(4)]):
        assert reduce(blanks.with_config, order, []) == [shown(1), shown(3), hidden(4)]


@pytest.mark.parametrize(
    ("renames", "declared", "present"),
    [
        ({"a": "b"}, "b", {"a": "b"}),
        ({"a": "b"}, "ab", {}),
        ({"a": "b"}, "", {}),
        ({"a": "b", "b": "c"}, "c", {"a": "c", "b": "c"}),
        ({"a": "b", "b": "a"}, "a", {"b": "a"}),
        ({"a": "b", "b": "a"}, "c", {}),
    ],
)
def test_only_a_category_that_is_gone_takes_its_new_name(renames, declared, present):
    assert present_names(renames, declared) == present
