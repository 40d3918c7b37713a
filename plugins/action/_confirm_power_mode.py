"""After a reboot, fails a board whose power mode is not in force."""

from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._run.steps import confirm_power_mode


class ActionModule(BoardAction):
    def act(self) -> None:
        confirm_power_mode(self)
