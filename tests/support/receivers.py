"""A real HTTP receiver and a real SMTP server on loopback ports, for what the service sends out.

As fixtures: `from tests.support.receivers import receiver, mail_server  # noqa: F401`.
"""

import contextlib
import email
import email.policy
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from standardwebhooks import Webhook

from tests.support.servers import free_port


@dataclass
class Call:
    path: str
    headers: dict  # with lower-case names
    body: bytes

    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    status: int = 200
    headers: dict = field(default_factory=dict)
    body: bytes = b"ok"
    stall: str | None = None  # "hang" sends nothing; "headers" and "body" send that part a byte at a time, without end


class Receiver:
    """Keeps each call in `calls`, and answers with the next of `replies`, or with `default` when none is left."""

    def __init__(self, tls=None):
        self.calls = []
        self.replies = []
        self.default = Reply()
        self.secret = None
        self._stopping = threading.Event()
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                with contextlib.suppress(OSError):  # the caller has given up
                    receiver._answer(self)

            do_GET = do_POST

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}/hook"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def subscribe(self, client, project):
        """Becomes a webhook channel of the project. Returns the channel's path."""
        channel = client.ok("POST", f"{project}/channels", {"kind": "webhook", "url": self.url})
        self.secret = channel["secret"]
        return f"{project}/channels/{channel['id']}"

    def notifications(self):
        """The body of every call so far. One whose signature does not verify fails the test."""
        return [Webhook(self.secret).verify(call.body, call.headers) for call in self.calls]

    def reply_to(self, call):
        return self.default

    def stop(self):
        self._stopping.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()

    def _answer(self, request):
        body = request.rfile.read(int(request.headers.get("Content-Length", 0)))
        call = Call(request.path, {name.lower(): value for name, value in request.headers.items()}, body)
        reply = self.replies.pop(0) if self.replies else self.reply_to(call)
        self.calls.append(call)
        if reply.stall == "hang":
            self._stopping.wait()
            return
        request.send_response(reply.status)
        for name, value in reply.headers.items():
            request.send_header(name, value)
        if reply.stall == "headers":
            request.flush_headers()
        else:
            request.end_headers()
        while reply.stall and not self._stopping.wait(0.05):
            request.wfile.write(b"x")
        request.wfile.write(reply.body)


@dataclass
class Mail:
    recipients: list
    raw: bytes
    encrypted: bool

    @property
    def message(self):
        return email.message_from_bytes(self.raw, policy=email.policy.default)


class MailServer:
    """Keeps what it accepts in `mails`. `replies` answer the next messages, and `refused` maps addresses to replies.

    `login` is the (username, password) that it demands. `options` go to aiosmtpd.
    """

    def __init__(self, login=None, **options):
        self.mails = []
        self.replies = []
        self.refused = {}
        self.port = free_port()
        if login:
            options |= {
                "auth_required": True,
                "authenticator": lambda *given: AuthResult(
                    success=(given[-1].login.decode(), given[-1].password.decode()) == login, handled=False
                ),
            }
        self._controller = Controller(self, "127.0.0.1", self.port, server_hostname="localhost", **options)
        self._controller.start()

    def settings(self, **changes):
        """The body that makes this server a channel."""
        addresses = {"sender": "kappawatch@example.org", "recipients": ["lead@example.org"]}
        return {"kind": "email", "host": "127.0.0.1", "port": self.port, **addresses, **changes}

    def stop(self):
        self._controller.stop()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return self.refused[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.replies:
            return self.replies.pop(0)
        encrypted = server.transport.get_extra_info("ssl_object") is not None
        self.mails.append(Mail(envelope.rcpt_tos, envelope.content, encrypted))
        return "250 OK"


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture
def mail_server():
    with MailServer() as server:
        yield server
