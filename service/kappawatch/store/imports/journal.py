"""Records what each step of an import does to labels, so that it can be undone.

A version that only imports have brought names the step that wrote it. A later import that repeats it is noted, and
takes it over if that step is undone. A repeat from anywhere else makes it stay for good.

The step in progress is kept on the connection (`within`), so that writers of labels, roles and declarations find it
(`step_of`) whoever calls them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection, func, insert, select, update

from kappawatch.store.db.tables.journal import import_repeats, import_steps
from kappawatch.store.db.tables.labeling import imports, questions, raters
from kappawatch.store.labels.versions import Version, newest

Runs = list[list[int]]  # ids as pairs of a first and a last one, since they mostly come in a row
StepAndFile = tuple[int, int | None]  # a version's `import_step` and `import_file`


@dataclass
class Step:
    """One transaction of an import."""

    id: int
    again: bool = False  # the files' labels replace newer ones
    export_file: int | None = None  # of the tool's export that is being written
    counts: Counter[str] = field(default_factory=Counter)  # labels by what became of them
    item_ids: set[int] = field(default_factory=set)
    made_at: dict[int | None, int | None] = field(default_factory=dict)  # as it was, by the id of an older version
    repeats: defaultdict[tuple[StepAndFile, int], list[int]] = field(default_factory=lambda: defaultdict(list))

    def take(self, stored: list[Version], incoming: list[Version], fresh: list[Version]) -> list[Version]:
        """Return the versions of one label to store, marked as this step's, and count the outcome."""
        self.item_ids.add(incoming[0].item_id)
        if incoming[0].annotation_id is not None:  # `tool_journal` counts these
            for version in fresh:
                version.import_file = self.export_file
        elif stored:
            fresh = self._take_over_stored(stored, incoming, fresh)
        else:
            self.counts["new"] += 1
        for version in fresh:
            version.import_step = self.id
        return fresh

    def note_repeat(self, stored: Version, incoming: Version) -> None:
        """Note that this step repeats a version of an earlier one."""
        assert stored.id is not None
        assert stored.import_step is not None
        self.repeats[(self.id, incoming.import_file), stored.import_step].append(stored.id)

    def _take_over_stored(self, stored: list[Version], incoming: list[Version], fresh: list[Version]) -> list[Version]:
        """Count what an import does to a label that has stored versions, and return the versions to store.

        With `again`, those include one that makes the file's value win.
        """
        wanted = newest(incoming)
        assert wanted is not None
        before = _value(stored)
        after = _value(stored + fresh) if fresh else before
        if self.again and after != wanted.raw_value_id:
            latest = max(wanted.received_at, *(version.time for version in stored + fresh))
            fresh = [*fresh, replace(wanted, labeled_at=None, received_at=latest)]
            after = _value(stored + fresh)
        for outcome in outcomes(before, after, wanted.raw_value_id):
            self.counts[outcome] += 1
        return fresh


def outcomes(before: int | None, after: int | None, wanted: int | None) -> list[str]:
    """Return the counts that a label adds to, given its value before and after an import, and in the file."""
    if before == after:
        return ["unchanged"] if after == wanted else ["unchanged", "replaced"]
    if after is None:
        return ["removed"]
    return ["new"] if before is None else ["changed"]


def _value(versions: list[Version]) -> int | None:
    in_force = newest(versions)
    return in_force.raw_value_id if in_force else None


def step_of(connection: Connection) -> Step | None:
    """Return the step of an import that this transaction writes or undoes, if any."""
    step: Step | None = connection.get_execution_options().get("import_step")
    return step


@contextmanager
def within(connection: Connection, step: Step) -> Iterator[None]:
    """Make `step_of` return this step during the block."""
    connection.execution_options(import_step=step)
    try:
        yield
    finally:
        connection.execution_options(import_step=None)


@contextmanager
def recording(connection: Connection, project_id: int, import_id: int, *, again: bool) -> Iterator[Step]:
    """Record what the block writes as one step of the import. The caller holds the project's lock."""
    new = insert(import_steps).values(import_id=import_id, item_runs=[], made_at=[])
    step = Step(connection.execute(new.returning(import_steps.c.id)).scalar_one(), again)
    last_ids = {
        table: connection.scalar(select(func.max(table.c.id)).where(table.c.project_id == project_id)) or 0
        for table in (questions, raters)
    }
    with within(connection, step):
        yield step
    for table, last_id in last_ids.items():
        brought = table.c.project_id == project_id, table.c.id > last_id
        connection.execute(update(table).where(*brought).values(imported_by=import_id))
    written = {"item_runs": as_runs(step.item_ids), "made_at": list(step.made_at.items())}
    connection.execute(update(import_steps).where(import_steps.c.id == step.id).values(written))
    _store_repeats(connection, step.repeats)


def pass_to_repeating_steps(connection: Connection, step_id: int, label_ids: set[int]) -> dict[int, StepAndFile]:
    """Return the first later step that repeated each of these versions of a step. Other repeats now refer to that."""
    query = (
        select(import_repeats)
        .join(import_steps, import_steps.c.id == import_repeats.c.step_id)
        .join(imports, imports.c.id == import_steps.c.import_id)
        .where(import_repeats.c.of_step == step_id, imports.c.ending.is_distinct_from("undone"))
        .order_by(import_repeats.c.step_id)
    )
    successors: dict[int, StepAndFile] = {}
    next_in_line = defaultdict(list)
    for row in connection.execute(query).all():
        for label_id in label_ids.intersection(from_runs(row.label_runs)):
            successor, _ = successors.setdefault(label_id, (row.step_id, row.import_file))
            if successor != row.step_id:
                next_in_line[(row.step_id, row.import_file), successor].append(label_id)
    _store_repeats(connection, next_in_line)
    return successors


def _store_repeats(connection: Connection, repeats: Mapping[tuple[StepAndFile, int], list[int]]) -> None:
    rows = [
        {"step_id": step_id, "import_file": file, "of_step": of_step, "label_runs": as_runs(label_ids)}
        for ((step_id, file), of_step), label_ids in repeats.items()
    ]
    if rows:
        connection.execute(insert(import_repeats), rows)


def as_runs(ids: Iterable[int]) -> Runs:
    """Return ids as sorted pairs of a first and a last one."""
    runs: Runs = []
    for number in sorted(set(ids)):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return runs


def from_runs(runs: Runs) -> list[int]:
    """Return the ids that `as_runs` packed."""
    return [number for first, last in runs for number in range(first, last + 1)]
