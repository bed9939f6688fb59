"""Markers: dated notes, such as "guideline v2"."""

from kappawatch.api.access import CallerName, CurrentRuntime, ProjectToManage, ProjectToRead, project_router
from kappawatch.api.bodies import MarkerChanges, NewMarker
from kappawatch.api.paging import Page, Pages, RowId, by_position
from kappawatch.api.query import OneQuestion
from kappawatch.domain import clock
from kappawatch.scoring.queries import published
from kappawatch.scoring.results import MarkerScores
from kappawatch.store.projects import markers, questions
from kappawatch.store.projects.markers import Marker

router = project_router("markers")


@router.post("/markers", status_code=201)
def add_marker(runtime: CurrentRuntime, project: ProjectToManage, by: CallerName, new: NewMarker) -> Marker:
    with runtime.database.write() as connection:
        return markers.add(
            connection, project.id, new.note, new.at or clock.now(), starts_scoring=new.starts_scoring, by=by
        )


@router.get("/markers", response_model=Page[MarkerScores])
def list_markers(runtime: CurrentRuntime, project: ProjectToRead, pages: Pages, question: OneQuestion = None) -> object:
    """Oldest first, with the scores before and after each of the latest 20."""
    with runtime.database.read() as connection:
        found = published.marker_scores(connection, project, questions.choose(connection, project.id, question))
    return pages.reply(by_position(found))


@router.put("/markers/{marker_id}")
def change_marker(
    runtime: CurrentRuntime, project: ProjectToManage, by: CallerName, marker_id: RowId, changes: MarkerChanges
) -> Marker:
    with runtime.database.write() as connection:
        return markers.set_start(connection, project.id, marker_id, starts_scoring=changes.starts_scoring, by=by)


@router.delete("/markers/{marker_id}", status_code=204)
def delete_marker(runtime: CurrentRuntime, project: ProjectToManage, marker_id: RowId) -> None:
    with runtime.database.write() as connection:
        markers.remove(connection, project.id, marker_id)
