"""One alert for each cause, and none for its symptoms."""

import re
from itertools import cycle

import numpy as np
import pytest

from kappawatch.domain import clock
from kappawatch.store.projects import faults, projects
from tests.support.data import Team, from_table


def alerted(service, project, labels=()):
    service.score(project, labels)
    return sorted((alert["kind"], *alert["subject"]) for alert in service.all(f"{project}/alerts", resolved=False))


@pytest.mark.parametrize("size", [3, 5, 20])
def test_a_rater_who_gets_worse_is_named_and_their_partners_are_not(service, project, size):
    team = Team(size)
    assert alerted(service, project, team.label(100 * size)) == []
    assert alerted(service, project, team.label(50 * size, r0=0.05)) == [("rater", "r0")]
    (alert,) = service.all(f"{project}/alerts")
    assert re.fullmatch(
        r"r0 agrees with the others at kappa \S+ \(\S+ to \S+\) over the last 100 shared items, down from \S+\. "
        r"That is below the threshold of 0\.60; .* "
        r'Most often r0 picks "\w+" where they pick "\w+"\. Read those \d+ items\.',
        alert["message"],
    )
    assert alert["low"] <= alert["score"] <= alert["high"] < alert["threshold"]


def test_a_rater_who_was_always_poor_explains_the_project_and_the_pairs(service, project):
    assert alerted(service, project, Team(3).label(600, r0=0.05, timed=False)) == [("rater", "r0")]
    assert len(service.all(f"{project}/flags", status="confirmed")) > 3


def test_where_everyone_is_low_one_alert_says_so(service, project):
    assert alerted(service, project, Team(8).label(1500, 0.35, r0=0.01)) == [("project",)]
    (alert,) = service.all(f"{project}/alerts")
    assert alert["worst_raters"][0] == "r0"
    assert (alert["confusions"][0]["a"], alert["confusions"][0]["b"]) == ("negative", "positive")


def test_a_team_of_two_is_named_as_a_pair_with_who_misses_what(service, project):
    assert alerted(service, project, from_table([[60, 5], [45, 30]], ("ham", "spam"))) == [("pair", "ana", "ben")]
    assert 'ana picks "spam" where ben picks "ham" on 45 items' in service.all(f"{project}/alerts")[0]["message"]


def test_two_who_only_work_with_each_other_are_named_as_a_pair(service, project):
    good = [(f"good {item}", rater, value) for item, rater, value in from_table([[900, 30], [30, 900]], raters="cd")]
    assert alerted(service, project, good + from_table([[60, 40], [40, 60]])) == [("pair", "ana", "ben")]


def test_a_rare_category_that_fails_in_a_fine_project_has_its_own_alert(service, project):
    labels = Team(6, shares=(0.5, 0.3, 0.16, 0.04)).label(1500, 0.9)
    missed = [x | {"value": "neutral"} if x["value"] == "rare" and n % 3 else x for n, x in enumerate(labels)]
    assert alerted(service, project, missed) == [("category", "rare")]
    assert 'confused with "neutral"' in service.all(f"{project}/alerts")[0]["message"]


def test_a_model_that_falls_away_from_the_humans_is_named(service, project):
    service.ok("PUT", f"{project}/raters/r3", {"role": "model"})
    team = Team(4, per_item=4)
    assert alerted(service, project, team.label(1000)) == []
    assert alerted(service, project, team.label(100, r3=0)) == [("model", "r3")]


def test_gold_tells_which_of_two_is_at_fault(service, project):
    service.ok("PUT", f"{project}/raters/truth", {"role": "gold"})
    team = Team(2, per_item=2)
    labels = team.label(300, r0=0.05) + [(item, "truth", value) for item, value in team.truth.items()]
    assert alerted(service, project, labels) == [("pair", "r0", "r1"), ("rater", "r0")]
    assert "r0 agrees with gold" in service.all(f"{project}/alerts")[0]["message"]


@pytest.mark.parametrize(("days_ago", "timed"), [(30, True), (0.5, False)], ids=["backfill", "bulk"])
def test_old_or_untimed_labels_raise_no_drift_alert(service, project, days_ago, timed):
    team = Team(3, days_ago=days_ago)
    assert alerted(service, project, team.label(1500, timed=timed) + team.label(100, r0=0.05, timed=timed)) == []


def test_a_project_may_choose_to_be_alerted_on_low(service, project):
    assert alerted(service, project, from_table([[11, 4], [4, 11]])) == []
    service.ok("PUT", project, {"alert_on": "low"})
    assert alerted(service, project) == [("pair", "ana", "ben")]


