"""Whose work a job is. Plain logic, with no calls.

CVAT's annotations have no author. A job has only its present assignee, so its past is pieced together from each time
that it was seen.
"""

from datetime import datetime, timedelta
from typing import Literal, NamedTuple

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

# Between two sightings. In a longer time someone else may have had the job, unseen.
LONGEST_GAP = timedelta(minutes=15)


class JobHistory(BaseModel, frozen=True):
    """What the sightings of a job have shown so far."""

    phase: JobPhase = "open"
    user: int | None = None  # who has it while it is open, unless they have been erased
    begun: bool = False  # by that user
    assigned_at: datetime | None = None  # tells that user, or its annotator, from a later assignee
    updated_at: datetime | None = None  # as last seen


class JobCircumstances(NamedTuple):
    """What is known of a job besides its own fields."""

    is_parent: bool  # of consensus replicas
    is_redated: bool  # a change of labels has set its date, which therefore does not tell when it was last worked on
    was_watched: bool  # the last listing, which would have shown any change, is less than `LONGEST_GAP` ago
    trust_assignee: bool


def follow(before: JobHistory, job: CvatJob, circumstances: JobCircumstances) -> tuple[JobHistory, int | None]:
    """Return a job's history after this sighting and, if what it now holds is their own work, its annotator's id."""
    if before.begun and before.user is None and job.assignee_updated_date == before.assigned_at:
        before = before.model_copy(update={"user": job.assignee_id})  # they were erased, and may have been readmitted
    phase, annotator = _phase(before, job, circumstances)
    after = JobHistory(phase=phase, updated_at=job.updated_date)
    if phase == "open" and before.begun:
        after = before.model_copy(update={"updated_at": job.updated_date})
    elif phase == "open" and job.assignee_id is not None:
        holder = {"user": job.assignee_id, "assigned_at": job.assignee_updated_date}
        after = after.model_copy(update={**holder, "begun": job.state == "in progress"})
    elif phase == "handed in":
        after = after.model_copy(update={"assigned_at": job.assignee_updated_date})
    return after, annotator


def _phase(before: JobHistory, job: CvatJob, circumstances: JobCircumstances) -> tuple[JobPhase, int | None]:
    assignee = job.assignee_id
    if job.is_ground_truth:
        return ("gold" if job.is_accepted else "unused gold"), None
    if before.phase == "handed in" and not circumstances.is_parent and _is_still_theirs(before, job):
        return "handed in", (assignee if job.is_finished else None)
    if before.phase in ("handed in", "reviewed"):
        return "reviewed", None
    if circumstances.is_parent or before.phase == "parent":
        return "parent", None
    if before.phase == "shared":
        return "shared", None
    if before.begun and assignee != before.user:
        return _phase_in_other_hands(before, job, circumstances)
    if not job.is_finished:
        if job.state == "rejected" and before.user != assignee:  # someone has finished it, unseen
            return "unknown", None
        return before.phase, None
    if assignee is not None and (circumstances.trust_assignee or _shows_annotator(before, job, circumstances)):
        return ("reviewed" if job.is_past_annotation else "handed in"), assignee
    return "unknown", None


def _phase_in_other_hands(
    before: JobHistory, job: CvatJob, circumstances: JobCircumstances
) -> tuple[JobPhase, int | None]:
    """Return the like for a job that is no longer assigned to the person who began it."""
    if not job.is_finished and (job.assignee is None or job.was_assigned_last):
        return "open", None  # CVAT's pages set the assignee and the stage one after the other
    is_untouched = job.awaits_review or (job.state == "completed" and job.was_assigned_last)
    if is_untouched and _is_prompt(before, job, circumstances):
        return "reviewed", before.user
    return "shared", None


def _is_still_theirs(before: JobHistory, job: CvatJob) -> bool:
    has_same_assignee = job.assignee is not None and job.assignee_updated_date == before.assigned_at
    return has_same_assignee and not job.is_past_annotation and job.state != "rejected"


def _is_prompt(before: JobHistory, job: CvatJob, circumstances: JobCircumstances) -> bool:
    """Return whether too little time has passed since the last sighting for a review to have gone unseen."""
    if before.updated_at is None:
        return False
    return circumstances.was_watched or job.updated_date - before.updated_at < LONGEST_GAP


def _shows_annotator(before: JobHistory, job: CvatJob, circumstances: JobCircumstances) -> bool:
    """Return whether a job that has just been seen finished is its assignee's work."""
    if before.phase == "unknown":
        return False
    if not job.is_past_annotation:
        return before.user == job.assignee_id or not (job.was_assigned_last or circumstances.is_redated)
    if not before.begun:  # it may have been given to them only for a review
        return False
    if job.stage == "validation":
        return job.awaits_review
    return (job.awaits_review or job.is_accepted) and _is_prompt(before, job, circumstances)
