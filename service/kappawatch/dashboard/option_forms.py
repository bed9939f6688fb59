"""The fields for a tool's own options, made from its model of them, and the reading of those fields."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

from kappawatch.connectors.registry import CONNECTORS
from kappawatch.dashboard import forms
from kappawatch.intake import connections


@dataclass(frozen=True)
class OptionField:
    name: str
    label: str
    help: str | None
    text: str  # what the field holds
    placeholder: str
    choices: list[tuple[str, str]]  # the value and the text of each; empty unless it is a menu
    has_lines: bool


def fields_of(tool: str, stored: Mapping[str, Any]) -> list[OptionField]:
    """Return the fields of a tool's options, filled with the stored ones. A tool without an API has none."""
    if CONNECTORS[tool].api is None:
        return []
    model = connections.options_model(tool)
    return [
        OptionField(
            name=f"{tool}.{name}",
            label=f"{field.title} ({name})",  # notes and docs call it by its name
            help=field.description,
            text=_as_text(stored.get(name, field.default if _choices(field.annotation) else None)),
            placeholder=_as_text(field.examples[0] if field.examples else field.default),
            choices=_choices(field.annotation),
            has_lines=model.container_of(name) is not None,
        )
        for name, field in model.model_fields.items()
    ]


def parse(tool: str, posted: Mapping[str, str | None]) -> dict[str, Any]:
    """Return the tool's options that a posted form holds, with None for those left blank."""
    prefix = f"{tool}."
    lines = {name.removeprefix(prefix): forms.lines(text) for name, text in posted.items() if name.startswith(prefix)}
    if not lines:
        return {}
    model = connections.options_model(tool)
    options = model.from_lines(lines)
    labels = {name: field.title or name for name, field in model.model_fields.items()}
    forms.parse(model, forms.filled(options), labels)  # so that a refusal is in the form's words
    return options


def _choices(annotation: object) -> list[tuple[str, str]]:
    if annotation is bool:
        return [("False", "No"), ("True", "Yes")]
    values = get_args(annotation) if get_origin(annotation) is Literal else ()
    return [(value, value.replace("_", " ").capitalize()) for value in values]


def _as_text(value: object) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{key} = {each}" for key, each in value.items())
    if isinstance(value, list):
        return "\n".join(map(str, value))
    return "" if value is None else str(value)
