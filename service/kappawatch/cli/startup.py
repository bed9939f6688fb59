"""What a command does before its own work."""

from kappawatch.platform import logs
from kappawatch.platform.settings import Settings, load_settings
from kappawatch.runtime import Runtime
from kappawatch.store.db import schema


def open_runtime(settings: Settings | None = None) -> Runtime:
    """Return the runtime of the configured database, ready for use."""
    runtime = Runtime(settings or load_settings())
    schema.prepare(runtime.database)
    return runtime


def start_logging() -> None:
    logs.start(load_settings())
