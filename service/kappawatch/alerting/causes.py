"""Alert triage: which candidates are causes, and which are symptoms. Plain logic, with no SQL and no labels.

A candidate raises an alert unless a rule suppresses it. `_RULES` lists the rules for each kind of subject, as the
table in `docs/alerts.md` does.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from kappawatch.alerting.identity import Identity
from kappawatch.domain.policy import SUBSET_KINDS, Window

RuleName = Literal[
    "old_window", "team_of_two", "low_project", "poor_rater", "same_confusion", "same_group", "low_with_others",
    "like_the_rest", "neglected_category", "failing_category", "hard_slice", "low_teams", "one_low_rater",
    "teams_may_differ", "extra_overlap",
]  # fmt: skip


@dataclass(frozen=True)
class Candidate:
    """A flag with enough evidence for an alert, and the facts about it that the rules go by."""

    identity: Identity
    window: Window = "all"
    score: float = 0
    confirmed: bool = True  # with `alert_on: low` it need not be
    is_old: bool = False  # its recent window has had no label lately
    due_to_poor_raters: bool = False  # it would be no candidate without their labels
    due_to_confusion_of: str | None = None  # nor without the confusions that have alerts, above all this category's
    project_is_flagged: bool = False  # in the same window
    worse_than_the_rest: bool = False  # a category than the project, or a model than a human
    is_news: bool = False  # a rater has just got worse, or is poor while the rest are now fine
    confused_with: str | None = None  # a category and this other one fail only by being confused with each other
    low_with_others: bool = False  # one of a pair is low with their other partners too
    group: frozenset[str] = frozenset()  # the raters who are linked to both of a pair by low pairs
    stands_for_group: bool = False  # both of a pair are low with the others in their group
    due_to_neglect: frozenset[Identity] = frozenset()  # it would be no candidate without what these raters miss
    is_shared: bool = False  # other raters neglect the same category
    due_to_subset: Identity | None = None  # it would be no candidate without this slice, or these teams
    teams_may_differ: bool = False  # on the category that it is about
    due_to_one_low_rater: bool = False  # a slice or team rests on one rater, who is low though not yet confirmed
    due_to_extra_overlap: bool = False  # it would be none if all raters' items got a second label equally often


class Suppression(NamedTuple):
    rule: RuleName
    covered_by: Identity | None = None  # the alert that tells of its cause, if there is one


def triage(
    candidates: Sequence[Candidate], open_alerts: Sequence[Identity], *, is_team_of_two: bool = False
) -> list[tuple[Candidate, Suppression | None]]:
    """Return one question's candidates in the order of their alerts, each with what suppresses it, if anything."""
    situation = _Situation(is_team_of_two, poor_raters(candidates, open_alerts), list(open_alerts))
    decisions = []
    for candidate in sorted(candidates, key=situation.place_of):
        identity = candidate.identity
        rules = _RULES[identity.kind, identity.against_gold]
        suppression = next(filter(None, (rule(candidate, situation) for rule in rules)), None)
        situation.record(identity, suppression)
        decisions.append((candidate, suppression))
    return decisions


def poor_raters(candidates: Iterable[Candidate], open_alerts: Iterable[Identity]) -> dict[str, Identity]:
    """Return by name the humans who are clearly worse than the others, or have an open alert for that."""
    confirmed = [each.identity for each in candidates if each.confirmed and not each.is_old]
    return {each.subject[0]: each for each in (*open_alerts, *confirmed) if _is_rater(each)}


def _is_rater(identity: Identity) -> bool:
    return identity.kind == "rater" and not identity.against_gold


