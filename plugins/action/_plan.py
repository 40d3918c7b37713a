"""Looks at a board and makes its plan, unless this run already has one for the same variables."""

import contextlib
from collections.abc import Mapping
from typing import Any

from ansible.errors import AnsibleConnectionFailure, AnsibleError

from ..module_utils._base.errors import Refusal
from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._catalog.private_python import refuse_for_torch
from ..plugin_utils._catalog.values import plain
from ..plugin_utils._plan.knowledge import Knowledge, require_jetson
from ..plugin_utils._plan.planner import Planner
from ..plugin_utils._plan.text import board_cells
from ..plugin_utils._run.fetching import Fetcher
from ..plugin_utils._run.plan_result import handed_on, plan_result
from ..plugin_utils._settings.read import Settings


class ActionModule(BoardAction):
    def _accept(self, answer: Mapping[str, Any]) -> None:
        if facts := answer.get("ansible_facts", {}).get("jetson"):
            self.result["jetson_report"] = {"cells": board_cells(facts), "record": {"facts": facts}}
            require_jetson(facts)

    def _identify_refused(self) -> None:
        """For the board's row in the report. Without sudo, which may be what failed."""
        if "jetson" not in self.result.get("ansible_facts", {}):
            self._connection.become = None
            with contextlib.suppress(AnsibleError, Refusal):
                self.run_module("jetson_facts")
        self._accept(plain(self.result))

    def _settings(self) -> tuple[Settings, str]:
        try:
            settings, key = self.read_settings()
            refuse_for_torch(settings.python)
        except Refusal:
            self._identify_refused()
            raise
        return settings, key

    def _survey(self, settings: Settings, login: str) -> Knowledge:
        """The facts come with it. Those in ansible_facts may be from a cache, and older than the board's last flash."""
        places = {"venv": settings.venv, "data_dir": settings.data_dir, "swap_path": settings.swap_path}
        wishes = {"python": settings.python, "nvme": settings.nvme, "has_swap": settings.swap_size != 0}
        try:
            seen = self.run_module("_look", step="survey", options={"user": settings.user or login, **places, **wishes})
        except (AnsibleError, Refusal) as error:
            if not isinstance(error, AnsibleConnectionFailure):
                self._identify_refused()
            raise
        self._accept(seen)
        return Knowledge(seen["ansible_facts"]["jetson"], login, seen["survey"], probe=None, files={})

    def act(self) -> dict[str, Any]:
        self._accept(self.registered("__jetson_detected"))  # Before sudo, which another kind of machine may lack.
        settings, key = self._settings()
        privileged, earlier = self._connection.become is not None, self.registered("__jetson")
        login = self.login()
        is_same = earlier.get("key") == key and earlier["knowledge"]["login"] == login
        has_new_drive = is_same and earlier["plan"]["awaited_mount"] and self.registered("__jetson_nvme").get("mounted")
        is_current = is_same and earlier["privileged"] >= privileged and not has_new_drive
        # In someone else's play, a task between two of our roles may have made the environment or filled it.
        if is_current and (self.is_our_play or not self.variables.get("__jetson_look_again")):
            return handed_on(earlier)

        knowledge = self._survey(settings, login)
        survey = knowledge.survey
        if is_current and survey["venv"] == earlier["knowledge"]["survey"]["venv"]:
            return handed_on(earlier)
        planner, unreadable = Planner(settings, knowledge), None
        try:
            planner.learn_hashes(settings.store().known_hash)
        except Refusal as refusal:  # A lock file in conflict stops an install, but must not stop going back.
            unreadable = str(refusal)
        if planner.pair.needs_probe():
            tried = self.run_module(
                "_torch_probe", venv=survey["venv"]["path"], python_version=planner.python, user=survey["user"]
            )
            planner.knowledge.probe = {name: tried[name] for name in ("torch", "torchvision")}
        if self.variables.get("__jetson_summary") == "plan":  # Other playbooks find this out when they fetch.
            Fetcher(self, settings.store(knowledge.facts, True)).foresee(planner)
        result = plan_result(planner, key)
        if has_new_drive and earlier["plan"]["cuda"].get("is_runtime_alone"):  # The drive adds no room for a toolkit.
            result["plan"]["cuda"] = earlier["plan"]["cuda"]
        result["refusal"] = unreadable or result["refusal"]
        for caution in result["cautions"]:
            self.warn(caution)
        return {**result, "privileged": privileged, "reserve": earlier["reserve"] if is_same else 0}
