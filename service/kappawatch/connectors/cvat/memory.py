"""What is kept between listings, since CVAT tells only how things are now."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from kappawatch.connectors.cvat.jobs import JobHistory
from kappawatch.connectors.cvat.replies import CvatLabel
from kappawatch.connectors.payloads import ToolDict, ToolList

_IDS_SHOWN = 10
_LEFT_OUT = {
    "unknown": "Finished jobs that are left out, since CVAT does not show who annotated them",
    "shared": "Jobs that are left out, since they changed hands half-way",
    "open": "Jobs that are not finished, and count once they are",
    "unused gold": "Ground-truth jobs that count once their stage is acceptance and their state completed",
}
_TRUST_ADVICE = (
    " CVAT keeps only a job's present assignee, who may be its reviewer. To count these jobs, first see that each is "
    "assigned to its annotator in CVAT. Then turn on “Trust assignees” on the Sources page, or connect again with "
    "the option trust_assignees=true. What reviewers have changed so far then counts as the annotator's work."
)


class JobMemory(BaseModel):
    task: int | None = None  # None until it has been listed
    history: JobHistory = JobHistory()
    first_read_at: datetime | None = None  # the job's own date then, which tells its annotations from any others
    questions: ToolList[str] | None = None  # those that its annotator was asked, once it has been read
    honeypots: ToolDict[int, int] = {}  # the real frames that its annotator was shown
    wiped: ToolList[int] = []  # frames that were deleted or given another image, which CVAT empties
    frames_digest: str | None = None
    read_digest: str | None = None  # of all that its answers were last worked out from
    n_prelabelled: int = 0
    hidden: bool = False  # it still exists, and our token may not see it


class CvatMemory(BaseModel):
    tasks: ToolDict[int, str] = {}  # the digest of each task that is up to date
    partly_hidden_tasks: set[int] = set()
    jobs: ToolDict[int, JobMemory] = {}
    label_names: ToolDict[int, ToolList[str]] = {}  # all that each label has had
    suspects_deletions: bool = False

    def name_labels(self, labels: Sequence[CvatLabel]) -> list[CvatLabel]:
        """Note the labels' names, and return the labels as they are called here.

        One that takes another's earlier name gets its id added, since stored answers use that name for the other.
        """
        holders = {name: label.id for label in labels for name in self.label_names.get(label.id, ())}
        named = []
        for label in labels:
            is_free = holders.get(label.name, label.id) == label.id
            name = label.name if is_free else f"{label.name} #{label.id}"
            self.label_names[label.id] = list(dict.fromkeys([*self.label_names.get(label.id, ()), name]))
            named.append(label.model_copy(update={"name": name}))
        return named

    def renames(self, named: Sequence[CvatLabel]) -> dict[str, str]:
        """Return the present name for each earlier one, given what `name_labels` returned."""
        return {old: label.name for label in named for old in self.label_names[label.id] if old != label.name}

    def forget(self, users: Collection[str]) -> None:
        for job in self.jobs.values():
            if str(job.history.user) in users:
                job.history = job.history.model_copy(update={"user": None})

    def as_state(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def notes(self) -> list[str]:
        """Return a sentence on each kind of work that gives no labels."""
        by_phase: Mapping[str, list[int]] = defaultdict(list)
        for job_id, job in self.jobs.items():
            if not job.hidden:
                by_phase[job.history.phase].append(job_id)
        found = [
            _listing(what, by_phase[phase]) + (_TRUST_ADVICE if phase == "unknown" else "")
            for phase, what in _LEFT_OUT.items()
            if by_phase[phase]
        ]
        if hidden := [job_id for job_id, job in self.jobs.items() if job.hidden]:
            found.append(_listing("Jobs that our token may no longer see, whose labels are kept as they were", hidden))
        if self.partly_hidden_tasks:
            found.append(_listing("Tasks of which our token may see only a part", list(self.partly_hidden_tasks)))
        if n_prelabelled := sum(job.n_prelabelled for job in self.jobs.values()):
            found.append(f"Answers that are left out, since they hold only untouched pre-labels: {n_prelabelled:,}.")
        return found


def _listing(what: str, ids: Sequence[int]) -> str:
    shown = ", ".join(f"#{number}" for number in sorted(ids)[:_IDS_SHOWN])
    rest = f" and {len(ids) - _IDS_SHOWN:,} more" if len(ids) > _IDS_SHOWN else ""
    return f"{what}: {len(ids):,} ({shown}{rest})."
