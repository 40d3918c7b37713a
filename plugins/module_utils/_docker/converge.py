"""Brings Docker to its plan, apart from the images."""

import os
from typing import List, Optional, Tuple

from .._base.changes import RECORD, Changes, read_text, write_atomically
from .._base.errors import Refusal
from .._base.guarded_paths import make_link
from .._base.root import Root
from .._facts.docker import DAEMON_FILE, RUNTIME, USUAL_ROOT, Config, has_program, named_root, runtime_path
from .._model.system import Docker
from .._system import ledger
from .._system.groups import join
from .._system.staging import Staging
from .._system.units import Unit
from . import daemon, journal
from .config import read_config, store_folder, with_runtime, write_config
from .faults import faults_of, risks_of
from .guard import refuse_missing_drive, stale_links, write_guard
from .images import lacking_images
from .kernel import CURES, raw_table_problem
from .move import move, settle_earlier_move
from .placement import Placement, decide, places_of

_NVIDIAS_INSTALLER = Unit("nv-install-docker.service")
_KEYS_OF_FLAGS = {"--add-runtime": "runtimes", "--default-runtime": "default-runtime", "--config-file": "its settings"}


def _refuse_other_managers() -> None:
    if _NVIDIAS_INSTALLER.property("SubState") in ("start", "start-pre", "running", "auto-restart"):
        raise Refusal(f"NVIDIA's {_NVIDIAS_INSTALLER.name} is replacing Docker just now. Run again once it has ended.")
    if has_program(Root(), "dockerd"):
        if daemon.SERVICE.property("LoadState") != "loaded":
            raise Refusal(
                "Docker is installed, but docker.service is masked or missing. Unmask or add it, and run again."
            )
    elif os.path.lexists("/snap/bin/docker"):
        raise Refusal("This board's Docker is a snap, which has settings of its own. Leave jetson_docker_enabled off.")
    for flag in sorted(daemon.flags() & set(_KEYS_OF_FLAGS)):
        raise Refusal(
            f"Docker is started with {flag}, so it would not take {_KEYS_OF_FLAGS[flag]} from {DAEMON_FILE}. Take that "
            "option out ('systemctl cat docker' shows where it is), restart Docker, and run again."
        )


def _vetted() -> Tuple[Config, Optional[daemon.Info]]:
    _refuse_other_managers()
    config = read_config()
    for folder in (named_root(config) or USUAL_ROOT, store_folder()):
        refuse_missing_drive(folder)
    info = daemon.info()
    for fault in faults_of(config, info):
        raise Refusal(f"{fault} Then run again.")
    return config, info


def foresee(wanted: Docker, user: str) -> Optional[Placement]:
    """None where only root can tell, or where a move that was cut off comes first."""
    if journal.is_open():
        return None
    config, info = _vetted()
    return decide(wanted, config, info, user) if os.geteuid() == 0 else None


def _has_runtime(info: Optional[daemon.Info], config: Config) -> bool:
    return info is not None and info.default_runtime == RUNTIME and info.runtime_paths in ([], [runtime_path(config)])


def _takes_it(config: Config, is_running: bool) -> bool:
    is_told = daemon.try_reloading() if is_running else daemon.try_starting()
    return is_told and daemon.comes_to(lambda info: _has_runtime(info, config))


def _put_back(text: Optional[str], was_running: bool) -> None:
    if text is not None:
        write_atomically(DAEMON_FILE, text)
    elif os.path.exists(DAEMON_FILE):
        os.unlink(DAEMON_FILE)
    if was_running and not daemon.SERVICE.is_active():
        daemon.try_starting()


def _register_runtime(old: Config, info: Optional[daemon.Info], changes: Changes) -> None:
    """A reload is enough for it, and stops no container."""
    text, new = read_text(DAEMON_FILE), with_runtime(old)
    if old != new and not changes.check_mode:
        ledger.note(DAEMON_FILE, was={"text": text, "config": old})
    if not write_config(old, new, changes) and _has_runtime(info, new):
        return
    states = ("Docker's runtime", RUNTIME, info.default_runtime) if info else ("Docker", "running", "not running")
    if changes.begin("reload Docker" if info else "start Docker", *states) and not _takes_it(new, bool(info)):
        said = daemon.SERVICE.last_words()
        _put_back(text, bool(info))
        raise Refusal(
            f"Docker did not {'take' if info else 'start with'} the new {DAEMON_FILE}, so the old one is back. "
            f"It said:\n{said}\nPut that right and run again."
        )


def _cautions(config: Config, info: Optional[daemon.Info]) -> List[str]:
    is_spared = info is None or info.skips_raw_table or config.get("iptables") is False
    problem = raw_table_problem(info.version) if info and not is_spared else None
    return [f"{problem} {CURES}"] if problem else []


def is_at_rest(changes: Changes) -> bool:
    """Settles a move that was cut off. Check mode cannot see what follows that."""
    if not journal.is_open():
        return True
    if changes.begin(
        "finish or undo a move of Docker's data that was cut off", "a move of Docker's data", "finished", "cut off"
    ):
        settle_earlier_move()
    return not changes.check_mode


def converge_docker(wanted: Docker, user: str, changes: Changes) -> bool:
    """Returns whether the user has just been given access."""
    if not is_at_rest(changes):
        return False
    config, info = _vetted()
    placement = decide(wanted, config, info, user)
    write_guard(*places_of(config, info), changes)
    _register_runtime(config, info, changes)
    daemon.SERVICE.enable(changes)
    if info is None and not changes.check_mode:  # Only a daemon that runs tells its store and its containers.
        config, info = _vetted()
        placement = decide(wanted, config, info, user)
        write_guard(*places_of(config, info), changes)
    target = os.path.realpath(wanted.data_dir)
    if placement.parts and changes.begin(
        f"move Docker's data to {target}", "Docker's data", target, placement.parts[0].source
    ):
        move(placement.parts, places_of(config, info))
    if not placement.parts:
        changes.warnings += risks_of(places_of(config, info))
    for link, folder in stale_links(places_of(config, info).root).items():
        if changes.begin(f"point {link} at {folder}", link, folder, os.readlink(link)):
            make_link(folder, link)
    changes.warnings += [*placement.cautions, *_cautions(config, info)]
    is_stale = os.path.exists(wanted.staging) and not lacking_images(wanted.images)
    if is_stale and changes.begin_removal(wanted.staging, RECORD):
        Staging(wanted.staging).close()
    return join(user, daemon.GROUP, changes)
