"""The results that are published, and that the API returns as they are."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from kappawatch import stats
from kappawatch.domain.declaration import ScaleName
from kappawatch.domain.events import Role
from kappawatch.domain.policy import SubjectKind, SubsetKind, Window
from kappawatch.store.projects.markers import Marker

Status = Literal["insufficient", "ok", "low", "confirmed"]
ReasonCode = Literal[
    "too_few_items", "too_few_labels", "undefined_score", "no_times", "unscored_labels", "unsupported",
    "undeclared_scale", "unordered_tie_breaks", "clashing_codes", "ordered_categories", "binary_categories",
    "model_on_disputes", "gold_on_disputes", "own_gold", "uniform_gold", "excluded", "is_gold",
]  # fmt: skip
Standing = Literal["worse", "maybe_worse", "shared", "better"]
Leaning = Literal["lower", "higher"]
ModelVerdict = Literal["as_good", "worse", "unknown"]
WeightsName = Literal["none", "linear", "quadratic", "custom"]
AnswerValue = str | list[str] | list[dict[str, Any]]
CauseName = Literal["misses", "invents", "relabels", "bounds"]

# Each is the name of a field. The plain `kappa` is that of one rater or category against the rest.
CoefficientName = Literal["kappa", "cohen_kappa", "fleiss_kappa", "krippendorff_alpha", "gwet_ac1", "pabak"]
# Those of `Agreement`. Stored pairs hold them by position.
COEFFICIENTS: tuple[CoefficientName, ...] = ("cohen_kappa", "fleiss_kappa", "krippendorff_alpha", "gwet_ac1")
# Each is the name of a field too: a share of regions that have a match. None decides a status.
ShareName = Literal["f1", "strict_f1", "precision", "recall"]
F1_SHARES: tuple[ShareName, ...] = ("f1", "strict_f1")  # stored pairs of regions hold them by position
LARGEST_MATRIX = 200

_PAIR_FIELDS = ("a", "b", "status", "threshold", "reason", "overlap", "observed_agreement", "expected_agreement")


class Coefficient(BaseModel):
    value: float | None = Field(default=None, description="Null where it is undefined.", examples=[0.72])
    se: float | None = Field(default=None, description="The textbook standard error.", examples=[0.03])
    low: float | None = Field(default=None, description="The 95% interval's lower end.", examples=[0.66])
    high: float | None = Field(default=None, examples=[0.78])
    band: str | None = Field(default=None, description="Landis and Koch's word for it.", examples=["substantial"])
    reason: str | None = Field(default=None, description="Why it is undefined.", examples=[None])

    @classmethod
    def of(cls, score: stats.Estimate) -> Self:
        low, high = score.interval()
        return cls(value=score.value, se=score.se, low=low, high=high, band=score.band, reason=score.reason)

    @classmethod
    def of_difference(cls, difference: stats.Estimate) -> Self:
        """Return `of` for a difference, which has no band."""
        return cls.of(difference).model_copy(update={"band": None})

    @classmethod
    def of_each(cls, scores: stats.Estimates) -> list[Self]:
        """Return `of` for each subject, many times faster."""
        arrays = scores.value, scores.se, *scores.interval()
        numbers = (np.where(np.isnan(array), None, array).tolist() for array in arrays)  # type: ignore[call-overload]
        return [
            cls(value=value, se=se, low=low, high=high, band=stats.band(value), reason=reason)
            for value, se, low, high, reason in zip(*numbers, scores.reason, strict=True)
        ]


F1 = Annotated[Coefficient | None, Field(description="The share of spans or boxes that match. Null on other scales.")]
StrictF1 = Annotated[Coefficient | None, Field(description="F1 at exact boundaries for spans, at IoU 0.75 for boxes.")]
MinIou = Annotated[float | None, Field(description="The least overlap at which two spans or boxes match.")]
ItemsToSettle = Annotated[
    int | None,
    Field(description="About how many more shared items would judge it if `insufficient`, or confirm it if `low`."),
]


def share_fields(shares: Mapping[ShareName, stats.Estimate]) -> dict[str, Any]:
    """Return one subject's shares of regions as fields. They get no `band`, which is for what allows for chance."""
    return {name: Coefficient.of(share).model_copy(update={"band": None}) for name, share in shares.items()}


