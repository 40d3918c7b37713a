"""What the action plugins share. It is the Board that the drivers are given."""

import contextlib
import copy
import pickle
import posixpath
import re
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, cast

from ansible.errors import AnsibleError
from ansible.utils.display import Display

from ...module_utils._base.addresses import without_secrets
from ...module_utils._base.errors import Refusal
from ...module_utils._base.names import printable
from ...module_utils._explain.board import Board as KnownBoard
from ...module_utils._formats.unpacking import LARGE_BYTES
from ...module_utils._model.places import Room
from ...module_utils._verdict.findings import Finding
from .._catalog import private_python, values
from .._catalog.files import File
from .._catalog.values import plain
from .._report.artifacts import ARTIFACT, Artifact
from .._report.files import DEFAULT_FOLDER, report_folder
from .._run import record
from .._run.board import R, Tags
from .._run.due import ONLY_LOOKING
from .._run.record import Record
from .._settings.names import name_warnings
from .._settings.read import read_settings
from .._settings.variables import DEFAULTS, Settings
from .._store.folder_lock import alone_in
from .._store.progress import watching
from .._store.store import digest_of
from . import board_python, carrier, gauges, ssh_stream
from .board_python import BoardPython
from .calls import CallingAction, run_folder

# As ssh says it, and then as a local connection does.
_PASSWORD_HINTS = {
    r"Missing \w+ password|sudo: a password is required": "Give the sudo password with -K",
    r"Incorrect \w+ password|Duplicate become password": "The board refused it. Give the SSH user's password with -K",
}


def _password_hint(reason: str) -> str | None:
    return next((hint for fault, hint in _PASSWORD_HINTS.items() if re.search(fault, reason)), None)


