"""Makes the spans and boxes that 0.1.0 and 0.2.0 kept as unscored into answers that are scored.

Values are rewritten in place, so every label and snapshot keeps its id. The connectors' own code converts them, since
they must equal what the tool's next listing gives.
"""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from kappawatch.connectors.label_studio import regions as label_studio
from kappawatch.connectors.label_studio.results import OTHER_REGIONS, WITHOUT_LABEL
from kappawatch.connectors.label_studio.shown_controls import are_regions_conditional
from kappawatch.connectors.payloads import region_answer

revision = "0016"
down_revision = "0015"

_FROM_LABEL_STUDIO = "spans, boxes and other regions are not scored"
_FROM_ARGILLA = "spans are not scored"
_AT_ONCE = 500
_SUBMITTED = 6  # its place in a stored snapshot; those of 0.1.0 end before it


def _table(name: str, *columns: str, **json_columns: sa.JSON) -> sa.TableClause:
    return sa.table(name, *map(sa.column, columns), *(sa.column(*each) for each in json_columns.items()))


_projects = _table("projects", "id", "revision")
_items = _table("items", "project_id", "text")
_questions = _table("questions", "id", "project_id", "name", "unsupported", "deleted_at", declaration=sa.JSON())
_told = _table("tool_questions", "question_id", declared=sa.JSON())
_spellings = _table("spellings", "id", "question_id", "digest", "value")
_annotations = _table("annotations", "project_id", "snapshots", "deleted_at")
_histories = _table("config_histories", "project_id", "history", "resettled_up_to")


def upgrade() -> None:
    connection = op.get_bind()
    was_unscored = _questions.c.unsupported.in_([_FROM_LABEL_STUDIO, _FROM_ARGILLA])
    for project_id in connection.scalars(sa.select(_questions.c.project_id).where(was_unscored).distinct()).all():
        of_project = sa.select(_questions).where(
            _questions.c.project_id == project_id, _questions.c.deleted_at.is_(None)
        )
        questions = connection.execute(of_project).all()
        if scored := _convert_questions(connection, project_id, questions):
            _count_empty_annotations(connection, project_id, questions, scored)
            this = sa.update(_projects).where(_projects.c.id == project_id)
            connection.execute(this.values(revision=_projects.c.revision + 1))


def _convert_questions(connection: sa.Connection, project_id: int, questions: Any) -> dict[int, str]:
    """Convert the project's questions of regions, and return the names of those that are now scored, by id."""
    with_text = sa.exists().where(_items.c.project_id == project_id, _items.c.text.is_not(None))
    keep_text = bool(connection.scalar(sa.select(with_text)))
    examples = {each.id: _example(connection, each.id) for each in questions if each.unsupported == _FROM_LABEL_STUDIO}
    has_labels_for_shapes = any(
        label_studio.scale_of_values([each]) == "boxes" and "labels" in each for each in examples.values()
    )
    scored = {}
    for question in questions:
        scale = "spans" if question.unsupported == _FROM_ARGILLA else None
        if (example := examples.get(question.id)) is not None:
            if has_labels_for_shapes and label_studio.is_bare_shape(example):
                _declare(connection, question, None, WITHOUT_LABEL)
            elif not (scale := label_studio.scale_of_values([example])):
                _declare(connection, question, None, OTHER_REGIONS)
        if scale:
            _convert_values(connection, question, keep_text=keep_text)
            _declare(connection, question, scale, None)
            scored[question.id] = question.name
    return scored


def _values(connection: sa.Connection, question_id: int) -> Iterator[tuple[int, Any]]:
    """Yield the id and value of each of a question's raw values. They may be rewritten meanwhile."""
    ids = connection.scalars(sa.select(_spellings.c.id).where(_spellings.c.question_id == question_id)).all()
    for start in range(0, len(ids), _AT_ONCE):
        some = sa.select(_spellings.c.id, _spellings.c.value).where(_spellings.c.id.in_(ids[start : start + _AT_ONCE]))
        for value_id, text in connection.execute(some).all():
            yield value_id, json.loads(text)


