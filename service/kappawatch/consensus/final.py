"""What the data set says of each item."""

import json
from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection

from kappawatch.consensus.values import ValueReader
from kappawatch.store.consensus import labels, rulings
from kappawatch.store.labels import label_arrays
from kappawatch.store.projects.questions import Question

DecidedBy = Literal["adjudication", "gold", "consensus", "single"]


class FinalLabel(NamedTuple):
    value: Any  # JSON
    decided_by: DecidedBy
    confidence: float  # 1 where a person has settled it. It ranks items, and is not the chance of being right.
    n_labels: int  # that vote


def final_labels(
    connection: Connection, question: Question, item_ids: Collection[int], reader: ValueReader | None = None
) -> dict[int, FinalLabel]:
    """Return the final labels of those of the items that have one, by item id. Many calls may share a `reader`."""
    stored = labels.of_items(connection, question.id, item_ids)
    values = json.loads(f"[{','.join(row.value for row in stored.values())}]")
    found = {
        item_id: FinalLabel(value, "consensus" if row.n_labels > 1 else "single", row.confidence, row.n_labels)
        for (item_id, row), value in zip(stored.items(), values, strict=True)
    }
    settled = rulings.load(connection, question.id, item_ids)
    raw_value_ids = {ruling.raw_value_id for ruling in settled.values()}
    fitting = (reader or ValueReader(connection, question)).read(raw_value_ids)
    # A person's ruling stands even if the scale has no place for it.
    shown = label_arrays.raw_values(connection, raw_value_ids - fitting.keys()) | fitting
    for item_id, ruling in settled.items():
        n_labels = stored[item_id].n_labels if item_id in stored else 0
        found[item_id] = FinalLabel(shown[ruling.raw_value_id], ruling.decided_by, 1.0, n_labels)
    return found
