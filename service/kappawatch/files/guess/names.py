"""Gives each rater and question one spelling however it was typed, and a role to a rater called like "gold"."""

from collections import Counter
from collections.abc import Collection, Iterable

from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.events import EffectiveRole
from kappawatch.domain.values import look_alike_key, typed_key
from kappawatch.files.choices import AmbiguousFileError, choice
from kappawatch.files.codebook import Context
from kappawatch.files.entries import Entry, Part
from kappawatch.files.guess import vocabulary
from kappawatch.files.tables import TableSource, name_key, quote_all, words

_SPELLINGS_NAMED = 5


def guess_rater_names(entries: list[Entry], context: Context) -> dict[str, str]:
    """Return the name that each typed rater stands for."""
    typed = Counter([entry.rater for entry in entries if not entry.origin.exact])
    if context.options.exact_names:
        return {name: name for name in typed}
    known = [*context.raters, *dict.fromkeys(entry.rater for entry in entries if entry.origin.exact)]
    keys = set(map(typed_key, known))
    known += [name for name in context.stated_roles if typed_key(name) not in keys]
    names = _one_spelling_each(typed, known) | _known_by_path(entries, typed.keys() - known, context)
    _check_one_person(entries, names)
    return names


def _one_spelling_each(typed: Counter[str], known: Collection[str]) -> dict[str, str]:
    """Return for each typed name the spelling that is known already, or else the most frequent one."""
    chosen: dict[str, str] = {}
    for name in (*known, *(" ".join(name.split()) for name, _ in typed.most_common())):
        chosen.setdefault(typed_key(name), name)
    # Known raters who differ only in letter case stay apart.
    n_known = Counter(map(typed_key, set(known)))
    kept_apart = {name for name in known if n_known[typed_key(name)] > 1}
    return {name: name if name in kept_apart else chosen[typed_key(name)] for name in typed}


def _known_by_path(entries: list[Entry], new: set[str], context: Context) -> dict[str, str]:
    """Return the project's name for each rater whom it knows by a field's whole path, such as "annotations.ann"."""
    with_path = {name for name in context.raters if "." in name}
    if not (new and with_path):
        return {}
    fields = {(entry.origin.column, entry.rater) for entry in entries if entry.rater in new}
    return {rater: f"{column}.{rater}" for column, rater in fields if f"{column}.{rater}" in with_path}


def _check_one_person(entries: list[Entry], names: dict[str, str]) -> None:
    """Refuse two spellings that label the same items side by side, since they are more likely two people."""
    merged = {name for name, count in Counter(names.values()).items() if count > 1}
    if not merged:
        return
    seen: dict[tuple[str, str, str], str] = {}
    n_labels: Counter[str] = Counter()
    clashes: Counter[tuple[str, str]] = Counter()
    for entry in entries:
        if not entry.origin.exact and names[entry.rater] in merged:
            n_labels[entry.rater] += 1
            other = seen.setdefault((names[entry.rater], entry.question, entry.item), entry.rater)
            if other != entry.rater:
                clashes[min(other, entry.rater), max(other, entry.rater)] += 1
    for (one, other), count in clashes.items():
        if count >= max(3, n_labels[one] / 2, n_labels[other] / 2):
            raise next(entry for entry in entries if entry.rater == other).origin.source.ask(
                f'"{one}" and "{other}" label the same items. Say --exact-names if they are two raters; if they are '
                "one, spell the name one way.",
                choice("They are two raters", exact_names=True),
            )


