"""The parts of CVAT's replies that we read. Frames are numbered from 0 within their task, unless a comment says not."""

from datetime import timedelta
from typing import Annotated, Generic, TypeVar

from pydantic import AfterValidator, BaseModel, Field

from kappawatch.connectors.payloads import ToolList, ToolTime
from kappawatch.domain.annotations import storable_name

_Listed = TypeVar("_Listed")
_Text = Annotated[str, AfterValidator(storable_name)]
_ONE_REQUEST = timedelta(seconds=1)  # between two times that one request has set


class CvatPage(BaseModel, Generic[_Listed]):
    next: str | None
    results: ToolList[_Listed]


class CvatId(BaseModel):
    id: int


class CvatRefusal(BaseModel):
    detail: str


class CvatUser(BaseModel):
    id: int
    username: _Text


class CvatProject(BaseModel):
    id: int
    name: _Text
    organization: int | None = None
    created_date: ToolTime
    updated_date: ToolTime


class _JobCount(BaseModel):
    count: int = 0


class CvatTask(CvatProject):
    project_id: int | None = None
    subset: _Text = ""
    validation_mode: str | None = None
    jobs: _JobCount = _JobCount()

    @property
    def has_honeypots(self) -> bool:
        return self.validation_mode == "gt_pool"


class CvatJob(BaseModel):
    id: int
    task_id: int
    project_id: int | None = None
    type: str
    stage: str
    state: str
    start_frame: int
    stop_frame: int  # inclusive
    updated_date: ToolTime
    assignee: CvatUser | None
    assignee_updated_date: ToolTime | None  # required: without it, a reviewer would pass for the annotator
    parent_job_id: int | None = None
    replicas_count: int | None = None
    consensus_replicas: int | None = None  # its name in earlier releases

    @property
    def frames(self) -> range:
        return range(self.start_frame, self.stop_frame + 1)

    @property
    def assignee_id(self) -> int | None:
        return self.assignee.id if self.assignee else None

    @property
    def is_ground_truth(self) -> bool:
        return self.type == "ground_truth"

    @property
    def has_replicas(self) -> bool:
        return bool(self.replicas_count or self.consensus_replicas)

    @property
    def is_past_annotation(self) -> bool:
        return self.stage != "annotation"

    @property
    def is_finished(self) -> bool:
        return self.state == "completed" or self.is_past_annotation

    @property
    def is_accepted(self) -> bool:
        return self.stage == "acceptance" and self.state == "completed"

    @property
    def awaits_review(self) -> bool:
        """Whether it has moved on to a later stage, where nobody has begun."""
        return self.is_past_annotation and self.state == "new"

    @property
    def was_assigned_last(self) -> bool:
        """Whether nothing has happened since its assignee was set, who has therefore done none of it."""
        assigned_at = self.assignee_updated_date
        return assigned_at is not None and self.updated_date - assigned_at < _ONE_REQUEST


class CvatLabel(BaseModel):
    id: int
    name: _Text
    type: str = "any"


class CvatTag(BaseModel):
    frame: int
    label_id: int
    source: str | None = None


class CvatShape(CvatTag):
    type: _Text
    points: ToolList[float] = []
    rotation: float = 0
    outside: bool = False


class _KeyFrame(BaseModel):
    frame: int
    type: str
    outside: bool = False


class CvatTrack(CvatTag):
    shapes: ToolList[_KeyFrame]


class JobContent(BaseModel):
    # All are required: a reply without them must not pass for a job in which nothing was found.
    tags: ToolList[CvatTag]
    shapes: ToolList[CvatShape]
    tracks: ToolList[CvatTrack]

    @property
    def marks(self) -> list[CvatTag]:
        return [*self.tags, *self.shapes, *self.tracks]


class _File(BaseModel):
    name: _Text


class MediaMeta(BaseModel):
    size: int
    start_frame: int = 0  # numbered in the media, as `included_frames` are
    frame_filter: str = Field(default="", pattern=r"^(step\s*=\s*[1-9]\d{0,9})?$")
    included_frames: ToolList[int] | None = None
    deleted_frames: ToolList[int]
    frames: ToolList[_File] | None  # a video has one in all

    def media_number(self, frame: int) -> int:
        """Return the place in the media of one of a task's frames. This must be the task's own meta."""
        step = int(self.frame_filter.partition("=")[2] or 1)
        return self.start_frame + frame * step


class ValidationLayout(BaseModel):
    honeypot_frames: ToolList[int]
    honeypot_real_frames: ToolList[int]
