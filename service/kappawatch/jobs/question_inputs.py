"""Knows what each question's results and alerts were made from, so that the same inputs are not scored again."""

import hashlib
from collections.abc import Iterable
from datetime import datetime

from pydantic_core import to_json
from sqlalchemy import Connection

from kappawatch.alerting.identity import key_of
from kappawatch.alerting.notifications import Finding
from kappawatch.domain.clock import to_micros
from kappawatch.store.projects import changes, questions, raters
from kappawatch.store.projects.projects import Project
from kappawatch.store.projects.questions import Question
from kappawatch.store.results import recomputes
from kappawatch.store.results.recomputes import ScoredInputs


class QuestionInputs:
    """The inputs of a project's questions, as one snapshot sees them."""

    def __init__(self, snapshot: Connection, project: Project) -> None:
        self._marks = changes.marks(snapshot, project.id)
        team = raters.of_project(snapshot, project.id)  # a label on one question can bring a rater, whom all then know
        self._shared = _digest(recomputes.VERSION, team, questions.count_scorable(snapshot, project.id))
        self._published = recomputes.scored_inputs(snapshot, project.id)

    def if_unchanged(self, question: Question, open_alerts: Iterable[Finding], now: datetime) -> ScoredInputs | None:
        """Return the question's stored inputs if scoring it would give what is published, or else None."""
        published = self._published.get(question.id)
        if published is None or published.digest != self._digest_of(question, open_alerts):
            return None
        if published.holds_until is not None and to_micros(now) > published.holds_until:
            return None
        return published

    def of(self, question: Question, open_alerts: Iterable[Finding], holds_until: datetime | None) -> ScoredInputs:
        """Return what to store for a question whose verdicts leave these alerts as they are."""
        return ScoredInputs(self._digest_of(question, open_alerts), to_micros(holds_until) if holds_until else None)

    def label_stamp(self, question: Question) -> str | None:
        """Return a value that differs after every change to the question's labels alone."""
        _, stamp = self._marks.of_question(question.id)
        return stamp

    def circumstances(self, question: Question, open_alerts: Iterable[Finding]) -> str:
        """Return a digest of the inputs other than `label_stamp`. Of the alerts it covers only which are open."""
        return _digest(self._shared, question, self._marks.n_general, sorted(map(key_of, open_alerts)))

    def _digest_of(self, question: Question, open_alerts: Iterable[Finding]) -> str:
        return _digest(self._shared, question, self._marks.of_question(question.id), sorted(open_alerts, key=key_of))


def _digest(*parts: object) -> str:
    return hashlib.blake2b(to_json(parts), digest_size=16).hexdigest()
