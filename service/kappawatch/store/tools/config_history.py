"""What is known of the past of a project's labeling configs, and the rules for reading annotations that follow."""

import heapq
from collections.abc import Iterable, Mapping
from datetime import datetime

from pydantic import BaseModel
from sqlalchemy import Connection, Select, bindparam, select, update

from kappawatch.domain.annotations import Changes
from kappawatch.domain.clock import to_micros
from kappawatch.domain.declaration import REGION_SCALES
from kappawatch.store.db.database import upsert
from kappawatch.store.db.tables.labeling import items
from kappawatch.store.db.tables.sources import config_histories
from kappawatch.store.projects import questions
from kappawatch.store.projects.questions import Question
from kappawatch.store.tools import blanks
from kappawatch.store.tools.blanks import BlankPeriod, SeenConfig

NO_ORIGIN = ""  # of a task from an export that does not name its project
_OF_PROJECT = select(config_histories).where(config_histories.c.project_id == bindparam("project"))


class ReadingRules(BaseModel):
    """How stored answers are read. When these change, every label of the project is derived again."""

    blanks: dict[str, dict[int, list[BlankPeriod]]] = {}  # by origin and question id: when a blank was an answer
    renames: dict[int, dict[str, str]] = {}  # by question id: the present name of each category that is gone

    def blank_answers(self, origin: str | None, time: int) -> list[int]:
        """Return the ids of the questions to which a blank at this time is the empty answer."""
        by_question = self.blanks.get(origin or NO_ORIGIN, {})
        return [
            question_id
            for question_id, periods in by_question.items()
            if any(period.start <= time <= period.end for period in periods)
        ]


class ConfigHistory(BaseModel):
    """What is known of a project's configs. Questions are named, and times are microseconds since 1970."""

    configs: dict[str, list[SeenConfig]] = {}  # by origin
    inferred: dict[str, dict[str, bool]] = {}  # by origin: whether exports suggest that a blank is an answer
    first_used: dict[str, int] = {}
    earliest: list[int] = []  # when the first few annotations were made
    renames: dict[str, dict[str, str]] = {}  # by question: the new name of each renamed category
    latest_export: dict[str, int] = {}  # by origin: the last edit in any export
    deleted: list[str] = []  # by the admin: the tool's answers to them are dropped
    returned_at: dict[str, int] = {}  # when a deleted question was first seen to exist again
    rules: ReadingRules = ReadingRules()  # as last worked out

    def learn(self, changes: Changes, origins: Iterable[str | None], *, listed: bool) -> None:
        """Take in what the changes show. `origins` are those of their tasks."""
        self._learn_config(changes, listed=listed)
        for name, question in changes.questions.items():
            if question.renamed:
                self.renames.setdefault(name, {}).update(question.renamed)
        for origin in origins:
            if changes.exported_after:
                self._learn_export(changes, origin or NO_ORIGIN, to_micros(changes.exported_after))
        submitted = [each for task in changes.tasks for each in task.annotations if each.submitted]
        made = {to_micros(each.created_at) for each in submitted}
        self.earliest = heapq.nsmallest(blanks.FEW_ANNOTATIONS + 1, made.union(self.earliest))
        for annotation in submitted:
            time = to_micros(annotation.updated_at)
            for name, answer in annotation.answers.items():
                if answer is not None:
                    self.first_used[name] = min(time, self.first_used.get(name, time))

    def is_latest_export(self, origin: str | None, exported_after: datetime | None) -> bool:
        """Return whether this is an export, and none that was read before holds a later edit."""
        latest = self.latest_export.get(origin or NO_ORIGIN, 0)
        return exported_after is not None and to_micros(exported_after) >= latest

    def forget(self, question: Question) -> None:
        """Note that the admin has deleted the question."""
        self.deleted = sorted({*self.deleted, question.name})
        self.renames.pop(question.name, None)
        self.rules.renames.pop(question.id, None)
        for periods in self.rules.blanks.values():
            periods.pop(question.id, None)

    def note_returns(self, known: Mapping[str, Question], now: int) -> None:
        """Note which of the deleted questions exist again."""
        self.returned_at |= {name: now for name in self.deleted if name in known}
        self.deleted = [name for name in self.deleted if name not in known]

    def update_rules(self, known: Mapping[str, Question]) -> bool:
        """Work the rules out again, and return whether they changed."""
        may_be_empty = [each for each in known.values() if each.declaration.scale in ("multilabel", *REGION_SCALES)]
        rules = ReadingRules()
        for origin in {*self.configs, *self.inferred, NO_ORIGIN}:
            if periods := {each.id: found for each in may_be_empty if (found := self._periods(origin, each))}:
                rules.blanks[origin] = periods
        for name, renames in self.renames.items():
            if name in known and (present := present_names(renames, known[name].declaration.names)):
                rules.renames[known[name].id] = present
        changed = rules != self.rules
        self.rules = rules
        return changed

    def _learn_config(self, changes: Changes, *, listed: bool) -> None:
        times = [each.configured_at for each in changes.questions.values() if each.configured_at]
        if changes.origin and times:
            names = sorted(name for name, each in changes.questions.items() if each.blank_is_answer)
            others = sorted(changes.questions.keys() - set(names))
            config = SeenConfig(to_micros(max(times)), tuple(names), listed, tuple(others))
            self.configs[changes.origin] = blanks.with_config(self.configs.get(changes.origin, []), config)

    def _learn_export(self, changes: Changes, origin: str, last_edit: int) -> None:
        self.latest_export[origin] = max(last_edit, self.latest_export.get(origin, 0))
        for name, question in changes.questions.items():
            if question.blank_is_answer is not None:
                inferred = self.inferred.setdefault(origin, {})
                # A later export may be too small to show that the control is conditional.
                inferred[name] = question.blank_is_answer and inferred.get(name, True)

    def _periods(self, origin: str, question: Question) -> list[BlankPeriod]:
        # Annotations from before a question's return have lost their answers to it, which must not pass for blanks.
        since = self.returned_at.get(question.name, 0)
        shown = self._periods_shown(origin, question)
        return [BlankPeriod(max(period.start, since), period.end) for period in shown if period.end >= since]

    def _periods_shown(self, origin: str, question: Question) -> list[BlankPeriod]:
        name, first_used = question.name, self.first_used.get(question.name)
        # Annotations that answer nothing are no sign of an earlier config, but of a rater who found no region.
        is_first = first_used is not None and first_used == min(self.first_used.values())
        earliest = [] if is_first and question.declaration.scale in REGION_SCALES else self.earliest
        configs = self.configs.get(origin)
        if origin == NO_ORIGIN and len(self.configs) == 1:
            (configs,) = self.configs.values()
        if configs:
            return blanks.periods(name, configs, first_used, earliest)
        if self.inferred.get(origin, {}).get(name):
            return blanks.periods_without_config(name, first_used, earliest)
        return []


