"""Runs the module in its turn."""

from ..plugin_utils._ansible.module_action import ModuleAction


class ActionModule(ModuleAction):
    module = "_cuda_setup"
