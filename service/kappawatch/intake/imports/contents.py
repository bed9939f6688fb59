"""What an import holds, and how each part of that is written."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import time
from operator import attrgetter
from typing import Any

import numpy as np
from sqlalchemy import Connection

from kappawatch.domain import clock
from kappawatch.domain.annotations import storable_name
from kappawatch.domain.errors import ConflictError
from kappawatch.domain.events import DEFAULT_QUESTION
from kappawatch.domain.values import folded
from kappawatch.files.codebook import Codebook, Context
from kappawatch.files.entries import Description
from kappawatch.files.mapping import Mapping
from kappawatch.files.options import ReadOptions
from kappawatch.files.reader import Reading
from kappawatch.files.tables import InputFile, TableSource
from kappawatch.intake import digests
from kappawatch.intake.imports import copies
from kappawatch.intake.imports.account import DeclarationChange
from kappawatch.store.db.transactions import LARGEST_COUNT
from kappawatch.store.imports import file_labels, journal, overwrites
from kappawatch.store.imports.imports import Import
from kappawatch.store.imports.overwrites import Subject
from kappawatch.store.labels import ids, write
from kappawatch.store.projects import questions, raters
from kappawatch.store.tools import annotations


@dataclass(frozen=True)
class Upload:
    """Files, and what the user says about them."""

    files: Sequence[InputFile]
    options: ReadOptions = field(default_factory=ReadOptions)
    codebook: Codebook = field(default_factory=Codebook)
    again: bool = False  # write labels that were imported before, which undoes any edit made since
    may_declare: bool = True  # false for an ingest token, whose files may change no role and no declaration
    dry_run: bool = False
    remove_missing: bool = False  # retract the labels of earlier files of these names that these lack
    mapping: Mapping | None = None  # without it, the layout is guessed
    sender: str | None = None  # the name of the token that brought it

    @property
    def name(self) -> str:
        first = storable_name(TableSource(self.files[0].name).path.name)
        return first if len(self.files) == 1 else f"{first} and {len(self.files) - 1:,} more"


class Contents:
    """The records of an import, in the order of writing: the labels of tables by item, then the tasks of exports."""

    def __init__(self, upload: Upload, reading: Reading) -> None:
        self.upload, self.reading = upload, reading
        self._codes = _file_codes(reading.tables, _given_question(upload), retest=upload.options.retest)
        # Each step reads the stored labels of its items, so an item's labels go together. Their order is kept.
        places: dict[str, int] = {}
        item_places = [places.setdefault(event.item, len(places)) for event in reading.events]
        rows = np.argsort(item_places, kind="stable").tolist()
        self._events = [reading.events[row] for row in rows]
        files = [self._codes.get((source.file, source.sheet)) for source in reading.sources]
        self._files = [files[row] for row in rows]
        self._tasks = [(number, task) for number, export in enumerate(reading.annotations) for task in export.tasks]
        self.total = len(self._events) + len(self._tasks)

    @property
    def lacks_ids(self) -> bool:
        """Whether all tables are wide ones or counts, without a column of item ids."""
        layouts = ("wide", "counts", "confusion")
        return all(table.layout in layouts and "item" not in table.columns for table in self.reading.tables)

    @property
    def has_dates_alone(self) -> bool:
        """Whether every label has a date, and none a time of day."""
        return not self._tasks and all(each.labeled_at and each.labeled_at.time() == time() for each in self._events)

    def digest(self) -> str:
        """Return the digest by which a repeat of this import is known."""
        tasks = (task for _, task in self._tasks)
        if self.lacks_ids:
            # Such items are named for their file, and a copy under another name must not double them.
            return digests.of_import((e._replace(item=e.item.rpartition(" ")[2]) for e in self._events), tasks)
        return digests.of_import(self._events, tasks)

    def count_by_rater(self) -> Counter[str]:
        """Return the number of labels in the files by rater."""
        counts = Counter(map(attrgetter("rater"), self.reading.events))
        for annotation in (each for _, task in self._tasks for each in task.annotations):
            counts[annotation.rater or ""] += sum(answer is not None for answer in annotation.answers.values())
        return counts

    def has_known_items(self, connection: Connection, project_id: int) -> bool:
        return bool(ids.known_item_ids(connection, project_id, (event.item for event in self._events)))

    def find_missing(self, connection: Connection, project_id: int, earlier: Import | None) -> dict[int, int]:
        """Return the labels from earlier files of these names that these lack, as the item's id by the label's.

        `earlier` is an import of the same contents, none of whose labels can be missing.
        """
        missing: dict[int, int] = {}
        held: set[object] = set()
        codes = set(self._codes.values())
        stored = file_labels.brought_by(connection, project_id, codes, except_import=earlier.id if earlier else None)
        for label_id, item_id, item, rater, question, adjudication, retest, annotation in stored:
            if not held:  # made only when needed, since it is large
                held.update(map(attrgetter("item", "rater", "question", "adjudication", "retest"), self._events))
                held.update(each.id for _, task in self._tasks for each in task.annotations)
            if (annotation or (item, rater, question, adjudication, retest)) not in held:
                missing[label_id] = item_id
        if missing:
            for label_id in file_labels.repeated_by_other_files(connection, project_id, codes):
                missing.pop(label_id, None)
        return missing

    def end_of_step(self, start: int, count: int) -> int:
        """Return where a step of about `count` records ends, so that no item's labels are split."""
        end = min(start + count, self.total)
        farthest = min(len(self._events), end + LARGEST_COUNT)
        while end < farthest and self._events[end].item == self._events[end - 1].item:
            end += 1
        return end

    def write(self, connection: Connection, project_id: int, start: int, end: int) -> list[DeclarationChange]:
        """Store the records from `start` to before `end`, and return what that declared."""
        if events := self._events[start:end]:
            write.add_events(connection, project_id, events, clock.now(), live=False, files=self._files[start:end])
        tasks = self._tasks[max(start - len(self._events), 0) : max(end - len(self._events), 0)]
        if not tasks:
            return []
        with _watching_declarations(connection, project_id) as changes:
            for number in dict.fromkeys(number for number, _ in tasks):
                source = self.reading.export_sources[number]
                if step := journal.step_of(connection):
                    step.export_file = self._codes[source.file, source.sheet]
                own = replace(self.reading.annotations[number], tasks=[task for its, task in tasks if its == number])
                annotations.apply(connection, project_id, own, clock.now())
        return changes

    def declare(self, connection: Connection, project_id: int) -> list[DeclarationChange]:
        """Store the declarations and roles, and return those that changed."""
        reading = self.reading
        with _watching_declarations(connection, project_id) as changes:
            declared = self._declared_questions()
            questions.ensure(connection, project_id, [*reading.declarations, *reading.unsupported])
            subjects: list[Subject] = [("declaration", name) for name in declared]
            # A role that a file or a name gives to a new rater is part of that rater, and stays as long as they do.
            stated_roles = self.upload.mapping.roles if self.upload.mapping else {}
            in_codebook = set(map(folded, [*self.upload.codebook.raters, *stated_roles]))
            ids.rater_ids(connection, project_id, [name for name in reading.roles if folded(name) in in_codebook])
            ids.rater_ids(connection, project_id, reading.teams)
            subjects += [("role", name) for name in reading.roles]
            subjects += [("team", name) for name in reading.teams]
            with overwrites.writing(connection, project_id, subjects):
                _declare(connection, project_id, reading)
        return changes

    def _declared_questions(self) -> set[str]:
        """Return the questions that the upload declares, even if it only repeats what the project has."""
        options, context = self.upload.options, Context(self.upload.options, self.upload.codebook)
        declared = {*self.reading.declarations, *self.reading.unsupported}
        if mapping := self.upload.mapping:
            stated = {name for name, question in mapping.questions.items() if question.declaration}
            declared |= stated.intersection(event.question for event in self._events)
        by_flags = options.scale or options.categories or options.min_iou
        if not (by_flags or self.upload.codebook.questions):
            return declared
        asked = {event.question for event in self._events}.union(*(each.questions for each in self.reading.annotations))
        for name in asked:
            rules = context.rules(name)
            if by_flags or rules.scale or rules.categories or rules.weights or rules.min_iou or rules.merge:
                declared.add(name)
        return declared


