"""Turns the parts of all the files into label events, with the declarations and roles that go with them."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import compress
from operator import attrgetter, itemgetter

from kappawatch.domain import limits
from kappawatch.domain.annotations import Changes
from kappawatch.domain.anonymous import is_anonymous
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.errors import InvalidInputError, TooLargeError
from kappawatch.domain.events import EffectiveRole, LabelEvent, Role
from kappawatch.domain.values import Value, typed_key
from kappawatch.files.entries import Description, Entry, Part, as_records
from kappawatch.files.mapping import Mapping, QuestionMapping
from kappawatch.files.project import KnownProject
from kappawatch.files.read.cells import CellReader
from kappawatch.files.read.codes import check_same_codes
from kappawatch.files.tables import TableSource, count_repeats, name_key, quote_all


@dataclass
class Reading:
    """Everything that the files of one import hold."""

    events: list[LabelEvent]
    annotations: list[Changes]  # of each Label Studio export
    declarations: dict[str, Declaration]  # those that the mapping adds or changes
    roles: dict[str, EffectiveRole]
    tables: list[Description]
    unmatched: dict[str, list[str]]  # by file or sheet, the ids that no other coder has
    notes: list[str]
    unsupported: dict[str, str] = field(default_factory=dict)  # why an undeclared question cannot be scored
    rater_details: dict[str, dict[str, str]] = field(default_factory=dict)  # of raters who are new to the project
    teams: dict[str, str] = field(default_factory=dict)  # by rater
    sources: list[TableSource] = field(default_factory=list)  # the file and sheet of each event
    export_sources: list[TableSource] = field(default_factory=list)  # and of each of `annotations`
    mapping: Mapping | None = None  # that they were read with


def read_events(parts: list[Part], mapping: Mapping, project: KnownProject, file_names: list[str]) -> Reading:
    """Return the parts' labels, checked and under their final names."""
    entries = [entry for part in parts for entry in part.entries]
    exports = [part.annotations for part in parts if part.annotations]
    declared = with_file_declarations(project, parts)
    entries, values = _answered(entries, _values(entries, mapping, declared))
    events = _events(entries, values, mapping)
    if not events and not any(export.questions for export in exports):
        raise InvalidInputError(f"{quote_all(file_names)}: no labels were found.")
    questions = dict.fromkeys(map(attrgetter("question"), events))
    questions |= dict.fromkeys(name for export in exports for name in export.questions if name in mapping.questions)
    declarations = {name: _declaration(name, mapping, declared) for name in questions}
    check_same_codes(entries, events, declarations)
    unsupported = _unsupported(parts, mapping, project)
    changed = {name: new for name, new in declarations.items() if new != project.declaration(name)}
    details = {name: each for part in parts for name, each in part.rater_details.items()}
    notes = [*mapping.notes, *(note for part in parts for note in part.notes)]
    notes += _note_absent_questions([*questions, *unsupported], mapping)
    notes += _note_repeats(events, mapping)
    teams = _teams_in_columns(entries, events, notes) | _stated_teams(events, exports, mapping, project, notes)
    return Reading(
        events=events,
        annotations=exports,
        declarations={name: new for name, new in changed.items() if name not in unsupported},
        roles=_new_raters_roles(parts, mapping, project) | _stated_roles(events, exports, mapping, project),
        tables=[part.description for part in parts],
        unmatched=_unmatched(parts),
        notes=notes,
        unsupported=unsupported,
        rater_details={name: each for name, each in details.items() if name not in project.raters},
        teams=teams,
        sources=list(map(attrgetter("origin.source"), entries)),
        export_sources=[
            TableSource(part.description.file, part.description.sheet) for part in parts if part.annotations
        ],
        mapping=mapping,
    )


def with_file_declarations(project: KnownProject, parts: list[Part]) -> KnownProject:
    """Return the project with what the files declare of the questions that it has not declared."""
    questions = dict(project.questions)
    for part in parts:
        for name, declaration in part.declarations.items():
            if questions.get(name, Declaration()) == Declaration():
                questions[name] = declaration
    return replace(project, questions=questions)


