"""Which columns of a table that has no column of raters are themselves raters."""

from kappawatch.files.choices import Choice, choice
from kappawatch.files.codebook import Context
from kappawatch.files.guess import contents, vocabulary
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.layouts import lookalikes
from kappawatch.files.guess.layouts.slots import find_slots
from kappawatch.files.tables import Column, name_key, quote_all, words

_CHOICE = "Say --layout wide if each is a rater, or --layout per-coder if they are one coder's variables."


def is_named_for_rater(column: Column, context: Context) -> bool:
    """Say whether the column is called "rater 1" or the like, or has a known rater's name."""
    return bool(vocabulary.ONE_RATER.fullmatch(column.key)) or column.key in context.rater_keys


def named_for_variables(draft: Draft, context: Context) -> list[Column]:
    """Return the columns of labels whose names are those of questions."""
    return [
        column
        for column in draft.labels
        if column.key in vocabulary.LABEL
        or column.key in context.question_keys
        or vocabulary.VARIABLE.fullmatch(column.key)
        or vocabulary.VARIABLE_PREFIX.match(column.name)
    ]


def could_be_raters(draft: Draft, context: Context) -> bool:
    """Say whether the columns of labels share their values, and none is named like a variable."""
    if len(draft.labels) < 2 or named_for_variables(draft, context):
        return False
    return all(contents.shares_values(column, draft.labels) for column in draft.labels)


def narrow_to_rater_headings(drafts: list[Draft], context: Context) -> None:
    """Keep only the raters in the tables that have two columns like "rater 1"."""
    for draft in drafts:
        if sum(is_named_for_rater(column, context) for column in draft.labels) < 2 or find_slots(draft, context):
            continue
        draft.has_rater_headings = True
        if not context.options.label:
            drop_derived(draft, context)
            _keep_raters(draft, context)


def _keep_raters(draft: Draft, context: Context) -> None:
    """Drop the columns that clearly are no rater's. Refuse one that may be."""
    lookalikes.check_one_question(draft)
    raters = [column for column in draft.labels if is_named_for_rater(column, context)]
    variables = named_for_variables(draft, context)
    others = [column for column in draft.labels if column not in raters + variables and column.filled]
    alike = [column for column in others if contents.shares_values(column, draft.labels)]
    values = {value for column in raters for value in column.counts}
    if any(column.counts.keys() & values for column in others if column not in alike):
        confirm_raters(draft, context)
        alike = [column for column in others if contents.shares_values(column, draft.labels)]
    draft.labels = [column for column in draft.labels if column in raters + alike]
    lookalikes.check_one_vocabulary(draft)
    numbered = [column for column in raters if vocabulary.ONE_RATER.fullmatch(column.key)]
    unknown = [column for column in draft.labels if column not in raters]
    if len(numbered) > 1 and unknown:
        raise draft.source.ask(
            f"{quote_all(unknown)} may or may not be a rater like {quote_all(numbered, 2)}. Say --layout wide if so, "
            f'or --ignore "{unknown[0].name}" if not. For a model, say --role "{unknown[0].name}=model".',
            *_choices_for(unknown[0]),
            choice(f'"{unknown[0].name}" is a model', role=[f"{unknown[0].name}=model"]),
        )


def drop_derived(draft: Draft, context: Context) -> None:
    """Leave out columns such as "Final decision", which as raters would raise the agreement, and note them."""
    if context.options.label:
        return
    words_of = {column: words(column.name) for column in draft.labels}
    marks = vocabulary.DERIVED_WORDS - set.intersection(*words_of.values())
    unknown = [column for column in draft.labels if column.key not in context.rater_keys]
    derived = [column for column in unknown if words_of[column] & marks or column.key.rstrip("?") in vocabulary.NOBODY]
    if derived and len(draft.labels) - len(derived) > 1:
        draft.labels = [column for column in draft.labels if column not in derived]
        draft.notes.append(
            f"{draft.source}: left out as no independent rater: {quote_all(derived)}. To count one, name it under "
            "[raters] in a --codebook, or say --role NAME=human."
        )


def confirm_raters(draft: Draft, context: Context) -> None:
    """Drop the derived columns, and refuse the table unless the others can only be raters."""
    drop_derived(draft, context)
    source = draft.source
    filled = [column for column in draft.labels if column.filled]
    if not filled:
        raise source.error(f"holds no labels: {quote_all(draft.labels)} are empty.")
    odd = _odd_columns(filled)
    if odd and not draft.table.has_header:
        raise source.ask(
            f"has no header, and {odd[0].name} holds other values than the rest. For a row per label, give the "
            "columns' numbers, as in --item 1 --rater 2 --label 3. If each column is a rater, say --layout wide."
            + lookalikes.pairs_hint(draft),
            *(
                [choice("Each row is an item, a rater and a label", item=["1"], rater="2", label=["3"])]
                if len(draft.table.columns) > 2
                else []
            ),
            lookalikes.COLUMNS_ARE_RATERS,
        )
    lookalikes.check_one_row_per_item(draft)
    variables = named_for_variables(draft, context)
    if len(draft.labels) == 1 or (variables and not context.options.label):
        stem = source.path.stem
        roles = ("model", "gold", "human") if context.n_tables > 1 else ()
        raise source.ask(
            f"looks like one coder's work, with labels in {quote_all(variables or filled)} and no column of raters. "
            "Give all coders' files together, or name this coder with --rater-name. If a column holds the raters, "
            "name it with --rater; if each column is a rater, say --layout wide, or --anonymous if they are just an "
            f'item\'s labels. Beside other files, say --role "{stem}=model", or gold or human.',
            *(choice(f"The file is {role}", role=[f"{stem}={role}"]) for role in roles),
            choice(f'It is the work of "{stem}"', rater_name=stem),
            lookalikes.COLUMNS_ARE_RATERS,
            choice("Nothing says who gave which label", anonymous=True),
        )
    if context.options.label and len(variables) < len(draft.labels):
        return
    lookalikes.check_one_question(draft)
    lookalikes.check_not_a_comparison(draft)
    if odd:
        raise source.ask(
            f'"{odd[0].name}" holds other values than the columns beside it, so {quote_all(filled)} may not be raters. '
            f'{_CHOICE} To leave it out, say --ignore "{odd[0].name}". '
            "If each row is one label, name its columns with --item, --rater and --label.",
            *_choices_for(odd[0]),
            lookalikes.FILES_ARE_CODERS,
        )
    lookalikes.check_one_vocabulary(draft)
    if variables or vocabulary.CODER_FILE.fullmatch(name_key(source.sheet or source.path.stem)):
        raise source.ask(
            f"{quote_all(filled)} could be raters or variables. {_CHOICE}",
            lookalikes.COLUMNS_ARE_RATERS,
            lookalikes.FILES_ARE_CODERS,
        )


def _choices_for(column: Column) -> list[Choice]:
    return [
        choice(f'Leave "{column.name}" out', ignore=[column.name]),
        choice(f'"{column.name}" describes the item', attribute=[column.name]),
        lookalikes.COLUMNS_ARE_RATERS,
    ]


def _odd_columns(columns: list[Column]) -> list[Column]:
    """Return the columns that hold other values than the rest, where the table is large enough to show that."""
    has_enough_rows = len(columns[0].cells) >= lookalikes.FEW_ROWS
    values_recur = any(1 < len(column.counts) <= column.filled / 2 for column in columns)
    mixes_numbers_and_words = len({contents.holds_numbers(column) for column in columns}) > 1
    if (has_enough_rows and values_recur) or mixes_numbers_and_words:
        return [column for column in columns if not contents.shares_values(column, columns)]
    return []
