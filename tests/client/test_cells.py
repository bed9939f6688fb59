"""Frames and rows as people have them give the labels of clean rows, or an error that names the cause."""

import io
import json
import uuid
from datetime import date
from decimal import Decimal

import httpx
import numpy as np
import pandas as pd
import pytest

from kappawatch.client import Client, SendError

SPAN = {"label": "person", "start": 0, "end": 3}


def posted(rows, method="send", **options):
    """Return the JSON that is sent for the rows, as text, so that 1 and 1.0 differ."""
    bodies = []

    def receive(request):
        bodies.append(request.content.decode())
        return httpx.Response(200, json={"received": 0, "stored": 0})

    project = Client("http://127.0.0.1", "token", transport=httpx.MockTransport(receive)).project("p")
    getattr(project, method)(rows, **options)
    return bodies


def frame(**columns):
    return pd.DataFrame({"item": ["i1", "i2"], "rater": "ana", "value": "a"} | columns)


def body(*changes):
    labels = [{"item": f"i{n}", "rater": "ana", "value": "a"} | each for n, each in enumerate(changes, 1)]
    return [httpx.Request("POST", "/", json={"labels": labels}).content.decode()]


@pytest.mark.parametrize(
    ("cells", "sent"),
    [
        (["a", None], "a"),
        (["a", " "], "a"),
        (pd.Series(["a", None], dtype=object), "a"),
        (pd.Series(["a", pd.NaT], dtype=object), "a"),
        (pd.Series(["None", None], dtype="string[pyarrow]"), "None"),
        (pd.Categorical(["a", None]), "a"),
        (pd.Categorical([3, None]), 3),
        ([0, None], 0),
        ([False, None], False),
        (pd.Series([3, None], dtype="Int64"), 3),
        (pd.Series([True, None], dtype="boolean"), True),
        (pd.Series([0.1, None], dtype="float32"), 0.1),
        (pd.Series([0.1, None], dtype="Float32"), 0.1),
        (pd.Series([0.1, None], dtype="float32[pyarrow]"), 0.1),
        (pd.Series([0.1, None], dtype="float32").astype("category"), 0.1),
        (pd.Series([2, np.nan], dtype="Sparse[float64]"), 2),
        ([Decimal("2.5"), Decimal("NaN")], 2.5),
        ([[], None], []),
        ([np.array(["a", "b"]), np.nan], ["a", "b"]),
        ([np.array([1.0, 2.0]), None], [1, 2]),
        ([{"b", "a"}, None], ["a", "b"]),
        ([("a", np.int8(1), np.True_), pd.NA], ["a", 1, True]),
        ([np.array([SPAN | {"end": np.float64(3), "text": None}]), None], [SPAN]),
    ],
)
def test_a_value_is_sent_plain_and_a_gap_not_at_all(cells, sent):
    assert posted(frame(value=cells)) == body({"value": sent})


@pytest.mark.parametrize(
    "gap", [None, np.nan, np.float32("nan"), pd.NA, pd.NaT, np.datetime64("NaT", "s"), np.ma.masked, ""]
)
def test_a_gap_in_a_dict_removes_neither_a_label_nor_an_attribute(gap):
    first = {"item": "i1", "rater": "ana", "value": "a", "item_attributes": {"batch": 3, "language": gap}}
    assert posted([first, {"item": "i2", "rater": "ana", "value": gap}]) == body({"item_attributes": {"batch": 3}})


def test_a_retraction_names_its_label_whatever_the_value_and_says_nothing_of_the_item():
    given = frame(value=["a", None], item_text="Late.", retest=[1, None], **{"item_attributes.language": "ja"})
    named = [{"item": "i1", "rater": "ana", "retest": True}, {"item": "i2", "rater": "ana"}]
    for rows in (given, given.drop(columns="value"), given.to_dict("records"), named):
        assert json.loads(*posted(rows, "retract")) == {"labels": [row | {"value": None} for row in named]}
    with pytest.raises(SendError, match=r"has \['Question'\]"):
        posted(frame(Question="topic"), "retract")


