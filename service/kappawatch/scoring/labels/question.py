"""One question's labels as codes, ready for the statistics."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
from sqlalchemy import Connection

from kappawatch import stats
from kappawatch.domain.clock import to_micros
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.errors import NotFoundError
from kappawatch.domain.events import DEFAULT_QUESTION, Role
from kappawatch.domain.policy import Overrides, Policy
from kappawatch.scoring.kinds.categorical.coding import Coding, code_spellings
from kappawatch.scoring.labels import reviews, rounds
from kappawatch.scoring.messages.wording import counted
from kappawatch.stats.arrays import Bools, Ints, compact, keys_of
from kappawatch.stats.caching import cached_property
from kappawatch.store.labels import label_arrays
from kappawatch.store.labels.label_arrays import LabelArrays
from kappawatch.store.projects import markers, questions, raters
from kappawatch.store.projects.markers import Marker
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.projects.raters import Rater

Period = tuple[datetime | None, datetime | None]  # from, and before


@dataclass(frozen=True)
class Sheet:
    """Every label that can be scored, by raters of every role. Items are numbered by when they became pairable."""

    question: Question
    policy: Policy
    raters: list[Rater]  # by code
    coding: Coding
    ratings: stats.Ratings
    time: Ints  # of each label, as in `LabelArrays`
    arrival: Ints | None
    item_ids: Ints  # by code
    item_time: Ints  # by code; 0 where it is unknown
    authored_gold: Bools  # labels that were made into their item's gold
    unscored: Counter[str]
    n_adjudications: int
    n_corrections: int
    start: Marker | None = None  # human labels from before it have been left out
    n_edited: int = 0  # labels from before the start that have been corrected since, and are left out all the same
    n_questions: int = 1  # that the project scores, since each gives chance more tries

    def by_role(self, role: Role) -> Bools:
        """A mask of the labels by raters who have this role and are not excluded."""
        return self.has_role(role)[self.ratings.rater]

    def has_role(self, role: Role) -> Bools:
        """The same by rater code."""
        return np.array([rater.role == role and not rater.excluded for rater in self.raters], dtype=bool)

    @cached_property
    def rulings(self) -> Bools:
        """A mask of the labels that a reviewer added as ground truth. They are gold, and nobody's opinion."""
        return reviews.rulings(self.ratings, self.time, self.by_role("human"), self.authored_gold)

    @property
    def votes(self) -> Bools:
        """A mask of the independent answers of the humans who are not excluded, tie-breaks included."""
        return self.by_role("human") & ~self.rulings

    @property
    def why_unscored(self) -> str:
        """A sentence, for a sheet that has unscored labels."""
        ((reason, _),) = self.unscored.most_common(1)
        return f"{counted(self.unscored.total(), 'label')} cannot be scored, most often because {reason}."

    def code_of(self, rater: str) -> int:
        """Raises `NotFoundError` for an unknown name."""
        if rater not in self.rater_codes:
            raise NotFoundError(f'This project has no rater "{rater}".')
        return self.rater_codes[rater]

    @cached_property
    def rater_codes(self) -> dict[str, int]:
        return {rater.name: code for code, rater in enumerate(self.raters)}


def load(connection: Connection, project: Project, question: Question | None, *, whole: bool = False) -> Sheet:
    """Load a question's labels. Those of humans from before a marker that starts scoring come only in the `whole`."""
    if question is None or question.unsupported:
        return empty(project, question)
    policy, team = Policy.of(project.overrides, question.overrides), raters.of_project(connection, project.id)
    starts = [marker for marker in markers.of_project(connection, project.id) if marker.starts_scoring]
    start = starts[-1] if starts and not whole else None
    labels = label_arrays.load(connection, question.id, in_full=bool(start) or isinstance(policy.score_first, int))
    n_edited = 0
    if start:
        human = np.isin(labels.rater, [member.id for member in team if member.role == "human"])
        labels, n_edited = rounds.Rounds(labels).during(human, to_micros(start.at))
    n_questions = questions.count_scorable(connection, project.id)
    return replace(build(question, policy, team, labels), start=start, n_edited=n_edited, n_questions=n_questions)


