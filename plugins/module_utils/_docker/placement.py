"""Where Docker's data is, and whether and whither it moves."""

import glob
import os
import re
import stat
from typing import List, NamedTuple, Optional

from .._base.errors import Refusal
from .._base.guarded_paths import is_roots_alone, refuse_planted_link
from .._base.names import is_within
from .._facts.docker import DAEMON_FILE, USUAL_ROOT, Config, named_root
from .._formats.wheel_size import megabytes
from .._model.places import Room
from .._model.system import Docker
from .._process.account import Account
from .._system.filesystems import LINUX_FILESYSTEMS, outlasts_a_reboot, read_mounts, refuse_unmounted, room_at
from . import daemon, trees
from .config import CONTAINERD_FILE, store_folder
from .journal import Part

SPARE_BYTES = 200_000_000
ROOT_FLAGS = {"--data-root", "--graph", "-g"}
_PLAIN_DRIVERS = ("overlay2", "overlayfs", "overlay", "vfs")  # Whose data is only files.
_DOCKERS_OWN = re.compile(
    r"builder|buildkit|containerd?s?|engine-id|image|network|nuke-graph-directory\.sh|overlay2?|plugins|rootfs|"
    r"runtimes(-old)?|swarm|tmp(-old)?|trust|vfs|volumes|\d+\.\d+"
)


class Places(NamedTuple):
    root: str
    store: str  # Where containerd keeps Docker's images. The root, if it keeps none.


class Placement(NamedTuple):
    parts: List[Part]
    size: int
    room: Room  # Where images lie afterwards.
    cautions: List[str]


def places_of(config: Config, info: Optional[daemon.Info]) -> Places:
    root, store = info.root if info else os.path.realpath(named_root(config) or USUAL_ROOT), store_folder()
    has_blobs = glob.glob(f"{glob.escape(store)}/io.containerd.content.v1.content/blobs/*/*")
    is_used = (info.uses_containerd_store and daemon.CONTAINERD.is_active()) if info else has_blobs
    return Places(root, store if is_used or is_within(store, root) else root)


def unused_store(places: Places) -> Optional[str]:
    """As after a new flash, where only Docker was pointed at the data on the drive."""
    store = os.path.join(places.root, trees.STORE_NAME)
    return store if store != places.store and glob.glob(f"{glob.escape(store)}/*/*") else None


def _writable_by_others(folder: str, account: Account) -> Optional[str]:
    """jetson_user may: access to Docker makes that user root already."""
    while folder != "/":
        status = os.stat(folder) if os.path.exists(folder) else None
        if status and not is_roots_alone(status):
            shared = stat.S_IWOTH | (0 if status.st_gid in (0, account.gid) else stat.S_IWGRP)
            if status.st_uid not in (0, account.uid) or status.st_mode & shared:
                return folder
        folder = os.path.dirname(folder)
    return None


def _unfit_source(part: Part, parts: List[Part]) -> Optional[str]:
    for path in set(trees.left_out_of(part.source)) - {each.source for each in parts}:
        return f"{path} is not in use, and would be lost. Move it away"
    for mount in (mount for mount in read_mounts() if mount.kind not in ("overlay", "tmpfs", "nsfs")):
        if mount.target.startswith(f"{part.source}/") and os.path.ismount(mount.target):
            return f"{mount.source} is mounted in it, at {mount.target}. Unmount that"
    if os.path.ismount(part.source):
        return f"{part.source} is a filesystem of its own. Copy it and mount the new drive there yourself"
    if os.path.lexists(part.aside):
        return f"{part.aside} is left from an earlier move. Delete it once you are sure that nothing in it is needed"
    is_shared = not part.is_store and part.source != USUAL_ROOT
    strangers = [name for name in trees.names_in(part.source) if is_shared and not _DOCKERS_OWN.fullmatch(name)]
    return f"{part.source} also holds {strangers[0]}, which is not Docker's. Move that away" if strangers else None