def _declare(connection: Connection, project_id: int, reading: Reading) -> None:
    for name, declaration in reading.declarations.items():
        scored = {"unsupported": None} if declaration.scale else {}
        questions.change(connection, project_id, name, declaration.model_dump() | scored)
    for name, reason in reading.unsupported.items():
        questions.change(connection, project_id, name, {"unsupported": reason})
    for name, details in reading.rater_details.items():
        with suppress(ConflictError):  # they have been erased
            raters.change(connection, project_id, name, details)
    for name, role in reading.roles.items():
        with suppress(ConflictError):  # they have been erased
            raters.change(connection, project_id, name, {"excluded": True} if role == "excluded" else {"role": role})
    for name, team in reading.teams.items():
        with suppress(ConflictError):  # they have been erased
            raters.change(connection, project_id, name, {"team": team})


@contextmanager
def _watching_declarations(connection: Connection, project_id: int) -> Iterator[list[DeclarationChange]]:
    """Yield a list that, after the block, holds the declarations and roles that it changed."""
    changes: list[DeclarationChange] = []
    before = _declarations(connection, project_id)
    yield changes
    defaults = {"role": "human", "excluded": False}
    for (owner, name, setting), value in _declarations(connection, project_id).items():
        was = before.get((owner, name, setting), defaults.get(setting))
        if was != value:
            changes.append(DeclarationChange(**{owner: name}, field=setting, before=was, after=value))


