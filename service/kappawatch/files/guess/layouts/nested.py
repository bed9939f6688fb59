"""Nested JSON, and lists within cells: says which of the unfolded levels are the items, raters and questions."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from math import comb

from kappawatch.files.choices import choice
from kappawatch.files.codebook import Context
from kappawatch.files.guess import contents, vocabulary
from kappawatch.files.guess.descriptions import without_descriptions
from kappawatch.files.guess.draft import Draft
from kappawatch.files.guess.levels import Level
from kappawatch.files.guess.nesting import Route, find_route
from kappawatch.files.mapping import TableMapping
from kappawatch.files.read.nested import RECORD, key_name, title_of, unfolded
from kappawatch.files.tables import Column, Records, Table, quote_all
from kappawatch.stats.caching import cached_property

_FEW_KEYS = 20  # more raters than this are a crowd, which may outnumber the items
_CLEARLY_MORE = 0.2  # agreement
_FEWEST_PAIRS = 50
_SAMPLE_GROUPS = 2_000
_MOST_QUESTIONS = 50


@dataclass(eq=False)
class _Axis:
    """The records, or one unfolded level."""

    key: Column  # each member's key or position
    is_list: bool
    title: str
    fields: list[Column]  # that lie at this level

    @cached_property
    def ids(self) -> list[Column]:
        """The fields that may identify a member, the likeliest first."""
        named = [each for each in self.fields if each.key in vocabulary.ITEM or vocabulary.may_be_an_id(each)]
        full = [each for each in named if each.filled == len(each.cells) and each.key not in vocabulary.NO_ITEM_IDS]
        short = [each for each in full if not contents.is_prose(each)]  # a text may be confidential
        return sorted(short, key=lambda each: (each.key not in vocabulary.ITEM, each.key != "id"))

    @property
    def name(self) -> Column | None:
        """The column that would name the members if they were raters, or None if they have only a position."""
        if not self.is_list:
            return self.key
        people = (each for each in self.fields if each.key in vocabulary.MAYBE_RATER | {"model", "modelname", "id"})
        return next((each for each in people if each.filled == len(each.cells)), None)

    @property
    def describes_items(self) -> bool:
        return any(each.key in vocabulary.ITEM | vocabulary.TEXT for each in self.fields)


def unfold_draft(source: Records | Table, mapping: TableMapping, context: Context) -> Draft | None:
    """Return a draft of the unfolded table, with its items, raters and questions. None if nothing is nested."""
    options = context.options
    route = find_route(source, context) if options.layout in (None, "nested") else None
    if route is None:
        if options.layout == "nested":
            raise source.source.error("has no list or object of labels. Name it with --label, or give a --mapping.")
        return None
    last = route[-1]
    steps = [[each.path for each in (level, *level.beside)] if level.beside else level.path for level in route]
    has_rater_list = any(each.lists_raters or options.rater == title_of(each.path) for each in last.beside)
    table = unfolded(source, steps, pad=not has_rater_list)
    draft = Draft(table, mapping.updated(unfold=steps))
    axes = _axes(table, route)
    draft.outer = {column for axis in axes[:-1] for column in (axis.key, *axis.fields)} | {axes[-1].key}
    _assign_labels(draft, route, axes, context)
    _assign_axes(draft, [axis for axis in axes if axis.key not in draft.labels], context)
    if not options.label:
        draft.labels = without_descriptions(draft, draft.labels, context)
    return draft


def _axes(table: Table, route: Route) -> list[_Axis]:
    """Return the axes, outermost first. Each one's key is followed in the table by its fields."""
    keys = [RECORD]
    for level in route:
        keys.append(key_name(level.path, keys))
    starts = [index for index, column in enumerate(table.columns) if column.name in keys]
    levels: list[Level | None] = [None, *route]
    return [
        _Axis(
            table.columns[start],
            is_list=level.is_list if level else True,
            title=title_of(level.path) if level else "",
            fields=table.columns[start + 1 : end],
        )
        for level, start, end in zip(levels, starts, [*starts[1:], None], strict=False)
    ]


