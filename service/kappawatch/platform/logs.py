"""The log: lines of JSON for a collector, or plain ones on a terminal. Secrets are blanked in both."""

import json
import logging
import re
import sys
from datetime import UTC, datetime

from pydantic import SecretStr

from kappawatch.platform.settings import Settings

_STANDARD_ATTRIBUTES = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message", "data"}
# Our tokens and signing secrets, and the password in an address.
_SECRET = r"\b(?:kw_(?:admin|ingest|read|demo)|whsec)_[\w+/=-]+|(?<=://)[^\s/@:]*:[^\s/]*(?=@)"
_SHORTEST_BLANKED = 8  # blanking a shorter text everywhere would garble the log, and show what it is


def start(settings: Settings) -> None:
    """Send the log to standard error: in the format that is set, or else as JSON unless that is a terminal."""
    as_json = settings.log_format == "json" if settings.log_format else not sys.stderr.isatty()
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(settings, as_json=as_json))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.captureWarnings(True)
    # Only ours: httpx would log each address that it calls, and a Slack address is a secret.
    logging.getLogger("kappawatch").setLevel(settings.log_level.upper())


class Formatter(logging.Formatter):
    """A formatter that blanks secrets. Our own messages hold none, but a library's error may."""

    def __init__(self, settings: Settings, *, as_json: bool) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._as_json = as_json
        given = (value.get_secret_value() for _, value in settings if isinstance(value, SecretStr))
        patterns = [re.escape(text) for text in given if len(text) >= _SHORTEST_BLANKED]
        self._secret = re.compile("|".join([*patterns, _SECRET]))

    def format(self, record: logging.LogRecord) -> str:
        if not self._as_json:
            return self._blanked(super().format(record))
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **{name: value for name, value in vars(record).items() if name not in _STANDARD_ATTRIBUTES},
        }
        if record.exc_info:
            fields["exception"] = self.formatException(record.exc_info)
        return json.dumps(
            {
                name: value if isinstance(value, int | float) else self._blanked(str(value))
                for name, value in fields.items()
            }
        )

    def _blanked(self, text: str) -> str:
        return self._secret.sub("[secret]", text)
