"""One pass over a CVAT project, which reads the jobs that have changed.

An annotation is one job's answers on one frame. A job is therefore listed apart from the others on its images.
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any

from kappawatch.connectors.cvat import answers, jobs
from kappawatch.connectors.cvat.answers import CvatLabels, JobAnswers
from kappawatch.connectors.cvat.client import CvatClient
from kappawatch.connectors.cvat.frames import TaskFrames
from kappawatch.connectors.cvat.jobs import JobCircumstances, JobHistory
from kappawatch.connectors.cvat.memory import CvatMemory, JobMemory
from kappawatch.connectors.cvat.options import CvatOptions
from kappawatch.connectors.cvat.replies import CvatJob, CvatTask, JobContent
from kappawatch.connectors.tool_api import OVERLAP, ToolError
from kappawatch.domain import clock
from kappawatch.domain.annotations import GOLD_RATER, Annotation, Changes, Task, item_text

REVIEWER = "CVAT reviewer"  # the editor of whatever changes in a reviewed job, since CVAT does not say who it was
_ANNOTATION_ID = re.compile(r"job (\d+) frame (\d+) of (\d+)")  # another tool's may share an item
_LOOK_AGAIN = timedelta(seconds=30)  # for changed jobs, within a long pass


class _JobChangedError(Exception):
    """A job changed while it was read, so that what was read may be someone else's work."""