def _unfit_target(part: Part, room: Room, is_awaited: bool, account: Account) -> Optional[str]:
    target, another = part.target, "Set jetson_docker_data_dir to another folder"
    if is_within(target, part.source) or (is_within(part.source, target) and not part.is_store):
        return f"one of {part.source} and {target} lies in the other. {another}"
    if room.kind not in LINUX_FILESYSTEMS:
        return f"{room.mount} has the filesystem {room.kind}, and Docker needs one such as ext4. {another}"
    if is_awaited:
        return None
    if not outlasts_a_reboot(target):
        return (
            f"by /etc/fstab, {target} would not outlast a reboot. Add the drive there, or name it in jetson_nvme_device"
        )
    if trees.names_in(target) or (os.path.lexists(target) and not os.path.isdir(target)):
        key = f"root in {CONTAINERD_FILE}" if part.is_store else f'"data-root" in {DAEMON_FILE}'
        return (
            f"{target} is not empty. If it is earlier data that Docker is to use, name it as {key} and run 'sudo "
            "systemctl restart containerd docker'. Otherwise empty it"
        )
    exposed = _writable_by_others(target, account)
    return exposed and f"whoever can write to {exposed} could become root. Give it to root, with the mode 755"


def _parts(places: Places, target: str) -> List[Part]:
    parts = [] if places.root == target else [Part(False, places.root, target)]
    store = os.path.join(target, trees.STORE_NAME)
    is_there = places.store == store or (not parts and room_at(places.store).device == room_at(target).device)
    return parts if places.store == places.root or is_there else [*parts, Part(True, places.store, store)]


def _obstacle(parts: List[Part], wanted: Docker, info: Optional[daemon.Info], room: Room, user: str) -> Optional[str]:
    if info and info.driver not in _PLAIN_DRIVERS:
        return f"its storage driver is {info.driver}, whose data cannot be copied as files. Move it yourself"
    if daemon.flags() & ROOT_FLAGS:
        return f"its folder is named on the daemon's command line. Name it as data-root in {DAEMON_FILE} instead"
    if is_within(os.path.realpath(wanted.staging), os.path.realpath(wanted.data_dir)):
        return "the collection's data folder lies in it. Set jetson_docker_data_dir to a folder of Docker's own"
    for part in parts:
        unfit = _unfit_source(part, parts) or _unfit_target(part, room, bool(wanted.awaited_room), Account(user))
        if unfit:
            return unfit
    waking = [] if info else [name for part in parts for name in daemon.starting_with_docker(part.source)]
    if waking:
        return f"the containers {', '.join(waking)} start with Docker. Start it, stop them"
    running = daemon.running_containers()
    return f"that would stop the running containers {', '.join(running)}. Stop them" if running else None


def _is_owners(config: Config) -> bool:
    is_arranged = os.path.islink(USUAL_ROOT) or os.path.ismount(USUAL_ROOT)
    return bool(named_root(config) or is_arranged or daemon.flags() & ROOT_FLAGS)


def is_our_link(folder: Optional[str], config: Config) -> bool:
    return folder == USUAL_ROOT and os.path.islink(USUAL_ROOT) and named_root(config) not in (None, USUAL_ROOT)


def decide(wanted: Docker, config: Config, info: Optional[daemon.Info], user: str) -> Placement:
    """What stands in the way of a named folder is refused. One that is only proposed is put off."""
    places, room = places_of(config, info), wanted.awaited_room or room_at(wanted.data_dir)
    staying, target = Placement([], 0, room_at(places.store), []), os.path.realpath(wanted.data_dir)
    if not wanted.is_named and _is_owners(config):
        is_split = staying.room.mount == "/" != room_at(places.root).mount
        split = f"Docker's images are in {places.store}, on the system disk. "
        split += f"To move them, set jetson_docker_data_dir to {places.root}."
        return staying._replace(cautions=[split] if is_split else [])
    if not wanted.is_named and (room.mount == "/" or room.device == room_at(places.root).device):
        return staying
    if is_our_link(wanted.data_dir, config):
        raise Refusal(
            f"{USUAL_ROOT} is now a link to {target}. For the system disk, name a folder such as {USUAL_ROOT}-data."
        )
    if not wanted.awaited_room:
        refuse_unmounted(target)
        refuse_planted_link(wanted.data_dir)
    parts = _parts(places, target)
    obstacle = _obstacle(parts, wanted, info, room, user) if parts else None
    if obstacle and wanted.is_named:
        raise Refusal(f"Docker's data cannot move to {target}: {obstacle}, and run again.")
    if obstacle:
        return staying._replace(cautions=[f"Docker's data does not move to {target} yet: {obstacle}, and run again."])
    size = sum(trees.size_of(part.source) for part in parts)
    if parts and size + SPARE_BYTES > room.free:
        raise Refusal(
            f"Too little space on {room.mount}: Docker's data needs {megabytes(size + SPARE_BYTES)}, and "
            f"{megabytes(room.free)} is free. Free some space, or set jetson_docker_data_dir to another folder; "
            f"{places.root} leaves the data where it is."
        )
    return Placement(parts, size, room if parts else staying.room, [])
