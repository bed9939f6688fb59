"""Copies a SQLite database out and back in, while the service goes on using it."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import update

from kappawatch.domain.errors import ConflictError, InvalidInputError, SetupError
from kappawatch.store.db import schema
from kappawatch.store.db.database import Database
from kappawatch.store.db.tables.labeling import projects
from kappawatch.store.db.tables.scoring import recomputes

_LOCK_WAIT_SECONDS = 60
_REVISIONS_AHEAD = 1_000_000  # more than can be written while a backup is restored


def write(live: Path, target: Path) -> None:
    """Write one consistent copy. The target appears only once it is whole, and holds no trace of deleted rows."""
    if target.exists():
        raise ConflictError(f"{target} exists. Give the name of a new file.")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".kappawatch-") as folder:
            draft = Path(folder) / "backup"
            draft.touch(mode=0o600)
            with closing(_open(live, "rw")) as source:
                source.execute("VACUUM INTO ?", [str(draft)])
            draft.rename(target)
    except (OSError, sqlite3.Error) as error:
        raise SetupError(f"Cannot write {target}: {getattr(error, 'strerror', error)}.") from None


def restore(backup: Path, live: Path, revision: int) -> None:
    """Replace the live database in one transaction, once the backup has been checked and brought up to date.

    `revision` is the highest in the live database.
    """
    with tempfile.TemporaryDirectory(dir=live.parent, prefix=".kappawatch-") as folder:
        draft = Path(folder) / "restored"
        try:
            _copy(backup, "ro", draft)
            with closing(_open(draft, "rw")) as copy:
                copy.execute("SELECT version_num FROM alembic_version, projects LIMIT 1")
                if (verdict := copy.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                    raise sqlite3.DatabaseError(verdict)
        except sqlite3.Error as error:
            raise InvalidInputError(f"Nothing was restored: {backup} cannot be read as a backup ({error}).") from None
        with closing(Database(f"sqlite:///{draft}")) as database:
            schema.migrate(database)
            # So that a recompute of the replaced labels cannot publish, and every project is scored again.
            with database.write() as connection:
                connection.execute(update(recomputes).values(revision=revision + _REVISIONS_AHEAD, retry_at=None))
                connection.execute(update(projects).values(revision=revision + _REVISIONS_AHEAD + 1))
        try:
            _copy(draft, "rw", live)
        except sqlite3.Error as error:
            raise _cannot_replace(live, error) from None


def highest_revision(live: Path) -> int | None:
    """Return the highest revision of any project, or None if there is no project.

    This reads any schema, since a restore is the way back from an upgrade.
    """
    try:
        with closing(_open(live, "rw")) as connection:
            if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'projects'").fetchone():
                return None
            highest: int | None = connection.execute("SELECT max(revision) FROM projects").fetchone()[0]
    except sqlite3.Error as error:
        raise _cannot_replace(live, error) from None
    return highest


def _cannot_replace(live: Path, error: sqlite3.Error) -> SetupError:
    return SetupError(
        f"Nothing was restored: cannot use {live} ({error}). If it is damaged, stop the service, move it away with its "
        "-wal and -shm files, and restore again."
    )


def _copy(source: Path, mode: str, target: Path) -> None:
    with closing(_open(source, mode)) as reading, closing(_open(target, "rwc")) as writing:
        reading.backup(writing)


def _open(path: Path, mode: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode={mode}", _LOCK_WAIT_SECONDS, uri=True)
