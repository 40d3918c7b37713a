"""Which of the packages that we installed nothing needs any more."""

import re
from typing import Iterable, List, Mapping, Optional, Set, Tuple

from .._formats.distributions import PAIR, Distribution, canonical, requirement_name
from .._model.gpu_packages import sharing_a_folder_with
from .stand_ins import is_stand_in
from .target import Target


def needed_with_extras(roots: Iterable[str], packages: Mapping[str, Distribution], no_deps: Iterable[str]) -> Set[str]:
    """Markers other than the extra are taken to hold, so it errs towards keeping."""
    seen: Set[Tuple[str, Optional[str]]] = set()
    queue = list(roots)
    for line in queue:
        name, named = requirement_name(line), re.match(r"[^\[;@]*\[([^\]]*)\]", line)
        for extra in [None, *(canonical(each.strip()) for each in (named.group(1).split(",") if named else []))]:
            if (name, extra) not in seen and name in packages and name not in no_deps:
                for need in packages[name].declared:
                    extras = list(map(canonical, re.findall(r"""\bextra\s*==\s*["']([^"']*)""", need)))
                    queue += [need] if (extra in extras if extra else not extras) else []
            seen.add((name, extra))
        family = sharing_a_folder_with(name)  # Any of its names is served by the build that is there.
        queue += [other for other in (family.names if family else []) if other in packages and other not in queue]
    return {name for name, _ in seen}


def unneeded(target: Target, coming: Mapping[str, Distribution]) -> List[str]:
    """coming are the wheels that are about to be installed."""
    if not target.plan.application.prunes:
        return []
    environment, present = target.environment, target.environment.distributions()
    installed = environment.state["installed"]
    ours = {
        name for name, record in installed.items() if name in present and record["version"] == present[name].version
    }
    ours -= {name for name in ours if installed[name].get("was_users")}
    ours |= {name for name in environment.state["packages"] if environment.is_intact(present.get(name))} - set(PAIR)
    # pip does not note with which extras the user's own were installed.
    others = (present[name] for name in set(present) - ours - set(coming))
    users = [line for found in others if not is_stand_in(found) for line in [found.name, *found.declared]]
    roots = ["pip", *target.own_versions(), *target.asked()["requirements"], *users]
    return sorted(ours - needed_with_extras(roots, {**present, **coming}, target.plan.application.no_deps))
