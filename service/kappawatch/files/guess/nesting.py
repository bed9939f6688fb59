"""Finds where nested JSON keeps its labels: the lists and objects to unfold on the way to them."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from kappawatch.files.choices import choice
from kappawatch.files.codebook import Context
from kappawatch.files.guess import contents, vocabulary
from kappawatch.files.guess.levels import MOST_FIELDS, SAMPLE, Level, as_column, is_joined, levels_in, opened_fields
from kappawatch.files.read.nested import ROOT, Fields, inner_fields, title_of, top_fields
from kappawatch.files.tables import Column, Records, Table, name_key, quote_all, words

_DEEPEST = 5
_REPEATING = 0.15  # of the lists; the tags of one answer never repeat, and raters' labels often do
_REGION_FIELDS = ({"start", "end"}, {"startoffset"}, {"x", "y"}, {"width"}, {"bbox"}, {"points"}, {"xmin"})
Route = list[Level]


def find_route(source: Records | Table, context: Context) -> Route | None:
    """Return the levels down to the labels, or None if the records are flat. Refuse several equally likely ones."""
    options = context.options
    top = top_fields(source, SAMPLE)
    records = top.get(ROOT, [])
    are_records = len(records) > 1 and len(set(chain.from_iterable(records))) < max(len(records), MOST_FIELDS)
    fields = opened_fields(inner_fields(ROOT, records) if are_records else top)
    routes = [route for route in _routes(fields, context, 1) if not _is_flat(route, fields, context)]
    if options.label:
        routes = [route for route in routes if _labels_named(route[-1], options.label)]
        # A list that is named holds the labels itself, and is no field of tags.
        routes = [
            route for route in routes if not any(other[:-1] == route for other in routes if not _rank(route).has_raters)
        ]
    if not routes:
        return None
    first = max(routes, key=_rank)
    last = first[-1]
    others = [route for route in routes if route is not first]
    beside = [route for route in others if _lie_side_by_side(first, route, asked=bool(options.label))]
    last.beside += [route[-1] for route in beside]
    if rivals := [each for each in others if each not in beside and (options.label or _rank(each) == _rank(first))]:
        paths = [route[-1].path for route in (first, *rivals)]
        raise source.source.ask(
            f"{quote_all(paths)} could each hold the labels. Name one with --label.",
            *(choice(f'"{path}" holds the labels', label=[path]) for path in paths if [path] != options.label),
        )
    if (raters := _raters_beside(last, context)) and not options.anonymous:
        last.beside.append(raters)
    return first


def _routes(fields: Fields, context: Context, depth: int) -> Iterator[Route]:
    for level in levels_in(fields, split=context.options.anonymous):
        asked = level.path in context.options.label
        is_aside = level.words & vocabulary.NOT_LABEL_WORDS or _holds_regions(level)
        if (is_aside or level.lists_raters) and not asked:
            continue
        if level.lists_voters:
            yield [level, Level(level.path, level.members, {})]
            continue
        if _holds_labels(level, context):
            yield [level]
        if depth < _DEEPEST and not level.holds_scalars:
            yield from ([level, *rest] for rest in _routes(level.fields, context, depth + 1))


def _holds_regions(level: Level) -> bool:
    keys = {
        name_key(str(key)) for member in level.members[:20] if isinstance(member, dict) for key in islice(member, 30)
    }
    return any(marks <= keys for marks in _REGION_FIELDS)


def _holds_labels(level: Level, context: Context) -> bool:
    """Say whether each member is one label, or has one in a field."""
    if level.path not in level.fields:
        return any(_may_be_labels(path, values) for path, values in level.fields.items())
    if any(isinstance(member, dict) for member in level.members):
        return False
    if level.is_tally or (level.path in context.options.label and context.options.anonymous):
        return True
    if not _are_few_values(level.members) or _tags_tokens(level):
        return False
    if not level.is_list or _raters_beside(level, context) or context.options.anonymous:
        return True
    lists = [each for each in level.containers if each]
    n_repeating = sum(len(set(map(str, each))) < len(each) for each in lists)
    are_ratings = level.words & vocabulary.RATING_WORDS and contents.holds_numbers(as_column(level.members))
    n_long = sum(len(each) > 1 for each in lists)  # most items may have been labelled only once
    often_repeat = n_repeating > _REPEATING * len(lists) or n_repeating > max(n_long / 2, 2)
    return bool(are_ratings) or often_repeat


def _may_be_labels(path: str, values: list[Any]) -> bool:
    key = name_key(title_of(path))
    if any(isinstance(value, dict) for value in values):
        return False
    if any(isinstance(value, list) for value in values):
        return key in vocabulary.LABEL
    if key in vocabulary.LABEL:
        return not contents.is_prose(as_column(values))
    return not vocabulary.names_a_field(title_of(path)) and _are_few_values(values)


def _are_few_values(values: list[Any]) -> bool:
    column = as_column(values)
    return bool(column.filled) and not contents.is_text(column)


def _tags_tokens(level: Level) -> bool:
    """Say whether the lists hold a tag for each word of a text."""
    tokens = (each for each in levels_in(level.siblings) if each.words & vocabulary.TOKEN_WORDS)
    return any(map(level.matches, tokens))


def _raters_beside(level: Level, context: Context) -> Level | None:
    """Return the list of raters that runs parallel to a list of labels, or None."""
    if not level.is_list or level.is_tally or level.holds_lists_of_labels:
        return None
    others = [each for each in levels_in(level.siblings) if each.path != level.path and each.is_list]
    named = [each for each in others if context.options.rater in (each.path, title_of(each.path))]
    return next((each for each in named or others if (named or each.lists_raters) and level.matches(each)), None)


def _is_flat(route: Route, fields: Fields, context: Context) -> bool:
    """Say whether each record is already one rater's work on one item, so that the route leads into an answer."""
    scalars = [path for path, values in fields.items() if not any(isinstance(value, list | dict) for value in values)]
    keys = {name_key(title_of(path)) for path in scalars if not is_joined(fields[path])}
    has_rater = keys & vocabulary.RATER or context.options.rater in scalars
    has_item = any(
        vocabulary.may_be_an_id(Column(path, [])) for path in scalars if name_key(path) not in vocabulary.RATER
    )
    last = route[-1]
    inner = {name_key(title_of(path)) for path in last.fields}
    if has_rater and (keys & (vocabulary.ITEM | vocabulary.TEXT) or has_item):
        return not (inner & vocabulary.LABEL and inner & vocabulary.QUESTION) and not _raters_beside(last, context)
    if route[0].path == ROOT or context.options.label or context.options.anonymous:
        return False
    rank = _rank(route)
    if rank.has_raters or last.words & vocabulary.RATER_WORDS:
        return False
    has_own_label = any(name_key(path) in vocabulary.LABEL and _may_be_labels(path, fields[path]) for path in scalars)
    if (has_own_label and context.n_coders_files > 1) or (
        not rank.is_named and (has_own_label or last.path not in last.fields)
    ):
        return True
    if len(route) > 1 or last.is_list:
        return False
    # An object with the same few keys in every record may as well hold one coder's variables, or facts about the item.
    if contents.are_named_like_raters(_keys(last), context) or len(_keys(last)) > MOST_FIELDS:
        return False
    return context.n_coders_files > 1 or not (rank.is_named or last.is_tally or not keys)


