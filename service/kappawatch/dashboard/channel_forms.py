"""The form that adds a channel, made from the settings model of its kind, and the reading of that form."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, get_args

from kappawatch.dashboard import forms
from kappawatch.notify.channels import kinds
from kappawatch.notify.channels.base import ChannelSettings
from kappawatch.notify.channels.kinds import NewChannel

_Schema = dict[str, Any]  # of one field, in JSON Schema

_INPUT_BY_FORMAT = {"uri": "url", "email": "email", "password": "password"}


@dataclass(frozen=True)
class ChannelField:
    name: str
    label: str
    help: str | None
    input_type: str
    attributes: dict[str, Any]  # of the input element
    choices: list[tuple[str, str]]  # the value and the text of each option; empty unless it is a menu
    is_list: bool


@dataclass(frozen=True)
class ChannelForm:
    kind: str
    title: str
    fields: list[ChannelField]


@cache
def all_forms() -> list[ChannelForm]:
    """Return the form of each registered kind of channel."""
    return [form_of(model) for model in kinds.CHANNEL_KINDS]


def form_of(model: type[ChannelSettings]) -> ChannelForm:
    """Return the form for a settings model: its own fields in their order, and then the channel's name."""
    [kind] = get_args(model.model_fields["kind"].annotation)
    schemas = model.model_json_schema()["properties"]
    names = [name for name in schemas if name not in ("kind", "name", "weekly_digest", *model.not_in_form)]
    fields = [_field(model, name, schemas[name]) for name in (*names, "name")]
    return ChannelForm(kind, model.form_title or f"Add {kind.capitalize()}", fields)


def parse(posted: Mapping[str, str | None]) -> NewChannel:
    """Return the settings that a posted form holds. A list is typed with commas, semicolons or spaces."""
    given = forms.filled(posted)
    fields = [field for form in all_forms() if form.kind == given.get("kind") for field in form.fields]
    for field in fields:
        if field.is_list and field.name in given:
            given[field.name] = re.findall(r"[^\s,;]+", given[field.name])
    return forms.parse(kinds.SETTINGS, given, {field.name: field.label for field in fields})


def _field(model: type[ChannelSettings], name: str, schema: _Schema) -> ChannelField:
    declared = model.model_fields[name]
    if "anyOf" in schema:  # its type, or null
        schema = schema["anyOf"][0] | schema
    is_list = schema.get("type") == "array"
    input_type = _input_type(schema, is_secret=not declared.repr)
    attributes: dict[str, Any] = {"autocomplete": "new-password" if input_type == "password" else "off"}
    if declared.is_required():
        attributes |= {"required": True, "placeholder": _example(schema)}
    else:
        attributes["placeholder"] = schema.get("default") or "Optional"
    if is_list and input_type == "email":
        attributes["multiple"] = True
    if schema.get("type") == "number":
        attributes["step"] = "any"
    choices = _choices(schema)
    if choices and schema.get("default") is None and not declared.is_required():
        choices.insert(0, ("", "Automatic"))
    return ChannelField(name, schema["title"], declared.description, input_type, attributes, choices, is_list)


def _input_type(schema: _Schema, *, is_secret: bool) -> str:
    if schema.get("items", {}).get("format") == "email":  # the only type of input that takes several values
        return "email"
    if schema.get("format") in _INPUT_BY_FORMAT:
        return _INPUT_BY_FORMAT[schema["format"]]
    if is_secret:
        return "password"
    return "number" if schema.get("type") in ("integer", "number") else "text"


def _example(schema: _Schema) -> object:
    example = schema.get("examples", [None])[0]
    return ", ".join(map(str, example)) if isinstance(example, list) else example


def _choices(schema: _Schema) -> list[tuple[str, str]]:
    """Return the options of a `Literal` or a `bool`, with the default first. `x-labels` gives options their texts."""
    if schema.get("type") == "boolean":
        texts = {False: "No", True: "Yes"}
    else:
        labels = schema.get("x-labels", {})
        texts = {value: labels.get(value, str(value).capitalize()) for value in schema.get("enum", [])}
    values = sorted(texts, key=lambda value: value != schema.get("default"))
    return [(str(value), texts[value]) for value in values]
