"""Whose answer each value of an annotation is, as plain functions."""

import pytest

from kappawatch.store.tools import snapshots
from kappawatch.store.tools.snapshots import Rewrite, Snapshot

AUTHOR, REVIEWER = 1, 2
QUESTION, OTHER_QUESTION = 10, 11
A, B, C, EMPTY = 101, 102, 103, 104


def saved(time, value, by=None, **flags):
    return Snapshot(time, {} if value is None else {QUESTION: value}, by, **flags)


def own(value):
    return value, None


def corrected(value):
    return value, REVIEWER


@pytest.mark.parametrize(
    ("history", "current"),
    [
        pytest.param([saved(1, A)], [own(A)], id="one save"),
        pytest.param([saved(1, A), saved(2, B, AUTHOR)], [own(B)], id="the author edits"),
        pytest.param([saved(1, A), saved(2, None, AUTHOR)], [], id="the author clears"),
        pytest.param([saved(1, A), saved(2, B, REVIEWER)], [own(A), corrected(B)], id="a reviewer corrects"),
        pytest.param([saved(1, A), saved(2, A, REVIEWER)], [own(A)], id="a reviewer saves it unchanged"),
        pytest.param([saved(1, A), saved(2, None, REVIEWER)], [own(A), corrected(None)], id="a reviewer clears"),
        pytest.param([saved(1, None), saved(2, B, REVIEWER)], [corrected(B), own(None)], id="a reviewer fills in"),
        pytest.param([saved(1, A), saved(2, B, REVIEWER), saved(3, A, REVIEWER)], [own(A)], id="and puts it back"),
        pytest.param(
            [saved(1, A), saved(2, B, REVIEWER), saved(3, B, AUTHOR)],
            [own(A), corrected(B)],
            id="the author lets it be",
        ),
        pytest.param([saved(1, A), saved(2, B, REVIEWER), saved(3, C, AUTHOR)], [own(C)], id="the author answers anew"),
        pytest.param([saved(2, B, REVIEWER)], [corrected(B)], id="the original was never seen"),
        pytest.param([saved(1, A, copied=True)], [], id="made from a prediction"),
        pytest.param([saved(1, A, copied=True), saved(2, B, AUTHOR)], [own(B)], id="and then changed"),
        pytest.param([saved(1, A, has_parent=True), saved(2, B, AUTHOR)], [], id="a copy of an annotation"),
    ],
)
def test_a_history_leaves_these_answers_standing(history, current):
    answers = snapshots.answers(history, AUTHOR)
    assert [(each.raw_value_id, each.entered_by) for each in answers if each.current] == current


@pytest.mark.parametrize(
    ("stored", "way", "declared", "kept"),
    [
        pytest.param(saved(1, A), "webhook", {B}, A, id="a webhook rewrites nothing"),
        pytest.param(saved(1, A, partial=True), "webhook", {B}, A, id="nor what a row export brought"),
        pytest.param(saved(1, A, listed=True), "listing", {A}, B, id="a listing has the last word"),
        pytest.param(saved(1, A), "export", {A, B}, B, id="an export brings a rename"),
        pytest.param(saved(1, A), "export", {A}, A, id="but not to an undeclared name"),
        pytest.param(saved(1, A, listed=True), "export", {A, B}, A, id="nor against a listing"),
        pytest.param(saved(1, A, listed=True), "export", {B}, B, id="unless the listed name is gone"),
        pytest.param(saved(1, A, rewrites=(Rewrite(QUESTION, B, A),)), "export", {B}, A, id="nor to a former name"),
    ],
)
def test_a_twin_with_another_value_leaves_this_one(stored, way, declared, kept):
    new = saved(1, B, listed=way == "listing")
    (merged,) = snapshots.merged([stored], new, lambda _, value: value in declared, exported=way == "export")
    assert merged.answers == {QUESTION: kept}


def merge(stored, new):
    return snapshots.merged(stored, new, lambda *_: True)


@pytest.mark.parametrize(
    ("stored", "new", "merged"),
    [
        pytest.param(saved(1, A, gold=True), saved(1, A), saved(1, A), id="the mark of gold is lost silently"),
        pytest.param(saved(1, A), saved(1, A, gold=True), saved(1, A), id="and a replay does not bring it back"),
        pytest.param(saved(1, A, partial=True), saved(1, A, gold=True), saved(1, A, gold=True), id="whole says more"),
        pytest.param(saved(1, A, gold=True), saved(1, A, partial=True), saved(1, A, gold=True), id="a row says less"),
        pytest.param(saved(1, A, AUTHOR), saved(1, A, REVIEWER), saved(1, A, AUTHOR), id="a renamer is no editor"),
        pytest.param(saved(1, None), saved(1, None, submitted=True), saved(1, None, submitted=True), id="no skip"),
        pytest.param(saved(1, A, has_parent=True), saved(1, A), saved(1, A, has_parent=True), id="a copy stays one"),
    ],
)
def test_twins_are_joined(stored, new, merged):
    assert merge([stored], new) == [merged]


def test_snapshots_are_kept_in_order_of_time():
    assert merge([saved(1, A), saved(3, C)], saved(2, B)) == [saved(1, A), saved(2, B), saved(3, C)]


def test_a_rewrite_reaches_earlier_snapshots_with_the_same_value():
    history = merge([saved(1, C), saved(2, A), saved(3, A)], saved(3, B, listed=True))
    assert [each.answers[QUESTION] for each in history] == [C, B, B]


def test_a_partial_snapshot_is_completed_from_the_one_before():
    first = Snapshot(1, {QUESTION: A, OTHER_QUESTION: C}, gold=True)
    _, second = snapshots.completed([first, saved(2, B, partial=True)])
    assert (second.answers, second.gold) == ({QUESTION: B, OTHER_QUESTION: C}, True)


@pytest.mark.parametrize(
    ("history", "values"),
    [
        pytest.param([saved(1, None, submitted=True)], [EMPTY], id="submitted"),
        pytest.param([saved(1, A, submitted=True)], [A], id="ticked"),
        pytest.param([saved(1, None, submitted=False)], [None], id="skipped"),
        pytest.param([saved(1, None, submitted=True, partial=True)], [None], id="a row without that column"),
        pytest.param([Snapshot(1, {QUESTION: None}, submitted=True, partial=True)], [EMPTY], id="an empty cell"),
        pytest.param([saved(1, None), saved(2, A, submitted=True)], [None, A], id="0.1.0's empty may be a skip"),
        pytest.param([Snapshot(1, {OTHER_QUESTION: C})], [None], id="0.1.0's waits for word from the tool"),
        pytest.param([Snapshot(1, {OTHER_QUESTION: C}), saved(2, A, submitted=True)], [EMPTY, A], id="and has it"),
    ],
)
def test_a_blank_becomes_the_empty_answer_only_if_submitted(history, values):
    filled = [snapshots.with_blanks(each, {QUESTION: EMPTY}) for each in snapshots.with_submissions(history)]
    assert [each.answers.get(QUESTION) for each in filled] == values


def test_what_is_stored_loads_again_and_so_does_the_first_releases_form():
    history = [saved(1, A, REVIEWER, submitted=True, listed=True, rewrites=(Rewrite(QUESTION, B, A),))]
    assert snapshots.load(snapshots.dump(history)) == history
    assert snapshots.load("[[1,[[10,101]],2,true,false,false]]") == [saved(1, A, REVIEWER, gold=True)]
