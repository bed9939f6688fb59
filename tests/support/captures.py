"""What the real tools sent; see tests/captures/README.md."""

import json
from pathlib import Path

from sqlalchemy import func, select

from kappawatch.store.db.tables.base import metadata

FOLDER = Path(__file__).parents[1] / "captures"


def captured(name):
    return json.loads((FOLDER / name).read_text())


def _steps(tool):
    steps = map(json.loads, (FOLDER / tool / "webhooks.jsonl").read_text().splitlines())
    return {int(step["step"][:2]): step for step in steps}


def label_studio_bodies():
    """By the request's number."""
    return {number: step["body"] for number, step in _steps("label_studio").items()}


def argilla_requests():
    """By the request's number, each with `headers` and `raw_body`."""
    return _steps("argilla")


def answers(client, project, question="sentiment", **filters):
    """The current labels, as {"item/rater": value}."""
    labels = client.all(f"{project}/labels", question=question, **filters)
    return {f"{label['item']}/{label['rater']}": label["value"] for label in labels}


def table(**places):
    """The form that `answers` gives, from each value's places: `table(Positive="1/2 1/3")`."""
    return {place: value for value, listed in places.items() for place in listed.split()}


def everything_stored(runtime):
    """Every row of every table, as text."""
    with runtime.database.read() as connection:
        return repr([connection.execute(each.select()).all() for each in metadata.sorted_tables])


def row_counts(runtime):
    with runtime.database.read() as connection:
        return {each.name: connection.scalar(select(func.count()).select_from(each)) for each in metadata.sorted_tables}
