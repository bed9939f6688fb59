"""Any two raters side by side, be they human, model or gold."""

import numpy as np
from pydantic import BaseModel, Field

from kappawatch import stats
from kappawatch.domain.errors import InvalidInputError
from kappawatch.scoring.labels.question import Sheet
from kappawatch.scoring.labels.selection import Selection, select
from kappawatch.scoring.results import Pair, Verdict
from kappawatch.scoring.verdicts.pairs import pair_coefficient
from kappawatch.scoring.verdicts.subjects import Basis, as_estimates, coefficient, too_few_items
from kappawatch.scoring.verdicts.window import Assessment
from kappawatch.stats.estimates import number

_LARGEST_MATRIX = 200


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


class Comparison(Pair):
    """`a` is taken as the truth."""

    confusion: ConfusionMatrix | None = Field(description=f"Null past {_LARGEST_MATRIX} distinct answers.")
    accuracy: float | None
    categories: list[CategoryComparison]
    kappa_max: float | None = Field(description="The highest unweighted kappa that the two raters' shares allow.")
    z_test: Significance | None = Field(description="Of kappa = 0, two-sided.")
    chi_squared: Significance | None = Field(description="Of the table's independence.")
    prevalence_index: float | None = Field(description="With two categories only, like `bias_index`.")
    bias_index: float | None
    mean_difference: float | None = Field(description="`b` minus `a`, on an ordered scale.")
    rank_correlation: float | None = Field(description="Spearman's, on an ordered scale.")


def compare(sheet: Sheet, a: str, b: str) -> Comparison:
    """Two humans are compared on the labels that the project scores, so the result equals their published pair's."""
    if a == b:
        raise InvalidInputError("Choose two different raters.")
    codes = [sheet.code_of(a), sheet.code_of(b)]
    labels = shared_labels(sheet, codes)
    coding = labels.coding
    found = stats.compare(labels.ratings, codes[0], codes[1], coding.scale)
    judged_by = pair_coefficient(coding.scale)
    return Comparison(
        **vars(_verdict(labels, codes, getattr(found, judged_by))),
        judged_by=judged_by,
        a=a,
        b=b,
        overlap=found.overlap,
        observed_agreement=found.observed_agreement,
        expected_agreement=found.expected_agreement,
        cohen_kappa=coefficient(found.cohen_kappa),
        fleiss_kappa=coefficient(found.fleiss_kappa),
        krippendorff_alpha=coefficient(found.krippendorff_alpha),
        gwet_ac1=coefficient(found.gwet_ac1),
        confusion=_confusion(labels, found),
        accuracy=found.accuracy,
        categories=[
            CategoryComparison(category=name, support=support, precision=number(p), recall=number(r), f1=number(f1))
            for name, support, p, r, f1 in zip(
                coding.categories, found.support.tolist(), found.precision, found.recall, found.f1, strict=True
            )
            if not coding.scale.continuous
        ],
        kappa_max=found.kappa_max,
        z_test=Significance(**vars(found.z_test)) if found.z_test else None,
        chi_squared=Significance(**vars(found.chi_squared)) if found.chi_squared else None,
        prevalence_index=found.prevalence_index,
        bias_index=found.bias_index,
        mean_difference=found.mean_difference,
        rank_correlation=found.spearman,
    )


def shared_labels(sheet: Sheet, codes: list[int]) -> Selection:
    """The labels on which two raters are compared. Nobody is compared with gold that was made from their own label."""
    if sheet.has_role("human")[codes].all():
        return select(sheet)
    against_gold = any(sheet.raters[code].role == "gold" for code in codes)
    return Selection.of(sheet, np.isin(sheet.ratings.rater, codes) & ~(sheet.authored_gold & against_gold))


def _verdict(labels: Selection, codes: list[int], score: stats.Estimate) -> Verdict:
    basis, policy = Basis(labels), labels.sheet.policy
    pairs = Assessment(basis).pairs
    if labels.sheet.has_role("human")[codes].all() and (index := pairs.find_codes(*sorted(codes))) is not None:
        return pairs.verdict(index)
    unfair = _why_unfair(labels.sheet, codes)
    threshold, enough = policy.threshold_of("pair"), np.array([score.n >= policy.min_overlap and not unfair])
    judged = basis.judge(as_estimates(score), threshold, enough, basis.looks(score.n, 0))
    reason = labels.withheld or unfair or too_few_items(score, policy.min_overlap)
    status = judged.status.item(0)
    return Verdict(status=status, threshold=threshold, reason=reason if status == "insufficient" else None)


def _why_unfair(sheet: Sheet, codes: list[int]) -> str | None:
    """Return why the items that two raters of different roles share are no fair sample, if so."""
    by_role = {sheet.raters[code].role: code for code in codes}
    if len(by_role) == 1:
        return None
    project = Assessment(Basis(select(sheet)))
    if by_role.pop("gold", None) is None:
        return project.models.why_unfair(by_role["model"])
    (code,) = by_role.values()
    return project.against_gold_of(code).why_unfair(code)


def _confusion(labels: Selection, found: stats.Comparison) -> ConfusionMatrix | None:
    table, coding = found.confusion, labels.coding
    whole_scale = coding.scale_name != "multilabel" and len(coding.answers) <= _LARGEST_MATRIX
    codes = np.arange(len(coding.answers)) if whole_scale else np.union1d(table.row, table.col)
    if len(codes) > _LARGEST_MATRIX:
        return None
    counts = np.zeros((len(codes), len(codes)), dtype=np.int64)
    counts[np.searchsorted(codes, table.row), np.searchsorted(codes, table.col)] = table.data
    return ConfusionMatrix(categories=[coding.name(code) for code in codes.tolist()], counts=counts.tolist())
