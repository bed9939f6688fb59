"""When a steady trickle has only the recent window scored, and what readers are told meanwhile."""

import pytest

from kappawatch.dashboard.app import create_app
from kappawatch.jobs import trickle
from kappawatch.scoring import publishing
from kappawatch.scoring.verdicts.humans import HumanSubjects
from tests.dashboard.support import Visitor, words
from tests.support.data import Team
from tests.support.service import ADMIN_TOKEN, Service


class Busy:
    """A project of 600 items whose recent passes are about to begin."""

    def __init__(self, service, project, next_tick, settings=None, **kappas):
        self._service, self._project, self._next_tick = service, project, next_tick
        self.team = Team(4)
        service.ok("PUT", project, {"recent_labels": 40} | (settings or {}))
        self.labels = self.team.label(600, **kappas)
        service.post_labels(project, self.labels)
        next_tick()
        self.step(**kappas)

    def step(self, n_items=1, *, labels=None, seconds=5, **kappas):
        """Sends labels, and returns which pass the next tick made."""
        self._service.post_labels(self._project, self.team.label(n_items, **kappas) if labels is None else labels)
        self._next_tick(seconds)
        return "recent" if self._service.ok("GET", self._project)["stale"] else "whole"

    def scores(self, window):
        return self._service.ok("GET", f"{self._project}/scores", window=window)


@pytest.mark.both_databases
def test_each_window_says_how_fresh_it_is_until_writes_go_quiet(service, project, next_tick):
    busy = Busy(service, project, next_tick)
    whole = busy.scores("all")
    assert [busy.step(), busy.step()] == ["recent", "recent"]
    recent = busy.scores("recent")
    assert busy.scores("all") == whole | {"stale": True}
    assert not recent["stale"]
    assert recent["computed_at"] > whole["computed_at"] == service.ok("GET", project)["computed_at"]
    n_points = [len(service.all(f"{project}/history", window=window)) for window in ("all", "recent")]
    assert n_points == [2, 4]
    dashboard = Service(service.runtime, create_app)
    with Visitor(dashboard, ADMIN_TOKEN) as admin:
        pages = [words(admin.read(project, window=window)) for window in ("all", "recent")]
        waiting = [words(admin.read(f"{project}/{page}", window="recent")) for page in ("slices", "teams", "raters")]
    dashboard.stop()
    assert ["Recent scores are newer" in page for page in pages] == [True, False]
    assert ["Updating" in page for page in waiting] == [True, True, False]

    assert [busy.step(labels=[]), busy.step(labels=[])] == ["recent", "whole"]
    assert (busy.scores("all")["n_items"], busy.scores("all")["stale"]) == (603, False)
    assert busy.step() == "whole"  # so that a client which waits after each batch does not wait for quiet each time


def test_what_calls_for_a_whole_pass(service, project, runtime, next_tick, monkeypatch):
    busy = Busy(service, project, next_tick)
    monkeypatch.setattr(trickle, "LARGE_BATCH", 100)
    causes = {
        "a setting": lambda: service.ok("PUT", project, {"threshold": 0.5}) and busy.step(),
        "a large batch": lambda: busy.step(34),
        "a new rater": lambda: busy.step(labels=[("i1", "newcomer", "positive")]),
        "many retractions": lambda: busy.step(
            labels=[(f"i{n}", f"r{r}", None) for n in range(620, 640) for r in (0, 1)]
        ),
        "a new category": lambda: busy.step(labels=[("new", "r0", "sarcastic")]),
        "an idle project": lambda: busy.step(seconds=60) == "whole" and busy.step(),
    }
    for name, cause in causes.items():
        assert (busy.step(), cause()) == ("recent", "whole"), name

    monkeypatch.setattr(runtime.settings, "max_lag_seconds", 20)
    service.ok("PUT", project, {"threshold": 0.6})
    assert [busy.step() for _ in range(5)] == ["whole", "recent", "recent", "recent", "whole"]
    monkeypatch.setattr(trickle, "CHEAP_SECONDS", 600)
    service.ok("PUT", project, {"threshold": 0.5})
    assert [busy.step(), busy.step()] == ["whole", "whole"]


