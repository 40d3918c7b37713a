"""The builds that a board could need. A build's key covers all that affects its bytes, so it names a kind of board."""

import re
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import leading, numbers
from ...module_utils._facts.detect import Facts
from ...module_utils._facts.l4t import stock_of
from ...module_utils._survey.model import Survey
from .._catalog.entries import Entry, Wheel, torchvision_tag_for
from .._catalog.files import File
from .._catalog.rows import Row
from .._catalog.system_map import newer_toolkit_for
from .._catalog.wheel_names import WheelName
from .._settings.sources import Extension
from .._settings.variables import Settings
from .._store.store import digest_of
from .extension import extension_recipe
from .gpu_packages import IMPORT_TORCH, package_recipe
from .magma import magma_recipe
from .recipe import Platform, Recipe
from .torch import can_build, torch_recipe, torch_release
from .torchvision import pillow_bounds, torchvision_recipe


class Torch(NamedTuple):
    """What something is compiled against."""

    identity: str
    version: str
    toolkit: str  # Empty for a CPU-only build.


@dataclass(frozen=True)
class Build:
    kind: str  # magma, torch, torchvision or extension
    recipe: Recipe
    platform: Platform
    key: str
    torch: Torch | None = None
    magma: "Build | None" = None

    @property
    def title(self) -> str:
        tag = self.recipe.tag
        name = "MAGMA" if self.kind == "magma" else self.recipe.name
        return f"{name} {tag}" if tag and not name.endswith(tag) else name

    @property
    def version(self) -> str:
        return (self.recipe.tag or "").lstrip("v")

    @property
    def folder_name(self) -> str:
        return f"{re.sub(r'[^A-Za-z0-9_.]', '_', self.recipe.name)[:60]}-{self.key[:12]}"

    @property
    def file(self) -> File:
        return File(f"{self.folder_name}.tar", build=self.key)

    @property
    def wheel(self) -> Wheel:
        """As it is expected to be named. The real name is known once it is built."""
        python = f"cp{self.platform.python.replace('.', '')}"
        filename = f"{self.recipe.name}-{self.version}-{python}-none-linux_{self.platform.machine}.whl"
        return Wheel(File(filename, build=self.key), WheelName.parse(filename), self.version)


