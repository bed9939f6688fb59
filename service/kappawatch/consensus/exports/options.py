"""What an export holds, and in which format."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from kappawatch.domain.fields import Name
from kappawatch.scoring.queries.item_filters import Where

FormatName = Literal["csv", "jsonl", "parquet", "coco", "conll"]
Unit = Literal["pixels", "percent", "characters", "tokens"]


class FileFormat(NamedTuple):
    title: str
    suffix: str
    media_type: str


FORMATS: dict[FormatName, FileFormat] = {
    "csv": FileFormat("CSV", ".csv", "text/csv"),
    "jsonl": FileFormat("JSON Lines", ".jsonl", "application/jsonl"),
    "parquet": FileFormat("Parquet", ".parquet", "application/vnd.apache.parquet"),
    "coco": FileFormat("COCO", ".json", "application/json"),
    "conll": FileFormat("CoNLL", ".conll", "text/plain"),
}


class ExportOptions(BaseModel):
    format: FormatName = Field(default="csv", description="`coco` takes a question of boxes, and `conll` of spans.")
    question: Name | None = Field(default=None, description="Only this question; by default all.")
    where: Where | None = None
    answers: bool = Field(default=False, description="Add a column for each rater's answer.")
    shares: bool = Field(default=False, description="Add a column for each category's share of the votes.")
    unit: Unit | None = Field(
        default=None, description="What the regions' numbers count, for `coco` and `conll` where that is in doubt."
    )