class CvatListing:
    """Changes `memory` as it goes: what it holds on a job, only once that job's changes have been taken."""

    def __init__(
        self, client: CvatClient, origin: str, options: CvatOptions, memory: CvatMemory, text_field: str | None
    ) -> None:
        self._client = client
        self._origin = origin
        self._options = options
        self.memory = memory
        self._text_field = text_field
        labels = memory.name_labels(client.labels)
        self._labels = CvatLabels(labels, client.followed.updated_date, memory.renames(labels))
        self._labels_digest = _digest(labels)
        self._is_full = False
        self._unchanged_tasks: set[int] = set()
        self._annotation_ids: dict[int, set[str]] = {}  # that each listed job may have
        self._is_gone: dict[int, bool] = {}  # by job, of those that were asked for
        self.n_tasks = self.n_tasks_read = 0

    def changes(self, since: datetime | None) -> Iterator[Changes]:
        """Yield the labels of each job that has changed since it was read, or without `since` of every job."""
        self._is_full = since is None
        looked_at = clock.now()
        tasks = self._client.tasks()
        with_changed_jobs = self._tasks_with_news(since) if since else set()
        self.n_tasks = len(tasks)
        for task in tasks:
            if clock.now() - looked_at > _LOOK_AGAIN:
                yield from self._keep_watching(tasks, looked_at)
                looked_at = clock.now()
            is_changed = task.id in with_changed_jobs or self.memory.tasks.get(task.id) != self._task_digest(task)
            if self._is_full or is_changed:
                yield from self._read_task(task)
            else:
                self._unchanged_tasks.add(task.id)
            self.n_tasks_read += 1
        self._look_for_missing_jobs({task.id for task in tasks})

    def deleted_among(self, annotation_ids: Collection[str]) -> list[str]:
        """Return those of the annotations whose frame or job is gone. Call it after `changes`."""
        by_job = defaultdict(list)
        for annotation_id in annotation_ids:
            if ours := _ANNOTATION_ID.fullmatch(annotation_id):
                by_job[int(ours[1])].append(annotation_id)
        deleted = []
        for job_id, held in by_job.items():
            if job_id in self._annotation_ids:
                deleted += [each for each in held if each not in self._annotation_ids[job_id]]
            elif self._is_missing(job_id) and self._confirm_gone(job_id):
                deleted += held
        self.memory.suspects_deletions = False
        return deleted

    def _keep_watching(self, tasks: Collection[CvatTask], looked_at: datetime) -> Iterator[Changes]:
        """Read the jobs that change during a long pass, before their reviewers begin."""
        with_news = self._tasks_with_news(looked_at - OVERLAP)
        for task in tasks:
            if task.id in with_news:
                yield from self._read_task(task)

    def _tasks_with_news(self, since: datetime) -> set[int]:
        return {job.task_id for job in self._client.jobs_changed(since) if self._is_news(job)}

    def _task_digest(self, task: CvatTask) -> str:
        return _digest(task, self._labels_digest)

    def _is_news(self, job: CvatJob) -> bool:
        known = self.memory.jobs.get(job.id)
        return known is None or known.history.updated_at != job.updated_date

    def _read_task(self, task: CvatTask) -> Iterator[Changes]:
        self.memory.tasks.pop(task.id, None)  # until it has been read to its end
        listed = self._client.jobs_of(task)
        is_whole = len(listed) >= task.jobs.count
        is_settled = True
        parents = {job.parent_job_id for job in listed}
        dates = Counter([task.updated_date, *(job.updated_date for job in listed)])  # a change of labels sets them all
        listed_at = self._client.last_listed_at
        was_watched = listed_at is not None and clock.now() - listed_at < jobs.LONGEST_GAP
        try:
            # A task that has no images yet has no jobs, and no meta either.
            if listed:
                frames = TaskFrames(task, self._client.meta_of(task), self._client.honeypots_of(task), listed)
            for job in listed:
                circumstances = JobCircumstances(
                    is_parent=job.has_replicas or job.id in parents,
                    is_redated=dates[job.updated_date] > 1,
                    was_watched=was_watched,
                    trust_assignee=self._options.trust_assignees,
                )
                try:
                    yield from self._read_job(job, frames, circumstances)
                except _JobChangedError:
                    is_settled = False
        except ToolError as error:
            if error.status == 403:
                is_whole = False
            elif error.status == 404:  # it is being deleted
                is_settled = False
            else:
                raise
        if is_whole:
            self.memory.partly_hidden_tasks.discard(task.id)
        else:
            self.memory.partly_hidden_tasks.add(task.id)
        if is_settled:
            self.memory.tasks[task.id] = self._task_digest(task)

    def _read_job(self, job: CvatJob, frames: TaskFrames, circumstances: JobCircumstances) -> Iterator[Changes]:
        before = self.memory.jobs.get(job.id) or JobMemory()
        if before.hidden:
            circumstances = circumstances._replace(was_watched=False)
        history, annotator = jobs.follow(before.history, job, circumstances)
        after = before.model_copy(update={"task": job.task_id, "history": history, "hidden": False})
        must_read = self._is_full and job.id not in self._annotation_ids
        shown = self._lay_out(job, frames, after)
        after.frames_digest = _digest(shown)
        if after.frames_digest != before.frames_digest and before.frames_digest:
            self.memory.suspects_deletions = True
        self._annotation_ids[job.id] = {_annotation_id(job, frame, real) for frame, real in shown.items()}

        # What a honeypot holds since it was given another image is no answer on the one that the annotator saw.
        present = frames.honeypots_in(job)
        readable = {frame: real for frame, real in shown.items() if present.get(frame, real) == real}
        digest = _digest(job.updated_date, readable, self._labels_digest)
        has_labels = annotator is not None or history.phase in ("reviewed", "gold")
        if has_labels and (must_read or digest != before.read_digest):
            content = self._content_of(job)
            if before.first_read_at is None and annotator is not None and answers.is_merged(content):
                after.history = history.model_copy(update={"phase": "parent"})
            else:
                yield self._changes(job, content, frames, readable, after, annotator)
                after.read_digest = digest
        self.memory.jobs[job.id] = after

    def _lay_out(self, job: CvatJob, frames: TaskFrames, memory: JobMemory) -> dict[int, int]:
        """Return the real frame of each frame on which the job can give labels, and note which have been wiped."""
        if memory.history.phase == "unused gold":
            memory.read_digest = None
            return {}
        if job.is_ground_truth:
            return frames.shown_in_ground_truth(job, self._client.meta_of(job))
        present = frames.honeypots_in(job)
        wiped = frames.deleted_in(job)
        is_untouched = memory.history.phase == "open" and not memory.history.begun and job.state == "new"
        if not is_untouched:
            wiped.update(
                memory.wiped, (frame for frame, real in memory.honeypots.items() if present.get(frame) != real)
            )
        memory.wiped = sorted(wiped)
        if memory.first_read_at is None:
            memory.honeypots = present
        return frames.shown_in(job, memory.honeypots)

    def _content_of(self, job: CvatJob) -> JobContent:
        content = self._client.content_of(job)
        afterwards = self._client.job(job.id)
        has_new_label = any(mark.label_id not in self._labels.by_id for mark in content.marks)
        if afterwards is None or afterwards.updated_date != job.updated_date or has_new_label:
            raise _JobChangedError
        return content

    def _changes(
        self,
        job: CvatJob,
        content: JobContent,
        frames: TaskFrames,
        shown: Mapping[int, int],
        memory: JobMemory,
        annotator: int | None,
    ) -> Changes:
        """Return a job's labels: its annotator's, or gold, or else corrections of what its annotator handed in."""
        is_gold = job.is_ground_truth
        is_review = annotator is None and not is_gold
        rater = None  # a correction leaves the annotation with the rater that it has
        if not is_review:
            rater = GOLD_RATER if is_gold else str(annotator)
        if memory.first_read_at is None:
            # A task may be older than the project that it was moved to, and would pass for another installation's.
            memory.first_read_at = max(job.updated_date, self._client.followed.created_date)
        if memory.questions is None:
            memory.questions = sorted(self._labels.asked_in(content))
        elif not is_review:
            memory.questions = sorted(answers.used_in(content).union(memory.questions))
        # Ground truth is often uploaded, and has been accepted as it is.
        count_prelabels = is_gold or self._options.count_prelabels
        given = JobAnswers(content, self._labels, job.stop_frame, count_prelabels=count_prelabels)
        wiped = set(memory.wiped)
        tasks = []
        for frame, real in shown.items():
            annotation = Annotation(
                _annotation_id(job, frame, real),
                rater,
                created_at=memory.first_read_at,
                updated_at=job.updated_date,
                answers=given.on(frame, () if frame in wiped else memory.questions),
                editor=REVIEWER if is_review else None,
                role="gold" if is_gold else "human",
            )
            tasks.append(self._item(frames, real, job, annotation))
        if not is_review:
            memory.n_prelabelled = len(given.prelabelled)
        answered = {name for task in tasks for name in task.annotations[0].answers}
        questions = self._labels.questions(answered.union(memory.questions))
        return Changes(tasks, questions=questions, display_names=self._display_names(job, annotator))

    def _item(self, frames: TaskFrames, frame: int, job: CvatJob, annotation: Annotation) -> Task:
        fields = {"task": frames.task.name, "subset": frames.task.subset or None, "file": frames.file_name(frame)}
        return Task(
            frames.item_name(frame, self._options.items),
            self._client.followed.created_date,  # an image has no date, and may be in several tasks
            [annotation],
            self._origin,
            url=self._client.url + frames.page_of(frame, job),
            text=item_text(fields, self._text_field),
            fields=fields,
        )

    def _display_names(self, job: CvatJob, annotator: int | None) -> dict[str, str]:
        if annotator is None:
            return {}
        user = job.assignee if job.assignee and job.assignee.id == annotator else self._client.user(annotator)
        return {str(user.id): user.username} if user else {}

    def _look_for_missing_jobs(self, listed_tasks: Collection[int]) -> None:
        """Ask for each known job that no list has held, since a list is cut short without a word."""
        for job_id, job in list(self.memory.jobs.items()):
            if not self._is_missing(job_id) or (job.hidden and not self._is_full):
                continue
            if self._confirm_gone(job_id):
                del self.memory.jobs[job_id]
                self.memory.suspects_deletions = True
            else:
                job.hidden = True
        self.memory.tasks = {task: digest for task, digest in self.memory.tasks.items() if task in listed_tasks}
        self.memory.partly_hidden_tasks.intersection_update(listed_tasks)

    def _is_missing(self, job_id: int) -> bool:
        known = self.memory.jobs.get(job_id)
        return job_id not in self._annotation_ids and not (known and known.task in self._unchanged_tasks)

    def _confirm_gone(self, job_id: int) -> bool:
        if job_id not in self._is_gone:
            try:
                self._is_gone[job_id] = self._client.job(job_id) is None
            except ToolError as error:
                if error.status != 403:
                    raise
                self._is_gone[job_id] = False
        return self._is_gone[job_id]


def recovered_memory(held: Mapping[str, datetime]) -> CvatMemory:
    """Return what our annotations show of their jobs, given when each was created.

    Anyone may have edited these jobs while we were not connected, so they count as reviewed.
    """
    memory = CvatMemory()
    for annotation_id, created_at in held.items():
        if ours := _ANNOTATION_ID.fullmatch(annotation_id):
            job_id, frame, real_frame = map(int, ours.groups())
            if job_id not in memory.jobs:
                memory.jobs[job_id] = JobMemory(history=JobHistory(phase="reviewed"), first_read_at=created_at)
            if frame != real_frame:
                memory.jobs[job_id].honeypots[frame] = real_frame
    return memory


def _annotation_id(job: CvatJob, frame: int, real_frame: int) -> str:
    return f"job {job.id} frame {frame} of {real_frame}"


def _digest(*values: Any) -> str:
    return hashlib.blake2b(repr(values).encode(), digest_size=8).hexdigest()
