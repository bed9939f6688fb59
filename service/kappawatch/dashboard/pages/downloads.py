"""Each list as CSV: all that its page's address asks for, with the columns that the API gives."""

from contextlib import AbstractContextManager
from functools import partial

from fastapi import Response

from kappawatch.alerting import views
from kappawatch.api.access import PROJECT
from kappawatch.api.lanes import DOWNLOAD_TURN
from kappawatch.api.paging import by_position, whole_csv
from kappawatch.api.spreadsheet import csv_reply, flat_csv_reply
from kappawatch.consensus import job, lists, settled
from kappawatch.consensus.lists import FinalRow
from kappawatch.consensus.rulings import ItemRuling, RulingBook
from kappawatch.dashboard.access import page_router
from kappawatch.dashboard.list_views import AskedView
from kappawatch.dashboard.pages.items import asked_filter
from kappawatch.dashboard.visits import InProject, OnQuestion, QuestionVisit
from kappawatch.domain import clock
from kappawatch.domain.events import EXPORT_COLUMNS
from kappawatch.domain.fields import Name, Text
from kappawatch.scoring.queries import item_labels, items, published
from kappawatch.scoring.queries.item_labels import ItemLabels
from kappawatch.scoring.queries.published_pairs import PublishedPairs
from kappawatch.scoring.results import Category, RaterScores
from kappawatch.scoring.subset_results import SliceScores, TeamScores
from kappawatch.store import alerts
from kappawatch.store.labels import exports
from kappawatch.store.labels.current_labels import LabelFilter
from kappawatch.store.projects import questions
from kappawatch.store.results.lists import ResultFilter

router = page_router(prefix=PROJECT)
router.dependencies.append(DOWNLOAD_TURN)

_ALL = 2**31 - 1


@router.get("/labels.csv")
def download_labels(visit: InProject) -> Response:
    with visit.runtime.database.read() as connection:
        asked = list(questions.of_project(connection, visit.project.id).values())
        rows = exports.rows(connection, visit.project.id, asked, LabelFilter(None, None, False))
        return csv_reply("labels", EXPORT_COLUMNS, rows)


@router.get("/raters.csv")
def download_raters(visit: OnQuestion, view: AskedView) -> Response:
    return whole_csv("raters", by_position(view.raters(_published(visit, RaterScores), visit.shown)))


@router.get("/categories.csv")
def download_categories(visit: OnQuestion, view: AskedView) -> Response:
    return whole_csv("categories", by_position(view.categories(_published(visit, Category))))


@router.get("/pairs.csv")
def download_pairs(visit: OnQuestion, view: AskedView) -> Response:
    with visit.runtime.database.read() as connection:
        rows, _ = view.pairs(PublishedPairs(connection, visit.question), visit.shown)
    return whole_csv("pairs", by_position(rows))


@router.get("/slices.csv")
def download_slices(visit: OnQuestion, attribute: Name | None = None) -> Response:
    return whole_csv("slices", by_position(_published(visit, SliceScores, ResultFilter(name=attribute))))


@router.get("/teams.csv")
def download_teams(visit: OnQuestion) -> Response:
    return whole_csv("teams", by_position(_published(visit, TeamScores)))


@router.get("/items.csv")
def download_items(visit: OnQuestion) -> Response:
    _, only = asked_filter(visit)
    with _reading(visit) as labels:
        return whole_csv("items", partial(settled.page, labels, items.disagreements(labels, visit.window, only)))


@router.get("/review.csv")
def download_queue(visit: OnQuestion) -> Response:
    _, only = asked_filter(visit)
    job.prepare_download(visit.runtime, visit.project.id)
    with _reading(visit) as labels:
        queue = lists.queue(labels, visit.window, only)
        return whole_csv("review", partial(lists.page, labels, queue), list(FinalRow.model_fields))


@router.get("/rulings.csv")
def download_rulings(visit: OnQuestion, category: Text | None = None, with_note: bool = False) -> Response:
    columns = list(ItemRuling.model_fields)
    if visit.question is None:
        return csv_reply("rulings", columns, [])
    with visit.runtime.database.read() as connection:
        book = RulingBook(connection, visit.project.id, visit.question)
        found = book.choosing(book.listed(with_note=with_note), category)
        return whole_csv("rulings", partial(book.page, found), columns)


@router.get("/alerts.csv")
def download_alerts(visit: InProject) -> Response:
    public_url, now = visit.runtime.public_url(), clock.now()
    with visit.runtime.database.read() as connection:
        found = alerts.page(connection, visit.project.id, resolved=None, before=None, limit=_ALL)
    return flat_csv_reply("alerts", (views.view(alert, public_url, now).model_dump(mode="json") for alert in found))


def _published(
    visit: QuestionVisit, model: type[published.Row], only: ResultFilter | None = None
) -> list[published.Row]:
    with visit.runtime.database.read() as connection:
        return published.rows(connection, visit.question, model, visit.window, only)


def _reading(visit: QuestionVisit) -> AbstractContextManager[ItemLabels]:
    """Return the question's labels. A download has waited for its own turn, and takes none from the pages."""
    return item_labels.reading(visit.runtime, visit.project, visit.links.question, None)
