"""Whose work a job is. Plain logic, with no calls.

CVAT's annotations have no author. A job has only its present assignee, so its past is pieced together from each time
that it was seen.
"""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel

from kappawatch.connectors.cvat.replies import CvatJob

JobPhase = Literal[
    "open",  # not finished yet
    "handed in",  # finished, and still with its annotator
    "reviewed",  # handed in, and since then open to someone else's edits
    "unknown",  # finished, and nothing shows by whom
    "shared",  # one person began it, and another took it over
    "parent",  # of consensus replicas, whose merge overwrites it
    "gold",  # a ground-truth job that is in use
    "unused gold",
]

# From the last save that we saw to the handing over. In a longer time someone else may have had the job, unseen.
_PROMPT_HANDOVER = timedelta(minutes=15)


class JobHistory(BaseModel, frozen=True):
    """What the sightings of a job have shown so far."""

    phase: JobPhase = "open"
    user: int | None = None  # who has it while it is open
    begun: bool = False  # by that user
    assigned_at: datetime | None = None  # once it is handed in: tells its annotator from a later assignee
    updated_at: datetime | None = None  # as last seen


def follow(before: JobHistory, job: CvatJob, *, is_parent: bool, trust_assignee: bool) -> tuple[JobHistory, int | None]:
    """Return a job's history after this sighting and, if what it now holds is their own work, its annotator's id."""
    phase, annotator = _phase(before, job, is_parent=is_parent, trust_assignee=trust_assignee)
    after = JobHistory(phase=phase, updated_at=job.updated_date)
    assignee = job.assignee.id if job.assignee else None
    if phase == "open" and before.begun:
        after = after.model_copy(update={"user": before.user, "begun": True})
    elif phase == "open" and assignee is not None:
        after = after.model_copy(update={"user": assignee, "begun": job.state == "in progress"})
    elif phase == "handed in":
        after = after.model_copy(update={"assigned_at": job.assignee_updated_date})
    return after, annotator


def _phase(before: JobHistory, job: CvatJob, *, is_parent: bool, trust_assignee: bool) -> tuple[JobPhase, int | None]:
    assignee = job.assignee.id if job.assignee else None
    if job.is_ground_truth:
        return ("gold" if job.is_accepted else "unused gold"), None
    if before.phase == "handed in" and not is_parent and _is_still_theirs(before, job):
        return "handed in", (assignee if job.is_finished else None)
    if before.phase in ("handed in", "reviewed"):
        return "reviewed", None
    if is_parent or before.phase == "parent":
        return "parent", None
    if before.phase == "shared":
        return "shared", None
    if before.begun and assignee != before.user:
        if _was_handed_over(before, job):
            return "reviewed", before.user
        if assignee is not None or job.is_finished:
            return "shared", None
    if not job.is_finished:
        if job.state == "rejected" and before.user != assignee:  # someone has finished it, unseen
            return "unknown", None
        return before.phase, None
    if assignee is not None and (trust_assignee or _shows_annotator(before, job, assignee)):
        return ("reviewed" if job.is_past_annotation else "handed in"), assignee
    return "unknown", None


def _is_still_theirs(before: JobHistory, job: CvatJob) -> bool:
    has_same_assignee = job.assignee is not None and job.assignee_updated_date == before.assigned_at
    return has_same_assignee and not job.is_past_annotation and job.state != "rejected"


def _was_handed_over(before: JobHistory, job: CvatJob) -> bool:
    """Return whether the job was finished and given away between two sightings, and is untouched since."""
    is_untouched = job.awaits_review or (job.state == "completed" and job.was_assigned_last)
    is_prompt = before.updated_at is not None and job.updated_date - before.updated_at < _PROMPT_HANDOVER
    return is_untouched and is_prompt


def _shows_annotator(before: JobHistory, job: CvatJob, assignee: int) -> bool:
    """Return whether a job that has just been seen finished is its assignee's work."""
    if before.phase == "unknown":
        return False
    if before.user == assignee:
        return not job.is_past_annotation or job.awaits_review or job.is_accepted
    return not job.is_past_annotation and not job.was_assigned_last
