"""The files that make an environment work: in a shell, in a service, in Jupyter and with no variables at all."""

import json
import os
import pkgutil
from typing import List, Optional

from . import _startup
from ._changes import Changes
from ._cuda_setup import chosen_toolkit
from ._distributions import PAIR
from ._guard import as_one_word, constraints_file, declare_opencv, guard_pair
from ._libraries import library_folder, real_libraries, remove_others
from ._shell import Variables, cuda_variables, environment_file, service_values, shell_script, write_profile
from ._torch_target import Target

KERNELS = "/usr/local/share/jupyter/kernels"
STARTUP_MODULE = "_edgeml_jetson"
# Read now: Ansible's archive of this code is out of reach while acting as the user.
_STARTUP_SOURCE = (pkgutil.get_data(_startup.__name__, "_startup.py") or b"").decode()


def _write_startup(target: Target, compat: Optional[str], libraries: List[str], changes: Changes) -> None:
    options = {
        "hide_user_site": target.owned,
        "openblas_core": target.plan["openblas_core"],
        "driver": real_libraries(compat) if compat else [],
        "libraries": [path for folder in libraries for path in real_libraries(folder)],
        "cv2_folder": target.opencv.folder if target.opencv else None,
    }
    call = "".join(f"    {name}={value!a},\n" for name, value in options.items())
    stem = os.path.join(target.environment.site_packages, STARTUP_MODULE)
    if target.plan["borrows"]:  # That environment's own start-up file then runs.
        changes.write(f"{stem}.pth", f"import site; site.addsitedir({target.plan['borrows']!a})\n")
        return
    changes.write(f"{stem}.py", f"{_STARTUP_SOURCE}\n\nstart(\n{call})\n")
    changes.write(f"{stem}.pth", f"import {STARTUP_MODULE}\n")


def _kernel(target: Target, variables: Variables) -> str:
    kernel = {
        "argv": [target.environment.python, "-m", "ipykernel_launcher", "-f", "{connection_file}"],
        "display_name": f"PyTorch ({target.environment.path})",
        "language": "python",
        "env": service_values(variables),
    }
    return json.dumps(kernel, indent=2, sort_keys=True) + "\n"


def write_settings(target: Target, changes: Changes) -> None:
    plan, environment = target.plan, target.environment
    toolkit = chosen_toolkit(plan["cuda"]["version"], changes.check_mode)
    compat = toolkit.compat_folder if toolkit and plan["cuda"]["compat"] else None
    hashes = [library["sha256"] for library in plan["recipe"]["libraries"]]
    libraries = [library_folder(environment, sha256) for sha256 in hashes if sha256]

    values = {"UV_CONSTRAINT": as_one_word(constraints_file(environment))}
    if plan["openblas_core"]:
        values["OPENBLAS_CORETYPE"] = plan["openblas_core"]
    for_shell = Variables(values, {"PATH": [os.path.dirname(environment.python)]})
    private = Variables({}, {"LD_LIBRARY_PATH": [folder for folder in (compat, *libraries) if folder]})
    for_service = for_shell.ahead_of(private).ahead_of(cuda_variables(toolkit, plan["capability"]))

    with target.account.acting():
        _write_startup(target, compat, libraries, changes)
        remove_others(environment, libraries, changes)
        guard_pair(environment, target.constraints(), [name for name in target.own_versions() if name in PAIR], changes)
        declare_opencv(environment, target.opencv.version if target.opencv else None, changes)
        changes.write(os.path.join(environment.own_folder, "service.env"), environment_file(for_service))
    activation = shell_script(for_shell, only_user=target.account.name) if target.activates else None
    write_profile(f"venv-{environment.name}", activation, changes)
    kernel_file = f"{KERNELS}/jetson-{environment.name.lower()}/kernel.json"
    changes.write(kernel_file, _kernel(target, for_service) if plan["jupyter"] else None)
