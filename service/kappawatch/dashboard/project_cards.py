"""What the list of projects shows of each, read with a fixed number of queries however many there are."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Connection

from kappawatch.dashboard import health, trends
from kappawatch.dashboard.links import Links
from kappawatch.dashboard.list_views import ListEntry
from kappawatch.dashboard.overview import WORST_FIRST
from kappawatch.dashboard.trends import Trend
from kappawatch.domain import clock
from kappawatch.scoring.queries import coverage
from kappawatch.scoring.queries.coverage import UnjudgedQuestion
from kappawatch.scoring.results import Coefficient, Scores
from kappawatch.store import deliveries
from kappawatch.store.projects import projects
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.results import gauges, recomputes
from kappawatch.store.results.recomputes import Freshness


@dataclass(frozen=True)
class ProjectState:
    project: Project
    freshness: Freshness
    n_alerts: int  # open ones
    n_faults: int
    channel_down: bool


@dataclass(frozen=True)
class ProjectCard:
    """A project, by its worst question."""

    state: ProjectState
    links: Links
    n_questions: int
    scores: Scores | None
    trend: Trend | None
    unjudged: list[UnjudgedQuestion]  # other than the question that is shown

    @property
    def project(self) -> Project:
        return self.state.project

    def entry(self) -> "ListEntry[ProjectCard]":
        names = (self.project.title or self.project.slug, self.project.slug)
        if self.scores is None:
            return ListEntry(self, names, "insufficient", None)
        return ListEntry(self, names, _status(self.scores), self.scores.krippendorff_alpha.value)

    def row(self) -> dict[str, object]:
        """Return what the card shows, as a row of a spreadsheet."""
        state, scores = self.state, self.scores
        alpha = scores.krippendorff_alpha if scores else Coefficient()
        return {
            "slug": self.project.slug,
            "title": self.project.title,
            "last_label_at": self.project.last_label_at and self.project.last_label_at.isoformat(),
            "n_questions": self.n_questions,
            "worst_question": scores and scores.question,
            "status": self.entry().status,
            "threshold": scores and scores.threshold,
            "krippendorff_alpha": alpha.model_dump(include={"value", "low", "high"}),
            "n_open_alerts": state.n_alerts,
            "n_unjudged_questions": len(self.unjudged),
            "n_unscored": scores and scores.n_unscored,
            "n_faults": state.n_faults,
            "overdue": state.freshness.overdue,
            "channel_down": state.channel_down,
        }

    def rank(self) -> tuple[bool, bool, bool, tuple[int, float]]:
        """Return a key that sorts the worst project first. One that is not being watched may be the worst of all."""
        by_score = _rank(self.scores) if self.scores else (0, 0)
        return not self.state.freshness.overdue, not self.state.n_alerts, self.scores is None, by_score


def states(connection: Connection, token_project_id: int | None) -> list[ProjectState]:
    """Return the state of a token's own project, or with None of each."""
    now = clock.now()
    freshness = recomputes.freshness_by_project(connection, token_project_id, now)
    counts = gauges.counts(connection, now)
    down = deliveries.projects_with_a_channel_down(connection, token_project_id)
    return [
        ProjectState(
            project,
            freshness[project.id],
            counts["open_alerts"][project.id],
            counts["faults"][project.id],
            channel_down=project.id in down,
        )
        for project in projects.visible_to(connection, token_project_id)
    ]


def etag_of(shown: Iterable[ProjectState]) -> str:
    """Return a digest that changes whenever the cards of these projects do."""
    return health.etag_of(
        [
            (each.project.id, health.shown_of(each.freshness), each.n_alerts, each.n_faults, each.channel_down)
            for each in shown
        ]
    )


def cards(connection: Connection, shown: list[ProjectState]) -> list[ProjectCard]:
    """Return a card for each project, the worst first."""
    covered = coverage.by_project(connection, [each.project.id for each in shown])
    worst = {project_id: _worst(each.scored) for project_id, each in covered.items()}
    trend_of = trends.by_question(connection, [found[0] for found in worst.values() if found], "all")

    def card(state: ProjectState) -> ProjectCard:
        project = state.project
        own = covered[project.id]
        found = worst[project.id]
        if found is None:
            return ProjectCard(state, Links(project.slug), own.n_questions, None, None, own.unjudged)
        question, scores = found
        links = Links(project.slug, question.name if own.n_questions > 1 else None)
        others = [each for each in own.unjudged if each.question != question.name]
        return ProjectCard(state, links, own.n_questions, scores, trend_of[question.id], others)

    return sorted(map(card, shown), key=ProjectCard.rank)


def _worst(scored: list[tuple[Question, Scores]]) -> tuple[Question, Scores] | None:
    """Return the worst of the questions that have scored labels, or None if none has."""
    labelled = [(question, scores) for question, scores in scored if scores.n_labels]
    return min(labelled, key=lambda each: _rank(each[1]), default=None)


def _status(scores: Scores) -> str:
    return "low" if scores.low_subsets and scores.status == "ok" else scores.status


def _rank(scores: Scores) -> tuple[int, float]:
    return WORST_FIRST.index(_status(scores)), scores.krippendorff_alpha.value or 0
