"""A project's overview as one file that needs nothing else, to send to a colleague or to print."""

import base64
import hashlib
from collections.abc import Iterable
from math import comb

from fastapi import Response
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from kappawatch.dashboard import heat_map, overview, trends
from kappawatch.dashboard.links import Links
from kappawatch.dashboard.overview import Overview
from kappawatch.dashboard.rendering import STATIC, STYLESHEETS, templates
from kappawatch.domain import clock
from kappawatch.reporting import contents
from kappawatch.reporting.contents import Chapter, ReportContents
from kappawatch.reporting.options import ReportOptions
from kappawatch.runtime import Runtime
from kappawatch.scoring.queries.item_filters import ItemFilter
from kappawatch.store.projects.projects import Project

_RATERS_MAPPED = 40  # so many fit across A4
_HEADERS = {  # the page states the rest of its policy itself, since it is also read as a file
    "Content-Security-Policy": "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def reply(runtime: Runtime, project: Project, options: ReportOptions, *, as_download: bool = False) -> Response:
    """Return the report of a live project."""
    with contents.reading(runtime, project, options) as found:
        page = render(found)
    name = "report.html" if options.anonymise else f"{project.slug}-report.html"
    disposition = f'{"attachment" if as_download else "inline"}; filename="{name}"'
    return HTMLResponse(page, headers=_HEADERS | {"Content-Disposition": disposition})


def render(found: ReportContents, account: Iterable[str] = ()) -> bytes:
    """Return the report's HTML. In a report of files, `account` says how they were read."""
    css = "".join((STATIC / name).read_text(encoding="utf-8") for name in (*STYLESHEETS, "report.css"))
    page = templates.get_template("report.html").render(
        css=Markup(css),
        css_digest=base64.b64encode(hashlib.sha256(css.encode()).digest()).decode(),
        report=found,
        overviews=[_overview(found, chapter) for chapter in found.chapters],
        unjudged=found.unjudged,
        shown=found.shown,
        links=Links(None),
        unfiltered=ItemFilter(),
        manages=False,
        account=list(account),
        now=clock.now(),
    )
    return page.encode(errors="replace")


def _overview(found: ReportContents, chapter: Chapter) -> Overview:
    if chapter.periods is None:
        trend = trends.of_project(found.connection, chapter.question, "all")
    else:
        trend = trends.of_periods(chapter.periods)
    return Overview(
        scores=chapter.scores,
        flags=[flag for flag in chapter.flags if flag.kind == "project"],
        policy=overview.policy_of(found.project, chapter.question),
        raters=chapter.raters,
        categories=overview.flagged_first(chapter.categories),
        confusions=chapter.confusions[: overview.CONFUSIONS_SHOWN],
        slices=chapter.slices,
        teams=chapter.teams,
        heat_map=heat_map.build(chapter.raters, chapter.pairs, _RATERS_MAPPED, comb(_RATERS_MAPPED, 2)),
        n_pairs=len(chapter.pairs),
        trend=trend,
        markers=chapter.markers,
    )
