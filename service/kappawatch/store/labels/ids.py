"""Integer ids for items, raters and raw values, made on first use. The caller holds the project's lock."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from typing import Any, NamedTuple

from sqlalchemy import JSON, Connection, Executable, Integer, Table, Text, bindparam, cast, func, insert, select, update

from kappawatch.domain.events import ItemDetails
from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.labeling import items, raters, spellings
from kappawatch.store.projects import erasure

# A raw value is a label's value as it was sent, stored as JSON text: 1, 1.0, "1" and true are four of them.
encode_raw_value = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode
_ITEMS = LookUp(select(items), items.c.id)


class StoredItem(NamedTuple):
    name: str
    url: str | None
    text: str | None


def item_ids(connection: Connection, project_id: int, names: Iterable[str]) -> dict[str, int]:
    """Return the items' ids by name, adding the items that are new."""
    return _ids(connection, items, ("project_id", "name"), project_id, dict.fromkeys(names))


def add_items(connection: Connection, project_id: int, names: Iterable[str]) -> dict[str, int]:
    """Add items that the project does not have, and return their ids by name."""
    return _add(connection, items, ("project_id", "name"), project_id, dict.fromkeys(names))


def known_item_ids(connection: Connection, project_id: int, names: Iterable[str]) -> dict[str, int]:
    """Return the ids of those items that exist, by name."""
    return _known_ids(connection, items, ("project_id", "name"), project_id, names)


def rater_ids(connection: Connection, project_id: int, names: Iterable[str]) -> dict[str, int]:
    """Return the raters' ids by name, adding the raters who are new. Erased raters are left out."""
    erased = partial(erasure.erased_among, connection, project_id)
    return _ids(connection, raters, ("project_id", "name"), project_id, dict.fromkeys(names), erased)


def raw_value_ids(connection: Connection, question_id: int, encoded: Iterable[str]) -> dict[str, int]:
    """Return the id of each text from `encode_raw_value`, adding those that are new to the question."""
    texts = {hashlib.blake2b(text.encode(), digest_size=16).hexdigest(): text for text in dict.fromkeys(encoded)}
    ids = _ids(connection, spellings, ("question_id", "digest", "value"), question_id, texts)
    return {text: ids[digest] for digest, text in texts.items()}


def raw_value_ids_by_question(
    connection: Connection, answers: Iterable[tuple[int, str | None]]
) -> dict[int, dict[str | None, int | None]]:
    """Return the ids of encoded raw values by question id and value, adding new ones. A retraction's is None."""
    by_question = defaultdict(list)
    for question_id, encoded in answers:
        by_question[question_id].append(encoded)
    found: dict[int, dict[str | None, int | None]] = {}
    for question_id, own in by_question.items():
        found[question_id] = {None: None}
        found[question_id].update(raw_value_ids(connection, question_id, filter(None, own)).items())
    return found


def items_by_id(connection: Connection, ids: Iterable[int]) -> dict[int, StoredItem]:
    """Return the name, url and text of each item that exists."""
    return {row.id: StoredItem(row.name, row.url, row.text) for row in _ITEMS(connection, ids)}


def describe_items(connection: Connection, details: Mapping[int, ItemDetails]) -> None:
    """Set the url and text of items, by id. None leaves what is there."""
    if details:
        connection.execute(
            update(items)
            .where(items.c.id == bindparam("item"))
            .values(
                url=func.coalesce(bindparam("new_url"), items.c.url),
                text=func.coalesce(bindparam("new_text"), items.c.text),
            ),
            [{"item": item, "new_url": url, "new_text": text} for item, (url, text) in details.items()],
        )


def _ids(
    connection: Connection,
    table: Table,
    columns: tuple[str, ...],
    owner: int,
    wanted: Mapping[str, str | None],
    refused: Callable[[list[str]], set[str]] | None = None,
) -> dict[str, int]:
    """Return the id of each key of `wanted`, inserting a row for each new key that is not `refused`.

    `columns` are the owner's, the key's, and any for the value that `wanted` gives with each key.
    """
    ids = _known_ids(connection, table, columns, owner, wanted)
    missing = {key: value for key, value in wanted.items() if key not in ids}
    if refused:
        for key in refused(list(missing)):
            del missing[key]
    return ids | _add(connection, table, columns, owner, missing)


def _add(
    connection: Connection, table: Table, columns: tuple[str, ...], owner: int, new: Mapping[str, str | None]
) -> dict[str, int]:
    """Insert a row for each key, and return their ids. The arguments are as for `_ids`."""
    if not new:
        return {}
    statement = _insert(table, columns, connection.dialect.name)
    added: Any = connection.execute(statement, {"owner": owner, "new": json.dumps(new, ensure_ascii=False)}).all()
    return dict(added)


@cache
def _insert(table: Table, columns: tuple[str, ...], dialect: str) -> Executable:
    """Return the statement of `_add`. Its keys come as one JSON object, so that any number take one round trip."""
    new = bindparam("new", type_=Text)
    members = func.json_each(new) if dialect == "sqlite" else func.json_each_text(cast(new, JSON))
    given = members.table_valued("key", "value")
    fields = bindparam("owner", type_=Integer), given.c.key, given.c.value
    rows = select(*fields[: len(columns)])
    return insert(table).from_select(columns, rows).returning(table.c[columns[1]], table.c.id)


def _known_ids(
    connection: Connection, table: Table, columns: tuple[str, ...], owner: int, keys: Iterable[str]
) -> dict[str, int]:
    found: Any = _look_up(table, *columns[:2])(connection, keys, owner=owner)
    return dict(found)


@cache
def _look_up(table: Table, owner: str, key: str) -> LookUp:
    return LookUp(select(table.c[key], table.c.id).where(table.c[owner] == bindparam("owner")), table.c[key])
