"""The published scores of slices and of teams."""

from pydantic import Field

from kappawatch.scoring.results import Agreement, Verdict


class SubsetScores(Verdict, Agreement):
    paradox: bool = Field(description="The score is low since answers vary little here, not since raters do worse.")
    message: str | None = Field(description="How it compares with the rest, if it is below its threshold.")


class SliceScores(SubsetScores):
    attribute: str = Field(examples=["language"])
    value: str = Field(examples=["ja"])
    n_items: int = Field(description="Its items with two or more labels. The scores rest on these.", examples=[310])


class TeamScores(SubsetScores):
    a: str = Field(examples=["acme"])
    b: str = Field(description="The same as `a` for the agreement within that team.", examples=["bolt"])
    overlap: int = Field(description="Items with a label from each, or with two from the one team.", examples=[140])
    category: str | None = Field(description="The one on which the teams part, if `status` rests on that alone.")
