"""Which of torch and torchvision stay, and which are installed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...module_utils._base.errors import Refusal
from ...module_utils._facts.detect import Facts
from ...module_utils._formats.distributions import PAIR
from ...module_utils._install.trial import Trial
from ...module_utils._process.probe_answers import TorchTrial
from ...module_utils._survey.model import Venv
from .._catalog.entries import Entry, Wheel
from .._catalog.files import File
from .keep import may_need_its_owners_shell, torch_works, torchvision_works

_TO_REPLACE = "set jetson_pytorch_version to replace it with a matching pair."


class Decision(NamedTuple):
    from_entry: bool  # False where a torch other than the entry's stays.
    install: dict[str, Wheel]
    keep: list[str]


@dataclass
class Pair:
    venv: Venv
    entry: Entry | None
    version_asked: bool
    sha256_of: Callable[[File], str | None]
    vision_for_kept: Callable[[], Wheel | None]  # For a torch other than the entry's: prebuilt, or to be compiled.

    def _record(self, name: str) -> Mapping[str, Any]:
        return self.venv.state["packages"].get(name) or {}

    def is_intact(self, name: str) -> bool:
        return name in self.venv.packages and self.venv.packages[name].intact

    def is_swapped(self, name: str) -> bool:
        return bool(self._record(name)) and not self.is_intact(name)

    def was_installed(self, wheel: Wheel) -> bool:
        record, sha256 = self._record(wheel.name.project), self.sha256_of(wheel.file)
        if record and not record["origin"] and not (record["sha256"] and sha256):  # It was rebuilt from the board.
            return str(record.get("version")).partition("+")[0] == wheel.version.partition("+")[0]
        return bool(record) and record["sha256"] == sha256

    def is_in_place(self, wheel: Wheel | None) -> bool:
        return wheel is not None and self.is_intact(wheel.name.project) and self.was_installed(wheel)

    def is_for_another_torch(self, name: str) -> bool:
        identity = self.venv.torch_identity
        return self.is_intact(name) and (self._record(name).get("built_for") or identity) != identity

    def _has_working_vision(self, trial: Trial | None) -> bool:
        return bool(trial and torchvision_works(trial.torchvision) and not self.is_for_another_torch("torchvision"))

    def may_keep(self, name: str) -> bool:
        found, record = self.venv.packages.get(name), self._record(name)
        is_broken = found and record and (record["fingerprint"] is None or found.is_damaged)
        return found is not None and not is_broken and not self.version_asked

    def needs_trial(self) -> bool:
        if self.entry and self.is_in_place(self.entry.torch):
            vision = self.entry.torchvision
            return vision is not None and self.may_keep("torchvision") and not self.is_in_place(vision)
        return self.may_keep("torch")

    def _around_kept_torch(self, trial: Trial) -> Decision:
        entry, present = self.entry, [name for name in PAIR if name in self.venv.packages]
        tried, works = trial.torchvision, self._has_working_vision(trial)
        torch_alone = entry and not entry.torchvision and "torchvision" not in present
        vision = None if torch_alone or (works and "torchvision" in present) else self.vision_for_kept()
        if vision and not (works and vision.file.build):
            return Decision(False, {"torchvision": vision}, ["torch"])
        if not (torchvision_works(tried) or torch_alone):
            raise Refusal(
                f"The environment's torch {trial.torch['version']} works and is kept, but its torchvision does not "
                f"({tried['error'] or 'it is a CPU-only build'}). Install one that was built for it, or {_TO_REPLACE}"
            )
        return Decision(False, {}, present)

    def _keeps_other_torch(self, torch: TorchTrial, facts: Facts) -> bool:
        is_the_users = not self._record("torch") and not self.venv.state["installing"]
        if torch.get("cut_off") or (is_the_users and may_need_its_owners_shell(torch)):
            raise Refusal(
                f"The environment's torch could not be tried ({torch['reason']}), so it is not replaced. Make it "
                f"import without your shell's variables and run again, or {_TO_REPLACE}"
            )
        return torch_works(torch, facts)

    def decide(self, trial: Trial | None, facts: Facts) -> Decision | None:
        """None where a torch is needed and there is no entry."""
        entry = self.entry
        in_place = entry is not None and self.is_in_place(entry.torch)
        if trial and not in_place and self._keeps_other_torch(trial.torch, facts):
            return self._around_kept_torch(trial)
        if entry is None:
            return None

        vision = entry.torchvision
        install, keep = ({}, ["torch"]) if in_place else ({"torch": entry.torch}, [])
        other_may_stay = vision is None or self._has_working_vision(trial)
        if self.is_in_place(vision) or (in_place and "torchvision" in self.venv.packages and other_may_stay):
            keep.append("torchvision")
        elif vision:
            install["torchvision"] = vision
        return Decision(True, install, keep)
