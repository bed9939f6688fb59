"""The request bodies that the API and the dashboard's forms share, so that both keep the same rules."""

from typing import Annotated, Any, Literal, Self

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field, SecretStr, StrictBool, model_validator

from kappawatch.domain import limits
from kappawatch.domain.declaration import Categories, Merges, MinIou, ScaleName, Weights
from kappawatch.domain.events import Role
from kappawatch.domain.fields import Name, PastTime, TeamName, Text
from kappawatch.domain.policy import Overrides
from kappawatch.files.codebook import Codebook, read_codebook
from kappawatch.files.mapping_text import read_mapping
from kappawatch.files.options import ReadOptions
from kappawatch.files.tables import InputFile
from kappawatch.intake.imports.contents import Upload


class ProjectChanges(Overrides):
    """Fields that are left out stay as they are; null restores the default."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"title": "Product reviews", "threshold": 0.7}]})

    title: Text | None = None
    remind_hours: Annotated[int, Field(ge=1, le=24 * 90, strict=True)] | None = Field(
        default=None, description="Repeat an unacknowledged alert this often. By default it is never repeated."
    )


class QuestionChanges(Overrides):
    """Fields that are left out stay as they are, except that a new scale drops the old weights."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"scale": "ordinal", "categories": ["low", "medium", "high"]}]}
    )

    scale: ScaleName | None = None
    categories: Categories | None = Field(default=None, description="Every allowed category, in the scale's order.")
    weights: Weights | None = Field(
        default=None,
        description="Credit for near misses; quadratic on ordered scales unless set. A matrix follows `categories` and "
        "holds agreement weights (1 on the diagonal) or disagreement weights (0 on the diagonal).",
    )
    merge: Merges | None = Field(
        default=None,
        description="Groups of categories that are scored as one. Labels stay as they are, so null undoes it.",
        examples=[[["negative", "neutral"]]],
    )
    min_iou: MinIou | None = Field(
        default=None,
        description="For spans and boxes: the least overlap (intersection over union) at which two regions match. It "
        "is 0.5 unless set, and 1 asks for exact boundaries.",
    )


class RaterChanges(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"role": "model"}]})

    role: Role = "human"
    excluded: StrictBool = False
    display_name: Name | None = None
    team: TeamName | None = Field(default=None, description="Such as their vendor. Null takes them out of their team.")
    readmit: StrictBool = Field(default=False, description="Take labels under this name again, after an erasure.")


class MarkerChanges(BaseModel):
    model_config = ConfigDict(extra="forbid")

    starts_scoring: StrictBool = Field(
        default=False, examples=[True], description="Score only the labels made from its time on."
    )


class NewMarker(MarkerChanges):
    note: Name = Field(examples=["guideline v2"])
    at: PastTime | None = Field(default=None, description="Now, by default.")


class NewAdminToken(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Text | None = Field(default=None, description="What it is for.", examples=["Grafana"])


class NewToken(NewAdminToken):
    model_config = ConfigDict(json_schema_extra={"examples": [{"role": "read", "name": "Grafana"}]})

    role: Literal["ingest", "read", "manage", "rater"] = Field(examples=["read"])
    rater: Name | None = Field(default=None, description="For the role `rater`: their name, or how they are shown.")

    @model_validator(mode="after")
    def _check_rater(self) -> Self:
        if (self.role == "rater") != (self.rater is not None):
            raise ValueError("name a rater for the role rater, and for no other")
        return self


class NewSource(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={"examples": [{"url": "http://localhost:8080/projects/3", "token": "…"}]},
    )

    url: str | None = Field(default=None, description="The address of the project's or dataset's page in the tool.")
    token: SecretStr | None = Field(default=None, description="For the tool's API. It is stored encrypted.")
    remote_id: Name | None = Field(default=None, description="The project's or dataset's id, if `url` lacks it.")
    text_field: Name | None = Field(default=None, description="The field to keep as each item's text. By default none.")
    attribute_fields: Annotated[list[Name], Field(max_length=limits.ATTRIBUTES)] | None = Field(
        default=None,
        description="The fields or metadata to keep as each item's attributes. Sent alone, it changes nothing else.",
        examples=[["language"]],
    )
    webhook: StrictBool = Field(default=True, description="False registers none: labels come by reconciling alone.")
    secret: SecretStr | None = Field(
        default=None, description="With `remote_id` alone: the secret of a signed webhook that was made by hand."
    )
    options: dict[str, Any] | None = Field(
        default=None,
        description="The tool's own options, which its page of the docs lists. Those left out stay, and null brings "
        "back a default. Sent alone, it changes nothing else.",
        examples=[{}],
    )


class ImportForm(ReadOptions):
    file: list[UploadFile] = Field(
        description="Repeat it for files that belong together, such as one per coder.",
        examples=[["item,rater,value\nreview-1,ana,positive\n"]],
    )
    codebook: UploadFile | None = Field(default=None, description="A TOML file of scales, blanks and roles.")
    mapping: UploadFile | None = Field(
        default=None, description="A TOML file that says how to read the files, as `kappawatch inspect` prints it."
    )
    again: bool = Field(default=False, description="Write labels that were imported before once more.")
    remove_missing: bool = Field(
        default=False, description="Retract the labels of an earlier file of the same name that this one lacks."
    )
    dry_run: bool = Field(default=False, description="Say what the import would do, and store nothing.")

    def upload(self) -> Upload:
        options = ReadOptions(**self.model_dump(include=set(ReadOptions.model_fields)))
        # A browser sends a file field that was left empty as a file without a name.
        codebook = read_codebook(_read(self.codebook)) if self.codebook and self.codebook.filename else Codebook()
        mapping = read_mapping(_read(self.mapping)) if self.mapping and self.mapping.filename else None
        flags = self.model_dump(include={"again", "remove_missing", "dry_run"})
        return Upload([_read(file) for file in self.file], options, codebook, mapping=mapping, **flags)


def _read(file: UploadFile) -> InputFile:
    return InputFile(file.filename or "file", file.file.read())
