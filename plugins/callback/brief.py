# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
name: brief
type: stdout
short_description: One line for each thing done, each problem once, and live progress
version_added: 0.4.0
author: The edgeml.jetson maintainers
description:
  - For this collection's playbooks and roles. Your own tasks, and everything with C(-v), get Ansible's usual output.
  - On a terminal each board has a live line. In a log, a line that starts with three dots comes every ten seconds.
requirements:
  - Set C(stdout_callback = edgeml.jetson.brief) in ansible.cfg, or C(ANSIBLE_STDOUT_CALLBACK).
extends_documentation_fragment: [default_callback, result_format_callback]
"""

import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.plugins.callback.default import CallbackModule as Usual

from ..module_utils._base.names import printable
from ..plugin_utils._ansible.calls import run_folder
from ..plugin_utils._ansible.events import parts_of
from ..plugin_utils._report.live import Live
from ..plugin_utils._report.mail import live_lines
from ..plugin_utils._report.table import fitted, names_of
from ..plugin_utils._report.terminal import is_terminal
from ..plugin_utils._store.progress import Progress

_PLAYBOOKS = Path(__file__).resolve().parents[2] / "playbooks"
_TICK_SECONDS = 0.3
_RED = constants.config.get_config_value("COLOR_ERROR")
_YELLOW = constants.config.get_config_value("COLOR_CHANGED")


def _usual_unless_brief(name: str) -> Callable[..., None]:
    def handle(self: "CallbackModule", *arguments: Any, **named: Any) -> None:
        if not self._is_brief:
            getattr(Usual, name)(self, *arguments, **named)

    return handle


class CallbackModule(Usual):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "edgeml.jetson.brief"

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._live = Live(sys.stdout if is_terminal() else None, self._display.display)
        self._mail = live_lines(run_folder())
        self._is_brief = self._is_our_play = self._has_other_plays = False
        self._done: dict[tuple[str, str | None], list[str]] = {}  # The boards, by a line and its colour.
        self._lock, self._has_ended = threading.RLock(), threading.Event()
        self._clock = threading.Thread(target=self._keep_time, daemon=True)

    def _print(self, text: str, color: str | None = None) -> None:
        self._live.clear()
        self._display.display(fitted(printable(text)), color=color)

    def _read_mail(self) -> None:
        for board, text in self._mail.take():
            if isinstance(text, Progress):
                self._live.progress(board, text)
            else:
                self._print(f"{board}: {text}")

    def _keep_time(self) -> None:
        while not self._has_ended.wait(_TICK_SECONDS):
            with self._lock:
                self._read_mail()
                with self._display._lock:  # Ansible holds it while it forks.
                    self._live.tick()

    def _flush(self) -> None:
        """Boards that did the same in a task share a line."""
        self._read_mail()
        for (text, color), boards in self._done.items():
            self._print(f"{names_of(sorted(boards))}: {text}", color)
        self._done.clear()

    def _turn(self, is_ours: bool) -> None:
        with self._lock:
            self._flush()
            self._is_brief = is_ours and not self._display.verbosity
            if not self._is_brief:
                self._mail.close()
                self._live.reset()
                return
            self._mail.open()
            if not self._clock.is_alive():
                self._has_ended.clear()
                self._clock = threading.Thread(target=self._keep_time, daemon=True)
                self._clock.start()

    def v2_playbook_on_play_start(self, play: Any) -> None:
        self._is_our_play = Path(play.get_path().rpartition(":")[0]).resolve().parent == _PLAYBOOKS
        self._has_other_plays |= not self._is_our_play
        self._turn(False)
        self._turn(self._is_our_play)
        self._play = play
        if not self._is_brief:
            super().v2_playbook_on_play_start(play)  # type: ignore[no-untyped-call]

    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool) -> None:
        self._turn(self._is_our_play or bool(task._role and task._role.get_name().startswith("edgeml.jetson.")))
        if not self._is_brief:
            super().v2_playbook_on_task_start(task, is_conditional)  # type: ignore[no-untyped-call]

    def v2_playbook_on_handler_task_start(self, task: Any) -> None:
        self._turn(False)
        super().v2_playbook_on_handler_task_start(task)  # type: ignore[no-untyped-call]

    def v2_runner_on_start(self, host: Any, task: Any) -> None:
        if not self._is_brief:
            super().v2_runner_on_start(host, task)  # type: ignore[no-untyped-call]
            return
        with self._lock:
            self._live.begin(host.get_name(), str(task.name))

    def _end(self, event: Any, ending: str | None = None) -> None:
        board, task, result = parts_of(event)
        with self._lock:
            self._read_mail()
            self._live.end(board, is_out=bool(ending))
            if result.get("warnings") or result.get("deprecations") or getattr(event, "warnings", None):
                self._live.clear()
                self._handle_warnings(result)
            if ending and self._is_our_play:  # The reason comes with the closing table.
                self._done.setdefault((f"{ending}; see below", _RED), []).append(board)
            elif ending:
                self._print(f"{board}: {ending}: {str(result.get('msg', '')).removeprefix(f'{board}: ')}", _RED)
            elif result.get("changed"):
                text = f"{task.name}: {'would change' if task.check_mode else 'done'}"
                self._done.setdefault((text, _YELLOW), []).append(board)

    def v2_runner_on_ok(self, result: Any) -> None:
        self._end(result) if self._is_brief else super().v2_runner_on_ok(result)

    def v2_runner_on_skipped(self, result: Any) -> None:
        self._end(result) if self._is_brief else super().v2_runner_on_skipped(result)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        if self._is_brief:
            self._end(result, None if ignore_errors else "failed")
        else:
            super().v2_runner_on_failed(result, ignore_errors)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        if self._is_brief:
            self._end(result, None if parts_of(result).task.ignore_unreachable else "unreachable")
        else:
            super().v2_runner_on_unreachable(result)

    def v2_on_file_diff(self, result: Any) -> None:
        board, _, answer = parts_of(result)
        if not self._is_brief:
            super().v2_on_file_diff(result)
        elif answer.get("diff"):
            with self._lock:
                self._print(f"{board}:")
                self._display.display(self._get_diff(answer["diff"]))  # type: ignore[no-untyped-call]

    def v2_playbook_on_stats(self, stats: Any) -> None:
        self._turn(False)
        self._has_ended.set()
        if self._clock.is_alive():
            self._clock.join()
        if self._has_other_plays or self._display.verbosity:
            super().v2_playbook_on_stats(stats)  # type: ignore[no-untyped-call]
        else:  # For scripts that look for changed=0.
            counts = {"changed": stats.changed, "unreachable": stats.dark, "failed": stats.failures}
            self._display.display(" ".join(f"{name}={sum(each.values())}" for name, each in counts.items()) + "\n")

    v2_playbook_on_include = _usual_unless_brief("v2_playbook_on_include")
    v2_playbook_on_no_hosts_remaining = _usual_unless_brief("v2_playbook_on_no_hosts_remaining")
    v2_runner_item_on_ok = _usual_unless_brief("v2_runner_item_on_ok")
    v2_runner_item_on_skipped = _usual_unless_brief("v2_runner_item_on_skipped")
