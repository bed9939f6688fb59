"""What a user meets before the service runs: the Makefile, an old Python or SQLite, and the image's recipe."""

import re
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from kappawatch.domain.errors import SetupError
from kappawatch.store.db.database import Database

ROOT = Path(__file__).parents[2]


@pytest.fixture
def checkout(tmp_path):
    for name in ("Makefile", "tests/label_studio.mk", "pyproject.toml", "requirements.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    return tmp_path


def altered_python(path, code):
    """Write a program that is this Python, after it has run the code."""
    path.parent.mkdir(parents=True, exist_ok=True)
    (path.parent / "sitecustomize.py").write_text(f"import sys\n{code}\n")
    path.write_text(f'#!/bin/sh\nPYTHONPATH="{path.parent}" exec "{sys.executable}" "$@"\n')
    path.chmod(0o755)
    return path


def make_run(checkout, python):
    """Return the error of a `make run` that must fail."""
    command = ["make", "run", f"PYTHON={python}", "INSTALL=false"]  # a test installs nothing
    made = subprocess.run(command, cwd=checkout, capture_output=True, text=True, timeout=60)
    assert made.returncode != 0
    return made.stderr


def test_make_run_names_an_old_python_and_leaves_no_environment(checkout):
    python = altered_python(checkout / "old" / "python3", "sys.version_info = (3, 9, 18)")
    assert "needs Python 3.11 or newer, and this is 3.9" in make_run(checkout, python)
    assert not (checkout / ".venv").exists()


def test_make_run_leaves_no_environment_without_pip(checkout):
    """As on Debian without python3-venv, where the failure comes after `.venv/bin/python` exists."""
    no_pip = "import venv\nvenv.EnvBuilder._setup_pip = lambda *_: sys.exit('ensurepip is not available')"
    assert "ensurepip is not available" in make_run(checkout, altered_python(checkout / "bare" / "python3", no_pip))
    assert not (checkout / ".venv").exists()


def test_make_run_names_an_environment_that_an_old_python_left(checkout):
    altered_python(checkout / ".venv" / "bin" / "python", "sys.version_info = (3, 9, 18)")
    error = make_run(checkout, sys.executable)
    assert "this is 3.9" in error
    assert "Delete .venv" in error


def test_an_old_sqlite_is_named_before_a_file_is_made(monkeypatch, tmp_path):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    for url in (f"sqlite:///{tmp_path}/new.sqlite3", "sqlite://"):
        with pytest.raises(SetupError, match=r"needs SQLite 3\.35 or newer, and this Python has 3\.34\.1"):
            Database(url)
    assert not (tmp_path / "new.sqlite3").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="the image's data folder is Linux's")
def test_the_image_keeps_its_database_in_a_volume(processes, tmp_path):
    """No image is built. The command runs with the home folder of the image's user, under a folder of the test."""
    recipe = (ROOT / "Dockerfile").read_text()
    user = re.search(r"useradd --create-home .* (\w+)$", recipe, re.MULTILINE)[1]
    volumes = [tmp_path / path for path in re.findall(r"^VOLUME /(\S+)$", recipe, re.MULTILINE)]
    processes.environment = {"HOME": str(tmp_path / "home" / user)}
    assert processes.run("migrate").returncode == 0
    (database,) = tmp_path.rglob("*.sqlite3")
    assert any(database.is_relative_to(volume) for volume in volumes)
