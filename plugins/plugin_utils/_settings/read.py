"""The public variables, checked."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from packaging.version import Version

from ...module_utils._base.addresses import public_requirement, without_secrets
from ...module_utils._base.errors import Refusal
from ...module_utils._checks.session import select
from ...module_utils._formats.distributions import PAIR, requirement_name
from ...module_utils._swap.plan import SwapWish
from ...module_utils._swap.size import parse_size
from ...module_utils._system.data_dir import DEFAULT_MOUNT
from .._catalog import values
from .._catalog.address_forms import refuse_as_path
from .._catalog.entries import Entry, user_entries
from .._catalog.files import File, url_path
from .._report.files import DEFAULT_FOLDER
from .._store.lock_file import LockFile, kind_label
from .._store.sources import Network
from .._store.store import Store
from .sources import Extension, extensions, source_places

DEFAULTS: dict[str, Any] = {
    "jetson_user": None,
    "jetson_cache_dir": None,
    "jetson_mirror": [],
    "jetson_offline": False,
    "jetson_download_timeout": Network.timeout,
    "jetson_download_retries": Network.retries,
    "jetson_lock_file": None,
    "jetson_lock_update": False,
    "jetson_bundle_dir": "./jetson-bundle",
    "jetson_data_dir": None,
    "jetson_apt_lock_timeout": 600,
    "jetson_l4t_hold": None,
    "jetson_nvme_device": None,
    "jetson_nvme_mount": DEFAULT_MOUNT,
    "jetson_nvme_erase": None,
    "jetson_swap_size": "auto",
    "jetson_swap_path": None,
    "jetson_swap_zram": "keep",
    "jetson_cuda_version": None,
    "jetson_pytorch_version": None,
    "jetson_pytorch_python": None,
    "jetson_pytorch_venv": "/opt/jetson/pytorch",
    "jetson_pytorch_activate": "auto",
    "jetson_pytorch_wheels": [],
    "jetson_pytorch_packages": [],
    "jetson_pytorch_jupyter": False,
    "jetson_pytorch_replace_in_use": False,
    "jetson_pytorch_build": False,
    "jetson_pytorch_extensions": [],
    "jetson_magma_enabled": False,
    "jetson_build_sources": [],
    "jetson_build_jobs": "auto",
    "jetson_verify_packages": [],
    "jetson_verify_require_gpu": True,
    "jetson_verify_python": None,
    "jetson_verify_service": None,
    "jetson_verify_checks": [],
    "jetson_verify_import_first": [],
    "jetson_verify_timeout": 600,
    "jetson_report_dir": DEFAULT_FOLDER,
}


@dataclass(frozen=True)
class Settings:
    user: str | None
    cache_dir: Path
    network: Network
    lock_file: Path | None
    lock_update: bool
    bundle_dir: Path
    secret_addresses: dict[str, str]  # Requirements as they were given, by the form that plans and boards get.
    data_dir: str | None
    apt_lock_timeout: int
    l4t_hold: bool | None  # None leaves the holds as they are.
    nvme: dict[str, str | None]  # The options of nvme_volume.
    swap_size: int | None  # None for auto.
    swap_path: str | None
    zram: str
    cuda_version: str | None
    version: Version | None
    python: str | None
    venv: str
    activate: bool | str
    wheels: list[Entry]
    packages: list[str]
    jupyter: bool
    replace_in_use: bool
    build_torch: bool
    extensions: list[Extension]
    magma: bool
    source_places: dict[tuple[str, str], File]
    build_jobs: int | None  # None for auto.
    verify_packages: list[str]
    require_gpu: bool
    verify_python: str | None
    verify_service: str | None
    verify_checks: list[str]
    verify_import_first: list[str]
    verify_timeout: int

    def store(self, facts: Mapping[str, Any] | None = None, check_mode: bool = False) -> Store:
        """The facts say under which kind of board the lock file lists what is obtained."""
        lock = LockFile(self.lock_file, self.lock_update, kind_label(facts), check_mode) if self.lock_file else None
        return Store(self.cache_dir, self.network, lock)

    def swap_wish(self, reserve: int, build: bool) -> SwapWish:
        return SwapWish(self.swap_size, self.zram == "disable", build, reserve)


def _seconds(name: str, value: Any) -> int:
    word = str(value).strip().removesuffix("s").removesuffix(".0")
    if not (word.isascii() and word.isdigit() and len(word) < 7):
        raise Refusal(f"{name} is {values.quoted(value)}. Give a whole number of seconds, below a million.")
    return int(word)


def _jobs(name: str, value: Any) -> int | None:
    word = str(value).strip().lower()
    if word != "auto" and not re.fullmatch(r"[1-9][0-9]{0,2}", word):
        raise Refusal(f"{name} is {values.quoted(value)}. Give auto, or a number from 1 to 999.")
    return None if word == "auto" else int(word)


def _packages(name: str, value: Any) -> list[str]:
    lines = values.requirements(name, value)
    if pinned := [line for line in lines if requirement_name(line) in PAIR and line.lower() not in PAIR]:
        raise Refusal(f"{name} has {pinned[0]}. Choose the pair with jetson_pytorch_version or jetson_pytorch_wheels.")
    return lines


def _mount_point(name: str, value: Any) -> str | None:
    path = values.board_path(name, value)
    if path and path.startswith("~"):
        raise Refusal(f"{name} is {values.quoted(path)}. Spell the folder out, such as /home/nvidia/ssd.")
    return path


def _serial_number(name: str, value: Any) -> str | None:
    if str(value).strip().lower() in ("true", "yes"):
        raise Refusal(f"{name} is {value}. Give the serial number of the disk to wipe: lsblk -do NAME,SERIAL shows it.")
    return None if str(value).strip().lower() in ("false", "no") else values.text(name, value)


def _zram(name: str, value: Any) -> str:
    word = str(value).strip().lower().removesuffix("d")
    if word not in ("keep", "disable"):
        raise Refusal(f"{name} is {values.quoted(value)}. Use keep or disable.")
    return word


def _service(name: str, value: Any) -> str | None:
    unit = values.text(name, value)
    if unit and not re.fullmatch(r"[\w:.@\\-]+", unit, re.ASCII):
        raise Refusal(f"{name} is {values.quoted(unit)}. Give one unit's name, such as robot or robot.service.")
    return unit


def _checks(name: str, value: Any) -> list[str]:
    asked = values.names(name, value)
    try:
        select(asked, has_imports=False)
    except Refusal as refusal:
        raise Refusal(f"{name}: {refusal}") from None
    return asked


def _controller_path(path: str | Path) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))


def _cache_dir(name: str, value: Any) -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "edgeml-jetson")
    return _controller_path(values.any_path(name, value) or default)


def _mirrors(name: str, value: Any) -> tuple[str, ...]:
    """Addresses, and folders as absolute paths."""
    mirrors = []
    for place in values.texts(name, value):
        path = url_path(name, place) if "://" in place or place.startswith("file:") else place
        if re.match(r"https?://", place, re.IGNORECASE):
            mirrors.append(place)
            continue
        if not (folder := _controller_path(path)).is_dir():
            refuse_as_path(name, str(values.any_path(name, path)))
            if not path.startswith(("/", "~", ".")):  # Such a one may be unmounted.
                raise Refusal(
                    f"{name} has {values.quoted(place)}. Give an http or https address, or a folder on the controller."
                )
        mirrors.append(str(folder))
    return tuple(mirrors)


def _whole_number(name: str, value: Any, least: int, most: int) -> int:
    word = str(value).strip().removesuffix("s").removesuffix(".0")
    if not (re.fullmatch(r"[0-9]{1,9}", word) and least <= int(word) <= most):
        raise Refusal(f"{name} is {values.quoted(value)}. Give a whole number from {least} to {most}.")
    return int(word)


def _lock_file(name: str, value: Any, is_updating: bool) -> Path | None:
    path = values.any_path(name, value)
    if is_updating and not path:
        raise Refusal(f"jetson_lock_update is set, but {name} is not. Name the file, such as jetson.lock.")
    if path and _controller_path(path).is_dir():
        raise Refusal(f"{name} is {values.quoted(path)}, which is a folder. Name a file, such as jetson.lock.")
    return _controller_path(path) if path else None


def _hold(name: str, value: Any) -> bool | None:
    return None if value is None else bool(values.flag(name, value))


def _hide_secrets(settings: Settings) -> Settings:
    """A plan is shown at -v, logged by the board and recorded there, so no requirement in it may hold a secret."""
    secrets: dict[str, str] = {}

    def public(lines: Sequence[str]) -> list[str]:
        secrets.update({public_requirement(line): line for line in lines if public_requirement(line) != line})
        return list(map(public_requirement, lines))

    if any(public_requirement(line) != line for entry in settings.wheels for line in entry.constraints):
        raise Refusal(
            "An entry of jetson_pytorch_wheels has a constraint with a login or a query, and constraints are written "
            "to the board. Put that package in jetson_pytorch_packages."
        )
    return replace(
        settings,
        packages=public(settings.packages),
        extensions=[
            replace(extension, build_packages=public(extension.build_packages)) for extension in settings.extensions
        ],
        secret_addresses=secrets,
    )


def _scrubbed(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {_scrubbed(key): _scrubbed(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_scrubbed, value))
    return without_secrets(value) if isinstance(value, str) else value


def read_settings(variables: Mapping[str, Any], search_folders: Sequence[str] = ()) -> Settings:
    try:
        return _hide_secrets(_read_settings(variables, search_folders))
    except Refusal as refusal:
        message = str(refusal)
    # A message quotes the start of a bad value, which may end in mid-password. Harmless values give the same complaint.
    _read_settings(_scrubbed(variables), search_folders)
    raise Refusal(without_secrets(message))


def _read_settings(variables: Mapping[str, Any], search_folders: Sequence[str]) -> Settings:
    def given(name: str) -> tuple[str, Any]:
        value = variables.get(name)
        return name, DEFAULTS[name] if value is None or (isinstance(value, str) and not value.strip()) else value

    lock_update = bool(values.flag(*given("jetson_lock_update")))
    return Settings(
        user=values.text(*given("jetson_user")),
        cache_dir=_cache_dir(*given("jetson_cache_dir")),
        network=Network(
            mirrors=_mirrors(*given("jetson_mirror")),
            is_offline=bool(values.flag(*given("jetson_offline"))),
            timeout=_whole_number(*given("jetson_download_timeout"), 1, 86400),
            retries=_whole_number(*given("jetson_download_retries"), 0, 100),
        ),
        lock_file=_lock_file(*given("jetson_lock_file"), lock_update),
        lock_update=lock_update,
        bundle_dir=_controller_path(str(values.any_path(*given("jetson_bundle_dir")))),
        secret_addresses={},
        data_dir=values.board_path(*given("jetson_data_dir")),
        apt_lock_timeout=_seconds(*given("jetson_apt_lock_timeout")),
        l4t_hold=_hold(*given("jetson_l4t_hold")),
        nvme={
            "device": values.text(*given("jetson_nvme_device")),
            "mount": _mount_point(*given("jetson_nvme_mount")),
            "erase": _serial_number(*given("jetson_nvme_erase")),
        },
        swap_size=parse_size(*given("jetson_swap_size")),
        swap_path=values.board_path(*given("jetson_swap_path")),
        zram=_zram(*given("jetson_swap_zram")),
        cuda_version=values.cuda_release(*given("jetson_cuda_version")),
        version=values.version(*given("jetson_pytorch_version")),
        python=values.text(*given("jetson_pytorch_python")),
        venv=str(values.board_path(*given("jetson_pytorch_venv"))),
        activate=values.flag(*given("jetson_pytorch_activate"), "auto"),
        wheels=user_entries(*given("jetson_pytorch_wheels"), search_folders),
        packages=_packages(*given("jetson_pytorch_packages")),
        jupyter=bool(values.flag(*given("jetson_pytorch_jupyter"))),
        replace_in_use=bool(values.flag(*given("jetson_pytorch_replace_in_use"))),
        build_torch=bool(values.flag(*given("jetson_pytorch_build"))),
        extensions=extensions(*given("jetson_pytorch_extensions"), search_folders),
        magma=bool(values.flag(*given("jetson_magma_enabled"))),
        source_places=source_places(*given("jetson_build_sources"), search_folders),
        build_jobs=_jobs(*given("jetson_build_jobs")),
        verify_packages=values.names(*given("jetson_verify_packages")),
        require_gpu=bool(values.flag(*given("jetson_verify_require_gpu"))),
        verify_python=values.text(*given("jetson_verify_python")),
        verify_service=_service(*given("jetson_verify_service")),
        verify_checks=_checks(*given("jetson_verify_checks")),
        verify_import_first=values.names(*given("jetson_verify_import_first")),
        verify_timeout=_seconds(*given("jetson_verify_timeout")),
    )
