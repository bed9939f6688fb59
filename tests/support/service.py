"""The API on a real socket in the test's own process, with jobs run one step at a time."""

import socket
import ssl
import threading
from typing import ClassVar

import httpx
import uvicorn

from kappawatch.api.app import create_app
from kappawatch.jobs import registry
from tests.support.servers import wait_for

ADMIN_TOKEN = "admin-token-for-tests"
# Loading the system's certificates for each client would take longer than most tests. This context trusts nobody.
LOOPBACK = {"trust_env": False, "verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}


class Client(httpx.Client):
    """Calls the API as the admin. Paths start after /api/v1."""

    def __init__(self, address, token=ADMIN_TOKEN):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        super().__init__(base_url=f"{address}/api/v1", headers=headers, timeout=60, **LOOPBACK)
        self.address = address

    def ok(self, method, path, body=None, **params):
        """The reply's JSON; anything but 2xx fails the test."""
        reply = self.request(method, path, json=body, params=params or None)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def all(self, path, **params):
        """Every page of a list."""
        page = self.ok("GET", path, **{"limit": 1000, **params})
        results = page["results"]
        while page["next"]:
            page = self.ok("GET", page["next"])
            results += page["results"]
        return results

    def create_project(self, slug="reviews", **settings):
        """Returns the project's path."""
        self.ok("PUT", f"/projects/{slug}", settings)
        return f"/projects/{slug}"

    def post_labels(self, project, labels):
        """Takes dicts, or (item, rater, value) triples. Returns how many were stored."""
        rows = [
            row if isinstance(row, dict) else dict(zip(("item", "rater", "value"), row, strict=True)) for row in labels
        ]
        batches = (rows[start : start + 10_000] for start in range(0, len(rows), 10_000))
        return sum(self.ok("POST", f"{project}/labels", {"labels": batch})["stored"] for batch in batches)


class Service(Client):
    _routes: ClassVar = {}  # by app factory: FastAPI would analyse every route again for each test

    def __init__(self, runtime, app_factory=create_app):
        self.runtime = runtime
        self.app = app_factory(runtime)
        self.app.router.routes = self._routes.setdefault(app_factory, self.app.router.routes)
        listener = socket.create_server(("127.0.0.1", 0))
        self._server = uvicorn.Server(uvicorn.Config(self.app, log_config=None, access_log=False, lifespan="off"))
        threading.Thread(target=self._server.run, args=([listener],), daemon=True).start()
        super().__init__(f"http://127.0.0.1:{listener.getsockname()[1]}")

    def tick(self, *only):
        """Runs the jobs that are due, or the named ones of them. Unlike the scheduler, it lets an error through."""
        for name in only or registry.JOBS:
            for number in [number for due, number in registry.due(self.runtime) if due == name]:
                registry.JOBS[name].run(self.runtime, number)

    def score(self, project, labels=(), **params):
        """Posts the labels, recomputes, and returns the scores."""
        self.post_labels(project, labels)
        self.tick("recompute")
        return self.ok("GET", f"{project}/scores", **params)

    def stop(self):
        """Waits for the requests under way, but not for the two sleeps in uvicorn's shutdown."""
        self.close()
        self._server.should_exit = True
        wait_for(lambda: not self._server.server_state.tasks, pause=0.002)
