"""The suppression rules, on plain records. The rows follow the table in docs/alerts.md."""

from typing import get_args

import pytest

from kappawatch.alerting.causes import Candidate, RuleName, triage
from kappawatch.alerting.identity import Identity
from kappawatch.scoring.messages.alerts import WHY_NO_ALERT


def subject(text):
    """Such as "pair ana ben", or "rater ana gold" for a rater against gold."""
    kind, *names = text.removesuffix(" gold").split()
    return Identity("label", kind, tuple(names), text.endswith(" gold"))


def flag(text, **facts):
    return Candidate(subject(text), **facts)


ALERT = None
GROUP = {"group": frozenset({"ana", "ben", "cy"}), "low_with_others": True, "stands_for_group": True}

NEGLECT = {"due_to_neglect": frozenset({subject("neglect ana x")})}

# The open alerts, and each candidate with the rule that suppresses it and the alert that covers it.
CASES = {
    "a slice or two teams explain their symptoms, and the slices that overlap them": [
        [],
        (flag("slice language ja"), ALERT),
        (flag("slice source web", due_to_subset=subject("slice language ja")), ("hard_slice", "slice language ja")),
        (flag("project", due_to_subset=subject("slice language ja")), ("hard_slice", "slice language ja")),
        (flag("team acme bolt"), ALERT),
        (flag("neglect ana x", due_to_subset=subject("team acme bolt")), ("low_teams", "team acme bolt")),
        (flag("category y", teams_may_differ=True), ("teams_may_differ", None)),
        (flag("slice batch 7", due_to_one_low_rater=True), ("one_low_rater", None)),
    ],
    "extra attention to a suspect raises no alert on anyone else": [
        [],
        (flag("rater ana"), ALERT),
        (flag("project", due_to_extra_overlap=True), ("extra_overlap", None)),
        (flag("rater ben", due_to_extra_overlap=True), ("extra_overlap", None)),
        (flag("category x", due_to_extra_overlap=True), ("extra_overlap", None)),
    ],
    "one rater who neglects a category explains what fails by that alone": [
        [],
        (flag("neglect ana x"), ALERT),
        (flag("category x", **NEGLECT), ("neglected_category", "neglect ana x")),
        (flag("pair ana ben", **NEGLECT), ("neglected_category", "neglect ana x")),
    ],
    "an open alert for neglect explains the rater and the project too": [
        ["neglect ana x"],
        (flag("rater ana", **NEGLECT), ("neglected_category", "neglect ana x")),
        (flag("project", **NEGLECT), ("neglected_category", "neglect ana x")),
    ],
    "neglect follows from a poor rater, and from a category that fails with several": [
        [],
        (flag("rater ana", **NEGLECT), ALERT),
        (flag("neglect ana x"), ("poor_rater", "rater ana")),
        (flag("category y"), ALERT),
        (flag("neglect ben y", is_shared=True), ("failing_category", "category y")),
        (flag("neglect cy z", is_shared=True), ALERT),
    ],
    "a poor rater explains their pairs, partners, categories, gold score and the project": [
        [],
        (flag("rater ana"), ALERT),
        (flag("project", due_to_poor_raters=True), ("poor_rater", "rater ana")),
        (flag("pair ana ben"), ("poor_rater", "rater ana")),
        (flag("rater ben", confirmed=False, due_to_poor_raters=True), ("poor_rater", "rater ana")),
        (flag("category x", due_to_poor_raters=True), ("poor_rater", "rater ana")),
        (flag("rater ana gold"), ("poor_rater", "rater ana")),
        (flag("category y"), ALERT),
        (flag("rater cy gold"), ALERT),
    ],
    "so does one whose alert is only still open": [
        ["rater ana"],
        (flag("pair ana ben"), ("poor_rater", "rater ana")),
    ],
    "an alert against gold explains no pair": [["rater ana gold"], (flag("pair ana ben"), ALERT)],
    "two poor raters make a low project": [
        [],
        (flag("project", due_to_poor_raters=True), ALERT),
        (flag("rater ana"), ("low_project", "project")),
        (flag("rater ben"), ("low_project", "project")),
    ],
    "a low project covers all but news and what is worse than its humans": [
        [],
        (flag("project"), ALERT),
        (flag("pair ana ben"), ("low_project", "project")),
        (flag("category x", worse_than_the_rest=True), ("low_project", "project")),
        (flag("rater ana"), ("low_project", "project")),
        (flag("rater ben gold"), ("low_project", "project")),
        (flag("rater cy", window="recent", is_news=True), ALERT),
        (flag("model fair"), ("like_the_rest", "project")),
        (flag("model poor", worse_than_the_rest=True), ALERT),
        (flag("model fair gold"), ALERT),
    ],
    "a project alert that is only still open covers pairs and categories, and no rater": [
        ["project"],
        (flag("pair ben cy"), ("low_project", "project")),
        (flag("category x"), ("low_project", "project")),
        (flag("rater ana"), ALERT),
    ],
    "a pair stands for itself unless one of the two is low with others": [
        [],
        (flag("pair ana ben"), ALERT),
        (flag("pair cy dee", low_with_others=True), ("low_with_others", None)),
    ],
    "the worst pair stands for a group": [
        [],
        (flag("pair ana ben", score=0.2, **GROUP), ("same_group", "pair ben cy")),
        (flag("pair ben cy", score=0.1, **GROUP), ALERT),
    ],
    "a group keeps the alert that it has": [
        ["pair ana ben"],
        (flag("pair ben cy", **GROUP), ("same_group", "pair ana ben")),
    ],
    "a category of a flagged project must be clearly worse than it": [
        [],
        (flag("category x", project_is_flagged=True), ("like_the_rest", None)),
        (flag("category y", project_is_flagged=True, worse_than_the_rest=True), ALERT),
        (flag("model fair", project_is_flagged=True), ("like_the_rest", None)),
    ],
    "a model falls away from good humans": [[], (flag("model m"), ALERT)],
    "of two categories that are confused, the worse has the alert": [
        [],
        (flag("category x", score=0.4, confused_with="y"), ("same_confusion", "category y")),
        (flag("category y", score=0.3, confused_with="x"), ALERT),
        (flag("category z"), ALERT),
    ],
    "a confusion that has an alert stands in for the project": [
        ["category x"],
        (flag("category y", confused_with="x"), ("same_confusion", "category x")),
        (flag("project", due_to_confusion_of="x"), ("same_confusion", "category x")),
        (flag("pair ben cy", due_to_confusion_of="x", **GROUP), ("same_confusion", "category x")),
        (flag("rater ben gold", due_to_confusion_of="x"), ("same_confusion", "category x")),
        (flag("rater dee", due_to_confusion_of="x"), ALERT),
    ],
    "but not for a project that is low without it": [["category x"], (flag("project"), ALERT)],
    "nor for gold in a project that is fine": [
        ["category x"],
        (flag("rater ana gold", due_to_confusion_of="x"), ALERT),
    ],
    "an old window raises nothing and explains nothing": [
        [],
        *(
            (flag(text, window="recent", is_old=True), ("old_window", None))
            for text in (
                "project",
                "rater ana",
                "pair cy dee",
                "category x",
                "model m",
                "rater cy gold",
                "model m gold",
            )
        ),
        (flag("pair ana ben"), ALERT),
    ],
}
TEAMS_OF_TWO = {
    "the pair stands for the project, and gold may tell who is at fault": [
        [],
        (flag("project"), ("team_of_two", "pair ana ben")),
        (flag("pair ana ben"), ALERT),
        (flag("rater ben", confirmed=False), ("team_of_two", "pair ana ben")),
        (flag("category x"), ("low_project", "pair ana ben")),
        (flag("rater ana gold"), ALERT),
    ],
    "the project alerts where the pair has a kinder threshold": [[], (flag("project"), ALERT)],
    "a confusion that has an alert stands in for the pair": [
        ["category x"],
        (flag("pair ana ben", due_to_confusion_of="x"), ("same_confusion", "category x")),
        (flag("project", due_to_confusion_of="x"), ("same_confusion", "category x")),
    ],
}


@pytest.mark.parametrize("order", [1, -1], ids=["as listed", "reversed"])
@pytest.mark.parametrize("name", CASES | TEAMS_OF_TWO)
def test_triage(name, order):
    open_alerts, *rows = (CASES | TEAMS_OF_TWO)[name]
    candidates = [candidate for candidate, _ in rows][::order]
    decided = triage(candidates, [subject(text) for text in open_alerts], is_team_of_two=name in TEAMS_OF_TWO)
    assert dict(decided) == {candidate: why and (why[0], why[1] and subject(why[1])) for candidate, why in rows}


def test_the_recent_window_comes_first_so_that_it_words_the_alert():
    decided = triage([flag("rater ana"), flag("rater ana", window="recent")], [])
    assert [candidate.window for candidate, _ in decided] == ["recent", "all"]


def test_every_rule_has_a_case_and_an_explanation():
    tested = {why[0] for _, *rows in (CASES | TEAMS_OF_TWO).values() for _, why in rows if why}
    assert tested == set(WHY_NO_ALERT) == set(get_args(RuleName))
