"""A bundle is a store of its own, with just what given kinds of board need, and with their apt packages."""

import contextlib
import posixpath
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import Refusal
from ...module_utils._base.hashes import file_sha256
from ...module_utils._base.versions import numbers
from ...module_utils._facts.detect import CudaFacts, Facts
from ...module_utils._formats.wheel_size import megabytes
from ...module_utils._model.plan import AptWish, Plan
from ...module_utils._survey import export
from .._catalog.entries import pip_for
from .._catalog.files import File
from .._catalog.system_map import jtop_files
from .._plan.choice import Chosen
from .._plan.cuda import EMPTY_TOOLKIT, plan_cuda
from .._plan.knowledge import Knowledge
from .._plan.planner import Planned, package_of
from .._plan.system import docker_packages
from .._run.apt import apt_record, ensure_apt
from .._run.board import Board
from .._run.fetching import Fetcher
from .._run.files import bring_back
from .._run.fresh import fresh_boards, interpreter, kinds_of, with_needs_of
from .._run.images import stored_images
from .._run.installer import Installer
from .._run.learning import plan_with_builds, unrefused
from .._run.planning import show
from .._store.records import Files, is_file_record
from .._store.store import Store, digest_of


def apt_wanted(planned: Planned) -> tuple[list[str], list[str]]:
    """For a board that was flashed without CUDA, and what else one could lack: a vendor's slim toolkit, say."""
    plan, chosen, runtime = planned.plan, planned.chosen, planned.plan.pytorch.runtime
    no_cuda: CudaFacts = {"version": None, "home": None, "nvcc": False, "toolkits": []}
    facts: Facts = {**chosen.knowledge.facts, "cuda": no_cuda, "cudnn": None}
    needs = (runtime.cuda, runtime.cudnn, chosen.settings.cuda_version, facts)
    bare = plan_cuda(*needs, {})
    slim = plan_cuda(*needs, {str(bare.version): EMPTY_TOOLKIT})
    optional = [*bare.optional_apt, *slim.optional_apt]
    optional.append("python3-venv" if plan.place.is_system_python else f"python{chosen.python}-venv")
    optional += ["python3-distutils"] if numbers(chosen.python) < (3, 10) else []
    optional += ["python3-venv"] if plan.jtop else []
    # Ubuntu's Docker cannot be gathered on a board that has another, which it would remove.
    docker = docker_packages(facts["l4t"], facts["docker"]["package"] in (None, "docker.io")) if plan.docker else []
    return [*bare.apt, *plan.pytorch.apt, *(plan.magma.apt if plan.magma else []), *docker], optional


