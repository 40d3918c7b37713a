"""Installs the plan's MAGMA from the store."""

from typing import Any

from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._run.apt_bundle import ensure_apt
from ..plugin_utils._run.carrier import Carrier


class ActionModule(BoardAction):
    def act(self) -> dict[str, Any]:
        plan = self.registered("__jetson")["plan"]
        wanted = plan["magma"]
        ensure_apt(self, names=wanted["apt"], lock_timeout=plan["apt_lock_timeout"])
        prepared = self.run_module("_magma", wanted=wanted)
        if prepared["pending"]:
            Carrier(self, self.read_settings()[0].store()).send([wanted["file"]], prepared)
            self.run_module("_magma", wanted=wanted, is_sent=True)
        return {}
