"""The lists and keyed objects of nested JSON, told apart from objects that only group fields."""

import re
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from kappawatch.files.guess import contents, tallies, vocabulary
from kappawatch.files.read.nested import Fields, as_containers, inner_fields, title_of
from kappawatch.files.tables import Column, cell_text, name_key, words
from kappawatch.stats.caching import cached_property

SAMPLE = 500
MOST_FIELDS = 30  # an object with more keys is looked up by id, whatever those are
_JOINED = re.compile(r"[^,;|]{1,40}(?:[,;|][^,;|]{1,40})+")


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
        share = max(SAMPLE // len(self.containers), 20)
        inner = (islice(each.values() if isinstance(each, dict) else each, share) for each in self.containers)
        return [member for member in chain.from_iterable(inner) if member is not None][: 2 * SAMPLE]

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
        return opened_fields({self.path: self.members})

    @cached_property
    def is_tally(self) -> bool:
        """Whether each member is the number of votes for the category that its key names."""
        if not all(type(member) is int and member >= 0 for member in self.members):
            return False
        if self.words & vocabulary.COUNT_WORDS:
            return True
        keyed = [each if isinstance(each, dict) else dict(enumerate(each)) for each in self.containers]
        keys = list(dict.fromkeys(chain.from_iterable(keyed)))
        if len(keys) > MOST_FIELDS or (self.is_list and len(set(map(len, keyed))) > 1):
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
        return has_empty_lists and len(keys) < MOST_FIELDS and all(len(set(own)) == len(own) for own in voters)

    def matches(self, other: "Level") -> bool:
        """Say whether nearly every container has the length, or the keys, of the other level's beside it."""
        pairs = [pair for pair in zip(self.containers, other.containers, strict=False) if all(pair)]
        if self.is_list != other.is_list:
            return False
        if self.is_list:
            return sum(len(one) == len(two) for one, two in pairs) > 0.8 * len(pairs)
        return sum(not set(one).isdisjoint(two) for one, two in pairs) > 0.8 * len(pairs)


def opened_fields(fields: Fields) -> Fields:
    """Return the fields, with each object whose keys are names of fields replaced by those fields."""
    opened: Fields = {}
    for path, values in fields.items():
        objects = [value for value in values if isinstance(value, dict)]
        if objects and not _is_keyed_by_id(objects):
            opened |= opened_fields(inner_fields(path, values))
        else:
            opened[path] = values
    return opened


def _is_keyed_by_id(objects: list[dict[Any, Any]]) -> bool:
    """Say whether the objects' keys are items, raters or questions, and not the names of their fields."""
    keys = list(map(str, dict.fromkeys(chain.from_iterable(islice(each, SAMPLE) for each in objects))))
    members = [value for each in objects for value in islice(each.values(), 50) if value is not None]
    n_objects = sum(isinstance(member, dict) for member in members)
    n_lists = sum(isinstance(member, list) for member in members)
    if len(keys) > MOST_FIELDS:
        return sum(map(vocabulary.names_a_field, keys)) < 3 or len(keys) > 4 * MOST_FIELDS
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
    by_key = [as_column([each.get(key) for each in objects]) for key in dict.fromkeys(chain.from_iterable(objects))]
    are_alike = len({contents.holds_numbers(column) for column in by_key if column.filled}) == 1
    return are_alike and not any(map(contents.is_prose, by_key))


def _are_alike_but_for_remarks(members: dict[Any, Any]) -> bool:
    """Say whether objects with the same keys stand beside a few plain values, such as a version."""
    inner = {key: value for key, value in members.items() if isinstance(value, dict)}
    if len(inner) < max(2, len(members) / 2) or any(vocabulary.names_a_field(str(key)) for key in inner):
        return False
    first, second, *_ = inner.values()
    return not first.keys().isdisjoint(second)


def levels_in(fields: Fields, *, split: bool = False) -> list[Level]:
    """Return the fields that hold lists or keyed objects. Joined text counts beside joined raters, or with `split`."""
    has_joined_raters = any(
        vocabulary.names_raters(title_of(path)) and is_joined(values) for path, values in fields.items()
    )
    levels = []
    for path, values in fields.items():
        is_nested = any(isinstance(value, list | dict) for value in values)
        if is_nested or ((split or has_joined_raters) and is_joined(values)):
            levels.append(Level(path, as_containers(values), fields))
    return [level for level in levels if level.members]


def is_joined(values: list[Any]) -> bool:
    return 2 * sum(isinstance(value, str) and bool(_JOINED.fullmatch(value)) for value in values) > len(values)


def as_column(values: list[Any]) -> Column:
    return Column("", [cell_text(value).strip() for value in values])