class Builds:
    def __init__(self, settings: Settings, facts: Facts, survey: Survey) -> None:
        self.settings, self.facts, self.survey = settings, facts, survey
        self.stock = stock_of(facts["l4t"])
        self.local_hashes: dict[str, str | None] = {}  # Of the sources that are on the controller, by origin.
        self.by_key: dict[str, Build] = {}

    def toolkit_for(self, need: str | None, built_with: str | None = None) -> str:
        """It must not depend on what is installed, or the key would change after the first build."""
        asked = self.settings.cuda_version
        if need == "none":
            return ""
        if need and numbers(need):
            return asked or need
        usual = asked or (self.stock.cuda if self.stock else self.facts["cuda"]["version"])
        if usual and leading(usual, 1) == leading(built_with or usual, 1):
            return str(usual)
        if built_with and not asked:
            return built_with
        wanted = f"CUDA {leading(built_with, 1)}, as this torch is" if built_with else "a CUDA toolkit"
        raise Refusal(f"A build needs {wanted}. Name one with jetson_cuda_version.")

    def _platform(self, toolkit: str) -> Platform:
        facts, python = self.facts, self.survey.python
        if not facts["gpu"]["compute_capability"]:
            raise Refusal("This board's GPU is unknown, so nothing can be compiled for it. Give prebuilt wheels.")
        return Platform(
            machine=facts["machine"] or "",
            l4t=leading(facts["l4t"] or "", 2),
            glibc=python.glibc,
            python=leading(python.version, 2),
            cuda=toolkit,
            capability=facts["gpu"]["compute_capability"],
        )

    def _add(self, kind: str, recipe: Recipe, platform: Platform, options: Any = None, **inputs: Any) -> Build:
        if kind != "extension":
            own = self.settings.source_places.get((kind, (recipe.tag or "").lstrip("v")))
            recipe = replace(recipe, source=own or replace(recipe.source, variable="jetson_build_sources"))
        build = Build(kind, recipe, platform, "", **inputs)
        source = recipe.source.sha256 or self.local_hashes.get(recipe.source.origin) or recipe.source.origin
        against = [build.torch and build.torch.identity, build.magma and build.magma.key]
        build = replace(build, key=digest_of([kind, recipe.tag, recipe.revision, source, platform, against, options]))
        self.by_key[build.key] = build
        return build

    def magma(self, torch_version: str, toolkit: str) -> Build:
        platform = self._platform(toolkit or self.toolkit_for(None))
        recipe = magma_recipe(platform, torch_version)
        return self._add("magma", recipe, platform)

    def _platform_for_torch(self, compiled: str | None) -> Platform:
        """With a newer toolkit than JetPack's, for a release that only it can compile."""
        usual, newer = self._platform(self.toolkit_for(None)), newer_toolkit_for(self.facts["l4t"])
        wanted, gcc = self.settings.version or (Version(compiled) if compiled else None), self.survey.tools.gcc
        is_proven = compiled and self.survey.venv.state.get("recipe", {}).get("cuda") == usual.cuda
        stays = is_proven and wanted and f"{leading(str(compiled), 3)}.".startswith(f"{wanted.base_version}.")
        if self.settings.cuda_version or not (newer and wanted) or stays or can_build(wanted, usual, gcc):
            return usual
        return self._platform(newer) if can_build(wanted, self._platform(newer), gcc) else usual

    def torch_entry(self, usual: str | None, compiled: str | None) -> Entry:
        """A torch that is yet to be compiled, in the shape of the map's. compiled is the release that we built here."""
        platform = self._platform_for_torch(compiled)
        proven = compiled if self.survey.venv.state.get("recipe", {}).get("cuda") == platform.cuda else None
        release = torch_release(self.settings.version, compiled or usual, platform, self.survey.tools.gcc, proven)
        magma = self.magma(release, platform.cuda) if self.settings.magma else None
        build = self._add("torch", torch_recipe(release, platform, bool(magma)), platform, magma=magma)
        tag = torchvision_tag_for(release)
        return Entry(
            torch=build.wheel,
            torchvision=None,
            torchvision_tag=tag,
            l4t=SpecifierSet(),
            default_for=None,
            socs=[],
            cuda=platform.cuda,
            cudnn=self.stock.cudnn if self.stock else None,
            apt=[*build.recipe.runtime_apt, *(magma.recipe.runtime_apt if magma else [])],
            libraries=[magma.file] if magma else [],
            constraints=pillow_bounds(tag) if tag else [],
            notes=[],
        )

    def torchvision(self, tag: str, torch: Torch) -> Build:
        platform = self._platform(torch.toolkit)
        return self._add("torchvision", torchvision_recipe(tag, platform), platform, torch=torch)

    def extension(self, extension: Extension, torch: Torch) -> Build:
        if not torch.toolkit:
            raise Refusal(
                f"{extension.name} cannot be compiled against a CPU-only torch. Take it out of "
                "jetson_pytorch_extensions for this environment."
            )
        options = [extension.subdirectory, extension.options, extension.environment, extension.build_packages]
        return self._add("extension", extension_recipe(extension), self._platform(torch.toolkit), options, torch=torch)

    def package(self, row: Row, source: File, torch: Torch) -> Build:
        """To all that follows, one of the GPU packages is an extension."""
        if row.package.name not in IMPORT_TORCH:
            platform = self._platform(torch.toolkit or self.toolkit_for(None))
            return self._add("extension", package_recipe(row, source, platform), platform)
        if not torch.toolkit:
            raise Refusal(f"{row.name} cannot be compiled against a CPU-only torch. Take it out for this environment.")
        platform = self._platform(torch.toolkit)
        return self._add("extension", package_recipe(row, source, platform), platform, torch=torch)