@dataclass
class _Situation:
    """What has been decided so far, which the rules for later candidates go by."""

    is_team_of_two: bool
    poor_raters: dict[str, Identity]
    open_alerts: list[Identity]
    raised: list[Identity] = field(default_factory=list)
    low_team: Identity | None = None  # the team's alert, if the team is a cause just now
    team_is_confused: bool = False  # it is low, but only by a confusion that has an alert

    def place_of(self, candidate: Candidate) -> tuple[int, bool, float]:
        """Return a sort key: possible causes before their symptoms, and the recent window first, as it says more."""
        identity, later = candidate.identity, candidate.window == "all"
        if identity.kind == "pair":
            return (0 if self.is_team_of_two else 3), later, candidate.score
        if identity.kind == "project":
            return 1, later, 0
        if _is_rater(identity):
            return 2, later, 0
        if identity.kind == "neglect" and not candidate.is_shared:
            return 2, True, 1
        if identity.kind in SUBSET_KINDS:
            return 2, True, 2
        if identity.kind == "category":
            return 4, later, candidate.score
        return 5, later, 0

    def record(self, identity: Identity, suppression: Suppression | None) -> None:
        if suppression is None:
            self.raised.append(identity)
        if not self.is_team(identity):
            return
        if suppression is None:
            self.low_team = self.low_team or identity
        elif suppression.rule == "same_confusion":
            self.team_is_confused = True

    def is_team(self, identity: Identity) -> bool:
        return identity.kind == "project" or (identity.kind == "pair" and self.is_team_of_two)

    @property
    def team_alert(self) -> Identity | None:
        """The team's alert, also where it is only still open."""
        return self.low_team or next(filter(self.is_team, self.open_alerts), None)

    def alerts_on(self, kind: str) -> list[Identity]:
        return [each for each in (*self.open_alerts, *self.raised) if each.kind == kind]


def _old_window(candidate: Candidate, situation: _Situation) -> Suppression | None:
    return Suppression("old_window") if candidate.is_old else None


def _project_is_the_pair(project: Candidate, situation: _Situation) -> Suppression | None:
    team = situation.low_team
    return Suppression("team_of_two", team) if team and team.kind == "pair" else None


def _one_of_a_team_of_two(rater: Candidate, situation: _Situation) -> Suppression | None:
    return Suppression("team_of_two", situation.team_alert) if situation.is_team_of_two else None


def _project_has_an_alert(candidate: Candidate, situation: _Situation) -> Suppression | None:
    if situation.is_team(candidate.identity) or situation.team_alert is None:
        return None
    return Suppression("low_project", situation.team_alert)


def _project_is_low(rater: Candidate, situation: _Situation) -> Suppression | None:
    """The project's alert ranks its poor raters. In a team of two, only gold can tell which is at fault."""
    if situation.low_team is None or rater.is_news or situation.is_team_of_two:
        return None
    return Suppression("low_project", situation.low_team)


def _one_rater_explains_the_project(project: Candidate, situation: _Situation) -> Suppression | None:
    if situation.is_team_of_two or len(situation.poor_raters) != 1:
        return None
    return _poor_raters_explain_it(project, situation)


def _poor_raters_explain_it(candidate: Candidate, situation: _Situation) -> Suppression | None:
    if not candidate.due_to_poor_raters:
        return None
    return Suppression("poor_rater", next(iter(situation.poor_raters.values())))


def _partner_of_a_poor_rater(rater: Candidate, situation: _Situation) -> Suppression | None:
    return None if rater.confirmed else _poor_raters_explain_it(rater, situation)


def _names_a_poor_rater(candidate: Candidate, situation: _Situation) -> Suppression | None:
    poor = [name for name in candidate.identity.subject if name in situation.poor_raters]
    if not poor or situation.is_team(candidate.identity):
        return None
    return Suppression("poor_rater", situation.poor_raters[poor[0]])


def _confusion_explains_it(candidate: Candidate, situation: _Situation) -> Suppression | None:
    """A category's alert that came first stands in for the team's, and covers what that would have covered."""
    if candidate.due_to_confusion_of is None or situation.team_alert:
        return None
    if not (situation.is_team(candidate.identity) or situation.team_is_confused):
        return None
    if _is_rater(candidate.identity) and candidate.confirmed:  # unlike the project's alert, a category's names no rater
        return None
    return Suppression("same_confusion", _category(candidate, candidate.due_to_confusion_of))


def _other_half_of_a_confusion(category: Candidate, situation: _Situation) -> Suppression | None:
    if category.confused_with is None:
        return None
    other = _category(category, category.confused_with)
    return Suppression("same_confusion", other) if other in situation.alerts_on("category") else None


def _category(beside: Candidate, name: str) -> Identity:
    return Identity(beside.identity.question, "category", (name,))


def _neglect_explains_it(candidate: Candidate, situation: _Situation) -> Suppression | None:
    causes = [alert for alert in situation.alerts_on("neglect") if alert in candidate.due_to_neglect]
    return Suppression("neglected_category", causes[0]) if causes else None


