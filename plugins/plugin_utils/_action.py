"""What the action plugins share."""

import re
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ..module_utils._addresses import without_secrets
from ..module_utils._errors import Refusal
from . import _board_python as board_python
from . import _private_python as private_python
from . import _values as values
from ._files import File
from ._findings import Finding
from ._report import printable
from ._report_files import DEFAULT_FOLDER, report_folder
from ._settings import DEFAULTS, Settings, read_settings
from ._store import digest_of
from ._values import plain
from ._variable_names import misspellings

# As ssh says it, and then as a local connection does.
_BAD_PASSWORD = re.compile(r"(Missing|Incorrect) \w+ password|sudo: a password is required|Duplicate become password")
_PASSWORD_HINT = "Give the sudo password with -K, or in ansible_become_password where boards have different ones."


class BoardAction(ActionBase):
    """The actions hand their work on in the registered variable __jetson."""

    def act(self) -> dict[str, Any]:
        raise NotImplementedError

    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        self.variables = task_vars or {}
        self.board = str(self.variables["inventory_hostname"])
        self.result: dict[str, Any] = {"changed": False}
        self.is_our_play = "__jetson_summary" in self.variables
        try:
            self._warn_of_misspellings()
            self.result.update(self.act())
        except Refusal as refusal:
            self._fail(str(refusal))
        except OSError as error:
            self._fail(f"On the controller: {error}. Check jetson_cache_dir.")
        except AnsibleError as error:
            if not _BAD_PASSWORD.search(str(error)):
                raise
            self._fail(str(error))
        finally:
            self._remove_tmp_path(self._connection._shell.tmpdir)  # type: ignore[no-untyped-call]
        return self.result

    def _warn_of_misspellings(self) -> None:
        """Without the board's name, so that Ansible shows each warning once."""
        names = self.variables.keys() - DEFAULTS.keys() - self.variables.get("ansible_facts", {}).keys()
        for name, meant in sorted(misspellings(map(str, names)).items()):
            Display().warning(f"edgeml.jetson has no variable {name!a}, so it has no effect. Did you mean {meant}?")

    def _fail(self, reason: str) -> None:
        if _BAD_PASSWORD.search(reason):
            reason = f"{reason.strip()}\n{_PASSWORD_HINT}"
        facts = self.registered("__jetson").get("knowledge", {}).get("facts")
        causes = Finding("", "failed", reason).explained(facts)["causes"]
        self.result.update(failed=True, msg=printable(f"{self.board}: {without_secrets(reason)}"), causes=causes)

    def registered(self, name: str) -> dict[str, Any]:
        return dict(plain(self.variables.get(name) or {}))

    def _search_folders(self) -> list[str]:
        return [str(self.variables[name]) for name in ("inventory_dir", "playbook_dir") if self.variables.get(name)]

    def read_settings(self) -> tuple[Settings, str]:
        """The settings, and a key that changes with any of them."""
        given = {name: self.variables.get(name, default) for name, default in DEFAULTS.items()}
        given = plain(self._templar.template(given))
        return read_settings(given, self._search_folders()), digest_of(repr(given))

    def run_module(self, name: str, **arguments: Any) -> dict[str, Any]:
        answer = self._execute_module(f"edgeml.jetson.{name}", module_args=arguments, task_vars=self.variables)
        self.result["changed"] |= bool(answer.get("changed"))
        for key in ("diff", "changes", "warnings"):
            if answer.get(key):
                self.result.setdefault(key, []).extend(answer[key])
        if answer.get("ansible_facts"):
            self.result.setdefault("ansible_facts", {}).update(answer["ansible_facts"])
        if answer.get("failed"):
            raise Refusal("\n".join(str(answer[key]) for key in ("msg", "module_stderr") if answer.get(key)))
        return {key: plain(value) for key, value in answer.items() if key != "invocation"}

    def python_archive(self) -> File:
        given = plain(self._templar.template(self.variables.get(private_python.VARIABLE)))
        return private_python.chosen_archive(given, self._search_folders())

    def board_python(self) -> dict[str, Any]:
        """What the run's one probe found. Only a play that logs in as another user needs another."""
        route = [str(self._connection.transport), str(self._get_remote_user())]  # type: ignore[no-untyped-call]
        found = self.registered(board_python.REGISTERED).get("found", {})
        if found.get("route") != route:
            archive = self.python_archive()  # One that travelled in a bundle is known by its pin alone.
            sha256 = archive.sha256 or self.read_settings()[0].store().known_hash(archive)
            found = board_python.probe(self, self.variables, sha256)
        return {**found, "route": route}

    def login(self) -> str:
        return str(self.board_python()["login"])

    def report_folder(self) -> Path:
        named = values.any_path(
            "jetson_report_dir", self._templar.template(self.variables.get("jetson_report_dir") or "")
        )
        return report_folder(named or DEFAULT_FOLDER, plain(self.variables.get("ansible_inventory_sources") or []))

    def say(self, text: str) -> None:
        Display().display(printable(f"{self.board}: {text}"))

    def warn(self, text: str) -> None:
        Display().warning(printable(f"{self.board}: {text}"))
