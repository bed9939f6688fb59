"""Completes a mapping that the user gave. Its layout is taken on trust, but a cell in doubt is still asked about."""

from dataclasses import replace

from kappawatch.domain.errors import InvalidInputError
from kappawatch.files.codebook import Context
from kappawatch.files.entries import Part
from kappawatch.files.guess.guesser import guess_names_and_cells
from kappawatch.files.mapping import Mapping
from kappawatch.files.options import flag_of
from kappawatch.files.tables import name_key, quote_all

_CELL_FLAGS = {
    "retest",
    "scale",
    "categories",
    "min_iou",
    "missing",
    "keep_na",
    "separator",
    "exact_names",
    "role",
    "dates",
    "encoding",
}


def with_flags(mapping: Mapping, context: Context) -> Mapping:
    """Return the mapping with the flags that bear on its tables. Refuse open questions, and flags for the layout."""
    if mapping.unanswered:
        raise InvalidInputError(
            f"The mapping has an open question. Check the mapping, and delete `unanswered`. {mapping.unanswered[0]}"
        )
    given = context.options.model_dump(exclude_defaults=True)
    if clashing := [flag_of(name) for name in given if name not in _CELL_FLAGS]:
        raise InvalidInputError(
            f"{', '.join(clashing)} cannot be given with a mapping, which says how the files are laid out. Edit the "
            "mapping, or give the flag to `kappawatch inspect` for a new one."
        )
    tables = [
        table.updated(
            dates=context.options.dates or table.dates, read_blanks=table.read_blanks or context.codebook.has_blanks
        )
        for table in mapping.tables
    ]
    return mapping.updated(tables=tables, encoding=given.get("encoding", mapping.encoding))


def complete_stated(mapping: Mapping, parts: list[Part], context: Context) -> Mapping:
    """Return the mapping with the spellings and cells that it leaves open. Flags and the codebook outrank it."""
    declared = {name: question.declaration for name, question in mapping.questions.items() if question.declaration}
    context = replace(
        context,
        options=context.options.model_copy(update={"exact_names": context.options.exact_names or mapping.exact_names}),
        codebook=context.codebook.model_copy(update={"raters": mapping.roles | context.codebook.raters}),
        stated_declarations=declared,
    )
    completed = guess_names_and_cells(mapping, parts, context)
    _check_questions_exist(mapping, completed, parts)
    return completed


def _check_questions_exist(stated: Mapping, completed: Mapping, parts: list[Part]) -> None:
    """Refuse a misspelt question, whose scale and missing values would go unused."""
    found = [*completed.questions, *(name for part in parts if part.annotations for name in part.annotations.questions)]
    keys = set(map(name_key, found))
    absent = [name for name in stated.questions if name_key(name) not in keys]
    undescribed = keys - set(map(name_key, stated.questions))
    if absent and undescribed:
        raise InvalidInputError(
            f"The mapping describes the question {quote_all(absent)}, but the files hold {quote_all(found)}. Correct "
            "the name, or remove it."
        )
