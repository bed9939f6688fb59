"""Integer ids for items, raters and spellings, made on first use. The caller holds the project's lock."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from typing import Any

from sqlalchemy import Connection, Table, bindparam, func, select, update

from kappawatch.store.db.database import insert_many
from kappawatch.store.db.look_up import LookUp
from kappawatch.store.db.tables.labeling import items, raters, spellings
from kappawatch.store.projects import erased_names

# Spells a value as it is stored, so that 1, 1.0, "1" and true stay four spellings.
encode_raw_value = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode
_ITEMS = LookUp(select(items), items.c.id)


def item_ids(connection: Connection, project_id: int, names: Iterable[str]) -> dict[str, int]:
    return _ids(connection, items, ("project_id", "name"), project_id, dict.fromkeys(names, ()))


def known_item_ids(connection: Connection, project_id: int, names: Iterable[str]) -> dict[str, int]:
    """Makes none."""
    return _known_ids(connection, items, ("project_id", "name"), project_id, names)


def rater_ids(connection: Connection, project_id: int, names: Iterable[str]) -> dict[str, int]:
    """Erased raters are left out."""
    erased = partial(erased_names.among, connection, project_id)
    return _ids(connection, raters, ("project_id", "name"), project_id, dict.fromkeys(names, ()), erased)


def raw_value_ids(connection: Connection, question_id: int, spelled: Iterable[str]) -> dict[str, int]:
    """Takes what `encode_raw_value` returns."""
    texts = {hashlib.blake2b(text.encode(), digest_size=16).hexdigest(): (text,) for text in dict.fromkeys(spelled)}
    ids = _ids(connection, spellings, ("question_id", "digest", "value"), question_id, texts)
    return {text: ids[digest] for digest, (text,) in texts.items()}


def items_by_id(connection: Connection, ids: Iterable[int]) -> dict[int, tuple[str, str | None, str | None]]:
    """The name, url and text of each."""
    return {row.id: (row.name, row.url, row.text) for row in _ITEMS(connection, ids)}


def describe_items(connection: Connection, details: Mapping[int, tuple[str | None, str | None]]) -> None:
    """Sets the url and text of items, by id. None leaves what is there."""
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
    wanted: Mapping[str, tuple[str, ...]],
    refused: Callable[[list[str]], set[str]] | None = None,
) -> dict[str, int]:
    """`columns` are the owner's, the key's, and those for the values that `wanted` gives with each key."""
    ids = _known_ids(connection, table, columns, owner, wanted)
    missing = [key for key in wanted if key not in ids]
    if refused and (left_out := refused(missing)):
        missing = [key for key in missing if key not in left_out]
    insert_many(connection, table, columns, [(owner, key, *wanted[key]) for key in missing])
    return ids | _known_ids(connection, table, columns, owner, missing)


def _known_ids(
    connection: Connection, table: Table, columns: tuple[str, ...], owner: int, keys: Iterable[str]
) -> dict[str, int]:
    found: Any = _look_up(table, *columns[:2])(connection, keys, owner=owner)
    return dict(found)


@cache
def _look_up(table: Table, owner: str, key: str) -> LookUp:
    return LookUp(select(table.c[key], table.c.id).where(table.c[owner] == bindparam("owner")), table.c[key])
