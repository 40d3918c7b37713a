"""A round of builds: each board takes its next one. One board of each kind compiles, and all of them get the result."""

import posixpath
import time
from collections.abc import Sequence

from ...module_utils._base.changes import BUILD, RECORD, Change
from ...module_utils._base.errors import Refusal
from ...module_utils._base.hashes import file_sha256
from ...module_utils._builder import start, watch
from ...module_utils._builder.folder import BuildStatus
from ...module_utils._explain.board import Board as KnownBoard
from ...module_utils._explain.explain import explain
from ...module_utils._model.places import FileRef
from ...module_utils._model.plan import AptWish, BuildLine
from .._builds.inspection import inspect_result
from .._catalog.entries import pip_for
from .._plan.election import elect
from .._plan.job import environment_plan, job
from .._plan.planner import make_plan, package_of
from .._store.progress import Progress, time_left
from .apt import ensure_apt
from .board import Board
from .installer import Installer
from .learning import plan_with_builds, unrefused
from .record import Record, Round

_POLL_SECONDS = 20
_QUIET_SECONDS = 300


def queue(board: Board, kinds: Sequence[str]) -> int:
    """Returns the number of rounds."""
    board.record.queue = [line.key for line in board.record.builds if line.kind in kinds]
    return len(board.record.queue)


def _next_of(record: Record) -> BuildLine | None:
    """A board that is in the play but not in this role has a plan and no queue."""
    return next((line for line in record.builds if line.key in record.queue), None)


def _announce(board: Board, line: BuildLine, is_builder: bool) -> None:
    text = f"compile {line.title} here" if is_builder else f"wait while another board compiles {line.title}"
    step = "magma" if line.kind == "magma" else "pytorch"
    board.announce(Change(step, f"{text} (long: {line.duration})", BUILD, line.title, "compiled", "not compiled yet"))


def _install_tools(board: Board, line: BuildLine) -> None:
    ensure_apt(board, AptWish(line.apt, line.optional_apt, board.record.current.plan.apt_lock_timeout))


def foresee_build(board: Board, line: BuildLine, is_builder: bool) -> None:
    if is_builder and not line.is_under_way:
        _install_tools(board, line)
    _announce(board, line, is_builder)


def elect_builder(board: Board) -> bool:
    """Returns whether something is to be compiled."""
    line = _next_of(board.record)  # None where an earlier round has found it in the store.
    board.record.round = Round(line, None) if line else None
    if line is None or board.settings.store(board.record.current.knowledge.facts).built(line.key):
        return False
    lines = {name: _next_of(record) for name, record in board.records().items()}
    builder = elect({name: other for name, other in lines.items() if other and other.key == line.key})
    board.record.round = Round(line, builder)
    if board.check_mode and builder == board.name:
        board.say(f"{line.title} would be compiled here. That takes {line.duration}.")
    if board.check_mode:
        foresee_build(board, line, builder == board.name)
    return True