def _assign_labels(draft: Draft, route: Route, axes: list[_Axis], context: Context) -> None:
    """Name the labels where the members are plain values. The usual rules choose among an object's fields."""
    last = route[-1]
    members = [level for level in (last, *last.beside) if level.path in level.fields and not level.lists_raters]
    columns = [draft.table.column(level.path) for level in members]
    if last.is_tally:
        draft.labels, draft.frequency = [axes[-1].key], columns[0]
        draft.decide(anonymous=True)
    elif len(route) > 1 and route[-2].lists_voters:
        draft.labels, draft.rater = [axes[-2].key], columns[0]
    elif context.options.label:
        draft.labels = [
            draft.table.require(name, "--label") for name in context.options.label if not _leads_on(name, last)
        ]
    else:
        columns = [each for each in columns if context.options.rater not in (each.name, each.title)]
        copies = {second for first, second in combinations(columns, 2) if _is_spelled_out(first, second)}
        draft.labels = [column for column in columns if column not in copies]
    if raters := [level for level in last.beside if level.lists_raters]:
        draft.rater = draft.table.column(raters[0].path)


def _leads_on(name: str, level: Level) -> bool:
    """Say whether --label names a list of objects, and so leaves open which of their fields are labels."""
    return name in (level.path, title_of(level.path)) and level.path not in level.fields


def _is_spelled_out(codes: Column, names: Column) -> bool:
    return names.name.startswith(codes.name.removesuffix("s")) and contents.group_alike(codes, names)


def _assign_axes(draft: Draft, axes: list[_Axis], context: Context) -> None:
    options, table = context.options, draft.table
    if len(axes[0].key.counts) == 1:  # one record, which only wraps the others
        axes = axes[1:]
    if options.rater:
        draft.rater = table.require(options.rater, "--rater")
    elif not (draft.rater or options.anonymous):
        draft.rater = next(iter(draft.named(vocabulary.RATER)), None)
    if options.question_column:
        draft.question = table.require(options.question_column, "--question-column")
    else:
        draft.question = _named_question(draft, axes, context)
    draft.item = [table.require(name, "--item") for name in options.item]
    axes = [axis for axis in axes if not _is_taken(axis, [draft.rater, draft.question], axes)]
    if len(axes) > 1 and not (draft.rater or draft.mapping.anonymous or options.rater_name):
        of_raters = axes[-1] if options.anonymous else _axis_of_raters(draft, axes, context)
        axes.remove(of_raters)
        draft.rater = None if options.anonymous or not _recurs(of_raters) else of_raters.name
        draft.decide(anonymous=draft.rater is None)
    if len(axes) > 1 and not draft.question:
        keyed = [axis for axis in axes if _may_be_questions(axis) and axis.key not in draft.item]
        if keyed and (fewest := min(keyed, key=_size)) is not max(axes, key=_size):
            draft.question = fewest.key
            axes.remove(fewest)
    draft.item = draft.item or _item_columns(draft, axes)
    if any(axis.is_list and axis.key in draft.item for axis in axes) and not options.by_position:
        draft.decide(item_prefix=f"{draft.source.path.stem} ")  # the first of one file is not the first of the next


def _named_question(draft: Draft, axes: list[_Axis], context: Context) -> Column | None:
    for axis in axes if len(axes) > 1 else []:
        if _may_be_questions(axis) and any(
            vocabulary.names_a_variable(key) or key in context.question_keys for key in axis.key.counts
        ):
            return axis.key
        for column in axis.fields:
            is_named = column.key in vocabulary.QUESTION | {"metric", "aspect"}
            may_be_the_item = column.key == "question" and axis is not axes[-1]
            if is_named and not may_be_the_item and len(column.counts) <= _FEW_KEYS and not contents.is_prose(column):
                return column
    return None


def _may_be_questions(axis: _Axis) -> bool:
    keys = axis.key.counts.keys()
    return not axis.is_list and len(keys) <= _MOST_QUESTIONS and not keys & vocabulary.SPLITS


def _is_taken(axis: _Axis, columns: list[Column | None], axes: list[_Axis]) -> bool:
    """Say whether the axis only runs through the raters or the questions."""
    if axis.key in columns:
        return True
    own = [column for column in axis.fields if column in columns]
    if not own or len(axes) == 1:
        return False
    if not axis.is_list:
        return any(contents.group_alike(axis.key, column) for column in own)
    if any(column.key in vocabulary.ITEM for column in axis.fields):
        return False
    ids = [column for column in axis.ids if not contents.group_alike(column, own[0])]
    keys = [each.key for each in axes[: axes.index(axis) + 1]]
    return not any(len(column.counts) < _n_distinct(keys) for column in ids)  # an id that recurs is an item's


def _size(axis: _Axis) -> int:
    return len(next(iter(axis.ids if axis.is_list else []), axis.key).counts)


def _recurs(axis: _Axis) -> bool:
    """Say whether the members have names that come back, as raters' do and the ids of annotations do not."""
    return axis.name is not None and len(axis.name.counts) < axis.name.filled


