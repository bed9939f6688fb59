"""The single-rated items that are most worth a second label."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Literal, get_args

import numpy as np
from pydantic import BaseModel, Field

from kappawatch.domain.anonymous import is_anonymous
from kappawatch.domain.attributes import Slice
from kappawatch.domain.policy import Window
from kappawatch.scoring.messages import overlap as messages
from kappawatch.scoring.queries import published
from kappawatch.scoring.queries.item_index import ItemIndex
from kappawatch.scoring.queries.item_labels import ItemLabels
from kappawatch.scoring.queries.listing import Place
from kappawatch.scoring.queries.overlap import doubts, signs
from kappawatch.scoring.queries.overlap.choice import Chooser, ChosenItem
from kappawatch.scoring.queries.overlap.doubts import Doubt, ScoredSubject
from kappawatch.scoring.queries.overlap.singles import Singles
from kappawatch.scoring.queries.remembered import Remembered
from kappawatch.scoring.results import Coefficient, RaterScores, Verdict
from kappawatch.scoring.subset_results import SliceScores, TeamScores
from kappawatch.store.labels import ids, item_attributes
from kappawatch.store.projects.raters import Rater
from kappawatch.store.results.lists import ResultFilter

_SLICE_ITEMS = 5_000  # the latest of a slice, among which single-rated ones are sought
_of_indexes = Remembered[Singles](8)  # by the index's digest

Kind = Literal["rater", "slice", "team"]


class NextItem(BaseModel):
    """Give the second rater only `item`, `url` and `text`. The rest may tell of a colleague's score."""

    item: str = Field(examples=["review-17"])
    reason: str = Field(description="Why it is worth a second label.")
    raters: list[str] = Field(description="Up to 20 who could give that, the best first.", examples=[["ben", "cho"]])
    first_rater: str | None = Field(description="Who has labelled it. Null if that is not known.", examples=["ana"])
    kind: Kind | None = Field(description="What is in doubt. Null for a routine check.")
    subject: list[str] = Field(description="The names of that rater, slice or two teams.", examples=[["ana"]])
    url: str | None
    text: str | None


def choose(labels: ItemLabels) -> list[ChosenItem]:
    """Return the items in order of their worth."""
    rows = list(_published(labels))
    scored_raters = {each.names[0] for each in rows if each.kind == "rater"}
    humans = [rater for name in labels.team if (rater := labels.human(name))]
    at_work = [rater for rater in humans if rater.name in scored_raters] or humans
    latest = labels.load_rows(labels.index.recent[-signs.LATEST_ITEMS :]) if labels.index else labels.load(None)
    items_of_slice = partial(item_attributes.latest_item_ids, labels.connection, labels.project.id, most=_SLICE_ITEMS)
    chooser = Chooser(
        humans, at_work, rows, doubts.find(rows, signs.odds_of_a_fall(latest.scored)), cache(items_of_slice)
    )
    loaded = Singles.of(latest.scored.source)
    if labels.index is None:
        return chooser.choose(loaded)
    indexed = _of_indexes.get(labels.digest, partial(_singles_in, labels.index, humans))
    pool = indexed.take(chooser.places_needed(indexed))
    unchanged = pool.take(~np.isin(pool.item_id, labels.changed))
    return chooser.choose(unchanged.joined(loaded.take(np.isin(loaded.item_id, labels.changed))))


def _singles_in(index: ItemIndex, humans: list[Rater]) -> Singles:
    rater_id = np.repeat(index.rater_ids, np.diff(index.rater_bounds)).astype(np.int64)
    by_human = np.isin(rater_id, [rater.id for rater in humans])
    row, rater_id = index.label_row[by_human], rater_id[by_human]
    is_alone = np.bincount(row, minlength=len(index.keys))[row] == 1
    _, time, item_id = index.keys[row[is_alone]].T
    return Singles.latest_first(item_id, rater_id[is_alone], time)


def _published(labels: ItemLabels) -> Iterator[ScoredSubject]:
    def subject(kind: Kind, names: tuple[str, ...], row: Verdict, score: Coefficient) -> ScoredSubject:
        return ScoredSubject(kind, names, window, row.status, score, row.threshold, row.items_to_settle)

    connection, question = labels.connection, labels.question
    for window in get_args(Window):
        for rater in published.rows(connection, question, RaterScores, window, ResultFilter("human")):
            yield subject("rater", (rater.rater,), rater, rater.kappa)
        for teams in published.rows(connection, question, TeamScores, window):
            if not teams.paradox:
                yield subject("team", (teams.a, teams.b), teams, teams.score)
        for each in published.rows(connection, question, SliceScores, window):
            if not each.paradox:
                yield subject("slice", Slice(each.attribute, each.value), each, each.score)


def page(labels: ItemLabels, choices: list[ChosenItem], after: Place, limit: int) -> list[tuple[Place, NextItem]]:
    """Return some of the chosen items, each with the place that the next page starts `after`."""
    start = after[0] if after else 0
    return [((place,), row) for place, row in enumerate(show(labels, choices[start : start + limit]), start + 1)]


def show(labels: ItemLabels, choices: list[ChosenItem]) -> list[NextItem]:
    """Return the chosen items with their names and reasons."""
    details = ids.items_by_id(labels.connection, [choice.item_id for choice in choices])
    return [
        NextItem(
            item=details[choice.item_id].name,
            reason=_reason(choice.doubt, choice.first_rater) if choice.doubt else messages.ROUTINE,
            raters=[rater.name for rater in choice.raters],
            first_rater=None if is_anonymous(choice.first_rater.name) else choice.first_rater.name,
            kind=choice.doubt.subject.kind if choice.doubt else None,
            subject=list(choice.doubt.subject.names) if choice.doubt else [],
            url=details[choice.item_id].url,
            text=details[choice.item_id].text,
        )
        for choice in choices
    ]


def _reason(doubt: Doubt, first_rater: Rater) -> str:
    if doubt.is_early_sign:
        return messages.early_sign(first_rater.shown)
    kind, names, window, status, score, threshold, n_items = doubt.subject
    about = messages.subject(kind, (first_rater.shown,) if kind == "rater" else names)
    if status == "insufficient" or score.value is None:
        return messages.not_judged(about, n_items or 1)
    return messages.in_doubt(about, status, score.value, threshold, n_items, recent=window == "recent")
