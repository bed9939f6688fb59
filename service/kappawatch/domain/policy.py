"""The thresholds and rules that a project is judged by."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from kappawatch.domain import limits
from kappawatch.domain.fields import Name
from kappawatch.domain.values import category_name, folded

ThresholdKind = Literal["project", "pair", "category", "rater", "model", "slice", "team"]
SubjectKind = Literal[ThresholdKind, "neglect"]  # the last is one rater's use of one category
SubsetKind = Literal["slice", "team"]
SUBSET_KINDS: tuple[SubsetKind, ...] = "slice", "team"
Window = Literal["all", "recent"]  # the labels that a score covers
Threshold = Annotated[float, Field(ge=0, le=1, strict=True)]
MinOverlap = Annotated[int, Field(ge=2, le=1_000_000, strict=True)]
Share = Annotated[float, Field(ge=0, le=0.5, strict=True)]
ScoreFirst = Annotated[int, Field(ge=2, le=1_000, strict=True)] | Literal["all"]
RecentLabels = Annotated[int, Field(ge=20, le=100_000, strict=True)]


class Overrides(BaseModel):
    """What a project or a question sets for itself. Null leaves it to the project, or to the default."""

    model_config = ConfigDict(extra="forbid")

    threshold: Threshold | None = Field(default=None, description="The lowest acceptable score; 0.60 by default.")
    min_overlap: MinOverlap | None = Field(default=None, description="Shared items needed to judge; 20 by default.")
    rare_below: Share | None = Field(default=None, description="A rare category's share of labels; 0.05 by default.")
    kind_thresholds: dict[ThresholdKind, Threshold] | None = Field(default=None, description="By kind of subject.")
    category_thresholds: Annotated[dict[Name, Threshold], Field(max_length=limits.CATEGORIES)] | None = None
    score_first: ScoreFirst | None = Field(
        default=None, description="Score only each item's first labels, or `all`. By default tie-breaks are detected."
    )
    recent_labels: RecentLabels | None = Field(default=None, description="The recent window's size; 100 by default.")
    alert_on: Literal["confirmed", "low"] | None = Field(default=None, description="`confirmed` by default.")
    model_margin: Share | None = Field(
        default=None, description="How far a model may score below a rater and still be as good; 0.05 by default."
    )


DEFAULTS = Overrides(
    threshold=0.6, min_overlap=20, rare_below=0.05, recent_labels=100, alert_on="confirmed", model_margin=0.05
)


@dataclass(frozen=True)
class Policy:
    """The settings in force."""

    threshold: float
    min_overlap: int
    rare_below: float
    kind_thresholds: dict[SubjectKind, float]
    category_thresholds: dict[str, float]
    recent_labels: int
    alert_on: Literal["confirmed", "low"]
    model_margin: float
    score_first: int | Literal["all"] | None = None

    @classmethod
    def of(cls, *layers: Overrides) -> "Policy":
        """Return the settings in force after applying each layer to the defaults, later layers last.

        A layer's plain threshold also replaces earlier layers' thresholds by kind.
        """
        plain = {}
        kinds: dict[SubjectKind, float] = {}
        categories: dict[str, float] = {}
        for layer in (DEFAULTS, *layers):
            plain.update(layer.model_dump(exclude_none=True, exclude={"kind_thresholds", "category_thresholds"}))
            if layer.threshold is not None:
                kinds = {}
            kinds.update((layer.kind_thresholds or {}).items())
            categories |= {category_name(name): limit for name, limit in (layer.category_thresholds or {}).items()}
        return cls(**plain, kind_thresholds=kinds, category_thresholds=categories)

    def threshold_of(self, kind: SubjectKind) -> float:
        return self.kind_thresholds.get(kind, self.threshold)

    def thresholds_of_categories(self, names: list[str]) -> list[float]:
        """Return each category's threshold: by its exact name, else in any letter case, else that of all."""
        any_case = {folded(name): limit for name, limit in self.category_thresholds.items()}
        fallback = self.threshold_of("category")
        if not any_case:  # free text can make a million names
            return [fallback] * len(names)
        return [self.category_thresholds.get(name, any_case.get(folded(name), fallback)) for name in names]
