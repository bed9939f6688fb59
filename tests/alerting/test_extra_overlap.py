"""Extra second labels for a suspect blame nobody else."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.alerts import START, recompute
from kappawatch import simulation
from kappawatch.domain.clock import to_micros
from kappawatch.scoring.labels import attention
from kappawatch.store.labels.label_arrays import LabelArrays
from kappawatch.store.projects.raters import Rater

SHARES = (0.5, 0.3, 0.2)
TEAM = [Rater(code, f"r{code:02}") for code in range(12)]
N = 12_000


def labelled(kappas, rates, *, reviewer=None, twice=0.0, hard=None):
    """Each rater's items get a second label at their own rate. Those in a `hard` mask get it often, at kappa 0.25."""
    rng = np.random.default_rng(5)
    truth, first = rng.choice(3, size=N, p=SHARES), rng.integers(12 if reviewer is None else 11, size=N)
    hard = np.zeros(N, dtype=bool) if hard is None else hard
    checked = np.flatnonzero(rng.random(N) < np.where(hard, 0.6, np.array(rates)[first]))
    step = rng.integers(1, 11, size=len(checked))
    second = (first[checked] + step) % 12 if reviewer is None else np.full(len(checked), reviewer)
    again = rng.random(len(checked)) < twice
    item = np.concatenate([np.arange(N), checked, checked[again]])
    rater = np.concatenate([first, second, (first[checked] + step + 1)[again] % 12])
    order = np.argsort(item, kind="stable")
    item, rater = item[order], rater[order]
    answer = simulation.answer(rng, truth[item], np.where(hard[item], 0.25, np.array(kappas)[rater]), SHARES)
    return LabelArrays(item, rater, answer, to_micros(START) + 1_000_000 * np.arange(len(item)), dict(enumerate("abc")))


def alerts_on(arrays, slices=None):
    verdicts, alerts = recompute(TEAM, arrays, [], slices)
    return verdicts, {(alert.kind, *alert.subject) for alert in alerts}


def test_attention_to_two_poor_raters_alerts_on_them_and_not_on_the_project_or_their_partners(monkeypatch):
    arrays = labelled([0.15] * 2 + [0.8] * 10, [0.7] * 2 + [0.06] * 10)
    verdicts, alerts = alerts_on(arrays)
    assert verdicts["all"].project.statuses[0] == "confirmed"  # with even overlap it would be near 0.66
    assert verdicts["all"].humans.by_score_alone.confirmed[2:].any()
    assert alerts == {("rater", "r00"), ("rater", "r01")}

    monkeypatch.setattr(attention, "evened", lambda window: None)
    assert ("project",) in alerts_on(arrays)[1]


def test_attention_to_a_hard_slice_alerts_only_on_it():
    hard = np.arange(N) % 10 == 0
    slices = {"language": {"ja": np.flatnonzero(hard), "en": np.flatnonzero(~hard)}}
    verdicts, alerts = alerts_on(labelled([0.75] * 12, [0.04] * 12, hard=hard), slices)
    assert verdicts["all"].project.statuses[0] == "confirmed"
    assert alerts == {("slice", "language", "ja")}


@pytest.mark.parametrize("design", [{"rates": [0.7] * 2 + [0.06] * 10}, {"rates": [0.05] * 12, "reviewer": 11}])
def test_a_project_that_is_really_low_still_alerts(design):
    assert alerts_on(labelled([0.45] * 12, **design))[1] == {("project",)}


def test_second_labels_are_not_taken_for_tie_breaks_even_where_two_people_take_one_item():
    arrays = labelled([0.02] + [0.9] * 11, [0.9] + [0.05] * 11, twice=0.15)
    for each in (arrays, replace(arrays, in_bulk=np.ones(len(arrays.item), dtype=bool))):
        scored = alerts_on(each)[0]["all"].scored
        assert scored.mask.all()
        assert scored.why_no_verdict is None
