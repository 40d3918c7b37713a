"""A Board for the real drivers that reaches a simulated board with no Ansible between them."""

import contextlib
import shutil

from ansible_collections.edgeml.jetson.plugins.module_utils._base.changes import Change
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._model.calls import worded
from ansible_collections.edgeml.jetson.plugins.module_utils._model.wire import from_data
from ansible_collections.edgeml.jetson.plugins.module_utils._steps.table import STEPS
from ansible_collections.edgeml.jetson.plugins.plugin_utils._report.changes import reviewed
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.due import DUE, Asker
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.planning import ensure_plan
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.preflight import STAGES
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.steps import run_step
from ansible_collections.edgeml.jetson.plugins.plugin_utils._upkeep.foresight import find_drift
from ansible_collections.edgeml.jetson.plugins.plugin_utils._upkeep.uninstall import take_off

from tests.support.fake_board import FakeBoard


class CutOff(BaseException):
    """Like the end of the connection, it leaves a driver no chance to tidy up."""


class DirectBoard(FakeBoard):
    """One run. cut_at counts the things that it does to the board, over all of its calls."""

    def __init__(self, machine, cut_at=0, **options):
        super().__init__(**options)
        self.machine, self.cut_at, self.things_done, self.diffs = machine, cut_at, 0, []

    @property
    def changes(self):
        return [change.text for change in self.record.changes]

    @property
    def listed(self):
        """As a run's closing lines have them."""
        return {change.text for change in reviewed(self.record.changes)}

    def look(self, function, *values, **named):
        cut_at = max(self.cut_at - self.things_done, 0) or -1
        result = self.machine.module("_call", cut_at, self.check_mode, **worded(function, values, named))
        if result is None:
            raise CutOff
        self.things_done += int((self.machine.files / "run/things-done").read_text())
        self.record.changes += [Change(**each) for each in result.get("described", [])]
        self.diffs += result.get("diff", [])
        self.has_changed = bool(self.changes)
        if result.get("failed"):
            raise Refusal(result["msg"])
        return from_data(function.__annotations__["return"], result["answer"])

    change = aside = look

    @contextlib.contextmanager
    def simulating(self):
        check_mode, count, self.check_mode = self.check_mode, len(self.changes), True
        yield
        self.check_mode = check_mode
        del self.record.changes[count:]

    def _inside(self, remote):
        return self.machine.files / remote.lstrip("/")

    def sender(self, python=None):
        def send(local, remote):
            shutil.copyfile(local, self._inside(remote))
            self.machine.root(f"chown {self.login()} '{remote}'")

        return send

    def hand_over(self, name, text):
        self._inside(f"/var/tmp/{name}").write_text(text)
        return f"/var/tmp/{name}"

    def fetch(self, remote, local, size=None):
        shutil.copyfile(self._inside(remote), local)

    def login(self):
        return "jetson"


def preflight(machine, **options):
    """As its role has the stages."""
    board = DirectBoard(machine, **options)
    ensure_plan(board)
    for name, stage in STAGES.items():
        if DUE["recovery" if name == "recover" else "clearance"](Asker(board.name, board.record, board.check_mode)):
            stage(board)
    return board


def site(machine, **options):
    """Without the checks, and with nothing to compile."""
    board = preflight(machine, **options)
    for name in [] if board.record.current.is_settled else STEPS:
        run_step(board, name)
    return board


def drift(machine, **variables):
    board = preflight(machine, playbook="drift", check_mode=True, **variables)
    find_drift(board)
    return board


def uninstall(machine, *steps, **options):
    board = DirectBoard(machine, playbook="uninstall", **options)
    board.record.removals = list(steps or STEPS)
    take_off(board)
    board.left = {each["what"]: each["why"] for each in board.record.examined["left"]}
    return board
