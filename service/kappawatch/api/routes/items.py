"""Queries that read the labels themselves: comparisons, disagreements and majorities."""

from contextlib import AbstractContextManager
from functools import partial
from typing import Annotated

from fastapi import Depends
from sqlalchemy import Connection

from kappawatch.api.access import CurrentRuntime, ProjectToRead, project_router
from kappawatch.api.paging import Page, Pages, Paging
from kappawatch.api.query import OneQuestion
from kappawatch.domain.fields import Name
from kappawatch.domain.policy import Window
from kappawatch.runtime import Runtime
from kappawatch.scoring.labels.loading import load_labels
from kappawatch.scoring.queries import comparison, items
from kappawatch.scoring.queries.items import Item, ItemFilter
from kappawatch.scoring.results import RaterComparison
from kappawatch.store.projects import questions

router = project_router("items")


@router.get("/comparison")
def get_comparison(
    runtime: CurrentRuntime, project: ProjectToRead, a: Name, b: Name, question: OneQuestion = None
) -> RaterComparison:
    """Any two raters, be they human, model or gold, with `a` as the truth."""
    with runtime.costly_read() as connection:
        labels = load_labels(connection, project, questions.choose(connection, project.id, question))
        return comparison.compare(labels, a, b)


@router.get("/disagreements", response_model=Page[Item])
def list_disagreements(
    runtime: CurrentRuntime,
    project: ProjectToRead,
    pages: Pages,
    only: Annotated[ItemFilter, Depends()],
    question: OneQuestion = None,
    window: Window = "all",
) -> object:
    """Items with everyone's label, the most disputed first."""
    with _read_for(runtime, pages) as connection:
        labels = load_labels(connection, project, questions.choose(connection, project.id, question))
        return pages.reply(partial(items.disagreements(labels, window, only).page, connection))


@router.get("/majority", response_model=Page[Item])
def list_majority(
    runtime: CurrentRuntime, project: ProjectToRead, pages: Pages, question: OneQuestion = None
) -> object:
    """Every item's majority label with its support. A tie is shown as a tie."""
    with _read_for(runtime, pages) as connection:
        listing = items.majority(connection, project, questions.choose(connection, project.id, question))
        return pages.reply(partial(listing.page, connection))


def _read_for(runtime: Runtime, pages: Paging) -> AbstractContextManager[Connection]:
    """Return a snapshot for a list. A download has had to wait for its own turn, and takes none from the pages."""
    return runtime.database.read() if pages.format == "csv" else runtime.costly_read()