def _neglect_by_a_poor_rater(neglect: Candidate, situation: _Situation) -> Suppression | None:
    rater, _ = neglect.identity.subject
    return Suppression("poor_rater", situation.poor_raters[rater]) if rater in situation.poor_raters else None


def _neglected_category_has_an_alert(neglect: Candidate, situation: _Situation) -> Suppression | None:
    _, name = neglect.identity.subject
    category = _category(neglect, name)
    return Suppression("failing_category", category) if category in situation.alerts_on("category") else None


def _subset_explains_it(candidate: Candidate, situation: _Situation) -> Suppression | None:
    cause = candidate.due_to_subset
    if cause is None:
        return Suppression("teams_may_differ") if candidate.teams_may_differ else None
    return Suppression("hard_slice" if cause.kind == "slice" else "low_teams", cause)


def _rests_on_one_low_rater(subset: Candidate, situation: _Situation) -> Suppression | None:
    return Suppression("one_low_rater") if subset.due_to_one_low_rater else None


def _extra_overlap_explains_it(candidate: Candidate, situation: _Situation) -> Suppression | None:
    return Suppression("extra_overlap") if candidate.due_to_extra_overlap else None


def _group_has_an_alert(pair: Candidate, situation: _Situation) -> Suppression | None:
    if situation.is_team_of_two:
        return None
    for alert in (*situation.alerts_on("pair"), *situation.poor_raters.values()):
        if not pair.group.isdisjoint(alert.subject):
            return Suppression("same_group", alert)
    return None


def _low_with_others(pair: Candidate, situation: _Situation) -> Suppression | None:
    if situation.is_team_of_two or pair.stands_for_group:
        return None
    return Suppression("low_with_others") if pair.low_with_others else None


def _first_sign_of_a_low_project(category: Candidate, situation: _Situation) -> Suppression | None:
    return Suppression("like_the_rest") if category.project_is_flagged and not category.worse_than_the_rest else None


def _as_good_as_low_humans(model: Candidate, situation: _Situation) -> Suppression | None:
    """No model can agree well with humans who do not agree with each other."""
    if model.worse_than_the_rest or not (situation.low_team or model.project_is_flagged):
        return None
    return Suppression("like_the_rest", situation.team_alert)


_SUBSET_RULES: list[Callable[[Candidate, _Situation], Suppression | None]] = [
    _old_window, _project_has_an_alert, _poor_raters_explain_it, _rests_on_one_low_rater, _subset_explains_it,
]  # fmt: skip
# By kind of subject, and whether it is judged against gold. The first rule that applies is given as the reason.
_RULES: dict[tuple[str, bool], list[Callable[[Candidate, _Situation], Suppression | None]]] = {
    ("project", False): [
        _old_window, _project_is_the_pair, _neglect_explains_it, _one_rater_explains_the_project,
        _subset_explains_it, _confusion_explains_it, _extra_overlap_explains_it,
    ],
    ("rater", False): [
        _old_window, _one_of_a_team_of_two, _project_is_low, _neglect_explains_it, _partner_of_a_poor_rater,
        _subset_explains_it, _confusion_explains_it, _extra_overlap_explains_it,
    ],
    ("slice", False): _SUBSET_RULES,
    ("team", False): _SUBSET_RULES,
    ("neglect", False): [
        _old_window, _project_has_an_alert, _neglect_by_a_poor_rater, _subset_explains_it,
        _neglected_category_has_an_alert,
    ],
    ("pair", False): [
        _old_window, _project_has_an_alert, _neglect_explains_it, _names_a_poor_rater, _subset_explains_it,
        _confusion_explains_it, _group_has_an_alert, _low_with_others,
    ],
    ("category", False): [
        _old_window, _project_has_an_alert, _neglect_explains_it, _poor_raters_explain_it, _subset_explains_it,
        _other_half_of_a_confusion, _first_sign_of_a_low_project, _extra_overlap_explains_it,
    ],
    ("model", False): [_old_window, _as_good_as_low_humans, _subset_explains_it],
    ("rater", True): [_old_window, _project_is_low, _names_a_poor_rater, _subset_explains_it, _confusion_explains_it],
    ("model", True): [_old_window],
}  # fmt: skip
