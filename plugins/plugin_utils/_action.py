"""What the action plugins share."""

from pathlib import Path
from typing import Any

from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ..module_utils._errors import Refusal
from . import _values as values
from ._findings import Finding
from ._report import printable
from ._report_files import DEFAULT_FOLDER, report_folder
from ._settings import DEFAULTS, Settings, read_settings
from ._store import digest_of
from ._values import plain


class BoardAction(ActionBase):
    """The actions hand their work on in the registered variable __jetson."""

    def act(self) -> dict[str, Any]:
        raise NotImplementedError

    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        self.variables = task_vars or {}
        self.board = str(self.variables["inventory_hostname"])
        self.result: dict[str, Any] = {"changed": False}
        try:
            self.result.update(self.act())
        except Refusal as refusal:
            self._fail(str(refusal))
        except OSError as error:
            self._fail(f"On the controller: {error}. Check jetson_cache_dir.")
        finally:
            self._remove_tmp_path(self._connection._shell.tmpdir)  # type: ignore[no-untyped-call]
        return self.result

    def _fail(self, reason: str) -> None:
        facts = self.registered("__jetson").get("knowledge", {}).get("facts")
        causes = Finding("", "failed", reason).explained(facts)["causes"]
        self.result.update(failed=True, msg=printable(f"{self.board}: {reason}"), causes=causes)

    def registered(self, name: str) -> dict[str, Any]:
        return dict(plain(self.variables.get(name) or {}))

    def read_settings(self) -> tuple[Settings, str]:
        """The settings, and a key that changes with any of them."""
        given = {name: self.variables.get(name, default) for name, default in DEFAULTS.items()}
        given = plain(self._templar.template(given))
        folders = [str(self.variables[name]) for name in ("inventory_dir", "playbook_dir") if self.variables.get(name)]
        return read_settings(given, folders), digest_of(repr(given))

    def run_module(self, name: str, **arguments: Any) -> dict[str, Any]:
        answer = self._execute_module(f"edgeml.jetson.{name}", module_args=arguments, task_vars=self.variables)
        self.result["changed"] |= bool(answer.get("changed"))
        for key in ("diff", "changes"):
            if answer.get(key):
                self.result.setdefault(key, []).extend(answer[key])
        if answer.get("ansible_facts"):
            self.result.setdefault("ansible_facts", {}).update(answer["ansible_facts"])
        if answer.get("failed"):
            raise Refusal("\n".join(str(answer[key]) for key in ("msg", "module_stderr") if answer.get(key)))
        return {key: plain(value) for key, value in answer.items() if key != "invocation"}

    def login(self) -> str:
        answer = self._low_level_execute_command("id -un", sudoable=False)  # type: ignore[no-untyped-call]
        if answer["rc"] or not answer["stdout"].strip():
            raise Refusal(f"'id -un' failed on the board: {answer['stderr']}")
        return str(answer["stdout"].split()[-1])

    def report_folder(self) -> Path:
        named = values.text("jetson_report_dir", self._templar.template(self.variables.get("jetson_report_dir") or ""))
        return report_folder(named or DEFAULT_FOLDER, plain(self.variables.get("ansible_inventory_sources") or []))

    def say(self, text: str) -> None:
        Display().display(printable(f"{self.board}: {text}"))

    def warn(self, text: str) -> None:
        Display().warning(printable(f"{self.board}: {text}"))