def test_an_alert_opens_and_ends_in_whole_passes_and_costs_none_while_it_lasts(service, project, next_tick):
    busy = Busy(service, project, next_tick)

    def until_open_alerts(count, **kappas):
        for _ in range(20):
            made = busy.step(10, **kappas)
            if len([alert for alert in service.all(f"{project}/alerts") if not alert["resolved_at"]]) == count:
                return made
        return None

    assert until_open_alerts(1, r0=0.0) == "whole"
    assert [busy.step(r0=0.0) for _ in range(6)][2:] == ["recent"] * 4
    assert until_open_alerts(0, kappa=1.0) == "whole"


def test_a_score_that_stays_just_above_its_threshold_costs_no_whole_passes(service, project, next_tick):
    """With `alert_on: low` the alert stays open, though the recent window is `ok`."""
    busy = Busy(service, project, next_tick, {"alert_on": "low"})

    def every_nth_split(n, first):
        """Forty items on which all agree, but for one label of every n-th."""
        return [
            {"item": f"i{item}", "rater": f"r{rater}", "labeled_at": busy.team.time_of(item)}
            | {"value": Team.CATEGORIES[(item + (item % n == 0 and rater == item // n % 4)) % 3]}
            for item in range(first, first + 40)
            for rater in range(4)
        ]

    busy.step(labels=every_nth_split(1, 1_000))
    busy.step(labels=every_nth_split(2, 1_040))
    passes = [busy.step(labels=[(f"single{n}", "r0", "positive")]) for n in range(4)]
    (alert,) = service.all(f"{project}/alerts")
    assert (alert["window"], alert["resolved_at"], busy.scores("recent")["status"]) == ("recent", None, "ok")
    assert passes[1:] == ["recent"] * 3


def as_span(label):
    return label | {"value": [{"start": 0, "end": 3 + int(label["item"][1:]), "label": label["value"]}]}


def as_tags(label):
    number = int(label["item"][1:])
    return label | {"value": [label["value"], *(f"tag{bit}" for bit in range(9) if number * 37 % 512 >> bit & 1)]}


def in_a_slice(label):
    return label | {"item_attributes": {"language": ("en", "de")[int(label["item"][1:]) % 2]}}


@pytest.mark.parametrize("changed", [as_span, as_tags, in_a_slice])
def test_other_kinds_and_subjects_have_recent_passes_too(service, project, next_tick, changed):
    team = Team(4)
    service.ok("PUT", project, {"recent_labels": 20})
    for n_items in (400, 1, 3):
        service.post_labels(project, map(changed, team.label(n_items)))
        next_tick()
    assert service.ok("GET", project)["stale"]
    by_recent_pass = service.all(f"{project}/raters", window="recent")
    next_tick()
    next_tick()
    assert not service.ok("GET", project)["stale"]
    by_whole_pass = service.all(f"{project}/raters", window="recent")
    for ours, theirs in zip(by_recent_pass, by_whole_pass, strict=True):
        assert ours["kappa"]["value"] == pytest.approx(theirs["kappa"]["value"])
        assert ours["kappa"] == pytest.approx(theirs["kappa"], abs=0.002 if changed is as_tags else None)


def test_a_verdict_that_needs_older_labels_and_does_not_say_so_gets_whole_passes(
    service, project, next_tick, monkeypatch
):
    monkeypatch.setattr(HumanSubjects, "threshold", lambda self, _: len(self.labels) / 1e6)
    assert Busy(service, project, next_tick).step() == "whole"


def test_a_whole_pass_that_fails_to_publish_is_made_again(service, project, next_tick, monkeypatch):
    busy = Busy(service, project, next_tick)
    service.ok("PUT", project, {"threshold": 0.5})
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(publishing.Publication, "store", lambda *_: 1 / 0)
        busy.step()
    assert (busy.step(seconds=6), busy.scores("all")["threshold"]) == ("whole", 0.5)
