"""What is published about one question, as a project's page and a report show it."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Connection

from kappawatch.dashboard import heat_map, trends
from kappawatch.dashboard.heat_map import HeatMap
from kappawatch.dashboard.trends import Trend
from kappawatch.domain import clock
from kappawatch.domain.policy import Policy, Window
from kappawatch.scoring.queries import published
from kappawatch.scoring.queries.published_pairs import PublishedPairs
from kappawatch.scoring.results import Category, Confusion, Flag, MarkerScores, RaterScores, Scores
from kappawatch.scoring.subset_results import SliceScores, TeamScores
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.results.lists import ResultFilter

WORST_FIRST = ("confirmed", "low", "insufficient", "ok")
_RATERS_MAPPED = 40
CONFUSIONS_SHOWN = 5
_SUBSETS = 200


@dataclass(frozen=True)
class Overview:
    scores: Scores
    flags: list[Flag]  # the project's own
    policy: Policy
    raters: list[RaterScores]
    categories: list[Category]  # the flagged ones first
    confusions: list[Confusion]
    slices: list[SliceScores]  # the worst
    teams: list[TeamScores]
    heat_map: HeatMap
    n_pairs: int
    trend: Trend | None
    markers: list[MarkerScores]


def load(connection: Connection, project: Project, question: Question | None, window: Window) -> Overview:
    scores = published.scores(connection, project, question, window, clock.now())
    raters = published.rows(connection, question, RaterScores, window)
    pairs = PublishedPairs(connection, question)
    categories = published.rows(connection, question, Category, window)
    return Overview(
        scores=scores,
        flags=published.rows(connection, question, Flag, window, ResultFilter("project")),
        policy=policy_of(project, question),
        raters=raters,
        categories=flagged_first(categories),
        confusions=published.rows(connection, question, Confusion, window, limit=CONFUSIONS_SHOWN),
        slices=published.rows(connection, question, SliceScores, window, limit=_SUBSETS),
        teams=published.rows(connection, question, TeamScores, window, limit=_SUBSETS),
        heat_map=heat_map.build(raters, pairs, _RATERS_MAPPED, heat_map.FEW_PAIRS),
        n_pairs=len(pairs),
        trend=trends.of_project(connection, question, window),
        markers=published.marker_scores(connection, project, question),
    )


def flagged_first(categories: list[Category]) -> list[Category]:
    return sorted(categories, key=lambda row: (row.status != "confirmed", row.status != "low"))


def policy_of(project: Project, question: Question | None) -> Policy:
    return Policy.of(project.overrides, *([question.overrides] if question else []))


def scores_by_question(
    connection: Connection, project: Project, known: Iterable[Question], window: Window
) -> list[tuple[Question, Scores]]:
    now = clock.now()
    return [(question, published.scores(connection, project, question, window, now)) for question in known]
