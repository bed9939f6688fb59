"""Sends any number of rows in batches, one after the other, so that they arrive in their order."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple
from uuid import uuid4

from kappawatch.client.connection import ApiConnection
from kappawatch.client.errors import ClientError, SendError
from kappawatch.client.rows import GivenRows

# The service's limits on one request.
BATCH_LABELS = 10_000
BODY_BYTES = 32 * 2**20
JSON_VALUES = 150_000

_ENVELOPE = 100  # bytes and values around a batch's labels, at most
RUN_LABELS, RUN_BYTES = 50, 20_000  # encoded at once, and far within those limits
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class SendReceipt(NamedTuple):
    """What became of the rows of one `send` or `retract`."""

    received: int = 0  # labels that the service has committed
    stored: int = 0  # those of them that were no repeat
    erased: int = 0  # those of them that were dropped, since their rater has been erased
    blank: int = 0  # rows without a value, which were not sent


@dataclass
class _BadRowError(Exception):
    row: int
    cause: str


@dataclass
class _Batch:
    labels: list[str] = field(default_factory=list)  # runs of them as JSON, in ASCII
    rows: list[int] = field(default_factory=list)  # the caller's number for each label
    is_part: bool = False  # of a send that takes several batches

    def body(self) -> bytes:
        bulk = ',"bulk":true' if self.is_part else ""
        return f'{{"labels":[{",".join(self.labels)}]{bulk}}}'.encode()


class Sending:
    """One send. It holds two batches at a time: the one that the service is storing, and the next."""

    def __init__(self, connection: ApiConnection, path: str, rows: GivenRows) -> None:
        self._connection = connection
        self._path = path
        self._rows = rows
        self._batches = self._cut()
        self._ahead: list[_Batch | Exception | None] = []  # the outcome of reading on, once that has been done
        self._n_blank = 0
        self._rows_done = 0

    def run(self) -> SendReceipt:
        """Send every row, or raise an error that says how far it came."""
        received = stored = erased = 0
        try:
            while batch := self._take():
                reply = self._post(batch)
                self._rows_done = batch.rows[-1] + 1
                received += reply["received"]
                stored += reply["stored"]
                erased += reply.get("erased", 0)
        except SendError:
            raise
        except BaseException as error:  # the caller's own generator has failed, or they have pressed Ctrl-C
            error.add_note(self._describe_progress(in_doubt=not isinstance(error, Exception)))
            raise
        return SendReceipt(received, stored, erased, self._n_blank)

    def _post(self, batch: _Batch) -> dict[str, int]:
        # A key made from the labels would drop them when they are sent again to undo an edit.
        key = str(uuid4())
        try:
            return self._connection.post(self._path, batch.body(), key, meanwhile=self._read_ahead)
        except ClientError as refusal:
            raise self._in_callers_rows(refusal, batch) from None

    def _read_ahead(self) -> None:
        """Prepare the next batch. An error waits for its turn, so that the reply to this batch is still read."""
        if not self._ahead:
            try:
                self._ahead.append(next(self._batches, None))
            except Exception as error:
                self._ahead.append(error)

    def _take(self) -> _Batch | None:
        self._read_ahead()
        outcome = self._ahead.pop()
        if isinstance(outcome, _BadRowError):
            raise self._stopped(outcome.cause, outcome.row)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _cut(self) -> Iterator[_Batch]:
        """Yield the labels in batches that keep to every limit. A label that is past one by itself goes alone."""
        batch = _Batch()
        n_bytes = n_values = _ENVELOPE
        for text, rows in self._encoded():
            its_bytes, its_values = len(text) + 1, text.count(",") + 1
            is_full = len(batch.rows) + len(rows) > BATCH_LABELS
            if batch.rows and (is_full or n_bytes + its_bytes > BODY_BYTES or n_values + its_values > JSON_VALUES):
                batch.is_part = True
                yield batch
                batch = _Batch(is_part=True)
                n_bytes = n_values = _ENVELOPE
            batch.labels.append(text)
            batch.rows += rows
            n_bytes += its_bytes
            n_values += its_values
        if batch.rows:
            yield batch

    def _encoded(self) -> Iterator[tuple[str, list[int]]]:
        """Yield the labels as JSON, with their rows. Small ones come in runs, which are much faster to encode."""
        labels = self._labels()
        while run := dict(islice(labels, RUN_LABELS)):
            text = _encode(list(run.values()))[1:-1]
            if len(text) <= RUN_BYTES:
                yield text, list(run)
            else:
                yield from ((_encode(label), [row]) for row, label in run.items())

    def _labels(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Yield the number and label of each row that is not blank."""
        for number, row in enumerate(self._rows):
            try:
                label = self._rows.label(row)
            except ValueError as error:
                raise _BadRowError(number, str(error)) from None
            if label is None:
                self._n_blank += 1
            else:
                yield number, label

    def _in_callers_rows(self, refusal: ClientError, batch: _Batch) -> SendError:
        """Return the service's refusal of a batch, with the caller's row numbers for places in the batch."""
        errors = [each | {"row": batch.rows[each["row"]]} for each in refusal.errors if "row" in each]
        cause, row = str(refusal), None
        if errors:
            first = errors[0]
            cause, row = ": ".join(filter(None, (first["field"], first["cause"]))), first["row"]
        elif refusal.status == 413 and len(batch.rows) == 1:
            row = batch.rows[0]
        error = self._stopped(cause, row, refusal.in_doubt)
        error.status, error.errors = refusal.status, errors
        return error

    def _stopped(self, cause: str, row: int | None, in_doubt: bool = False) -> SendError:
        place = "" if row is None else f"{self._rows.name(row)}: "
        error = SendError(f"{place}{cause.rstrip('.')}. {self._describe_progress(in_doubt)}")
        error.row, error.rows_done, error.in_doubt = row, self._rows_done, in_doubt
        return error

    def _describe_progress(self, in_doubt: bool) -> str:
        if not self._rows_done and not in_doubt:
            return "No row of this send was stored."
        done = f"Rows 0 to {self._rows_done - 1} are stored" if self._rows_done else "No row is known to be stored"
        rest = "one more batch may be" if in_doubt else "no later one is"
        return f"{done}, and {rest}. It is safe to send them all again."
