"""Gathers a report's results, all from one consistent read."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from datetime import UTC
from functools import partial
from typing import TypeVar

from sqlalchemy import Connection

from kappawatch.alerting import rules
from kappawatch.alerting.notifications import Finding
from kappawatch.alerting.recency import Recency
from kappawatch.consensus import settled
from kappawatch.consensus.settled import ItemWithRuling
from kappawatch.domain import clock
from kappawatch.domain.attributes import parse_slice
from kappawatch.domain.errors import InvalidInputError, NotFoundError
from kappawatch.domain.quoting import quoted
from kappawatch.reporting.anonymity import Anonymiser
from kappawatch.reporting.options import ReportOptions
from kappawatch.runtime import Runtime
from kappawatch.scoring import periods
from kappawatch.scoring.labels.loading import Period
from kappawatch.scoring.labels.question import QuestionLabels
from kappawatch.scoring.queries import items, one_off, published
from kappawatch.scoring.queries.coverage import UnjudgedQuestion, unjudged_questions
from kappawatch.scoring.queries.item_filters import ItemFilter
from kappawatch.scoring.queries.item_labels import ItemLabels
from kappawatch.scoring.queries.published_pairs import PackedPairs, PairList, PublishedPairs
from kappawatch.scoring.results import Category, Confusion, Flag, MarkerScores, PeriodScores, RaterScores, Scores
from kappawatch.scoring.subset_results import SliceScores, TeamScores
from kappawatch.scoring.verdicts.window import judge
from kappawatch.store import alerts
from kappawatch.store.labels import item_attributes
from kappawatch.store.projects import faults, markers, questions, raters
from kappawatch.store.projects.markers import Marker
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question

_AnyMarker = TypeVar("_AnyMarker", bound=Marker)
_NOT_WORDED = ("question", "pairs", "periods")  # the fields of a chapter that hold no text of users' for a reader


@dataclass(frozen=True)
class Chapter:
    """What a report says of one question."""

    question: Question
    scores: Scores
    raters: list[RaterScores]
    categories: list[Category]
    confusions: list[Confusion]
    slices: list[SliceScores]
    teams: list[TeamScores]
    flags: list[Flag]
    pairs: PairList
    findings: list[Finding]  # the open alerts or, for some of the labels, those that these alone would raise
    markers: list[MarkerScores]
    periods: list[PeriodScores] | None  # None where the published trend holds
    examples: list[ItemWithRuling]
    n_disputed: int | None  # known only with examples


@dataclass(frozen=True)
class ReportContents:
    connection: Connection
    project: Project
    title: str
    scope: list[str]  # sentences on which labels it covers
    is_of_a_slice: bool  # the counts of labels that are not scored are still those of all items
    warnings: list[str]
    chapters: list[Chapter]  # the questions that cannot be scored last
    unjudged: list[UnjudgedQuestion]
    shown: dict[str, str]  # what people call each rater


@contextmanager
def reading(
    runtime: Runtime, project: Project, options: ReportOptions, *, score_now: bool = False
) -> Iterator[ReportContents]:
    """Yield a report's contents. The results are the published ones, unless the options or `score_now` need others."""
    score_now = score_now or options.is_partial or options.anonymise
    with runtime.costly_read() if score_now or options.examples else runtime.database.read() as connection:
        yield _Gathering(connection, project, options, score_now=score_now).contents()


