"""Runs one of the table's steps on a board."""

import base64
from collections.abc import Callable

from ...module_utils._base.errors import Refusal
from ...module_utils._doctor.archive import own_files, packed
from ...module_utils._facts.detect import fresh_facts
from ...module_utils._model.plan import Plan
from ...module_utils._power.mode import confirm_after_reboot
from ...module_utils._steps import doctor
from ...module_utils._steps.step import Step
from ...module_utils._steps.table import STEPS, converge
from .._plan.budget import refuse_shortfall, with_claims
from .apt import ensure_apt
from .board import Board
from .files import Carrier
from .images import load_images
from .installer import install_pytorch
from .vetting import vet_steps

PARTS = DRIVE, APT, CONVERGE = "drive", "apt", "converge"


def _converge(board: Board, name: str, plan: Plan) -> str | None:
    outcome = board.change(converge, name, plan)
    if outcome.need:
        Carrier(board, board.settings.store()).send(outcome.need)
        outcome = board.change(converge, name, plan, is_sent=True)
    for caution in outcome.cautions:
        board.warn(caution)
    return outcome.flag


def _install_doctor(board: Board) -> None:
    plan = board.record.current.plan
    if _converge(board, "doctor", plan) == doctor.LACKS_FILE:
        text = base64.b64encode(packed(own_files(), doctor.INTERPRETER)).decode()
        board.change(doctor.install_doctor, str(plan.doctor), board.hand_over(doctor.NAME, text))


def _refresh_facts(board: Board) -> None:
    if board.has_changed and not board.check_mode:
        board.look(fresh_facts, board.settings.soc)


def _set_up_docker(board: Board) -> str | None:
    flag = _converge(board, "docker", board.record.current.plan)
    load_images(board)
    _refresh_facts(board)
    return flag


def _set_up_power(board: Board) -> str | None:
    plan = board.record.current.plan
    power = plan.power._replace(is_the_controller=board.is_the_controller)
    flag = _converge(board, "power", plan._replace(power=power))
    _refresh_facts(board)
    return flag


_OWN_DRIVERS: dict[str, Callable[[Board], str | None]] = {
    "pytorch": install_pytorch,
    "doctor": _install_doctor,
    "docker": _set_up_docker,
    "power": _set_up_power,
}


def _is_unsure(board: Board, step: Step) -> bool:
    """Whether what a step will find depends on something that check mode has not done, or cannot read."""
    planning, plan = board.record.current, board.record.current.plan
    by_step = {
        "swap": not board.is_privileged,
        "magma": bool(plan.builds),
        "pytorch": bool(plan.builds),
        "docker": not planning.knowledge.facts["docker"]["is_installed"] if plan.docker else False,
    }
    awaits_drive = plan.awaited_mount or (plan.nvme.device and not board.is_privileged)
    return bool(step.needs_drive and awaits_drive) or by_step.get(step.name, False)


def run_step(board: Board, name: str, part: str | None = None) -> None:
    """A role asks for a single part where something comes between them, or where one takes long."""
    step, parts, record = STEPS[name], [part] if part else PARTS, board.record
    plan = record.current.plan
    record.current.is_settled = False
    if not step.runs_for(plan):
        return
    if DRIVE in parts and step.needs_drive and plan.awaited_mount and not board.check_mode:
        raise Refusal(
            f"jetson_nvme_device is set, but {plan.awaited_mount} is not mounted yet. "
            "Run the role edgeml.jetson.nvme first, or site.yml with its tag nvme."
        )
    if DRIVE in parts and step.vet and record.current.claims is None:  # No preflight has come first.
        refuse_shortfall(*with_claims([], {}, vet_steps(board, [name])))
    if APT in parts and (wish := step.apt(plan)):
        ensure_apt(board, wish)
        record.has_new_apt[name] = board.has_changed
    if CONVERGE in parts:
        with record.marking(
            step=name, **({"is_estimate": True} if board.check_mode and _is_unsure(board, step) else {})
        ):
            record.flags[name] = _OWN_DRIVERS[name](board) if name in _OWN_DRIVERS else _converge(board, name, plan)
        record.has_changed[name] = board.has_changed


def confirm_power_mode(board: Board) -> None:
    board.record.flags["power"] = None
    board.change(confirm_after_reboot, str(board.record.current.plan.power.mode))
    board.look(fresh_facts, board.settings.soc)


def regrow_swap(board: Board) -> None:
    """Once the install is done, the swap file need leave no room for it."""
    plan = board.record.current.plan
    _converge(board, "swap", plan._replace(swap=plan.swap._replace(reserve=0)))
