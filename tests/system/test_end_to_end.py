"""The main job with real processes, in both ways of running. Only the schedule starts a recompute."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.support.data import public_labels
from tests.support.processes import PROGRAM
from tests.support.servers import missing, wait_for
from tests.support.service import Client

ROOT = Path(__file__).parents[2]
SECRETS = {"POSTGRES_PASSWORD": "p@ss/word", "KAPPAWATCH_ADMIN_TOKEN": "t", "KAPPAWATCH_SECRET_KEY": "k"}


def compose_config(variables):
    for command in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(command[0]) and subprocess.run([*command, "version"], capture_output=True).returncode == 0:
            options = ["--env-file", os.devnull, "config", "--format", "json"]
            environment = {"PATH": os.environ["PATH"], "HOME": str(Path.home()), **variables}
            return subprocess.run([*command, *options], cwd=ROOT, env=environment, capture_output=True, text=True)
    return missing(
        "Docker Compose is not installed: apt-get install docker-compose-plugin, or brew install docker-compose"
    )


def settled_scores(client, project, n_labels):
    def current():
        scores = client.ok("GET", f"{project}/scores")
        return scores["n_labels"] == n_labels and not scores["stale"] and scores

    return wait_for(current)


@pytest.fixture(params=["embedded", "celery"])
def start(request, processes):
    """A function that starts every process, and returns them with a client."""
    helpers = []
    if request.param == "celery":
        postgres = request.getfixturevalue("postgres")
        processes.set(database_url=postgres.url(postgres.new_database()), secret_key="key for tests")
        processes.set(broker_url=request.getfixturevalue("redis_server").url)
        assert processes.run("migrate").returncode == 0
        helpers = ["worker", "beat"]

    def start():
        started = [processes.start(command) for command in helpers]
        server, client = processes.serve()
        return [server, *started], client

    return start


def test_real_labels_give_scores_flags_and_one_notification_that_a_restart_does_not_repeat(
    start, receiver, data_folder
):
    running, client = start()
    project = client.create_project("rte")
    receiver.subscribe(client, project)
    (channel,) = client.all(f"{project}/channels")
    deliveries = f"{project}/channels/{channel['id']}/deliveries"
    labels = public_labels(data_folder, "snow_rte")
    assert client.post_labels(project, labels) == 8000

    scores = settled_scores(client, project, 8000)
    assert scores["krippendorff_alpha"]["value"] == pytest.approx(0.241479, abs=5e-7)
    assert scores["fleiss_kappa"]["value"] == pytest.approx(0.241384, abs=5e-7)
    (pair,) = [row for row in client.all(f"{project}/pairs") if (row["a"], row["b"]) == ("r013", "r014")]
    assert pair["cohen_kappa"]["value"] == pytest.approx(-0.320755, abs=5e-7)
    assert ["r013", "r014"] in [flag["subject"] for flag in client.all(f"{project}/flags", kind="pair")]
    (notification,) = wait_for(receiver.notifications)
    assert (notification["type"], notification["data"]["project"]) == ("alert.firing", "rte")

    assert client.post_labels(project, labels) == 0
    assert client.ok("GET", f"{project}/scores") == scores
    wait_for(lambda: client.all(deliveries)[0]["state"] == "delivered")
    for process in running:
        process.send_signal(signal.SIGTERM)
    assert [process.wait(30) for process in running] == [0] * len(running)

    _, client = start()
    assert client.ok("GET", project)["n_labels"] == 8000
    assert client.ok("GET", f"{project}/scores") == scores
    client.post_labels(project, [("another item", "r001", "1")])  # so that the alerts are evaluated again
    settled_scores(client, project, 8001)
    assert len(client.all(deliveries)) == 1
    assert receiver.notifications() == [notification]


def test_the_first_start_prints_a_token_and_requests_that_work(processes):
    processes.set(admin_token="")
    server, _ = processes.serve()
    printed = server.log.read_text()
    token = re.search(r"Admin token .*: (\S+)", printed)[1]
    subprocess.run(["bash", "-e"], input=printed.split("labels:\n")[1], text=True, check=True, capture_output=True)
    client = Client(re.search(r"running at (\S+)", printed)[1], token)
    assert client.ok("GET", "/projects/reviews")["n_labels"] == 2

    processes.kill(server)
    server, _ = processes.serve()
    assert "kw_admin" not in server.log.read_text()
    another = processes.run("token").stdout.strip()
    assert Client(client.address, another).get("/projects/reviews").is_success


def test_a_port_in_use_is_named(processes):
    processes.serve()
    second = processes.run("serve", "--port", processes.port)
    assert (second.returncode, "Choose another with --host or --port" in second.stderr) == (1, True)


def test_the_demo_names_the_rater_who_gets_worse_and_the_rare_category(processes, tmp_path):
    processes.set(database_url=f"sqlite:///{tmp_path}/mine.sqlite3", recompute_seconds=1)
    server, client = processes.serve("demo")
    assert "simulated" in server.log.read_text()

    def alerted():
        reply = client.get("/projects/demo/alerts").raise_for_status()
        subjects = {(alert["kind"], *alert["subject"]) for alert in reply.json()["results"]}
        return len(subjects) > 1 and subjects

    assert wait_for(alerted, 120, ignoring=httpx.HTTPStatusError) == {("rater", "rater-5"), ("category", "sarcastic")}
    wait_for(lambda: client.get("/projects/demo-spans/scores").json().get("status") == "ok", 120)
    assert not (tmp_path / "mine.sqlite3").exists()


def test_the_compose_file_runs_the_tested_commands_and_publishes_only_the_api():
    services = json.loads(compose_config(SECRETS).stdout)["services"]
    commands = {name: service["command"][0] for name, service in services.items() if "build" in service}
    assert commands == {"migrate": "migrate", "api": "serve", "worker": "worker", "beat": "beat"}
    assert [name for name, service in services.items() if "ports" in service] == ["api"]


@pytest.mark.parametrize("secret", SECRETS)
def test_the_compose_file_has_no_built_in_secret(secret):
    refused = compose_config({name: value for name, value in SECRETS.items() if name != secret})
    assert refused.returncode != 0
    assert secret in refused.stderr


@pytest.mark.parametrize("start", ["celery"], indirect=True)
def test_the_compose_files_health_checks_tell_running_from_stopped(start, processes):
    services = json.loads(compose_config(SECRETS).stdout)["services"]
    api = shlex.join(services["api"]["healthcheck"]["test"][1:]).replace("8000", str(processes.port))
    worker = services["worker"]["healthcheck"]["test"][1].replace("$$", "$")
    environment = {**processes.environment, "PATH": f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"}

    def passes(check):
        return subprocess.run(check, shell=True, env=environment, capture_output=True).returncode == 0

    assert not passes(api)
    assert not passes(worker)
    start()
    assert passes(api)
    wait_for(lambda: passes(worker))