def _axis_of_raters(draft: Draft, axes: list[_Axis], context: Context) -> _Axis:
    """Return the axis that runs through the raters, named or not. Refuse two that could."""
    last = axes[-1]
    if last.is_list and not (
        last.describes_items or _recurs(last) or any(len(each.counts) < each.filled for each in last.ids)
    ):
        return last
    names = {
        axis: axis.name
        for axis in axes
        if axis.name
        and axis.name not in draft.item
        and not axis.describes_items
        and not axis.name.counts.keys() & vocabulary.SPLITS
    }
    for axis, name in reversed(names.items()):
        if vocabulary.names_raters(axis.title) and axis.key.name == f"{axis.key.name.partition(' key')[0]} key":
            return axis
        if contents.are_named_like_raters(name.counts, context):
            return axis
    if not names:
        return last
    if axes[0].key.name == RECORD and axes[0].ids and len(names) > 1:
        names.pop(axes[0], None)  # records with ids are items
    items = max(axes, key=lambda axis: (_size(axis), _is_numbered(axis)))
    few = [axis for axis in names if _size(axis) <= _FEW_KEYS and axis is not items]
    clearly_fewer = [axis for axis in few if 2 * _size(axis) <= _size(items) or _only_items_are_numbered(axis, items)]
    if len(names) == 1 or len(few) == len(clearly_fewer) == 1:
        return next(iter(few or names))
    agreement = {axis: _agreement_along(axis, axes, draft) for axis in (few if len(few) > 1 else names)}
    ranked = sorted(agreement, key=lambda axis: (-(agreement[axis] or 0), _size(axis)))
    best, second = agreement[ranked[0]], agreement[ranked[1]]
    if best is not None and second is not None and best > second + _CLEARLY_MORE:
        return ranked[0]
    options = [names[axis] for axis in ranked]
    examples = " or ".join(f'--rater "{each.name}" for {quote_all(dict.fromkeys(each.cells), 3)}' for each in options)
    raise draft.source.ask(
        f"does not show which keys are the raters. Say {examples}.",
        *(choice(f"The raters are {quote_all(dict.fromkeys(each.cells), 3)}", rater=each.name) for each in options),
    )


def _agreement_along(axis: _Axis, axes: list[_Axis], draft: Draft) -> float | None:
    """Return the share of equal labels among those that differ only in this axis, or None if there are too few.

    Raters agree on an item far more often than one rater's labels agree across items or questions.
    """
    if not draft.labels:
        return None
    groups: dict[tuple[str, ...], Counter[str]] = {}
    others = zip(*(each.key.cells for each in axes if each is not axis), strict=True)
    for group, cell in zip(others, draft.labels[0].cells, strict=True):
        if cell and (group in groups or len(groups) < _SAMPLE_GROUPS):
            groups.setdefault(group, Counter())[cell] += 1
    n_pairs = sum(comb(counts.total(), 2) for counts in groups.values())
    n_equal = sum(comb(count, 2) for counts in groups.values() for count in counts.values())
    return n_equal / n_pairs if n_pairs >= _FEWEST_PAIRS else None


def _only_items_are_numbered(raters: _Axis, items: _Axis) -> bool:
    return _is_numbered(items) and not any(map(_has_digits, raters.key.counts))


def _is_numbered(axis: _Axis) -> bool:
    return all(map(_has_digits, axis.key.counts))


def _has_digits(key: str) -> bool:
    return any(map(str.isdigit, key))


def _item_columns(draft: Draft, axes: list[_Axis]) -> list[Column]:
    """Return the fewest ids that tell the items apart. Where those do not, a position stands in for them."""
    if not axes:
        return []
    positions = [axis.key for axis in axes]
    if not any(axis.is_list for axis in axes):
        return positions
    keys = [axis.key for axis in axes if not axis.is_list]
    ids = [column for axis in reversed(axes) if axis.is_list for column in axis.ids]
    others = [column for column in (draft.rater, draft.question) if column]
    # A rater may have corrected a few labels. Nothing would show that anonymous ones had been mixed up.
    needed = _n_distinct([*positions, *others]) * (0.95 if draft.rater else 1)
    attempts = [*([column] for column in ids), keys, *([*keys, column] for column in ids), [*keys, *ids]]
    return next((each for each in attempts if each and _n_distinct([*each, *others]) >= needed), positions)


def _n_distinct(columns: list[Column]) -> int:
    return len(set(zip(*(column.cells for column in columns), strict=True)))