def _example(connection: sa.Connection, question_id: int) -> Any:
    """Return a span or box of the question, failing that any other region, and None if it has no answers yet."""
    other = None
    for _, value in _values(connection, question_id):
        for other in value if isinstance(value, list) else ():
            if label_studio.scale_of_values([other]):
                return other
    return other


def _convert_values(connection: sa.Connection, question: Any, *, keep_text: bool) -> None:
    convert = label_studio.read_regions if question.unsupported == _FROM_LABEL_STUDIO else region_answer
    of_question = sa.select(_spellings.c.digest).where(_spellings.c.question_id == question.id)
    taken = set(connection.scalars(of_question))
    for value_id, value in _values(connection, question.id):
        if not isinstance(value, list):
            continue
        text = json.dumps(convert(value, keep_text=keep_text), ensure_ascii=False, separators=(",", ":"))
        digest = hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
        # Where two values become one, the second keeps its old digest, and new labels take the first.
        changes = {"value": text} if digest in taken else {"value": text, "digest": digest}
        taken.add(digest)
        connection.execute(sa.update(_spellings).where(_spellings.c.id == value_id).values(changes))


def _declare(connection: sa.Connection, question: Any, scale: str | None, unsupported: str | None) -> None:
    """Declare the question as its tool's word, so that the tool's next config may still change it."""
    declaration = {"scale": scale} if scale else question.declaration
    this = sa.update(_questions).where(_questions.c.id == question.id)
    connection.execute(this.values(declaration=declaration, unsupported=unsupported))
    declared = {"scale": scale, "categories": None, "unsupported": unsupported}
    connection.execute(sa.update(_told).where(_told.c.question_id == question.id).values(declared=declared))


def _count_empty_annotations(
    connection: sa.Connection, project_id: int, questions: Any, scored: dict[int, str]
) -> None:
    """Record that a blank in these controls has been an answer, and have the labels derived again.

    Only 0.2.0 kept a history of configs, and only its snapshots say that they are no skips.
    """
    this = _histories.c.project_id == project_id
    stored = connection.scalar(sa.select(_histories.c.history).where(this))
    if stored is None:
        return
    history = json.loads(stored)
    shown = set(scored.values()) - _conditional(connection, project_id, questions, scored)
    for config in (config for configs in history["configs"].values() for config in configs):
        _, with_blanks, _, others = config
        config[1] = sorted({*with_blanks, *shown.intersection(others)})
        config[3] = sorted(set(others) - shown)
    for origin in history["latest_export"]:
        history["inferred"].setdefault(origin, {}).update(dict.fromkeys(shown, True))
    connection.execute(sa.update(_histories).where(this).values(history=json.dumps(history), resettled_up_to=""))


def _conditional(connection: sa.Connection, project_id: int, questions: Any, scored: dict[int, str]) -> set[str]:
    """Return the controls that seem to be shown only after certain choices. The configs themselves were not kept."""
    choices = {
        each.id: each.name
        for each in questions
        if not each.unsupported and each.declaration.get("scale") in (None, "nominal", "multilabel")
    }
    chosen = {
        value_id: value if isinstance(value, list) else [value]
        for question_id in choices
        for value_id, value in _values(connection, question_id)
    }
    names = choices | scored
    submitted = []
    alive = _annotations.c.project_id == project_id, _annotations.c.deleted_at.is_(None)
    for text in connection.scalars(sa.select(_annotations.c.snapshots).where(*alive)):
        for last in json.loads(text)[-1:]:
            if len(last) > _SUBMITTED and last[_SUBMITTED]:
                given = ((question, value) for question, value in last[1] if question in names and value is not None)
                submitted.append({names[question]: chosen.get(value, True) for question, value in given})
    return {name for name in scored.values() if are_regions_conditional(name, submitted, choices.values())}
