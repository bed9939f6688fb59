"""The published scores of slices and of teams."""

from pydantic import BaseModel, Field

from kappawatch.scoring.results import F1, Agreement, Coefficient, CoefficientName, StrictF1, Verdict


class SubsetScores(Verdict, Agreement):
    f1: F1 = None
    strict_f1: StrictF1 = None
    n_disputed: int = Field(description="Those of its items on which the labels differ.", examples=[58])
    judged_by: CoefficientName = Field(description="The coefficient that the status rests on.")
    paradox: bool = Field(description="The score is low since answers vary little here, not since raters do worse.")
    message: str | None = Field(description="How it compares with the rest, if it is below its threshold.")

    @property
    def score(self) -> Coefficient:
        score: Coefficient = getattr(self, self.judged_by)
        return score


class _SliceName(BaseModel):
    attribute: str = Field(examples=["language"])
    value: str = Field(examples=["ja"])


class _TeamNames(BaseModel):
    a: str = Field(examples=["acme"])
    b: str = Field(description="The same as `a` for the agreement within that team.", examples=["bolt"])


# The last base's fields come first, so a row of a spreadsheet starts with its names.
class SliceScores(SubsetScores, _SliceName):
    n_items: int = Field(description="Its items with two or more labels. The scores rest on these.", examples=[310])


class TeamScores(SubsetScores, _TeamNames):
    overlap: int = Field(description="Items with a label from each, or with two from the one team.", examples=[140])
    category: str | None = Field(description="The one on which the teams part, if `status` rests on that alone.")
