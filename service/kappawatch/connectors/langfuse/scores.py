"""A score as Langfuse lists it. Comments and metadata go no further than this."""

from typing import Annotated, Any, Self
from urllib.parse import quote

from pydantic import AwareDatetime, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from kappawatch.domain.annotations import storable, storable_name
from kappawatch.domain.feeds import FeedRecord

RATED_TYPES = ("NUMERIC", "BOOLEAN", "CATEGORICAL")  # TEXT and CORRECTION are prose
HUMAN, JUDGE, API = "ANNOTATION", "EVAL", "API"  # the sources

_Text = Annotated[str, BeforeValidator(storable)]


class LangfuseModel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True)


class ScoreSubject(LangfuseModel):
    """What is scored: a trace, an observation, a session or an experiment."""

    kind: _Text
    id: _Text
    trace_id: _Text | None = None  # of an observation

    @property
    def trace(self) -> Self:
        """The trace of an observation, or else the subject itself."""
        return type(self)(kind="trace", id=self.trace_id) if self._is_in_trace else self

    @property
    def item(self) -> str:
        if self._is_in_trace:  # an observation's id is unique only there
            return storable_name(f"{self.trace_id}/{self.id}")
        return storable_name(self.id if self.kind == "trace" else f"{self.kind}:{self.id}")

    @property
    def page(self) -> str | None:
        """The path of its page, below the project's."""
        own = quote(self.id, safe="")
        if self._is_in_trace:
            return f"{self.trace.page}?observation={own}"
        return f"{self.kind}s/{own}" if self.kind in ("trace", "session") else None

    @property
    def _is_in_trace(self) -> bool:
        return self.kind == "observation" and bool(self.trace_id)


class ListedScore(LangfuseModel):
    id: _Text
    name: _Text
    source: _Text
    data_type: _Text
    # Any program may send a score, so these two are wide: one odd score must not hold up all the others.
    value: Annotated[Any, BeforeValidator(storable)] = None
    timestamp: AwareDatetime
    config_id: _Text | None = None
    author_user_id: _Text | None = None
    subject: ScoreSubject | None = None
    metadata: Any = Field(default=None, exclude=True)

    @property
    def is_trial(self) -> bool:
        """Whether it comes from trying an evaluator out."""
        return isinstance(self.metadata, dict) and self.metadata.get("evaluator_test") not in (None, False, "false")

    def as_record(self) -> FeedRecord:
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)
