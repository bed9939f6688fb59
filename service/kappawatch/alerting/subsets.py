"""Finds the slices and teams that are candidates for an alert, and the other candidates that are their symptoms."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from kappawatch.alerting.causes import Candidate, poor_raters
from kappawatch.alerting.identity import Identity
from kappawatch.alerting.recency import Recency
from kappawatch.alerting.standing import is_lifted, persists, share_to_take_over, standing_of
from kappawatch.domain.policy import SUBSET_KINDS, Window
from kappawatch.scoring.labels.selection import ScoredLabels
from kappawatch.scoring.results import Status
from kappawatch.scoring.verdicts.subsets import SubsetSubjects
from kappawatch.scoring.verdicts.window import QuestionVerdicts, WindowVerdicts, judge
from kappawatch.stats.caching import cached_property

_SEVERITY: dict[Status, int] = {"ok": 0, "insufficient": 1, "low": 1, "confirmed": 2}


def _is_suspect(verdicts: QuestionVerdicts, subset: Candidate) -> bool:
    """Return whether a slice or a team still seems to stand out. Fewer labels alone could make it unconfirmed."""
    subjects = _subsets_of(verdicts[subset.window], subset.identity.kind)
    return subjects.find(list(subset.identity.subject)) in subjects.suspects


def _subsets_of(verdicts: WindowVerdicts, kind: str) -> SubsetSubjects:
    return verdicts.slices if kind == "slice" else verdicts.teams


class SubsetCauses:
    """One question's slices and teams, as possible causes of its other candidates and open alerts."""

    def __init__(
        self, verdicts: QuestionVerdicts, others: Sequence[Candidate], open_alerts: Sequence[Identity], recency: Recency
    ) -> None:
        self._verdicts = verdicts
        self._others = others
        self._open = [alert for alert in open_alerts if alert.kind in SUBSET_KINDS]
        self._poor = [verdicts["all"].source.rater_codes[name] for name in poor_raters(others, open_alerts)]
        self._recency = recency
        self._all_time = verdicts["recent"].window.all_time
        self._what_ifs: dict[frozenset[Identity], QuestionVerdicts] = {}

    def candidates(self) -> list[Candidate]:
        """Return the other candidates, each with the subset that it is due to, and those of slices and teams."""
        own, has_causes = self._all_time("subset candidates", lambda: (self._own, bool(self._causes)))
        others = [self._with_cause(each) for each in self._others] if has_causes else list(self._others)
        splits = self._all_time("splits of teams", self._splits)
        others = [self._with_split(each, splits) for each in others]
        # One that is not confirmed itself raises an alert only in place of a symptom that is.
        needed = {each.due_to_subset for each in others}
        return others + [each for each in own if each.identity in needed or self._alerts_by_itself(each)]

    def _with_cause(self, candidate: Candidate) -> Candidate:
        fact = "due to subset", candidate.identity, candidate.window, candidate.confirmed
        return replace(candidate, due_to_subset=self._all_time(fact, lambda: self._cause_of(candidate)))

    def _splits(self) -> dict[tuple[str, str | None], Identity | None]:
        """Return the categories on which teams seem to part, each with None and with either team.

        The value is the alert that will tell of it, or None while the evidence for one is still lacking.
        """
        splits: dict[tuple[str, str | None], Identity | None] = {}
        alert_of = {each.identity: each.due_to_subset or each.identity for each in self._own}
        for window in self._verdicts.values():
            for index, split in window.teams.splits.items():
                identity = self._identity(window.teams, index)
                alert = identity if identity in self._open else alert_of.get(identity)
                for team in (None, *identity.subject):
                    splits[split.name, team] = splits.get((split.name, team)) or (
                        alert if alert in self._causes else None
                    )
        return splits

    def _with_split(self, candidate: Candidate, splits: Mapping[tuple[str, str | None], Identity | None]) -> Candidate:
        """Return the candidate, marked if it is about a category on which teams part: the rater's, if it names one."""
        kind, subject = candidate.identity.kind, candidate.identity.subject
        if candidate.due_to_subset or kind not in ("category", "neglect"):
            return candidate
        source = self._verdicts["all"].source
        team = source.raters[source.rater_codes[subject[0]]].team or "" if kind == "neglect" else None
        if (subject[-1], team) not in splits:
            return candidate
        return replace(candidate, due_to_subset=splits[subject[-1], team], teams_may_differ=True)

    def successor_of(self, alert: Identity) -> Identity | None:
        """Return the slice or teams whose alert takes the place of this open one, or None.

        That takes more than it does to hold a new alert back, so that the two cannot take turns.
        """
        if not self._causes or alert.kind in (*SUBSET_KINDS, "rater", "model") or self._project_is_a_cause:
            return None
        statuses = {window: standing_of(verdicts, alert).status for window, verdicts in self._verdicts.items()}
        # A recent window is `low` now and then by chance, and that needs no explaining.
        failing = [
            window for window, status in statuses.items() if status == "confirmed" or (status, window) == ("low", "all")
        ]
        for causes in self._attempts():
            if failing and all(self._is_lifted(alert, window, causes) for window in failing):
                return causes[0]
        return None

    def _is_lifted(self, alert: Identity, window: Window, causes: Sequence[Identity]) -> bool:
        """Return whether the causes make up most of what a subject lacks to reach its threshold."""
        now = standing_of(self._verdicts[window], alert)
        without = standing_of(self._without(causes)[window], alert)
        if without.status == "confirmed" or not self._may_explain(alert, window, causes):
            return False
        return without.status != "low" or is_lifted(now, without, share_to_take_over(alert, self._verdicts[window]))

    @cached_property
    def _project_is_a_cause(self) -> bool:
        """Whether the project has an alert coming, which will stand for its slices and teams too."""
        projects = (each for each in self._others if each.identity.kind == "project" and not each.is_old)
        return any(self._cause_of(each) is None for each in projects)

    # Slices and teams among themselves

    def _subjects(self, kind: str, window: Window = "all") -> SubsetSubjects:
        return _subsets_of(self._verdicts[window], kind)

    def _index(self, identity: Identity) -> int:
        return self._subjects(identity.kind).subsets.index_of[identity.subject]

    def _identity(self, subjects: SubsetSubjects, index: int) -> Identity:
        return Identity(subjects.source.question.name, subjects.kind, subjects.subsets.names[index])

    def _alerts_by_itself(self, candidate: Candidate) -> bool:
        on_low = self._verdicts["all"].window.policy.alert_on == "low" and candidate.window == "all"
        return candidate.confirmed or on_low

    @cached_property
    def _own(self) -> list[Candidate]:
        """The slices and teams that stand out, each with what explains it."""
        found = [each for kind in SUBSET_KINDS for each in self._explained_within(kind)]
        return self._explained_across(found)

    def _explained_within(self, kind: str) -> Iterator[Candidate]:
        """Yield the candidates of one kind. Those over all labels come first, since they rest on more."""
        settled = [self._index(alert) for alert in self._open if alert.kind == kind]
        for window in self._verdicts:
            subjects = self._subjects(kind, window)
            indices = subjects.clearest_first(np.flatnonzero(subjects.stands_out).tolist())
            found = {index: self._candidate(subjects, index) for index in indices}
            possible = [index for index, each in found.items() if self._may_be_a_cause(each)]
            explanations = subjects.explanations(possible, settled)
            for index, candidate in found.items():
                cause = explanations.get(index, index)
                yield candidate if cause == index else replace(candidate, due_to_subset=self._identity(subjects, cause))
            settled += [index for index, cause in explanations.items() if index == cause and index not in settled]

    def _candidate(self, subjects: SubsetSubjects, index: int) -> Candidate:
        identity, window = self._identity(subjects, index), subjects.window
        statuses = subjects.statuses
        candidate = Candidate(
            identity, window.name, float(statuses.score.value[index]), bool(statuses.confirmed[index])
        )
        if window.is_recent and not self._recency.includes(subjects.last_time(index)):
            return replace(candidate, is_old=True)
        if self._poor and not self._stands_out_without_poor_raters(candidate):
            return replace(candidate, due_to_poor_raters=True)
        rater = subjects.rests_on(index)
        return replace(candidate, due_to_one_low_rater=rater is not None and self._is_low(rater))

    def _is_low(self, rater: int) -> bool:
        windows = self._verdicts.values()
        neglecting = (raters for window in windows for raters in window.neglect.raters_neglecting.values())
        return any(window.humans.statuses.flagged[rater] for window in windows) or any(
            rater in each for each in neglecting
        )

    def _stands_out_without_poor_raters(self, candidate: Candidate) -> bool:
        what_if = self._without_poor_raters[candidate.window]
        subjects = _subsets_of(what_if, candidate.identity.kind)
        index = subjects.find(list(candidate.identity.subject))
        if index is not None and subjects.stands_out[index]:
            return True
        return index in subjects.suspects and persists(candidate.identity, self._verdicts[candidate.window], what_if)

    @cached_property
    def _without_poor_raters(self) -> QuestionVerdicts:
        return judge(self._verdicts["all"].scored.without(self._poor))

    @staticmethod
    def _may_be_a_cause(candidate: Candidate) -> bool:
        explained = candidate.due_to_poor_raters or candidate.due_to_one_low_rater or candidate.due_to_subset
        return not (candidate.is_old or explained)

    def _explained_across(self, found: list[Candidate]) -> list[Candidate]:
        """Return the candidates, with the teams marked that a slice explains, or else the slices that teams explain."""
        free = [each for each in found if self._may_be_a_cause(each)]
        slices, teams = ([each for each in free if each.identity.kind == kind] for kind in SUBSET_KINDS)
        slice_causes, team_causes = (self._leaders(free, kind) for kind in SUBSET_KINDS)
        if not slice_causes or not team_causes:
            return found
        if slices and teams and self._teams_come_first(slices[0], teams[0], slice_causes, team_causes, found):
            symptoms, causes = slices, team_causes
        else:
            symptoms, causes = (teams, slice_causes) if teams else (slices, team_causes)
        what_if = self._without(causes, found)
        explained = {
            each: replace(each, due_to_subset=causes[0])
            for each in symptoms
            if each.identity not in self._open and not _is_suspect(what_if, each)
        }
        return [explained.get(each, each) for each in found]

    def _leaders(self, free: Iterable[Candidate], kind: str) -> list[Identity]:
        identities = dict.fromkeys((*self._open, *(each.identity for each in free)))
        return [each for each in identities if each.kind == kind]

    def _teams_come_first(
        self,
        worst_slice: Candidate,
        worst_teams: Candidate,
        slices: list[Identity],
        teams: list[Identity],
        found: list[Candidate],
    ) -> bool:
        """Return whether teams explain the slice better than it explains them. In doubt, the items are blamed."""
        if (worst_slice.identity in self._open) != (worst_teams.identity in self._open):
            return worst_teams.identity in self._open
        left_of_teams = standing_of(self._without(slices, found)[worst_teams.window], worst_teams.identity).status
        left_of_slice = standing_of(self._without(teams, found)[worst_slice.window], worst_slice.identity).status
        if _SEVERITY[left_of_teams] != _SEVERITY[left_of_slice]:
            return _SEVERITY[left_of_teams] > _SEVERITY[left_of_slice]
        return self._verdicts[worst_teams.window].teams.difference(self._index(worst_teams.identity)) is not None

    # Their symptoms

    @cached_property
    def _causes(self) -> list[Identity]:
        """The slices and teams that have an alert or may get one, the confirmed ones first."""
        free = sorted(filter(self._may_be_a_cause, self._own), key=lambda each: not each.confirmed)
        return list(dict.fromkeys((*self._open, *(each.identity for each in free))))

    def _attempts(self) -> Iterator[list[Identity]]:
        """Yield the sets of causes by which to try to explain a symptom: those of each kind, and then both."""
        by_kind = [own for kind in SUBSET_KINDS if (own := [each for each in self._causes if each.kind == kind])]
        yield from by_kind
        if len(by_kind) > 1:
            yield self._causes

    def _cause_of(self, candidate: Candidate) -> Identity | None:
        identity = candidate.identity
        is_poor_rater = identity.kind == "rater" and not identity.against_gold and candidate.confirmed
        is_poor_model = identity.kind == "model" and (identity.against_gold or candidate.worse_than_the_rest)
        if candidate.is_old or is_poor_rater or is_poor_model:
            return None
        cleared = ("ok", "insufficient", "low") if candidate.confirmed else ("ok", "insufficient")
        for causes in self._attempts():
            status = standing_of(self._without(causes)[candidate.window], identity).status
            if status in cleared and self._may_explain(identity, candidate.window, causes):
                return causes[0]
        return None

    def _may_explain(self, symptom: Identity, window: Window, causes: Sequence[Identity]) -> bool:
        """Return whether these causes may stand for a symptom. Several slices that make up most of a project cannot."""
        if persists(symptom, self._verdicts[window], self._without(causes)[window]):
            return False
        slices = [self._index(each) for each in causes if each.kind == "slice"]
        if symptom.kind != "project" or len(slices) < 2:
            return True
        subsets = self._subjects("slice").subsets
        items = subsets.item[np.concatenate([subsets.members(index) for index in slices])]
        return bool(np.isin(self._verdicts[window].window.pairable.pairable_items, items).mean() < 0.5)

    def _without(self, causes: Collection[Identity], found: Iterable[Candidate] | None = None) -> QuestionVerdicts:
        """Return the verdicts that there would be without these causes, and the pairings of teams that they explain."""
        related = (each for each in (self._own if found is None else found) if each.identity.kind == "team")
        gone = frozenset([*causes, *(each.identity for each in related if _is_due_to_teams(each, causes))])
        if gone not in self._what_ifs:
            scored = self._verdicts["all"].scored
            mask = scored.mask.copy()
            for kind in SUBSET_KINDS:
                mask &= self._subjects(kind).labels_without(
                    sorted(self._index(each) for each in gone if each.kind == kind)
                )
            self._what_ifs[gone] = judge(ScoredLabels.of(scored.source, mask, scored.note, scored.design_fault))
        return self._what_ifs[gone]


def _is_due_to_teams(candidate: Candidate, causes: Collection[Identity]) -> bool:
    cause = candidate.due_to_subset
    return cause is not None and cause.kind == "team" and cause in causes
