"""Turns a question's verdicts into the plain records that triage goes by."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from kappawatch.alerting.causes import Candidate, poor_raters
from kappawatch.alerting.identity import Identity
from kappawatch.alerting.recency import Recency
from kappawatch.alerting.standing import persists
from kappawatch.scoring.labels import attention
from kappawatch.scoring.verdicts import confusions
from kappawatch.scoring.verdicts.project import PROJECT
from kappawatch.scoring.verdicts.subjects import Subjects
from kappawatch.scoring.verdicts.window import QuestionVerdicts, WindowVerdicts, judge
from kappawatch.stats.caching import cached_property


def find(verdicts: QuestionVerdicts, open_alerts: Sequence[Identity], recency: Recency) -> list[Candidate]:
    """Return the candidates of both windows, given the question's open alerts.

    A recent pass gets those over all labels as the last whole pass found them.
    """
    everything, recent = verdicts["all"], verdicts["recent"]
    all_time = recent.window.all_time

    def raters_in(window: WindowVerdicts) -> list[Candidate]:
        return [each for _, each in _plain_candidates(window.humans, recency)]

    def candidates_in(window: WindowVerdicts) -> list[Candidate]:
        return list(_WindowFacts(window, poor, failing, groups, recency).candidates())

    raters = [*all_time("rater candidates", lambda: raters_in(everything)), *raters_in(recent)]
    poor = list(poor_raters(raters, open_alerts))
    failing = [alert.subject[0] for alert in open_alerts if alert.kind == "category"]
    groups = _Groups(everything)
    found = [*all_time("candidates", lambda: candidates_in(everything)), *candidates_in(recent)]
    return _with_neglect_behind(found, verdicts, open_alerts, recency)


def _with_neglect_behind(
    found: list[Candidate], verdicts: QuestionVerdicts, open_alerts: Sequence[Identity], recency: Recency
) -> list[Candidate]:
    """Return the candidates, with those marked that would be none but for what neglecting raters miss."""
    lone = [each.identity for each in found if not (each.is_old or each.is_shared)]
    neglects = frozenset(each for each in (*open_alerts, *lone) if each.kind == "neglect")
    if not neglects:
        return found

    @cache
    def what_if() -> dict[str, _WhatIf]:
        subjects = verdicts["all"].neglect
        indices = (subjects.find(list(each.subject)) for each in neglects)
        rest = subjects.without([index for index in indices if index is not None])
        return {name: _WhatIf(verdicts[name], window, recency) for name, window in judge(rest).items()}

    def marked(candidate: Candidate) -> Candidate:
        identity, window = candidate.identity, candidate.window
        if identity.kind not in ("project", "rater", "pair", "category") or identity.against_gold or candidate.is_old:
            return candidate
        # Leaving out some labels also takes away a little evidence, which must not clear an unrelated subject.
        related = frozenset(
            each for each in neglects if identity.kind == "project" or set(each.subject) & set(identity.subject)
        )
        subjects = verdicts[window].subjects(identity.kind)
        is_cleared = bool(related) and verdicts["recent"].window.all_time(
            ("due to neglect", identity, window), lambda: what_if()[window].clears(subjects, identity)
        )
        return replace(candidate, due_to_neglect=related) if is_cleared else candidate

    return [marked(candidate) for candidate in found]


def is_active(subjects: Subjects, index: int, recency: Recency) -> bool:
    """Return whether a subject's window has got a label lately."""
    return recency.includes(subjects.last_time(index))


def _plain_candidates(subjects: Subjects, recency: Recency) -> Iterator[tuple[int, Candidate]]:
    """Yield each candidate with its index, and with only the facts that every kind has."""
    window, statuses = subjects.window, subjects.statuses
    # A healthy recent window is `low` now and then, so it must be confirmed whatever the project chooses.
    on_low = window.policy.alert_on == "low" and not window.is_recent and subjects.kind != "neglect"
    for index in np.flatnonzero(statuses.flagged if on_low else statuses.confirmed).tolist():
        subject = tuple(subjects.names_of(index))
        identity = Identity(window.source.question.name, subjects.kind, subject, subjects.against_gold)
        is_old = window.is_recent and not is_active(subjects, index, recency)
        score = float(statuses.score.value[index])
        yield index, Candidate(identity, window.name, score, bool(statuses.confirmed[index]), is_old)


