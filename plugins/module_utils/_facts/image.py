"""A system that is being built away from its board, in a chroot or a container, and the chip that it is meant for."""

import os
import re
from typing import Optional

from .._base.errors import Refusal
from .._base.root import Root
from .._base.versions import is_in_range
from .hardware import DEVICE_TREES, Hardware
from .hardware_tables import SOC_ALIASES

# With the word in its modules' names, and the releases of L4T that run on it.
_CHIPS = {
    "tegra210": ("tx1", "<33"),
    "tegra186": ("tx2", "<33"),
    "tegra194": ("xavier", ">=31,<36"),
    "tegra234": ("orin", ">=34,!=38.*"),
    "tegra264": ("thor", ">=38"),
}
_CHOICES = "tegra210 (the 2019 Nano and the TX1), tegra186 (TX2), tegra194 (Xavier), tegra234 (Orin) or tegra264 (Thor)"


def soc_named(name: str) -> str:
    text = name.strip().lower()
    chip = re.sub(r"^(nvidia,)?t(egra)?[ _-]?(?=\d)", "tegra", text)
    words = re.split(r"[\W_]+", text)
    found = [soc for soc, (word, _) in _CHIPS.items() if soc == SOC_ALIASES.get(chip, chip) or word in words]
    if len(found) != 1:
        doubt = ", and there is a Nano and an Orin Nano" if "nano" in words and not found else ""
        raise Refusal(f"jetson_soc is {name[:80]!r}{doubt}. Give {_CHOICES}.")
    return found[0]


def _root_mount(root: Root, process: str) -> Optional[str]:
    mounts = re.findall(r"^\d+ \d+ (\S+ \S+) / ", root.text(f"/proc/{process}/mountinfo"), re.MULTILINE)
    return mounts[-1] if mounts else None


def is_an_image(root: Root) -> bool:
    """There, /proc, /sys and the kernel are those of the machine that builds it."""
    own = _root_mount(root, "self")
    if own is None or _root_mount(root, "1") not in (None, own):
        return True
    has_tegra = os.path.exists("/dev/nvmap") or any("tegra" in root.text(f"{tree}/compatible") for tree in DEVICE_TREES)
    return not (has_tegra or os.path.isdir("/run/systemd/system"))


def with_soc(hardware: Hardware, soc: str, l4t: Optional[str], is_image: bool) -> Hardware:
    if hardware.is_jetson is False or l4t is None:
        return hardware
    if hardware.soc not in (None, soc) and not is_image:
        raise Refusal(f"jetson_soc is {soc}, and this board is a {hardware.soc}. Set it only for an image.")
    if not is_in_range(l4t, _CHIPS[soc][1]):
        raise Refusal(f"jetson_soc is {soc}, on which this system's L4T {l4t} does not run. Give {_CHOICES}.")
    return Hardware(hardware.model, hardware.module if hardware.soc == soc else None, soc, True)
