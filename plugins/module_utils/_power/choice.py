"""Which of a board's power modes a name means."""

import re
from typing import List, Optional, Sequence, Tuple

from .._base.errors import Refusal
from .._base.root import Root
from .._facts.hardware import DEVICE_TREES
from .._facts.power import TABLE, Mode, read_modes

FASTEST = "max"
_SUPER = "maxnsuper"
_UNCAPPED = ("maxn", _SUPER)
_ONLY_A_FLASH = (
    "this board was not flashed with a Super configuration, and only such a flash raises the GPU's clock. Flash it "
    "with its -super configuration"
)


def _plain(name: str) -> str:
    """One module says 15W, and the next MODE_15W."""
    return re.sub(r"^mode(?=.)", "", re.sub(r"[\W_]", "", name.lower()))


def _speed(mode: Mode) -> Tuple[int, int, int]:
    watts = re.search(r"(\d+)W(?![A-Za-z])", mode.name)
    cores = sum(value == "1" for name, value in mode.settings.items() if name.startswith("CPU_ONLINE "))
    rank = 1 + _UNCAPPED.index(_plain(mode.name)) if _plain(mode.name) in _UNCAPPED else 0
    return rank, int(watts.group(1)) if watts else 0, cores


def _matches(name: str, modes: Sequence[Mode]) -> List[Mode]:
    exact = [mode for mode in modes if mode.name.lower() == name.lower()]
    if exact or name.lower() != FASTEST:
        return exact or [mode for mode in modes if _plain(mode.name) == _plain(name)]
    return sorted((mode for mode in modes if any(_speed(mode)[:2])), key=_speed, reverse=True)[:1]


def is_flashed_super(root: Root) -> bool:
    paths = [f"{tree}/{name}" for tree in DEVICE_TREES for name in ("compatible", "model")]
    return any("super" in root.text(path).lower() for path in [*paths, "/etc/nv_boot_control.conf"])


def choose_mode(name: str, root: Root) -> Mode:
    modes = read_modes(root)
    if not modes:
        raise Refusal(f"{TABLE} is missing or lists no power mode. Leave jetson_power_mode unset for this board.")
    found, choices = _matches(name, modes), f"{', '.join(mode.name for mode in modes)}, or {FASTEST} for the fastest"
    if _plain(found[0].name if found else name) == _SUPER and not is_flashed_super(root):
        if found:
            raise Refusal(
                f"{TABLE} lists {found[0].name}, but {_ONLY_A_FLASH}, or link that file to the module's own table."
            )
        has_one = root.glob("/etc/nvpmodel/*_super.conf") or "Orin" in root.text(f"{DEVICE_TREES[1]}/model")
        if has_one:
            raise Refusal(f"jetson_power_mode is {name}, but {_ONLY_A_FLASH}, or choose among: {choices}.")
    if len(found) != 1:
        has = "several modes of that name" if found else "no such mode"
        raise Refusal(f"jetson_power_mode is {name[:80]!r}, and this board has {has}. Choose among: {choices}.")
    return found[0]


def needs_reboot(old: Optional[Mode], new: Mode) -> bool:
    """A forecast. Only nvpmodel knows, and only by trying."""
    masks = [name for name in new.settings if name.endswith("_PG_MASK")]
    return old is not None and any(old.settings.get(name) != new.settings[name] for name in masks)


def slows_memory(old: Optional[Mode], new: Mode) -> bool:
    def clock(mode: Optional[Mode]) -> float:
        value = mode.settings.get("EMC MAX_FREQ", "") if mode else ""
        return (int(value) if value.isdigit() else 0) or float("inf")  # 0 and -1 mean the highest.

    return clock(new) < clock(old)
