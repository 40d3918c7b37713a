"""The parts of a plan that come from builds: the extensions, MAGMA, and what is yet to be compiled."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from ...module_utils._facts.l4t import toolkit_package
from ...module_utils._model.places import FileRef
from ...module_utils._model.plan import Magma
from .._builds.builds import Build, Builds, Torch
from .._catalog.entries import Wheel
from .._catalog.files import File
from .._catalog.wheel_names import WheelName
from .knowledge import Opened


class Extensions(NamedTuple):
    install: dict[str, Wheel]  # Those that are built, by package, which is not known any earlier.
    keep: list[str]
    files: list[File]  # Of all that are not in place, built or not.


def plan_built(builds: Builds, wanted: Sequence[Build], files: Opened) -> Extensions:
    venv, planned = builds.survey.venv, Extensions({}, [], [])
    intact = [name for name, found in venv.packages.items() if found.intact]
    in_place = {venv.state["packages"][name]["origin"]: name for name in intact}
    for build in wanted:
        if build.key in in_place:
            planned.keep.append(in_place[build.key])
            continue
        planned.files.append(build.file)
        if built := files.get(build.key):
            name = WheelName.parse(built["filename"])
            planned.install[name.project] = Wheel(File(built["filename"], build=build.key), name, built["version"])
    return planned


def plan_magma(builds: Builds, torch: Torch, files: Opened, login: str) -> tuple[Magma, list[File]]:
    survey, build = builds.survey, builds.magma(torch.version, torch.toolkit)
    toolkit = [] if build.platform.cuda in survey.toolkits else [toolkit_package(build.platform.cuda)]
    wanted = Magma(
        folder=posixpath.join(survey.data_dir, "magma", build.folder_name),
        data_dir=survey.data_dir,
        login=login,
        file=FileRef("magma.tar", files.get(build.key, {}).get("sha256")),
        apt=[*toolkit, *build.recipe.runtime_apt],
    )
    return wanted, [] if build.folder_name in survey.magmas else [build.file]


def builds_behind(builds: Builds, wanted: Sequence[File], files: Opened) -> list[Build]:
    """The builds that make these files, each after those that it needs."""
    direct = [builds.by_key[file.build] for file in wanted if file.build]
    inputs = [build.magma for build in direct if build.magma and not files.get(build.key)]
    return sorted({build.key: build for build in [*inputs, *direct]}.values(), key=lambda build: build.kind != "magma")
