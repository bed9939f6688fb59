"""What people are told: alerts, and the notification that carries those of one recompute."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from kappawatch.domain.policy import SubjectKind
from kappawatch.scoring.results import Confusion, Status

AlertState = Literal["firing", "acknowledged", "silenced", "resolved"]
Resolution = Literal["recovered", "excluded", "no_data", "rescored", "cleared", "deleted"]


class Scope(BaseModel):
    """Whose labels count in a question's scores, and from when."""

    rater_ids: list[int]
    start: datetime | None


class Finding(BaseModel):
    """What an alert says: the fields of a flag, with the cause and a next step in its message."""

    kind: SubjectKind | Literal["fault"] = Field(description="`fault` means that agreement cannot be judged.")
    subject: list[str] = Field(examples=[["r017"]])
    question: str | None = Field(examples=["label"])
    window: Literal["all", "recent"] = "all"
    against_gold: bool = False
    status: Literal["low", "confirmed", "insufficient"]
    score: float | None = None
    low: float | None = None
    high: float | None = None
    threshold: float | None = None
    n_items: int | None = None
    n_labels: int | None = Field(default=None, description="All that the subject has had to be judged by.")
    settings: str | None = Field(default=None, description="A digest of the settings that it was judged under.")
    scope: Scope | None = None  # that it was judged under
    mended: bool = Field(default=False, description="Its recent window has been `ok` since it was last announced.")
    message: str
    worst_raters: list[str] = Field(default=[], description="For the project: its confirmed raters, worst first.")
    group: list[str] = Field(default=[], description="All raters of a pair’s group, or those with other codes.")
    left_out: list[str] = Field(default=[], description="For `excluded`: the other raters who ceased to count.")
    confusions: list[Confusion] = Field(default=[], description="For the project: the most frequent first.")
    path: str = Field(description="The page with the disagreeing items, within the service.")


class FirstFigures(BaseModel):
    """What was wrong when an alert was raised."""

    window: Literal["all", "recent"]
    score: float
    low: float | None
    high: float | None
    threshold: float
    n_items: int
    path: str | None = Field(default=None, description="The page with the items of that time, within the service.")


class Alert(Finding):
    scope: SkipJsonSchema[Scope | None] = Field(default=None, exclude=True)  # it holds the database's own ids
    id: int
    url: str
    state: AlertState
    started_at: datetime
    acknowledged_at: datetime | None = None
    silenced_until: datetime | None = None
    resolved_at: datetime | None = None
    resolution: Resolution | None = None
    acknowledged_by: str | None = Field(default=None, description="The token's name.")
    silenced_by: str | None = Field(default=None, description="The name of the last token to begin or end a silence.")
    was: FirstFigures | None = Field(default=None, description="Its figures when it was raised. Null for a fault.")


class QuestionDigest(BaseModel):
    """One question's published scores, beside those that stood at the digest's start if they can be compared."""

    question: str
    status: Status
    recent_status: Status | None = None  # a digest that was queued by 0.3.0 has neither this nor the next
    n_open: int | None = None
    n_low_subsets: int
    threshold: float
    n_items: int
    alpha: float | None
    alpha_before: float | None
    recent_alpha: float | None
    recent_alpha_before: float | None
    n_to_review: int


class Digest(BaseModel):
    since: datetime
    until: datetime
    overdue: bool
    questions: list[QuestionDigest]  # the worst
    n_questions: int
    n_to_review: int
    n_opened: int
    n_closed: int
    n_open: int


class NotificationData(BaseModel):
    project: str = Field(description="The project's slug.")
    alerts: list[Alert]
    digest: Digest | None = Field(default=None, exclude_if=lambda digest: digest is None)


class Notification(BaseModel):
    type: Literal["alert.firing", "alert.resolved", "digest", "test"]
    timestamp: datetime
    data: NotificationData