class Building:
    def __init__(self, board: Board, current: Round) -> None:
        self.board, self.round, self.line, self.planning = board, current, current.line, board.record.current
        self.knowledge, self.plan = self.planning.knowledge, self.planning.plan
        self.store = board.settings.store(self.knowledge.facts)
        self.chosen = unrefused(make_plan(board.settings, self.knowledge)).chosen
        self.build = self.chosen.builds.by_key[self.line.key]
        self.job = job(self.build, self.line, self.plan, {}, board.settings.build_jobs)

    def _inputs(self) -> dict[str, FileRef]:
        source, magma = self.chosen.file_ref(self.build.recipe.source), self.build.magma
        built = {"magma": FileRef("magma", self.knowledge.files[magma.key]["sha256"])} if magma else {}
        return {"source": source._replace(filename="source"), **built}

    def start(self) -> None:
        board, build, line, order = self.board, self.build, self.line, self.job._replace(inputs=self._inputs())
        opened = board.change(start.open_folder, order)
        if opened is None:
            board.say(f"Attaching to the build of {build.title} in {line.folder}")
            return
        _install_tools(board, line)
        pip = package_of(pip_for(self.chosen.python), self.chosen)
        private = environment_plan(build, line.folder, self.knowledge.survey, self.plan, pip)
        installer = Installer(board, self.store, private, self.knowledge.facts)
        with board.record.marking(kind=RECORD):  # It goes with the build.
            installer.converge_for_a_build()
        installer.send(opened.need)
        try:
            jobs = board.change(start.start, order)
        except Refusal as refusal:
            raise Refusal(f"The build of {build.title} cannot start: {refusal}") from None
        verb = "Compiling" if opened.is_new else "Resuming the build of"
        board.say(f"{verb} {build.title} with {jobs} jobs in {line.folder}. That takes {line.duration}.")

    def _failure(self, status: BuildStatus) -> Refusal:
        reason = status.get("reason") or "the board restarted, or the build was killed"
        lines = [f"The build of {self.build.title} stopped because {reason}.", status["lines"]]
        for found in explain(f"{reason}\n{status['lines']}", KnownBoard(self.knowledge.facts))[:1]:
            lines.append(f"Likely cause: {found['cause']} {found['fix']}")
        again = "it starts afresh" if status.get("is_spoiled") else "it keeps what was compiled"
        lines.append(f"The log is {self.line.folder}/build.log on {self.board.name}. When you run again, {again}.")
        return Refusal("\n".join(filter(None, lines)))

    def _pace(self, status: BuildStatus, marks: dict[str, tuple[int, float]]) -> str:
        """marks has each step's first count, with its time. A count is such as 12/400 or 3%."""
        if not status["progress"]:
            return ""
        done, total = map(int, status["progress"].replace("%", "/100").split("/"))
        first, since = marks.setdefault(f"{status['step']} {total}", (done, status["seconds"]))
        rate = (done - first) / (status["seconds"] - since) if done > first else 0
        return f", {rate * 60:.1f} a minute{time_left(done, total, rate)}" if rate else ""

    def poll(self) -> None:
        marks: dict[str, tuple[int, float]] = {}
        board, told, shown, shown_at = self.board, 0, None, 0.0
        advice = f"The build of {self.build.title} does not need this connection. Run again to attach."
        while True:
            status = board.persistently(lambda: board.change(watch.wait, self.job, _POLL_SECONDS), advice)
            for note in status.get("notes", [])[told:]:
                board.warn(note)
                told += 1
            if status["state"] == "done":
                self.round.results = status["results"]
                return
            if status["state"] != "running":
                raise self._failure(status)
            where = " ".join(filter(None, [status["step"], status["progress"]]))
            if where != shown or time.monotonic() > shown_at + _QUIET_SECONDS:
                pace = self._pace(status, marks)
                board.say(
                    Progress(f"{self.build.title}: {where}, after {max(status['seconds'], 0) / 60:.0f} min{pace}")
                )
                shown, shown_at = where, time.monotonic()

    def collect(self) -> None:
        board, results = self.board, self.round.results
        with self.store.workspace(self.build.key) as folder:
            path = folder / "result"
            for result in results[:1]:
                board.fetch(result["path"], path)
                if file_sha256(str(path)) != result["sha256"]:
                    raise Refusal(f"{self.build.title} was damaged on its way from the board. Run again.")
            try:
                if len(results) != 1:
                    raise Refusal(f"the build left {len(results)} wheels, and not one")
                record = inspect_result(self.build, posixpath.basename(results[0]["path"]), path)
            except Refusal as refusal:
                board.change(watch.spoil, self.job)
                raise Refusal(
                    f"{self.build.title} was compiled but is not kept: {refusal}. "
                    f"The log is {self.line.folder}/build.log on {board.name}."
                ) from None
            self.store.add_built(self.build.key, path, {**record, "sha256": results[0]["sha256"]})
        board.change(watch.remove, self.job)
        board.say(f"{record['filename']} is in the store")

    def adopt(self, builders_failure: str | None) -> None:
        """Wheels go into the plan here, and into the environment together, once all of them are built."""
        if self.board.check_mode:
            self.board.record.queue.remove(self.line.key)
            return
        record, builder, title = self.store.built(self.build.key), self.round.builder, self.build.title
        if record is None and builders_failure is None:
            raise Refusal(f"{builder} has not finished {title} yet. Run again once it has.")
        if record is None:
            raise Refusal(f"{builder} was to compile {title} for this board too, and failed. {builders_failure}")
        if builder:
            _announce(self.board, self.line, builder == self.board.name)
        for caution in record["cautions"]:
            self.board.warn(caution)
        later = unrefused(plan_with_builds(self.board.settings, self.knowledge, self.board.settings.store()))
        self.planning.knowledge, self.planning.plan = later.chosen.knowledge, later.plan._replace(swap=self.plan.swap)