@pytest.mark.parametrize(
    ("name", "cells", "sent"),
    [
        ("item", [7.0, 8.0], [7, 8]),
        ("item", pd.Series([2**62 + 1, 0], dtype="Int64"), [2**62 + 1, 0]),
        ("item", [Decimal(2**62 + 1), uuid.UUID(int=0)], [str(2**62 + 1), "00000000-0000-0000-0000-000000000000"]),
        ("rater", ["01", np.uint8(1)], ["01", 1]),
        ("labeled_at", pd.to_datetime(["2025-03-04 09:30", None]), ["2025-03-04T09:30:00", None]),
        ("labeled_at", [pd.Timestamp("2025-03-04 09:30", tz="Japan"), None], ["2025-03-04T09:30:00+09:00", None]),
        ("labeled_at", [date(2025, 3, 4), ""], ["2025-03-04", None]),
        ("labeled_at", [np.datetime64("2025-03-04T09:30", "ns"), ""], ["2025-03-04T09:30:00", None]),
        ("retest", [1, None], [True, None]),
        ("item_text", ["Late.", None], ["Late.", None]),
        ("item_attributes", [{"batch": np.int64(3), "language": None}, None], [{"batch": 3}, None]),
    ],
)
def test_other_fields_are_sent_plain_and_their_gaps_left_out(name, cells, sent):
    assert posted(frame(**{name: cells})) == body(*({} if each is None else {name: each} for each in sent))


def test_the_index_and_further_columns_are_read_as_they_are_named():
    given = frame(batch=[3, None], notes="x", **{"item_attributes.language": "ja"}).set_index(["item", "notes"])
    given["seconds"] = pd.Timedelta(seconds=3)
    assert posted(given, attributes=["batch"], ignore=["seconds"], question="topic") == body(
        {"item_attributes": {"batch": 3, "language": "ja"}, "question": "topic"},
        {"item_attributes": {"language": "ja"}, "question": "topic"},
    )
    assert posted(frame().head(0)) == []


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (frame(item=[1, None]).set_axis(["x", "y"]), r"Row 1 \(counted from 0; index 'y'\): item: is missing"),
        (frame(question=["topic", None]), "Row 1 .* question: is missing"),
        ([{"item": 1, "rater": "ana", "value": "a", "question": None}], "Row 0 .* question: is missing"),
        (frame(item=[1, float(2**53)]), "Row 1 .* cannot hold an id exactly"),
        (frame(item=pd.Series([1, 2**24 + 1], dtype="float32")), "Row 1 .* cannot hold an id exactly"),
        (frame(value=np.array(["a", np.nan])), "Row 1 .* value: is the text 'nan'"),
        (pd.read_csv(io.StringIO(frame(value=[["a"], []]).to_csv(index=False))), "Row 0 .* of a gap or a list"),
        (frame(value=[["a"], ["a", np.nan]]), "Row 1 .* a list with a missing value"),
        (frame(value=[1, np.inf]), "Row 1 .* value: is infinite"),
        (frame(labeled_at=pd.Timedelta(days=1)), "Row 0 .* labeled_at: is of the type Timedelta"),
        (frame(Question="topic"), r"The frame has \['Question'\].* ignore=\['Question'\]. Nothing was sent"),
        (frame().rename(columns={"value": "label"}), r"lacks the columns \['value'\]"),
        (pd.concat([frame(), frame()[["value"]]], axis=1), "several columns named 'value'"),
        ([{"item": 1, "rater": "ana", "label": "a"}], r"Row 0 .* has \['label'\]"),
        ([{"item": 1, "rater": "ana"}], "Row 0 .* value: is missing"),
        ([("i1", "ana", "a")], "Row 0 .* is a tuple"),
        ({"item": 1, "rater": "ana", "value": "a"}, "not a dict"),
        ("labels.csv", "not a str"),
    ],
)
def test_what_cannot_be_read_is_named(rows, message):
    with pytest.raises(SendError, match=message):
        posted(rows)
