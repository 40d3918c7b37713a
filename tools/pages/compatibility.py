"""Writes docs/compatibility.md from the version map."""

from ansible_collections.edgeml.jetson.plugins.module_utils._facts.l4t import JETPACKS
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog import entries
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.rows import shipped_rows
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.system_map import system_map
from packaging.specifiers import SpecifierSet

from tools import PROJECT

PAGE = PROJECT / "docs/compatibility.md"
INTRODUCTION = """\
# Compatibility

<!-- Written by "make generate" from plugins/plugin_utils/data/version_map.yml. -->

Every wheel in the version map. [Few of them have run](tested.md). A torchvision marked *build* has no
published wheel, so it is [compiled](builds.md#torchvision). *First use* means that no hash is published for one of the
wheels, and the first download's is enforced. [Versions](versions.md) explains how a wheel is chosen.
"""
COLUMNS = ("torch", "torchvision", "JetPack", "Default for", "Python", "CUDA", "Hash", "Notes")


PACKAGES = """
## GPU packages

[Your application's packages](packages.md#gpu-packages) explains these. A board gets the first row that fits.
*Untried* means that we have found no report of it working.

"""
PACKAGE_COLUMNS = ("Package", "Version", "From", "JetPack", "Chip", "Python", "torch", "Hash", "Notes")
IMAGES = """
## PyTorch images

What `pytorch` means in [`jetson_docker_images`](docker.md#images). The tags are from their makers' lists, and none was
pulled. On any other release, name an image in full.

| JetPack | Image |
| --- | --- |
"""


def span(l4t_range):
    known = [jetpack for l4t, jetpack in JETPACKS.items() if l4t_range is not None and l4t in l4t_range]
    return " to ".join(dict.fromkeys(known[:1] + known[-1:]))


def row(entry):
    vision = f"`{entry.torchvision.version}`" if entry.torchvision else f"*build* {entry.torchvision_tag}"
    hashed = "published" if all(wheel.file.sha256 for wheel in entry.wheels) else "first use"
    default = f"**{span(entry.default_for)}**" if entry.default_for else ""
    torch, python = f"`{entry.torch.version}`", entry.torch.name.python
    return torch, vision, span(entry.l4t), default, python, entry.cuda, hashed, " ".join(entry.notes)


def package_row(row):
    file = row.wheel.file if row.wheel else row.source
    place = {"wheel": "a wheel", "build": "*build*", "jetpack": "JetPack"}[row.kind]
    python = row.wheel.name.python if row.wheel else f"`{row.python}`" if row.python else ""
    torch = ", ".join(filter(None, [f"`{row.for_torch}`" if row.for_torch else "", row.cuda and f"CUDA {row.cuda}"]))
    hashed = "" if file is None else "published" if file.sha256 else "first use"
    notes = " ".join([*(["*Untried.*"] if row.is_untried else []), *row.notes])
    jetpack = span(row.l4t) if row.l4t else "any"
    return row.name, f"`{row.version}`", place, jetpack, ", ".join(row.socs), python, torch, hashed, notes


def text():
    page = INTRODUCTION
    for line in "4567":
        rows = [cells for cells in map(row, entries.shipped_entries()) if cells[2].startswith(line)]
        table = [COLUMNS, ["---"] * len(COLUMNS), *sorted(rows, key=lambda cells: not cells[3])]
        page += f"\n## JetPack {line}\n\n" + "".join(f"| {' | '.join(cells)} |\n" for cells in table)
    table = [PACKAGE_COLUMNS, ["---"] * len(PACKAGE_COLUMNS), *map(package_row, shipped_rows())]
    page += PACKAGES + "".join(f"| {' | '.join(cells)} |\n" for cells in table)
    images = system_map()["pytorch_images"]
    return page + IMAGES + "".join(f"| {span(SpecifierSet(row['l4t']))} | `{row['image']}` |\n" for row in images)
