"""The `demo` command: the service on a throwaway database, fed through its API by simulated raters."""

import secrets
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import typer
from pydantic import SecretStr

from kappawatch import simulation
from kappawatch.cli.service import Host, Port
from kappawatch.cli.startup import open_runtime, start_logging
from kappawatch.domain import clock
from kappawatch.platform.settings import DEFAULT_HOST, DEFAULT_PORT, load_settings

app = typer.Typer()

_CATEGORIES = ("positive", "negative", "neutral", "sarcastic")
_SHARES = (0.45, 0.32, 0.20, 0.03)
_PHRASES = (
    ("Works exactly as promised.", "Better than I had hoped.", "I would buy it again."),
    ("It broke within a week.", "Not worth the money.", "I sent it back."),
    ("It arrived on Tuesday.", "It is the same size as the old one.", "I have not used it much yet."),
    ("Wonderful, it lasted a whole day.", "Just what I needed: another doorstop.", "Great, if you enjoy waiting."),
)
_RATERS = tuple(f"rater-{number}" for number in range(1, 9))
_TIRING_RATER = 4
_PAST_ITEMS, _PAST = 1_500, timedelta(days=5)
_LIVE_ITEMS, _ITEMS_A_SECOND = 18_000, 10  # half an hour
_TIRES_AT_ITEM = _PAST_ITEMS - 50

_WELCOME = """\
The kappawatch demo is running at {address}
Its labels are simulated, and its database is thrown away when you stop it with Ctrl-C.
Admin token: {token}

Eight simulated raters label product reviews. They often miss the rare category "sarcastic", and {rater} is getting
worse, which should raise an alert within a minute. Sign in at the address above, or paste:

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
        typer.echo(_WELCOME.format(address=address, token=shown, rater=_RATERS[_TIRING_RATER]))
        threading.Thread(target=_feed, args=(address, token), daemon=True).start()

    with tempfile.TemporaryDirectory(prefix="kappawatch-demo-") as folder:
        own = {"data_folder": Path(folder), "admin_token": SecretStr(token)}
        unset = dict.fromkeys(("database_url", "broker_url", "public_url"))
        run_server(open_runtime(given.model_copy(update=own | unset)), host, port, begin)


def simulated_items() -> Iterator[list[dict[str, Any]]]:
    """Yield the labels of one item after another, the same at every run."""
    rng = np.random.default_rng(1960)
    truth = rng.choice(len(_SHARES), size=_PAST_ITEMS + _LIVE_ITEMS, p=_SHARES)
    item, rater = simulation.assign(rng, len(truth), len(_RATERS), per_item=3)
    kappa = np.where((rater == _TIRING_RATER) & (item >= _TIRES_AT_ITEM), 0.1, 0.82)
    category = simulation.answer(rng, truth[item], kappa, _SHARES)
    category[(category == _CATEGORIES.index("sarcastic")) & (rng.random(len(item)) < 0.5)] = 0  # taken at its word
    for number, (raters, categories) in enumerate(zip(rater.reshape(-1, 3), category.reshape(-1, 3), strict=True)):
        about = {"item": f"review-{number + 1}", "item_text": str(rng.choice(_PHRASES[truth[number]]))}
        yield [{**about, "rater": _RATERS[r], "value": _CATEGORIES[c]} for r, c in zip(raters, categories, strict=True)]


def _feed(address: str, token: str) -> None:
    items = simulated_items()
    start = clock.now() - _PAST

    def dated(labels: list[dict[str, Any]], at: datetime) -> list[dict[str, Any]]:
        return [{**label, "labeled_at": at.isoformat()} for label in labels]

    past = [label for n in range(_PAST_ITEMS) for label in dated(next(items), start + _PAST * n / _PAST_ITEMS)]
    project = f"{address}/api/v1/projects/demo"
    client = httpx.Client(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False)
    with client, suppress(httpx.TransportError):  # the server has stopped
        client.put(project, json={"title": "Product reviews (simulated)"}).raise_for_status()
        client.post(f"{project}/labels", json={"labels": past}).raise_for_status()
        for labels in items:
            client.post(f"{project}/labels", json={"labels": labels}).raise_for_status()
            time.sleep(1 / _ITEMS_A_SECOND)
