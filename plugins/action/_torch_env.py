"""Brings the environment to its plan, with a way back from every change."""

from typing import Any

from ..module_utils._base.errors import Refusal
from ..module_utils._formats.distributions import requirement_name, wheel_identity
from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._run.installer import Installer
from ..plugin_utils._run.upgrade import Upgrade


def _touches_torch(prepared: dict[str, Any]) -> bool:
    """Then its numbers are compared too, and not only the imports."""
    if prepared["inventory"] is None or any(not file["filename"].startswith("pip-") for file in prepared["files"]):
        return True
    needs = {"numpy", *map(requirement_name, prepared["inventory"]["own"].get("torch", {}).get("requires", []))}
    return any(wheel_identity(file["filename"])[0] in needs for file in prepared["dependencies"])


class ActionModule(BoardAction):
    def _change(self, installer: Installer, earlier: dict[str, Any], prepared: dict[str, Any]) -> str | None:
        """Returns why the prebuilt torchvision does not work, if it does not."""
        plan, upgrade = earlier["plan"], Upgrade(self, earlier["plan"])
        has_torch = "torch" in earlier["knowledge"]["survey"]["venv"]["packages"]
        passed = upgrade.passing_now() if has_torch and _touches_torch(prepared) else []
        try:
            problem = installer.install({**plan, "undo": upgrade.about(passed)}, prepared)["unfit_torchvision"]
        except Refusal as refusal:
            raise upgrade.undone_for(str(refusal)) from None
        if problem and has_torch:
            upgrade.undo()  # The old pair serves until one is compiled.
        else:
            upgrade.judge(passed)
            self.run_module("_torch_env", plan=plan, step="finish")
        return str(problem) if problem else None

    def act(self) -> dict[str, Any]:
        earlier = self.registered("__jetson")
        facts = earlier["knowledge"]["facts"]
        installer = Installer(self, self.read_settings()[0].store(facts))
        prepared = installer.prepare(earlier["plan"], facts)
        problem = (
            self._change(installer, earlier, prepared) if prepared["pending"] else prepared.get("unfit_torchvision")
        )
        if problem:
            self.warn(f"The prebuilt torchvision does not work with this torch ({problem}), so one is compiled.")
        return {"needs_torchvision": bool(problem)}