class Bundler:
    def __init__(self, board: Board, store: Store, bundle: Store) -> None:
        self.board, self.store, self.bundle = board, store, bundle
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
    def _folder_on_board(self, plan: Plan) -> Iterator[export.Workplace]:
        opened = self.board.aside(export.open_folder, plan)
        try:
            yield opened
        finally:
            self.board.aside(export.close, opened.folder)

    def _take_dependencies(self, planned: Planned, kind: Sequence[Any]) -> Files:
        board, plan, chosen = self.board, planned.plan, planned.chosen

        def resolve(folder: Path) -> Files:
            if plan.place.python.lacks_distutils:
                board.say("Installing python3-distutils, without which this board cannot run pip")
                ensure_apt(board, AptWish(["python3-distutils"], [], plan.apt_lock_timeout))
            installer, pip = (
                Installer(board, self.store, plan, chosen.knowledge.facts),
                package_of(pip_for(chosen.python), chosen),
            )
            with self._folder_on_board(plan) as opened:
                installer.send(opened.need, [pip.file, *plan.application.files])
                return installer.resolve(
                    lambda order: board.aside(export.resolve, plan, opened.folder, pip.file, order), kind, folder
                )

        files = self.store.dependency_set(kind, resolve, board.say)
        for file in files:
            self._take(file["sha256"])
        self._write("sets", digest_of(kind), {"files": files, "kind": kind})
        return files

    def _gather_apt(self, plan: Plan, wish: AptWish, held: list[str], folder: Path) -> list[Any]:
        self.board.say("Gathering the apt packages for every board of this kind")
        with self._folder_on_board(plan) as opened:
            gathered = self.board.aside(export.gather_apt, opened.folder, wish, held)
            for warning in gathered.cautions:
                self.board.warn(warning)
            for package in gathered.packages:
                if not is_file_record(package):
                    raise Refusal(f"apt gave no proper hash for {package['package']}.")
                if package["sha256"] not in held:
                    remote = posixpath.join(gathered.folder, package["sha256"])
                    bring_back(self.board, remote, folder / "file", package["bytes"])
                    self._add(folder / "file", package["sha256"])
        return gathered.packages

    def _take_apt(self, planned: Planned, platform: str) -> None:
        """One list serves a platform, so that its packages are of one date. It grows with what other boards ask."""
        with self.bundle.workspace(digest_of(platform)) as folder:
            record = apt_record(self.bundle, platform)
            names, optional = apt_wanted(planned)
            names, optional = sorted({*record["names"], *names}), sorted({*record["optional"], *optional})
            held = [package["sha256"] for package in record["packages"] if self.bundle.holds(package["sha256"])]
            if len(held) < len(record["packages"]) or (record["names"], record["optional"]) != (names, optional):
                packages = self._gather_apt(
                    planned.plan, AptWish(names, optional, 0, source=planned.plan.toolkit_source), held, folder
                )
                record = {**record, "names": names, "optional": optional, "packages": packages}
                self._write("apt", digest_of(platform), record)
        self.sizes.update({package["sha256"]: package["bytes"] for package in record["packages"]})

    def take_system(self, facts: Facts) -> None:
        """jtop and the images."""
        for file in jtop_files(facts["python"]["version"]) if self.board.settings.jtop else []:
            self.take_file(file, self.store.obtain(file, file.sha256, lambda _: {}, self.board.say)["sha256"])
        for image in stored_images(self.board, facts, self.store):
            parcel = image.fetch()
            self.take_file(image.manifest_file, image.describe()[0])
            for part in (parcel.config, *parcel.layers):
                self._take(str(part.sha256))
            for layer in parcel.layers:
                key = digest_of(["layers", layer.sha256])
                self._write("layers", key, self.store.read("layers", key))

    def take_plan(self, knowledge: Knowledge) -> Planned:
        fetcher = Fetcher(self.board, self.store, knowledge)
        fetcher.fetch(may_compile=False)
        planned, chosen = fetcher.planned, fetcher.chosen
        if planned.pending:
            titles = ", ".join(build.title for build in planned.pending)
            raise Refusal(
                f"A bundle carries what is compiled, and the store has no {titles} for this kind of board. Run "
                "site.yml on one board that needs it, with these variables and this jetson_cache_dir, and bundle again."
            )
        for file in fetcher.files:
            self.take_file(file, str(chosen.sha256_of(file)))
        if archive := interpreter(self.board, knowledge.facts):
            self.take_file(*archive)
        for source in chosen.own_sources():  # Their hashes are part of the builds' keys.
            if sha256 := chosen.sha256_of(source):
                self._pin(source, sha256)
        kind, platform = kinds_of(self.board, planned.plan, knowledge.facts)
        if knowing_more := with_needs_of(self._take_dependencies(planned, kind), planned, self.store):
            return self.take_plan(knowing_more)
        self._take_apt(planned, platform)
        return planned


def fill_bundle(board: Board) -> bool:
    """Adds all that a freshly flashed board of this kind needs. Returns whether the bundle has grown."""
    settings, knowledge = board.settings, board.record.current.knowledge
    if settings.is_offline:
        raise Refusal("A bundle is made with the network. Run this with -e jetson_offline=false.")
    store = settings.store(knowledge.facts)
    bundler, boards = (
        Bundler(board, store, Store(settings.bundle_dir)),
        fresh_boards(Chosen(settings, knowledge), store),
    )
    if board.check_mode:
        planned = unrefused(plan_with_builds(settings, boards[-1], settings.store()))
        note = f"Check mode downloads nothing, and has left {settings.bundle_dir} as it is."
    else:
        planned = [bundler.take_plan(fresh) for fresh in boards][-1]
        bundler.take_system(knowledge.facts)
        size = f"{len(bundler.sizes)} files, {megabytes(sum(bundler.sizes.values()))}"
        note = f"{size}. Install with -e jetson_offline=true -e jetson_cache_dir={settings.bundle_dir}"
    show(board, planned, note)
    board.report(builds=[], replaces_notes=True)
    return bundler.has_grown
