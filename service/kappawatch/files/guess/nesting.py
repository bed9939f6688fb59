"""Finds where nested JSON keeps its labels: the lists and objects to unfold on the way to them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, NamedTuple

from kappawatch.files.choices import choice
from kappawatch.files.codebook import Context
from kappawatch.files.guess import contents, tallies, vocabulary
from kappawatch.files.read.nested import ROOT, Fields, as_containers, inner_fields, title_of, top_fields
from kappawatch.files.tables import Column, Records, Table, cell_text, name_key, quote_all, words
from kappawatch.stats.caching import cached_property

_SAMPLE = 500
_DEEPEST = 5
_MOST_FIELDS = 30  # an object with more keys is looked up by id, whatever those are
_REPEATING = 0.15  # of the lists; the tags of one answer never repeat, and raters' labels often do
_JOINED = re.compile(r"[^,;|]{1,40}(?:[,;|][^,;|]{1,40})+")
_REGION_FIELDS = ({"start", "end"}, {"startoffset"}, {"x", "y"}, {"width"}, {"bbox"}, {"points"}, {"xmin"})


@dataclass(eq=False)
class Level:
    """A sample of the lists, or of the objects keyed by id, that lie at one path."""

    path: str
    containers: list[Any]
    siblings: Fields  # the fields beside it, and itself
    beside: list["Level"] = field(default_factory=list)  # unfolded with it, member by member

    @cached_property
    def is_list(self) -> bool:
        return not any(isinstance(each, dict) for each in self.containers)

    @cached_property
    def members(self) -> list[Any]:
        share = max(_SAMPLE // len(self.containers), 20)
        inner = (islice(each.values() if isinstance(each, dict) else each, share) for each in self.containers)
        return [member for member in chain.from_iterable(inner) if member is not None][: 2 * _SAMPLE]

    @cached_property
    def words(self) -> set[str]:
        return words(title_of(self.path))

    @property
    def holds_scalars(self) -> bool:
        return not any(isinstance(member, list | dict) for member in self.members)

    @property
    def holds_lists_of_labels(self) -> bool:
        """Whether the members are objects with lists of their own, and so more likely items than answers."""
        return self.path not in self.fields and any(isinstance(values[0], list) for values in self.fields.values())

    @property
    def lists_raters(self) -> bool:
        """Whether it is a list such as "annotators", of names."""
        return self.is_list and self.holds_scalars and vocabulary.names_raters(title_of(self.path))

    @cached_property
    def fields(self) -> Fields:
        """The members' own fields, or the members themselves."""
        return _opened({self.path: self.members})

    @cached_property
    def is_tally(self) -> bool:
        """Whether each member is the number of votes for the category that its key names."""
        if not all(type(member) is int and member >= 0 for member in self.members):
            return False
        if self.words & vocabulary.COUNT_WORDS:
            return True
        keyed = [each if isinstance(each, dict) else dict(enumerate(each)) for each in self.containers]
        keys = list(dict.fromkeys(chain.from_iterable(keyed)))
        if len(keys) > _MOST_FIELDS or (self.is_list and len(set(map(len, keyed))) > 1):
            return False
        if all(name_key(str(key)) in vocabulary.CATEGORY for key in keys):
            return True
        rows = [[count if type(count := each.get(key)) is int else 0 for key in keys] for each in keyed if each]
        return tallies.have_one_total(rows)

    @property
    def lists_voters(self) -> bool:
        """Whether each member lists the raters who chose the category that its key names."""
        if self.is_list or not all(isinstance(member, list) for member in self.members):
            return False
        voters = [list(map(str, chain(*filter(None, each.values())))) for each in self.containers if each]
        keys = set(chain.from_iterable(self.containers))
        has_empty_lists = not all(self.members)
        return has_empty_lists and len(keys) < _MOST_FIELDS and all(len(set(own)) == len(own) for own in voters)

    def matches(self, other: "Level") -> bool:
        """Say whether nearly every container has the length, or the keys, of the other level's beside it."""
        pairs = [pair for pair in zip(self.containers, other.containers, strict=False) if all(pair)]
        if self.is_list != other.is_list:
            return False
        if self.is_list:
            return sum(len(one) == len(two) for one, two in pairs) > 0.8 * len(pairs)
        return sum(not set(one).isdisjoint(two) for one, two in pairs) > 0.8 * len(pairs)


Route = list[Level]


def find_route(source: Records | Table, context: Context) -> Route | None:
    """Return the levels down to the labels, or None if the records are flat. Refuse several equally likely ones."""
    options = context.options
    top = top_fields(source, _SAMPLE)
    records = top.get(ROOT, [])
    are_records = len(records) > 1 and len(set(chain.from_iterable(records))) < max(len(records), _MOST_FIELDS)
    fields = _opened(inner_fields(ROOT, records) if are_records else top)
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


def _opened(fields: Fields) -> Fields:
    """Return the fields, with each object whose keys are names of fields replaced by those fields."""
    opened: Fields = {}
    for path, values in fields.items():
        objects = [value for value in values if isinstance(value, dict)]
        if objects and not _is_keyed_by_id(objects):
            opened |= _opened(inner_fields(path, values))
        else:
            opened[path] = values
    return opened


