"""Brings the swap file, its line in fstab and zram to their plan."""

import os
from typing import List, Optional, Sequence

from .._base.changes import ABSENT, Changes, read_text
from .._base.errors import Refusal
from .._base.names import native
from .._base.typed import TypedDict
from .._system.data_dir import DEFAULT_DATA_DIR, default_data_dir
from .._system.filesystems import refuse_unmounted
from .._system.fstab import FSTAB, our_line, read_fstab, storage_lock, with_line, write_fstab
from .._system.systemd import unit_for_path, write_drop_in
from . import file as swap_file
from .plan import SwapPlan, SwapWish, plan_swap
from .scan import UNFINISHED, Swap, SwapFile, guarded_place, listed_swap_files, our_swap_files, real_place, scan_swap
from .size import size_text
from .zram import disable_zram

FILE_NAME = "swapfile"
# Even with nofail, systemd would hold the boot until it has given up on the file's drive.
_OUT_OF_THE_BOOT_PATH = "DefaultDependencies=no\nConflicts=umount.target\nBefore=umount.target\n"
_LONGEST_UNIT_NAME = 250


def swap_place(path: str) -> str:
    path = native(path)
    if not os.path.isabs(path) or len(unit_for_path(real_place(path), "swap")) > _LONGEST_UNIT_NAME:
        raise Refusal(
            f"The swap file's path is {path[:300]!r}. Give an absolute path, short enough to name a systemd unit "
            f"({_LONGEST_UNIT_NAME} characters)."
        )
    return guarded_place(path)


def default_swap_path(data_dir: str, is_named: bool) -> str:
    """A variable that is left out moves nothing. Unasked, the file only ever leaves the system disk's data folder."""
    usual = real_place(os.path.join(DEFAULT_DATA_DIR, FILE_NAME))
    staying = [path for path in our_swap_files() if path != usual]
    if is_named:  # A file of another name got it from jetson_swap_path, and not from a data folder.
        staying = [path for path in staying if os.path.basename(path) != FILE_NAME]
    return staying[-1] if staying else os.path.join(data_dir, FILE_NAME)


def begin_making(file: SwapFile, size: int, changes: Changes) -> bool:
    flaw = "" if file.is_sound and file.is_private else ", damaged or open to others"
    found = size_text(file.size) + flaw if file.state == "ours" else ABSENT
    return changes.begin(f"make {file.path} with {size_text(size)}", file.path, size_text(size), found)


class _Swapper:
    def __init__(self, changes: Changes) -> None:
        self.changes = changes
        self.fstab = read_text(FSTAB) or ""

    def _list(self, path: str, is_listed: bool, is_on_drive: bool = False) -> None:
        """A line of the user's own for this file is enough, and a second would be an error to systemd."""
        theirs = any(real_place(entry.source) == path and not entry.is_ours for entry in read_fstab())
        line = our_line(path, "none", "swap", ["sw"]) if is_listed and not theirs else None
        write_drop_in(unit_for_path(path, "swap"), _OUT_OF_THE_BOOT_PATH if is_on_drive else None, self.changes)
        text = with_line(self.fstab, lambda entry: entry.kind == "swap" and real_place(entry.source) == path, line)
        if text != self.fstab:
            write_fstab(text, self.changes)
        self.fstab = text

    def _clear_unfinished(self, path: str) -> None:
        if os.path.lexists(path + UNFINISHED) and self.changes.begin_removal(path + UNFINISHED):
            swap_file.unlink(path + UNFINISHED)

    def retire(self, files: Sequence[SwapFile]) -> None:
        """The line goes last: it is how a later run finds the file."""
        for file in files:
            self._clear_unfinished(file.path)
            if file.state == "ours":
                swap_file.remove(file.path, self.changes)
            self._list(file.path, is_listed=False)

    def provide(self, swap: Swap, plan: SwapPlan) -> None:
        path, changes = swap.file.path, self.changes
        self._clear_unfinished(path)
        if plan.remakes and swap.file.state == "ours":
            swap_file.remove(path, changes)
        if plan.remakes and begin_making(swap.file, plan.size, changes):
            if swap.room.kind != "ext4":
                swap_file.try_out(path, str(swap.room.kind))
            swap_file.make(path, plan.size, str(swap.room.kind))
        if (plan.remakes or not swap_file.is_active(path)) and changes.begin(
            f"switch on the swap in {path}", f"the swap in {path}", "on", "off"
        ):
            swap_file.switch_on(path)
        self._list(path, is_listed=True, is_on_drive=swap.room.mount != "/")


def _converge(swap: Swap, plan: SwapPlan, is_auto: bool, changes: Changes) -> int:
    swapper, path = _Swapper(changes), swap.file.path
    if not plan.size:
        swapper.retire([swap.file, *swap.former])
        return 0
    try:
        swapper.provide(swap, plan)
    except swap_file.CannotSwap as problem:
        swapper.retire([SwapFile(path, "ours" if os.path.exists(path) else "absent")])
        message = f"{problem} No file was left. Set jetson_swap_path to another filesystem, or jetson_swap_size to 0."
        if swap.file.state == "absent":
            changes.made.clear()  # All of it was taken back.
            changes.diffs.clear()
        if not is_auto:
            raise Refusal(message) from None
        changes.warnings.append(message)
        return 0
    swapper.retire(swap.former)
    return plan.size


class SwapResult(TypedDict):
    path: str
    size_bytes: int
    short_of_space: bool
    notes: List[str]


def converge_swap(path: Optional[str], wish: SwapWish, changes: Changes) -> SwapResult:
    """Without the lock, so that a plan can foresee it without sudo."""
    place = swap_place(path or default_swap_path(default_data_dir(), is_named=False))
    for file in [place, *listed_swap_files()] if wish.size != 0 else []:
        refuse_unmounted(file)
    swap = scan_swap(place)
    plan = plan_swap(swap, wish)
    changes.warnings += plan.warnings
    size = plan.size if plan.leaves_as_is else _converge(swap, plan, wish.size is None, changes)
    is_open = plan.leaves_as_is and swap.file.state == "ours" and not swap.file.is_private
    if is_open and changes.begin(f"give {place} to root alone", place, "root's alone", "open to others"):
        swap_file.close_to_others(place)
    if wish.disable_zram:
        disable_zram(changes)
    return {"path": place, "size_bytes": size, "short_of_space": plan.is_short, "notes": list(changes.warnings)}


def ensure_swap(path: Optional[str], wish: SwapWish, changes: Changes) -> SwapResult:
    with storage_lock():
        return converge_swap(path, wish, changes)
