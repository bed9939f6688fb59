"""Runs the HTTP server, with the embedded scheduler where there is no broker."""

import gc
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack

import uvicorn

from kappawatch.cli.scheduler import embedded_scheduler
from kappawatch.dashboard.app import create_app
from kappawatch.domain.errors import SetupError
from kappawatch.runtime import Runtime

_FINISH_SECONDS = 30
# A query gives up Python's global lock for each row, and waits this long for every busy thread to get it back.
_THREAD_SWITCH_SECONDS = 0.0005


def run_server(runtime: Runtime, host: str, port: int, on_listening: Callable[[str], None]) -> None:
    """Serves until a signal comes. `on_listening` gets the address, once connections to it are accepted."""
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        if ":" in reachable:
            reachable = f"[{reachable}]"
        address = f"http://{reachable}:{listener.getsockname()[1]}"
        stack.enter_context(runtime.serving(address))
        if runtime.settings.broker_url is None:
            stack.enter_context(embedded_scheduler(runtime.settings))
        config = uvicorn.Config(
            create_app(runtime), log_config=None, access_log=False, timeout_graceful_shutdown=_FINISH_SECONDS
        )
        # Uvicorn finishes the requests in flight and then raises the signal again. Exiting unwinds the callers too.
        for stop in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop, lambda *_: sys.exit(0))
        on_listening(address)
        gc.freeze()  # or each collection walks every imported module, which doubles a large webhook's time
        sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise SetupError(
            f"Cannot listen on {host} port {port}: {cause}. Choose another with --host or --port."
        ) from None
