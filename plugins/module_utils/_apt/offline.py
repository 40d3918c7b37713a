"""The steps of an apt install from a bundle. Between them the controller sends the packages."""

import os
import re
from typing import Any, Dict

from .._base.changes import Changes, read_text
from .._base.errors import Refusal
from .._base.hashes import file_sha256
from .._base.root import Root
from .._facts.dpkg import package_versions
from .._facts.l4t import packaged_l4t, parse_release_file
from .hold import converge_holds
from .install import INBOX, clear_inbox, ensure_packages, outstanding, run


def platform() -> str:
    """What boards must share for one's packages to suit another."""
    system = re.findall(r'^(?:ID|VERSION_ID)="?([^"\n]*)', read_text("/etc/os-release") or "", re.MULTILINE)
    architecture = run("dpkg", "--print-architecture").output.strip()
    l4t = packaged_l4t(package_versions(Root())) or parse_release_file(Root().text("/etc/nv_tegra_release")).l4t
    return f"L4T {l4t} on {' '.join(sorted(system, reverse=True))} {architecture}"


def _finish(params: Dict[str, Any], changes: Changes) -> None:
    clear_inbox(changes)
    converge_holds(params["hold_l4t"], params["lock_timeout"], changes)


def _ensure(params: Dict[str, Any], changes: Changes) -> Dict[str, Any]:
    index = read_text(params["index_file"]) or ""
    result = ensure_packages(params["names"], params["optional"], params["lock_timeout"], changes, index)
    result["cautions"], changes.warnings = changes.warnings, []  # The action shows them.
    return result


def _arrived() -> Dict[str, str]:
    return {name: file_sha256(os.path.join(INBOX, name)) for name in os.listdir(INBOX)}


def ask(params: Dict[str, Any], changes: Changes) -> Dict[str, Any]:
    """Where nothing is lacking, this is the only step."""
    if outstanding(params["names"], params["optional"]):
        return {"platform": platform()}
    _finish(params, changes)
    return {"packages": [], "download_bytes": 0, "installed_bytes": 0}


def predict(params: Dict[str, Any], changes: Changes) -> Dict[str, Any]:
    if changes.check_mode:
        predicted = _ensure(params, changes)
        _finish(params, changes)
        return predicted
    predicted = _ensure(params, Changes(check_mode=True))
    sender = os.stat(params["index_file"])
    os.makedirs(INBOX, exist_ok=True)
    os.chown(INBOX, sender.st_uid, sender.st_gid)
    return {"unpacks": predicted["unpacks"], "inbox": INBOX, "staged": _arrived()}


def install(params: Dict[str, Any], changes: Changes) -> Dict[str, Any]:
    for name, sha256 in _arrived().items():
        if name != f"{sha256}.deb":
            os.unlink(os.path.join(INBOX, name))
            if name[: -len(".deb")] in params["sent"]:
                raise Refusal("An apt package was damaged in the bundle or on its way to the board. Run again.")
        else:
            os.chmod(os.path.join(INBOX, name), 0o644)  # apt reads it as a user of its own.
    installed = _ensure(params, changes)
    _finish(params, changes)
    return installed
