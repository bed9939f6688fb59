"""What an import or an undo reports to its user."""

import os
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from pydantic import BaseModel, Field, JsonValue

from kappawatch.files.entries import Description
from kappawatch.files.tables import quote_all
from kappawatch.store.imports.undo import Undone

_TABLES_SHOWN = 12


class FilesRead(BaseModel):
    received: int = Field(description="The labels in the files.", examples=[1776])
    tables: list[Description] = Field(description="How each file or sheet was read.")
    unmatched: dict[str, list[str]] = Field(description="By file or sheet, the ids that no other coder has.")
    notes: list[str]

    def account(self, *, relative_to: PurePath | None = None) -> Iterator[str]:
        """Yield a line for each file or sheet, and for all that was left out.

        A line about a file starts with its path, which is given from the folder `relative_to` on.
        """
        folder = f"{relative_to}{os.sep}" if relative_to else ""
        for line in self._lines():
            yield line.removeprefix(folder)

    def _lines(self) -> Iterator[str]:
        for table in self.tables[:_TABLES_SHOWN]:
            layout = table.layout if table.layout[0].isupper() or " " in table.layout else f"{table.layout} layout"
            parts = [layout, *([f"rater {quote_all([table.rater])}"] if table.rater else [])]
            parts += [f"{role} {quote_all(names, 6)}" for role, names in table.columns.items() if names]
            yield f"{table}: {'; '.join(parts)}."
        if len(self.tables) > _TABLES_SHOWN:
            yield f"{len(self.tables) - _TABLES_SHOWN:,} more files or sheets were read."
        for place, ids in self.unmatched.items():
            yield f"{place}: no other coder has {len(ids):,} of its ids: {quote_all(ids, 20)}."
        yield from self.notes


class DeclarationChange(BaseModel):
    question: str | None = None
    rater: str | None = None
    field: str = Field(examples=["scale"])
    before: JsonValue
    after: JsonValue

    def __str__(self) -> str:
        subject = (
            f"Question {quote_all([self.question])}" if self.question else f"Rater {quote_all([self.rater or ''])}"
        )
        return f"{subject}: {self.field} from {_shown(self.before)} to {_shown(self.after)}."


class Imported(FilesRead):
    id: int | None = Field(description="For its undo. A repeat that changed nothing has the earlier import's.")
    dry_run: bool = Field(description="Nothing was stored, and the counts say what the import would do.")
    repeat: bool = Field(description="The same labels had been imported before, so none was written.")
    new: int = Field(description="Labels that the project did not have. Several rows for one label count once.")
    changed: int = Field(description="Labels that got another value.")
    unchanged: int = Field(description="Labels that kept their value.")
    replaced: int = Field(description="Of the unchanged ones, those with a newer value than the files', or none.")
    missing: int = Field(description="Labels from earlier files of these names that these files lack.")
    removed: int = Field(description="Labels that were retracted, as `remove_missing` does with the missing ones.")
    declarations: list[DeclarationChange] = Field(description="The scales, categories, weights and roles that changed.")
    advice: list[str] = Field(description="What can be done about replaced and missing labels.")

    def summary(self) -> str:
        """Return the outcome in a sentence or two."""
        if self.repeat:
            outcome = f"The same {_labels(self.received)} had been imported before, so none was written."
        else:
            verb = "Would import" if self.dry_run else "Imported"
            counts = f"{self.new:,} new, {self.changed:,} changed, {self.unchanged:,} unchanged"
            outcome = f"{verb} {_labels(self.received)}: {counts}."
        if self.removed:
            outcome += f" {'Would remove' if self.dry_run else 'Removed'} {_labels(self.removed)}."
        if self.declarations:
            outcome += f" Declarations {'would change' if self.dry_run else 'changed'}."
        return f"Dry run: nothing was stored. {outcome}" if self.dry_run else outcome

    def details(self) -> list[str]:
        """Return a line for each changed declaration, and the advice."""
        return [*map(str, self.declarations), *self.advice]

    @property
    def changed_nothing(self) -> bool:
        return self.dry_run or (self.repeat and not self.removed and not self.declarations)


def on_replaced(count: int, *, from_tool: bool) -> str:
    """Return the advice on labels that have a newer value than the files'."""
    remedy = "To write them once more, import the files with --again."
    if from_tool:
        remedy = "An export never replaces newer answers. If another import replaced them, undo that one."
    return f"Labels of these files that have since been replaced or removed: {count:,}. {remedy}"


def on_missing(count: int) -> str:
    """Return the advice on labels that a shorter file lacks."""
    return (
        f"Labels from an earlier file of the same name that this one lacks: {count:,}. They stay in the project. To "
        "remove them, import the file with --remove-missing."
    )


def of_undo(undone: Undone) -> list[str]:
    """Return the outcome of an undo, and a line for each further thing that it did."""
    lines = [f"Undid the import of {undone.name}: {_labels(undone.removed)} removed, {undone.restored:,} restored."]
    named = {
        "Declarations restored": undone.declarations,
        "Roles restored": undone.roles,
        "Raters removed": undone.removed_raters,
        "Questions removed": undone.removed_questions,
    }
    return lines + [f"{what}: {quote_all(names)}." for what, names in named.items() if names]


def _labels(count: int) -> str:
    return "1 label" if count == 1 else f"{count:,} labels"


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return "a matrix" if value and isinstance(value[0], list) else quote_all(map(str, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)
