"""A cause covers what it explains, and not what merely has less evidence without it."""

import numpy as np

from benchmarks.alerts import recompute
from kappawatch.store.labels.label_arrays import LabelArrays
from kappawatch.store.projects.raters import Rater

TEAM = [Rater(code, f"r{code}") for code in range(4)]


def recomputed(answers, slices=None, before=()):
    """Takes a row of answers for each item, with a column for each rater."""
    item, rater = np.indices(answers.shape).reshape(2, -1)
    labels = LabelArrays(item, rater, answers.ravel(), np.arange(answers.size), dict(enumerate("abcx")))
    return recompute(TEAM[: answers.shape[1]], labels, list(before), slices)


def alerts_on(answers, slices=None):
    verdicts, alerts = recomputed(answers, slices)
    return verdicts["all"], {(alert.kind, *alert.subject) for alert in alerts}


def with_a_poor_rater():
    answers = np.repeat((np.arange(300) % 3)[:, None], 4, axis=1)
    answers[::2, 3] = (answers[::2, 3] + 1) % 3
    return answers


def test_a_poor_rater_covers_a_category_that_they_alone_spoil_and_not_one_that_all_miss():
    missed_by_all = with_a_poor_rater()
    for number in range(15):
        missed_by_all[7 * number, (number + 3) % 4] = 3
        if number % 2:
            missed_by_all[7 * number, number // 2 % 4] = 3
    verdicts, alerts = alerts_on(missed_by_all)
    assert verdicts.without([3]).categories.statuses[3] == "low"
    assert alerts == {("rater", "r3"), ("category", "x")}

    overused = with_a_poor_rater()
    overused[:4] = overused[4:120:2, 3] = 3
    verdicts, alerts = alerts_on(overused)
    assert verdicts.categories.statuses[3] == "confirmed"
    assert alerts == {("rater", "r3")}

    overused[:4] = 0
    for number in range(8):  # slips of the others', too few to judge the category by
        overused[151 + 6 * number, number % 3] = 3
    verdicts, alerts = alerts_on(overused)
    assert verdicts.without([3]).categories.statuses[3] == "insufficient"
    assert alerts == {("rater", "r3")}


def answers(n_items, kappa):
    n_differing = round(n_items * (1 - kappa) / 4)
    return [[0, 0], [1, 1]] * (n_items // 2 - n_differing) + [[0, 1], [1, 0]] * n_differing


def test_a_hard_slice_covers_a_project_that_it_takes_down_and_not_one_that_is_low_elsewhere_too():
    def alerts_with(n_other_items, kappa):
        labels = np.array(answers(n_other_items, kappa) + answers(40, -0.2))
        languages = {"en": np.arange(n_other_items), "ja": n_other_items + np.arange(40)}
        verdicts, alerts = alerts_on(labels, {"language": languages})
        assert verdicts.project.statuses[0] == "confirmed"
        return alerts

    assert alerts_with(400, 0.5) == {("project",)}
    assert alerts_with(80, 0.65) == {("slice", "language", "ja")}


def test_a_project_that_a_slice_half_explains_does_not_open_and_close_by_turns():
    order = np.random.default_rng(0).permutation(880)
    languages = {"en": np.flatnonzero(order < 800), "ja": np.flatnonzero(order >= 800)}
    alerts, kinds = [], []
    for kappa in (0.53, 0.54, 0.53, 0.55, 0.59, 0.55):
        labels = np.array(answers(800, kappa) + answers(80, -0.2))[order]
        _, alerts = recomputed(labels, {"language": languages}, alerts)
        kinds.append([alert.kind for alert in alerts])
    assert kinds == [["project"]] * 4 + [["slice"]] * 2
