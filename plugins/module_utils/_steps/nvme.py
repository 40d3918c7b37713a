"""The step nvme."""

from .._base.changes import Changes
from .._disks.converge import ensure_volume
from .._model.plan import Plan
from .._removal.system import leave_drive
from .step import Outcome, Step

MOUNTED = "mounted"


def _converge(plan: Plan, _: bool, changes: Changes) -> Outcome:
    volume = ensure_volume(plan.nvme.device, plan.nvme.mount, plan.nvme.erase, changes)
    return Outcome(flag=MOUNTED if volume.get("mounted") else None)


STEP = Step(
    name="nvme",
    title="Set up the drive",
    summary="Format or adopt a drive for the data folder, and mount it",
    converge=_converge,
    remove=leave_drive,
    needs_board=True,
    needs_root=True,
    is_wanted=lambda plan: plan.nvme.device is not None,
    task="Format or adopt the drive, and mount it",
)
