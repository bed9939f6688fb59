"""Final labels, the review queue and rulings."""

from functools import partial
from typing import Annotated

from fastapi import Depends, Path, Query, Response
from pydantic import Field

from kappawatch.api.access import CallerName, CurrentRuntime, ProjectToManage, ProjectToRead, project_router
from kappawatch.api.paging import Page, Pages, Paging, by_position
from kappawatch.api.query import OneQuestion
from kappawatch.api.routes.items import read_for
from kappawatch.consensus import job, lists, rulings
from kappawatch.consensus.lists import FinalRow
from kappawatch.consensus.rulings import ItemRuling, NewRuling, RulingBook
from kappawatch.domain import clock
from kappawatch.domain.fields import Name, Text
from kappawatch.domain.policy import Window
from kappawatch.runtime import Runtime
from kappawatch.scoring.queries.item_filters import ItemFilter, Where
from kappawatch.scoring.queries.item_labels import ItemLabels
from kappawatch.scoring.queries.listing import Listing
from kappawatch.store.consensus import fits
from kappawatch.store.projects import questions

router = project_router("final labels")

RulingId = Annotated[int, Path(ge=1, lt=2**63)]


class FinalPage(Page[FinalRow]):
    stale: bool = Field(description="Whether the consensus has yet to take in some changes. Rulings show at once.")


@router.get("/final", response_model=FinalPage)
def list_final_labels(
    runtime: CurrentRuntime,
    project: ProjectToRead,
    pages: Pages,
    question: OneQuestion = None,
    where: Where | None = None,
) -> object:
    """Each item's latest adjudication, else its gold, else the consensus, else its single label."""
    _prepare_consensus(runtime, project.id, pages)
    with read_for(pages, runtime, project, question) as labels:
        return _reply(pages, labels, lists.final(labels, ItemFilter(where=where).in_slice))


@router.get("/review", response_model=FinalPage)
def list_review_queue(
    runtime: CurrentRuntime,
    project: ProjectToRead,
    pages: Pages,
    only: Annotated[ItemFilter, Depends()],
    question: OneQuestion = None,
    window: Window = "all",
) -> object:
    """The disputed items that nobody has settled, the most doubtful first."""
    _prepare_consensus(runtime, project.id, pages)
    with read_for(pages, runtime, project, question) as labels:
        return _reply(pages, labels, lists.queue(labels, window, only))


def _prepare_consensus(runtime: Runtime, project_id: int, pages: Paging) -> None:
    """See to it that a program which has waited for fresh scores gets final labels that are as fresh."""
    if pages.format == "csv":
        job.prepare_download(runtime, project_id)
    elif not pages.after:  # a new fit would reorder the pages that follow
        job.prepare_read(runtime, project_id, as_new_as_scores=True)


def _reply(pages: Paging, labels: ItemLabels, listing: Listing) -> FinalPage | Response:
    stale = fits.is_stale(labels.connection, labels.project.id)
    reply = pages.reply(partial(lists.page, labels, listing), list(FinalRow.model_fields), stale=stale)
    if isinstance(reply, Response):
        return reply
    return FinalPage(results=reply.results, next=reply.next, stale=stale)


@router.post("/rulings", status_code=201)
def add_ruling(runtime: CurrentRuntime, project: ProjectToManage, ruler: CallerName, new: NewRuling) -> ItemRuling:
    """Settles an item, in the token's name. One that is settled already gets 409, unless `replaces` is given."""
    with runtime.database.write() as connection:
        return RulingBook.to_write(connection, project.id, new.question).add(new, ruler, clock.now())


@router.get("/rulings", response_model=Page[ItemRuling])
def list_rulings(
    runtime: CurrentRuntime,
    project: ProjectToRead,
    pages: Pages,
    question: OneQuestion = None,
    item: Name | None = None,
    category: Annotated[Text | None, Query(description="Only rulings that choose it.")] = None,
    with_note: bool = False,
) -> object:
    """The adjudications and reviewers' corrections in force, the latest first."""
    columns = list(ItemRuling.model_fields)
    with runtime.database.read() as connection:
        chosen = questions.choose(connection, project.id, question)
        if chosen is None:
            return pages.reply(by_position(list[ItemRuling]()), columns)
        book = RulingBook(connection, project.id, chosen)
        found = book.choosing(book.listed(item=item, with_note=with_note), category)
        return pages.reply(partial(book.page, found), columns)


@router.delete("/rulings/{ruling_id}", status_code=204)
def take_back_ruling(runtime: CurrentRuntime, project: ProjectToManage, ruling_id: RulingId) -> None:
    """Takes a ruling back. Its item returns to the queue, unless something else settles it."""
    with runtime.database.write() as connection:
        rulings.take_back(connection, project.id, ruling_id, clock.now())
