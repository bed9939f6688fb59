"""Stand-ins for the tools' APIs on loopback, built from their captured replies.

Argilla needs a search engine and cannot run in the tests. Label Studio can, slowly: see `label_studio.py`.
"""

import json
import re
import threading
import uuid
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
from standardwebhooks import Webhook

from tests.support.captures import FOLDER, argilla_requests, captured, label_studio_bodies

ARGILLA_SECRET = (FOLDER / "argilla/example-secret.txt").read_text().strip()


def signed(raw_body, secret=ARGILLA_SECRET):
    """Headers as Argilla would send them now. Each attempt has an id of its own."""
    message, now = f"msg_{uuid.uuid4().hex}", datetime.now(UTC)
    signature = Webhook(secret).sign(message, now, raw_body)
    return {"webhook-id": message, "webhook-timestamp": str(int(now.timestamp())), "webhook-signature": signature}


class StandIn:
    """`intercept(method, url)` may change the state, and may return a reply to send in place of the usual one.

    That is (status, body) or (status, body, headers). With the status None, the connection is closed unanswered.
    """

    def __init__(self):
        self.hooks = {}
        self.calls = []
        self.intercept = lambda method, url: None
        tool = self

        class Handler(BaseHTTPRequestHandler):
            def reply(self):
                url = httpx.URL(self.path)
                body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
                tool.calls.append(url)
                route = f"{self.command} {url.path}"
                status, document, *headers = tool.intercept(self.command, url) or tool.answer(
                    route, url.params, self.headers, body
                )
                if status is None:
                    return
                content = document if isinstance(document, bytes) else json.dumps(document).encode()
                self.send_response(status)
                self.send_header("Content-Length", str(len(content)))
                for header in dict(*headers).items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(content)

            do_GET = do_POST = do_PATCH = do_DELETE = reply

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def add_hook(self, hook):
        number = max(self.hooks, default=0) + 1
        self.hooks[number] = hook
        return number


class LabelStudioStandIn(StandIn):
    TOKEN = "legacy-token-for-tests"
    PERSONAL_TOKEN = "personal.access.token"
    PAGE = 4  # as with TASK_API_PAGE_SIZE_MAX

    def __init__(self):
        super().__init__()
        self.project = label_studio_bodies()[1]["project"]
        self.configured_at = self.project.pop("updated_at")  # only webhooks tell it
        self.tasks = captured("label_studio/export.json")
        for task in self.tasks:
            task["predictions"] = []

    def answer(self, route, params, headers, body):
        if route == "POST /api/token/refresh/":
            return (200, {"access": "short.lived.token"}) if body["refresh"] == self.PERSONAL_TOKEN else (401, {})
        if headers["Authorization"] not in (f"Token {self.TOKEN}", "Bearer short.lived.token"):
            return 401, {"detail": headers["Authorization"]}
        if self.project is None:
            return 404, {}
        if route == "PATCH /api/projects/1/":
            for hook in self.hooks.values():
                event = {"action": "PROJECT_UPDATED", "project": self.project | {"updated_at": self.configured_at}}
                httpx.post(hook["url"], json=event, headers=hook["headers"], trust_env=False)
        if route.endswith(" /api/projects/1/"):
            return 200, self.project
        if route == "GET /api/users/":
            return 200, captured("label_studio/api-users.json")
        if route == "GET /api/tasks/":
            start = (int(params["page"]) - 1) * self.PAGE
            page = {"total": len(self.tasks), "tasks": self.tasks[start : start + self.PAGE]}
            return (200, page) if page["tasks"] or not start else (404, {"detail": "Invalid page."})
        if route == "POST /api/webhooks/":
            return 201, {"id": self.add_hook(body), "created_at": self.project["created_at"], **body}
        if found := re.fullmatch(r"DELETE /api/webhooks/(\d+)/", route):
            return 200, self.hooks.pop(int(found[1]))
        return next(((200, task) for task in self.tasks if route == f"GET /api/tasks/{task['id']}/"), (404, {}))


class ArgillaStandIn(StandIn):
    TOKEN = "argilla-key-for-tests"

    def __init__(self):
        super().__init__()
        events = [json.loads(request["raw_body"])["data"] for request in argilla_requests().values()]
        self.dataset = events[-1]
        self.users = list({event["user"]["id"]: event["user"] for event in events if "user" in event}.values())
        self.records = captured("argilla/api-records-with-responses.json")["items"]

    def answer(self, route, params, headers, body):
        if headers["X-Argilla-Api-Key"] != self.TOKEN:
            return 401, {}
        route = route.replace("/api/v1", "").replace(self.dataset["id"], "ID")
        if route == "GET /datasets/ID":
            return 200, self.dataset
        if route == "GET /datasets/ID/questions":
            return 200, captured("argilla/api-questions.json")
        if route == "GET /datasets/ID/records" and params.get_list("include") == ["responses", "suggestions"]:
            return 200, {"items": self.records[int(params["offset"]) :][:1], "total": len(self.records)}
        if route == "GET /users":
            return 200, {"items": self.users}
        if route == "POST /webhooks":
            return 201, {"id": self.add_hook(body), "secret": ARGILLA_SECRET, **body}
        if found := re.fullmatch(r"POST /webhooks/(\d+)/ping", route):
            ping = argilla_requests()[1]["raw_body"]
            httpx.post(self.hooks[int(found[1])]["url"], content=ping, headers=signed(ping), trust_env=False)
            return 204, b""
        if found := re.fullmatch(r"DELETE /webhooks/(\d+)", route):
            return 200, self.hooks.pop(int(found[1]))
        return next(((200, each) for each in self.records if route == f"GET /records/{each['id']}"), (404, {}))
