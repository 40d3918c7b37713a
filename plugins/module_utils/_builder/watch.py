"""What the controller does with a build once it has started."""

from .._base.changes import Changes
from .._model.job import Job
from .._process.account import Account
from .folder import BuildFolder, BuildStatus, kin_of


def wait(_: Changes, job: Job, seconds: float) -> BuildStatus:
    """Its status, once it has ended or the time is up."""
    with Account(job.user).acting():
        return BuildFolder(job.folder).wait(seconds, job.result)


def spoil(_: Changes, job: Job) -> None:
    with Account(job.user).acting():
        BuildFolder(job.folder).spoil("its result was refused")


def remove(_: Changes, job: Job) -> None:
    folder = BuildFolder(job.folder)
    for each in (folder, *(other for other in kin_of(folder) if other.status()["state"] == "failed")):
        each.remove()