def test_the_one_rater_who_agrees_with_gold_is_not_blamed_for_differing_from_the_rest(service, project):
    service.ok("PUT", f"{project}/raters/truth", {"role": "gold"})
    team = Team(5, shares=(0.3, 0.3, 0.4))
    labels = [
        x | {"value": "negative"} if x["value"] == "neutral" and x["rater"] != "r4" else x
        for x in team.label(900, 0.95)
    ]
    assert ("rater", "r4") not in alerted(service, project, labels + [(i, "truth", v) for i, v in team.truth.items()])
    (flag,) = service.all(f"{project}/flags", kind="rater", subject="r4")
    assert (flag["status"], "agrees with gold" in flag["message"]) == ("low", True)
    assert any("4 of 5 raters fall short of gold" in alert["message"] for alert in service.all(f"{project}/alerts"))


def test_with_two_labels_an_item_the_alert_says_that_hard_items_would_look_the_same(service, project):
    assert alerted(service, project, Team(6, per_item=2).label(1500, r0=0.02)) == [("rater", "r0")]
    assert "not given the hard ones" in service.all(f"{project}/alerts")[0]["message"]


def test_drift_is_caught_at_once_where_a_lead_checks_everyone(service, project):
    def checked(labels):
        """r5 is the lead, and each item keeps one other rater."""
        return [x for x in labels if x["rater"] in ("r5", f"r{int(x['item'][1:]) % 5}")]

    team = Team(6, per_item=6)
    assert alerted(service, project, checked(team.label(2500))) == []
    assert alerted(service, project, checked(team.label(500, r0=0.02))) == [("pair", "r0", "r5")]
    assert "With other partners r5 agrees at about 0." in service.all(f"{project}/alerts")[0]["message"]


def test_a_rater_far_ahead_is_named_when_the_others_catch_up(service, project):
    team = Team(3, days_ago=10)
    labels = team.label(1500) + team.label(100, r0=0.02)
    caught_up = [
        x if x["rater"] == "r0" or n < 4500 else x | {"labeled_at": clock.now().isoformat()}
        for n, x in enumerate(labels)
    ]
    assert alerted(service, project, caught_up) == [("rater", "r0")]


def test_a_poor_newcomer_is_news_even_while_old_work_keeps_the_project_low(service, project):
    team = Team(4, per_item=4)
    assert alerted(service, project, [x for x in team.label(1500, 0.2) if x["rater"] != "r3"]) == [("project",)]
    assert alerted(service, project, team.label(150, 0.9, r3=0)) == [("project",), ("rater", "r3")]


def test_a_visitors_label_leaves_a_team_of_two_a_pair(service, project):
    labels = [*from_table([[60, 40], [40, 60]]), ("i0", "visitor", "a")]
    assert alerted(service, project, labels) == [("pair", "ana", "ben")]


