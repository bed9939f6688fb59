"""Files in, label events out. Everything is checked before anything is returned."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

from kappawatch import limits as project_limits
from kappawatch.declaration import Declaration
from kappawatch.errors import InvalidInputError, TooLargeError
from kappawatch.sources.annotations import Changes
from kappawatch.sources.events import LabelEvent, Role, Standing
from kappawatch.sources.files import limits, names
from kappawatch.sources.files.codebook import Context
from kappawatch.sources.files.entries import Description, Entry, Part
from kappawatch.sources.files.guess import vocabulary
from kappawatch.sources.files.guess.guesser import Parts, read_parts
from kappawatch.sources.files.read.cells import read_values
from kappawatch.sources.files.read.codes import check_same_codes
from kappawatch.sources.files.tables import InputFile, Source, listed, name_key, words
from kappawatch.values import Value


@dataclass
class Reading:
    events: list[LabelEvent]
    annotations: list[Changes]  # of each Label Studio export
    declarations: dict[str, Declaration]  # those that the codebook and flags add or change
    roles: dict[str, Standing]
    tables: list[Description]
    unmatched: dict[str, list[str]]  # by file or sheet, the ids that no other coder has
    notes: list[str]
    unsupported: dict[str, str] = field(default_factory=dict)  # why an undeclared question cannot be scored
    rater_details: dict[str, dict[str, str]] = field(default_factory=dict)  # of raters who are new to the project
    sources: list[Source] = field(default_factory=list)  # the file and sheet of each event
    export_sources: list[Source] = field(default_factory=list)  # and of each of `annotations`


def read_files(files: Sequence[InputFile], context: Context | None = None) -> Reading:
    """Raises `InvalidInputError`, naming place and cause, for a bad cell or a file that can be read in two ways."""
    context = context or Context()
    check_size([len(file.content) for file in files])
    found = read_parts(files, context)
    declared_before = context.questions
    context = _with_declarations(found, context)
    entries = [entry for part in found.parts for entry in part.entries]
    names.check_names(entries)
    raters = _rater_names(entries, context)
    questions = _question_names(entries, context)
    values = _values(entries, questions, context)
    events = [
        LabelEvent(
            entry.item,
            entry.rater if entry.origin.exact else raters[entry.rater],
            value,
            entry.question if entry.origin.exact else questions[entry.question],
            *entry[6:],
        )
        for entry, value in zip(entries, values, strict=True)
        if _is_label(entry, value)
    ]
    if not events and not any(part.annotations and part.annotations.questions for part in found.parts):
        raise InvalidInputError(f"{listed(file.name for file in files)}: no labels were found.")
    answered = (entry for entry, value in zip(entries, values, strict=True) if _is_label(entry, value))
    checked = [not entry.origin.own for entry, value in zip(entries, values, strict=True) if _is_label(entry, value)]
    check_same_codes(compress(answered, checked), list(compress(events, checked)), context)
    given = {raters.get(name, name): role for part in found.parts for name, role in part.roles.items()}
    given |= _roles_by_name([name for name in dict.fromkeys(raters.values()) if name not in given], found, context)
    return replace(
        _complete(events, found, given, context, declared_before),
        sources=[entry.origin.source for entry, value in zip(entries, values, strict=True) if _is_label(entry, value)],
        export_sources=[Source(p.description.file, p.description.sheet) for p in found.parts if p.annotations],
    )


def check_size(sizes: Sequence[int]) -> None:
    if not sizes:
        raise InvalidInputError("No file was given.")
    if len(sizes) > limits.FILES:
        raise TooLargeError(f"One import takes at most {limits.FILES:,} files.")
    if sum(sizes) > limits.BYTES:
        raise TooLargeError(f"The files are larger than the limit of {limits.BYTES // 2**20} MiB. Split them.")


def _is_label(entry: Entry, value: Value | None) -> bool:
    return value is not None or entry.entered_by is not None  # a reviewer may have corrected a label to none


def _with_declarations(found: Parts, context: Context) -> Context:
    """Add what the files declare of the questions that the project has not declared."""
    declared = dict(context.questions)
    for part in found.parts:
        for name, declaration in part.declarations.items():
            if declared.get(name, Declaration()) == Declaration():
                declared[name] = declaration
    return replace(context, questions=declared)


def _rater_names(entries: list[Entry], context: Context) -> dict[str, str]:
    typed = Counter(entry.rater for entry in entries if not entry.origin.exact)
    if context.options.exact_names:
        return {name: name for name in typed}
    exact = dict.fromkeys(entry.rater for entry in entries if entry.origin.exact)
    known = [*context.raters, *exact]
    keys = set(map(names.typed_key, known))
    known += [name for name in context.codebook.raters if names.typed_key(name) not in keys]
    raters = names.spellings(typed, known)
    names.check_one_person(entries, raters)
    return raters


def _question_names(entries: list[Entry], context: Context) -> dict[str, str]:
    typed = Counter(entry.question for entry in entries if not entry.origin.exact)
    chosen = {name_key(name): name for name, _ in reversed(typed.most_common())} | context.question_keys
    by_key = {name: chosen[name_key(name)] for name in typed}
    # Only case and spacing may differ: questions 1.1 and 11 are two.
    return {
        name: name if name in context.questions or _digits(name) != _digits(same) else same
        for name, same in by_key.items()
    }


def _digits(name: str) -> list[str]:
    return "".join(character if character.isdigit() else " " for character in name).split()


def _values(entries: list[Entry], questions: dict[str, str], context: Context) -> list[Value | None]:
    rows: dict[str, list[int]] = {}
    for row, entry in enumerate(entries):
        rows.setdefault(entry.question if entry.origin.exact else questions[entry.question], []).append(row)
    if len(rows.keys() | context.questions.keys()) > project_limits.QUESTIONS:
        raise TooLargeError(
            f"The files hold {len(rows):,} questions ({listed(rows, 3)}), and a project has at most "
            f"{project_limits.QUESTIONS}. If these are items, name their column with --item."
        )
    values: list[Value | None] = [None] * len(entries)
    for row, entry in enumerate(entries):
        if entry.origin.unscored:
            values[row] = entry.cell
    for question, own in rows.items():
        scored = [row for row in own if not entries[row].origin.unscored]
        for row, value in zip(scored, read_values([entries[row] for row in scored], question, context), strict=True):
            values[row] = value
    return values


def _complete(
    events: list[LabelEvent],
    found: Parts,
    given: dict[str, Standing],
    context: Context,
    declared_before: Mapping[str, Declaration],
) -> Reading:
    notes = [*found.notes, *(note for part in found.parts for note in part.notes)]
    exports = [part.annotations for part in found.parts if part.annotations]
    unsupported = {
        name: reason
        for part in found.parts
        for name, reason in part.unsupported.items()
        if not (context.rules(name).scale or declared_before.get(name, Declaration()).scale)
    }
    questions = dict.fromkeys(event.question for event in events if event.question not in unsupported)
    for name, asked in (each for export in exports for each in export.questions.items()):
        # --scale is for the questions that take one answer.
        if context.rules(name).scale or not (asked.unsupported or asked.scale == "multilabel"):
            questions[name] = None
    declared = {name: context.declaration(name) for name in questions}
    declarations = {name: new for name, new in declared.items() if new != declared_before.get(name, Declaration())}
    keys = set(map(name_key, (*questions, *unsupported)))
    if absent := [name for name in context.codebook.questions if name_key(name) not in keys]:
        notes.append(f"The codebook describes {listed(absent)}, for which the files hold no labels.")
    if repeats := len(events) - len({(e.item, e.rater, e.question, e.adjudication, e.entered_by) for e in events}):
        advice = " If each row is one of several tags, say --scale multilabel."
        advice *= not (context.options.last_row or any(isinstance(event.value, list) for event in events))
        notes.append(f"Repeated labels by one rater on one item: {repeats:,}. The newest of each counts.{advice}")
    raters = {name: name for name in (*context.raters, *{event.rater for event in events})}
    for export in exports:
        raters |= {each.rater: each.rater for task in export.tasks for each in task.annotations if each.rater}
        raters |= {shown: name for name, shown in export.display_names.items()}
    tables = [part.description for part in found.parts]
    # Only the admin may change the role of a rater whom the project knows.
    given = {name: role for name, role in given.items() if role != "human" and name not in context.raters}
    roles = given | _roles(raters, context)
    details = {
        name: each for part in found.parts for name, each in part.rater_details.items() if name not in context.raters
    }
    return Reading(events, exports, declarations, roles, tables, _unmatched(found.parts), notes, unsupported, details)


def _roles_by_name(raters: list[str], found: Parts, context: Context) -> dict[str, Standing]:
    """A rater called "gold" or "consensus" is no independent human, unless the project or the codebook says so."""
    roles: dict[str, Standing] = {}
    for name in raters:
        if vocabulary.is_settled(name) and name_key(name) not in context.rater_keys:
            if name in ("Gold", "True"):
                raise InvalidInputError(
                    f'"{name}" could be a rater\'s name or stand for the right answers. Give its role (human or gold) '
                    "under [raters] in a --codebook."
                )
            roles[name] = "gold" if words(name) & vocabulary.GOLD_WORDS else "excluded"
            found.notes.append(
                f'"{name}" does not look like an independent rater, and was marked as {roles[name]}. To change that, '
                "give its role under [raters] in a --codebook."
            )
    return roles


def _roles(raters: dict[str, str], context: Context) -> dict[str, Role]:
    """A misspelt name would leave a model or the gold standard counted among the humans, so it is refused.

    `raters` gives the rater that each name or email stands for.
    """
    roles: dict[str, Role] = {}
    for name, role in context.codebook.raters.items():
        alike = [rater for rater in raters if names.typed_key(rater) == names.typed_key(name)]
        if not alike and role != "human":
            raise InvalidInputError(
                f'The codebook gives "{name}" the role {role}, but the raters are {listed(sorted(raters))}. '
                "Correct the name, or remove it."
            )
        roles |= {raters[rater]: role for rater in ([name] if name in alike else alike)}
    return roles


def _unmatched(parts: list[Part]) -> dict[str, list[str]]:
    coders = [part for part in parts if part.items is not None]
    if len({part.description.rater for part in coders}) < 2:
        return {}
    coded = {(item, part.description.rater) for part in coders for item in part.items or []}
    raters_of = Counter(item for item, _ in coded)
    alone = {
        str(part.description): [item for item in dict.fromkeys(part.items or []) if item and raters_of[item] == 1]
        for part in coders
    }
    return {place: items for place, items in alone.items() if items}