def share_fields_of(shares: Mapping[ShareName, stats.Estimates], index: int) -> dict[str, Any]:
    """Return `share_fields` for one of many subjects."""
    return share_fields({name: each[index] for name, each in shares.items()})


class Agreement(BaseModel):
    observed_agreement: float | None = Field(examples=[0.83])
    expected_agreement: float | None = Field(description="By chance alone.", examples=[0.39])
    cohen_kappa: Coefficient
    fleiss_kappa: Coefficient
    krippendorff_alpha: Coefficient
    gwet_ac1: Coefficient = Field(description="AC2 where there are weights. It never clears a flag.")


class Verdict(BaseModel):
    status: Status
    threshold: float = Field(examples=[0.6])
    reason: str | None = Field(default=None, description="What is missing, where the status is `insufficient`.")
    items_to_settle: ItemsToSettle = None


class Unscored(BaseModel):
    reason: str
    count: int


class IntraclassScores(BaseModel):
    """The intraclass correlations of one rating, in the two-way model."""

    agreement: Coefficient = Field(description="ICC(2,1), in which a rater's constant offset counts as error.")
    consistency: Coefficient = Field(description="ICC(3,1), which forgives a constant offset.")
    complete: bool = Field(description="Every rater rated every item. Otherwise the intervals are approximate.")

    @classmethod
    def of(cls, found: stats.Intraclass) -> Self:
        agreement, consistency = (Coefficient(**vars(each)) for each in (found.agreement, found.consistency))
        return cls(agreement=agreement, consistency=consistency, complete=found.complete)


class LowSubset(BaseModel):
    kind: SubsetKind
    subject: list[str] = Field(description="An attribute and its value, or two teams.", examples=[["language", "ja"]])
    score: float = Field(examples=[0.28])


class Scores(Verdict, Agreement):
    question: str = Field(examples=["label"])
    window: Window
    scale: ScaleName
    weights: WeightsName
    n_labels: int = Field(description="Of the humans who are not excluded, those on single items included.")
    n_items: int = Field(description="Items with two or more of those labels. The scores rest on these.")
    n_single_items: int = Field(description="Items with one label, which are left out.")
    n_raters: int | None = Field(description="Null where some of the labels are anonymous.")
    n_unscored: int
    unscored: list[Unscored] = Field(description="The most frequent reasons why labels cannot be scored.")
    n_adjudications: int
    n_corrections: int = Field(description="Labels that someone other than their rater has changed.")
    pabak: Coefficient = Field(description="Agreement corrected as if all categories were equally likely.")
    intraclass: IntraclassScores | None = Field(default=None, description="On an ordered scale of numbers.")
    message: str = Field(description="The verdict in a sentence.")
    notes: list[str] = Field(description="What else a reader should know about these numbers.")
    low_subsets: list[LowSubset] = Field(
        default=[], description="The worst of the slices and teams that are confirmed low, which `status` can hide."
    )
    n_slices: int = Field(default=0, description="The rows of `slices`.")
    n_team_pairs: int = Field(default=0, description="The rows of `teams`.")
    computed_at: datetime | None = None
    stale: bool = Field(default=False, description="Newer labels or settings exist.")
    overdue: bool = Field(default=False, description="Recomputing has stopped or keeps failing: do not rely on these.")
    f1: F1 = None
    strict_f1: StrictF1 = None
    min_iou: MinIou = None
    n_regions: int | None = Field(default=None, description="The spans or boxes on the items that the scores rest on.")
    reason_code: SkipJsonSchema[ReasonCode | None] = Field(default=None, exclude=True)


class StoredScores(Scores):
    """The scores as they are stored, with the reason's code."""

    reason_code: ReasonCode | None = None


