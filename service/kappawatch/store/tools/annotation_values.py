"""Reads an annotation's stored values as they are meant now: blanks as empty answers, old names as the new ones."""

import json
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, select

from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.regions import check_regions, scale_of
from kappawatch.store.db.tables.labeling import spellings
from kappawatch.store.labels import ids
from kappawatch.store.labels.current_labels import why_unscored
from kappawatch.store.projects.questions import Question
from kappawatch.store.tools import snapshots
from kappawatch.store.tools.config_history import ConfigHistory
from kappawatch.store.tools.records import AnnotationRecord
from kappawatch.store.tools.snapshots import Rewrite, Snapshot


class AnnotationValues:
    """Serves one transaction, whose caller holds the project's lock."""

    def __init__(self, connection: Connection, known: Mapping[str, Question], history: ConfigHistory) -> None:
        self._connection = connection
        self._questions = {question.id: question for question in known.values()}
        self._history = history
        self._values: dict[int, Any] = {}
        self._raw_value_ids: dict[tuple[int, str], int] = {}

    def snapshots_of(self, annotation: AnnotationRecord, origin: str | None) -> list[Snapshot]:
        """Return the snapshots from which its labels are derived."""
        filled = []
        for snapshot in snapshots.with_submissions(snapshots.load(annotation.snapshots)):
            # A reviewer's edit says nothing of what the author was shown.
            by_author = snapshot.editor_id in (None, annotation.rater_id)
            shown_at = snapshot.time if by_author else annotation.created_at
            question_ids = self._history.rules.blank_answers(origin, shown_at)
            filled.append(
                snapshots.with_blanks(snapshot, {each: self._raw_value_id(each, []) for each in question_ids})
            )
        return snapshots.with_renames(snapshots.completed(filled), self._renamed)

    def fits(self, question_id: int, raw_value_id: int) -> bool | None:
        """Return whether the question's declaration allows the value, or None if the question is not scored."""
        question = self._questions[question_id]
        return None if question.unsupported else why_unscored(question, self._value(raw_value_id)) is None

    def learn_rename(self, rewrite: Rewrite) -> None:
        """Remember a rewrite that put one category in the place of another."""
        question = self._questions[rewrite.question_id]
        if question.unsupported:
            return
        old, new = set(self._categories(rewrite.old)), set(self._categories(rewrite.new))
        if len(old - new) == len(new - old) == 1:
            self._history.renames.setdefault(question.name, {})[(old - new).pop()] = (new - old).pop()

    def _renamed(self, question_id: int, raw_value_id: int) -> int:
        renames = self._history.rules.renames.get(question_id)
        if not renames or renames.keys().isdisjoint(self._categories(raw_value_id)):
            return raw_value_id
        if scale_of(value := self._value(raw_value_id)):
            regions = [region | {"label": renames.get(region["label"], region["label"])} for region in value]
            return self._raw_value_id(question_id, check_regions(regions, keep_text=True))
        renamed = sorted({renames.get(name, name) for name in self._categories(raw_value_id)})
        return self._raw_value_id(question_id, renamed if isinstance(self._value(raw_value_id), list) else renamed[0])

    def _categories(self, raw_value_id: int) -> list[str]:
        value = self._value(raw_value_id)
        if scale_of(value):
            try:
                return [region["label"] for region in check_regions(value)]
            except InvalidInputError:
                return []
        return [member for member in (value if isinstance(value, list) else [value]) if isinstance(member, str)]

    def _value(self, raw_value_id: int) -> Any:
        if raw_value_id not in self._values:
            text = self._connection.scalar(select(spellings.c.value).where(spellings.c.id == raw_value_id))
            self._values[raw_value_id] = json.loads(text or "null")
        return self._values[raw_value_id]

    def _raw_value_id(self, question_id: int, value: object) -> int:
        text = ids.encode_raw_value(value)
        if (question_id, text) not in self._raw_value_ids:
            self._raw_value_ids[question_id, text] = ids.raw_value_ids(self._connection, question_id, [text])[text]
        return self._raw_value_ids[question_id, text]
