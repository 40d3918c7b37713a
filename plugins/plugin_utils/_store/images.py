"""A container image in the store: its manifest, its configuration and each layer, all as ordinary files."""

import contextlib
import gzip
import json
import re
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from time import monotonic, sleep
from typing import Any, NamedTuple

from ...module_utils._base.errors import Refusal
from ...module_utils._formats.wheel_size import megabytes
from ...module_utils._model.places import FileRef
from ...module_utils._model.system import Identity, Parcel
from ...module_utils._process.retries import pause_before
from .._catalog.contents import FileContents
from .._catalog.files import File, InRegistry
from .._catalog.images import Reference
from .progress import progress
from .registry import fetch_layers
from .store import Say, Store
from .transfer import Interrupted

_ARCHITECTURES = {"aarch64": "arm64", "x86_64": "amd64"}
_MOST_DOCUMENT_BYTES = 8 << 20
_ZSTD, _ZSTD_GROWTH = b"\x28\xb5\x2f\xfd", 3  # An estimate: Python cannot unpack it.
_VARIABLE = "jetson_docker_images"


class Manifest(NamedTuple):
    config: str
    sizes: list[tuple[str, int]]  # Each layer's hash and size.


def _document(path: Path) -> Any:
    if path.stat().st_size > _MOST_DOCUMENT_BYTES:
        raise Refusal(f"it is larger than the limit of {_MOST_DOCUMENT_BYTES:,} bytes")
    return json.loads(path.read_bytes())


def _hash_in(descriptor: Any) -> str:
    if not re.fullmatch(r"sha256:[0-9a-f]{64}", descriptor["digest"]):
        raise ValueError
    return str(descriptor["digest"].removeprefix("sha256:"))


def _read_manifest(path: Path) -> Manifest:
    try:
        document = _document(path)
        return Manifest(
            _hash_in(document["config"]), [(_hash_in(each), int(each["size"])) for each in document["layers"]]
        )
    except (ValueError, LookupError, TypeError):
        raise Refusal("it is no container image, or one in a format from before 2016") from None


def _accepted_by(read: Callable[[Path], object], path: Path) -> FileContents:
    read(path)
    return {}


def _unpacked_bytes(path: Path) -> int:
    with path.open("rb") as file:
        is_zstd = file.read(len(_ZSTD)) == _ZSTD
    with contextlib.suppress(gzip.BadGzipFile, zlib.error, EOFError), gzip.open(path) as file:
        return sum(map(len, iter(partial(file.read, 1 << 20), b"")))
    return path.stat().st_size * (_ZSTD_GROWTH if is_zstd else 1)


class StoredImage:
    def __init__(self, store: Store, reference: Reference, machine: str | None, say: Say) -> None:
        self.store, self.reference, self.say = store, reference, say
        self.architecture = _ARCHITECTURES.get(machine or "aarch64", str(machine))
        place = InRegistry(reference.repository, reference.address, self.architecture)
        title = f"{reference.name.rpartition('/')[2]} for {self.architecture}"  # A file's name has no slash.
        self.manifest_file = File(title, image=place, variable=_VARIABLE)

    def _address(self, manifest: str) -> str:
        return self.reference._replace(digest=manifest).address

    def _config_file(self, manifest: str) -> File:
        place = InRegistry(self.reference.repository, self._address(manifest), self.architecture, is_config=True)
        config = _read_manifest(self.store.path_of(manifest)).config
        return File(f"the settings of {self.manifest_file.filename}", sha256=config, image=place, variable=_VARIABLE)

    def _layers_in(self, config: Path) -> list[str]:
        try:
            document = _document(config)
            architecture, layers = document["architecture"], list(map(str, document["rootfs"]["diff_ids"]))
        except (ValueError, LookupError, TypeError):
            raise Refusal("it is no container image") from None
        if architecture != self.architecture:
            raise Refusal(f"it is only for {architecture}, and this board is {self.architecture}")
        return layers

    def known_identity(self) -> Identity | None:
        """Without a download."""
        manifest = self.store.known_hash(self.manifest_file)
        config = self._config_file(manifest).sha256 if manifest and self.store.holds(manifest) else None
        return (
            Identity(config, self._layers_in(self.store.path_of(config)))
            if config and self.store.holds(config)
            else None
        )

    def describe(self) -> tuple[str, File]:
        """Fetches the two small files. Returns the manifest's hash, and the configuration."""
        manifest = self.store.obtain(self.manifest_file, None, partial(_accepted_by, _read_manifest), self.say)[
            "sha256"
        ]
        config = self._config_file(manifest)
        self.store.obtain(config, config.sha256, partial(_accepted_by, self._layers_in), self.say)
        return manifest, config

    def _lost(self, sizes: Sequence[tuple[str, int]]) -> list[str]:
        """Of the layers, those that are neither here nor in a mirror."""
        files = (File(f"a layer of {self.reference.name}", sha256=sha256) for sha256 in dict(sizes))
        return [str(file.sha256) for file in files if not self.store.recover(file, self.say)]

    def _teller(self, sizes: Sequence[tuple[str, int]]) -> Callable[[int], int]:
        def stored() -> int:
            return sum(size for sha256, size in sizes if self.store.path_of(sha256).exists())

        def tell(under_way: int) -> int:
            done, total = under_way + stored(), sum(size for _, size in sizes)
            self.say(progress(self.reference.name, done, total, (done - before) / (monotonic() - began)))
            return done

        before, began = stored(), monotonic()
        return tell

    def _download(self, manifest: str, sizes: Sequence[tuple[str, int]], folder: Path) -> None:
        store, name = self.store, self.reference.name
        for number in range(1, store.network.retries + 2):
            if not (lost := self._lost(sizes)):
                return
            for sha256 in lost:
                store.path_of(sha256).unlink(missing_ok=True)  # skopeo would take a damaged one for done.
            self.say(f"Fetching {name}: {megabytes(sum(map(dict(sizes).__getitem__, lost)))}")
            try:
                files = store.path_of(manifest).parent
                fetch_layers(self._address(manifest), files, folder, store.network.timeout, self._teller(sizes))
                break
            except Refusal as refusal:
                if not isinstance(refusal, Interrupted) or number > store.network.retries:
                    raise Refusal(
                        f"{name} could not be fetched: {refusal}\nRun again; whole layers are kept."
                    ) from None
                sleep(pause_before(number))
        if not all(store.path_of(sha256).is_file() for sha256, _ in sizes):
            raise Refusal(f"The registry did not give every layer of {name}. Name another image in {_VARIABLE}.")

    def fetch(self) -> Parcel:
        store, (manifest, config) = self.store, self.describe()
        sizes = _read_manifest(store.path_of(manifest)).sizes
        if not store.network.is_offline:
            with store.workspace(manifest) as folder:
                self._download(manifest, sizes, folder)
        elif self._lost(sizes):
            raise store.missing([f"layers of {self.reference.name}"])
        unpacked = (
            store.remembered("layers", each, partial(_unpacked_bytes, store.path_of(each))) for each, _ in sizes
        )
        return Parcel(
            name=self.reference.name,
            config=FileRef(f"{config.sha256}.json", config.sha256),
            layers=[FileRef(sha256, sha256) for sha256, _ in sizes],
            packed_bytes=sum(dict(sizes).values()),
            unpacked_bytes=sum(unpacked),
        )
