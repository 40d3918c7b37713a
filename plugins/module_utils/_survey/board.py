"""Everything about a board that the plan depends on. Reads only."""

import glob
import os
import re
import shlex
import shutil
from typing import Dict, List, Optional

from .._base.changes import read_text
from .._base.errors import Refusal
from .._base.guarded_paths import user_name
from .._base.root import Root
from .._base.versions import leading, numbers
from .._builder.folder import describe_builds
from .._builder.tools import describe_tools
from .._environment.in_use import programs_using
from .._environment.inventory import leading_to, python_view
from .._environment.libraries import unpacked_libraries
from .._environment.move import unfinished_copy
from .._environment.place import how_to_move_away, storage_for
from .._environment.record import LINK_FOLDER
from .._environment.repair import broken_parts
from .._environment.restore_point import describe_points
from .._environment.system_science import system_versions
from .._environment.venv import Environment, owner_of, read_state
from .._facts.detect import SYSTEM_PYTHON, Facts, detect
from .._facts.l4t import stock_of
from .._facts.toolkits import find_toolkits
from .._formats.distributions import PAIR, brings_own_cuda, is_whole
from .._install.pause import unknown_units
from .._install.stand_ins import is_stand_in
from .._model.gpu_packages import sharing_a_folder_with
from .._model.places import Move, Python
from .._process import probes
from .._process.account import Account
from .._process.child import run_probe
from .._system.data_dir import DEFAULT_DATA_DIR
from .._system.filesystems import bytes_under, outlasts_a_reboot
from .._system.magma import installed_magmas
from .._system.unsafe_places import refuse_unsafe_environment
from .model import Asked, FoundToolkit, Present, Sight, Survey, Venv
from .storage import Storage


def _absolute(path: str, account: Account) -> str:
    expanded = os.path.normpath(account.expand(path))
    if not os.path.isabs(expanded):
        raise Refusal(f"{path} names no user's home on this board. Give an absolute path.")
    return expanded


def _interpreter(python: str, account: Account, way_out: str) -> Python:
    executable = shutil.which(python) or python
    outcome = run_probe(executable, probes.interpreter, account=account)
    if outcome.answer is None:
        raise Refusal(f"{python} is no working Python 3.6 or later ({outcome.problem}). {way_out}")
    return Python(executable, os.path.realpath(executable), **outcome.answer)


def _is_finished_environment(path: str, storage: str) -> bool:
    if os.path.islink(path) and not os.path.exists(path):
        raise Refusal(
            f"{path} points to {os.readlink(path)}, which is gone. Mount its drive, or for a new environment, "
            f"delete the link: sudo rm {shlex.quote(path)}"
        )
    state = read_state(path, storage)
    if not os.path.exists(storage) or state.get("creating"):
        return False
    with owner_of(storage).acting():
        if os.path.isfile(os.path.join(storage, "pyvenv.cfg")) or (state["owned"] and _python_versions(storage)):
            return True
        if os.path.isdir(storage) and not set(os.listdir(storage)) - {"jetson", "lost+found"}:
            return False
    shown = path if os.path.lexists(path) else storage
    raise Refusal(f"{shown} exists and is not a virtual environment. {how_to_move_away(path, storage)}")


def _python_versions(folder: str) -> List[str]:
    found = glob.glob(os.path.join(glob.escape(folder), "lib", "python3.*", "site-packages"))
    return [os.path.basename(os.path.dirname(path))[len("python") :] for path in found]


def _python(path: str, storage: str, exists: bool, wanted: Optional[str], account: Account) -> Python:
    if wanted and wanted.startswith("~"):
        wanted = _absolute(wanted, account)
    way_out, other_path = "Install it, or correct jetson_pytorch_python.", how_to_move_away(path, storage)
    own = os.path.join(path if os.path.lexists(path) else storage, "bin", "python")
    if exists and (os.path.exists(own) or not read_state(path, storage)["owned"]):
        python = _interpreter(own, account, other_path)
    else:  # One of ours that has lost its interpreter is given one again.
        python = _interpreter(wanted if wanted and wanted != "python3" else SYSTEM_PYTHON, account, way_out)
    version = leading(python.version, 2)
    if exists and version not in _python_versions(storage):
        raise Refusal(f"{path} was made for another Python than the {version} that it now runs. {other_path}")
    if exists and wanted and leading(_interpreter(wanted, account, way_out).version, 2) != version:
        raise Refusal(f"{path} runs Python {version}, which is not jetson_pytorch_python ({wanted}). {other_path}")
    return python


