"""A project's overview as one file that needs nothing else, to send to a colleague."""

import base64
import hashlib
from collections.abc import Iterable

from markupsafe import Markup
from sqlalchemy import Connection

from kappawatch.dashboard import health, overview
from kappawatch.dashboard.links import Links
from kappawatch.dashboard.rendering import STATIC, STYLESHEETS, templates
from kappawatch.dashboard.visits import shown_names
from kappawatch.domain import clock
from kappawatch.scoring.queries.coverage import unjudged_questions
from kappawatch.store.projects import questions
from kappawatch.store.projects.projects import Project


def render(connection: Connection, project: Project, account: Iterable[str]) -> str:
    """Return the report's HTML, with names and scores but no item. `account` says how the files were read."""
    css = "".join((STATIC / name).read_text(encoding="utf-8") for name in STYLESHEETS)
    asked = sorted(questions.of_project(connection, project.id).values(), key=lambda each: bool(each.unsupported))
    return templates.get_template("report.html").render(
        css=Markup(css),
        css_digest=base64.b64encode(hashlib.sha256(css.encode()).digest()).decode(),
        project=project,
        overviews=[overview.load(connection, project, question, "all") for question in asked],
        alerts=health.of_project(connection, project).alerts,
        unjudged=unjudged_questions(connection, project.id),
        shown=shown_names(connection, project),
        links=Links(None),
        admin=False,
        account=list(account),
        now=clock.now(),
    )
