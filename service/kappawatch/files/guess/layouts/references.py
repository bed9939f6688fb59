"""Gold or a model's labels in a file of their own, beside the raters' files."""

from kappawatch.domain.events import EffectiveRole
from kappawatch.files.codebook import Context
from kappawatch.files.entries import Part
from kappawatch.files.guess import vocabulary
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.layouts.base import TableLayout
from kappawatch.files.guess.layouts.rater_columns import could_be_raters
from kappawatch.files.guess.table_names import share_items
from kappawatch.files.tables import TableSource, name_key, quote_all, value_key


class ReferenceLayout(TableLayout):
    name = "per-coder"
    columns_are_questions = True

    def choose(self, drafts: list[Draft], context: Context) -> list[Draft]:
        return [draft for draft in drafts if draft.file_role and not could_be_raters(draft, context)]

    def settle(self, drafts: list[Draft], context: Context) -> None:
        for draft in drafts:
            if not draft.item and not context.options.by_position:
                raise draft.source.error(
                    "no column holds the item ids, so its rows cannot be matched with the raters'. Give it a column "
                    f'called "item". The columns are {quote_all(draft.table.columns)}.'
                )
            path = draft.source.path
            namesakes = [each for each in drafts if each.source.path.stem == path.stem]
            is_one_of_several = len({each.source.path.parent for each in namesakes}) > 1 and share_items(namesakes)
            draft.decide(rater_name=path.parent.name if is_one_of_several and path.parent.name else path.stem)


def role_of_file(source: TableSource, context: Context) -> EffectiveRole | None:
    """Return the role that the user, or else its name, gives to all the raters in a file. None if neither does."""
    stem = source.path.stem
    for name, role in context.stated_roles.items():
        if name_key(name) == name_key(stem):
            return role
    if vocabulary.is_gold(stem):
        return "gold"
    return "model" if vocabulary.is_model(stem) else None


def assign_file_roles(drafts: list[Draft], context: Context) -> None:
    """Mark the files that stand apart from the raters' files, which may have been imported before."""
    roles = {draft: role_of_file(draft.source, context) for draft in drafts}
    if len(drafts) == context.n_tables == 1:
        [role] = roles.values()
        is_stated = name_key(drafts[0].source.path.stem) in map(name_key, context.stated_roles)
        stands_apart = bool(context.raters) and (role == "gold" or is_stated) and not context.options.rater_name
    else:
        stands_apart = context.n_coders_files > 0
    if not stands_apart:
        return
    for draft, role in roles.items():
        # A person's file stands apart only beside one that holds several raters.
        if role != "human" or (context.n_coders_files == 2 and None in roles.values()):
            draft.file_role = role


def unmark_raters_files(drafts: list[Draft], context: Context) -> None:
    """Unmark the files that are named for the system that was rated, since they hold the same raters as the others."""
    if not any(draft.file_role == "model" for draft in drafts):
        return
    people = {name for draft in drafts if not draft.file_role for name in _raters_in(draft, context)}
    for draft in drafts:
        is_stated = name_key(draft.source.path.stem) in map(name_key, context.stated_roles)
        holds_people = context.options.question_per_file or not people.isdisjoint(_raters_in(draft, context))
        if draft.file_role == "model" and holds_people and not is_stated:
            draft.file_role = None


def _raters_in(draft: Draft, context: Context) -> set[str]:
    if draft.rater:
        return set(draft.rater.counts)
    return {value_key(column.name) for column in draft.labels} if could_be_raters(draft, context) else set()


def share_question(drafts: list[Draft]) -> None:
    """Give a reference's one column of labels the raters' one question, whatever the column is called."""
    theirs = [draft for draft in drafts if not draft.file_role]
    questions = {label.question for draft in theirs for label in draft.mapping.labels}
    for draft in theirs:
        if draft.question:
            questions = (questions - {None}) | set(draft.question.cells)
    if len(questions) != 1:
        return
    for draft in drafts:
        if draft.file_role and not draft.question and len({label.question for label in draft.mapping.labels}) == 1:
            draft.decide(labels=[label.updated(question=min(questions, key=str)) for label in draft.mapping.labels])


def roles_by_file(drafts: list[Draft], parts: list[Part]) -> dict[str, EffectiveRole]:
    """Return the role of each rater in a file of gold or of models."""
    return {
        entry.rater: draft.file_role
        for draft, part in zip(drafts, parts, strict=True)
        if draft.file_role and draft.file_role != "human"
        for entry in part.entries
    }
