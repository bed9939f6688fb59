import pkgutil
import tomllib
from importlib import import_module
from pathlib import Path

import pytest
from typer.main import get_group
from typer.testing import CliRunner

from kappawatch import cli
from kappawatch.cli.commands import COMMANDS, Listed
from kappawatch.cli.main import app


def test_version_is_that_of_the_package():
    declared = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]["version"]
    result = CliRunner().invoke(app, ["--version"])
    assert (result.exit_code, result.output) == (0, f"kappawatch {declared}\n")


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_and_version_load_no_large_library(processes, option):
    processes.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    result = processes.run(option)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert "typer" in imported
    assert not imported & {"numpy", "scipy", "sqlalchemy", "fastapi", "pydantic", "httpx"}


def test_the_list_has_every_command_with_its_own_summary():
    found = {}
    for module in pkgutil.iter_modules(cli.__path__):
        commands = getattr(import_module(f"kappawatch.cli.{module.name}"), "app", app)
        if commands is not app:
            for name, command in get_group(commands).commands.items():
                found[name] = Listed(module.name, command.help.splitlines()[0])
    assert found == COMMANDS


def test_a_commands_help_shows_its_options():
    assert "--port" in CliRunner().invoke(app, ["serve", "--help"]).output


def test_a_mistyped_command_gets_a_suggestion():
    result = CliRunner().invoke(app, ["reprot"])
    assert result.exit_code == 2
    assert "Did you mean 'report'" in result.output