class TestBlindSpots:
    def test_raters_who_take_turns_at_a_batch_still_overlap(self, service, project):
        team = Team(2, per_item=2)
        for start in range(0, 1500, 500):
            batch = team.label(250)
            for turn, rater in enumerate(("r0", "r1")):
                own = [x for x in batch if x["rater"] == rater]
                dated = [x | {"labeled_at": team.time_of(start + 250 * turn + n)} for n, x in enumerate(own)]
                assert alerted(service, project, dated) == []

    def test_item_ids_that_never_match(self, service, project):
        labels = [x | {"item": f"{x['rater']}/{x['item']}"} for x in Team(3).label(400, timed=False)]
        assert alerted(service, project, labels) == [("fault", "overlap")]

    def test_a_scale_that_needs_declaring(self, service, project):
        assert alerted(service, project, from_table([[9, 1, 0], [1, 9, 0], [0, 0, 9]], (1, 2, 3))) == [
            ("fault", "scale")
        ]
        service.ok("PUT", f"{project}/questions/label", {"scale": "ordinal"})
        assert alerted(service, project) == []
        assert service.all(f"{project}/alerts")[0]["resolution"] == "cleared"

    def test_labels_that_no_longer_overlap(self, service, project):
        team = Team(3)
        assert alerted(service, project, team.label(100) + team.label(150)[::3]) == []
        assert alerted(service, project, team.label(150)[::3]) == [("fault", "overlap")]
        assert alerted(service, project, team.label(5)) == []

    def test_a_form_that_submits_its_default(self, service, project):
        team = Team(3)
        assert alerted(service, project, team.label(300) + [x | {"value": "neutral"} for x in team.label(90)]) == []
        stuck = [x | {"value": "neutral"} for x in team.label(20)]
        assert alerted(service, project, stuck) == [("fault", "one answer")]
        assert alerted(service, project, team.label(2)) == [("fault", "one answer")]
        assert alerted(service, project, team.label(10)) == []

    def test_a_long_run_of_the_usual_answer_is_no_fault(self, service, project):
        team = Team(3, shares=(0.98, 0.02))
        labels = team.label(1000) + [x | {"value": "positive"} for x in team.label(200)]
        assert alerted(service, project, labels) == []

    def test_one_slip_of_the_keyboard_that_would_hide_a_poor_rater(self, service, project):
        service.ok("PUT", f"{project}/questions/label", {"scale": "interval"})
        rng = np.random.default_rng(1)
        values = rng.uniform(0, 100, (300, 1)) + rng.normal(0, 5, (300, 4))
        values[:, 3] = rng.uniform(0, 100, 300)
        labels = [(f"i{item}", "abcd"[rater], value) for (item, rater), value in np.ndenumerate(values.round(1))]
        assert alerted(service, project, [*labels[1:], ("i0", "a", 999)]) == [("fault", "stray values")]
        assert "The label 999 is far outside" in service.ok("GET", f"{project}/scores")["notes"][0]
        assert service.all(f"{project}/disagreements")[0]["item"] == "i0"
        assert alerted(service, project, labels[:1]) == [("rater", "d")]

    def test_a_stray_value_is_not_forgotten_as_labels_pile_up(self, service, project):
        service.ok("PUT", f"{project}/questions/label", {"scale": "interval"})
        labels = [(f"i{item}", rater, item % 5) for item in range(3000) for rater in "ab"]
        assert alerted(service, project, [*labels[1:100], ("i0", "a", 30)]) == [("fault", "stray values")]
        assert alerted(service, project, labels[100:]) == [("fault", "stray values")]

    def test_a_code_for_no_answer_on_which_all_agree(self, service, project):
        service.ok("PUT", f"{project}/questions/label", {"scale": "interval"})
        table = [[9, 9, 9, 0], [9, 9, 9, 0], [9, 9, 9, 0], [0, 0, 0, 9]]
        assert alerted(service, project, from_table(table, (1, 2, 3, -99))) == [("fault", "stray values")]

    def test_large_values_on_which_the_raters_agree_are_no_slips(self, service, project):
        service.ok("PUT", f"{project}/questions/label", {"scale": "ratio"})
        rng = np.random.default_rng(1)
        values = rng.lognormal(0, 3, (300, 1)) * rng.uniform(0.8, 1.2, (300, 3))
        assert alerted(service, project, [(f"i{i}", f"r{r}", value) for (i, r), value in np.ndenumerate(values)]) == []

    def test_labels_that_pile_up_unscored(self, service, project):
        service.post_labels(project, Team(3).label(100))
        service.ok("PUT", f"{project}/questions/label", {"categories": ["positive", "negative"]})
        assert alerted(service, project) == [("fault", "unscored")]

    def test_a_source_that_keeps_failing(self, service, project):
        with service.runtime.database.write() as connection:
            faults.report(connection, projects.get(connection, "reviews").id, "source 1", "It refuses us.", clock.now())
        assert alerted(service, project) == [("fault", "source 1")]


def test_where_all_are_alike_the_projects_alert_ranks_nobody(service, project):
    assert alerted(service, project, Team(8).label(1500, 0.35)) == [("project",)]
    assert service.all(f"{project}/alerts")[0]["worst_raters"] == []


def gold_for(service, project, team, items):
    service.ok("PUT", f"{project}/raters/truth", {"role": "gold"})
    return [(item, "truth", team.truth[item]) for item in items]


def test_a_rater_is_not_blamed_when_sparse_gold_shows_that_the_others_have_just_drifted(service, project):
    team = Team(3, shares=(0.3, 0.3, 0.4))
    before, lately = team.label(600, 0.95), team.label(120, 0.95)
    drifted = [x | {"value": "positive"} if x["value"] == "neutral" and x["rater"] != "r0" else x for x in lately]
    gold = gold_for(service, project, team, list(team.truth)[::4])
    assert ("rater", "r0") not in alerted(service, project, before + drifted + gold)
    (flag,) = service.all(f"{project}/flags", kind="rater", subject="r0", window="recent")
    assert (flag["status"], "agrees with gold more than the others" in flag["message"]) == ("low", True)


def test_sparse_gold_spares_no_rater_who_has_really_got_worse(service, project):
    team = Team(3)
    labels = team.label(600) + team.label(120, r0=0.05)
    assert alerted(service, project, labels + gold_for(service, project, team, list(team.truth)[::4])) == [
        ("rater", "r0")
    ]


