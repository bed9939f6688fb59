import pytest
from typer.testing import CliRunner

from kappawatch.cli.main import app
from kappawatch.domain.errors import InvalidInputError, NotFoundError
from tests.support.captures import answers
from tests.support.servers import wait_for


@pytest.fixture
def run(monkeypatch, database_url, tmp_path):
    monkeypatch.setenv("KAPPAWATCH_DATABASE_URL", database_url)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ann.csv").write_text("id,code\n1,yes\n2,no\n")
    (tmp_path / "bob.csv").write_text("id,code\n1,yes\n3,no\n")
    return lambda line: CliRunner().invoke(app, ["import", *line.split()], catch_exceptions=False).stdout


def test_a_project_is_created_only_when_asked_and_for_sound_files(run, service):
    with pytest.raises(NotFoundError, match="--create"):
        run("ann.csv bob.csv --project reviews")
    with pytest.raises(InvalidInputError, match=r"Cannot read cy\.csv"):
        run("ann.csv cy.csv --project reviews --create")
    with pytest.raises(InvalidInputError, match="one coder's work"):
        run("ann.csv --project reviews --create")
    assert service.all("/projects") == []
    printed = run("ann.csv bob.csv --project reviews --create")
    assert 'bob.csv: no other coder has 1 of its ids: "3"' in printed
    assert len(answers(service, "/projects/reviews", "label")) == 4


def test_the_same_labels_are_written_again_only_when_asked(run, service, project):
    run("ann.csv bob.csv --project reviews")
    service.post_labels(project, [("1", "ann", "no")])
    assert "none was written" in run("ann.csv bob.csv --project reviews")
    assert answers(service, project, "label")["1/ann"] == "no"
    run("ann.csv bob.csv --project reviews --again")
    assert answers(service, project, "label")["1/ann"] == "yes"


def test_a_dry_run_creates_nothing_and_an_import_says_how_to_undo_it(run, service):
    def undo(line):
        return CliRunner().invoke(app, ["undo", *line.split()], catch_exceptions=False).stdout

    assert "Would import 4 labels: 4 new" in run("ann.csv bob.csv --project reviews --create --dry-run")
    assert service.all("/projects") == []
    assert "kappawatch undo 1 --project reviews" in run("ann.csv bob.csv --project reviews --create")
    assert "ann.csv and 1 more: finished; 4 new" in undo("--project reviews")
    assert "4 labels removed" in undo("1 --project reviews")
    assert service.ok("GET", "/projects/reviews")["n_labels"] == 0


def test_a_killed_import_shows_as_a_fault_and_is_completed(
    processes, database_url, service, project, advance, tmp_path
):
    rows = (f"{item},{rater},{'ab'[item % 2]}\n" for item in range(10_000) for rater in ("ann", "bob"))
    (tmp_path / "labels.csv").write_text("item,rater,label\n" + "".join(rows))
    processes.set(database_url=database_url)
    process = processes.start("import", "labels.csv", "--project", "reviews")
    wait_for(lambda: service.ok("GET", project)["n_labels"])
    processes.kill(process)
    service.tick()
    assert service.ok("GET", f"{project}/scores")["n_labels"] == 0
    advance(seconds=31)
    assert "labels.csv stopped after" in service.ok("GET", project)["faults"][0]["message"]
    assert processes.run("import", "labels.csv", "--project", "reviews").returncode == 0
    service.tick()
    assert service.ok("GET", project)["faults"] == []
    assert service.ok("GET", f"{project}/scores")["n_labels"] == 20_000