def present_names(renames: Mapping[str, str], categories: Iterable[str]) -> dict[str, str]:
    """Return, for each renamed category that is no longer declared, the declared one that it has become."""
    declared = set(categories)
    present = {}
    for old in renames.keys() - declared:
        name = old
        for _ in renames:  # bounded, since renames can go in a circle
            name = renames.get(name, name)
            if name in declared:
                present[old] = name
                break
    return present


def load(connection: Connection, project_id: int) -> ConfigHistory:
    row = connection.execute(_OF_PROJECT, {"project": project_id}).first()
    return ConfigHistory.model_validate_json(row.history) if row else ConfigHistory()


def save(connection: Connection, project_id: int, history: ConfigHistory) -> None:
    values = {"history": history.model_dump_json()}
    new = upsert(connection, config_histories).values(project_id=project_id, **values)
    connection.execute(new.on_conflict_do_update(index_elements=["project_id"], set_=values))


def follow_declarations(connection: Connection, project_id: int) -> None:
    """Have the labels derived again if the declarations now give other rules. The caller holds the lock."""
    history = load(connection, project_id)
    if history.update_rules(questions.of_project(connection, project_id)):
        save(connection, project_id, history)
        this = update(config_histories).where(config_histories.c.project_id == project_id)
        connection.execute(this.values(resettled_up_to=""))


def resettled_up_to(connection: Connection, project_id: int) -> str | None:
    """Return the name of the last item that follows the present rules, or None if all do."""
    row = connection.execute(_OF_PROJECT, {"project": project_id}).first()
    return row.resettled_up_to if row else None


def take_items(connection: Connection, project_id: int, after: str, count: int) -> set[int]:
    """Return the ids of the next items by name, and note them as resettled. The caller must then resettle them."""
    following = select(items.c.id, items.c.name).where(items.c.project_id == project_id, items.c.name > after)
    rows = connection.execute(following.order_by(items.c.name).limit(count)).all()
    up_to = rows[-1].name if len(rows) == count else None
    this = update(config_histories).where(config_histories.c.project_id == project_id)
    connection.execute(this.values(resettled_up_to=up_to))
    return {row.id for row in rows}


def to_resettle(_now: datetime) -> Select[int]:
    return select(config_histories.c.project_id).where(config_histories.c.resettled_up_to.is_not(None))
