"""A kind of question only parses and measures. Statuses, windows, history, alerts and pages come with the registry."""

import re
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

import jinja2
import numpy as np
import pytest

from kappawatch import stats
from kappawatch.dashboard import rendering
from kappawatch.dashboard.app import create_app
from kappawatch.domain import clock
from kappawatch.scoring.kinds import registry
from kappawatch.scoring.kinds.base import LabelSet, ParsedValues, QuestionKind
from kappawatch.scoring.kinds.measurements import (
    PairMeasurements,
    PanelMeasurements,
    ProjectMeasurement,
    RaterMeasurements,
)
from kappawatch.stats.arrays import ratio, sums
from tests.dashboard.support import Visitor
from tests.support.service import ADMIN_TOKEN, Service

# The toy: an answer is a time of day, and two agree within five minutes. Its score is the plain share that agree, under
# the name of a coefficient that judges no categorical question.
TIME = re.compile(r"(\d\d):(\d\d)")
HEADLINE = "gwet_ac1"


def share(group, agree, item, size):
    """Each group's share of agreements, on its distinct items."""
    n = np.bincount(np.unique([group, item], axis=1)[0], minlength=size)
    value = ratio(sums(group, agree, size), np.bincount(group, minlength=size))
    padded = (np.nan_to_num(value) * n + 2) / (n + 4)
    variance = padded * (1 - padded) / (n + 4)
    return stats.Estimates.of(value, variance, n, padded, variance)


@dataclass(frozen=True)
class TimeLabels(LabelSet):
    minutes: np.ndarray  # by answer
    scale_name = "interval"

    def value_of(self, answer):
        return "{:02}:{:02}".format(*divmod(self.minutes[answer], 60))

    def differ(self, answers, others):
        return np.abs(self.minutes[answers] - self.minutes[others]) > 5

    def _meetings(self, others, focus=None):
        """For each two raters' labels of one item: the item, the raters, and whether they agree."""
        meet = (self.item[:, None] == others.item) & (self.rater[:, None] != others.rater)
        own, other = np.nonzero(meet if focus is None else meet & focus[:, None])
        agree = ~self.differ(self.answer[own], others.answer[other])
        return self.item[own], self.rater[own], others.rater[other], agree

    def measure_project(self):
        item, _, _, agree = self._meetings(self)
        return ProjectMeasurement(coefficients={HEADLINE: share(item * 0, agree, item, 1)[0]}, judged_by=HEADLINE)

    def measure_pairs(self, min_overlap):
        item, first, second, agree = self._meetings(self)
        scores = share(first * self.n_raters + second, agree, item, self.n_raters**2)
        a, b = np.divmod(np.arange(self.n_raters**2), self.n_raters)
        kept = (a < b) & (scores.n >= min_overlap)
        scores = stats.take(scores, kept)
        yield PairMeasurements(
            a=a[kept],
            b=b[kept],
            overlap=scores.n,
            coefficients={HEADLINE: scores},
            judged_by=HEADLINE,
            observed_agreement=scores.value,
            expected_agreement=np.zeros(len(scores)),
        )

    def measure_raters(self, focus):
        own = self.measure_against(self, focus).score
        rest = self.score_without_each_rater()
        variance = own.padded_se**2
        return RaterMeasurements(
            score=own,
            judged_by=HEADLINE,
            others=stats.Estimates.of(rest, variance, own.n, rest, variance),
            difference=stats.Estimates.of(own.value - rest, variance, own.n, own.padded_value - rest, variance),
            paired=np.ones(self.n_raters, dtype=bool),
        )

    def measure_against(self, panel, focus):
        item, rater, _, agree = self._meetings(panel, focus)
        score = share(rater, agree, item, self.n_raters)
        return PanelMeasurements(score=score, judged_by=HEADLINE, observed_agreement=score.value, accuracy=score.value)

    def measure_items(self):
        item, _, _, agree = self._meetings(self)
        return 1 - share(item, agree, item, 0).value[self.pairable_items]


def parse(declaration, raw_values):
    matches = {key: TIME.fullmatch(value) for key, value in raw_values.by_id.items() if key in raw_values.in_use}
    times = {key: int(match[1]) * 60 + int(match[2]) for key, match in matches.items() if match}
    minutes, codes = np.unique(list(times.values()), return_inverse=True)
    misfits = dict.fromkeys(matches.keys() - times.keys(), "the value is no time of day")
    code_of = dict(zip(times, codes.tolist(), strict=True))
    return ParsedValues(len(minutes), code_of, misfits, partial(TimeLabels, minutes=minutes))