@pytest.mark.parametrize("n_others", [0, 5])
def test_check_items_of_one_category_accuse_only_a_rater_who_fails_them(service, project, n_others):
    team = Team(4, per_item=4)
    labels = team.label(1500, 0.85)
    checks = [item for item, value in team.truth.items() if value == "negative"]
    checks += [item for item in team.truth if item not in checks][:n_others]
    assert alerted(service, project, labels + gold_for(service, project, team, checks)) == []
    for rater in service.all(f"{project}/raters", role="human"):
        assert (rater["gold"]["status"], "nearly all one answer" in rater["gold"]["reason"]) == ("insufficient", True)
    service.score(project, [(item, "lazy", "positive" if n % 3 else "negative") for n, item in enumerate(checks)])
    flags = service.all(f"{project}/flags", status="confirmed")
    assert [flag["subject"] for flag in flags if flag["against_gold"]] == [["lazy"]]


def own_queue(labels):
    return [x | {"item": f"new {x['item']}", "rater": f"new {x['rater']}"} for x in labels]


@pytest.mark.parametrize(("size", "per_item"), [(3, 3), (4, 2)])
def test_a_group_who_all_disagree_with_each_other_get_one_alert(service, project, size, per_item):
    group = Team(size, per_item=per_item, seed=2, days_ago=2)
    labels = Team(5).label(3000, 0.85) + own_queue(group.label(400, 0.05))
    ((kind, *names),) = alerted(service, project, labels)
    assert (kind, {name[:3] for name in names}) == ("pair", {"new"})
    assert f"new r{size - 1} all agree poorly with each other" in service.all(f"{project}/alerts")[0]["message"]
    worse_still = [x for x in own_queue(group.label(300, 0)) if x["rater"] != names[0]]
    assert alerted(service, project, worse_still) == [(kind, *names)]


@pytest.mark.parametrize("shares", [(0.5, 0.3, 0.2), (0.1,) * 10])
def test_newcomers_who_always_label_by_three_are_not_taken_for_tie_breaks(service, project, shares, monkeypatch):
    monkeypatch.setattr(Team, "CATEGORIES", "abcdefghij")
    newcomers = own_queue(Team(3, shares=shares, seed=2).label(150, 0.05, r2=0))
    in_turn = [x | {"labeled_at": x["labeled_at"][:19] + f".{x['rater'][-1]}Z"} for x in newcomers]
    labels = Team(5, per_item=2, shares=shares).label(1350, 0.85) + in_turn
    scores = service.score(project, labels)
    assert (scores["n_labels"], scores["status"]) == (len(labels), "ok")


def test_gold_of_one_category_does_not_clear_a_rater_who_always_gives_that_answer(service, project):
    team = Team(5, per_item=5)
    labels = [x | {"value": "positive"} if x["rater"] == "r0" else x for x in team.label(200)]
    checks = [item for item, value in team.truth.items() if value == "positive"]
    assert alerted(service, project, labels + gold_for(service, project, team, checks)) == [("rater", "r0")]


@pytest.mark.parametrize(("n_bad", "answers"), [(0, "ok ok bad"), (16, "ok")], ids=["a third wrong", "always ok"])
def test_one_sided_gold_still_finds_poor_raters_who_work_alone(service, project, n_bad, answers):
    service.ok("PUT", f"{project}/raters/truth", {"role": "gold"})
    gold = ["bad" if n < n_bad else "ok" for n in range(400)]
    labels = [(f"check {n}", "truth", value) for n, value in enumerate(gold)]
    labels += [(f"check {n}", "poor", value) for n, value in zip(range(400), cycle(answers.split()))]
    labels += [(f"own {n}", "poor", value) for n, value in enumerate(["ok", "bad"] * 200)]
    assert alerted(service, project, labels) == [("rater", "poor")]


def test_those_who_agree_within_a_divided_group_are_not_said_to_disagree(service, project):
    swapped = {"positive": "negative", "negative": "positive", "neutral": "neutral"}
    labels = Team(4, per_item=4, seed=2, days_ago=2).label(150, 0.95)
    group = own_queue(x | {"value": swapped[x["value"]]} if x["rater"] > "r1" else x for x in labels)
    service.score(project, Team(5).label(3000, 0.85) + group)
    (alert,) = service.all(f"{project}/alerts", resolved=False)
    assert "some do agree well: new r0 with new r1" in alert["message"]

    bystander = next(name for name in alert["group"] if name not in alert["subject"])
    service.ok("DELETE", f"{project}/raters/{bystander}")
    assert bystander not in repr(service.all(f"{project}/alerts"))


