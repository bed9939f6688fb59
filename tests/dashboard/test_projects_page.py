import pytest
from sqlalchemy import event

from tests.dashboard.support import team, words

PATHS = ("/", "/pulse", "/api/v1/projects", "/metrics")


def add_projects(service, prefix, advance):
    """One of each kind: with a trend by its labels' times, with one from history, empty, and not scored yet."""
    service.post_labels(service.create_project(f"{prefix}-timed"), team())
    untimed = service.create_project(f"{prefix}-untimed")
    service.ok("PUT", f"{untimed}/questions/unused", {"scale": "nominal"})
    for part in ("a", "b"):
        labels = [{**each, "labeled_at": None} for each in team(n=30, prefix=part)]
        service.post_labels(untimed, labels)
        service.tick("recompute")
        advance(seconds=2)
    service.create_project(f"{prefix}-empty")
    service.post_labels(service.create_project(f"{prefix}-waiting"), [("1", "ana", "a")])


def count_statements(service, admin):
    statements = []

    def note(*_):
        statements.append(path)

    event.listen(service.runtime.database.engine, "before_cursor_execute", note)
    for path in PATHS:
        admin.get(path, headers=service.headers).raise_for_status()
    event.remove(service.runtime.database.engine, "before_cursor_execute", note)
    return {path: statements.count(path) for path in PATHS}


@pytest.mark.both_databases
def test_lists_of_projects_take_a_fixed_number_of_queries(service, admin, advance):
    add_projects(service, "first", advance)
    for_four = count_statements(service, admin)
    add_projects(service, "second", advance)
    add_projects(service, "third", advance)
    assert all(for_four.values())
    assert count_statements(service, admin) == for_four

    page = admin.read("/")
    assert page.count('<li id="project-') == 12
    assert page.count("plot-spark") == 6
    assert words(page).count("No verdict on unused") == 3


def test_the_lists_etag_changes_with_what_it_shows(service, admin):
    seen = [admin.read("/pulse")]
    project = service.create_project()
    seen.append(admin.read("/pulse"))
    service.post_labels(project, team())
    seen.append(admin.read("/pulse"))
    service.tick("recompute")
    seen.append(admin.read("/pulse"))
    assert len(set(seen)) == 4
    assert admin.read("/pulse") == seen[-1]
    assert seen[-1] in admin.read("/")
