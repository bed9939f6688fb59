"""Which image each frame of a job shows, and what that image is called as an item."""

from collections import Counter
from collections.abc import Mapping, Sequence
from unicodedata import normalize

from kappawatch.connectors.cvat.options import ItemNaming
from kappawatch.connectors.cvat.replies import CvatJob, CvatTask, MediaMeta
from kappawatch.domain.annotations import storable_name
from kappawatch.files.regions.images import image_name


class TaskFrames:
    """The frames of one task. `honeypots` gives the real frame that each honeypot stands for."""

    def __init__(self, task: CvatTask, meta: MediaMeta, honeypots: Mapping[int, int], jobs: Sequence[CvatJob]) -> None:
        self.task = task
        self._meta = meta
        self._honeypots = honeypots
        self._deleted = set(meta.deleted_frames)
        self._files = [normalize("NFC", image_name(file.name)) for file in meta.frames or ()]
        self._uses = Counter(name for frame, name in enumerate(self._files) if frame not in honeypots)
        self._first_job: dict[int, int] = {}
        for job in sorted(jobs, key=lambda job: (job.is_ground_truth, job.id), reverse=True):
            self._first_job |= dict.fromkeys(job.frames, job.id)

    def honeypots_in(self, job: CvatJob) -> dict[int, int]:
        """Return the real frame of each of a job's honeypots."""
        return {frame: self._honeypots[frame] for frame in job.frames if frame in self._honeypots}

    def deleted_in(self, job: CvatJob) -> set[int]:
        return self._deleted.intersection(job.frames)

    def shown_in(self, job: CvatJob, honeypots: Mapping[int, int]) -> dict[int, int]:
        """Return the real frame of each of an ordinary job's frames that is not deleted."""
        real = {frame: honeypots.get(frame, frame) for frame in job.frames}
        return {frame: real[frame] for frame in real if self._deleted.isdisjoint((frame, real[frame]))}

    def shown_in_ground_truth(self, job: CvatJob, job_meta: MediaMeta) -> dict[int, int]:
        """Return the like for a ground-truth job, which spans more frames than it includes."""
        shown = self.shown_in(job, {}).keys() - job_meta.deleted_frames
        if job_meta.included_frames is not None:
            included = set(job_meta.included_frames)
            shown = {frame for frame in shown if self._meta.media_number(frame) in included}
        return {frame: frame for frame in sorted(shown)}

    def file_name(self, frame: int) -> str:
        """Return the name of a frame's file, with its number if the file has several frames or shares its name."""
        is_video = len(self._files) != self._meta.size
        name = "".join(self._files[:1]) if is_video else self._files[frame]
        if is_video or self._uses[name] > 1 or not name:
            return f"{name}#{self._meta.media_number(frame)}"
        return name

    def item_name(self, frame: int, naming: ItemNaming) -> str:
        name = self.file_name(frame)
        return storable_name(name if naming == "file" else f"{self.task.id}/{name}")

    def page_of(self, frame: int, job: CvatJob) -> str:
        """Return the path of a page that shows the frame. It is the same whichever job has answered."""
        return f"/tasks/{self.task.id}/jobs/{self._first_job.get(frame, job.id)}?frame={frame}"
