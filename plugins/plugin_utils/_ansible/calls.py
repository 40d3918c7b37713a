"""Calls to a board, each in its turn."""

import contextlib
import json
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, Concatenate, cast

from ansible import constants
from ansible.errors import AnsibleConnectionFailure, AnsibleError
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ...module_utils._base.changes import Change, Changes
from ...module_utils._base.errors import Refusal, last_lines
from ...module_utils._base.names import printable
from ...module_utils._examination.examination import examine
from ...module_utils._model.calls import worded
from ...module_utils._model.wire import from_data
from ...module_utils._process.turn import REQUEST_VARIABLE, TurnRequest
from ...module_utils._survey.board import survey
from ...module_utils._survey.rerun import revisit
from .._catalog.values import plain
from .._report.mail import live_lines, reports_of
from .._run.board import P, R
from .._run.record import Record
from .._store.progress import Awaited
from .turns import Call, Turns
from .writer import Writer

_RECONNECTIONS = 6
_PAUSE_SECONDS = 20
# Older ansible-cores do not count this as a failure of the connection.
_SLOW_SUDO = re.compile(r"waiting for (privilege escalation|become)")


def run_folder() -> str:
    """Every worker of the run sees it, and no other run has the same."""
    return str(constants.DEFAULT_LOCAL_TMP)  # type: ignore[attr-defined]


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


class CallingAction(ActionBase):
    name: str
    playbook: str | None
    variables: dict[str, Any]
    result: dict[str, Any]
    record: Record
    _turn_request: TurnRequest | None = None

    @property
    def check_mode(self) -> bool:
        return bool(self._task.check_mode)

    @property
    def has_changed(self) -> bool:
        return bool(self.result["changed"])

    def announce(self, change: Change) -> None:
        self.record.changes.append(change)
        self.result["changed"] = True
        self.result.setdefault("changes", []).append(change.text)

    def say(self, text: str) -> None:
        if (mail := live_lines(run_folder())).is_open:
            mail.post((self.name, text))
        elif not isinstance(text, Awaited):
            Display().display(printable(f"{self.name}: {text}"))

    def warn(self, text: str) -> None:
        """The callback brief shows it once for all boards, with the closing table."""
        if self.playbook and live_lines(run_folder()).is_open:
            self.report(warnings=[text])
        else:
            Display().warning(printable(f"{self.name}: {text}"))

    def report(self, **entries: Any) -> None:
        if self.playbook:
            reports_of(run_folder(), self.name).post(entries)

    @cached_property
    def turns(self) -> Turns:
        writer = Writer(run_folder(), str(self._task.get_play()._uuid), str(self._task.delegate_to or self.name))
        return Turns(writer, self._ask_for_turn, self.say, self.warn)

    def _ask_for_turn(self, request: TurnRequest | None) -> dict[str, Any]:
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
        self, name: str, arguments: dict[str, Any], request: TurnRequest | None, wrap_async: bool = False
    ) -> dict[str, Any]:
        self._turn_request = request
        try:
            answer = self._execute_module(
                f"edgeml.jetson.{name}", module_args=dict(arguments), task_vars=self.variables, wrap_async=wrap_async
            )
        finally:
            self._turn_request = None
        return {**answer, "turn": plain(answer["turn"])} if "turn" in answer else answer

    def _add_facts(self, answer: Any) -> None:
        if isinstance(answer, Mapping) and answer.get("ansible_facts"):
            self.result.setdefault("ansible_facts", {}).update(answer["ansible_facts"])

    def _call(
        self,
        take_turn: Callable[[Call], dict[str, Any]],
        function: Callable[..., R],
        values: Sequence[Any],
        named: Mapping[str, Any],
    ) -> R:
        answer = take_turn(partial(self.call_module, "_call", worded(function, values, named)))
        self.result["changed"] |= bool(answer.get("changed"))
        for key in ("diff", "changes", "warnings"):
            if answer.get(key):
                self.result.setdefault(key, []).extend(answer[key])
        self.record.changes += [Change(**each) for each in plain(answer.get("described", []))]
        self._add_facts(answer)  # The interpreter, if Ansible has just discovered it.
        if answer.get("failed"):
            raise Refusal(failure_reason(function.__name__, answer))
        data = answer["answer"]
        self._add_facts(data)
        return cast(R, from_data(function.__annotations__["return"], plain(data)))

    @property
    def _is_dry(self) -> bool:
        return self.check_mode or self.playbook in ("plan", "bundle")

    def look(self, function: Callable[P, R], *values: P.args, **named: P.kwargs) -> R:
        called: object = function
        if self._is_dry:
            return self._call(self.turns.look if called is examine else self.turns.preview, function, values, named)
        if self.turns.writer.holds:  # A run that has the board renews its hold even as it looks.
            return self._call(self.turns.change, function, values, named)
        return self._call(partial(self.turns.look, plans=called in (survey, revisit)), function, values, named)

    def change(self, function: Callable[Concatenate[Changes, P], R], *values: P.args, **named: P.kwargs) -> R:
        return self._call(self.turns.preview if self._is_dry else self.turns.change, function, values, named)

    def aside(self, function: Callable[P, R], *values: P.args, **named: P.kwargs) -> R:
        return self._call(lambda call: call(None), function, values, named)

    def persistently(self, call: Callable[[], R], advice: str) -> R:
        attempts_left = _RECONNECTIONS
        while True:
            attempts_left -= 1
            try:
                return call()
            except AnsibleError as error:
                if not (isinstance(error, AnsibleConnectionFailure) or _SLOW_SUDO.search(str(error))):
                    raise
                if not attempts_left:
                    raise AnsibleConnectionFailure(f"{error}\n{advice}") from None
                time.sleep(_PAUSE_SECONDS)

    @contextlib.contextmanager
    def simulating(self) -> Iterator[None]:
        check_mode, result, count = self._task.check_mode, self.result, len(self.record.changes)
        self._task.check_mode, self.result = True, {**result, "diff": [], "changes": []}
        try:
            yield
        finally:
            result.update({key: self.result[key] for key in ("warnings", "ansible_facts") if key in self.result})
            self._task.check_mode, self.result = check_mode, result
            del self.record.changes[count:]