class BoardAction(CallingAction):
    def _after_failure(self) -> None:
        self.record.planning = None  # A play that goes on must look again.

    def act(self) -> Mapping[str, Any] | None:
        """What it returns is added to the task's result."""
        raise NotImplementedError

    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        self.variables, self.result = task_vars or {}, {"changed": False}
        self.name, self.playbook = plain(
            [self.variables["inventory_hostname"], self.variables.get("__jetson_playbook")]
        )
        self.record = record.load(run_folder(), self.name)
        earlier = len(self.record.changes)
        try:
            self._act_or_fail()
            self.result["changed"] &= self.playbook not in ONLY_LOOKING
            if self.result.get("failed"):
                self._after_failure()
                self.release_board()
        except Exception:
            self._after_failure()
            self.turns.release(is_reachable=False)
            raise
        finally:
            if changes := self.record.changes[earlier:]:
                self.report(changes=changes, check_mode=self.check_mode)
            record.save(run_folder(), self.name, self.record)
            self._remove_tmp_path(self._connection._shell.tmpdir)  # type: ignore[no-untyped-call]
        return self.result

    def _act_or_fail(self) -> None:
        try:
            self._warn_of_misspellings()
            answer = self.act()
            self.result.update(answer or {})
        except Refusal as refusal:
            self._fail(str(refusal))
        except OSError as error:
            self._fail(f"On the controller: {error}. Check jetson_cache_dir.")
        except AnsibleError as error:
            if not _password_hint(str(error)):
                raise
            self._fail(str(error))

    def _warn_of_misspellings(self) -> None:
        """Without the board's name, so that Ansible shows each warning once."""
        names = self.variables.keys() - DEFAULTS.keys() - self.variables.get("ansible_facts", {}).keys()
        for warning in name_warnings(map(str, names)):
            Display().warning(warning)

    def _fail(self, reason: str) -> None:
        if hint := _password_hint(reason):
            reason = f"{reason.strip()}\n{hint}, or in ansible_become_password where boards have different ones."
        facts = self.record.planning.knowledge.facts if self.record.planning else None
        causes = Finding("", "failed", reason).explained(KnownBoard(facts))["causes"]
        self.record.failure = printable(without_secrets(reason))
        self.result.update(failed=True, msg=printable(f"{self.name}: {without_secrets(reason)}"))
        self.result.update({} if self.playbook else {"causes": causes})  # Our playbooks end with them.

    def registered(self, name: str) -> dict[str, Any]:
        return dict(plain(self.variables.get(name) or {}))

    def _search_folders(self) -> list[str]:
        return [str(self.variables[name]) for name in ("inventory_dir", "playbook_dir") if self.variables.get(name)]

    def given(self, name: str) -> Any:
        """A variable that is not among the settings."""
        return plain(self._templar.template(self.variables.get(name)))

    @cached_property
    def _given(self) -> dict[str, Any]:
        return dict(
            plain(self._templar.template({name: self.variables.get(name, usual) for name, usual in DEFAULTS.items()}))
        )

    @cached_property
    def settings(self) -> Settings:
        settings = read_settings(self._given, self._search_folders())
        if settings.soc and self.is_the_controller and not self._given["jetson_cache_dir"]:
            return replace(settings, cache_dir=Path(run_folder(), "store"))  # The usual one would be in the image.
        return settings

    @property
    def settings_key(self) -> str:
        return digest_of(repr(self._given))

    @property
    def run_id(self) -> str:
        return digest_of(run_folder())[:16]

    @property
    def is_privileged(self) -> bool:
        return self._connection.become is not None

    @property
    def is_the_controller(self) -> bool:
        return self._connection.transport == "local"

    @property
    def tags(self) -> Tags:
        return Tags(*(tuple(self.variables.get(f"ansible_{name}_tags", ())) for name in ("run", "skip")))

    @property
    def is_whole_site(self) -> bool:
        return self.playbook == "site" and not self.check_mode and self.tags == Tags()

    def records(self, of_whole_play: bool = False) -> Mapping[str, Record]:
        names = plain(self.variables["ansible_play_hosts_all" if of_whole_play else "ansible_play_batch"])
        return {name: record.load(run_folder(), name) for name in names}

    def sender(self, python: str | None = None) -> Callable[[Path, str], None]:
        # The connection keeps the state of a call on itself, and a file may be under way while a module runs.
        connection = copy.copy(self._connection)

        def send(local: Path, remote: str) -> None:
            measure = partial(gauges.size_of_file, copy.copy(connection), remote)
            with watching(f"Sending {posixpath.basename(remote)}", measure, local.stat().st_size, self.say):
                is_worth_it = remote.endswith(".whl") and local.stat().st_size >= LARGE_BYTES
                carrier.put(connection, local, remote, python if is_worth_it else None)

        return send

    def streamer(self, python: str | None) -> Callable[[Iterable[bytes], str], None] | None:
        connection = copy.copy(self._connection)

        def stream(chunks: Iterable[bytes], remote: str) -> None:
            with contextlib.suppress(AnsibleError, Refusal, OSError):
                ssh_stream.stream(connection, chunks, remote, python)

        return stream if connection.transport == "ssh" else None

    def set_facts(self, facts: Mapping[str, Any]) -> None:
        self._add_facts({"ansible_facts": facts})

    def filling(self, name: str, room: Room, total: int | None) -> contextlib.AbstractContextManager[None]:
        measure = partial(gauges.used_on, copy.copy(self._connection), room.mount)
        return watching(name, measure, total, self.say, is_relative=True)

    def collecting(self, name: str, folders: Sequence[str]) -> contextlib.AbstractContextManager[None]:
        return watching(name, partial(gauges.downloaded_in, copy.copy(self._connection), folders), None, self.say)

    def fetch(self, remote: str, local: Path, size: int | None = None) -> None:
        with watching(f"Collecting {posixpath.basename(remote)}", partial(gauges.size_here, local), size, self.say):
            carrier.fetch(self._connection, remote, local)

    def hand_over(self, name: str, text: str) -> str:
        remote: str = posixpath.join(self._connection._shell.tmpdir or self._make_tmp_path(), name)
        with tempfile.TemporaryDirectory() as here:
            Path(here, name).write_text(text, encoding="utf-8")
            carrier.put(self._connection, Path(here, name), remote)
        return remote

    def once(self, key: str, work: Callable[[], R]) -> R:
        file = Path(run_folder(), "jetson-once", digest_of(key))
        with alone_in(file.parent):
            if not file.exists():
                file.write_bytes(pickle.dumps(work()))
            return cast(R, pickle.loads(file.read_bytes()))

    def python_archive(self) -> File:
        return private_python.chosen_archive(self.given(private_python.VARIABLE), self._search_folders())

    def oldest_python(self) -> str:
        return board_python.oldest_python()

    def board_python(self) -> BoardPython:
        """What the run's one probe found. Only a play that logs in as another user needs another."""
        route = [str(self._connection.transport), str(self._get_remote_user())]  # type: ignore[no-untyped-call]
        found: BoardPython | None = self.registered(board_python.REGISTERED).get("found")
        if not found or found.get("route") != route:
            archive = self.python_archive()  # One that travelled in a bundle is known by its pin alone.
            sha256 = archive.sha256 or self.settings.store().known_hash(archive)
            found = board_python.probe(self, self.variables, sha256)
        return {**found, "route": route}

    def login(self) -> str:
        return str(self.board_python()["login"])

    def report_folder(self) -> Path:
        named = values.any_path("jetson_report_dir", self.given("jetson_report_dir") or "")
        return report_folder(named or DEFAULT_FOLDER, plain(self.variables.get("ansible_inventory_sources") or []))

    def hand_to_awx(self, boards: Mapping[str, Artifact]) -> None:
        """As set_stats does."""
        self.result["ansible_stats"] = {"data": {ARTIFACT: dict(boards)}, "per_host": False, "aggregate": True}