class _WhatIf:
    """Who would be a candidate with other labels. Each kind of subject is scored when it is first asked about."""

    def __init__(self, actual: WindowVerdicts, verdicts: WindowVerdicts, recency: Recency) -> None:
        self._actual = actual
        self.verdicts = verdicts
        self._recency = recency
        self._candidates: dict[tuple[str, bool], set[Identity]] = {}

    def clears(self, subjects: Subjects, identity: Identity) -> bool:
        """Return whether a subject would be no candidate, and not just for having fewer labels."""
        kind = subjects.kind, subjects.against_gold
        if kind not in self._candidates:
            same = self.verdicts.subjects(subjects.kind, against_gold=subjects.against_gold)
            self._candidates[kind] = {
                each.identity for _, each in _plain_candidates(same, self._recency) if not each.is_old
            }
        return identity not in self._candidates[kind] and not persists(identity, self._actual, self.verdicts)


class _Groups:
    """The groups of raters who are each low and linked by low pairs, over all labels."""

    def __init__(self, verdicts: WindowVerdicts) -> None:
        self._verdicts = verdicts

    def of_both(self, a: int, b: int) -> frozenset[str]:
        """Return the names in the group that holds both of these raters, or none if they are in different ones."""
        groups = self._verdicts.pairs.groups
        return self._members[groups[a]] if groups[a] == groups[b] else frozenset()

    @cached_property
    def _members(self) -> dict[int, frozenset[str]]:
        members = defaultdict(list)
        for rater, group in zip(self._verdicts.source.raters, self._verdicts.pairs.groups, strict=True):
            members[group].append(rater.name)
        return {group: frozenset(names) for group, names in members.items()}


