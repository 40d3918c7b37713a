"""A board's plan: a pure function of its facts, the variables, the version map and what is known about the files."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from packaging.version import InvalidVersion, Version

from ...module_utils._base.errors import Refusal
from ...module_utils._base.versions import leading, numbers
from ...module_utils._environment.in_use import refuse_in_use
from .._builds.builds import Build, Builds, Torch
from .._builds.torchvision import tag_for
from .._catalog.entries import Entry, Wheel, pip_for
from .._catalog.files import File
from .._catalog.resolve import Board, Choice, choose, constraints_of, known_bounds
from .._settings.read import Settings
from .board import board_plan, is_system_python
from .cuda import plan_cuda
from .job import summary
from .keep import torch_works
from .knowledge import Knowledge
from .pair import Pair
from .wanted_builds import Extensions, builds_behind, plan_extensions, plan_magma

OLDEST_USABLE_PIP = [21, 3]


class Planner:
    def __init__(self, settings: Settings, knowledge: Knowledge) -> None:
        self.settings, self.knowledge = settings, knowledge
        self.venv = knowledge.survey["venv"]
        self.python = leading(knowledge.survey["python"]["version"], 2)
        self.is_system_python = is_system_python(knowledge)
        self.builds = Builds(settings, knowledge.facts, knowledge.survey)
        self.pending: list[Build] = []
        self._from_map: Choice | None = None
        self._installed: Choice | None = None
        self.no_choice = ""
        self.has_tried_vision = False  # For a fresh board: the real one of its kind runs the prebuilt torchvision.
        try:
            board = Board.from_facts(knowledge.facts, self.python)
            self._from_map = choose(board, settings.version, settings.wheels, settings.cuda_version)
            self._installed = self._choice_for_installed(board)
        except Refusal as refusal:
            self.no_choice = str(refusal)
        self._settle()

    def own_sources(self) -> list[File]:
        sources = [*self.settings.source_places.values(), *(each.source for each in self.settings.extensions)]
        return [file for file in sources if file.path]

    def _choice_for_installed(self, board: Board) -> Choice | None:
        """The entry for the version that we installed, which may not be the default."""
        record = self.venv["state"]["packages"].get("torch")
        version = record and (record.get("version") or self.venv["packages"].get("torch", {}).get("version"))
        with contextlib.suppress(Refusal, InvalidVersion):
            if version and self.settings.version is None:
                wanted = Version(Version(version).public)
                choice = choose(board, wanted, self.settings.wheels, self.venv["state"].get("recipe", {}).get("cuda"))
                return replace(choice, reason="it is the one that was installed")
        return None

    def _stays_with_installed(self) -> bool:
        """What it has lost is put back from its own entry. Only a failure on the GPU is a reason for another torch."""
        if not (self._installed and self._from_map and self._installed.entry != self._from_map.entry):
            return False
        tried = (self.knowledge.probe or {}).get("torch")
        if tried is None and self.pair.may_keep("torch"):
            return False  # Until it has been tried.
        is_unfit = (
            tried and tried["imports"] and self.pair.is_intact("torch") and not torch_works(tried, self.knowledge.facts)
        )
        return self.pair.was_installed(self._installed.entry.torch) and not is_unfit

    def _choose(self) -> Choice | None:
        if not self.settings.build_torch:
            return self._installed if self._stays_with_installed() else self._from_map
        # A newer map must not start a night's build that nobody asked for.
        record = self.venv["state"]["packages"].get("torch", {})
        is_ours = ("built_for" in record or record.get("origin") == "") and "torch" in self.venv["packages"]
        usual = self._from_map.entry.torch.version if self._from_map else None
        entry = self.builds.torch_entry(usual, self.venv["packages"]["torch"]["version"] if is_ours else None)
        return Choice(entry, "you asked for a build", [])

    def _settle(self) -> None:
        """Works out the entry again, since what is compiled depends on the hashes that are known by now."""
        self.builds.local_hashes = {file.origin: self.sha256_of(file) for file in self.own_sources()}
        is_asked = self.settings.version is not None or self.settings.build_torch
        self.pair = Pair(self.venv, None, is_asked, self.sha256_of, self._vision_for_kept)
        try:
            self.choice = self._choose()
            self.entry = self.choice.entry if self.choice else None
            if self.entry and self.entry.torchvision_tag and not self._fitting_vision(self._identity(self.entry)):
                build = self.builds.torchvision(self.entry.torchvision_tag, self._torch(self.entry))
                self.entry = replace(self.entry, torchvision=build.wheel)
        except Refusal as refusal:
            self.choice, self.entry, self.no_choice = None, None, str(refusal)
        self.pair.entry = self.entry

    def learn_hashes(self, known_hash: Callable[[File], str | None]) -> None:
        entries = [
            choice.entry for choice in (self._from_map, self._installed) if choice and not self.settings.build_torch
        ]
        files = [file for entry in entries for file in (*(wheel.file for wheel in entry.wheels), *entry.libraries)]
        self.knowledge.files = {file.origin: {"sha256": known_hash(file)} for file in [*files, *self.own_sources()]}
        self._settle()

    def needed_files(self, built: Callable[[str], dict[str, Any] | None]) -> list[File]:
        """Asks which builds are done, and returns what the plan then needs from the store."""
        self._settle()
        files = self.torch_plan()[1]
        records = {file.build: built(file.build) or {} for file in files if file.build}
        self.knowledge.files.update(records)
        return self.torch_plan()[1] if records else files

    def sha256_of(self, file: File) -> str | None:
        """A hash that this controller lacks may be on record on the board."""
        state, known = self.venv["state"], self.knowledge.files.get(file.origin, {}).get("sha256")
        packages, libraries = state["packages"], state.get("recipe", {}).get("libraries", [])
        if file.build:  # Two builds differ in their bytes, so the one that is in place counts, and only that.
            packages = {name: record for name, record in packages.items() if self.pair.is_intact(name)}
            libraries = [record for record in libraries if record["sha256"] in self.venv["libraries"]]
        records = [*packages.values(), *libraries]
        on_board = next((record["sha256"] for record in records if record["origin"] == file.origin), None)
        return on_board or known if file.build else file.sha256 or known or on_board

    def _identity(self, entry: Entry) -> str:
        return entry.torch.file.build or self.sha256_of(entry.torch.file) or entry.torch.file.origin

    def _torch(self, entry: Entry | None) -> Torch:
        """The entry's, or for None the one that is kept."""
        present = self.venv["torch"]
        if entry is None:
            toolkit = self.builds.toolkit_for(self._kept_recipe()["cuda"], present["cuda"])
            return Torch(present["identity"], (self.knowledge.probe or {})["torch"]["version"], toolkit)
        opened = self.knowledge.files.get(entry.torch.file.origin, {})
        built_with = present["cuda"] if self.pair.is_in_place(entry.torch) else opened.get("built_with")
        toolkit = self.builds.toolkit_for(self._entry_recipe(entry)["cuda"], built_with)
        return Torch(self._identity(entry), entry.torch.version, toolkit)

    @property
    def prebuilt_vision(self) -> Wheel | None:
        return self.choice.entry.torchvision if self.choice else None

    def pass_over_vision(self, problem: str | None) -> None:
        """Plans the entry's tag in place of its prebuilt torchvision. None takes that back."""
        if vision := self.prebuilt_vision:
            self.knowledge.files[vision.file.origin] = {"sha256": self.sha256_of(vision.file), "problem": problem}
        self._settle()

    def passed_over(self) -> dict[str, Any] | None:
        """The prebuilt torchvision that this run found unusable, or that the board's compiled one stands in for."""
        vision, state = self.prebuilt_vision, self.venv["state"]
        if not (vision and self.choice and self.choice.entry.torchvision_tag):
            return None
        origin, sha256 = vision.file.origin, self.sha256_of(vision.file)
        if problem := self.knowledge.files.get(origin, {}).get("problem"):
            return {"origin": origin, "sha256": sha256, "problem": problem}
        recorded = state.get("recipe", {}).get("passed_over", {})
        is_same = recorded.get("origin") == origin and sha256 in (recorded.get("sha256"), None)
        is_compiled = self.pair.is_intact("torchvision") and "built_for" in state["packages"]["torchvision"]
        is_for_this_torch = self.pair.is_in_place(self.choice.entry.torch)
        return dict(recorded) if is_same and is_compiled and is_for_this_torch else None

    def _fitting_vision(self, torch_identity: str) -> Wheel | None:
        """The chosen entry's prebuilt torchvision, unless it is unusable or has failed with this torch."""
        vision, trial = self.prebuilt_vision, self.venv["state"].get("trial", {})
        pair = vision and [torch_identity, vision.file.origin, self.sha256_of(vision.file)]
        return None if self.passed_over() or (trial.get("problem") and trial["pair"] == pair) else vision

    def _vision_for_kept(self) -> Wheel | None:
        version = (self.knowledge.probe or {})["torch"]["version"]
        entry = self.entry if self.entry and leading(self.entry.torch.version, 2) == leading(version, 2) else None
        if entry and (prebuilt := self._fitting_vision(self.venv["torch"]["identity"])):
            return prebuilt
        tag = (entry and entry.torchvision_tag) or tag_for(version)
        return self.builds.torchvision(tag, self._torch(None)).wheel if tag else None

    def file_record(self, file: File) -> dict[str, Any]:
        return {"filename": file.filename, "sha256": self.sha256_of(file), "origin": file.origin}

    def _wheel_record(self, wheel: Wheel) -> dict[str, Any]:
        glibc = self.knowledge.survey["python"]["glibc"]
        if glibc and wheel.name.glibc > numbers(glibc):
            raise Refusal(
                f"{wheel.file.filename} needs a newer C library than this board's {glibc}. "
                "Choose a wheel that was built for this JetPack."
            )
        opened = self.knowledge.files.get(wheel.file.origin, {})
        version = opened.get("version", wheel.version)
        # pip and uv reject a name whose version differs from the metadata's, so it is sent under one that agrees.
        tags = opened.get("filename", wheel.file.filename).split("-")[-3:]
        filename = "-".join([wheel.name.project.replace("-", "_"), version, *tags])
        details = {"filename": filename, "version": version, "requires": opened.get("requires", [])}
        if build := self.builds.by_key.get(wheel.file.origin):
            details["built_for"] = build.torch and build.torch.identity
        return {**self.file_record(wheel.file), **details}

    def pip_record(self) -> dict[str, Any]:
        return self._wheel_record(pip_for(self.python))

    def _entry_recipe(self, entry: Entry) -> dict[str, Any]:
        recorded = self.venv["state"].get("recipe", {}) if self.pair.is_in_place(entry.torch) else {}
        built_for = self.knowledge.files.get(entry.torch.file.origin, {}).get("cuda") or recorded.get("cuda")
        return {
            "cuda": entry.cuda or built_for or "bundled",  # Until the wheel is opened, no toolkit is called for.
            "cudnn": entry.cudnn,
            "apt": entry.apt,
            "constraints": constraints_of(entry, self.python),
            "libraries": [self.file_record(file) for file in entry.libraries],
            **({"passed_over": passed_over} if (passed_over := self.passed_over()) else {}),
        }

    def _kept_recipe(self) -> dict[str, Any]:
        recorded = self.venv["state"].get("recipe", {})
        libraries = [
            library for library in recorded.get("libraries", []) if library["sha256"] in self.venv["libraries"]
        ]
        if self.pair.is_intact("torch"):
            return {"cudnn": None, "apt": [], **recorded, "libraries": libraries}
        torch = (self.knowledge.probe or {})["torch"]
        cuda = leading(torch["cuda"], 2)
        uses_toolkit = cuda in self.knowledge.survey["toolkits"] and not self.venv["packages"]["torch"]["brings_cuda"]
        return {
            "cuda": cuda if uses_toolkit else "bundled",
            "cudnn": None,
            "apt": [],
            "constraints": known_bounds(torch["version"], self.python),
            "libraries": libraries,
        }

    def _pip(self) -> Wheel | None:
        pip = pip_for(self.python)
        ours = self.venv["state"]["owned"] or not self.venv["exists"]
        return pip if self.venv["pip"] < (list(pip.name.version.release) if ours else OLDEST_USABLE_PIP) else None

    def _python_packages(self) -> list[str]:
        python = self.knowledge.survey["python"]
        venv = "python3-venv" if self.is_system_python else f"python{self.python}-venv"
        lacks = {venv: not (python["has_venv"] or self.venv["exists"]), "python3-distutils": python["lacks_distutils"]}
        return [package for package, is_lacking in lacks.items() if is_lacking]

    def _cuda(self, recipe: Mapping[str, Any]) -> dict[str, Any]:
        facts, toolkits = self.knowledge.facts, self.knowledge.survey["toolkits"]
        return plan_cuda(recipe["cuda"], recipe["cudnn"], self.settings.cuda_version, facts, toolkits)

    def board_plan(self) -> dict[str, Any]:
        return board_plan(self.settings, self.knowledge)

    def _refuse_other_owner(self) -> None:
        """One that we made can be handed over, but not by a colleague who merely runs the playbook."""
        owner, user, ours = self.venv["owner"], self.knowledge.survey["user"], self.venv["state"]["owned"]
        if owner != user and not (ours and self.settings.user):
            hand_over = f", or to {user} to hand it over" if ours else ""
            raise Refusal(f"{self.venv['path']} belongs to {owner}. Set jetson_user to {owner}{hand_over}.")

    def _plan_builds(self, plan: dict[str, Any], files: Sequence[File]) -> list[File]:
        """Completes the plan with what is yet to be compiled, and returns the further files that this takes."""
        builds = builds_behind(self.builds, files, self.knowledge.files)
        plan["apt"] = list(dict.fromkeys([*plan["apt"], *(name for b in builds for name in b.recipe.runtime_apt)]))
        self.pending = [build for build in builds if not self.knowledge.files.get(build.key)]
        plan["builds"] = [summary(build, self.knowledge, {**self.board_plan(), **plan}) for build in self.pending]
        plan["build_apt"] = sorted({name for each in [*plan["builds"], plan["magma"]] if each for name in each["apt"]})
        if not self.pending:
            return []
        # A private environment needs pip, and with a new torch all of its libraries.
        libraries = self.entry.libraries if self.entry and "torch" in plan["install"] else []
        inputs = [build.magma.file for build in self.pending if build.magma]
        return [*inputs, *(build.recipe.source for build in self.pending), *libraries, pip_for(self.python).file]

    def torch_plan(self) -> tuple[dict[str, Any], list[File]]:
        """The rest of the plan, and the files that it needs from the store."""
        self._refuse_other_owner()
        decision = self.pair.decide(self.knowledge.probe, self.knowledge.facts)
        if decision is None:
            raise Refusal(self.no_choice)
        from_entry, install, keep = decision
        if not self.settings.replace_in_use:
            refuse_in_use(list(install), self.venv["in_use"])
        entry = self.entry if from_entry else None
        extensions, magma, magma_files = Extensions({}, [], []), None, list[File]()
        if self.settings.extensions:
            extensions = plan_extensions(self.builds, self._torch(entry), self.knowledge.files)
        if self.settings.magma:
            magma, magma_files = plan_magma(self.builds, self._torch(entry), self.knowledge.files, self.knowledge.login)
        recipe = self._entry_recipe(entry) if entry else self._kept_recipe()
        pip, tried = self._pip(), self.knowledge.probe or {}
        libraries = (
            [file for file in entry.libraries if self.sha256_of(file) not in self.venv["libraries"]] if entry else []
        )
        versions = {
            name: self.venv["packages"][name]["version"] or tried.get(name, {}).get("version")
            for name in [*keep, *extensions.keep]
        }
        plan = {
            "from_entry": from_entry,
            "install": {name: self._wheel_record(wheel) for name, wheel in {**install, **extensions.install}.items()},
            "keep": {name: version for name, version in versions.items() if version},
            "may_build_torchvision": bool(self.entry and self.entry.torchvision_tag),
            "has_gpu": self.knowledge.facts["gpu"]["source"] == "driver",
            "magma": magma,
            "is_new_torch": "torch" in install and not self.pair.was_installed(install["torch"]),
            "pip": self._wheel_record(pip) if pip else None,
            "recipe": recipe,
            "cuda": self._cuda(recipe),
            "apt": [*self._python_packages(), *recipe["apt"]],
        }
        files = [*(wheel.file for wheel in install.values()), *libraries, *([pip.file] if pip else [])]
        files += [*magma_files, *extensions.files]
        return plan, list(dict.fromkeys([*files, *self._plan_builds(plan, files)]))
