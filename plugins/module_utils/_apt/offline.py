"""The steps of an apt install from a bundle. Between them the controller sends the packages."""

import os
import re
from typing import Dict, List, NamedTuple, Optional

from .._base.changes import Changes, read_text
from .._base.errors import Refusal
from .._base.hashes import file_sha256
from .._base.root import Root
from .._facts.dpkg import package_versions
from .._facts.l4t import packaged_l4t, parse_release_file
from .._model.places import Need
from .._model.plan import AptWish
from .commands import run
from .converge import AptResult, result_of, tidy
from .install import ensure_packages, outstanding
from .views import INBOX


def platform() -> str:
    """What boards must share for one's packages to suit another."""
    system = re.findall(r'^(?:ID|VERSION_ID)="?([^"\n]*)', read_text("/etc/os-release") or "", re.MULTILINE)
    architecture = run("dpkg", "--print-architecture").output.strip()
    l4t = packaged_l4t(package_versions(Root())) or parse_release_file(Root().text("/etc/nv_tegra_release")).l4t
    return f"L4T {l4t} on {' '.join(sorted(system, reverse=True))} {architecture}"


class Answer(NamedTuple):
    result: AptResult
    unpacks: List[str]  # As name=version.
    need: Optional[Need]  # Where to send them, but not in check mode.
    cautions: List[str]  # The controller shows them, with the board's name.


def _ensure(wish: AptWish, index_file: str, changes: Changes) -> Answer:
    ensured = ensure_packages(wish, changes, read_text(index_file) or "")
    cautions, changes.warnings = changes.warnings, []
    return Answer(result_of(ensured), ensured.get("unpacks", []), None, cautions)


def _arrived() -> Dict[str, str]:
    return {name: file_sha256(os.path.join(INBOX, name)) for name in os.listdir(INBOX)}


def ask(changes: Changes, wish: AptWish) -> Optional[str]:
    """The board's platform. None where nothing is lacking, and then this is the only step."""
    if outstanding(wish.names, wish.optional):
        return platform()
    tidy(wish, changes)
    return None


def predict(changes: Changes, wish: AptWish, index_file: str) -> Answer:
    predicted = _ensure(wish, index_file, changes if changes.check_mode else Changes(check_mode=True))
    if changes.check_mode:
        tidy(wish, changes)
        return predicted
    sender = os.stat(index_file)
    os.makedirs(INBOX, exist_ok=True)
    os.chown(INBOX, sender.st_uid, sender.st_gid)
    return predicted._replace(need=Need([], INBOX, _arrived()))


def install(changes: Changes, wish: AptWish, index_file: str, sent: List[str]) -> Answer:
    """sent has the packages' hashes."""
    for name, sha256 in _arrived().items():
        if name != f"{sha256}.deb":
            os.unlink(os.path.join(INBOX, name))
            if name[: -len(".deb")] in sent:
                raise Refusal("An apt package was damaged in the bundle or on its way to the board. Run again.")
        else:
            os.chmod(os.path.join(INBOX, name), 0o644)  # apt reads it as a user of its own.
    installed = _ensure(wish, index_file, changes)
    tidy(wish, changes)
    return installed
