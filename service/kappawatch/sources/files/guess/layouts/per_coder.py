"""Decides whether label columns are questions or raters, and whose work each table is."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import combinations, pairwise

from kappawatch.sources.files.codebook import Context
from kappawatch.sources.files.guess import joins as coders
from kappawatch.sources.files.guess import vocabulary
from kappawatch.sources.files.guess.columns import Roles, is_text
from kappawatch.sources.files.guess.layouts import rater_columns as wide
from kappawatch.sources.files.options import Layout
from kappawatch.sources.files.tables import Column, listed, name_key, value_key

_COPY = re.compile(r"^copy of | ?\(\d\)$|[ _-]+copy$")


@dataclass(eq=False)
class Plan:
    roles: Roles
    layout: Layout
    name: str = ""  # of the file or sheet: a rater's name or, if the user says so, a question's


def plan(tables: list[Roles], context: Context) -> list[Plan]:
    tables = [roles for roles in tables if not _is_side_sheet(roles, tables, context)] or tables
    for roles in tables:
        _check_columns(roles, context)
    without_raters = [roles for roles in tables if not roles.rater]
    layout = _layout(without_raters, context) if without_raters else "long"
    if layout == "per-coder" and (unjoined := [roles for roles in without_raters if not roles.item]):
        _check_positions(unjoined, context)
    plans = [Plan(roles, "long" if roles.rater else layout) for roles in tables]
    _name([p for p in plans if p.layout == "per-coder" or context.options.question_per_file], context)
    for each in plans:
        if each.layout in ("long", "per-coder") and not context.options.question_column:
            _check_question_column(each.roles, context)
        if each.layout == "per-coder":
            _check_coder(each, context)
        elif each.layout == "wide":
            wide.drop_derived(each.roles, context)
            wide.note_assumption(each.roles, context)
        elif each.layout == "column-pairs" and len(each.roles.labels) % 2:
            raise each.roles.table.source.error(
                f"{listed(each.roles.labels)} do not make pairs. Leave one out with --ignore, or name it with --item."
            )
    if not context.options.question_per_file:
        coders.compare([each.roles for each in plans if each.layout == "per-coder"], context)
    return plans


def _is_side_sheet(roles: Roles, tables: list[Roles], context: Context) -> bool:
    """A workbook may also list its items, or the labels that the coders settled on."""
    source = roles.table.source
    siblings = [other for other in tables if other is not roles and other.table.source.file == source.file]
    if not source.sheet or context.options.sheet or not any(other.labels for other in siblings):
        return False
    if roles.labels and (roles.rater or not _is_derived(source.sheet, context)):
        return False
    roles.table.notes.append(f"{source} was not read: it is no coder's work.")
    return True


def _is_derived(name: str, context: Context) -> bool:
    key = name_key(name)
    derived = key in vocabulary.DERIVED - vocabulary.INITIALS or vocabulary.is_settled(name)
    return derived and key not in context.rater_keys


def _check_question_column(roles: Roles, context: Context) -> None:
    """Where a rater has one row for each item, "question" or "dimension" beside other variables is one of them."""
    column = roles.question
    if not column or len(column.counts) < 2 or any(label.key in vocabulary.LABEL for label in roles.labels):
        return
    keys = list(zip(*(part.cells for part in (*roles.item, roles.rater) if part), strict=True))
    if len(set(keys)) == len(keys):
        roles.question = None
        roles.labels += [] if context.options.label or is_text(column, 1) else [column]


def _check_coder(coder: Plan, context: Context) -> None:
    roles = coder.roles
    if not context.options.rater_name and _is_derived(coder.name, context):
        raise roles.table.source.error(
            f'"{coder.name}" does not look like an independent coder. Leave it out, or give its role (gold or human) '
            "under [raters] in a --codebook."
        )

    def is_variable(column: Column) -> bool:
        if column.key in vocabulary.RATER:
            return False
        never_repeats = len(column.counts) == column.filled >= 8 and not wide.all_numbers([column])
        return not never_repeats or column.key in context.question_keys or any("|" in cell for cell in column.counts)

    if not context.options.label:
        roles.labels = list(filter(is_variable, roles.labels)) or roles.labels


def _check_columns(roles: Roles, context: Context) -> None:
    source, columns = roles.table.source, f"The columns are {listed(roles.table.columns)}."
    if context.options.layout == "long" and not roles.rater:
        raise source.error(f"no column holds the raters. Name it with --rater. {columns}")
    if roles.rater and not roles.item:
        raise source.error(
            "no column holds the item ids. Name it with --item or, if each row is a rater and each column an item, "
            f"say --layout raters-as-rows. {columns}"
        )
    if not roles.labels:
        raise source.error(f"no column holds labels. Name it with --label. {columns}")
    question = context.options.question
    if question and not context.options.label and any(c.key == name_key(question) for c in roles.rest()):
        raise source.error(
            f'--question gives the question a name, but "{question}" is a column. Use --label if it holds the labels, '
            "or --question-column if it names the questions."
        )
    repeated = [key for key, count in Counter(column.name.casefold() for column in roles.labels).items() if count > 1]
    if repeated and context.options.layout not in ("raters-as-rows", "column-pairs"):
        raise source.error(f'several columns are named "{repeated[0]}". Give each a name of its own.')


def _layout(tables: list[Roles], context: Context) -> Layout:
    options = context.options
    if options.layout or options.rater_name:
        return options.layout or "per-coder"
    if all(wide.named_for_raters(roles, context) for roles in tables):
        return "wide"
    names = (roles.table.source.path.stem for roles in tables)
    known = all(name_key(name) in context.rater_keys for name in names)
    if known and all(wide.named_for_variables(roles, context) for roles in tables):
        return "per-coder"
    several = len(tables) > 1 and not options.question_per_file
    if several and (all(wide.named_for_variables(roles, context) for roles in tables) or _share_items(tables)):
        _check_same_variables(tables)
        _check_not_batches(tables, context)
        return "per-coder"
    for roles in tables:
        wide.check_wide(roles, context)
    return "wide"


def _share_items(tables: list[Roles]) -> bool:
    ids = [set(roles.item[0].cells) if roles.item else {"rows"} for roles in tables]
    return sum(map(len, ids)) > len(set().union(*ids))


def _check_same_variables(tables: list[Roles]) -> None:
    """Files that cover the same items are taken as coders', unless they look like a file for each question."""
    counts = Counter(column.key for roles in tables for column in roles.labels)
    for roles in tables:
        if all(counts[column.key] == 1 for column in roles.labels):
            raise roles.table.source.error(
                f"no other file or sheet has a column called {listed(roles.labels)}. Give the same variable the same "
                "name everywhere, or say --layout wide if each column is a rater."
            )
    one, other = tables[:2]
    if len(one.labels) > 1 and one.item and other.item and len(one.table.lines) >= 10:
        within = _agreement([(one, a, one, b) for a, b in pairwise(one.labels)])
        across = _agreement([(one, a, other, b) for a in one.labels for b in other.labels if a.key == b.key])
        if within > across + 0.2:
            raise one.table.source.error(
                f"{listed(one.labels)} agree more with each other than with the same columns of {other.table.source}. "
                "Say --question-per-file if each column is a rater and each file or sheet a question, or "
                "--layout per-coder if each file or sheet is a coder."
            )


