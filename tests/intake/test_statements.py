"""What one label costs the database. On PostgreSQL each statement is a round trip."""

from contextlib import contextmanager

import pytest
from sqlalchemy import event

from kappawatch.store.labels import stored_versions
from tests.support.captures import label_studio_bodies
from tests.support.service import Client

pytestmark = pytest.mark.both_databases

CONFIG = '<View><Text name="t" value="$text"/><Choices name="label" toName="t"><Choice value="a"/></Choices></View>'


def as_batch(item, rater):
    return {"labels": [{"item": item, "rater": rater, "value": "a"}]}


def as_webhook(item, rater):
    body = label_studio_bodies()[2]
    result = [{"from_name": "label", "to_name": "t", "type": "choices", "value": {"choices": ["a"]}}]
    annotation = {"id": item * 10 + rater, "task": item, "completed_by": rater, "result": result}
    return body | {
        "project": body["project"] | {"label_config": CONFIG},
        "annotation": body["annotation"] | annotation,
        "task": body["task"] | {"id": item},
    }


@contextmanager
def statements_of(database):
    """Yield a list of the statements that the block sends, with each BEGIN and without the ends of transactions."""
    sent = []
    listeners = {"before_cursor_execute": lambda _connection, _cursor, statement, *_: sent.append(statement)}
    if not database.is_sqlite:  # its BEGIN goes straight to the driver
        listeners["begin"] = lambda _connection: sent.append("BEGIN")
    for name, listener in listeners.items():
        event.listen(database.engine, name, listener)
    yield sent
    for name, listener in listeners.items():
        event.remove(database.engine, name, listener)


@pytest.mark.parametrize(
    ("route", "body", "most"), [("labels", as_batch, 11), ("webhooks/label-studio", as_webhook, 21)]
)
def test_a_label_takes_few_statements(service, project, route, body, most):
    token = service.ok("POST", f"{project}/tokens", {"role": "ingest"})["token"]
    with Client(service.address, token) as sender:
        for rater in (1, 2):
            sender.ok("POST", f"{project}/{route}", body(1, rater))
        for rater in (1, 2):  # the first brings a new item
            with statements_of(service.runtime.database) as sent:
                sender.ok("POST", f"{project}/{route}", body(2, rater))
            assert sum(statement.startswith("INSERT INTO labels") for statement in sent) == 1
            assert len(sent) <= most, "\n".join(sent)
    assert service.ok("GET", project)["n_labels"] == 4


@pytest.mark.parametrize("field", ["question", "rater"])
def test_a_batch_for_one_question_or_rater_reads_no_label_of_the_others(service, project, monkeypatch, field):
    def batch(name, value):
        return [{"item": item, "rater": "ann", "value": value} | {field: name} for item in "xyz"]

    for name in "abc":
        service.post_labels(project, batch(name, "old"))
    read, version = [], stored_versions.Version
    monkeypatch.setattr(stored_versions, "Version", lambda *row: read.append(row) or version(*row))
    assert service.post_labels(project, batch("b", "new")) == 3
    assert len(read) == 3
    values = sorted((label[field], label["value"]) for label in service.all(f"{project}/labels"))
    assert values == [("a", "old")] * 3 + [("b", "new")] * 3 + [("c", "old")] * 3