class _Gathering:
    def __init__(self, connection: Connection, project: Project, options: ReportOptions, *, score_now: bool) -> None:
        self._connection = connection
        self._project = project
        self._options = options
        self._score_now = score_now
        self._now = clock.now()
        self._marker = _marker_of(connection, project, options)
        self._period = _period_of(options, self._marker)
        self._where = parse_slice(options.where) if options.where else None
        if self._where:
            item_attributes.check_known(connection, project.id, self._where)
        self._open_alerts = [Finding(**alert.finding) for alert in alerts.open_ones(connection, project.id)]
        self._raters = raters.of_project(connection, project.id)
        self._anonymiser = None
        if options.anonymise:
            self._anonymiser = Anonymiser(self._raters)
            self._raters = self._anonymiser.raters

    def contents(self) -> ReportContents:
        with self._anonymiser.wording() if self._anonymiser else nullcontext():
            chapters = [self._chapter(question) for question in self._questions()]
        if self._score_now:
            reasons = ((each.scores.question, each.scores.reason) for each in chapters)
            unjudged = [UnjudgedQuestion(question=name, reason=reason) for name, reason in reasons if reason]
        else:
            unjudged = unjudged_questions(self._connection, self._project.id)
        return ReportContents(
            self._connection,
            self._project,
            title=self._masked(self._project.title or self._project.slug),
            scope=list(self._scope()),
            is_of_a_slice=self._where is not None,
            warnings=list(self._warnings(chapters)),
            chapters=chapters,
            unjudged=unjudged,
            shown={rater.name: rater.shown for rater in self._raters},
        )

    def _questions(self) -> list[Question]:
        if self._options.question is not None:
            return list(filter(None, [questions.choose(self._connection, self._project.id, self._options.question)]))
        known = questions.of_project(self._connection, self._project.id).values()
        return sorted(known, key=lambda question: bool(question.unsupported))

    def _chapter(self, question: Question) -> Chapter:
        is_scored_now = self._score_now and not question.unsupported
        chapter = self._scored(question) if is_scored_now else self._published(question)
        if self._anonymiser is None:
            return chapter
        findings = chapter.findings
        if not self._options.is_partial:
            findings = [self._anonymiser.reworded(alert, chapter.findings) for alert in self._alerts_on(question)]
        chapter = replace(chapter, findings=findings, markers=list(map(_without_note, chapter.markers)))
        worded = {name: value for name, value in vars(chapter).items() if name not in _NOT_WORDED}
        chapter = replace(chapter, **self._anonymiser.masked(worded, is_worded_here=is_scored_now))
        if chapter.scores.question != question.name:  # two names may have become the same dots
            chapter.scores.question += f" ({question.id})"
        return chapter

    def _published(self, question: Question) -> Chapter:
        connection = self._connection
        examples, n_disputed = self._examples(ItemLabels, question)
        return Chapter(
            question,
            scores=published.scores(connection, self._project, question, "all", self._now),
            raters=published.rows(connection, question, RaterScores),
            categories=published.rows(connection, question, Category),
            confusions=published.rows(connection, question, Confusion),
            slices=published.rows(connection, question, SliceScores),
            teams=published.rows(connection, question, TeamScores),
            flags=published.rows(connection, question, Flag),
            pairs=PublishedPairs(connection, question),
            findings=self._alerts_on(question),
            markers=published.marker_scores(connection, self._project, question),
            periods=None,
            examples=examples,
            n_disputed=n_disputed,
        )

    def _scored(self, question: Question) -> Chapter:
        connection, project, is_partial = self._connection, self._project, self._options.is_partial
        scored = one_off.labels_to_judge(connection, project, question, self._period, self._where, self._raters)
        if self._anonymiser:
            scored = replace(scored, source=self._without_names(scored.source))
        verdicts = judge(scored)
        window = verdicts["all"]
        outcome = rules.AlertOutcome()
        rules.decide(outcome, project.slug, verdicts, [], Recency(self._now))
        examples, n_disputed = self._examples(partial(one_off.GivenLabels, scored), question)
        return Chapter(
            question,
            scores=window.scores().model_copy(update={"computed_at": self._now}),
            raters=window.raters(),
            categories=window.categories.rows(),
            confusions=list(window.project.confusions),
            slices=list(window.slices.rows()),
            teams=list(window.teams.rows()),
            flags=window.flags(),
            pairs=PackedPairs(window.pairs.packed_rows()),
            findings=[each for each in outcome.open.values() if each.kind != "fault" or not is_partial],
            markers=[] if is_partial else published.marker_scores(connection, project, question),
            periods=periods.trend(scored) if is_partial else None,
            examples=examples,
            n_disputed=n_disputed,
        )

    def _without_names(self, source: QuestionLabels) -> QuestionLabels:
        """Return the labels without a marker's note, and without names in the errors of those that cannot be scored."""
        unscored: Counter[str] = Counter()
        for cause, count in source.unscored.items():
            unscored[self._masked(cause)] += count
        return replace(source, start=source.start and _without_note(source.start), unscored=unscored)

    def _examples(
        self, open_labels: Callable[[Connection, Project, Question], ItemLabels], question: Question
    ) -> tuple[list[ItemWithRuling], int | None]:
        """Return the most disputed items, and how many are disputed."""
        if not self._options.examples or question.unsupported:
            return [], None
        labels = open_labels(self._connection, self._project, question)
        disputed = items.disagreements(labels, "all", ItemFilter())
        return [item for _, item in settled.page(labels, disputed, (), self._options.examples)], len(disputed)

    def _alerts_on(self, question: Question) -> list[Finding]:
        """Return the question's open alerts, those on the whole team first."""
        own = [alert for alert in self._open_alerts if alert.question == question.name]
        return sorted(own, key=lambda alert: alert.kind != "project")

    def _scope(self) -> Iterator[str]:
        since, until = self._period
        if self._marker:
            note = self._marker.id if self._anonymiser else quoted(self._marker.note)
            yield f"Only labels made since the marker {note}, of {self._marker.at:%Y-%m-%d %H:%M} UTC."
        elif since:
            yield f"Only labels made from {since:%Y-%m-%d %H:%M} UTC on."
        if until:
            yield f"Only labels made before {until:%Y-%m-%d %H:%M} UTC."
        if self._options.has_period and any(rater.role == "gold" for rater in self._raters):
            yield "Gold counts whenever it was made."
        if self._where:
            attribute, value = map(self._masked, self._where)
            yield f"Only items whose {attribute} is {quoted(value)}."
        if self._anonymiser:
            yield "Raters and teams are numbered at random, anew in each report."

    def _warnings(self, chapters: list[Chapter]) -> Iterator[str]:
        if any(each.scores.overdue for each in chapters):
            yield "Scores are not being updated, so do not rely on these."
        elif any(each.scores.stale for each in chapters):
            yield "The latest labels or settings are not in these scores yet."
        known_faults = faults.of_project(self._connection, self._project.id, self._now)
        if known_faults and self._anonymiser:  # a fault may name a rater's file
            yield "Labels may be missing. The dashboard says why."
        else:
            yield from (f"Labels may be missing. {fault.message}" for fault in known_faults)

    def _masked(self, text: str) -> str:
        return self._anonymiser.masked(text) if self._anonymiser else text


def _without_note(marker: _AnyMarker) -> _AnyMarker:
    return marker.model_copy(update={"note": f"Marker {marker.id}"})


def _marker_of(connection: Connection, project: Project, options: ReportOptions) -> Marker | None:
    """Return the marker with the id that the options give, or else the latest with that note."""
    if options.marker is None:
        return None
    known = markers.of_project(connection, project.id)
    by_name = {each.note: each for each in known} | {str(each.id): each for each in known}
    if options.marker not in by_name:
        raise NotFoundError(f"This project has no marker with the id or note {quoted(options.marker)}.")
    return by_name[options.marker]


def _period_of(options: ReportOptions, marker: Marker | None) -> Period:
    if marker and options.since:
        raise InvalidInputError("Start the report at a marker or at a date, not at both.")
    since = marker.at if marker else options.since
    if since and options.until and options.until <= since:
        raise InvalidInputError("The period must end after it starts.")
    return since and since.astimezone(UTC), options.until and options.until.astimezone(UTC)
