"""Imports files for a server, which must keep answering meanwhile."""

import multiprocessing
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import TypeVar

from kappawatch.domain.errors import BusyError, KappawatchError, SetupError
from kappawatch.intake.imports import importer
from kappawatch.intake.imports.account import Imported
from kappawatch.intake.imports.contents import Upload
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from kappawatch.store.db.database import UNAVAILABLE

SMALL_BYTES = 64 * 2**10
_PACKED = (b"PK", b"PAR1", b"\xd0\xcf")  # their size says little, and native code reads them
_AT_ONCE = threading.BoundedSemaphore(2)  # each may take gigabytes
_ONE_SMALL_AT_ONCE = threading.Lock()  # more would share one core, and leave less of it to labels
_WAIT_SECONDS = 30

Outcome = TypeVar("Outcome")
Work = Callable[[Runtime, int, Upload], Outcome]  # takes the project's id; it must be able to be pickled


def receive(runtime: Runtime, project_id: int, upload: Upload) -> Imported:
    """Import the files, and return the account of it."""
    return run(_import, runtime, project_id, upload)


def run(work: Work[Outcome], runtime: Runtime, project_id: int, upload: Upload) -> Outcome:
    """Do work that reads the files, and return its outcome.

    Reading a large file would hold Python's global lock for seconds, so a process of its own does that.
    """
    size = sum(len(file.content) for file in upload.files)
    if size <= SMALL_BYTES and not any(file.content.startswith(_PACKED) for file in upload.files):
        with _ONE_SMALL_AT_ONCE:
            return work(runtime, project_id, upload)
    if not _AT_ONCE.acquire(timeout=_WAIT_SECONDS):
        raise BusyError("Other imports are running. Nothing was stored; send the files again later.")
    try:
        outcome = _in_child(work, runtime.settings, project_id, upload)
    finally:
        _AT_ONCE.release()
    if isinstance(outcome, KappawatchError):
        raise outcome
    return outcome


def _import(runtime: Runtime, project_id: int, upload: Upload) -> Imported:
    reading = importer.check(runtime.database, project_id, upload)
    return importer.store(runtime.database, project_id, upload, reading)


def _in_child(work: Work[Outcome], settings: Settings, project_id: int, upload: Upload) -> Outcome | KappawatchError:
    ours, theirs = multiprocessing.Pipe()
    child = multiprocessing.get_context("spawn").Process(target=_child, args=(theirs,), daemon=True)
    child.start()
    theirs.close()
    try:
        with ours:
            ours.send((work, settings, project_id, upload))
            outcome: Outcome | KappawatchError = ours.recv()
    except (EOFError, ConnectionError):
        return SetupError("The import stopped, perhaps for lack of memory. Send it again, or split the files.")
    finally:
        child.join()
    return outcome


def _child(pipe: "Connection[object, tuple[Work[object], Settings, int, Upload]]") -> None:
    importer.tune_process()
    work, settings, project_id, upload = pipe.recv()
    try:
        pipe.send(work(Runtime(settings), project_id, upload))
    except KappawatchError as error:
        pipe.send(error)
    except UNAVAILABLE:
        pipe.send(SetupError("The database is unavailable. Send the files again in a moment."))
