"""With a step's name, chooses that step. Without, removes those that were chosen, and last the private interpreter."""

from ..module_utils._base.changes import ABSENT, FILE, PRESENT, Change
from ..plugin_utils._ansible import board_python
from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._upkeep.uninstall import take_off


class ActionModule(BoardAction):
    def _remove_interpreter(self) -> None:
        """Through the shell, since no module can run afterwards."""
        self.release_board()
        for as_root in (False, True):
            told = board_python.call(self, "remove", "look" if self.check_mode else "act", as_root=as_root)
            for copy in told["gone"].split("; ") if "gone" in told else []:
                change = Change("bootstrap", f"remove {copy}", FILE, copy, ABSENT, PRESENT)
                if change not in self.record.changes:
                    self.announce(change)

    def act(self) -> None:
        if step := self._task.args.get("step"):
            self.record.removals.append(str(step))
        elif take_off(self):
            self._remove_interpreter()