class Pair(Verdict, Agreement):
    a: str = Field(examples=["ana"])
    b: str = Field(examples=["ben"])
    overlap: int = Field(description="Items that both have labelled.", examples=[140])
    f1: F1 = None
    strict_f1: StrictF1 = None
    judged_by: CoefficientName = Field(default="cohen_kappa", exclude=True)

    @property
    def score(self) -> Coefficient:
        """The coefficient that the pair's status rests on."""
        score: Coefficient = getattr(self, self.judged_by)
        return score

    @model_validator(mode="before")
    @classmethod
    def _unpack(cls, row: object) -> object:
        """A published pair is stored as the list of its fields, with five for each coefficient, then `judged_by`.

        A pair of regions goes on with five for each F1. Last comes `items_to_settle`.
        """
        if not isinstance(row, list):
            return row
        fields = dict(zip(_PAIR_FIELDS, row, strict=False))
        end = len(_PAIR_FIELDS) + 5 * len(COEFFICIENTS)
        numbers = iter(row[len(_PAIR_FIELDS) : end])
        for name, value, se, low, high, reason in zip(COEFFICIENTS, *[numbers] * 5, strict=True):
            fields[name] = Coefficient(value=value, se=se, low=low, high=high, band=stats.band(value), reason=reason)
        numbers = iter(row[end + 1 :])
        for share, value, se, low, high, reason in zip(F1_SHARES, *[numbers] * 5, strict=False):
            fields[share] = Coefficient(value=value, se=se, low=low, high=high, reason=reason)
        if len(row) > end and (len(row) - end - 1) % 5:
            fields["items_to_settle"] = row[-1]
        if len(row) > end:
            fields["judged_by"] = row[end]
        elif fields["cohen_kappa"].value is None:  # 0.1.0 did not store which it was
            fields["judged_by"] = "krippendorff_alpha"
        return fields


class ConfusionMatrix(BaseModel):
    categories: list[str] = Field(examples=[["spam", "ham"]])
    counts: list[list[int]] = Field(description="A row for each of `a`'s answers.", examples=[[[40, 9], [6, 45]]])


class CategoryComparison(BaseModel):
    category: str
    support: int = Field(description="How often `a` chose it.")
    precision: float | None
    recall: float | None
    f1: float | None


class Significance(BaseModel):
    statistic: float
    p_value: float
    df: int | None = None


class ComparisonDetails(BaseModel):
    """What there is to say about two raters beside their coefficients."""

    confusion: ConfusionMatrix | None = Field(description=f"Null past {LARGEST_MATRIX} distinct answers.")
    accuracy: float | None
    categories: list[CategoryComparison]
    kappa_max: float | None = Field(description="The highest unweighted kappa that the two raters' shares allow.")
    z_test: Significance | None = Field(description="Of kappa = 0, two-sided.")
    chi_squared: Significance | None = Field(description="Of the table's independence.")
    prevalence_index: float | None = Field(description="With two categories only, like `bias_index`.")
    bias_index: float | None
    mean_difference: float | None = Field(description="`b` minus `a`, on an ordered scale.")
    rank_correlation: float | None = Field(description="Spearman's, on an ordered scale.")

    @classmethod
    def none(cls) -> Self:
        """Return the details of a kind of question that has none."""
        return cls.model_validate(dict.fromkeys(cls.model_fields) | {"categories": []})


class RaterComparison(ComparisonDetails, Pair):
    """`a` is taken as the truth."""


class Category(Verdict):
    category: str = Field(examples=["sarcastic"])
    count: int
    n_pairable: int = Field(description="Its labels on items with two or more labels.")
    prevalence: float | None
    rare: bool
    kappa: Coefficient = Field(description="This category against all the others together. For regions it is alpha.")
    specific_agreement: float | None = Field(description="The chance that another rater of the item chose it too.")
    confused_with: str | None = Field(default=None, description="What is most often chosen in its place.")
    cause: CauseName | None = Field(default=None, description="For spans and boxes: why they most often do not match.")
    f1: F1 = None
    strict_f1: StrictF1 = None


class Habit(BaseModel):
    category: str
    share: float = Field(description="Of the rater's labels.")
    others_share: float = Field(description="Of the others' labels on the same items.")


class Mistake(BaseModel):
    picks: str | None = Field(description="Null only for a region that the rater misses.")
    others_pick: str | None = Field(description="Null only for a region that the rater invents.")
    n_items: int
    cause: CauseName | None = Field(default=None, description="For spans and boxes: why the regions do not match.")
    share: float | None = Field(default=None, description="The part of the differences that have this cause.")

    def as_filter(self, own: str = "picks", theirs: str = "others_pick") -> dict[str, str]:
        """Return the parameters that narrow a list to its items, given their names for the two sides' answers."""
        fields = {own: self.picks, theirs: self.others_pick, "cause": self.cause}
        return {name: value for name, value in fields.items() if value is not None}