def _system_has_venv(python: Python, account: Account) -> bool:
    if python.base_executable == os.path.realpath(SYSTEM_PYTHON):
        return python.has_venv
    return _interpreter(SYSTEM_PYTHON, account, "Mend it, or leave jetson_jtop_enabled off.").has_venv


def _library_names(folder: str) -> List[str]:
    return sorted({os.path.basename(path).split(".")[0] for path in Root().glob(f"{folder}/lib*.so*")})


def _packages(environment: Environment) -> Dict[str, Present]:
    present = environment.distributions()
    names = [name for name in dict.fromkeys([*PAIR, *environment.state["packages"]]) if name in present]
    intact = {name: environment.is_intact(present[name]) for name in names}
    with environment.owner.acting():
        return {
            name: Present(
                version=present[name].version,
                intact=intact[name],
                is_damaged=not (intact[name] or is_whole(present[name])),
                brings_cuda=brings_own_cuda(present[name].requires),
            )
            for name in names
        }


def _pip_version(environment: Environment) -> List[int]:
    pip = environment.distributions().get("pip")
    with environment.owner.acting():
        is_sound = pip and environment.fingerprint(pip) and (is_whole(pip) or not environment.state["owned"])
    return list(numbers(pip.version or "")) if pip and is_sound else []


def _cuda_in_use(
    environment: Environment, packages: Dict[str, Present], toolkits: List[str], l4t: Optional[str]
) -> str:
    """For a torch that root has no record of. The user can edit what it says, so it picks no other toolkit."""
    built_with, stock = environment.torch_cuda(), stock_of(l4t)
    if not built_with:
        return "none"
    has_runtime = packages["torch"].brings_cuda or Root().glob(f"{environment.site_packages}/torch/lib/libcudart*")
    is_the_boards = leading(built_with, 2) in [*toolkits, stock and stock.cuda]
    return leading(built_with, 2) if is_the_boards and not has_runtime else "bundled"


def _needs_repair(environment: Environment) -> bool:
    with environment.owner.acting():
        is_broken = environment.state["owned"] and broken_parts(environment.folder)
    return bool(is_broken) or not os.path.lexists(environment.path)


def _move(environment: Environment, data: str, is_named: bool, drives: Storage) -> Optional[Move]:
    """Unasked, an environment only ever leaves the system disk: a variable left out must not bring it back there."""
    path, folder = environment.path, os.path.dirname(os.path.realpath(environment.path))
    is_linked = os.path.dirname(path) == LINK_FOLDER and os.path.islink(path) and os.path.basename(folder) == "envs"
    if not (is_linked and environment.state["owned"]) or folder == os.path.realpath(f"{data}/envs"):
        return None
    if not (is_named or drives.data_dir) and folder != os.path.realpath(f"{DEFAULT_DATA_DIR}/envs"):
        return None
    if not (drives.is_on_our_drive(data) or outlasts_a_reboot(data)):
        drives.notes.append(f"The environment stays in {folder}: by /etc/fstab, {data} would not outlast a reboot.")
        return None
    destination = os.path.join(data, "envs", os.path.basename(path))
    return Move(destination, bytes_under(path) - bytes_under(unfinished_copy(destination)))


