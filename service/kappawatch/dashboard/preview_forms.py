"""The menus of a preview, and what each of its forms changes."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter

from kappawatch.dashboard import forms
from kappawatch.domain.errors import InvalidInputError
from kappawatch.files.choices import Choice
from kappawatch.files.mapping import DEFAULT_ENCODING, Layout
from kappawatch.files.options import ReadOptions, flag_of
from kappawatch.files.samples import ColumnRole, FlaggedRole, with_roles
from kappawatch.intake.imports.previewing import Preview

ROLES: dict[ColumnRole, str] = {
    "item": "Item id",
    "rater": "Rater",
    "label": "Labels",
    "question_column": "Question",
    "time": "Time",
    "text": "Item’s text",
    "url": "Item’s link",
    "attribute": "Attribute",
    "team": "Rater’s team",
    "frequency": "Row’s count",
    "ignore": "Not read",
}
# No flag gives these, so a menu offers one only to the column that has it.
NAMED_ROLES: dict[ColumnRole, str] = {
    "adjudication": "Is a ruling",
    "retest": "Is a retest",
    "role": "Rater’s role",
}
LAYOUTS: dict[Layout, str] = {
    "long": "A row for each label",
    "wide": "A column for each rater",
    "raters-as-rows": "A row for each rater",
    "per-coder": "A file or sheet for each coder",
    "column-pairs": "Columns for each rater and question",
    "nested": "Lists or objects of labels",
    "counts": "Counts of each category",
    "confusion": "Two raters’ confusion table",
}
ENCODINGS = {
    DEFAULT_ENCODING: "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European (Windows)",
    "mac-roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
DATE_ORDERS = {"day-first": "Day first", "month-first": "Month first"}
HEADERS = {"True": "Column names", "False": "Labels"}
LABELS = {
    "layout": "Layout",
    "scale": "Scale",
    "encoding": "Encoding",
    "dates": "Dates such as 01/02/2024",
    "header": "The first row holds",
    "categories": "Categories in order",
    "missing": "Values that mean no label",
    "separator": "Sign between several labels",
    "role": "Raters’ roles",
    "sheet": "Sheets to read",
    "question": "Name of the question",
    "rater_name": "Name of the rater",
    "min_iou": "Least overlap of regions",
    # These three stand in for the menus, where a file has no columns to show.
    "text": "Field with the items’ text",
    "label": "Fields with the role “Labels”",
    "attribute": "Fields to slice by",
}
TICKS = {
    "anonymous": "Nothing says who gave which label",
    "by_position": "Match the files’ rows by their order",
    "ids_per_file": "Each file or sheet numbers its own items",
    "question_per_file": "Each file or sheet is a question",
    "last_row": "Count only a rater’s last row for an item",
    "keep_na": "NA, 99 and the like are labels",
    "exact_names": "Letter case tells raters apart",
    "retest": "These are retests, to keep beside the raters’ first answers",
    "again": "Write the labels again, even over newer ones",
}
_LISTS = ("missing", "role", "sheet", "label", "attribute")
_FLAGGED_ROLE: TypeAdapter[FlaggedRole] = TypeAdapter(FlaggedRole)


def with_menus(preview: Preview, fields: Mapping[str, str | None]) -> Preview:
    """Return the preview as the form of menus and settings changes it."""
    flags: dict[str, Any] = preview.trial.options.model_dump()
    flags |= {name: fields[name] for name in LABELS if name in fields}
    flags |= {name: forms.lines(fields[name]) for name in _LISTS if name in fields}
    flags |= {name: bool(fields.get(name)) for name in TICKS if name in flags}
    options = forms.parse(ReadOptions, forms.filled(flags), LABELS)
    for table, sample in enumerate(preview.trial.samples):
        roles = {}
        for number, column in enumerate(sample.shown):
            picked = fields.get(f"role-{table}-{number}") or column.role
            if picked != column.role:
                roles[column.reference] = _role(picked)
        options = with_roles(options, sample, roles)
    ticks = {name: bool(fields.get(name)) for name in ("again", "remove_missing")}
    return preview.reading_with(options).model_copy(update=ticks)


def _role(picked: str) -> FlaggedRole:
    if picked not in ROLES:
        raise InvalidInputError("Pick one of the roles in the menu.")
    return _FLAGGED_ROLE.validate_python(picked)


def with_answers(preview: Preview, fields: Mapping[str, str | None]) -> Preview:
    """Return the preview with the flags of the choices that were picked, or with the labels that it shows."""
    options = preview.trial.options
    if fields.get("as_shown") and preview.trial.samples:
        return preview.reading_with(options.model_copy(update={"label": preview.trial.samples[0].with_role("label")}))
    picked = [choice for number, choice in enumerate(preview.trial.choices) if fields.get(f"choice-{number}")]
    if not picked:
        raise InvalidInputError("Pick at least one.")
    for choice in picked:
        options = options.choosing(choice)
    return preview.reading_with(options)


def allow_several(choices: Sequence[Choice]) -> bool:
    """Say whether the choices go together, as those do that each name one column of labels."""
    return all(list(choice.flags) == ["label"] and len(choice.flags["label"]) == 1 for choice in choices)


def as_flags(options: ReadOptions) -> str:
    """Return the options as they would be given to `kappawatch import`."""
    words = []
    for name, given in options.model_dump(exclude_defaults=True).items():
        if isinstance(given, bool):
            words.append(flag_of(name if given else f"no_{name}"))
            continue
        for value in given if isinstance(given, list) else [given]:
            words += [flag_of(name), str(value)]
    return shlex.join(words)
