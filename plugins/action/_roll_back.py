"""Puts back what the last upgrade replaced."""

from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._catalog import values
from ..plugin_utils._plan.going_back import EARLIER
from ..plugin_utils._upkeep.rollback import roll_back


class ActionModule(BoardAction):
    def act(self) -> None:
        roll_back(self, goes_earlier=bool(values.flag(EARLIER, self.given(EARLIER) or False)))
