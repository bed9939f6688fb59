"""Removes the items, raters, questions and raw values that an undone import leaves unused."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, Table, bindparam, delete, exists, func, select

from kappawatch.domain import clock
from kappawatch.store.db import transactions
from kappawatch.store.db.database import Database
from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables import labeling
from kappawatch.store.db.tables.consensus import consensus_labels
from kappawatch.store.db.tables.journal import overwrites
from kappawatch.store.db.tables.labeling import IS_ERASED, items, labels, questions, raters, spellings
from kappawatch.store.db.tables.scoring import history, results
from kappawatch.store.db.tables.sources import annotations, tool_questions
from kappawatch.store.db.transactions import short_transaction
from kappawatch.store.imports import imports

_ANNOTATED = LookUp(select(annotations.c.item_id), annotations.c.item_id)


def remove_items(connection: Connection, project_id: int, unlabeled: Collection[int]) -> None:
    """Remove those of the items that have no annotation either. The caller holds the project's lock."""
    annotated = {item_id for (item_id,) in _ANNOTATED(connection, unlabeled)}
    if rows := [{"item": item_id} for item_id in unlabeled if item_id not in annotated]:
        connection.execute(delete(items).where(items.c.id == bindparam("item"), items.c.project_id == project_id), rows)


def remove(database: Database, project_id: int, import_id: int) -> tuple[list[str], list[str]]:
    """Remove what an undone import left unused, and return the names of the removed raters and questions.

    No index leads to a rater's or a raw value's labels. So they are searched without the lock, and under it only those
    that have arrived since.
    """
    with short_transaction(database, project_id) as connection:
        imports.note_alive(connection, import_id, clock.now())
        last_label = connection.scalar(select(func.max(labels.c.id))) or 0
    its_questions = select(questions.c.id).where(questions.c.project_id == project_id)
    own, recent = labels.c.question_id.in_(its_questions), labels.c.id > last_label
    its_annotations = annotations.c.project_id == project_id
    unset = ~exists().where(overwrites.c.rater_id == raters.c.id)
    idle = _only_undone_imports_brought(raters, project_id), ~IS_ERASED, unset
    with database.read() as connection:
        rater_ids = set(connection.scalars(select(raters.c.id).where(*idle)))
        if rater_ids:
            rater_ids -= _raters_of(connection, own)
            rater_ids -= set(connection.scalars(select(annotations.c.rater_id).where(its_annotations).distinct()))
        # The first raw value of a category names it. Annotations may hold raw values that are no label's.
        raw_value_ids = set()
        if not connection.scalar(select(exists().where(its_annotations))):
            raw_value_ids = set(
                connection.scalars(select(spellings.c.id).where(spellings.c.question_id.in_(its_questions)))
            )
            raw_value_ids -= set(connection.scalars(select(labels.c.spelling_id).where(own).distinct()))

    for part in transactions.in_parts(sorted(raw_value_ids)):
        with short_transaction(database, project_id) as connection:
            imports.note_alive(connection, import_id, clock.now())
            in_use = set(connection.scalars(select(labels.c.spelling_id).where(recent)))
            connection.execute(delete(spellings).where(spellings.c.id.in_(set(part) - in_use)))
    rater_names: list[str] = []
    for part in transactions.in_parts(sorted(rater_ids)):
        with short_transaction(database, project_id) as connection:
            unused = raters.c.id.in_(set(part) - _raters_of(connection, recent))
            rater_names += connection.scalars(delete(raters).where(unused, *idle).returning(raters.c.name))
    return sorted(rater_names), _remove_questions(database, project_id)


def _raters_of(connection: Connection, condition: ColumnElement[bool]) -> set[int]:
    pairs = connection.execute(select(labels.c.rater_id, labels.c.entered_by).where(condition).distinct())
    return {rater_id for pair in pairs for rater_id in pair}


def _remove_questions(database: Database, project_id: int) -> list[str]:
    uses = (~exists().where(table.c.question_id == questions.c.id) for table in (labels, tool_questions, overwrites))
    unused = _only_undone_imports_brought(questions, project_id), *uses
    for table in (consensus_labels, history, results):
        transactions.delete_in_parts(database, table, table.c.question_id.in_(select(questions.c.id).where(*unused)))
    with short_transaction(database, project_id) as connection:
        return sorted(connection.scalars(delete(questions).where(*unused).returning(questions.c.name)))


def _only_undone_imports_brought(table: Table, project_id: int) -> ColumnElement[bool]:
    undone = select(labeling.imports.c.id).where(labeling.imports.c.ending == "undone")
    return (table.c.project_id == project_id) & table.c.imported_by.in_(undone)