def _is_keyed_by_id(objects: list[dict[Any, Any]]) -> bool:
    """Say whether the objects' keys are items, raters or questions, and not the names of their fields."""
    keys = list(map(str, dict.fromkeys(chain.from_iterable(islice(each, _SAMPLE) for each in objects))))
    members = [value for each in objects for value in islice(each.values(), 50) if value is not None]
    n_objects = sum(isinstance(member, dict) for member in members)
    n_lists = sum(isinstance(member, list) for member in members)
    if len(keys) > _MOST_FIELDS:
        return sum(map(vocabulary.names_a_field, keys)) < 3 or len(keys) > 4 * _MOST_FIELDS
    if len(objects) == 1 and _are_alike_but_for_remarks(objects[0]):
        return True
    fields = filter(vocabulary.names_a_field, keys)
    has_fields = any(2 * sum(key in each for each in objects) >= len(objects) for key in fields)  # and no stray remark
    if not members or 0 < n_objects < len(members) or has_fields:
        return False
    if n_objects or n_lists == len(members):
        return len(keys) > 1 or len(objects) > 1  # or it only wraps the data
    listing = {key for each in objects for key, value in each.items() if isinstance(value, list)}
    if listing and all(isinstance(each.get(key, []), list) for each in objects for key in listing):
        return False  # such as the scores beside their mean
    if len(keys) < 2 or 2 * sum(map(vocabulary.names_a_variable, keys)) >= len(keys):
        return False
    by_key = [_column([each.get(key) for each in objects]) for key in dict.fromkeys(chain.from_iterable(objects))]
    are_alike = len({contents.holds_numbers(column) for column in by_key if column.filled}) == 1
    return are_alike and not any(map(contents.is_prose, by_key))


def _are_alike_but_for_remarks(members: dict[Any, Any]) -> bool:
    """Say whether objects with the same keys stand beside a few plain values, such as a version."""
    inner = {key: value for key, value in members.items() if isinstance(value, dict)}
    if len(inner) < max(2, len(members) / 2) or any(vocabulary.names_a_field(str(key)) for key in inner):
        return False
    first, second, *_ = inner.values()
    return not first.keys().isdisjoint(second)


def _routes(fields: Fields, context: Context, depth: int) -> Iterator[Route]:
    for level in _levels(fields, split=context.options.anonymous):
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


def _levels(fields: Fields, *, split: bool = False) -> list[Level]:
    """Return the fields that hold lists or keyed objects. Joined text counts beside joined raters, or with `split`."""
    has_joined_raters = any(
        vocabulary.names_raters(title_of(path)) and _is_joined(values) for path, values in fields.items()
    )
    levels = []
    for path, values in fields.items():
        is_nested = any(isinstance(value, list | dict) for value in values)
        if is_nested or ((split or has_joined_raters) and _is_joined(values)):
            levels.append(Level(path, as_containers(values), fields))
    return [level for level in levels if level.members]


def _is_joined(values: list[Any]) -> bool:
    return 2 * sum(isinstance(value, str) and bool(_JOINED.fullmatch(value)) for value in values) > len(values)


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
    are_ratings = level.words & vocabulary.RATING_WORDS and contents.holds_numbers(_column(level.members))
    return bool(are_ratings) or n_repeating > _REPEATING * len(lists)


def _may_be_labels(path: str, values: list[Any]) -> bool:
    key = name_key(title_of(path))
    if any(isinstance(value, dict) for value in values):
        return False
    if any(isinstance(value, list) for value in values):
        return key in vocabulary.LABEL
    if key in vocabulary.LABEL:
        return not contents.is_prose(_column(values))
    return not vocabulary.names_a_field(title_of(path)) and _are_few_values(values)


def _are_few_values(values: list[Any]) -> bool:
    column = _column(values)
    return bool(column.filled) and not contents.is_text(column)


def _tags_tokens(level: Level) -> bool:
    """Say whether the lists hold a tag for each word of a text."""
    tokens = (each for each in _levels(level.siblings) if each.words & vocabulary.TOKEN_WORDS)
    return any(map(level.matches, tokens))


def _raters_beside(level: Level, context: Context) -> Level | None:
    """Return the list of raters that runs parallel to a list of labels, or None."""
    if not level.is_list or level.is_tally or level.holds_lists_of_labels:
        return None
    others = [each for each in _levels(level.siblings) if each.path != level.path and each.is_list]
    named = [each for each in others if context.options.rater in (each.path, title_of(each.path))]
    return next((each for each in named or others if (named or each.lists_raters) and level.matches(each)), None)


def _is_flat(route: Route, fields: Fields, context: Context) -> bool:
    """Say whether each record is already one rater's work on one item, so that the route leads into an answer."""
    scalars = [path for path, values in fields.items() if not any(isinstance(value, list | dict) for value in values)]
    keys = {name_key(title_of(path)) for path in scalars if not _is_joined(fields[path])}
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
    if contents.are_named_like_raters(_keys(last), context) or len(_keys(last)) > _MOST_FIELDS:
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
        has_raters = has_raters or any(each.lists_raters and last.matches(each) for each in _levels(last.siblings))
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


def _column(values: list[Any]) -> Column:
    return Column("", [cell_text(value).strip() for value in values])
