"""Names a table for its sheet, file or folder. The name is a coder's or, if the user says so, a question's."""

import re
from itertools import combinations

from kappawatch.files.codebook import Context
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.grids import name_grid

_COPY = re.compile(r"^copy of | ?\(\d\)$|[ _-]+copy$")


def name_tables(drafts: list[Draft], context: Context) -> None:
    """Name each draft by its sheet if its workbook has several for the same items, otherwise by its file."""
    by_file: dict[str, list[Draft]] = {}
    for draft in drafts:
        by_file.setdefault(draft.source.file, []).append(draft)
    by_folder = _are_in_named_folders(list(by_file.values()))
    for sheets in by_file.values():
        path = sheets[0].source.path
        file_name = path.parent.name if by_folder and path.parent.name else path.stem
        by_sheet = len(sheets) > 1 and (len(by_file) == 1 or _overlap(sheets))
        for draft in sheets:
            draft.name = draft.source.sheet if by_sheet and draft.source.sheet else file_name
    options = context.options
    are_known = any(draft.name in context.raters for draft in drafts)  # under other names they would count twice
    if not (options.question_per_file or options.rater_name or are_known) and name_grid(drafts):
        return
    if options.question_per_file or not options.rater_name:
        _check_no_copies(drafts)


def share_items(drafts: list[Draft]) -> bool:
    """Say whether an item stands in two of the tables. Tables without ids are taken to share theirs."""
    ids = [set(draft.item[0].cells) if draft.item else {"rows"} for draft in drafts]
    return sum(map(len, ids)) > len(set().union(*ids))


def _are_in_named_folders(files: list[list[Draft]]) -> bool:
    """Say whether all the files have one name, or two for the same items have. `files` holds each file's sheets."""
    stems = [sheets[0].source.path.stem.casefold() for sheets in files]
    if len(files) > 1 and len(set(stems)) == 1:
        return True
    pairs = combinations(zip(stems, files, strict=True), 2)
    return any(stem == other_stem and _overlap(one + other) for (stem, one), (other_stem, other) in pairs)


def _check_no_copies(drafts: list[Draft]) -> None:
    for one, other in combinations(drafts, 2):
        shorter, longer = sorted((one.name.casefold(), other.name.casefold()), key=len)
        if shorter in (longer, _COPY.sub("", longer)) and _overlap([one, other]):
            raise other.source.error(
                f"has the name and items of {one.source}. Leave out a copy, and name each file or sheet for its coder."
            )


def _overlap(drafts: list[Draft]) -> bool:
    """Say whether the tables share both a column of labels and an item."""
    keys = [column.key for draft in drafts for column in draft.labels]
    return len(set(keys)) < len(keys) and share_items(drafts)