def entries_by_question(
    entries: list[Entry], spellings: dict[str, str], project: KnownProject
) -> dict[str, list[Entry]]:
    """Return the entries of each question, in their order. Refuse more questions than the project can take."""
    questions = _final_names(entries, "question", spellings)
    by_question: defaultdict[str, list[Entry]] = defaultdict(list)
    if len(set(questions)) == 1:  # as in most large files
        by_question[questions[0]] = entries
    else:
        for question, entry in zip(questions, entries, strict=True):
            by_question[question].append(entry)
    if len(by_question.keys() | project.questions.keys()) > limits.QUESTIONS:
        raise TooLargeError(
            f"The files hold {len(by_question):,} questions ({quote_all(by_question, 3)}), and a project has at most "
            f"{limits.QUESTIONS}. If these are items, name their column with --item."
        )
    return by_question


def _final_names(entries: list[Entry], field_name: str, spellings: dict[str, str]) -> list[str]:
    """Return each entry's rater or question. `spellings` applies only to typed names."""
    names = list(map(attrgetter(field_name), entries))
    if not spellings:
        return names
    pairs = zip(entries, names, strict=True)
    return [name if entry.origin.exact else spellings.get(name, name) for entry, name in pairs]


def _declaration(question: str, mapping: Mapping, project: KnownProject) -> Declaration:
    return mapping.questions.get(question, QuestionMapping()).declaration or project.declaration(question)


def _values(entries: list[Entry], mapping: Mapping, project: KnownProject) -> list[Value | None]:
    """Return each entry's value, or None where it is missing."""
    by_question = {}
    for question, own in entries_by_question(entries, mapping.question_spellings, project).items():
        rules = mapping.questions.get(question, QuestionMapping())
        by_question[question] = CellReader(rules, _declaration(question, mapping, project)).values(own)
    if len(by_question) == 1:
        [values] = by_question.values()
        return values
    in_turn = {question: iter(values) for question, values in by_question.items()}
    return [next(in_turn[question]) for question in _final_names(entries, "question", mapping.question_spellings)]


def _answered(entries: list[Entry], values: list[Value | None]) -> tuple[list[Entry], list[Value | None]]:
    """Return the entries that are labels, and their values. A reviewer may have corrected a label to none."""
    if None not in values:
        return entries, values
    is_label = [value is not None or entry.entered_by is not None for entry, value in zip(entries, values, strict=True)]
    return list(compress(entries, is_label)), list(compress(values, is_label))


def _events(entries: list[Entry], values: list[Value | None], mapping: Mapping) -> list[LabelEvent]:
    """Return an event for each entry. Every field that is not decided here is the entry's field of the same name."""
    decided = {
        "rater": _final_names(entries, "rater", mapping.rater_spellings),
        "question": _final_names(entries, "question", mapping.question_spellings),
        "value": values,
    }
    columns = [
        decided[name] if name in decided else map(itemgetter(Entry._fields.index(name)), entries)
        for name in LabelEvent._fields
    ]
    return as_records(LabelEvent, zip(*columns, strict=True))


def _unsupported(parts: list[Part], mapping: Mapping, project: KnownProject) -> dict[str, str]:
    """Return why the files say that a question cannot be scored, unless the user has given it a scale."""
    reasons = {name: reason for part in parts for name, reason in part.unsupported.items()}
    scored = {name for name, question in mapping.questions.items() if question.always_scored}
    scored |= {name for name, declaration in project.questions.items() if declaration.scale}
    return {name: reason for name, reason in reasons.items() if name not in scored}


def _note_absent_questions(questions: list[str], mapping: Mapping) -> list[str]:
    keys = set(map(name_key, questions))
    absent = [name for name in mapping.expected_questions if name_key(name) not in keys]
    return [f"The codebook describes {quote_all(absent)}, for which the files hold no labels."] if absent else []


def _note_repeats(events: list[LabelEvent], mapping: Mapping) -> list[str]:
    answer = attrgetter("item", "rater", "question", "adjudication", "retest", "entered_by")
    repeats = count_repeats(map(answer, events))
    if not repeats:
        return []
    note = f"Repeated labels by one rater on one item: {repeats:,}. The newest of each counts."
    if mapping.last_row or any(isinstance(event.value, list) for event in events):
        return [note]
    return [f"{note} If each row is one of several tags, say --scale multilabel."]


