"""The files that make an environment work: in a shell, in a service, in Jupyter and with no variables at all."""

import json
import os
import pkgutil
import re
from typing import Dict, Iterable, List, Optional, Sequence, Tuple

from .._base.changes import CODE, RECORD, Changes, read_text
from .._environment import startup
from .._environment.guard import as_one_word, constraints_file, guard
from .._environment.libraries import real_libraries, remove_others
from .._environment.state import STARTUP_MODULE
from .._environment.venv import Environment
from .._formats.distributions import PAIR, import_name, requirement_name
from .._system.cuda import chosen_toolkit
from .._system.shell import Variables, cuda_variables, environment_file, service_values, write_activation
from .stand_ins import declare
from .target import Target

KERNELS = "/usr/local/share/jupyter/kernels"
# Read now: Ansible's archive of this code is out of reach while acting as the user.
_STARTUP_SOURCE = (pkgutil.get_data(startup.__name__, "startup.py") or b"").decode()


def _guarded(environment: Environment, names: Iterable[str]) -> Dict[str, Tuple[str, str, int]]:
    """What the start-up file needs to notice that one of the plan's packages was replaced, by module."""
    present, guarded = environment.distributions(), {}
    for name in (name for name in names if name in present):
        record = os.path.join(os.path.basename(present[name].folder), "RECORD")
        checksum = startup.checksum(os.path.join(environment.site_packages, record))
        if checksum is not None:
            is_own_name = os.path.isdir(os.path.join(environment.site_packages, name))
            module = name if is_own_name else import_name(present[name]) or name
            guarded[module] = (str(present[name].version), record, checksum)
    return guarded


def guard_extensions_anew(environment: Environment, former: Sequence[str], changes: Changes) -> None:
    """Going back brings the guard of its day. Extensions may have been listed or given up since."""
    listed, present = environment.state.get("extensions", []), environment.distributions()
    if set(listed) == set(former):
        return
    ours = [name for name in (*PAIR, *listed) if environment.is_intact(present.get(name))]
    ours += [name for name in environment.state["kept"] if name in present and name not in ours]
    path = os.path.join(environment.site_packages, f"{STARTUP_MODULE}.py")
    with environment.owner.acting():
        lines = re.findall(r"(?m)^\w.*", read_text(constraints_file(environment)) or "")
        lines = [line for line in lines if not ("==" in line and requirement_name(line) in (*former, *listed))]
        pins = [f"{name}=={present[name].version}" for name in ours if name in listed]
        guard(environment, [*lines, *pins], ours, changes)
        call = f"    guarded={_guarded(environment, ours)!a},"
        text = read_text(path)
        if text:
            changes.write(path, re.sub(r"(?m)^    guarded=.*$", lambda _: call, text), kind=CODE)


def _write_startup(target: Target, compat: Optional[str], libraries: List[str], changes: Changes, kind: str) -> None:
    options = {
        "hide_user_site": target.owned,
        "openblas_core": target.plan.options.openblas_core,
        "driver": real_libraries(compat) if compat else [],
        "libraries": [path for folder in libraries for path in real_libraries(folder)],
        "cv2_folder": target.opencv.folder if target.opencv else None,
        "guarded": _guarded(target.environment, target.own_versions()),
    }
    call = "".join(f"    {name}={value!a},\n" for name, value in options.items())
    stem = os.path.join(target.environment.site_packages, STARTUP_MODULE)
    if target.plan.options.borrows:  # That environment's own start-up file then runs.
        changes.write(f"{stem}.pth", f"import site; site.addsitedir({target.plan.options.borrows!a})\n", kind=kind)
        return
    defaults = "".join(f"os.environ.setdefault{pair!a}\n" for pair in target.plan.pytorch.variables.items())
    changes.write(f"{stem}.py", f"{_STARTUP_SOURCE}\n\nstart(\n{call})\n{defaults}", kind=kind)
    changes.write(f"{stem}.pth", f"import {STARTUP_MODULE}\n", kind=kind)


def kernel_file(environment_name: str) -> str:
    return f"{KERNELS}/jetson-{environment_name.lower()}/kernel.json"


def _kernel(target: Target, variables: Variables) -> str:
    kernel = {
        "argv": [target.environment.python, "-m", "ipykernel_launcher", "-f", "{connection_file}"],
        "display_name": f"PyTorch ({target.environment.path})",
        "language": "python",
        "env": service_values(variables),
    }
    return json.dumps(kernel, indent=2, sort_keys=True) + "\n"


class Settings:
    def __init__(self, target: Target, changes: Changes) -> None:
        self.target, self.changes, plan, environment = target, changes, target.plan, target.environment
        toolkit = chosen_toolkit(plan.cuda.version, changes.check_mode)
        self.compat = toolkit.compat_folder if toolkit and plan.cuda.compat else None
        self.libraries = target.library_folders()

        values = {"OPENBLAS_CORETYPE": plan.options.openblas_core} if plan.options.openblas_core else {}
        self.for_login = Variables(values, {"PATH": [os.path.dirname(environment.python)]})
        # uv has no setting for one environment, so a login does not get this: it would bind every project.
        guard = {"UV_CONSTRAINT": as_one_word(constraints_file(environment))}
        private = Variables(guard, {"LD_LIBRARY_PATH": [folder for folder in (self.compat, *self.libraries) if folder]})
        self.for_service = self.for_login.ahead_of(private).ahead_of(cuda_variables(toolkit, plan.capability))

    def write_inside(self, is_installing: bool = False) -> None:
        """The files in the environment, which a restore point can bring back.

        The start-up file names what is installed. So within an install it is a record, which cannot be foreseen.
        """
        target, environment, changes = self.target, self.target.environment, self.changes
        with target.account.acting():
            _write_startup(target, self.compat, self.libraries, changes, RECORD if is_installing else CODE)
            remove_others(environment, self.libraries, changes)
            essential = target.essentials()["constraints"]
            ours = [line for line in target.asked()["constraints"] if line in essential or line not in target.pins]
            provided = target.provided()
            pins = [f"{name}=={version}" for name, version in provided.items()]
            guard(environment, [*ours, *pins], [*target.own_versions(), *provided], changes)
            declare(environment, target.stand_ins(), changes)
            changes.write(os.path.join(environment.own_folder, "service.env"), environment_file(self.for_service))

    def write_outside(self) -> None:
        """What leads a login or Jupyter to the environment. It waits until a change has been accepted."""
        target, name = self.target, self.target.environment.name
        write_activation(name, self.for_login if target.activates else None, target.account.name, self.changes)
        kernel = _kernel(target, self.for_service) if target.plan.options.jupyter else None
        self.changes.write(kernel_file(name), kernel)
