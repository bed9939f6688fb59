"""Categories that are scored as one. Stored labels keep their own values."""

from collections.abc import Sequence
from typing import Any

from kappawatch.domain import limits
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.values import Scalar, category_name

Groups = list[list[Scalar]]


def name_of(group: Sequence[Scalar]) -> str:
    """Return the name that merged categories are scored under, such as "negative or neutral"."""
    name = " or ".join(map(category_name, group))
    return name if len(name) <= limits.NAME_LENGTH else f"{name[: limits.NAME_LENGTH - 1]}…"


def joining(declaration: Declaration, a: str, b: str) -> Groups:
    """Return the declared groups with these two joined. Each is a category, or the name of a group."""
    groups = declaration.merge or []
    joined: list[Scalar] = []
    for name in (a, b):
        key = declaration.key_of(name)
        own = (group for group in groups if name == name_of(group) or key in map(declaration.key_of, group))
        joined += [member for member in next(own, [name]) if member not in joined]
    return [*(group for group in groups if group[0] not in joined), joined]


def without(declaration: Declaration, name: str) -> Groups | None:
    """Return the declared groups but the one with this name, or None if none is left."""
    return [group for group in declaration.merge or [] if name_of(group) != name] or None


def check_members(declaration: Declaration) -> None:
    """Refuse to merge what is not a declared category, since a misspelt name would do nothing."""
    declared = set(declaration.names)
    for member in (member for group in declaration.merge or [] for member in group):
        if declared and declaration.key_of(member) not in declared:
            raise InvalidInputError(f'"{category_name(member)}" cannot be merged: it is not a declared category.')


class Merger:
    """Renames the merged categories of a question, in its declaration and its values."""

    def __init__(self, declaration: Declaration) -> None:
        self._declaration = declaration
        groups = declaration.merge or []
        self._new_names = {declaration.key_of(member): name_of(group) for group in groups for member in group}

    def declaration(self) -> Declaration:
        """Return the declaration that the renamed values fit."""
        categories = list(dict.fromkeys(map(self._renamed, self._declaration.names))) or None
        return Declaration.model_validate(self._declaration.model_dump() | {"categories": categories})

    def value(self, value: Any) -> Any:
        """Return a raw value with its categories renamed: one category, a list of them, or regions."""
        if isinstance(value, list):
            return [self.value(member) for member in value]
        if isinstance(value, dict):
            return value | {"label": self.value(value["label"])} if "label" in value else value
        return self._renamed(value) if isinstance(value, Scalar) else value

    def _renamed(self, category: Scalar) -> Scalar:
        return self._new_names.get(self._declaration.key_of(category), category)
