"""Which chip and module this is, from the device tree and the boot control file."""

import re
from typing import List, NamedTuple, Optional, Sequence, Tuple

from .._base.root import Root
from . import hardware_tables as tables

DEVICE_TREES = ("/proc/device-tree", "/sys/firmware/devicetree/base")


class Hardware(NamedTuple):
    model: Optional[str]
    module: Optional[str]
    soc: Optional[str]
    is_jetson: Optional[bool]  # None where the hardware does not say


def first_known(subject: str, readings: Sequence[Tuple[str, Optional[str]]], warnings: List[str]) -> Optional[str]:
    """The first source that has a value. Later sources that differ become warnings."""
    known = [(source, value) for source, value in readings if value]
    for source, value in known[1:]:
        if value != known[0][1]:
            warnings.append(f"{subject} is {known[0][1]} by {known[0][0]}, but {value} by {source}; the first is used.")
    return known[0][1] if known else None


def _tree_strings(root: Root, name: str) -> List[str]:
    text = next(filter(None, (root.text(f"{tree}/{name}", 4096) for tree in DEVICE_TREES)), "")
    return [entry.strip() for entry in text.split("\0") if entry.strip()]


def _tree_part(compatible: Sequence[str]) -> Optional[str]:
    for entry in compatible:
        parts = [part for part in re.findall(r"p(\d{4}-\d{4})", entry) if part[:4] in tables.FAMILIES]
        if parts:
            return str(parts[-1])  # In "B-as-C" the module behaves as C.
    return next((part for name, part in tables.KIT_NAMES if f"nvidia,{name}" in compatible), None)


def _tree_soc(compatible: Sequence[str]) -> Optional[str]:
    found = re.search(r",(tegra\d\d[\dx]?)", " ".join(compatible))
    return tables.SOC_ALIASES.get(found.group(1), found.group(1)) if found else None


def _boot_control_part(text: str) -> Optional[str]:
    for family, sku in re.findall(r"^(?:TNSPEC|COMPATIBLE_SPEC)\s+(\d{4})-[^-\s]*-(\d{0,4})", text, re.MULTILINE):
        if family in tables.FAMILIES:
            return f"{family}-{sku}"
    return None


def _chip_soc(pattern: str, text: str, base: int) -> Optional[str]:
    found = re.search(pattern, text, re.MULTILINE)
    return tables.CHIP_IDS.get(int(found.group(1), base)) if found else None


def _part_name(part: Optional[str]) -> Optional[str]:
    return tables.SKUS.get(part, tables.FAMILIES[part[:4]][1]) if part else None


def _described_name(description: str) -> Optional[str]:
    words = re.sub(r"[-_\s]+", " ", description.lower())
    return next((name for pattern, name in tables.MODEL_PATTERNS if re.search(pattern, words)), None)


def _judge(tree_text: str, module: Optional[str], soc: Optional[str], compatible: Sequence[str]) -> Optional[bool]:
    if module == "IGX Orin" or re.search(tables.LOOK_ALIKE_PATTERN, tree_text):
        return False
    if compatible and not re.search(r"nvidia,|tegra", " ".join(compatible)):
        return False  # Another maker's board, whatever files were copied onto it.
    if module or "jetson" in tree_text:
        return True
    if soc in tables.COMPUTE_CAPABILITIES and soc != "tegra210":  # That one is also in consoles and tablets.
        return True
    return False if tree_text and soc is None and "nvidia" not in tree_text else None


def identify(root: Root, warnings: List[str], is_image: bool) -> Hardware:
    def from_the_kernel(path: str) -> str:
        return "" if is_image else root.text(path)

    names, compatible = ([] if is_image else _tree_strings(root, name) for name in ("model", "compatible"))
    model = next(iter(names), None)
    tree_text = " ".join([model or "", *compatible]).lower().strip()
    boot_control = root.text("/etc/nv_boot_control.conf")
    tree_part, boot_part = _tree_part(compatible), _boot_control_part(boot_control)

    fuse = from_the_kernel("/sys/module/tegra_fuse/parameters/tegra_chip_id")
    is_tegra = "tegra" in from_the_kernel("/sys/devices/soc0/family").lower()
    soc_readings = [
        ("the device tree", _tree_soc(compatible)),
        ("the chip id", _chip_soc(r"^(\d{1,4})$", fuse, 10)),
        ("soc_id", _chip_soc(r"^(\d{1,4})$", root.text("/sys/devices/soc0/soc_id"), 10) if is_tegra else None),
        ("nv_boot_control.conf", _chip_soc(r"^TEGRA_CHIPID\s+0[xX]([0-9a-fA-F]{1,4})\b", boot_control, 16)),
    ]
    part = tree_part or boot_part
    soc = first_known("The SoC", soc_readings, warnings) or (tables.FAMILIES[part[:4]][0] if part else None)

    module: Optional[str]
    if re.search(tables.IGX_PATTERN, tree_text):
        module = "IGX Orin"
    elif re.search(tables.LOOK_ALIKE_PATTERN, tree_text):
        module = None
    else:
        emulated = "-as-" in tree_text
        module_readings = [
            ("the device tree", _part_name(tree_part)),
            ("nv_boot_control.conf", None if emulated else _part_name(boot_part)),
        ]
        module = first_known("The module", module_readings, warnings)
        module = module or _described_name(model or "") or _described_name(" ".join(compatible))
    return Hardware(model, module, soc, _judge(tree_text, module, soc, compatible))