class AgainstGold(Verdict):
    n_items: int
    accuracy: float | None
    kappa: Coefficient = Field(description="For spans and boxes it is alpha.")
    f1: F1 = None
    strict_f1: StrictF1 = None
    precision: Coefficient | None = Field(default=None, description="The share of their regions that gold has.")
    recall: Coefficient | None = Field(default=None, description="The share of gold's regions that they have.")


class LikeForLikeScores(BaseModel):
    """Leaves one human out, and scores that human and the model against the same remaining humans."""

    n_items: int
    model: Coefficient
    human: Coefficient
    difference: Coefficient = Field(description="Model minus human.")
    verdict: ModelVerdict = Field(default="unknown", description="Beside a rater, give or take `margin`.")
    margin: float | None = Field(default=None, description="The setting `model_margin`.", examples=[0.05])
    rank: int | None = Field(default=None, description="Among the models by `difference`, from 1 for the best.")
    message: str


class RaterScores(Verdict):
    rater: str = Field(examples=["ana"])
    display_name: str | None
    team: str | None = None
    role: Role
    excluded: bool
    n_labels: int
    n_items: int = Field(description="Items on which they can be compared with a human.")
    kappa: Coefficient = Field(description="Against the other humans. For spans and boxes it is alpha.")
    others: Coefficient | None = Field(default=None, description="The other humans among themselves.")
    alpha_without: Coefficient = Field(description="The project's alpha without this rater.")
    standing: Standing | None = Field(
        default=None, description="Beside the other humans, where both the rater and the project are flagged."
    )
    mean_difference: Coefficient | None = Field(
        default=None, description="On an ordered scale: their score minus the other humans' on the same items."
    )
    leaning: Leaning | None = Field(default=None, description="Set where that difference is clear and matters.")
    n_retests: int = Field(default=0, description="Their blind second answers that have a first one.")
    self_agreement: Coefficient | None = Field(default=None, description="Between those and their first answers.")
    overuses: list[Habit] = []
    underuses: list[Habit] = []
    most_often: Mistake | None = Field(default=None, description="Their most frequent disagreement.")
    gold: AgainstGold | None = None
    like_for_like: LikeForLikeScores | None = None
    f1: F1 = None
    strict_f1: StrictF1 = None


class Confusion(BaseModel):
    a: str = Field(examples=["neutral"])
    b: str = Field(examples=["negative"])
    n_items: int = Field(description="Items on which both were chosen.")
    alpha_if_merged: float | None = Field(description="Nominal alpha if the two were one category.")


class Flag(BaseModel):
    kind: SubjectKind
    subject: list[str] = Field(
        description="The names of the rater, pair, category, slice or teams.", examples=[["ana", "ben"]]
    )
    question: str
    window: Window
    against_gold: bool = False
    status: Literal["low", "confirmed"]
    score: float
    low: float | None
    high: float | None
    threshold: float
    n_items: int
    message: str
    items_to_settle: ItemsToSettle = None
    alert_id: int | None = Field(default=None, description="Its own open alert, or else the one that covers it.")
    suppressed_by: str | None = Field(
        default=None, description="The rule by which it raised no alert of its own.", examples=["poor_rater"]
    )
    why_no_alert: str | None = Field(default=None, description="That rule in a sentence.")


class PeriodScores(BaseModel):
    """The project's scores over the items of one period."""

    start: datetime | None
    end: datetime | None
    n_items: int
    cohen_kappa: Coefficient
    fleiss_kappa: Coefficient
    krippendorff_alpha: Coefficient
    f1: F1 = None
    strict_f1: StrictF1 = None


class MarkerScores(Marker):
    before: PeriodScores | None = Field(default=None, description="From the previous marker to this one.")
    after: PeriodScores | None = Field(default=None, description="From this marker to the next one.")


class HistoryPoint(BaseModel):
    computed_at: datetime
    status: Status
    n_labels: int
    scale: str | None = Field(default=None, description="Scores on other scales or weights cannot be compared.")
    weights: str | None = None
    score: Coefficient = Field(description="Alpha for the project, and otherwise the subject's kappa.")
    cohen_kappa: Coefficient | None = Field(default=None, description="For the project only, like the next three.")
    fleiss_kappa: Coefficient | None = None
    krippendorff_alpha: Coefficient | None = None
    gwet_ac1: Coefficient | None = None
    markers: list[Marker] = Field(default=[], description="Those dated since the previous point.")
    f1: F1 = None
    strict_f1: StrictF1 = None
    min_iou: MinIou = None
