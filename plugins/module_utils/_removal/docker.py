"""Takes back Docker's runtime and access. Its data stays where it is, with the settings that lead there."""

import os
from typing import Optional

from .._base.changes import Changes, read_text, write_atomically
from .._base.errors import Refusal
from .._docker import daemon
from .._docker.config import CONTAINERD_FILE, USUAL_STORE, config_text, named_store, read_config, write_config
from .._docker.converge import is_at_rest
from .._docker.guard import guarded_mounts, refuse_missing_drive
from .._docker.placement import places_of
from .._facts.docker import DAEMON_FILE, RUNTIME, USUAL_ROOT, Config, named_root
from .._model.removal import Removal
from .._system import ledger
from .._system.groups import remove_members
from .._system.systemd import drop_in_path, reload_units, write_drop_in
from .sweeping import some_of

_DEFAULT, _DOCKERS_OWN = "default-runtime", "runc"


def _without_runtime(now: Config, before: Config, keeps_entry: bool) -> Config:
    """What the owner has changed since stays."""
    new = dict(now)
    if now.get(_DEFAULT) in (RUNTIME, before.get(_DEFAULT, _DOCKERS_OWN)):
        del new[_DEFAULT]
        new.update({key: before[key] for key in [_DEFAULT] if key in before})
    if not (keeps_entry or RUNTIME in (before.get("runtimes") or {})) and RUNTIME in (now.get("runtimes") or {}):
        new["runtimes"] = {name: each for name, each in now["runtimes"].items() if name != RUNTIME}
        if not (new["runtimes"] or "runtimes" in before):
            del new["runtimes"]
    return new


def _reload_with(default: str, now: Config) -> None:
    """A daemon that runs keeps its default unless it is told another by name."""
    text = read_text(DAEMON_FILE) or ""
    write_atomically(DAEMON_FILE, config_text({**now, _DEFAULT: default}))
    if not (
        daemon.try_reloading() and daemon.comes_to(lambda info: info is not None and info.default_runtime == default)
    ):
        said = daemon.SERVICE.last_words()
        write_atomically(DAEMON_FILE, text)
        raise Refusal(
            f"Docker did not go back to the runtime {default}. It said:\n{said}\nPut that right and run again."
        )


def _restore_runtime(text: Optional[str], before: Config, changes: Changes) -> None:
    now, info = read_config(), daemon.info()
    refuse_missing_drive(named_root(now) or USUAL_ROOT)
    containers = daemon.made_for(RUNTIME, places_of(now, info).root)
    new = _without_runtime(now, before, keeps_entry=bool(containers))
    if containers and RUNTIME not in (before.get("runtimes") or {}):
        changes.left[DAEMON_FILE] = f"it keeps the runtime {RUNTIME}, which the containers {some_of(containers)} need"
    default = new.get(_DEFAULT, _DOCKERS_OWN)
    if info and info.default_runtime == RUNTIME != default and changes.begin(f"make {default} Docker's runtime again"):
        _reload_with(default, now)
        now = read_config()
    if new == now:
        return
    if new == before and text is None:
        changes.put(DAEMON_FILE, None, config_text(now), "")
    else:
        write_config(now, new, changes, text if new == before and (text or "").lstrip().startswith("{") else None)


def remove_docker(_: Removal, changes: Changes) -> None:
    was_ours = os.path.exists(drop_in_path(daemon.SERVICE.name))
    if not is_at_rest(changes):
        return
    entry = ledger.recall(DAEMON_FILE)
    if entry:
        _restore_runtime(entry.was["text"], entry.was["config"], changes)
        ledger.forget(DAEMON_FILE, changes)
    daemon.SERVICE.disable_again(changes)
    remove_members(daemon.GROUP, changes)
    if not was_ours:
        return
    config, units = read_config(), (daemon.CONTAINERD.name, daemon.SERVICE.name)
    for folder in set(places_of(config, daemon.info())):
        changes.left[folder] = "it is Docker's data, with the images"
    settings = [DAEMON_FILE] * bool(named_root(config)) + [CONTAINERD_FILE] * bool(named_store())
    for path in [*settings, *filter(os.path.islink, (USUAL_ROOT, USUAL_STORE))]:
        changes.left.setdefault(path, "it leads Docker to its data")
    if guarded_mounts():
        changes.left.update(dict.fromkeys(map(drop_in_path, units), "it keeps Docker from starting without its drive"))
        return
    for unit in units:
        write_drop_in(unit, None, changes)
    if not changes.check_mode:
        reload_units()
