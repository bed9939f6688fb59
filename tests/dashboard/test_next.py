"""Where to add overlap, on the dashboard."""

import csv
import io

from tests.dashboard.support import words


def test_the_page_and_both_downloads_list_the_single_items_as_text(service, project, admin):
    assert "No item has only one label" in admin.read(f"{project}/next")
    shared = [(f"i{number}", rater, "ab"[number % 2]) for number in range(12) for rater in ("<b>ana", "ben")]
    service.score(project, [*shared, ("=1+1", "<b>ana", "a")])
    assert f'href="{project}/next?' in admin.read(project)
    assert "8 more shared items would tell" in words(admin.read(f"{project}/raters"))

    page = words(admin.read(f"{project}/next"))
    assert "Item =1+1 Labelled by <b>ana. Give it to ben." in page
    assert "<b>ana’s agreement with the others cannot be judged yet. That takes 8 more shared items." in page
    download = admin.read(f"{project}/next.csv")
    assert download == service.get(f"{project}/next", params={"format": "csv"}).text
    (row,) = csv.DictReader(io.StringIO(download.removeprefix("\ufeff")))
    assert row["item"] == "'=1+1"
    assert "ben" in row["raters"]