def test_a_few_misses_on_a_few_check_items_accuse_nobody(service, project):
    team = Team(3)
    labels = team.label(300, 0.9)
    checks = [item for item, value in team.truth.items() if value == "positive"][:24]
    unlucky = [(item, "r0", "neutral") for item in checks[:8]]
    assert alerted(service, project, labels + unlucky + gold_for(service, project, team, checks)) == []


def test_healthy_raters_whose_few_judged_pairs_are_unlucky_make_no_group(service, project):
    meet = [("r0", "r1"), ("r1", "r2"), ("r0", "r2")]
    table = [[2, 9], [9, 2]]
    unlucky = [
        (f"{a}{b}{item}", rater, value)
        for a, b in meet
        for item, rater, value in from_table(table, Team.CATEGORIES, (a, b))
    ]
    elsewhere = [x for x in Team(30, per_item=2).label(3000, 0.9) if x["rater"] not in ("r0", "r1", "r2")]
    partners = [
        (f"x{n}", rater, Team.CATEGORIES[n % 2]) for n in range(1200) for rater in (f"r{n // 2 % 3}", f"p{n // 12}")
    ]
    assert alerted(service, project, unlucky + elsewhere + partners) == []


@pytest.mark.both_databases
class TestOneConfusion:
    """The raters toss a coin between "b" and "c", and are otherwise good."""

    @pytest.fixture
    def team(self, monkeypatch):
        monkeypatch.setattr(Team, "CATEGORIES", "abcde")
        return Team(5, shares=(0.3, 0.25, 0.25, 0.1, 0.1))

    def confused(self, labels, between="bc"):
        tosses = np.random.default_rng(len(labels)).choice(list(between), len(labels))
        return [x | {"value": toss} if x["value"] in between else x for x, toss in zip(labels, tosses, strict=True)]

    def kinds_ever(self, service, project):
        return [alert["kind"] for alert in service.all(f"{project}/alerts")]

    @pytest.mark.parametrize("form", ["five raters", "two raters", "gold", "multi-label"])
    def test_is_one_alert_when_a_category_is_confirmed_before_the_project(self, service, project, team, form):
        if form == "two raters":
            team.size = team.per_item = 2
        team.shares = (0.5, 0.1, 0.1, 0.15, 0.15)
        for n_items in (200, 400, 1500):
            labels = self.confused(team.label(n_items, 0.85))
            if form == "multi-label":
                labels = [x | {"value": [x["value"]]} for x in labels]
            gold = gold_for(service, project, team, list(team.truth)) if form == "gold" and n_items > 400 else []
            service.score(project, labels + gold)
            if n_items == 400:
                team.shares = (0.1, 0.4, 0.4, 0.05, 0.05)
        confirmed = {(flag["kind"], *flag["subject"]) for flag in service.all(f"{project}/flags", status="confirmed")}
        assert {("project",), ("category", "b"), ("category", "c")} <= confirmed
        assert self.kinds_ever(service, project) == ["category"]

    def test_is_one_alert_as_labels_come_in(self, service, project, team):
        for n_items in (20, 20, 20, 40, 100, 200, 400, 1600):
            service.score(project, self.confused(team.label(n_items, 0.8)))
        assert service.ok("GET", f"{project}/scores")["status"] == "confirmed"
        assert len(self.kinds_ever(service, project)) == 1

    def test_is_one_alert_when_all_are_confirmed_at_once(self, service, project, team):
        assert alerted(service, project, self.confused(team.label(2000, 0.8))) == [("project",)]

    def test_hides_no_second_confusion(self, service, project, team):
        team.shares = (0.6, 0.1, 0.1, 0.1, 0.1)
        alerts = alerted(service, project, self.confused(self.confused(team.label(1000, 0.98)), "de"))
        assert [name in "bc" for _, name in alerts] == [True, False]

    def test_hides_no_later_fall_of_the_whole_team(self, service, project, team):
        team.shares = (0.5, 0.1, 0.1, 0.15, 0.15)
        service.score(project, self.confused(team.label(600, 0.85)))
        service.score(project, self.confused(team.label(150, 0.2)))
        assert self.kinds_ever(service, project) == ["project", "category"]

    def test_two_tags_that_fail_separately_are_not_taken_for_one(self, service, project, team):
        rng = np.random.default_rng(1)
        labels = [x | {"value": [x["value"], *(tag for tag in "xy" if rng.random() < 0.1)]} for x in team.label(600, 1)]
        assert alerted(service, project, labels) == [("category", "x"), ("category", "y")]
