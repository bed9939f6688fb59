"""The rule of "Which label counts" in docs/labels.md, without a database."""

from itertools import count, permutations

import pytest

from kappawatch.store.labels.versions import (
    Version,
    mark_current,
    newest,
    pair_repeats,
    postdate_untimed,
    without_repeats,
)

HOUR = 3_600 * 10**6
DAY = 24 * HOUR
NOW = 100 * DAY
YES, NO, MAYBE, RETRACTED = 1, 2, 3, None
REVIEWER = 9


def said(value, at=None, *, by=None, adjudication=False):
    return Version(1, 1, 1, adjudication, value, at, NOW, at, entered_by=by)


def receive(*batches):
    """Return one label's stored versions after these batches, and how many each batch added."""
    stored, added, ids = [], [], count(1)
    for number, batch in enumerate(batches):
        for version in batch:
            version.received_at = NOW + number
        fresh = without_repeats(stored, batch)
        postdate_untimed(stored, fresh)
        for version in fresh:
            version.id = next(ids)
        stored += fresh
        added.append(len(fresh))
        mark_current(stored)
    return stored, added


def current_values(stored):
    return [version.raw_value_id for version in stored if version.current]


COUNTS = {
    "the only label": ([said(YES, HOUR)], [YES]),
    "a newer label": ([said(YES, HOUR), said(NO, 2 * HOUR)], [NO]),
    "an edit, not a late older label": ([said(NO, 2 * HOUR), said(YES, HOUR)], [NO]),
    "a retraction": ([said(YES, HOUR), said(RETRACTED, 2 * HOUR)], []),
    "a retraction, not a late older label": ([said(RETRACTED, 2 * HOUR), said(YES, HOUR)], []),
    "a label after a retraction": ([said(YES, HOUR), said(RETRACTED, 2 * HOUR), said(NO, 3 * HOUR)], [NO]),
    "the last arrival without times": ([said(YES), said(NO)], [NO]),
    "a change back without times": ([said(YES), said(NO), said(YES)], [YES]),
    "a retraction without a time": ([said(YES), said(RETRACTED)], []),
    "an arrival after a clock that runs ahead": ([said(YES, NOW + HOUR), said(NO)], [NO]),
    "the last arrival on one date": ([said(YES, DAY), said(NO, DAY)], [NO]),
    "a change back on one date": ([said(YES, DAY), said(NO, DAY), said(YES, DAY)], [YES]),
    "a later date, not a late earlier one": ([said(NO, 2 * DAY), said(YES, DAY)], [NO]),
    "the rater's answer, not a correction": ([said(YES, HOUR), said(NO, 2 * HOUR, by=REVIEWER)], [YES]),
    "a correction whose original was never seen": ([said(NO, 2 * HOUR, by=REVIEWER)], [NO]),
    "an original that comes after its correction": ([said(NO, 2 * HOUR, by=REVIEWER), said(YES, HOUR)], [YES]),
}


@pytest.mark.parametrize(("arrivals", "expected"), COUNTS.values(), ids=COUNTS)
@pytest.mark.parametrize("in_one_batch", [False, True])
def test_which_label_counts(arrivals, expected, in_one_batch):
    arrivals = [said(each.raw_value_id, each.labeled_at, by=each.entered_by) for each in arrivals]
    stored, _ = receive(arrivals) if in_one_batch else receive(*([each] for each in arrivals))
    assert current_values(stored) == expected


@pytest.mark.parametrize("order", list(permutations([(YES, HOUR), (RETRACTED, 2 * HOUR), (NO, 3 * HOUR)])))
def test_the_order_of_arrival_does_not_matter_with_times(order):
    stored, _ = receive(*([said(*each)] for each in order))
    assert current_values(stored) == [NO]


ADDED = {
    "a repeat with a time": ([[(YES, HOUR)], [(YES, HOUR)]], [1, 0]),
    "a repeat without a time": ([[(YES, None)], [(YES, None)]], [1, 0]),
    "a repeat with a date alone": ([[(YES, DAY)], [(YES, DAY)]], [1, 0]),
    "a repeat within a batch": ([[(YES, HOUR), (YES, HOUR)]], [1]),
    "a repeated batch of edits": ([[(YES, None), (NO, None)]] * 2, [2, 0]),
    "a repeated batch of one date's edits": ([[(YES, DAY), (NO, DAY)]] * 2, [2, 0]),
    "an old batch with times, after an edit": ([[(YES, HOUR)], [(NO, 2 * HOUR)], [(YES, HOUR)]], [1, 1, 0]),
    "an old batch without times looks like an edit": ([[(YES, None)], [(NO, None)], [(YES, None)]], [1, 1, 1]),
    "an old batch with dates looks like an edit": ([[(YES, DAY)], [(NO, DAY)], [(YES, DAY)]], [1, 1, 1]),
    "the same value at a new time": ([[(YES, HOUR)], [(YES, 2 * HOUR)]], [1, 1]),
}


@pytest.mark.parametrize(("batches", "expected"), ADDED.values(), ids=ADDED)
def test_only_what_is_no_repeat_is_stored(batches, expected):
    _, added = receive(*([said(*each) for each in batch] for batch in batches))
    assert added == expected


def test_a_correction_is_kept_beside_the_answer():
    stored, _ = receive([said(YES, HOUR)], [said(NO, 2 * HOUR, by=REVIEWER)])
    assert [(version.raw_value_id, version.current) for version in stored] == [(YES, True), (NO, False)]


def test_an_adjudication_is_another_label_than_the_raters_own():
    assert said(YES).key != said(YES, adjudication=True).key


def test_an_edited_label_keeps_the_time_at_which_it_was_first_made():
    stored, _ = receive([said(NO, 2 * HOUR)], [said(MAYBE, 3 * HOUR)], [said(YES, HOUR)])
    assert [(version.raw_value_id, version.made_at) for version in stored if version.current] == [(MAYBE, HOUR)]


def test_a_withdrawn_version_gives_way_to_the_one_before():
    stored, _ = receive([said(YES, HOUR)], [said(NO, 2 * HOUR)])
    stored[1].withdrawn = True
    mark_current(stored)
    assert current_values(stored) == [YES]
    stored[0].withdrawn = True
    assert newest(stored) is None


@pytest.mark.parametrize("time", [2 * HOUR, None])
def test_a_repeat_is_paired_with_the_stored_version_that_stands_for_it(time):
    stored, _ = receive([said(YES, HOUR)], [said(NO, 2 * HOUR)])
    again = said(NO, time)
    assert pair_repeats(stored, [again], []) == [(stored[1], again)]