def check_look_alikes(entries: list[Entry], names: dict[str, str], with_role: Iterable[str], context: Context) -> None:
    """Refuse a new rater whose name looks like another's, such as "ana." beside "ana", unless they were given a role.

    `names` holds the name that each typed rater stands for.
    """
    if context.options.exact_names:
        return
    vouched_for = set(map(typed_key, (*context.raters, *context.stated_roles, *with_role)))
    first_with: dict[tuple[str, ...], str] = {}
    for name in dict.fromkeys((*context.raters, *context.codebook.raters, *names.values())):
        other = first_with.setdefault(look_alike_key(name), name)
        new = [each for each in (other, name) if typed_key(each) not in vouched_for]
        if other == name or not new:
            continue
        roles = [f"{each}={_role_by_name(each)}" for each in new]
        flags = " ".join(f'--role "{role}"' for role in roles)
        entry = next(entry for entry in entries if names.get(entry.rater) == new[-1])
        raise entry.origin.source.ask(
            f'the raters "{other}" and "{name}" differ only in punctuation, spacing or the form of their letters. Say '
            f"{flags} if they are two raters, with model or gold for one who is no person; if they are one, spell the "
            "name one way.",
            choice("They are two raters", role=roles),
        )


def note_spellings(names: dict[str, str]) -> list[str]:
    """Return a note on the typed names that are read as another spelling, unless only their spaces differ."""
    changed = [(typed, name) for typed, name in names.items() if typed.split() != name.split()]
    alike = [f'"{typed}" as "{name}"' for typed, name in changed if typed_key(typed) == typed_key(name)]
    if not alike:
        return []
    more = f", and {len(alike) - _SPELLINGS_NAMED:,} more" if len(alike) > _SPELLINGS_NAMED else ""
    return [
        f"Raters' names were read without regard to case: {', '.join(alike[:_SPELLINGS_NAMED])}{more}. If those are "
        "different people, say --exact-names."
    ]


def guess_question_names(entries: list[Entry], context: Context) -> dict[str, str]:
    """Return the name that each typed question stands for."""
    typed = Counter([entry.question for entry in entries if not entry.origin.exact])
    chosen = {name_key(name): name for name, _ in reversed(typed.most_common())} | context.question_keys
    names = {}
    for name in typed:
        alike = chosen[name_key(name)]
        # Only case and spacing may differ: questions 1.1 and 11 are two.
        is_its_own = name in context.questions or _numbers_in(name) != _numbers_in(alike)
        names[name] = name if is_its_own else alike
    return names


def _numbers_in(name: str) -> list[str]:
    return "".join(character if character.isdigit() else " " for character in name).split()


def guess_roles(raters: Iterable[str], context: Context) -> dict[str, EffectiveRole]:
    """Return a role for each rater called like "gold" or "consensus", unless the project or codebook has them."""
    roles: dict[str, EffectiveRole] = {}
    for name in raters:
        if not vocabulary.is_settled(name) or name_key(name) in context.rater_keys:
            continue
        if name in ("Gold", "True"):
            raise AmbiguousFileError(
                f'"{name}" could be a rater\'s name or stand for the right answers. Give its role (human or gold) '
                f'with --role "{name}=human", or in a --codebook.',
                [choice(f'"{name}" is {role}', role=[f"{name}={role}"]) for role in ("gold", "human")],
            )
        roles[name] = _role_by_name(name)
    return roles


def _role_by_name(name: str) -> EffectiveRole:
    if not vocabulary.is_settled(name):
        return "human"
    return "gold" if words(name) & vocabulary.GOLD_WORDS else "excluded"


def note_roles(roles: dict[str, EffectiveRole]) -> list[str]:
    """Return a note on each role that was guessed."""
    return [
        f'"{name}" does not look like an independent rater, and was marked as {role}. To change that, '
        f'say --role "{name}=human".'
        for name, role in roles.items()
    ]


def flagged_roles(parts: list[Part], raters: Iterable[str], context: Context) -> dict[str, EffectiveRole]:
    """Return the roles that --role gives to raters. Those that it gives to whole files have been dealt with."""
    if not context.options.role:
        return {}
    spelled = {typed_key(name): name for name in raters}
    files = {name_key(TableSource(part.description.file).path.stem) for part in parts}
    roles = {}
    for name, role in context.options.roles.items():
        if typed_key(name) in spelled:
            roles[spelled[typed_key(name)]] = role
        elif name_key(name) not in files:
            if role == "excluded":  # a misspelt model or gold is refused when it is read
                raise InvalidInputError(f'--role names "{name}", but the raters are {quote_all(spelled.values())}.')
            roles[name] = role
    return roles
