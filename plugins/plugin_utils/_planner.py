"""A board's plan: a pure function of its facts, the variables, the version map and what is known about the files."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..module_utils._errors import Refusal
from ..module_utils._versions import leading, numbers
from ._cuda_plan import plan_cuda
from ._entries import Entry, Wheel, pip_for
from ._files import File
from ._pair import Pair
from ._resolve import Board, Choice, choose, constraints_of, known_bounds
from ._settings import Settings

OLDEST_USABLE_PIP = [21, 3]


@dataclass
class Knowledge:
    """All that a plan is made from, apart from the variables. Plain data, so that tasks can hand it on."""

    facts: dict[str, Any]
    login: str
    survey: dict[str, Any]
    probe: dict[str, Any] | None  # What happened when the installed pair was tried.
    files: dict[str, dict[str, Any]]  # By origin: the hash where it is known, and more once a file was opened.


def require_jetson(facts: Mapping[str, Any]) -> None:
    if facts.get("is_jetson", True):
        return
    if facts["is_jetson"] is None:
        found = "it has a release file, but neither a Jetson's device tree nor nvidia-l4t-core, as in a container"
    else:
        found = f"it is {facts['model']}" if facts.get("model") else "it has no Jetson device tree and no L4T"
    raise Refusal(f"This is not a Jetson: {found}. Take it out of the inventory, or name the boards with jetson_hosts.")


class Planner:
    def __init__(self, settings: Settings, knowledge: Knowledge) -> None:
        self.settings, self.knowledge = settings, knowledge
        self.venv = knowledge.survey["venv"]
        self.python = leading(knowledge.survey["python"]["version"], 2)
        self.is_system_python = self.python == leading(knowledge.facts["python"]["version"] or "", 2)
        self.choice: Choice | None = None
        self.no_choice = ""
        try:
            board = Board.from_facts(knowledge.facts, self.python)
            self.choice = choose(board, settings.version, settings.wheels, settings.cuda_version)
        except Refusal as refusal:
            self.no_choice = str(refusal)
        self.entry = self.choice.entry if self.choice else None
        self.pair = Pair(self.venv, self.entry, settings.version is not None, self.sha256_of)

    def learn_hashes(self, known_hash: Callable[[File], str | None]) -> None:
        entry = self.entry
        files = [*(wheel.file for wheel in entry.wheels), *entry.libraries] if entry else []
        self.knowledge.files = {file.origin: {"sha256": known_hash(file)} for file in files}

    def sha256_of(self, file: File) -> str | None:
        """A hash that this controller lacks may be on record on the board."""
        state = self.venv["state"]
        records = [*state["packages"].values(), *state.get("recipe", {}).get("libraries", [])]
        on_board = next((record["sha256"] for record in records if record["origin"] == file.origin), None)
        return file.sha256 or self.knowledge.files.get(file.origin, {}).get("sha256") or on_board

    def _file_record(self, file: File) -> dict[str, Any]:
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
        filename = "-".join([wheel.name.project, version, *wheel.file.filename.split("-")[-3:]])
        details = {"filename": filename, "version": version, "requires": opened.get("requires", [])}
        return {**self._file_record(wheel.file), **details}

    def _entry_recipe(self, entry: Entry) -> dict[str, Any]:
        recorded = self.venv["state"].get("recipe", {}) if self.pair.is_in_place(entry.torch) else {}
        built_for = self.knowledge.files.get(entry.torch.file.origin, {}).get("cuda") or recorded.get("cuda")
        return {
            "cuda": entry.cuda or built_for or "bundled",  # Until the wheel is opened, no toolkit is called for.
            "cudnn": entry.cudnn,
            "apt": entry.apt,
            "constraints": constraints_of(entry, self.python),
            "libraries": [self._file_record(file) for file in entry.libraries],
        }

    def _kept_recipe(self) -> dict[str, Any]:
        recorded = self.venv["state"].get("recipe", {})
        libraries = [
            library for library in recorded.get("libraries", []) if library["sha256"] in self.venv["libraries"]
        ]
        if self.pair.is_intact("torch"):
            return {**recorded, "libraries": libraries}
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

    def _cuda(self, need: str | None, cudnn: str | None) -> dict[str, Any]:
        return plan_cuda(
            need, cudnn, self.settings.cuda_version, self.knowledge.facts, self.knowledge.survey["toolkits"]
        )

    def board_plan(self) -> dict[str, Any]:
        """The part that holds even where no torch can be planned."""
        facts, survey, settings = self.knowledge.facts, self.knowledge.survey, self.settings
        faulty_openblas = numbers(facts["l4t"] or "")[:1] in ((34,), (35,)) or survey["is_ubuntu_20_04"]
        return {
            "user": survey["user"],
            "login": self.knowledge.login,
            "venv": {key: self.venv[key] for key in ("path", "storage", "exists", "move")},
            "nvme": settings.nvme,
            "awaited_mount": survey["storage"]["awaited"],
            "swap": {
                "size": "auto" if settings.swap_size is None else f"{settings.swap_size}B",
                "path": survey["storage"]["swap_path"],
                "zram": settings.zram,
                "build": False,  # Until preflight elects this board to compile torch.
            },
            "staging": survey["staging"],
            "python": {key: survey["python"][key] for key in ("executable", "version", "glibc")},
            "is_system_python": self.is_system_python,
            "capability": facts["gpu"]["compute_capability"],
            "tensorrt": facts["tensorrt"],
            "cuda": self._cuda(None, None),
            "openblas_core": "CORTEXA57" if faulty_openblas else None,
            "activate": settings.activate,
            "jupyter": settings.jupyter,
            "requirements": [*settings.packages, *(["ipykernel"] if settings.jupyter else [])],
            "apt_lock_timeout": settings.apt_lock_timeout,
        }

    def _refuse_other_owner(self) -> None:
        """One that we made can be handed over, but not by a colleague who merely runs the playbook."""
        owner, user, ours = self.venv["owner"], self.knowledge.survey["user"], self.venv["state"]["owned"]
        if owner != user and not (ours and self.settings.user):
            hand_over = f", or to {user} to hand it over" if ours else ""
            raise Refusal(f"{self.venv['path']} belongs to {owner}. Set jetson_user to {owner}{hand_over}.")

    def torch_plan(self) -> tuple[dict[str, Any], list[File]]:
        """The rest of the plan, and the files that it needs from the store."""
        self._refuse_other_owner()
        decision = self.pair.decide(self.knowledge.probe, self.knowledge.facts)
        if decision is None:
            raise Refusal(self.no_choice)
        from_entry, install, keep = decision
        entry = self.entry if from_entry else None
        recipe = self._entry_recipe(entry) if entry else self._kept_recipe()
        pip, tried = self._pip(), self.knowledge.probe or {}
        libraries = (
            [file for file in entry.libraries if self.sha256_of(file) not in self.venv["libraries"]] if entry else []
        )
        versions = {name: self.venv["packages"][name]["version"] or tried.get(name, {}).get("version") for name in keep}
        plan = {
            "from_entry": from_entry,
            "install": {name: self._wheel_record(wheel) for name, wheel in install.items()},
            "keep": {name: version for name, version in versions.items() if version},
            "build": entry.torchvision_tag if entry and "torchvision" not in [*install, *keep] else None,
            "is_new_torch": "torch" in install and not self.pair.was_installed(install["torch"]),
            "pip": self._wheel_record(pip) if pip else None,
            "recipe": recipe,
            "cuda": self._cuda(recipe["cuda"], recipe["cudnn"]),
            "apt": [*self._python_packages(), *recipe["apt"]],
        }
        return plan, [*(wheel.file for wheel in install.values()), *libraries, *([pip.file] if pip else [])]
