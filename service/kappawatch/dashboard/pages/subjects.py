"""The pages of raters, pairs and categories."""

from dataclasses import replace
from typing import Annotated

from fastapi import Query, Response
from sqlalchemy import Connection

from kappawatch.api.access import PROJECT
from kappawatch.consensus import settled
from kappawatch.dashboard import heat_map, matrices, overview, trends
from kappawatch.dashboard.access import page_router
from kappawatch.dashboard.list_views import AskedView
from kappawatch.dashboard.pages.items import ListPart, Start, reading
from kappawatch.dashboard.visits import OnQuestion, QuestionVisit
from kappawatch.domain.errors import NotFoundError
from kappawatch.domain.fields import Name, Text
from kappawatch.domain.policy import SubjectKind, Window
from kappawatch.scoring.messages.team import worse_first
from kappawatch.scoring.queries import comparison, items, published
from kappawatch.scoring.queries.item_filters import ItemFilter
from kappawatch.scoring.queries.item_labels import ItemLabels
from kappawatch.scoring.queries.matrices import chosen_instead
from kappawatch.scoring.queries.published_pairs import PublishedPairs
from kappawatch.scoring.results import Category, Flag, Pair, RaterScores
from kappawatch.store.projects import markers
from kappawatch.store.results.lists import ResultFilter

router = page_router(prefix=PROJECT)

_ROWS = 200
_RATERS_MAPPED = 200
_ALL_PAIRS_MAPPED = 1_300  # with more, the map starts small and links to the whole
_PAIRS_LISTED = 25
_ITEMS_SHOWN = 5


@router.get("/raters")
def raters_page(visit: OnQuestion, view: AskedView, start: Start = 0) -> Response:
    with visit.runtime.database.read() as connection:
        raters = worse_first(published.rows(connection, visit.question, RaterScores, visit.window))
    found = view.raters(raters, visit.shown)
    part = ListPart(start, _ROWS, len(found))
    return visit.page("raters.html", view=view, rows=found[start : start + _ROWS], everyone=raters, part=part)


@router.get("/categories")
def categories_page(visit: OnQuestion, view: AskedView, start: Start = 0) -> Response:
    with visit.runtime.database.read() as connection:
        found = view.categories(published.rows(connection, visit.question, Category, visit.window))
    return visit.page(
        "categories.html", view=view, rows=found[start : start + _ROWS], part=ListPart(start, _ROWS, len(found))
    )


@router.get("/pairs")
def pairs_page(visit: OnQuestion, view: AskedView, start: Start = 0, whole_map: bool = False) -> Response:
    with visit.runtime.database.read() as connection:
        raters = published.rows(connection, visit.question, RaterScores)
        pairs = PublishedPairs(connection, visit.question)
        most_pairs = len(pairs) if whole_map or len(pairs) <= _ALL_PAIRS_MAPPED else heat_map.FEW_PAIRS
        mapped = heat_map.build(raters, pairs, _RATERS_MAPPED, most_pairs)
        rows, n_matching = view.pairs(pairs, visit.shown, start, _PAIRS_LISTED)
    return visit.page(
        "pairs.html",
        heat_map=mapped,
        has_larger_map=most_pairs < len(pairs) and mapped.n_left_out and len(mapped.raters) < _RATERS_MAPPED,
        policy=overview.policy_of(visit.project, visit.question),
        scored_raters={row.rater for row in raters} & visit.shown.keys(),
        rows=rows,
        view=view,
        n_pairs=len(pairs),
        part=ListPart(start, _PAIRS_LISTED, n_matching),
    )


@router.get("/pair")
def pair_page(visit: OnQuestion, a: Name, b: Name) -> Response:
    """Show two raters over all their labels, in either window: they share too few recent items."""
    with reading(visit) as labels:
        connection = labels.connection
        found = comparison.compare(labels, a, b)
        raters = [row for name in (a, b) for row in _rater_rows(connection, visit, name, "all")]
        preview = _preview(labels, "all", ItemFilter(a=a, b=b))
        matrix = matrices.of_pair(labels, found)
        flags_of_a = published.rows(connection, visit.question, Flag, only=ResultFilter("pair", a))
    flags = [flag for flag in flags_of_a if b in flag.subject]
    links = replace(visit.links, window="all")
    return visit.page(
        "pair.html",
        pair=found,
        matrix=matrix,
        raters=raters,
        flags=flags,
        links=links,
        tab_links=visit.links,
        **preview,
    )


@router.get("/rater")
def rater_page(visit: OnQuestion, name: Annotated[Name, Query(alias="rater")]) -> Response:
    question, window = visit.question, visit.window
    with reading(visit) as labels:
        connection = labels.connection
        found = _rater_rows(connection, visit, name, window)
        if not found:
            raise NotFoundError(f'The scores of this question hold no rater "{name}".')
        kind: SubjectKind = "model" if found[0].role == "model" else "rater"
        neglect = published.rows(connection, question, Flag, window, ResultFilter("neglect", name))
        context = _preview(labels, window, ItemFilter(rater=name, outvoted=True)) | {
            "matrix": matrices.of_rater(labels, window, name),
            "gold_matrix": matrices.of_rater(labels, window, name, against_gold=True) if found[0].gold else None,
            "flags": published.rows(connection, question, Flag, window, ResultFilter(kind, name)),
            "neglect": [flag for flag in neglect if flag.subject[0] == name],  # a category may have their name
            "pairs": published.rows(connection, question, Pair, only=ResultFilter(name=name), limit=_PAIRS_LISTED // 2),
            "trend": trends.of_subject(connection, question, window, kind, name),
            "markers": markers.of_project(connection, visit.project.id),
            "stored": labels.team[name],
        }
    return visit.page("rater.html", rater=found[0], **context)


@router.get("/category")
def category_page(visit: OnQuestion, name: Annotated[Text, Query(alias="category")]) -> Response:
    question, window, own = visit.question, visit.window, ResultFilter("category", name)
    with reading(visit) as labels:
        connection = labels.connection
        found = published.rows(connection, question, Category, window, own)
        if not found:
            raise NotFoundError(f'The scores of this question hold no category "{name}".')
        context = _preview(labels, window, ItemFilter(category=name)) | {
            "matrix": matrices.of_category(labels, window, name),
            "instead": chosen_instead(labels, window, name),
            "flags": published.rows(connection, question, Flag, window, own),
            "trend": trends.of_subject(connection, question, window, "category", name),
            "markers": markers.of_project(connection, visit.project.id),
        }
    return visit.page("category.html", category=found[0], **context)


def _rater_rows(connection: Connection, visit: QuestionVisit, name: str, window: Window) -> list[RaterScores]:
    return published.rows(connection, visit.question, RaterScores, window, ResultFilter(name=name))


def _preview(labels: ItemLabels, window: Window, only: ItemFilter) -> dict[str, object]:
    listing = items.disagreements(labels, window, only)
    first = [item for _, item in settled.page(labels, listing, (), _ITEMS_SHOWN)]
    return {"items": first, "n_disputed": len(listing), "only": only}
