"""Records the values that imports write over, such as a declaration or an item's text, so that they can be restored.

Each such place is a *subject*, with a row for each import that has written to it. Undoing the last of them restores
its value, and undoing an earlier one hands that value to the next. Any other writer removes the subject's rows, so
what it wrote stays.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, bindparam, delete, select, update

from kappawatch.domain.attributes import SEPARATOR, Attributes
from kappawatch.domain.events import ItemDetails
from kappawatch.store.db.database import insert_many
from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.journal import overwrites
from kappawatch.store.db.tables.labeling import items, questions, raters
from kappawatch.store.imports import journal
from kappawatch.store.labels import item_attributes

OverwriteKind = Literal[
    "declaration", "role", "display_name", "team", "url", "text", "attribute",
    "tool_question", "config_history", "task", "annotation",
]  # fmt: skip
Subject = tuple[OverwriteKind, str]  # with the name of its question, rater, item, task or annotation


class SubjectValue(NamedTuple):
    """A subject's value as JSON, with the question or rater whose removal also removes the record."""

    value: Any
    question_id: int | None = None
    rater_id: int | None = None


SubjectReader = Callable[[Connection, int, Collection[Subject]], dict[Subject, SubjectValue]]

_COLUMNS = ("project_id", "step_id", "subject", "before", "question_id", "rater_id")
_OF_PROJECT = select(overwrites).where(overwrites.c.project_id == bindparam("project")).order_by(overwrites.c.id)
_OF_SUBJECTS = LookUp(_OF_PROJECT, overwrites.c.subject)
_RECORDED = LookUp(
    select(overwrites.c.subject).where(overwrites.c.project_id == bindparam("project")).distinct(), overwrites.c.subject
)
_DELETE = delete(overwrites).where(overwrites.c.id == bindparam("row"))
_UPDATE = update(overwrites).where(overwrites.c.id == bindparam("row"))
_ITEMS = LookUp(select(items).where(items.c.project_id == bindparam("project")), items.c.name)
_QUESTIONS = LookUp(select(questions).where(questions.c.project_id == bindparam("project")), questions.c.name)
_RATERS = LookUp(select(raters).where(raters.c.project_id == bindparam("project")), raters.c.name)


def read(connection: Connection, project_id: int, subjects: Collection[Subject]) -> dict[Subject, SubjectValue]:
    """Return the values of those subjects that are a field of an item, or of a question or rater that exists."""

    def rows(look_up: LookUp, *kinds: OverwriteKind) -> dict[str, Any]:
        found = look_up(connection, (name for kind, name in subjects if kind in kinds), project=project_id)
        return {row.name: row for row in found}

    its_items = rows(_ITEMS, "url", "text")
    its_questions = rows(_QUESTIONS, "declaration")
    its_raters = rows(_RATERS, "role", "display_name", "team")
    held = _read_attributes(connection, project_id, [name for kind, name in subjects if kind == "attribute"])
    for kind, name in subjects:
        if kind in ("url", "text"):
            held[kind, name] = SubjectValue(getattr(its_items.get(name), kind, None))
        elif kind == "declaration" and (question := its_questions.get(name)):
            value = {"declaration": question.declaration, "unsupported": question.unsupported}
            held[kind, name] = SubjectValue(value, question_id=question.id)
        elif kind in ("role", "display_name", "team") and (rater := its_raters.get(name)):
            held[kind, name] = SubjectValue(getattr(rater, kind), rater_id=rater.id)
    return held


def restore(connection: Connection, project_id: int, values: Mapping[Subject, Any]) -> None:
    """Write back what `read` gave. Other kinds of subject are left to `tool_journal`."""
    tables = {"url": items, "text": items, "declaration": questions}
    tables |= dict.fromkeys(("role", "display_name", "team"), raters)
    for kind, table in tables.items():
        rows = [
            {"named": name, **(value if kind == "declaration" else {kind: value})}
            for (its_kind, name), value in values.items()
            if its_kind == kind
        ]
        if rows:
            named = table.c.project_id == project_id, table.c.name == bindparam("named")
            connection.execute(update(table).where(*named), rows)
    _restore_attributes(
        connection, project_id, {name: old for (kind, name), old in values.items() if kind == "attribute"}
    )


def of_attributes(by_item: Iterable[tuple[str, Attributes]]) -> set[Subject]:
    """Return the subjects that are written for items with these names and attributes."""
    return {("attribute", f"{attribute}{SEPARATOR}{item}") for item, own in by_item for attribute in own}


