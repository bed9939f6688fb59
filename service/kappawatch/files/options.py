"""What a user can say about their files. The command's flags and the API's form fields are both made from this."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field, field_validator

from kappawatch.domain.declaration import ScaleName
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.events import EFFECTIVE_ROLES, EffectiveRole
from kappawatch.domain.fields import Name
from kappawatch.files.choices import Choice
from kappawatch.files.mapping import DEFAULT_ENCODING, DateOrder, Layout


class ReadOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    layout: Layout | None = Field(
        None, description="long, wide, per-coder, raters-as-rows, column-pairs, nested, counts or confusion."
    )
    item: list[str] = Field([], description="The column of item ids. Repeat it for an id made of several columns.")
    rater: str | None = Field(None, description="The column of raters.")
    label: list[str] = Field([], description="A column that holds labels. Repeat it for several; no other is read.")
    question_column: str | None = Field(None, description="The column that says which question a row answers.")
    time: str | None = Field(None, description="The column that says when a label was given.")
    text: str | None = Field(None, description="The column of item text to keep. None is kept unless you name it.")
    url: str | None = Field(None, description="The column of links to the items.")
    attribute: list[str] = Field([], description="A column that describes the item, such as its language. Repeatable.")
    team: str | None = Field(None, description="The column that gives each rater's team.")
    frequency: str | None = Field(None, description="The column that says how many times its row occurs.")
    ignore: list[str] = Field([], description="A column to leave out. Repeatable.")
    sheet: list[str] = Field([], description="A sheet to read. Repeat it for several; no other is read.")
    header: bool | None = Field(None, description="Whether the table starts with a row of column names.")
    by_position: bool = Field(False, description="Join files that have no ids by the order of their rows.")
    ids_per_file: bool = Field(False, description="The same id in another file or sheet is another item.")
    anonymous: bool = Field(False, description="Nothing says who gave which label, so no rater or pair is scored.")
    last_row: bool = Field(False, description="A rater's later rows for an item are corrections: the last counts.")
    retest: bool = Field(False, description="The labels are blind second answers, to be kept beside the first.")
    rater_name: Name | None = Field(None, description="Who gave the labels, for a file that holds one coder's work.")
    role: list[str] = Field(
        [], description="NAME=human, model, gold or excluded, for a rater or all of a file's. Repeatable."
    )
    exact_names: bool = Field(False, description="Keep raters apart whose names differ only in letter case.")
    question: Name | None = Field(None, description="The question's name, for files that hold one question.")
    question_per_file: bool = Field(False, description="Each file or sheet is a question, named after it.")
    scale: ScaleName | None = Field(
        None,
        description="nominal, ordinal, interval, ratio, multilabel, spans or boxes, where the codebook gives no scale.",
    )
    min_iou: float | None = Field(
        None, gt=0, le=1, description="The least overlap at which two regions match: 0.5 by default, 1 for exact."
    )
    categories: str | None = Field(None, description="The categories in order, with commas between: low,mid,high.")
    missing: list[str] = Field([], description="A value that means no label was given, such as NA or 99. Repeatable.")
    keep_na: bool = Field(False, description="NA, 99, a word among numbers and the like are labels.")
    separator: str | None = Field(
        None, min_length=1, description="What joins several labels in a cell, if not |. A line break is \\n."
    )
    dates: DateOrder | None = Field(None, description="day-first or month-first, for a date such as 01/02/2024.")
    encoding: str = Field(DEFAULT_ENCODING, description="The encoding of text files, such as cp1252 or utf-16.")

    @field_validator("role")
    @classmethod
    def _check_roles(cls, given: list[str]) -> list[str]:
        for each in given:
            name, _, role = each.rpartition("=")
            if not name.strip() or role.strip() not in EFFECTIVE_ROLES:
                raise InvalidInputError("must be a name and human, model, gold or excluded, such as gpt=model")
        return given

    @property
    def roles(self) -> dict[str, EffectiveRole]:
        pairs = (each.rpartition("=") for each in self.role)
        return {name.strip(): EFFECTIVE_ROLES[role.strip()] for name, _, role in pairs}

    def choosing(self, choice: Choice) -> Self:
        """Return these options with the flags that answer a question."""
        fields = self.model_dump()
        for name, value in choice.flags.items():
            fields[name] = [*fields[name], *value] if isinstance(value, list) else value
        return self.model_validate(fields)


def flag_of(field: str) -> str:
    """Return the command's flag for a field of `ReadOptions`."""
    return "--" + field.replace("_", "-")
