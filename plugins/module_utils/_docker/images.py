"""The images that a board has, and loading one from the store's files."""

import io
import json
import os
import subprocess
import tarfile
import tempfile
from typing import IO, List, Optional, cast

from .._base.changes import PRESENT, SETTING, Change, Changes
from .._base.errors import Refusal, last_lines
from .._formats.wheel_size import megabytes
from .._model.places import Need, Room
from .._model.plan import Plan
from .._model.system import Claim, Docker, Image, Parcel
from .._process.account import Account
from .._process.child import PLAIN_ENGLISH, start_child
from .._system.filesystems import bytes_under, refuse_unmounted, room_at
from .._system.staging import Staging
from . import daemon
from .config import read_config
from .placement import SPARE_BYTES, places_of


def image_id(image: Image) -> Optional[str]:
    """None if the board lacks it, or has another build than the one that is meant."""
    shown = daemon.try_docker(
        "image", "inspect", "--format={{.Id}} {{range .RootFS.Layers}}{{.}} {{end}}", "--", image.name
    )
    if shown.status:
        if "no such" not in shown.output.lower():
            raise Refusal(f"Docker cannot look {image.name} up: {last_lines(shown.output, 3)}\nRun again.")
        return None
    found, *layers = shown.output.strip().splitlines()[-1].split()
    if image.identity is None or found == f"sha256:{image.identity.config}":
        return found
    info = daemon.info()  # containerd's store names an image by a manifest of its own making.
    return found if info and info.uses_containerd_store and layers == image.identity.layers else None


def lacking_images(images: List[Image]) -> List[str]:
    """All of them, where Docker is yet to be started."""
    may_ask = daemon.may_ask()
    return [image.name for image in images if not (may_ask and image_id(image))]


def claims_of(parcels: List[Parcel], staged_bytes: int, staging_room: Room, room: Room) -> List[Claim]:
    """Docker holds the packed layers too, while it unpacks them or, in containerd's store, for good."""
    in_transit = max((2 * parcel.packed_bytes for parcel in parcels), default=0) - staged_bytes
    return [
        Claim("Docker images in transit", max(in_transit, 0), staging_room),
        Claim("Docker images", sum(parcel.packed_bytes + parcel.unpacked_bytes for parcel in parcels), room),
    ]


def _refuse_without_room(parcel: Parcel, staging: str) -> None:
    claims = claims_of(
        [parcel], bytes_under(staging), room_at(staging), room_at(places_of(read_config(), daemon.info()).store)
    )
    for _, _, room in claims:
        needed = SPARE_BYTES + sum(claim.size for claim in claims if claim.room.device == room.device)
        if needed > room.free:
            raise Refusal(
                f"Too little space on {room.mount}: {parcel.name} needs {megabytes(needed)}, and "
                f"{megabytes(room.free)} is free. Free some space, or add a drive with jetson_nvme_device."
            )


def _stream(parcel: Parcel, staging: Staging, pipe: IO[bytes]) -> None:
    """What 'docker save' writes, with the layers still packed."""
    layers = [layer.filename for layer in parcel.layers]
    manifest = json.dumps([{"Config": parcel.config.filename, "RepoTags": [parcel.name], "Layers": layers}]).encode()
    with tarfile.open(fileobj=pipe, mode="w|", bufsize=1 << 16) as archive:
        for file in dict.fromkeys([parcel.config, *parcel.layers]):
            with staging.for_root(file) as path, open(path, "rb") as data:
                entry = tarfile.TarInfo(file.filename)
                entry.size = os.path.getsize(path)
                archive.addfile(entry, data)
        entry = tarfile.TarInfo("manifest.json")  # Last, so that an archive which is cut short loads nothing.
        entry.size = len(manifest)
        archive.addfile(entry, io.BytesIO(manifest))


def _load(parcel: Parcel, staging: Staging) -> None:
    with tempfile.TemporaryFile() as output:
        child = start_child([*daemon.client(), "load", "--quiet"], None, PLAIN_ENGLISH, output, stdin=subprocess.PIPE)
        try:
            with cast(IO[bytes], child.stdin) as pipe:
                _stream(parcel, staging, pipe)
        except BrokenPipeError:
            pass  # Its output says why.
        finally:
            child.wait()
        output.seek(0)
        if child.returncode or not image_id(Image(parcel.name, False)):
            said = last_lines(output.read().decode("utf-8", "replace"), 5)
            raise Refusal(f"Docker could not load {parcel.name}:\n{said}\nPut that right and run again.")


def loading(name: str, size: Optional[int] = None) -> Change:
    return Change(
        "docker", f"load the image {name}", SETTING, f"the image {name}", PRESENT, "absent or another build", size=size
    )


def open_staging(_: Changes, plan: Plan, parcel: Parcel) -> Need:
    folder, login = cast(Docker, plan.docker).staging, Account(plan.login)
    refuse_unmounted(folder)
    _refuse_without_room(parcel, folder)
    staging = Staging(folder)
    return Need(list(dict.fromkeys([parcel.config, *parcel.layers])), staging.inbox, staging.open(login, login))


def load_image(changes: Changes, wanted: Docker, parcel: Parcel) -> None:
    changes.add(loading(parcel.name, parcel.packed_bytes))
    staging = Staging(wanted.staging)
    _load(parcel, staging)
    staging.close()