def _keys(level: Level) -> list[str]:
    return list(map(str, Counter(chain.from_iterable(level.containers))))


def _labels_named(level: Level, names: list[str]) -> bool:
    own = {spelling for path in (level.path, *level.fields) for spelling in (path, title_of(path))}
    return not own.isdisjoint(names) or any(name.startswith(f"{level.path}.") for name in names)


class _Rank(NamedTuple):
    """How likely a route is to lead to raters' labels. The highest is taken."""

    reaches_raters: bool
    has_raters: bool
    is_named: bool
    depth: int


def _rank(route: Route) -> _Rank:
    last = route[-1]
    names = [title_of(path) for level in route for path in (level.path, *level.fields)]
    reaches_raters = len(route) > 1 or last.path != ROOT
    has_raters = any(name_key(title_of(path)) in vocabulary.RATER for path in last.fields)
    if not last.holds_lists_of_labels:
        has_raters = has_raters or any(each.lists_raters and last.matches(each) for each in levels_in(last.siblings))
    is_named = any(words(name) & (vocabulary.LABEL_WORDS | vocabulary.RATER_WORDS) for name in names)
    is_named = is_named or any(map(vocabulary.names_a_variable, names))
    # A list within a named rater's answer holds their tags, and one within an item holds its raters' labels.
    depth = -len(route) if has_raters else len(route)
    return _Rank(reaches_raters, has_raters, is_named, depth)


def _lie_side_by_side(one: Route, other: Route, *, asked: bool) -> bool:
    """Say whether two routes end in plain values for the same raters, as those of two questions do."""
    first, second = one[-1], other[-1]
    if one[:-1] != other[:-1] or first.is_tally or second.is_tally:
        return False
    if not (first.path in first.fields and second.path in second.fields):
        return False
    return (asked and first.is_list == second.is_list) or first.matches(second)
