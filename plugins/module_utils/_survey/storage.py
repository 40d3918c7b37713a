"""The part of the survey about drives: where the data goes once the role nvme has run, and the room there."""

import os
from typing import List, Optional

from .._base.errors import Refusal
from .._base.names import is_within
from .._disks.converge import NO_DRIVE, VolumeResult, describe, plan_volume
from .._model.places import Room
from .._process.account import Account
from .._swap.converge import default_swap_path, swap_place
from .._swap.scan import SwapFile, listed_swap_files, scan_swap
from .._system.data_dir import data_dir_on, default_data_dir, is_open_to_all
from .._system.filesystems import refuse_unmounted, room_at
from .._system.unsafe_places import refuse_unsafe_data_dir, refuse_unsafe_environment
from .model import Drives

_DEEDS = {
    "format": "is blank, and is formatted and",
    "erase": "is erased, formatted and",
    "adopt": "keeps its files and is",
}


class Storage:
    def __init__(self, device: Optional[str], mount: str, erase: Optional[str]) -> None:
        self.mount = mount
        self.volume: Optional[VolumeResult] = None
        self.refusal: Optional[str] = None
        self.notes: List[str] = []
        self.data_dir: Optional[str] = None
        if device and os.geteuid() != 0:
            self.notes.append("Only root can read the drive. To see what happens to it, run site.yml with --check.")
        elif device:
            try:
                self._look_at_drive(device, erase)
            except Refusal as refusal:
                self.refusal = str(refusal)
        self.awaited: Optional[str] = self.volume["mount"] if self.volume and not self.volume["mounted"] else None

    def _look_at_drive(self, device: str, erase: Optional[str]) -> None:
        plan = plan_volume(device, self.mount, erase)
        if plan is None:
            self.notes.append(NO_DRIVE)
            return
        self.volume = describe(plan)
        self.notes += plan.warnings
        if not plan.is_mounted:
            self.notes.append(f"{plan.choice.device.path} {_DEEDS[plan.choice.action]} mounted at {plan.mount}.")
        unfit = plan.unfit_for_data or (None if is_open_to_all(plan.mount) else "only its owner may enter it")
        if unfit:
            self.notes.append(f"The data folder does not follow {plan.mount}: {unfit}. Set jetson_data_dir to use it.")
        else:
            self.data_dir = data_dir_on(plan.mount)

    def default_data_dir(self) -> str:
        return self.data_dir or default_data_dir(self.mount)

    def is_on_our_drive(self, path: str) -> bool:
        return self.volume is not None and is_within(os.path.realpath(path), self.volume["mount"])

    def is_awaited(self, path: str) -> bool:
        """Whether the path is on the drive that is yet to be mounted, so that nothing can be known of it."""
        return self.awaited is not None and is_within(os.path.realpath(path), self.awaited)

    def refuse_unmounted(self, path: str) -> None:
        try:
            refuse_unmounted(path, self.awaited)
        except Refusal as refusal:
            raise Refusal(self.refusal or str(refusal)) from None

    def refuse_unsafe_places(self, venv: str, data_dir: str, account: Account) -> None:
        if not self.is_awaited(venv):
            refuse_unsafe_environment(venv, account)
        if not self.is_awaited(data_dir):
            refuse_unsafe_data_dir(data_dir, os.path.basename(venv), account)

    def default_swap_path(self, data_dir: str, is_named: bool) -> str:
        return default_swap_path(data_dir, is_named or bool(self.data_dir))

    def room_at(self, path: str) -> Room:
        if self.volume and self.is_awaited(path):
            kind, free = self.volume["filesystem"], self.volume["free_bytes"] or 0
            return Room(self.volume["device"], self.volume["mount"], kind, free)
        return room_at(path)

    def summary(self, swap_path: str, has_swap: bool, is_image: bool) -> Drives:
        place = swap_place(swap_path)
        for path in [place, *listed_swap_files()] if has_swap and not is_image else []:
            self.refuse_unmounted(path)
        swap = scan_swap(place) if os.geteuid() == 0 and not is_image else None
        if swap and self.is_awaited(place):
            swap = swap._replace(file=SwapFile(place, "absent"), room=self.room_at(place))
        return Drives(self.awaited, self.refusal, self.notes, place, swap)
