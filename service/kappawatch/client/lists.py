"""A whole list of the API's objects, and its form as a pandas frame."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from kappawatch.client.connection import ApiConnection

Object = dict[str, Any]

PAGE = 1_000  # the most that the service gives in a page
_NAMES = ("item", "rater", "a", "b", "attribute", "category", "kind", "subject", "name")  # these columns come first


class ResultList(list[Object]):
    """A list of the API's objects."""

    def __init__(self, columns: Callable[[], list["_Column"]]) -> None:
        self._columns = columns
        self.stale = False  # of `final` and `review`: whether the consensus has yet to take in some changes

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)  # a pickle must not hold the token

    def frame(self) -> Any:
        """Return a pandas frame with a row for each object. Its columns are there even if it is empty."""
        try:
            import pandas
        except ImportError as error:
            raise ImportError("A frame needs pandas: pip install pandas") from error

        columns = {}
        for column in self._columns():
            cells = [_follow(row, column.path) for row in self]
            if column.schema.get("format") == "date-time":
                columns[column.name] = pandas.to_datetime(cells, utc=True, format="ISO8601")
            elif column.schema.get("type") == "object":  # its keys are the users' own, such as attributes
                for key in sorted({key for cell in cells for key in cell or ()}):
                    columns[f"{column.name}.{key}"] = pandas.Series([_follow(cell, (key,)) for cell in cells])
            else:
                columns[column.name] = pandas.Series(cells, dtype=_dtype(column.schema, cells))
        return pandas.DataFrame(columns)


def read_all(connection: ApiConnection, route: str, path: str, query: Object) -> ResultList:
    """Return a list, or its first `limit` rows, from one reply. `route` is its path in the OpenAPI document.

    Rows can move between two pages, so a longer list is asked for again in one piece. A page is tried first, since it
    need not wait for other people's downloads.
    """
    most = query.get("limit")
    reply = connection.json("GET", path, params=query | {"limit": PAGE if most is None else min(most, PAGE)})
    if reply["next"] and len(reply["results"]) != most:
        reply = connection.json("GET", path, params=query | {"limit": PAGE, "rows": most or "all"})
    found = ResultList(lambda: _columns_of(connection.document(), route))
    found += reply["results"]
    found.stale = reply.get("stale", False)
    return found


class _Column(NamedTuple):
    name: str
    path: tuple[str, ...]
    schema: Object


def _columns_of(document: Object, route: str) -> list[_Column]:
    """Return a list's columns: what names a row, then its own fields and scores, then the nested ones."""
    page = document["paths"][route]["get"]["responses"]["200"]["content"]["application/json"]["schema"]
    row = _resolve(document, page)["properties"]["results"]["items"]
    return sorted(_flatten(document, row, ()), key=lambda column: (column.name not in _NAMES, column.name.count(".")))


def _flatten(document: Object, schema: Object, path: tuple[str, ...]) -> Iterator[_Column]:
    schema = _resolve(document, schema)
    if "properties" not in schema:
        is_nested_value = len(path) > 1 and path[-1] == "value"  # a coefficient's, which goes by the coefficient's name
        yield _Column(".".join(path[:-1] if is_nested_value else path), path, schema)
    for name, field in schema.get("properties", {}).items():
        yield from _flatten(document, field, (*path, name))


def _resolve(document: Object, schema: Object) -> Object:
    """Return what a schema refers to, without its choice of null."""
    choices = [choice for choice in schema.get("anyOf", ()) if choice.get("type") != "null"]
    if len(choices) == 1:
        schema = choices[0]
    if "$ref" in schema:
        schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    return schema


def _follow(node: Any, path: tuple[str, ...]) -> Any:
    for name in path:
        node = None if node is None else node.get(name)
    return node


def _dtype(schema: Object, cells: list[Any]) -> str | None:
    """Return the type of a column that pandas would misjudge when it has gaps, or None to leave it to pandas."""
    if schema.get("type") == "number":
        return "float64"
    if schema.get("type") == "integer":
        return "Int64" if None in cells else "int64"
    if schema.get("type") == "boolean":
        return "boolean" if None in cells else "bool"
    return None
