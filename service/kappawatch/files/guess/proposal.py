"""Proposes a mapping for any files that can be opened, even those that the guess refuses."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from kappawatch.domain.errors import InvalidInputError
from kappawatch.files.choices import AmbiguousFileError
from kappawatch.files.codebook import Context
from kappawatch.files.entries import Description
from kappawatch.files.exports import ExportFormat
from kappawatch.files.formats.opener import OpenedFiles
from kappawatch.files.guess.columns import assign_roles
from kappawatch.files.guess.guesser import guess_mapping
from kappawatch.files.guess.header import start_draft
from kappawatch.files.mapping import LabelColumn, Mapping, TableMapping
from kappawatch.files.read.parts import name_raw_tables
from kappawatch.files.tables import RawTable

_MOST_QUESTIONS = 6


def propose_mapping(
    opened: OpenedFiles, context: Context, formats: Sequence[ExportFormat]
) -> tuple[Mapping, list[Description]]:
    """Return the guess, and how it reads each table.

    Each question is answered with its likeliest choice, and listed in the mapping's `unanswered`. Where no choice
    leads to a reading, the mapping is an outline to fill in.
    """
    questions: list[str] = []
    answered = context
    while len(questions) < _MOST_QUESTIONS:
        try:
            mapping, parts = guess_mapping(opened, answered, formats)
        except AmbiguousFileError as error:
            likeliest = error.choices[0]
            questions.append(f"{error} Assumed: {likeliest.text}.")
            answered = replace(answered, options=answered.options.choosing(likeliest))
        except InvalidInputError as error:
            questions.append(str(error))
            break
        else:
            return mapping.updated(unanswered=questions), [part.description for part in parts]
    names = name_raw_tables(opened.tables)
    outlines = [
        _outline(raw, TableMapping(**dict(name)), context) for raw, name in zip(opened.tables, names, strict=True)
    ]
    mapping = Mapping(
        tables=[table for table, _ in outlines], encoding=context.options.encoding, unanswered=questions[-1:]
    )
    return mapping, [description for _, description in outlines]


def _outline(raw: RawTable, mapping: TableMapping, context: Context) -> tuple[TableMapping, Description]:
    """Return a table's mapping with as many roles as can be found, and a list of its other columns."""
    try:
        draft = start_draft(raw, mapping, context)
    except InvalidInputError:
        return mapping, Description(mapping.file, mapping.sheet, mapping.layout)
    with suppress(InvalidInputError):
        assign_roles(draft, context)
    draft.describe_columns()
    labels = [
        LabelColumn(column=draft.table.reference(column), question=column.name if draft.rater else None)
        for column in draft.labels
    ]
    columns = {"not read": [column.name for column in draft.unassigned()]}
    return draft.mapping.updated(labels=labels), Description(mapping.file, mapping.sheet, mapping.layout, columns)
