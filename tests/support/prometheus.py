"""A real Prometheus and Alertmanager on loopback ports, set up from the files in docs/monitoring/."""

import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import httpx
import yaml

from tests.support.servers import free_port, missing, wait_for
from tests.support.service import LOOPBACK

EXAMPLES = Path(__file__).parents[2] / "docs" / "monitoring"


class Monitoring(ExitStack):
    """Changes only the examples' addresses, intervals and `names`. The rule file is used as it is."""

    def __init__(self, folder, service, receiver, token):
        super().__init__()
        self._folder = folder
        self._service, self._receiver = service, receiver
        self.use_token(token)

    def start(self):
        prometheus = shutil.which("prometheus")
        alertmanager = shutil.which("prometheus-alertmanager") or shutil.which("alertmanager")
        if not (prometheus and alertmanager):
            missing("Prometheus is not installed: apt-get install prometheus prometheus-alertmanager")
        shutil.copy(EXAMPLES / "kappawatch-rules.yml", self._folder)

        routing = yaml.safe_load((EXAMPLES / "alertmanager.yml").read_text())
        routing["route"] |= {"group_wait": "100ms", "group_interval": "200ms"}
        routing["receivers"][-1]["webhook_configs"][0]["url"] = self._receiver.url
        self._alertmanager = self._run(alertmanager, routing, "--storage.path=alerts", "--cluster.listen-address=")

        scraping = yaml.safe_load((EXAMPLES / "prometheus.yml").read_text())
        scraping["global"] = {"scrape_interval": "1s", "evaluation_interval": "200ms"}
        (sending,) = scraping["alerting"]["alertmanagers"]
        sending["static_configs"] = [{"targets": [self._alertmanager.base_url.netloc.decode()]}]
        (job,) = scraping["scrape_configs"]
        job["static_configs"] = [{"targets": [self._service.address.removeprefix("http://")]}]
        job["params"]["names"] = ["true"]
        options = ["--storage.tsdb.path=series", "--rules.alert.resend-delay=200ms"]
        self._prometheus = self._run(prometheus, scraping, *options)

    def use_token(self, token):
        """Prometheus reads the file at every scrape."""
        draft = self._folder / "next-token"
        draft.write_text(token)
        draft.replace(self._folder / "kappawatch-token")

    def query(self, expression):
        """The series that Prometheus finds now. An expression that it cannot evaluate fails the test."""
        reply = self._prometheus.get("/api/v1/query", params={"query": expression})
        assert reply.is_success, (expression, reply.text)
        return reply.json()["data"]["result"]

    def states(self):
        """What Alertmanager makes of each unresolved alert, by its name."""
        alerts = self._alertmanager.get("/api/v2/alerts").raise_for_status().json()
        return {alert["labels"]["alertname"]: alert["status"]["state"] for alert in alerts}

    def _run(self, program, config, *options):
        """Starts a server, and returns a client for it once it is ready."""
        path = self._folder / f"{Path(program).name}.yml"
        path.write_text(yaml.safe_dump(config))
        address = f"127.0.0.1:{free_port()}"
        command = [program, f"--config.file={path}", f"--web.listen-address={address}", "--log.level=warn", *options]
        process = self.enter_context(subprocess.Popen(command, cwd=self._folder))
        self.callback(process.kill)
        client = self.enter_context(httpx.Client(base_url=f"http://{address}", timeout=60, **LOOPBACK))
        wait_for(lambda: client.get("/-/ready").is_success, ignoring=httpx.TransportError)
        return client
