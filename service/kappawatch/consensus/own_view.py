"""All that a rater may see: their own scores, and their own mistakes on settled items.

Each field is copied by name, so that nothing that is added to the results reaches a rater unseen. No message, reason or
note is among them, since any of those may name someone else.
"""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field, JsonValue
from sqlalchemy import Connection

from kappawatch.consensus import settled
from kappawatch.consensus.values import ValueReader
from kappawatch.domain.policy import Window
from kappawatch.scoring.queries import published
from kappawatch.scoring.queries.item_labels import ItemLabels
from kappawatch.scoring.queries.listing import Place
from kappawatch.scoring.results import Coefficient, RaterScores, Status
from kappawatch.store.consensus import own_answers, rulings
from kappawatch.store.consensus.rulings import Ruling
from kappawatch.store.labels import ids
from kappawatch.store.projects import questions
from kappawatch.store.results import recomputes
from kappawatch.store.results.lists import ResultFilter


class OwnFigure(BaseModel):
    value: float = Field(examples=[0.72])
    low: float | None = Field(description="The 95% interval's lower end.")
    high: float | None


class OwnScores(BaseModel):
    rater: str = Field(examples=["ana"])
    question: str
    window: Window
    computed_at: datetime | None
    status: Status
    threshold: float
    n_labels: int
    n_items: int = Field(description="Items on which they can be compared with a human.")
    kappa: OwnFigure | None = Field(description="Against the other humans. For spans and boxes it is alpha.")
    f1: OwnFigure | None = Field(description="For spans and boxes.")
    n_retests: int
    self_agreement: OwnFigure | None
    n_gold_items: int
    gold_accuracy: float | None
    gold_kappa: OwnFigure | None


class SettledMistake(BaseModel):
    item: str = Field(examples=["review-17"])
    url: str | None
    text: str | None
    answer: JsonValue = Field(description="The rater's own.", examples=["neutral"])
    settled_as: JsonValue = Field(examples=["negative"])
    decided_by: Literal["adjudication", "gold"]


def scores(connection: Connection, project_id: int, rater: str, window: Window, now: datetime) -> list[OwnScores]:
    """Return a rater's published scores, for each question on which they have labels."""
    freshness = recomputes.freshness(connection, project_id, now)
    return [
        _own_scores(row, question.name, window, freshness.of(question.id, window).computed_at)
        for question in questions.of_project(connection, project_id).values()
        for row in published.rows(connection, question, RaterScores, window, ResultFilter(name=rater))
        if row.rater == rater and row.n_labels
    ]


def _own_scores(row: RaterScores, question: str, window: Window, computed_at: datetime | None) -> OwnScores:
    return OwnScores(
        rater=row.rater,
        question=question,
        window=window,
        computed_at=computed_at,
        status=row.status,
        threshold=row.threshold,
        n_labels=row.n_labels,
        n_items=row.n_items,
        kappa=_figure(row.kappa),
        f1=_figure(row.f1),
        n_retests=row.n_retests,
        self_agreement=_figure(row.self_agreement),
        n_gold_items=row.gold.n_items if row.gold else 0,
        gold_accuracy=row.gold.accuracy if row.gold else None,
        gold_kappa=_figure(row.gold.kappa) if row.gold else None,
    )


def _figure(score: Coefficient | None) -> OwnFigure | None:
    if score is None or score.value is None:
        return None
    return OwnFigure(value=score.value, low=score.low, high=score.high)


class SettledMistakes:
    """The items of one question on which a ruling or gold differs from a rater's answer, the latest settled first."""

    def __init__(self, labels: ItemLabels, rater: str) -> None:
        self._connection = labels.connection
        self._answers: dict[int, int] = {}
        self._rulings: list[tuple[int, Ruling]] = []
        if labels.question is None or rater not in labels.team:
            return
        question_id, rater_id = labels.question.id, labels.team[rater].id
        self._reader = ValueReader(self._connection, labels.question)
        self._answers = own_answers.load(self._connection, question_id, rater_id, settled.item_ids(labels).tolist())
        ruled = rulings.load(self._connection, question_id, self._answers)
        pairs = {item_id: (self._answers[item_id], ruling.raw_value_id) for item_id, ruling in ruled.items()}
        differing = self._reader.differing(list(pairs.values()))
        self._rulings = [(item_id, ruling) for item_id, ruling in ruled.items() if pairs[item_id] in differing]
        self._rulings.sort(key=lambda each: each[1].label_id, reverse=True)

    def __len__(self) -> int:
        return len(self._rulings)

    def page(self, after: Place, limit: int) -> list[tuple[Place, SettledMistake]]:
        """Return some of the mistakes, each with the position that the next page starts `after`."""
        start = after[0] if after else 0
        part = dict(self._rulings[start : start + limit])
        if not part:
            return []
        details = ids.items_by_id(self._connection, part)
        values = self._reader.read(
            {*map(self._answers.__getitem__, part), *(each.raw_value_id for each in part.values())}
        )

        def mistake(item_id: int) -> SettledMistake:
            return SettledMistake(
                item=details[item_id].name,
                url=details[item_id].url,
                text=details[item_id].text,
                answer=values[self._answers[item_id]],
                settled_as=values[part[item_id].raw_value_id],
                decided_by=part[item_id].decided_by,
            )

        return [((position,), mistake(item_id)) for position, item_id in enumerate(part, start + 1)]
