"""A mapping as TOML: printed for people to edit, and taken back."""

import json
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import tomlkit

from kappawatch.domain.events import DEFAULT_QUESTION
from kappawatch.files.codebook import read_toml
from kappawatch.files.entries import Description
from kappawatch.files.mapping import TABLE_LAYOUTS, Mapping, TableMapping
from kappawatch.files.tables import InputFile, quote_all

_WIDTH = 100
_UNANSWERED = "This mapping rests on a guess at each question below. Check it, and then delete `unanswered`."


def read_mapping(file: InputFile) -> Mapping:
    """Return the mapping in a TOML file. Refuse one that is not valid, naming the key."""
    return read_toml(file, Mapping)


def as_toml(mapping: Mapping, descriptions: Sequence[Description] = ()) -> str:
    """Return the mapping without its defaults. Notes, and the columns that are not read, become comments."""
    top = mapping.model_dump(mode="json", exclude_defaults=True, exclude={"tables", "questions", "notes"})
    blocks = [[*_comments([_UNANSWERED] if mapping.unanswered else []), *_assignments(top), *_comments(mapping.notes)]]
    unread = {(each.file, each.sheet): each.columns.get("not read") for each in descriptions}
    for table in mapping.tables:
        columns = unread.get((table.file, table.sheet))
        remarks = [f"Not read: {quote_all(columns, 40)}."] if columns else []
        blocks.append(["[[tables]]", *_assignments(_table_fields(table)), *_comments([*remarks, *table.notes])])
    for name, question in mapping.questions.items():
        fields = question.model_dump(mode="json", exclude_defaults=True)
        if not fields.get("declaration"):
            fields.pop("declaration", None)
        if fields:
            blocks.append([f"[questions.{_key(name)}]", *_assignments(fields)])
    return "\n\n".join("\n".join(lines) for lines in blocks if lines) + "\n"


def _table_fields(table: TableMapping) -> dict[str, Any]:
    """Return the table's fields, with a column of labels as its bare name where that says it all."""
    fields = table.model_dump(mode="json", exclude_defaults=True, exclude={"notes"})
    if table.layout in TABLE_LAYOUTS:
        fields.pop("ignored", None)  # like any other column without a role
    for label in fields.get("labels", []):
        if table.question is None and label.get("question") == DEFAULT_QUESTION:
            del label["question"]
    if table.labels:
        fields["labels"] = [label["column"] if len(label) == 1 else label for label in fields["labels"]]
    return fields


def _assignments(fields: dict[str, Any]) -> Iterator[str]:
    for name, value in fields.items():
        line = f"{name} = {_inline(value)}"
        if len(line) > _WIDTH and isinstance(value, list):
            line = "\n".join([f"{name} = [", *_packed(f"{_inline(member)}," for member in value), "]"])
        yield line


def _packed(members: Iterable[str]) -> list[str]:
    """Return the members on indented lines, as many on each as fit."""
    lines: list[str] = []
    for member in members:
        if lines and len(lines[-1]) + len(member) < _WIDTH and not member.startswith("{"):
            lines[-1] += f" {member}"
        else:
            lines.append(f"    {member}")
    return lines


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_key(key)} = {_inline(member)}" for key, member in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    if isinstance(value, str):
        return _escaped(json.dumps(value, ensure_ascii=False))
    return str(tomlkit.item(value).as_string())


def _key(name: str) -> str:
    return name if tomlkit.key(name).as_string() == name else _inline(name)


def _comments(notes: Iterable[str]) -> list[str]:
    return [f"# {line}" for note in notes for line in textwrap.wrap(_escaped(note), _WIDTH)]


def _escaped(text: str) -> str:
    """Return the text with whatever a terminal would act on, or not show, as one of TOML's escapes."""
    return "".join(character if character.isprintable() else f"\\U{ord(character):08x}" for character in text)