def load_periods(
    connection: Connection, project: Project, question: Question | None, periods: Iterable[Period]
) -> Iterator[Sheet]:
    """A sheet for each, whatever marker starts scoring."""
    if question is None or question.unsupported:
        yield from (empty(project, question) for _ in periods)
        return
    policy, team = Policy.of(project.overrides, question.overrides), raters.of_project(connection, project.id)
    labels = label_arrays.load(connection, question.id, in_full=True)
    n_questions = questions.count_scorable(connection, project.id)
    versions, everyone = rounds.Rounds(labels), np.ones(len(labels.item), dtype=bool)
    for since, until in periods:
        bounds = to_micros(since) if since else 0, to_micros(until) if until else rounds.END
        own, n_edited = versions.during(everyone, *bounds)
        yield replace(build(question, policy, team, own), n_edited=n_edited, n_questions=n_questions)


def empty(project: Project, question: Question | None) -> Sheet:
    question = question or Question(0, DEFAULT_QUESTION, Declaration(), Overrides(), None)
    return build(question, Policy.of(project.overrides, question.overrides), [], LabelArrays())


def build(question: Question, policy: Policy, team: list[Rater], labels: LabelArrays) -> Sheet:
    rater = _codes(labels.rater, {member.id: code for code, member in enumerate(team)})
    counted_humans = np.array([member.role == "human" and not member.excluded for member in team], dtype=bool)
    included = np.array([not member.excluded for member in team], dtype=bool)[rater]
    in_use, of_humans = _tally(labels.spelling), _tally(labels.spelling[counted_humans[rater]])
    deciding = of_humans or _tally(labels.spelling[included]) or in_use
    coding, codes, misfits = code_spellings(question, labels.values, in_use, deciding)
    category = _codes(labels.spelling, codes)
    unscored: Counter[str] = Counter()
    if misfits:
        fits = category >= 0
        for spelling, count in _tally(labels.spelling[included & ~fits]).items():
            unscored[misfits[spelling]] += count
        labels, category, rater = labels.where(fits), category[fits], rater[fits]

    item_ids, item_time, item = _number_by_time(labels.item, labels.time, counted_humans[rater])
    authored = np.zeros(len(item), dtype=bool)
    if len(labels.gold_items):
        size = max(member.id for member in team) + 1
        gold = keys_of(labels.gold_items, labels.gold_authors, size)
        authored = np.isin(keys_of(labels.item, labels.rater, size), gold)
    return Sheet(
        question=question,
        policy=policy,
        raters=team,
        coding=coding,
        ratings=stats.Ratings(item, rater, category, len(team), len(coding.answers)),
        time=labels.time,
        arrival=labels.arrival,
        item_ids=item_ids,
        item_time=item_time,
        authored_gold=authored,
        unscored=unscored,
        n_adjudications=labels.n_adjudications,
        n_corrections=labels.n_corrections,
    )


def _tally(ids: Ints) -> dict[int, int]:
    lowest = int(ids.min()) if len(ids) else 0
    distinct, position = compact(ids - lowest)
    return dict(zip((distinct + lowest).tolist(), np.bincount(position).tolist(), strict=True))


def _codes(ids: Ints, code_of: dict[int, int]) -> Ints:
    """-1 for an id that has none."""
    lowest = int(ids.min()) if len(ids) else 0
    distinct, position = compact(ids - lowest)
    codes: Ints = np.array([code_of.get(lowest + each, -1) for each in distinct.tolist()], dtype=np.int32)[position]
    return codes


def _number_by_time(item: Ints, time: Ints, counts: Bools) -> tuple[Ints, Ints, Ints]:
    """The items' ids and times, oldest first, and each label's place among them.

    An item's time is that of the second label that counts, or of its only one. A later label must not move it: disputed
    items are the ones that get more, and would fill the recent window.
    """
    lowest = int(item.min()) if len(item) else 0
    ids, position = compact(item - lowest)
    time = np.where(counts, np.maximum(time, 0), rounds.END)
    first, second = np.full((2, len(ids)), rounds.END)
    np.minimum.at(first, position, time)
    is_first = time == first[position]
    time[is_first] = rounds.END
    np.minimum.at(second, position, time)
    at_once = np.bincount(position[is_first], minlength=len(ids)) > 1
    pairable_at = np.select([first == rounds.END, at_once | (second == rounds.END)], [0, first], second)
    order = np.argsort(pairable_at, kind="stable")
    code = np.empty(len(ids), dtype=np.int32)
    code[order] = np.arange(len(ids))
    return ids[order] + lowest, pairable_at[order], code[position]
