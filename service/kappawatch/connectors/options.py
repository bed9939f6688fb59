"""The options that only one tool has, and how they are typed in a command or a form."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Self, get_origin

from pydantic import BaseModel, ConfigDict

from kappawatch.connectors import payloads
from kappawatch.domain.annotations import storable_name
from kappawatch.domain.errors import InvalidInputError


class ToolOptions(BaseModel):
    """A tool's options. The command, the API and the Sources page all follow from a subclass's fields.

    A field has a default, a title and a description. It may be text, a number, a `bool`, a `Literal` of choices, a
    list of texts or a dict of texts. The values are stored and shown, so none may be a secret.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    @classmethod
    def changed(cls, stored: Mapping[str, Any], given: Mapping[str, Any]) -> Self:
        """Return the stored options with the given ones in their place. None brings back an option's default."""
        if unknown := [name for name in given if name not in cls.model_fields]:
            known = f"Its options are {', '.join(cls.model_fields)}." if cls.model_fields else "It has none."
            raise InvalidInputError(f'This tool has no option "{storable_name(unknown[0])}". {known}')
        values = {name: value for name, value in {**stored, **given}.items() if value is not None}
        return payloads.parse(cls, values, "The options")

    def as_stored(self) -> dict[str, Any]:
        """Return the options that differ from their defaults, as JSON."""
        return self.model_dump(mode="json", exclude_defaults=True)

    @classmethod
    def container_of(cls, name: str) -> type | None:
        """Return `list` or `dict` if the option holds several values."""
        field = cls.model_fields.get(name)
        origin = get_origin(field.annotation) if field else None
        return origin if origin in (list, dict) else None

    @classmethod
    def from_arguments(cls, arguments: Sequence[str]) -> dict[str, Any]:
        """Return the options in arguments such as `name=value`, or `name.key=value` for an entry of a dict."""
        lines = defaultdict(list)
        for argument in arguments:
            parts = re.fullmatch(r"([^.=]+)[.=](.*)", argument, re.DOTALL)
            if parts is None:
                raise InvalidInputError(f'Write the option "{storable_name(argument)}" as NAME=VALUE.')
            lines[parts[1].strip().replace("-", "_")].append(parts[2])
        return cls.from_lines(lines)

    @classmethod
    def from_lines(cls, lines: Mapping[str, Sequence[str]]) -> dict[str, Any]:
        """Return the options typed one value to a line, or one `key = value` to a line. A blank one is None."""
        return {name: cls._value(name, list(filter(None, map(str.strip, own)))) for name, own in lines.items()}

    @classmethod
    def _value(cls, name: str, lines: list[str]) -> Any:
        container = cls.container_of(name)
        if not lines:
            return None
        if container is None:
            return lines[-1]
        return lines if container is list else _entries(name, lines)


def _entries(name: str, lines: Sequence[str]) -> dict[str, str]:
    entries: dict[str, str] = {}
    for line in lines:
        key, _, value = map(str.strip, line.partition("="))
        if not key or not value:
            raise InvalidInputError(f'In the option {name}, "{storable_name(line)}" needs a name, "=" and a value.')
        if entries.setdefault(key, value) != value:
            raise InvalidInputError(f'The option {name} gives "{storable_name(key)}" two values.')
    return entries
