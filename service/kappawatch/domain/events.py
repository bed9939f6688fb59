"""What every source hands to the store."""

from datetime import datetime
from typing import Literal, NamedTuple, get_args

from kappawatch.domain.attributes import Attributes
from kappawatch.domain.values import Value

DEFAULT_QUESTION = "label"
# The labels CSV is known by its first columns, which never change. New ones go at the end, and are read by name.
EXPORT_SIGNATURE = ("item", "rater", "question", "value", "labeled_at", "adjudication", "item_url", "item_text", "role")
EXPORT_COLUMNS = (
    *EXPORT_SIGNATURE,
    *("value_type", "entered_by", "made_at", "received_at", "corrections", "unscored"),
    *("display_name", "role_if_included", "unsupported", "declaration"),
    *("item_attributes", "team", "retest", "note"),
)

Role = Literal["human", "model", "gold"]
EffectiveRole = Role | Literal["excluded"]  # a rater's role, unless they are excluded
EFFECTIVE_ROLES: dict[str, EffectiveRole] = {name: name for name in get_args(Role)} | {"excluded": "excluded"}


class ItemDetails(NamedTuple):
    """What is shown with an item. None says nothing of that field."""

    url: str | None = None
    text: str | None = None


class LabelEvent(NamedTuple):
    """One rater's answer to one question on one item. Its fields have passed the checks in `fields` and `values`."""

    item: str
    rater: str
    value: Value | None  # None retracts
    question: str = DEFAULT_QUESTION
    labeled_at: datetime | None = None
    adjudication: bool = False
    item_url: str | None = None
    item_text: str | None = None
    # Only our own export knows these; `store.labels.versions` explains them.
    entered_by: str | None = None
    made_at: datetime | None = None
    received_at: datetime | None = None
    item_attributes: Attributes | None = None  # those that it leaves out stay as they are
    retest: bool = False  # a blind second answer, which is kept beside the first
    note: str | None = None  # why, on an adjudication
