"""The `demo` command: the service on a throwaway database, fed through its API by simulated raters."""

import secrets
import tempfile
import threading
import time
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import httpx
import typer
from pydantic import SecretStr

from kappawatch.cli import demo_labels
from kappawatch.cli.service import Host, Port
from kappawatch.cli.startup import open_runtime, start_logging
from kappawatch.domain import clock
from kappawatch.platform.settings import DEFAULT_HOST, DEFAULT_PORT, load_settings

app = typer.Typer()

_PAST = timedelta(days=5)
_ITEMS_A_SECOND = 10  # the live reviews then last half an hour

_WELCOME = """\
The kappawatch demo is running at {address}
Its labels are simulated, and its database is thrown away when you stop it with Ctrl-C.
Admin token: {token}

Eight simulated raters label product reviews. They often miss the rare category "sarcastic", and {rater} is getting
worse, which should raise an alert within a minute. In a second project, four of them mark spans and agree well.
Sign in at the address above, or paste:

  curl {address}/api/v1/projects/demo/alerts -H "Authorization: Bearer {token}"
"""


@app.command()
def demo(host: Host = DEFAULT_HOST, port: Port = DEFAULT_PORT) -> None:
    """Run the service on a throwaway database, with simulated raters at work."""
    from kappawatch.cli.server import run_server  # other commands start faster without the web stack

    start_logging()
    given = load_settings()
    token = given.admin_token.get_secret_value() if given.admin_token else f"kw_demo_{secrets.token_urlsafe(16)}"

    def begin(address: str) -> None:
        shown = "$KAPPAWATCH_ADMIN_TOKEN" if given.admin_token else token
        typer.echo(_WELCOME.format(address=address, token=shown, rater=demo_labels.TIRING_RATER))
        threading.Thread(target=_feed, args=(address, token), daemon=True).start()

    with tempfile.TemporaryDirectory(prefix="kappawatch-demo-") as folder:
        own = {"data_folder": Path(folder), "admin_token": SecretStr(token)}
        unset = dict.fromkeys(("database_url", "broker_url", "public_url"))
        run_server(open_runtime(given.model_copy(update=own | unset)), host, port, begin)


def _dated(labels: list[dict[str, Any]], at: datetime) -> list[dict[str, Any]]:
    return [{**label, "labeled_at": at.isoformat()} for label in labels]


def _past(items: demo_labels.ItemsOfLabels, n_items: int) -> list[dict[str, Any]]:
    """Return the labels of the next items, spread over the last few days."""
    start = clock.now() - _PAST
    return [label for n in range(n_items) for label in _dated(next(items), start + _PAST * n / n_items)]


def _feed(address: str, token: str) -> None:
    reviews = demo_labels.reviews()
    headers = {"Authorization": f"Bearer {token}"}
    client = httpx.Client(base_url=f"{address}/api/v1/projects", headers=headers, timeout=60, trust_env=False)

    def post(slug: str, labels: list[dict[str, Any]]) -> None:
        client.post(f"/{slug}/labels", json={"labels": labels}).raise_for_status()

    with client, suppress(httpx.TransportError):  # the server has stopped
        client.put("/demo", json={"title": "Product reviews (simulated)"}).raise_for_status()
        post("demo", _past(reviews, demo_labels.PAST_REVIEWS))
        client.put("/demo-spans", json={"title": "Delivery notes (simulated)"}).raise_for_status()
        post("demo-spans", _past(demo_labels.delivery_notes(), demo_labels.PAST_NOTES))
        for labels in reviews:
            post("demo", labels)
            time.sleep(1 / _ITEMS_A_SECOND)
