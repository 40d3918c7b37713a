"""Which entry of the map a board gets, and which torchvision goes with it."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from packaging.version import InvalidVersion, Version

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import leading
from ...module_utils._formats.distributions import PAIR
from ...module_utils._model.gpu_packages import GPU_PACKAGES
from ...module_utils._model.places import FileRef
from ...module_utils._model.plan import PassedOver, Runtime
from .._builds.builds import Builds, Torch
from .._catalog.entries import Entry, Wheel, torchvision_tag_for
from .._catalog.files import File
from .._catalog.resolve import Board, Choice, choose, constraints_of, known_bounds
from .._catalog.wishes import Wish, asked_for, choose_torch, entry_fits, pair_fits, rows_for
from .._requirements.sorting import needs_of, sort_lines, wish_of
from .._settings.variables import Settings
from .keep import torch_works
from .knowledge import Knowledge
from .pair import Pair


class Chosen:
    """Worked out once, from inputs that do not change. What is compiled depends on the hashes that they hold."""

    def __init__(self, settings: Settings, knowledge: Knowledge) -> None:
        self.settings, self.knowledge, self.venv = settings, knowledge, knowledge.survey.venv
        self.python = leading(knowledge.survey.python.version, 2)
        self._recorded: Mapping[str, Any] = self.venv.state.get("recipe", {})
        self._tried_torch = knowledge.trial.torch if knowledge.trial else {}
        self._from_map: Choice | None = None
        self._installed: Choice | None = None
        self.choice: Choice | None = None
        self.entry: Entry | None = None
        self.why_none = ""
        self.listing, self.own_rows = settings.listing, settings.wheels.rows
        self.lines = sort_lines(self.listing.lines, knowledge.survey.markers)
        self.gpu_wishes = asked_for([*self.lines.wishes, *self._needs_of_listed()])
        self.builds = Builds(settings, knowledge.facts, knowledge.survey)
        self.builds.local_hashes = {file.origin: self.sha256_of(file) for file in self.own_sources()}
        is_asked = settings.version is not None or settings.build_torch or not self._installed_pair_fits()
        self.pair = Pair(self.venv, None, is_asked, self.sha256_of, self._vision_for_kept)
        try:
            self._installed = self._choice_for_installed(self.board)
            self._from_map = choose_torch(
                self.board, settings.version, self.lines.wishes, settings.wheels, settings.cuda_version
            )
        except Refusal as refusal:
            self.why_none = str(refusal)
        try:
            self.choice = self._choose()
            self.entry = self._with_fitting_vision(self.choice.entry) if self.choice else None
        except Refusal as refusal:
            self.choice, self.why_none = None, str(refusal)
        self.pair.entry = self.entry

    @property
    def board(self) -> Board:
        return Board.from_facts(self.knowledge.facts, self.python)

    def _needs_of_listed(self) -> list[Wish]:
        """Also their own lines on the CPU's onnxruntime, which bound the GPU build where that is asked for."""
        roots = [line.text for line in self.lines.for_pip if not line.is_constraint]
        packages, no_deps = {**self.venv.leading_to_gpu, **self.knowledge.resolved}, self.settings.no_deps.lines
        direct = [wish_of(line) for line in self.lines.for_pip if line.name == "onnxruntime"]
        return [*direct, *needs_of(roots, packages, self.knowledge.survey.markers, [line.name for line in no_deps])]

    def _installed_pair_fits(self) -> bool:
        torch, vision = (self.venv.packages[name].version if name in self.venv.packages else None for name in PAIR)
        return torch is None or pair_fits(self.lines.wishes, torch, [vision])

    def _with_fitting_vision(self, entry: Entry) -> Entry:
        if not entry.torchvision_tag or self._fitting_vision(self._identity(entry)):
            return entry
        return replace(entry, torchvision=self.builds.torchvision(entry.torchvision_tag, self.torch(entry)).wheel)

    def own_sources(self) -> list[File]:
        sources = [*self.settings.source_places.values(), *(each.source for each in self.settings.extensions)]
        sources += [row.source for row in self.own_rows if row.source and row.package.name in self.gpu_wishes]
        return [file for file in sources if file.path]

    def _choice_for_installed(self, board: Board) -> Choice | None:
        """The entry for the version that we installed, which may not be the default."""
        record, found = self.venv.state["packages"].get("torch"), self.venv.packages.get("torch")
        version = record and (record.get("version") or (found and found.version))
        with contextlib.suppress(Refusal, InvalidVersion):
            if version and self.settings.version is None:
                wanted = Version(Version(version).public)
                choice = choose(board, wanted, self.settings.wheels.entries, self._recorded.get("cuda"))
                if entry_fits(choice.entry, self.lines.wishes, board, self.own_rows):
                    return replace(choice, reason="it is the one that was installed")
        return None

    def _stays_with_installed(self) -> bool:
        """What it has lost is put back from its own entry. Only a failure on the GPU is a reason for another torch."""
        if not self._installed or (self._from_map and self._installed.entry == self._from_map.entry):
            return False
        tried = self._tried_torch
        if not tried and self.pair.may_keep("torch"):
            return False  # Until it has been tried.
        is_unfit = (
            tried and tried["imports"] and self.pair.is_intact("torch") and not torch_works(tried, self.knowledge.facts)
        )
        return self.pair.was_installed(self._installed.entry.torch) and not is_unfit

    def _choose(self) -> Choice | None:
        if not self.settings.build_torch:
            return self._installed if self._stays_with_installed() else self._from_map
        # A newer map must not start a night's build that nobody asked for.
        record = self.venv.state["packages"].get("torch", {})
        is_ours = ("built_for" in record or record.get("origin") == "") and "torch" in self.venv.packages
        usual = self._from_map.entry.torch.version if self._from_map else None
        entry = self.builds.torch_entry(usual, self.venv.packages["torch"].version if is_ours else None)
        return Choice(entry, "you asked for a build", [])

    @property
    def files_to_know(self) -> list[File]:
        """Those whose hashes decide what is installed, and what is compiled."""
        choices = [] if self.settings.build_torch else [self._from_map, self._installed]
        entries = [choice.entry for choice in choices if choice]
        files = [file for entry in entries for file in (*(wheel.file for wheel in entry.wheels), *entry.libraries)]
        asked = [GPU_PACKAGES[name] for name in self.gpu_wishes] if entries or self.venv.packages else []
        rows = [row for package in asked for row in rows_for(package, self.board, None, self.own_rows)]
        return [*files, *self.own_sources(), *self.listing.files, *(row.wheel.file for row in rows if row.wheel)]

    def sha256_of(self, file: File) -> str | None:
        """A hash that this controller lacks may be on record on the board."""
        state, known = self.venv.state, self.knowledge.files.get(file.origin, {}).get("sha256")
        packages, libraries = state["packages"], state.get("recipe", {}).get("libraries", [])
        if file.build:  # Two builds differ in their bytes, so the one that is in place counts, and only that.
            packages = {name: record for name, record in packages.items() if self.pair.is_intact(name)}
            libraries = [record for record in libraries if record["sha256"] in self.venv.libraries]
        records = [*packages.values(), *libraries]
        on_board = next((record["sha256"] for record in records if record["origin"] == file.origin), None)
        return on_board or known if file.build else file.sha256 or known or on_board

    def _identity(self, entry: Entry) -> str:
        return entry.torch.file.build or self.sha256_of(entry.torch.file) or entry.torch.file.origin

    def torch_version(self, entry: Entry | None) -> str:
        return entry.torch.version if entry else self._tried_torch["version"]

    def torch(self, entry: Entry | None) -> Torch:
        """The entry's, or for None the one that is kept."""
        if entry is None:
            toolkit = self.builds.toolkit_for(self._kept_runtime().cuda, self.venv.torch_cuda)
            return Torch(str(self.venv.torch_identity), self._tried_torch["version"], toolkit)
        opened = self.knowledge.files.get(entry.torch.file.origin, {})
        built_with = self.venv.torch_cuda if self.pair.is_in_place(entry.torch) else opened.get("built_with")
        toolkit = self.builds.toolkit_for(self.runtime(entry).cuda, built_with)
        return Torch(self._identity(entry), entry.torch.version, toolkit)

    @property
    def prebuilt_vision(self) -> Wheel | None:
        return self.choice.entry.torchvision if self.choice else None

    def _passed_over_before(self) -> PassedOver | None:
        recorded = self._recorded.get("passed_over")
        return PassedOver(*map(recorded.get, PassedOver._fields)) if recorded else None

    def passed_over(self) -> PassedOver | None:
        """The prebuilt torchvision that this run found unusable, or that the board's compiled one stands in for."""
        vision, state = self.prebuilt_vision, self.venv.state
        if not (vision and self.choice and self.choice.entry.torchvision_tag):
            return None
        origin, sha256 = vision.file.origin, self.sha256_of(vision.file)
        if problem := self.knowledge.files.get(origin, {}).get("problem"):
            return PassedOver(origin, sha256, problem)
        recorded = self._passed_over_before()
        is_same = recorded and recorded.origin == origin and sha256 in (recorded.sha256, None)
        is_compiled = self.pair.is_intact("torchvision") and "built_for" in state["packages"]["torchvision"]
        is_for_this_torch = self.pair.is_in_place(self.choice.entry.torch)
        return recorded if is_same and is_compiled and is_for_this_torch else None

    def _fitting_vision(self, torch_identity: str) -> Wheel | None:
        """The chosen entry's prebuilt torchvision, unless it is unusable or has failed with this torch."""
        vision, trial = self.prebuilt_vision, self.venv.state.get("trial", {})
        pair = vision and [torch_identity, vision.file.origin, self.sha256_of(vision.file)]
        return None if self.passed_over() or (trial.get("problem") and trial["pair"] == pair) else vision

    def _vision_for_kept(self) -> Wheel | None:
        version = self._tried_torch["version"]
        entry = self.entry if self.entry and leading(self.entry.torch.version, 2) == leading(version, 2) else None
        if entry and (prebuilt := self._fitting_vision(str(self.venv.torch_identity))):
            return prebuilt
        tag = (entry and entry.torchvision_tag) or torchvision_tag_for(version)
        return self.builds.torchvision(tag, self.torch(None)).wheel if tag else None

    def file_ref(self, file: File) -> FileRef:
        return FileRef(file.filename, self.sha256_of(file), file.origin)

    def runtime(self, entry: Entry | None) -> Runtime:
        """Of the entry's torch, or for None of the one that is kept."""
        if entry is None:
            return self._kept_runtime()
        recorded = self._recorded if self.pair.is_in_place(entry.torch) else {}
        built_for = self.knowledge.files.get(entry.torch.file.origin, {}).get("cuda") or recorded.get("cuda")
        return Runtime(
            cuda=entry.cuda or built_for or "bundled",  # Until the wheel is opened, no toolkit is called for.
            cudnn=entry.cudnn,
            apt=entry.apt,
            constraints=constraints_of(entry, self.python),
            libraries=[self.file_ref(file) for file in entry.libraries],
            passed_over=self.passed_over(),
        )

    def _kept_runtime(self) -> Runtime:
        recorded = self._recorded
        libraries = [
            FileRef(str(library.get("filename", "")), library["sha256"], library["origin"])
            for library in recorded.get("libraries", [])
            if library["sha256"] in self.venv.libraries
        ]
        if self.pair.is_intact("torch"):
            needs = (recorded["cuda"], recorded.get("cudnn"), recorded.get("apt", []), recorded["constraints"])
            return Runtime(*needs, libraries, self._passed_over_before())
        cuda = leading(self._tried_torch["cuda"] or "", 2)
        uses_toolkit = cuda in self.knowledge.survey.toolkits and not self.venv.packages["torch"].brings_cuda
        bounds = known_bounds(self._tried_torch["version"], self.python)
        return Runtime(cuda if uses_toolkit else "bundled", None, [], bounds, libraries)
