"""Backing up and restoring, as docs/operations.md describes them."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from typer.testing import CliRunner

from kappawatch.cli.main import app
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from kappawatch.scoring import publishing
from kappawatch.store.db import schema, transactions
from kappawatch.store.projects import erasure
from tests.support.captures import answers, everything_stored
from tests.support.data import from_table
from tests.support.service import ADMIN_TOKEN, Service

LABELS = from_table([[40, 5], [5, 40]])


@pytest.fixture
def command(monkeypatch, database_url):
    """Runs a command, and gives the error that it ends with."""
    monkeypatch.setenv("KAPPAWATCH_DATABASE_URL", database_url)
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments))).exception


def signs_its_test_message(settings, channel):
    runtime = Runtime(settings)
    schema.prepare(runtime.database)
    restored = Service(runtime)
    try:
        return restored.ok("POST", f"{channel}/test")["state"] == "delivered"
    finally:
        restored.stop()
        runtime.database.close()


def test_a_backup_under_load_is_one_snapshot_that_a_running_service_goes_back_to(
    service, project, processes, database_url
):
    processes.set(database_url=database_url)
    batches = count()

    def post():
        number = next(batches)
        service.post_labels(project, [(f"{number}-{item}", "ana", "a") for item in range(50)])
        return number + 1

    before = post()
    with ThreadPoolExecutor() as pool:
        backup = pool.submit(processes.run, "backup", "copy.sqlite3")
        while not backup.done():
            post()
    assert backup.result().returncode == 0, backup.result().stderr
    assert (processes.folder / "copy.sqlite3").stat().st_mode & 0o077 == 0
    after = post()
    assert processes.run("restore", "copy.sqlite3", "--replace").returncode == 0
    found = answers(service, project, "label")
    assert before <= len(found) // 50 < after
    assert set(found) == {f"{number}-{item}/ana" for number in range(len(found) // 50) for item in range(50)}
    assert service.score(project, [("later", "ana", "a")])["n_labels"] == len(found) + 1


def test_on_a_new_machine_channels_work_only_with_the_old_secret_key(
    service, project, receiver, command, monkeypatch, tmp_path
):
    channel = receiver.subscribe(service, project)
    assert command("backup", tmp_path / "copy") is None
    monkeypatch.delenv("KAPPAWATCH_DATABASE_URL")
    monkeypatch.setenv("KAPPAWATCH_DATA_FOLDER", str(tmp_path / "new"))
    assert "nothing to back up" in str(command("backup", tmp_path / "empty"))
    assert command("restore", tmp_path / "copy") is None
    assert not signs_its_test_message(Settings(admin_token=ADMIN_TOKEN), channel)
    shutil.copy(tmp_path / "data/secret.key", tmp_path / "new")
    assert signs_its_test_message(Settings(admin_token=ADMIN_TOKEN), channel)
    assert len(receiver.notifications()) == 1


def test_a_recompute_of_the_replaced_labels_publishes_nothing(service, project, command, monkeypatch, tmp_path):
    service.score(project, LABELS)
    command("backup", tmp_path / "copy")
    service.post_labels(project, [("later", "ana", "a")])
    prepare = publishing.prepare
    with monkeypatch.context() as patch:
        patch.setattr(
            publishing, "prepare", lambda *given: command("restore", tmp_path / "copy", "--replace") or prepare(*given)
        )
        service.tick("recompute")
    assert service.score(project)["n_labels"] == len(LABELS)


def test_neither_command_destroys_anything_by_mistake(service, project, runtime, command, tmp_path):
    service.score(project, LABELS)
    copy, bad = tmp_path / "copy", tmp_path / "bad"
    command("backup", copy)
    before = everything_stored(runtime)
    assert "exists" in str(command("backup", copy))
    assert "Cannot write" in str(command("backup", tmp_path / "absent/copy"))
    assert "--replace" in str(command("restore", copy))
    for content in (b"", b"item,rater,value\n" * 100, copy.read_bytes()[:100_000]):
        bad.write_bytes(content)
        assert "Nothing was restored" in str(command("restore", bad, "--replace"))
    assert everything_stored(runtime) == before


def test_a_restore_is_the_way_back_from_an_upgrade(service, project, runtime, command, tmp_path):
    service.score(project, LABELS)
    command("backup", tmp_path / "copy")
    with runtime.database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    assert command("restore", tmp_path / "copy", "--replace") is None
    schema.prepare(runtime.database)
    assert service.score(project)["n_labels"] == len(LABELS)


def test_a_damaged_database_is_named_and_left_as_it_is(command, processes, monkeypatch, tmp_path):
    command("backup", tmp_path / "copy")
    damaged = tmp_path / "damaged.sqlite3"
    damaged.write_bytes(b"x" * 10_000)
    monkeypatch.setenv("KAPPAWATCH_DATABASE_URL", f"sqlite:///{damaged}")
    assert "move it away" in str(command("restore", tmp_path / "copy", "--replace"))
    processes.set(database_url=f"sqlite:///{damaged}")
    assert processes.run("token").stderr == "Error: cannot use the database: file is not a database\n"
    assert damaged.read_bytes() == b"x" * 10_000


@pytest.mark.parametrize("engine", ["postgresql"])
def test_pg_dump_and_pg_restore_keep_every_row(
    service, project, runtime, receiver, postgres, database_url, command, tmp_path
):
    channel = receiver.subscribe(service, project)
    service.score(project, LABELS)
    assert "pg_dump" in str(command("backup", tmp_path / "copy"))
    new = postgres.url(postgres.new_database())
    subprocess.run(
        [postgres.programs / "pg_dump", "--format=custom", f"--file={tmp_path}/dump", database_url], check=True
    )
    options = ["--single-transaction", "--no-owner", f"--dbname={new}"]
    subprocess.run([postgres.programs / "pg_restore", *options, tmp_path / "dump"], check=True)
    settings = Settings(database_url=new, admin_token=ADMIN_TOKEN)
    restored = Runtime(settings)
    assert everything_stored(restored) == everything_stored(runtime)
    restored.database.close()
    assert signs_its_test_message(settings, channel)


@pytest.mark.parametrize(
    ("removed", "module"), [("", transactions), ("/raters/ana", erasure)], ids=["project", "rater"]
)
def test_a_removal_that_is_under_way_spares_what_a_restore_brings_back(
    service, project, command, monkeypatch, tmp_path, removed, module
):
    service.post_labels(project, LABELS)
    before = answers(service, project, "label")
    command("backup", tmp_path / "copy")
    turn, turns = module.short_transaction, count()

    def restored_meanwhile(*given):
        if next(turns) == 1:
            assert command("restore", tmp_path / "copy", "--replace") is None
        return turn(*given)

    monkeypatch.setattr(transactions, "ROWS", 20)
    monkeypatch.setattr(module, "short_transaction", restored_meanwhile)
    service.ok("DELETE", project + removed)
    service.tick("delete")
    assert answers(service, project, "label") == before
