"""Queries that read the labels themselves: comparisons, disagreements, majorities and where to add overlap."""

from contextlib import AbstractContextManager
from functools import partial
from typing import Annotated

from fastapi import Depends

from kappawatch.api.access import CurrentRuntime, ProjectToRead, project_router
from kappawatch.api.paging import Page, Pages, Paging
from kappawatch.api.query import OneQuestion
from kappawatch.consensus import settled
from kappawatch.consensus.settled import ItemWithRuling
from kappawatch.domain.fields import Name
from kappawatch.domain.policy import Window
from kappawatch.runtime import COSTLY_WAIT_SECONDS, Runtime
from kappawatch.scoring.queries import comparison, item_labels, items, next_items
from kappawatch.scoring.queries.item_filters import ItemFilter, Where
from kappawatch.scoring.queries.item_labels import ItemLabels
from kappawatch.scoring.queries.next_items import NextItem
from kappawatch.scoring.results import RaterComparison
from kappawatch.store.projects.projects import Project

router = project_router("items")


@router.get("/comparison")
def get_comparison(
    runtime: CurrentRuntime, project: ProjectToRead, a: Name, b: Name, question: OneQuestion = None
) -> RaterComparison:
    """Any two raters, be they human, model or gold, with `a` as the truth."""
    with item_labels.reading(runtime, project, question, COSTLY_WAIT_SECONDS) as labels:
        return comparison.compare(labels, a, b)


@router.get("/disagreements", response_model=Page[ItemWithRuling])
def list_disagreements(
    runtime: CurrentRuntime,
    project: ProjectToRead,
    pages: Pages,
    only: Annotated[ItemFilter, Depends()],
    question: OneQuestion = None,
    window: Window = "all",
) -> object:
    """Items with everyone's label, the most disputed first."""
    with read_for(pages, runtime, project, question) as labels:
        return pages.reply(partial(settled.page, labels, items.disagreements(labels, window, only)))


@router.get("/majority", response_model=Page[ItemWithRuling])
def list_majority(
    runtime: CurrentRuntime,
    project: ProjectToRead,
    pages: Pages,
    question: OneQuestion = None,
    where: Where | None = None,
) -> object:
    """Every item's majority label with its support. A tie is shown as a tie, and a ruling beside it."""
    with read_for(pages, runtime, project, question) as labels:
        listing = items.majority(labels, ItemFilter(where=where).in_slice)
        return pages.reply(partial(settled.page, labels, listing, whole=True))


@router.get("/next", response_model=Page[NextItem])
def list_next(runtime: CurrentRuntime, project: ProjectToRead, pages: Pages, question: OneQuestion = None) -> object:
    """Up to 1,000 single-rated items that are worth a second label. Work from the top, and stop anywhere."""
    with read_for(pages, runtime, project, question) as labels:
        return pages.reply(partial(next_items.page, labels, next_items.choose(labels)))


def read_for(
    pages: Paging, runtime: Runtime, project: Project, question: str | None
) -> AbstractContextManager[ItemLabels]:
    """Return the labels for a list. A download has had to wait for its own turn, and takes none from the pages."""
    return item_labels.reading(runtime, project, question, None if pages.is_download else COSTLY_WAIT_SECONDS)
