"""What the action plugins share."""

import contextlib
import json
import re
from collections.abc import Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.errors import AnsibleError
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ...module_utils._base.addresses import without_secrets
from ...module_utils._base.errors import Refusal, last_lines
from ...module_utils._process.turn import REQUEST_VARIABLE
from .._catalog import private_python, values
from .._catalog.files import File
from .._catalog.values import plain
from .._report.files import DEFAULT_FOLDER, report_folder
from .._report.table import printable
from .._run.turns import Turns
from .._run.writer import Writer
from .._settings.names import name_warnings
from .._settings.read import DEFAULTS, Settings, read_settings
from .._store.store import digest_of
from .._verdict.findings import Finding
from . import board_python

# As ssh says it, and then as a local connection does.
_BAD_PASSWORD = re.compile(r"(Missing|Incorrect) \w+ password|sudo: a password is required|Duplicate become password")
_PASSWORD_HINT = "Give the sudo password with -K, or in ansible_become_password where boards have different ones."
# Any module that is not named here is taken to change the board.
_LOOKING = ("_look", "_torch_probe")
_INDIFFERENT = ("jetson_facts", "_export")  # Another run does not disturb these, nor they it.


def failure_reason(module: str, answer: Mapping[str, Any]) -> str:
    """Never empty. Without pipelining a module has a terminal, and its last words arrive as its output."""
    printed = [last_lines(str(answer.get(key) or "")) for key in ("module_stdout", "module_stderr")]
    said = "\n".join(filter(None, [str(answer.get("msg") or "").strip(), *printed]))
    status = f" with status {answer['rc']}" if answer.get("rc") else ""
    return (
        said
        or last_lines(str(answer.get("exception") or ""))
        or f"The module {module} ended{status} and said nothing. Check the board's memory, and run again."
    )


class BoardAction(ActionBase):
    """The actions hand their work on in the registered variable __jetson."""

    _turn_request: Mapping[str, Any] | None = None

    def act(self) -> dict[str, Any]:
        raise NotImplementedError

    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        self.variables = task_vars or {}
        self.board = str(self.variables["inventory_hostname"])
        self.result: dict[str, Any] = {"changed": False}
        self.is_our_play = "__jetson_summary" in self.variables
        try:
            self._act_or_fail()
            if self.result.get("failed"):
                self.release_board()
        except Exception:
            self.turns.release(is_reachable=False)
            raise
        finally:
            self._remove_tmp_path(self._connection._shell.tmpdir)  # type: ignore[no-untyped-call]
        return self.result

    def _act_or_fail(self) -> None:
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

    def _warn_of_misspellings(self) -> None:
        """Without the board's name, so that Ansible shows each warning once."""
        names = self.variables.keys() - DEFAULTS.keys() - self.variables.get("ansible_facts", {}).keys()
        for warning in name_warnings(map(str, names)):
            Display().warning(warning)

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

    @cached_property
    def turns(self) -> Turns:
        run_folder = constants.DEFAULT_LOCAL_TMP  # type: ignore[attr-defined]
        play = self._task.get_play()._uuid
        writer = Writer(run_folder, str(play), str(self._task.delegate_to or self.board))
        return Turns(writer, self._ask_for_turn, self.say, self.warn)

    def _ask_for_turn(self, request: Mapping[str, Any] | None) -> dict[str, Any]:
        answer = self.call_module("_turn", {}, request)
        if answer.get("failed") and "turn" not in answer:
            raise Refusal(failure_reason("_turn", answer))
        return answer

    def release_board(self) -> None:
        """If the board cannot be told, the turn lapses by itself."""
        with contextlib.suppress(AnsibleError, Refusal):
            self.turns.release()

    def _compute_environment_string(self, *arguments: Any, **options: Any) -> str:
        """The request travels beside a module's options, so that it is no part of any module's interface."""
        usual = super()._compute_environment_string(*arguments, **options)  # type: ignore[no-untyped-call]
        if self._turn_request is None:
            return str(usual)
        request = {REQUEST_VARIABLE: json.dumps(self._turn_request).encode().hex()}
        return f"{self._connection._shell.env_prefix(**request)} {usual}"

    def call_module(
        self, name: str, arguments: dict[str, Any], request: Mapping[str, Any] | None, wrap_async: bool = False
    ) -> dict[str, Any]:
        self._turn_request = request
        try:
            answer = self._execute_module(
                f"edgeml.jetson.{name}", module_args=dict(arguments), task_vars=self.variables, wrap_async=wrap_async
            )
        finally:
            self._turn_request = None
        return {**answer, "turn": plain(answer["turn"])} if "turn" in answer else answer

    def _call_in_turn(self, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        call, step = partial(self.call_module, name, arguments), arguments.get("step")
        if name in _INDIFFERENT:
            return call(None)
        is_dry = self._task.check_mode or self.variables.get("__jetson_summary") == "plan"
        if is_dry:
            return self.turns.look(call) if step == "examine" else self.turns.preview(call)
        if name in _LOOKING and not self.turns.writer.holds:
            return self.turns.look(call, plans=step == "survey")
        return self.turns.change(call)  # A run that has the board renews its hold even as it looks.

    def run_module(self, name: str, **arguments: Any) -> dict[str, Any]:
        answer = self._call_in_turn(name, arguments)
        self.result["changed"] |= bool(answer.get("changed"))
        for key in ("diff", "changes", "warnings"):
            if answer.get(key):
                self.result.setdefault(key, []).extend(answer[key])
        if answer.get("ansible_facts"):
            self.result.setdefault("ansible_facts", {}).update(answer["ansible_facts"])
        if answer.get("failed"):
            raise Refusal(failure_reason(name, answer))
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