def _venv(
    environment: Environment, storage: str, exists: bool, move: Optional[Move], account: Account, units: List[str]
) -> Venv:
    owner = os.stat(environment.site_packages).st_uid if exists else account.uid
    needs_repair, packages = exists and _needs_repair(environment), _packages(environment)
    present = environment.distributions()
    with environment.owner.acting():
        for_gpu = [found for name, found in present.items() if sharing_a_folder_with(name) and not is_stand_in(found)]
        settings = read_text(os.path.join(environment.folder, "pyvenv.cfg")) or ""
    return Venv(
        path=environment.path,
        storage=storage,
        exists=exists,
        move=move,
        owner=account.name if owner == account.uid else user_name(owner),
        site_packages=environment.site_packages,
        state=environment.state,
        packages=packages,
        pip=_pip_version(environment),
        libraries=unpacked_libraries(environment),
        torch_identity=environment.torch_identity(is_intact="torch" in packages and packages["torch"].intact),
        torch_cuda=environment.torch_cuda(),
        restore_points=describe_points(environment),
        needs_repair=needs_repair,
        in_use=programs_using(environment, units),
        sees_system=not re.search(r"(?im)^include-system-site-packages\s*=\s*false", settings),
        gpu_versions={found.name: found.version or "0" for found in for_gpu},
        leading_to_gpu=leading_to(sharing_a_folder_with, {k: each for k, each in present.items() if k not in PAIR}),
    )


def _survey(facts: Facts, asked: Asked) -> Survey:
    l4t, is_image = facts["l4t"], facts["is_image"]
    if is_image and not os.path.exists("/proc/self"):
        raise Refusal("This is a chroot without /proc. Mount that in it with 'mount -t proc proc', and run again.")
    asked = asked._replace(nvme=asked.nvme._replace(device=None), units=[]) if is_image else asked
    account, drives = Account(asked.user), Storage(*asked.nvme)
    path = _absolute(asked.venv, account)
    data = _absolute(asked.data_dir, account) if asked.data_dir else drives.default_data_dir()
    for place in (path, data):
        drives.refuse_unmounted(place)
    drives.refuse_unsafe_places(path, data, account)
    is_lost_with_its_drive = drives.is_on_our_drive(path) and not os.path.exists(path)
    storage = storage_for(path, data)
    if not (os.path.lexists(path) or drives.is_awaited(storage)):
        refuse_unsafe_environment(storage, account)
    exists = not is_lost_with_its_drive and _is_finished_environment(path, storage)
    python = _python(path, storage, exists, asked.python, account)
    environment = Environment(path, python.version, storage)
    move = _move(environment, data, bool(asked.data_dir), drives) if exists else None
    venv = _venv(environment, storage, exists, move, account, asked.units)
    toolkits, recipe = find_toolkits(Root(), []), venv.state.get("recipe")
    if recipe and "torch" in venv.packages and "cuda" not in recipe:
        recipe["cuda"] = _cuda_in_use(environment, venv.packages, [found.version for found in toolkits], l4t)
    staging, builds = os.path.join(data, "staging", environment.name), os.path.join(data, "builds")
    places = {"staging": staging, "builds": builds, "storage": move.to if move else storage}
    places.update(
        docker=asked.docker_dir or os.path.join(data, "docker"),
        apt_cache="/var/cache/apt/archives",
        system="/usr/local",
    )
    swap_path = asked.swap_path or drives.default_swap_path(data, bool(asked.data_dir))
    return Survey(
        user=asked.user,
        data_dir=data,
        staging=staging,
        staged_bytes=bytes_under(staging),
        python=python,
        markers=python_view(python.executable, account)["markers"],
        venv=venv,
        toolkits={
            found.version: FoundToolkit(found.nvcc, bool(found.compat_folder), _library_names(found.library_folder))
            for found in toolkits
        },
        tools=describe_tools(),
        builds=describe_builds(builds),
        magmas=installed_magmas(data),
        is_ubuntu_20_04='VERSION_ID="20.04"' in (read_text("/etc/os-release") or ""),
        system_has_venv=_system_has_venv(python, account) if asked.wants_jtop else True,
        room={name: drives.room_at(place) for name, place in places.items()},
        storage=drives.summary(_absolute(swap_path, account), asked.has_swap, is_image),
        system_versions=system_versions(account) if asked.needs_system_versions else {},
        unknown_units=unknown_units(asked.units),
    )


def survey(asked: Asked) -> Sight:
    facts = detect(soc=asked.soc)
    try:
        return Sight({"jetson": facts}, _survey(facts, asked) if facts["is_jetson"] else None, None)
    except Refusal as refusal:
        return Sight({"jetson": facts}, None, str(refusal))
