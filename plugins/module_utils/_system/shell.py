"""One set of variables, written for shells and for systemd."""

import glob
import os
import re
import shlex
from typing import Dict, List, NamedTuple, Optional

from .._base.changes import Changes, read_text, with_block, without_block
from .._facts.toolkits import Toolkit

MANAGED = "# Written by edgeml.jetson, which overwrites any edit.\n"
PROFILE_PREFIX = "/etc/profile.d/edgeml-jetson-"
SERVICE_PATH = ("/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin")

# "ssh board command" reads no profile, only these; bash's returns early, so the block goes at the top.
# The wide pattern is for zsh, which gives up on a pattern that matches nothing.
_COMMAND_STARTUP_FILES = ("/etc/bash.bashrc", "/etc/zsh/zshenv")
_LOAD_PROFILES = f"""\
for __jetson_file in /etc/profile.d/*; do
    case $__jetson_file in {PROFILE_PREFIX}*.sh) . "$__jetson_file" ;; esac
done
unset __jetson_file
"""

_JOIN = """\
# The list $2 with $1 first, unless it is there already. Empty and repeated elements are dropped.
__jetson_join() {
    __jetson_list=
    case ":$2:" in *":$1:"*) __jetson_rest="$2:" ;; *) __jetson_rest="$1:$2:" ;; esac
    while [ -n "$__jetson_rest" ]; do
        __jetson_item=${__jetson_rest%%:*}
        __jetson_rest=${__jetson_rest#*:}
        case ":$__jetson_list::" in
            *":$__jetson_item:"*) ;;
            *) __jetson_list="${__jetson_list:+$__jetson_list:}$__jetson_item" ;;
        esac
    done
}
"""


class Variables(NamedTuple):
    values: Dict[str, str]
    paths: Dict[str, List[str]]  # Folders that go first in a search path.

    def ahead_of(self, other: "Variables") -> "Variables":
        names = {**other.paths, **self.paths}
        paths = {name: self.paths.get(name, []) + other.paths.get(name, []) for name in names}
        return Variables({**other.values, **self.values}, paths)


def cuda_variables(toolkit: Optional[Toolkit], capability: Optional[str]) -> Variables:
    values = {"TORCH_CUDA_ARCH_LIST": capability} if capability else {}
    if toolkit is None:
        return Variables(values, {})
    paths = {"PATH": [f"{toolkit.home}/bin"], "LD_LIBRARY_PATH": [toolkit.library_folder]}
    return Variables({"CUDA_HOME": toolkit.home, **values}, paths)


def _only_for(user: str) -> str:
    return f'if [ "$(id -un 2>/dev/null)" = {shlex.quote(user)} ]; then'


def shell_script(variables: Variables, only_user: Optional[str] = None) -> str:
    lines = [f"export {name}={shlex.quote(value)}" for name, value in variables.values.items()]
    for name, folders in variables.paths.items():
        for folder in reversed(folders):
            lines += [f'__jetson_join {shlex.quote(folder)} "${{{name}-}}"', f'export {name}="$__jetson_list"']
    if only_user:
        lines = [_only_for(only_user), *(f"    {n}" for n in lines), "fi"]
    lines += ["unset -f __jetson_join", "unset __jetson_list __jetson_rest __jetson_item"]
    return MANAGED + _JOIN + "\n".join(lines) + "\n"


def service_values(variables: Variables) -> Dict[str, str]:
    """systemd expands nothing, so each path is spelled out whole."""
    paths = variables.ahead_of(Variables({}, {"PATH": list(SERVICE_PATH)})).paths
    joined = {name: ":".join(dict.fromkeys(folders)) for name, folders in paths.items() if folders}
    return {**joined, **variables.values}


def environment_file(variables: Variables) -> str:
    def quoted(value: str) -> str:
        return value if re.fullmatch(r"[\w/.:+%-]*", value) else '"' + re.sub(r'(["\\$`])', r"\\\1", value) + '"'

    return MANAGED + "".join(f"{name}={quoted(value)}\n" for name, value in service_values(variables).items())


def write_profile(name: str, script: Optional[str], changes: Changes) -> None:
    changes.write(f"{PROFILE_PREFIX}{name}.sh", script)
    if script is None:
        return
    for path in filter(os.path.exists, _COMMAND_STARTUP_FILES):
        changes.edit(path, with_block(read_text(path) or "", _LOAD_PROFILES, at_top=True))


def remove_profile(path: str, changes: Changes) -> None:
    """The last one takes the lines that load them along."""
    changes.write(path, None)
    if not set(glob.glob(f"{PROFILE_PREFIX}*.sh")) - changes.gone:
        for startup in filter(os.path.exists, _COMMAND_STARTUP_FILES):
            changes.edit(startup, without_block(read_text(startup) or ""))


def activation_file(environment_name: str) -> str:
    return f"{PROFILE_PREFIX}venv-{environment_name}.sh"


def write_activation(environment_name: str, variables: Optional[Variables], user: str, changes: Changes) -> None:
    """A user has one active environment: the one that was last asked for."""
    write_profile(f"venv-{environment_name}", shell_script(variables, user) if variables else None, changes)
    for other in sorted(glob.glob(activation_file("*"))) if variables else []:
        if other != activation_file(environment_name) and _only_for(user) in (read_text(other) or ""):
            changes.write(other, None)
