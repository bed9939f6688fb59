"""What a project's statuses leave out: the questions that have no verdict."""

from collections.abc import Collection
from dataclasses import dataclass

from pydantic import BaseModel, Field
from sqlalchemy import Connection

from kappawatch.domain.declaration import Declaration
from kappawatch.scoring.messages import project as messages
from kappawatch.scoring.messages import reasons
from kappawatch.scoring.queries import published
from kappawatch.scoring.results import Scores
from kappawatch.store.projects import questions
from kappawatch.store.projects.questions import Question


class UnjudgedQuestion(BaseModel):
    question: str = Field(examples=["comment"])
    reason: str = Field(examples=["These labels are kept, but cannot be scored: the answers are free text."])


class ProjectScores(Scores):
    unjudged_questions: list[UnjudgedQuestion] = Field(
        description="The project's questions that have no verdict. The status covers only `question`."
    )


@dataclass(frozen=True)
class ProjectCoverage:
    """Which of a project's questions have published scores over all labels, and which have no verdict."""

    n_questions: int
    scored: list[tuple[Question, Scores]]  # as they were published, without their freshness
    unjudged: list[UnjudgedQuestion]


def unjudged_questions(connection: Connection, project_id: int) -> list[UnjudgedQuestion]:
    """List the questions that have no published verdict over all labels, oldest first."""
    return by_project(connection, [project_id])[project_id].unjudged


def by_project(connection: Connection, project_ids: Collection[int]) -> dict[int, ProjectCoverage]:
    """Return the coverage of each of these projects, with a fixed number of queries."""
    asked = questions.by_project(connection, project_ids)
    scorable = [question for own in asked.values() for question in own if not question.unsupported]
    scores = {number: rows[0] for number, rows in published.rows_by_question(connection, scorable, Scores).items()}
    in_doubt = [question.id for question in scorable if not _saw_labels(scores.get(question.id))]
    empty = set(in_doubt) - questions.with_labels(connection, in_doubt)

    def coverage(own: list[Question]) -> ProjectCoverage:
        scored = [(question, scores[question.id]) for question in own if question.id in scores]
        unjudged = []
        for question in own:
            if reason := _why_unjudged(question, scores.get(question.id), is_empty=question.id in empty):
                unjudged.append(UnjudgedQuestion(question=question.name, reason=reason))
        return ProjectCoverage(len(own), scored, unjudged)

    return {project_id: coverage(own) for project_id, own in asked.items()}


def _saw_labels(scores: Scores | None) -> bool:
    return scores is not None and bool(scores.n_labels or scores.n_unscored)


def _why_unjudged(question: Question, scores: Scores | None, *, is_empty: bool) -> str | None:
    if question.unsupported:
        return reasons.unsupported(question.unsupported).text
    if is_empty:
        is_slip = question.declaration == Declaration()  # a mistyped name, whose labels have been retracted
        return None if is_slip else messages.NO_LABELS_YET
    return scores.reason if scores else messages.NOT_SCORED_YET
