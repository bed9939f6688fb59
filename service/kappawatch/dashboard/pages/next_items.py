"""Where to add overlap: the single-rated items that are worth a second label."""

from fastapi import Response

from kappawatch.api.access import PROJECT
from kappawatch.api.spreadsheet import flat_csv_reply
from kappawatch.dashboard.access import page_router
from kappawatch.dashboard.pages.items import ListPart, Start, reading
from kappawatch.dashboard.visits import OnQuestion
from kappawatch.scoring.queries import next_items

router = page_router(prefix=PROJECT)

_ITEMS = 50


@router.get("/next")
def next_page(visit: OnQuestion, start: Start = 0) -> Response:
    with reading(visit) as labels:
        choices = next_items.choose(labels)
        rows = next_items.show(labels, choices[start : start + _ITEMS])
    return visit.page("next.html", rows=rows, part=ListPart(start, _ITEMS, len(choices)))


@router.get("/next.csv")
def download_next(visit: OnQuestion) -> Response:
    with reading(visit) as labels:
        rows = next_items.show(labels, next_items.choose(labels))
    return flat_csv_reply("next", (row.model_dump(mode="json") for row in rows))