def _new_raters_roles(parts: list[Part], mapping: Mapping, project: KnownProject) -> dict[str, EffectiveRole]:
    """Return the roles that the files give, or else that the mapping assumes, for raters new to the project."""
    roles = {mapping.rater_spellings.get(name, name): role for part in parts for name, role in part.roles.items()}
    for name, role in mapping.assumed_roles.items():
        roles.setdefault(name, role)
    # Only the admin may change the role of a rater whom the project knows.
    return {name: role for name, role in roles.items() if role != "human" and name not in project.raters}


def _stated_roles(
    events: list[LabelEvent], exports: list[Changes], mapping: Mapping, project: KnownProject
) -> dict[str, Role]:
    """Return the roles that the user gave, by each rater's own name.

    A misspelt name would leave a model or the gold standard counted among the humans, so it is refused.
    """
    if not mapping.roles:
        return {}
    rater_called = _raters_by_what_they_are_called(events, exports, project)
    roles: dict[str, Role] = {}
    for name, role in mapping.roles.items():
        alike = _spellings_of(name, rater_called)
        if not alike and role != "human":
            raise InvalidInputError(
                f'The codebook gives "{name}" the role {role}, but the raters are {quote_all(sorted(rater_called))}. '
                "Correct the name, or remove it."
            )
        roles |= {rater_called[each]: role for each in alike}
    return roles


def _raters_by_what_they_are_called(
    events: list[LabelEvent], exports: list[Changes], project: KnownProject
) -> dict[str, str]:
    """Return each rater's name by that name, and by the name that a tool shows for them."""
    rater_called = {name: name for name in (*project.raters, *{event.rater for event in events})}
    for export in exports:
        rater_called |= {each.rater: each.rater for task in export.tasks for each in task.annotations if each.rater}
        rater_called |= {shown: name for name, shown in export.display_names.items()}
    return rater_called


def _spellings_of(name: str, known: Collection[str]) -> list[str]:
    """Return the known names that a typed name stands for."""
    return [name] if name in known else [each for each in known if typed_key(each) == typed_key(name)]


def _stated_teams(
    events: list[LabelEvent], exports: list[Changes], mapping: Mapping, project: KnownProject, notes: list[str]
) -> dict[str, str]:
    """Return the teams that the user gave, by each rater's own name, and note the names that are nobody's."""
    if not mapping.teams:
        return {}
    rater_called = _raters_by_what_they_are_called(events, exports, project)
    alike = {name: _spellings_of(name, rater_called) for name in mapping.teams}
    if unknown := [name for name, found in alike.items() if not found]:
        notes.append(f"The teams list {quote_all(unknown)}, who gave no labels, and are left out.")
    return {rater_called[each]: team for name, team in mapping.teams.items() for each in alike[name]}


def _teams_in_columns(entries: list[Entry], events: list[LabelEvent], notes: list[str]) -> dict[str, str]:
    """Return the last team that the rows give each rater, and note the raters who are given several."""
    if not any(map(attrgetter("team"), entries)):
        return {}
    given = [(event.rater, entry.team) for entry, event in zip(entries, events, strict=True) if entry.team]
    if any(is_anonymous(rater) for rater, _ in given):  # such a name is a place in an item, which anyone may take
        notes.append("Anonymous labels get no team, since a team belongs to a rater.")
        given = [(rater, team) for rater, team in given if not is_anonymous(rater)]
    teams = dict(given)
    if moved := sorted({rater for rater, team in given if team != teams[rater]}):
        notes.append(f"The rows give {quote_all(moved)} more than one team. The last one counts.")
    return teams


def _unmatched(parts: list[Part]) -> dict[str, list[str]]:
    """Return, for each coder's table, the ids that no other coder has."""
    coders = [part for part in parts if part.items is not None]
    if len({part.description.rater for part in coders}) < 2:
        return {}
    coded = {(item, part.description.rater) for part in coders for item in part.items or []}
    n_coders = Counter(item for item, _ in coded)
    alone = {
        str(part.description): [item for item in dict.fromkeys(part.items or []) if item and n_coders[item] == 1]
        for part in coders
    }
    return {place: items for place, items in alone.items() if items}
