"""What a project's statuses leave out: the questions that have no verdict."""

from pydantic import BaseModel, Field
from sqlalchemy import Connection

from kappawatch.domain.declaration import Declaration
from kappawatch.scoring.messages import project as messages
from kappawatch.scoring.messages import reasons
from kappawatch.scoring.queries import published
from kappawatch.scoring.results import Scores
from kappawatch.store.labels import label_arrays
from kappawatch.store.projects import questions
from kappawatch.store.projects.questions import Question


class UnjudgedQuestion(BaseModel):
    question: str = Field(examples=["comment"])
    reason: str = Field(examples=["These labels are kept, but cannot be scored: the answers are free text."])


class ProjectScores(Scores):
    unjudged_questions: list[UnjudgedQuestion] = Field(
        description="The project's questions that have no verdict. The status covers only `question`."
    )


def unjudged_questions(connection: Connection, project_id: int) -> list[UnjudgedQuestion]:
    """List the questions that have no published verdict over all labels, oldest first."""
    known = questions.of_project(connection, project_id).values()
    reasons = {question.name: _why_unjudged(connection, question) for question in known}
    return [UnjudgedQuestion(question=name, reason=reason) for name, reason in reasons.items() if reason]


def _why_unjudged(connection: Connection, question: Question) -> str | None:
    if question.unsupported:
        return reasons.unsupported(question.unsupported).text
    scores = next(iter(published.rows(connection, question, Scores)), None)
    if scores and (scores.n_labels or scores.n_unscored):
        return scores.reason
    if not label_arrays.count(connection, question.id):
        is_slip = question.declaration == Declaration()  # a mistyped name, whose labels have been retracted
        return None if is_slip else messages.NO_LABELS_YET
    return scores.reason if scores else messages.NOT_SCORED_YET