def prefix_of_attribute(attribute: str) -> str:
    """Return the text that the stored subjects of an attribute start with, whatever their item."""
    return _key(("attribute", f"{attribute}{SEPARATOR}"))


def _locate_attributes(
    connection: Connection, project_id: int, names: Iterable[str]
) -> dict[str, tuple[int | None, str]]:
    """Return the item's id, if it exists, and the attribute for each name of a subject from `of_attributes`."""
    parts = {name: name.split(SEPARATOR, 1) for name in names}
    item_ids = {
        row.name: row.id for row in _ITEMS(connection, (item for _, item in parts.values()), project=project_id)
    }
    return {name: (item_ids.get(item), attribute) for name, (attribute, item) in parts.items()}


def _read_attributes(connection: Connection, project_id: int, names: list[str]) -> dict[Subject, SubjectValue]:
    places = _locate_attributes(connection, project_id, names)
    stored = item_attributes.of_items(connection, (item_id for item_id, _ in places.values() if item_id))
    return {
        ("attribute", name): SubjectValue(stored.get(item_id or 0, {}).get(attribute))
        for name, (item_id, attribute) in places.items()
    }


def _restore_attributes(connection: Connection, project_id: int, values: Mapping[str, str | None]) -> None:
    by_item: dict[int, dict[str, str | None]] = defaultdict(dict)
    for name, (item_id, attribute) in _locate_attributes(connection, project_id, values).items():
        if item_id is not None:
            by_item[item_id][attribute] = values[name]
    item_attributes.write(connection, project_id, by_item)


def of_items(described: Iterable[tuple[str, ItemDetails]]) -> set[Subject]:
    """Return the subjects that are written for items with these names and details."""
    subjects: set[Subject] = set()
    for name, (url, text) in described:
        if url:
            subjects.add(("url", name))
        if text:
            subjects.add(("text", name))
    return subjects


@contextmanager
def writing(
    connection: Connection, project_id: int, subjects: Collection[Subject], reader: SubjectReader = read
) -> Iterator[None]:
    """Record that the block writes these subjects. The caller holds the project's lock."""
    step = journal.step_of(connection)
    if step is None or not subjects:
        keep(connection, project_id, subjects)
        yield
        return
    before = reader(connection, project_id, subjects)
    yield
    filled = [subject for subject, held in before.items() if held.value is not None]
    after = reader(connection, project_id, filled)
    repeated = {subject for subject in filled if after.get(subject) == before[subject]}
    # A repeat matters only where an undo could take the value away.
    undoable = {row.subject for row in _RECORDED(connection, map(_key, repeated), project=project_id)}
    rows = [
        (project_id, step.id, _key(subject), None if subject in repeated else _as_json(value), question_id, rater_id)
        for subject, (value, question_id, rater_id) in before.items()
        if subject not in repeated or _key(subject) in undoable
    ]
    insert_many(connection, overwrites, _COLUMNS, rows)


def keep(connection: Connection, project_id: int, subjects: Iterable[Subject]) -> None:
    """Put the subjects' values beyond the reach of any undo."""
    if rows := _OF_SUBJECTS(connection, map(_key, subjects), project=project_id):
        connection.execute(_DELETE, [{"row": row.id} for row in rows])


def take_back(connection: Connection, project_id: int, step_id: int, most: int) -> dict[Subject, Any] | None:
    """Remove the last rows of a step, and return the values to restore. None if it had no rows left."""
    query = select(overwrites).where(overwrites.c.step_id == step_id).order_by(overwrites.c.id.desc()).limit(most)
    own = connection.execute(query).all()
    if not own:
        return None
    connection.execute(_DELETE, [{"row": row.id} for row in own])
    others = defaultdict(list)
    for row in _OF_SUBJECTS(connection, (row.subject for row in own), project=project_id):
        others[row.subject].append(row.id)
    restored: dict[Subject, Any] = {}
    handed_on = []
    for row in own:
        if row.before is None:
            continue
        if later := [other for other in others[row.subject] if other > row.id]:
            handed_on.append({"row": min(later), "before": row.before})
        else:
            kind, _, name = row.subject.partition(" ")
            restored[kind, name] = json.loads(row.before)
    if handed_on:
        connection.execute(_UPDATE, handed_on)
    return restored


def _as_json(value: Any) -> str:
    return "null" if value is None else json.dumps(value)  # nearly all of a first import's are None


def _key(subject: Subject) -> str:
    return " ".join(subject)