TIMES = QuestionKind(
    scales=(),
    recognises=lambda values: any(TIME.fullmatch(str(value)) for value in values),
    parse=parse,
    item_template="answers/times.html",
)
TEMPLATE = """
{% macro answers(item, marked) %}{% for label in item.labels %}<time>{{ label.value }}</time>{% endfor %}{% endmacro %}
{% macro legend(item) %}{% endmacro %}
"""


@pytest.fixture
def service(runtime, monkeypatch):
    monkeypatch.setattr(registry, "KINDS", [TIMES, *registry.KINDS])
    loaders = [jinja2.DictLoader({TIMES.item_template: TEMPLATE}), rendering.templates.loader]
    monkeypatch.setattr(rendering.templates, "loader", jinja2.ChoiceLoader(loaders))
    service = Service(runtime, create_app)
    yield service
    service.stop()


def labels(items, late=()):
    """No two raters ever give the same time. The `late` ones are half an hour off."""
    start = clock.now() - timedelta(days=1)
    return [
        {
            "item": f"i{item}",
            "rater": rater,
            "value": f"{item % 24:02}:{minute + (30 if rater in late else 0):02}",
            "labeled_at": (start + timedelta(minutes=item, seconds=minute)).isoformat(),
        }
        for item in items
        for minute, rater in enumerate(["ana", "ben", "cy", "di", "ed", "flo"])
    ]


def test_a_new_kind_is_judged_by_its_own_coefficient(service, project):
    scores = service.score(project, [*labels(range(30)), ("i30", "ana", "noon")])
    assert (scores["status"], scores["gwet_ac1"]["value"], scores["n_items"]) == ("ok", 1, 30)
    assert scores["message"].startswith("The raters agree at AC1 1.00")
    assert scores["fleiss_kappa"]["reason"] == "it does not apply to this kind of question"
    assert scores["unscored"] == [{"reason": "the value is no time of day", "count": 1}]
    assert [pair["status"] for pair in service.all(f"{project}/pairs")] == ["ok"] * 15
    assert service.all(f"{project}/disagreements", rater="ana") == []


def test_other_questions_keep_their_kind(service, project):
    scores = service.score(project, [(str(item), rater, "ab"[item % 2]) for item in range(30) for rater in "xy"])
    assert scores["message"].startswith("The raters agree at alpha 1.00")


def test_a_new_kind_gets_windows_flags_history_and_alerts(service, project, advance):
    service.ok("PUT", project, {"recent_labels": 40})
    service.score(project, labels(range(100)))
    advance(hours=2)
    service.score(project, labels(range(100, 140), late={"flo"}))

    assert {flag["subject"][0]: flag["status"] for flag in service.all(f"{project}/flags", window="recent")} == {
        "flo": "confirmed"
    }
    # 100 of flo's 140 items agree. The project loses 5 of 15 pairs on each of the other 40.
    (flo,) = service.all(f"{project}/raters", rater="flo")
    assert (flo["status"], flo["kappa"]["value"]) == ("ok", pytest.approx(100 / 140))
    history = [point["score"]["value"] for point in service.all(f"{project}/history")]
    assert history == pytest.approx([1, 1 - 40 / 140 / 3])

    (alert,) = service.all(f"{project}/alerts")
    assert (alert["kind"], alert["subject"], alert["window"]) == ("rater", ["flo"], "recent")
    assert alert["message"].startswith("flo agrees with the others at AC1 0.00")
    assert "down from 1.00" in alert["message"]
    with Visitor(service, ADMIN_TOKEN) as visitor:
        assert visitor.get(alert["path"]).text.count("</time><time>") == 40 * 5
        for page in ("", "/pairs", "/raters", "/categories", "/rater?rater=flo", "/pair?a=ana&b=flo"):
            assert visitor.get(project + page).status_code == 200

    service.score(project, labels(range(140, 180)))
    assert service.ok("GET", f"{project}/alerts/{alert['id']}")["resolution"] == "recovered"


def test_a_new_kind_judges_models_and_gold(service, project):
    service.ok("PUT", f"{project}/raters/flo", {"role": "model"})
    service.ok("PUT", f"{project}/raters/ana", {"role": "gold"})
    service.score(project, labels(range(60), late={"flo"}))
    flags = {(flag["kind"], flag["against_gold"], flag["status"]) for flag in service.all(f"{project}/flags")}
    assert flags == {("model", False, "confirmed"), ("model", True, "confirmed")}
    assert service.ok("GET", f"{project}/comparison", a="ben", b="ana")["gwet_ac1"]["value"] == 1
