"""Unfolds nested lists and objects into a table with a row for each member.

A field is named by its path, such as `annotations.label`, and the file itself is `$`. Unfolding `annotations` puts its
members under that name, and their keys or positions under `annotations key`.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, repeat
from typing import Any

from kappawatch.files import limits
from kappawatch.files.mapping import Unfolding
from kappawatch.files.read.cells import parse_container
from kappawatch.files.tables import Column, Records, Table, TableSource, cell_text, quote_all

ROOT = "$"
RECORD = "$ record"  # the column of the records' numbers

_MOST_FIELDS = 200  # an object with more keys holds data by id, which only unfolding reads
_JOINS = ",;|"

Fields = dict[str, list[Any]]  # by path, each row's value


def unfolded(source: Records | Table, steps: Sequence[Unfolding], *, pad: bool = False) -> Table:
    """Return a row for each member that the steps reach. With `pad`, lists side by side may differ in length."""
    place = source.source
    lines = list(source.lines)
    fields = top_fields(source)
    columns = [Column(RECORD, list(map(str, range(1, len(lines) + 1))))]
    for step in steps:
        names = [step] if isinstance(step, str) else step
        fields = _opened_to(fields, names)
        if absent := [name for name in names if name not in fields]:
            known = quote_all([name for name, _ in flattened(fields)], 20)
            raise place.error(f"there is no field {quote_all(absent)} to unfold. The fields are {known}.")
        containers = {name: as_containers(fields.pop(name)) for name in names}
        # Beside the members, other lists could only be repeated on every row.
        columns += _as_columns((name, values) for name, values in flattened(fields) if not _holds_lists(values))
        keys, fields = _members(containers, place, lines, pad=pad)
        sizes = list(map(len, keys))
        limits.check_cells(str(place), sum(sizes), len(columns) + len(fields))
        columns = [Column(each.name, _repeated(each.cells, sizes), title=each.title) for each in columns]
        columns.append(Column(key_name(names[0], [each.name for each in columns]), _texts(list(chain(*keys)))))
        lines = _repeated(lines, sizes)
    columns += _as_columns(flattened(fields))
    return Table(place, columns, lines, lines)


def top_fields(source: Records | Table, most: int | None = None) -> Fields:
    """Return the values of the first records, or of all."""
    if isinstance(source, Records):
        return {ROOT: source.objects[:most]}
    return {column.name: list(map(_parsed, column.cells[:most])) for column in source.columns}


def key_name(container: str, taken: Collection[str]) -> str:
    """Return the name of the column of a container's keys. A container within it has the same path."""
    name = f"{container} key"
    depth = 1
    while name in taken:
        depth += 1
        name = f"{container} key {depth}"
    return name


def title_of(path: str) -> str:
    return path.rpartition(".")[2] or path


def inner_fields(path: str, values: list[Any]) -> Fields:
    """Return the fields of the objects among the values."""
    objects = [value if isinstance(value, dict) else {} for value in values]
    keys = dict.fromkeys(chain.from_iterable(objects))
    if len(keys) > _MOST_FIELDS:
        return {}
    prefix = "" if path == ROOT else f"{path}."
    return {f"{prefix}{key}": [each.get(key) for each in objects] for key in keys}


def flattened(fields: Fields) -> Iterator[tuple[str, list[Any]]]:
    """Yield each field that is no object, and the fields of those that are."""
    for path, values in fields.items():
        kinds = set(map(type, values))
        if dict in kinds:
            yield from flattened(inner_fields(path, values))
        if not kinds <= {dict, type(None)}:
            yield path, values


def as_containers(values: list[Any]) -> list[Any]:
    """Return each value's members. Among objects, anything else is a remark, and has none."""
    if dict in set(map(type, values)):
        return [value if isinstance(value, dict | list) else {} for value in values]
    if all(_lists_pairs(value) for value in values if value):
        return [dict(value or ()) for value in values]
    return list(map(_as_list, values))


def _lists_pairs(value: Any) -> bool:
    """Say whether the value is like [["ann", "yes"], ["bob", "no"]], which is an object in all but form."""
    if not isinstance(value, list) or not all(isinstance(pair, list) and len(pair) == 2 for pair in value):
        return False
    return all(isinstance(key, str) for key, _ in value) and len(dict(value)) == len(value)


def _as_list(value: Any) -> list[Any]:
    """Return a value as a list. Text such as "ann,bob" is one, and a lone value is a list of one."""
    if isinstance(value, list):
        return value
    if value is None or value == "":
        return []
    if isinstance(value, str):
        return value.split(next((sign for sign in _JOINS if sign in value), ","))
    return [value]


def _parsed(cell: str) -> Any:
    container = parse_container(cell) if cell else None
    return cell if container is None else container


def _opened_to(fields: Fields, names: list[str]) -> Fields:
    """Return the fields, with each object that lies on the path to one of the names replaced by its own fields."""
    opened: Fields = {}
    for path, values in fields.items():
        is_on_the_way = path == ROOT or any(name.startswith(f"{path}.") for name in names)
        if is_on_the_way and path not in names:
            opened |= _opened_to(inner_fields(path, values), names)
        else:
            opened[path] = values
    return opened


def _members(
    containers: dict[str, list[Any]], place: TableSource, lines: list[int], *, pad: bool
) -> tuple[list[Collection[Any]], Fields]:
    """Return each row's keys, and the members under those keys. Containers side by side are matched key by key."""
    if len(containers) == 1:
        [(name, own)] = containers.items()
        members = chain.from_iterable(each.values() if isinstance(each, dict) else each for each in own)
        return [_keys(each) for each in own], {name: list(members)}
    keys: list[Collection[Any]] = []
    fields: Fields = {name: [] for name in containers}
    for line, row in zip(lines, zip(*containers.values(), strict=True), strict=True):
        lengths = {len(each) for each in row if each and isinstance(each, list)}
        if len(lengths) > 1 and not pad:
            raise place.error(f"{quote_all(containers)} differ in length, so they cannot be matched.", line)
        shared = dict.fromkeys(chain.from_iterable(map(_keys, row)))
        keys.append(shared)
        for found, each in zip(fields.values(), row, strict=True):
            if isinstance(each, list) and len(each) == len(shared):
                found += each
            else:
                found += map((each if isinstance(each, dict) else dict(enumerate(each, 1))).get, shared)
    return keys, fields


def _keys(container: list[Any] | dict[Any, Any]) -> Collection[Any]:
    return container if isinstance(container, dict) else range(1, len(container) + 1)


def _holds_lists(values: list[Any]) -> bool:
    return list in set(map(type, values))


def _repeated(values: list[Any], sizes: list[int]) -> list[Any]:
    return list(chain.from_iterable(map(repeat, values, sizes)))


def _as_columns(fields: Iterable[tuple[str, list[Any]]]) -> list[Column]:
    return [Column(path, _texts(values), title=title_of(path)) for path, values in fields]


def _texts(values: list[Any]) -> list[str]:
    """Return the values as a CSV file would have them, spelling each distinct one once where that is safe."""
    kinds = set(map(type, values))
    if kinds == {str}:
        return list(map(str.strip, values))
    if bool not in kinds:  # True and 1 would be one key
        with suppress(TypeError):  # a list has no hash
            spelled = {value: cell_text(value).strip() for value in set(values)}
            return list(map(spelled.__getitem__, values))
    return [cell_text(value).strip() for value in values]