class _WindowFacts:
    """Finds one window's candidates, with the facts that the rules for their kind ask about."""

    def __init__(
        self,
        verdicts: WindowVerdicts,
        poor: list[str],
        failing_categories: list[str],
        groups: _Groups,
        recency: Recency,
    ) -> None:
        self._verdicts = verdicts
        self._poor = [verdicts.source.rater_codes[name] for name in poor]
        self._failing_categories = failing_categories
        self._groups = groups
        self._recency = recency

    def candidates(self) -> Iterator[Candidate]:
        verdicts = self._verdicts
        kinds = [
            (verdicts.project, self._project),
            (verdicts.humans, self._rater),
            (verdicts.neglect, self._neglect),
            (verdicts.pairs, self._pair),
            (verdicts.categories, self._category),
            (verdicts.models, self._model),
            (verdicts.models_against_gold, None),
            (verdicts.humans_against_gold, self._rater_against_gold),
        ]
        for subjects, with_facts in kinds:
            find = partial(self._candidates_among, subjects, with_facts)
            if subjects.needs_all_labels:
                yield from verdicts.window.all_time(("candidates", type(subjects)), find)
            else:
                yield from find()

    def _candidates_among(
        self, subjects: Subjects, with_facts: Callable[[Candidate, int], Candidate] | None
    ) -> list[Candidate]:
        # An old one is suppressed whatever its facts are.
        return [
            with_facts(candidate, index) if with_facts and not candidate.is_old else candidate
            for index, candidate in _plain_candidates(subjects, self._recency)
        ]

    def _project(self, project: Candidate, index: int) -> Candidate:
        subjects = self._verdicts.project
        return replace(
            project,
            due_to_poor_raters=len(self._poor) == 1 and self._is_due_to_poor_raters(subjects, project),
            due_to_confusion_of=self._confusion_behind(subjects, project),
            due_to_extra_overlap=self._is_due_to_extra_overlap(subjects, project),
        )

    def _rater(self, rater: Candidate, code: int) -> Candidate:
        humans = self._verdicts.humans
        rater = replace(rater, due_to_extra_overlap=self._is_due_to_extra_overlap(humans, rater, code))
        if not rater.confirmed:
            return replace(
                rater,
                due_to_poor_raters=self._is_due_to_poor_raters(humans, rater),
                due_to_confusion_of=self._confusion_behind(humans, rater),
            )
        if not self._verdicts.window.is_recent:
            return rater
        is_news = humans.has_fallen(code) or self._without_poor_raters.verdicts.project.statuses[PROJECT] == "ok"
        return replace(rater, is_news=is_news)

    def _neglect(self, neglect: Candidate, index: int) -> Candidate:
        _, category = neglect.identity.subject
        return replace(neglect, is_shared=len(self._verdicts.neglect.raters_neglecting[category]) > 1)

    def _pair(self, pair: Candidate, index: int) -> Candidate:
        pairs = self._verdicts.pairs
        members = pairs.members(index)
        return replace(
            pair,
            due_to_confusion_of=self._confusion_behind(pairs, pair),
            low_with_others=bool(pairs.low_with_others(index).any()),
            group=self._verdicts.window.all_time(("group", *members), lambda: self._groups.of_both(*members)),
            stands_for_group=pairs.stands_for_group(index),
        )

    def _category(self, category: Candidate, index: int) -> Candidate:
        categories, project = self._verdicts.categories, self._verdicts.project.statuses
        _, upper_bound = categories.statuses.score.interval(categories.statuses.z)
        return replace(
            category,
            due_to_poor_raters=self._is_due_to_poor_raters(categories, category),
            due_to_extra_overlap=self._is_due_to_extra_overlap(categories, category),
            project_is_flagged=bool(project.flagged[PROJECT]),
            worse_than_the_rest=bool(upper_bound[index] < project.score.value[PROJECT]),
            confused_with=self._sole_confusions.get(categories.names[index]),
        )

    def _model(self, model: Candidate, code: int) -> Candidate:
        return replace(
            model,
            project_is_flagged=bool(self._verdicts.project.statuses.flagged[PROJECT]),
            worse_than_the_rest=self._verdicts.models.is_worse_than_a_rater(code),
        )

    def _rater_against_gold(self, rater: Candidate, code: int) -> Candidate:
        return replace(rater, due_to_confusion_of=self._confusion_behind(self._verdicts.humans_against_gold, rater))

    def _is_due_to_poor_raters(self, subjects: Subjects, candidate: Candidate) -> bool:
        return bool(self._poor) and self._without_poor_raters.clears(subjects, candidate.identity)

    def _is_due_to_extra_overlap(self, subjects: Subjects, candidate: Candidate, rater: int | None = None) -> bool:
        """Return whether a candidate rests on the extra attention to others. A rater's own is fair evidence on them."""

        def find() -> bool:
            even = self._even_overlap
            if even is None or rater in even.raters:
                return False
            return self._with_even_overlap.clears(subjects, candidate.identity)

        return self._verdicts.window.all_time(("due to extra overlap", candidate.identity), find)

    @cached_property
    def _even_overlap(self) -> attention.EvenOverlap | None:
        return attention.evened(self._verdicts.window)

    @cached_property
    def _with_even_overlap(self) -> _WhatIf:
        assert self._even_overlap
        return _WhatIf(self._verdicts, judge(self._even_overlap.scored)[self._verdicts.window.name], self._recency)

    def _confusion_behind(self, subjects: Subjects, candidate: Candidate) -> str | None:
        if self._open_confusions and self._without_confusions.clears(subjects, candidate.identity):
            return next(iter(self._open_confusions))
        return None

    @cached_property
    def _open_confusions(self) -> dict[str, str]:
        return confusions.partners(self._verdicts.categories, self._failing_categories)

    @cached_property
    def _without_poor_raters(self) -> _WhatIf:
        return _WhatIf(self._verdicts, self._verdicts.without(self._poor), self._recency)

    @cached_property
    def _without_confusions(self) -> _WhatIf:
        """As if each category with an open alert were one with what it is confused with."""
        # A lone poor rater has an alert too, and the two alerts together may explain what neither does alone.
        rest = self._without_poor_raters.verdicts if len(self._poor) == 1 else self._verdicts
        return _WhatIf(self._verdicts, confusions.merged(rest, self._open_confusions), self._recency)

    @cached_property
    def _sole_confusions(self) -> dict[str, str]:
        """The categories that are confused most with each other, and would be no candidate if they were one."""
        categories = self._verdicts.categories
        failing = [each.identity.subject[0] for _, each in _plain_candidates(categories, self._recency)]
        partner_of = confusions.partners(categories, {*failing, *self._failing_categories})
        mutual = {name: other for name, other in partner_of.items() if partner_of.get(other) == name}
        if not mutual:
            return {}
        as_one = confusions.merged(self._verdicts, mutual).categories
        still_failing = {each.identity.subject[0] for _, each in _plain_candidates(as_one, self._recency)}
        return {name: other for name, other in mutual.items() if still_failing.isdisjoint((name, other))}
