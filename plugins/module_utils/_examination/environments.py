"""Every Python environment on a board, with its packages. No interpreter is run for this."""

import contextlib
import glob
import os
from typing import Dict, List, Optional

from .._base.typed import TypedDict
from .._environment.local_fact import listed_environments
from .._environment.record import all_records
from .._formats.distributions import installed
from .._install.stand_ins import is_stand_in
from .._process.account import Account
from .subject import other_environments


class FoundEnvironment(TypedDict):
    path: str
    python: str
    is_managed: bool  # The collection has set it up.
    packages: Optional[Dict[str, Optional[str]]]  # None where this user may not read them.


def environments_of(user: str, named: List[str]) -> List[FoundEnvironment]:
    """Ours, those that are named, and those in the usual places."""
    account = Account(user)
    ours = [*(record["path"] for record in all_records()), *(listed_environments() or {})]
    found: Dict[str, FoundEnvironment] = {}
    with account.acting():
        patterns = (f"{glob.escape(account.expand(path))}/lib/python3*/site-packages" for path in [*ours, *named])
        for folder in [*(each for pattern in patterns for each in glob.glob(pattern)), *other_environments(account)]:
            library = os.path.dirname(folder)
            path = os.path.dirname(os.path.dirname(library))
            if os.path.realpath(folder) in found or not os.path.lexists(os.path.join(path, "bin", "python")):
                continue
            entry: FoundEnvironment = {
                "path": path,
                "python": os.path.basename(library)[len("python") :],
                "is_managed": path in ours,
                "packages": None,
            }
            with contextlib.suppress(OSError):
                entry["packages"] = {
                    name: each.version for name, each in installed(folder).items() if not is_stand_in(each)
                }
            found[os.path.realpath(folder)] = entry
    return list(found.values())
