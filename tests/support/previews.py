"""Rows for the tables of previews, without a dashboard."""

from kappawatch.files.options import ReadOptions
from kappawatch.files.tables import InputFile
from kappawatch.intake.imports.previewing import Previews
from kappawatch.store.imports import remembered


def hold_and_remember(runtime, project_id, session_id, column):
    """Leaves an open preview of a file with this column, and a remembered mapping that leaves the column out."""
    file = InputFile("waiting.csv", f"id,ana,ben,{column}\n1,a,b,a\n".encode())
    Previews(runtime, project_id, session_id).start([file], None, None)
    flags = ReadOptions(ignore=[column]).model_dump(exclude_defaults=True)
    with runtime.database.write() as connection:
        remembered.put(connection, project_id, "a shape", flags, None)
