"""Moves Docker's data. At every moment, one whole copy is what Docker would start from, or Docker cannot start."""

import contextlib
import os
from typing import List, Set

from .._base.changes import read_text, write_atomically
from .._base.errors import Refusal
from .._base.guarded_paths import make_link
from .._base.names import is_within
from .._facts.docker import DAEMON_FILE, USUAL_ROOT, named_root
from .._process.tools import run_tool
from .._system.filesystems import read_mounts, refuse_unmounted
from .._system.systemd import reload_units
from . import daemon, journal, trees
from .config import CONTAINERD_FILE, USUAL_STORE, config_text, read_config, store_folder, with_root, with_store
from .guard import drop_ins
from .journal import COPYING, SWITCHED, SWITCHING, Journal, Part
from .placement import Places


def _stop(parts: List[Part]) -> None:
    daemon.stop(with_containerd=any(part.is_store for part in parts))


def _refuse_if_in_use(part: Part) -> None:
    """With live-restore, or under another user of containerd, a container outlives the daemon."""
    for mount in read_mounts():
        if is_within(mount.target, part.source) or f"{part.source}/" in ",".join(mount.options):
            raise Refusal(f"{part.source} is still in use, by the mount {mount.target}. End that, and run again.")


def _copy(parts: List[Part]) -> List[str]:
    """Returns the marks of what was copied."""
    for part in parts:
        _refuse_if_in_use(part)
    marks = [trees.mark_of(part.source) for part in parts]
    for part in parts:
        trees.copy(part.source, part.target)
        trees.require_same(part.source, part.target)
    return marks


def _switch(parts: List[Part], after: Places) -> None:
    """Docker 20.10 keeps the old path of each named volume, so a link stays there."""
    for part in reversed(parts):  # A store may lie in the root.
        os.rename(part.source, part.aside)
        os.symlink(part.target, part.source)
        if part.is_store:
            write_atomically(CONTAINERD_FILE, with_store(read_text(CONTAINERD_FILE), part.target))
        else:
            write_atomically(DAEMON_FILE, config_text(with_root(read_config(), part.target)))
    for path, text in drop_ins(*after).items():
        write_atomically(path, text)
    reload_units()


def _switch_back(record: Journal) -> None:
    _stop(record.parts)
    for part in (part for part in record.parts if os.path.isdir(part.aside)):
        if os.path.islink(part.source):
            os.unlink(part.source)
        os.rename(part.aside, part.source)
    for path, text in record.files.items():
        if text is not None:
            write_atomically(path, text)
        elif os.path.exists(path):
            os.unlink(path)
    reload_units()


def _abandon(stage: str, record: Journal) -> None:
    if stage == SWITCHING:
        _switch_back(record)
        journal.advance(SWITCHING, COPYING)
    in_use = (os.path.realpath(named_root(read_config()) or USUAL_ROOT), store_folder())
    for part in reversed(record.parts):
        # Since the cut, the owner may have pointed Docker at the copy, or removed the original.
        if part.target not in in_use and os.path.isdir(part.source) and not os.path.islink(part.source):
            trees.empty(part.target)
            with contextlib.suppress(OSError):
                os.rmdir(part.target)
    journal.close()


def _retire(parts: List[Part]) -> None:
    for link in filter(os.path.islink, (USUAL_ROOT, USUAL_STORE)):  # No longer by way of an earlier drive.
        if os.path.realpath(link) in [part.target for part in parts] and os.readlink(link) != os.path.realpath(link):
            make_link(os.path.realpath(link), link)
    run_tool("rm", "--recursive", "--force", "--one-file-system", *(part.aside for part in parts))
    journal.close()


def _require_comeback(root: str, before: Set[str]) -> None:
    if not daemon.try_starting():
        raise Refusal(f"Docker does not start from {root}:\n{daemon.SERVICE.last_words()}")
    info, lost = daemon.info(), sorted(before - daemon.belongings())
    if not info or info.root != root or lost:
        raise Refusal(
            f"Docker started, but not with all of its data in {root}. It lacks: {', '.join(lost[:3]) or 'that folder'}."
        )


def _places_after(parts: List[Part], now: Places) -> Places:
    moved = {part.source: part.target for part in parts}
    return Places(moved.get(now.root, now.root), moved.get(now.store, now.store))


def move(parts: List[Part], now: Places) -> None:
    record = Journal(parts, {path: read_text(path) for path in (DAEMON_FILE, CONTAINERD_FILE, *drop_ins(*now))})
    before, after, stage = daemon.belongings(), _places_after(parts, now), COPYING
    reload_units()  # The guard must be in force.
    journal.begin(record)
    try:
        _stop(parts)
        marks = _copy(parts)
        if daemon.SERVICE.is_active():
            raise Refusal("Something started Docker during the copy. Stop whatever does that, and run again.")
        journal.advance(COPYING, SWITCHING)
        stage = SWITCHING
        _stop(parts)
        if marks != [trees.mark_of(part.source) for part in parts]:
            raise Refusal("Something changed Docker's data during the copy. Stop whatever does that, and run again.")
        _switch(parts, after)
        journal.advance(SWITCHING, SWITCHED)
        stage = SWITCHED
        _require_comeback(after.root, before)
    except (Refusal, OSError) as failure:
        if stage == SWITCHED:
            journal.advance(SWITCHED, SWITCHING)
        _abandon(COPYING if stage == COPYING else SWITCHING, record)
        state = "runs from there" if daemon.try_starting() else "does not start; see 'sudo journalctl -u docker'"
        raise Refusal(
            f"{failure}\nThe data and the settings are as they were, in {now.root}, and Docker {state}."
        ) from None
    _retire(parts)


def settle_earlier_move() -> None:
    """One that was cut off is taken back, unless Docker may have run from the new place."""
    found = journal.read_journal()
    if found is None:
        journal.close()
        return
    stage, record = found
    for part in record.parts:
        refuse_unmounted(part.target)
    if stage != SWITCHED:
        _abandon(stage, record)
        return
    daemon.start()
    info, roots = daemon.info(), [part.target for part in record.parts if not part.is_store]
    is_moved = all(
        os.path.realpath(part.source) == part.target and trees.names_in(part.target) for part in record.parts
    )
    if info and is_moved and roots in ([], [info.root]):
        _retire(record.parts)
    else:  # The owner has arranged things since, and may need the old copy.
        journal.close()