def _declarations(connection: Connection, project_id: int) -> dict[tuple[str, str, str], Any]:
    found: dict[tuple[str, str, str], Any] = {}
    for name, question in questions.of_project(connection, project_id).items():
        settings = question.declaration.model_dump(mode="json") | {"unsupported": question.unsupported}
        found |= {("question", name, setting): value for setting, value in settings.items()}
    for rater in raters.of_project(connection, project_id):
        found |= {("rater", rater.name, "role"): rater.role, ("rater", rater.name, "excluded"): rater.excluded}
        found["rater", rater.name, "team"] = rater.team
    return found


def _given_question(upload: Upload) -> str | None:
    """Return the name that the user gave to the files' one question, by the flag or in a mapping, or None."""
    if not upload.mapping:
        return upload.options.question
    labels = [label for table in upload.mapping.tables for label in table.labels]
    names = {None if label.question in (DEFAULT_QUESTION, label.column) else label.question for label in labels}
    return names.pop() if len(names) == 1 else None


def _file_codes(
    tables: Sequence[Description], question: str | None, *, retest: bool
) -> dict[tuple[str, str | None], int]:
    """Return a number for each file and sheet that is the same for its later versions. Labels store these.

    A coder's file is known under a copy's name too. Any other copy's name may be that of another batch.
    Files of one name are different files if they are read for different raters or questions, or as retests.
    """
    codes = {}
    for table in tables:
        stem = TableSource(table.file).path.stem
        name = copies.original(stem) if table.rater else folded(stem)
        parts = [name, table.sheet or "", folded(table.rater or ""), question or ""]
        if retest:
            parts.append("retest")
        digest = hashlib.blake2b("\0".join(parts).encode(errors="replace"), digest_size=8).digest()
        codes[table.file, table.sheet] = int.from_bytes(digest, signed=True)
    return codes