def _check_not_batches(tables: list[Roles], context: Context) -> None:
    """Batches of one wide table may share a few items, and so may coders who divide the work."""
    ids = [set(roles.item[0].cells) for roles in tables if roles.item]
    counts = Counter(item for own in ids for item in own)
    mostly_apart = ids and all(sum(counts[item] > 1 for item in own) < len(own) / 2 for own in ids)
    if mostly_apart and all(wide.could_be_raters(roles, context) for roles in tables):
        raise tables[0].table.source.error(
            f"shares few items with the others, and {listed(tables[0].labels)} could be raters or variables. Say "
            "--layout wide if each column is a rater, or --layout per-coder if each file or sheet is a coder."
        )


def _agreement(pairs: list[tuple[Roles, Column, Roles, Column]]) -> float:
    same = []
    for one, a, other, b in pairs:
        by_item = dict(zip(other.item[0].cells, b.cells, strict=True))
        both = ((cell, by_item.get(item)) for item, cell in zip(one.item[0].cells[:1_000], a.cells, strict=False))
        same += [value_key(x) == value_key(y) for x, y in both if x and y]
    return sum(same) / len(same) if same else 1.0


def _check_positions(tables: list[Roles], context: Context) -> None:
    if not context.options.by_position:
        raise tables[0].table.source.error(
            "no column holds the item ids, so its rows cannot be matched with another coder's. Name the column with "
            f"--item, or say --by-position if all files list the same items in the same order. The columns are "
            f"{listed(tables[0].table.columns)}."
        )


def _name(plans: list[Plan], context: Context) -> None:
    """Names each table by its sheet if its workbook has several for the same items, otherwise by its file."""
    by_file: dict[str, list[Plan]] = {}
    for each in plans:
        by_file.setdefault(each.roles.table.source.file, []).append(each)
    paths = {file: group[0].roles.table.source.path for file, group in by_file.items()}
    # Files of one name for the same items are in their coders' folders.
    by_folder = any(
        paths[one].stem.casefold() == paths[other].stem.casefold() and _sheets_overlap(by_file[one] + by_file[other])
        for one, other in combinations(paths, 2)
    ) or (len(paths) > 1 and len({path.stem.casefold() for path in paths.values()}) == 1)
    for file, group in by_file.items():
        by_sheet = len(group) > 1 and (len(by_file) == 1 or _sheets_overlap(group))
        for each in group:
            own = (paths[file].parent.name if by_folder else "") or paths[file].stem
            each.name = (each.roles.table.source.sheet or own) if by_sheet else own
    if context.options.rater_name and not context.options.question_per_file:
        return
    for one, other in combinations(plans, 2):
        first, second = sorted((one.name.casefold(), other.name.casefold()), key=len)
        if first in (second, _COPY.sub("", second)) and _sheets_overlap([one, other]):
            raise other.roles.table.source.error(
                f"has the name and items of {one.roles.table.source}. Leave out a copy, and name each file or sheet "
                "for its coder."
            )


def _sheets_overlap(plans: list[Plan]) -> bool:
    keys = [column.key for each in plans for column in each.roles.labels]
    return len(set(keys)) < len(keys) and _share_items([each.roles for each in plans])
