"""The five steps of a build. Those in the middle run on the builder alone."""

import posixpath
import re
import time
from collections.abc import Mapping
from typing import Any

from ansible.errors import AnsibleConnectionFailure, AnsibleError

from ..module_utils._base.errors import Refusal
from ..module_utils._base.hashes import file_sha256
from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._builds.inspection import inspect_result
from ..plugin_utils._catalog.values import plain
from ..plugin_utils._plan.election import elect, pending_builds
from ..plugin_utils._plan.job import environment_plan, job, place_of
from ..plugin_utils._plan.knowledge import Knowledge
from ..plugin_utils._plan.planner import Planner
from ..plugin_utils._run.carrier import fetch
from ..plugin_utils._run.installer import Installer
from ..plugin_utils._run.plan_result import handed_on, plan_result
from ..plugin_utils._verdict.explain import explain

_POLL_SECONDS = 20
_QUIET_SECONDS = 300
_RECONNECTIONS = 6
# Older ansible-cores do not count this as a failure of the connection.
_SLOW_SUDO = re.compile(r"waiting for (privilege escalation|become)")


class ActionModule(BoardAction):
    def _next_of(self, variables: Mapping[str, Any]) -> dict[str, Any] | None:
        """A board that is in the play but not in this role has a plan and no queue."""
        queue = variables.get("__jetson_queue") or []
        return next((line for line in pending_builds(variables) if line["key"] in queue), None)

    def _elect(self) -> dict[str, Any]:
        line = self._next_of(self.variables)
        if line is None:  # An earlier round has found it in the store.
            return {"line": None, "builder": None}
        if self.store.built(line["key"]):
            return {"line": line, "builder": None}
        lines = {
            str(name): self._next_of(self.variables["hostvars"][name]) for name in self.variables["ansible_play_batch"]
        }
        builder = elect({name: other for name, other in lines.items() if other and other["key"] == line["key"]})
        if self._task.check_mode and builder == self.board:
            self.say(f"{line['title']} would be compiled here. That takes {line['duration']}.")
        return {"line": line, "builder": builder, "changed": self._task.check_mode}

    def _start(self) -> dict[str, Any]:
        build, line, plan = self.build, self.line, self.plan
        inputs = {"source": self.planner.file_record(build.recipe.source)}
        inputs["source"]["filename"] = "source"
        if build.magma:
            inputs["magma"] = {"filename": "magma", "sha256": self.planner.knowledge.files[build.magma.key]["sha256"]}
        order = job(build, line, plan, inputs, self.settings.build_jobs)
        opened = self.run_module("_build", job=order, step="open")
        if opened["attached"]:
            self.say(f"Attaching to the build of {build.title} in {line['folder']}")
            return {}
        packages = {"names": line["apt"], "optional": line["optional_apt"], "lock_timeout": plan["apt_lock_timeout"]}
        self.run_module("apt_packages", **packages)
        installer, knowledge = Installer(self, self.store), self.planner.knowledge
        private = environment_plan(build, line["folder"], knowledge.survey, plan, self.planner.pip_record())
        installer.converge(private, knowledge.facts)
        installer.send(list(inputs.values()) if opened["is_new"] else [], opened)
        try:
            jobs = self.run_module("_build", job=order, step="start")["jobs"]
        except Refusal as refusal:
            raise Refusal(f"The build of {build.title} cannot start: {refusal}") from None
        verb = "Compiling" if opened["is_new"] else "Resuming the build of"
        self.say(f"{verb} {build.title} with {jobs} jobs in {line['folder']}. That takes {line['duration']}.")
        return {}

    def _status(self) -> dict[str, Any]:
        attempts_left = _RECONNECTIONS
        while True:
            attempts_left -= 1
            try:
                answer = self.run_module("_build", job={**self.place, "seconds": _POLL_SECONDS}, step="wait")
                return dict(answer["status"])
            except AnsibleError as error:
                if not (isinstance(error, AnsibleConnectionFailure) or _SLOW_SUDO.search(str(error))):
                    raise
                if not attempts_left:
                    raise AnsibleConnectionFailure(
                        f"{error}\nThe build of {self.build.title} does not need this connection. Run again to attach."
                    ) from None
                time.sleep(_POLL_SECONDS)

    def _failure(self, status: Mapping[str, Any]) -> Refusal:
        reason = status.get("reason") or "the board restarted, or the build was killed"
        lines = [f"The build of {self.build.title} stopped because {reason}.", status["lines"]]
        for found in explain(f"{reason}\n{status['lines']}", self.planner.knowledge.facts)[:1]:
            lines.append(f"Likely cause: {found['cause']} {found['fix']}")
        again = "it starts afresh" if status.get("is_spoiled") else "it keeps what was compiled"
        lines.append(f"The log is {self.line['folder']}/build.log on {self.board}. When you run again, {again}.")
        return Refusal("\n".join(filter(None, lines)))

    def _poll(self) -> dict[str, Any]:
        told, shown, shown_at = 0, None, 0.0
        while True:
            status = self._status()
            for note in status.get("notes", [])[told:]:
                self.warn(note)
                told += 1
            if status["state"] == "done":
                return {"results": status["results"]}
            if status["state"] != "running":
                raise self._failure(status)
            where = " ".join(filter(None, [status["step"], status["progress"]]))
            if where != shown or time.monotonic() > shown_at + _QUIET_SECONDS:
                self.say(f"{self.build.title}: {where}, after {max(status['seconds'], 0) / 60:.0f} min")
                shown, shown_at = where, time.monotonic()

    def _collect(self) -> dict[str, Any]:
        results = self.registered("__jetson_build")["results"]
        with self.store.workspace(self.build.key) as folder:
            path = folder / "result"
            for result in results[:1]:
                fetch(self._connection, result["path"], path)
                if file_sha256(str(path)) != result["sha256"]:
                    raise Refusal(f"{self.build.title} was damaged on its way from the board. Run again.")
            try:
                if len(results) != 1:
                    raise Refusal(f"the build left {len(results)} wheels, and not one")
                record = inspect_result(self.build, posixpath.basename(results[0]["path"]), path)
            except Refusal as refusal:
                self.run_module("_build", job=self.place, step="spoil")
                raise Refusal(
                    f"{self.build.title} was compiled but is not kept: {refusal}. "
                    f"The log is {self.line['folder']}/build.log on {self.board}."
                ) from None
            self.store.add_built(self.build.key, path, {**record, "sha256": results[0]["sha256"]})
        self.run_module("_build", job=self.place, step="remove")
        self.say(f"{record['filename']} is in the store")
        return {"changed": True}

    def _builders_fault(self, builder: str) -> Refusal:
        last = plain(self.variables["hostvars"][builder].get("__jetson_build") or {})
        if not (last.get("failed") or last.get("unreachable")):
            return Refusal(f"{builder} has not finished {self.build.title} yet. Run again once it has.")
        said = str(last.get("msg", "")).removeprefix(f"{builder}: ")
        return Refusal(f"{builder} was to compile {self.build.title} for this board too, and failed. {said}")

    def _install(self, earlier: dict[str, Any], builder: str) -> dict[str, Any]:
        """Wheels go into the plan here, and into the environment together, once all of them are built."""
        if self._task.check_mode:
            pending = [line for line in self.plan["builds"] if line["key"] != self.line["key"]]
            return {**handed_on(earlier), "plan": {**self.plan, "builds": pending}}
        record = self.store.built(self.build.key)
        if record is None:
            raise self._builders_fault(builder)
        for caution in record["cautions"]:
            self.warn(caution)
        later = plan_result(self.planner, earlier["key"])
        plan = {**later["plan"], "swap": self.plan["swap"]}
        return {**handed_on(earlier), "knowledge": later["knowledge"], "plan": plan}

    def act(self) -> dict[str, Any]:
        step, earlier, self.settings = self._task.args["step"], self.registered("__jetson"), self.read_settings()[0]
        self.store, elected = self.settings.store(earlier["knowledge"]["facts"]), self.registered("__jetson_elected")
        if step == "elect":
            return self._elect()
        if elected["line"] is None:
            return handed_on(earlier)
        self.plan, self.line = earlier["plan"], elected["line"]
        self.planner = Planner(self.settings, Knowledge(**earlier["knowledge"]))
        self.planner.torch_plan()
        self.build = self.planner.builds.by_key[self.line["key"]]
        self.place = place_of(self.build, self.line["folder"], self.plan)
        if step == "install":
            return self._install(earlier, elected["builder"])
        return {"start": self._start, "poll": self._poll, "collect": self._collect}[step]()
