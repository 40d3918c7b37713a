"""A bundle is a store of its own, with just what given kinds of board need, and with their apt packages."""

import contextlib
import posixpath
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import Refusal
from ...module_utils._base.hashes import file_sha256
from ...module_utils._base.versions import numbers
from .._ansible.action import BoardAction
from .._catalog.files import File
from .._plan.cuda import plan_cuda
from .._plan.planner import Planner
from .._store.records import Files, is_file_record
from .._store.store import Store, digest_of
from .apt_bundle import apt_record, ensure_apt
from .carrier import bring_back
from .fetching import Fetcher
from .installer import Installer


def apt_wanted(planner: Planner, plan: Mapping[str, Any]) -> tuple[list[str], list[str]]:
    """For a board that was flashed without CUDA, and what else one could lack: a vendor's slim toolkit, say."""
    facts = {**planner.knowledge.facts, "cuda": {"version": None}, "cudnn": None}
    needs = (plan["recipe"]["cuda"], plan["recipe"]["cudnn"], planner.settings.cuda_version, facts)
    bare = plan_cuda(*needs, {})
    slim = plan_cuda(*needs, {bare["version"]: {"libraries": []}})
    optional = [*bare["optional_apt"], *slim["optional_apt"]]
    optional.append("python3-venv" if planner.is_system_python else f"python{planner.python}-venv")
    optional += ["python3-distutils"] if numbers(planner.python) < (3, 10) else []
    return [*bare["apt"], *plan["apt"], *(plan["magma"]["apt"] if plan["magma"] else [])], optional


class Bundler:
    def __init__(self, action: BoardAction, store: Store, bundle: Store) -> None:
        self.action, self.store, self.bundle = action, store, bundle
        self.sizes: dict[str, int] = {}  # Of what this board needs, by hash.
        self.has_grown = False

    def _take(self, sha256: str) -> None:
        with self.bundle.workspace("copy") as folder:
            if not self.bundle.holds(sha256):
                shutil.copyfile(self.store.path_of(sha256), folder / "file")
                self._add(folder / "file", sha256)
        self.sizes[sha256] = self.bundle.path_of(sha256).stat().st_size

    def _add(self, path: Path, sha256: str) -> None:
        if file_sha256(str(path)) != sha256:
            raise Refusal("A file was damaged on its way into the bundle. Run again.")
        self.bundle.add(path, sha256)
        self.has_grown = True

    def _write(self, kind: str, key: str, record: Any) -> None:
        if self.bundle.read(kind, key) != record:
            self.bundle.write(kind, key, record)
            self.has_grown = True

    def _pin(self, file: File, sha256: str) -> None:
        """Also for a local file, which the controller in the field may lack."""
        self._write("pins", file.portable_origin, {"filename": file.filename, "sha256": sha256})

    def take_file(self, file: File, sha256: str) -> None:
        self._take(sha256)
        if file.build:
            self._write("builds", file.build, self.store.built(file.build))
        else:
            self._pin(file, sha256)

    @contextlib.contextmanager
    def _folder_on_board(self, plan: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
        opened = self.action.run_module("_export", step="open", plan={key: plan[key] for key in ("login", "user")})
        try:
            yield opened
        finally:
            self.action.run_module("_export", step="close", plan={"staging": opened["folder"]})

    def _take_dependencies(self, planner: Planner, plan: Mapping[str, Any], kind: Sequence[Any]) -> None:
        def resolve(folder: Path) -> Files:
            if planner.knowledge.survey["python"]["lacks_distutils"]:
                self.action.say("Installing python3-distutils, without which this board cannot run pip")
                ensure_apt(self.action, names=["python3-distutils"], lock_timeout=plan["apt_lock_timeout"])
            with self._folder_on_board(plan) as opened:
                installer = Installer(self.action, self.store)
                installer.send([plan["pip"]], opened)
                return installer.resolve("_export", {**plan, "staging": opened["folder"]}, kind, {}, folder)

        files = self.store.dependency_set(kind, resolve, self.action.say)
        for file in files:
            self._take(file["sha256"])
        self._write("sets", digest_of(kind), {"files": files, "kind": kind})

    def _gather_apt(self, plan: Mapping[str, Any], asked: dict[str, Any], held: list[str], folder: Path) -> list[Any]:
        self.action.say("Gathering the apt packages for every board of this kind")
        with self._folder_on_board(plan) as opened:
            order = {**asked, "held": held, "staging": opened["folder"]}
            gathered = self.action.run_module("_export", step="apt", plan=order)
            for warning in gathered["cautions"]:
                self.action.warn(warning)
            for package in gathered["packages"]:
                if not is_file_record(package):
                    raise Refusal(f"apt gave no proper hash for {package['package']}.")
                if package["sha256"] not in held:
                    remote = posixpath.join(gathered["folder"], package["sha256"])
                    bring_back(self.action, remote, folder / "file", package["bytes"])
                    self._add(folder / "file", package["sha256"])
        return list(gathered["packages"])

    def _take_apt(self, planner: Planner, plan: Mapping[str, Any], platform: str) -> None:
        """One list serves a platform, so that its packages are of one date. It grows with what other boards ask."""
        with self.bundle.workspace(digest_of(platform)) as folder:
            record = apt_record(self.bundle, platform)
            wanted = zip(("names", "optional"), apt_wanted(planner, plan), strict=True)
            asked = {key: sorted({*record[key], *names}) for key, names in wanted}
            held = [package["sha256"] for package in record["packages"] if self.bundle.holds(package["sha256"])]
            if len(held) < len(record["packages"]) or any(record[key] != asked[key] for key in asked):
                record = {**record, **asked, "packages": self._gather_apt(plan, asked, held, folder)}
                self._write("apt", digest_of(platform), record)
        self.sizes.update({package["sha256"]: package["bytes"] for package in record["packages"]})

    def take_plan(self, planner: Planner) -> None:
        fetcher = Fetcher(self.action, self.store)
        files = fetcher.fetch(planner, may_compile=False).files
        if planner.pending:
            titles = ", ".join(build.title for build in planner.pending)
            raise Refusal(
                f"A bundle carries what is compiled, and the store has no {titles} for this kind of board. Run "
                "site.yml on one board that needs it, with these variables and this jetson_cache_dir, and bundle again."
            )
        for file in files:
            self.take_file(file, str(planner.sha256_of(file)))
        if interpreter := fetcher.interpreter(planner.knowledge.facts):
            self.take_file(*interpreter)
        for source in planner.own_sources():  # Their hashes are part of the builds' keys.
            if sha256 := planner.sha256_of(source):
                self._pin(source, sha256)
        plan = {**planner.board_plan(), **planner.torch_plan()[0]}
        kind, platform = fetcher.describe(plan, planner.knowledge.facts)
        self._take_dependencies(planner, plan, kind)
        self._take_apt(planner, plan, platform)
