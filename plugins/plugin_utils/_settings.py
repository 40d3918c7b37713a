"""The public variables, checked."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from packaging.version import Version

from ..module_utils._data_dir import DEFAULT_MOUNT
from ..module_utils._distributions import PAIR, requirement_name
from ..module_utils._errors import Refusal
from ..module_utils._swap_plan import SwapWish
from ..module_utils._swap_size import parse_size
from ..module_utils._torch_check import select
from . import _values as values
from ._build_settings import Extension, extensions, source_places
from ._entries import Entry, user_entries
from ._files import File
from ._report_files import DEFAULT_FOLDER
from ._store import Store

DEFAULTS: dict[str, Any] = {
    "jetson_user": None,
    "jetson_cache_dir": None,
    "jetson_data_dir": None,
    "jetson_apt_lock_timeout": 600,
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
    data_dir: str | None
    apt_lock_timeout: int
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

    def store(self) -> Store:
        return Store(self.cache_dir)

    def swap_wish(self, reserve: int, build: bool) -> SwapWish:
        return SwapWish(self.swap_size, self.zram == "disable", build, reserve)


def _seconds(name: str, value: Any) -> int:
    word = str(value).strip().removesuffix("s").removesuffix(".0")
    if not (word.isascii() and word.isdigit() and len(word) < 7):
        raise Refusal(f"{name} is {str(value)[:80]!r}. Give a whole number of seconds, below a million.")
    return int(word)


def _jobs(name: str, value: Any) -> int | None:
    word = str(value).strip().lower()
    if word != "auto" and not re.fullmatch(r"[1-9][0-9]{0,2}", word):
        raise Refusal(f"{name} is {str(value)[:80]!r}. Give auto, or a number from 1 to 999.")
    return None if word == "auto" else int(word)


def _packages(name: str, value: Any) -> list[str]:
    lines = values.requirements(name, value)
    if pinned := [line for line in lines if requirement_name(line) in PAIR and line.lower() not in PAIR]:
        raise Refusal(f"{name} has {pinned[0]}. Choose the pair with jetson_pytorch_version or jetson_pytorch_wheels.")
    return lines


def _mount_point(name: str, value: Any) -> str | None:
    path = values.board_path(name, value)
    if path and path.startswith("~"):
        raise Refusal(f"{name} is {path!r}. Spell the folder out, such as /home/nvidia/ssd.")
    return path


def _serial_number(name: str, value: Any) -> str | None:
    if str(value).strip().lower() in ("true", "yes"):
        raise Refusal(f"{name} is {value}. Give the serial number of the disk to wipe: lsblk -do NAME,SERIAL shows it.")
    return None if str(value).strip().lower() in ("false", "no") else values.text(name, value)


def _zram(name: str, value: Any) -> str:
    word = str(value).strip().lower().removesuffix("d")
    if word not in ("keep", "disable"):
        raise Refusal(f"{name} is {str(value)[:80]!r}. Use keep or disable.")
    return word


def _service(name: str, value: Any) -> str | None:
    unit = values.text(name, value)
    if unit and not re.fullmatch(r"[\w:.@\\-]+", unit, re.ASCII):
        raise Refusal(f"{name} is {unit[:80]!r}. Give one unit's name, such as robot or robot.service.")
    return unit


def _checks(name: str, value: Any) -> list[str]:
    asked = values.names(name, value)
    try:
        select(asked, has_imports=False)
    except Refusal as refusal:
        raise Refusal(f"{name}: {refusal}") from None
    return asked


def _cache_dir(name: str, value: Any) -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "edgeml-jetson")
    return Path(os.path.abspath(os.path.expanduser(values.any_path(name, value) or default)))


def read_settings(variables: Mapping[str, Any], search_folders: Sequence[str] = ()) -> Settings:
    def given(name: str) -> tuple[str, Any]:
        value = variables.get(name)
        return name, DEFAULTS[name] if value is None or (isinstance(value, str) and not value.strip()) else value

    return Settings(
        user=values.text(*given("jetson_user")),
        cache_dir=_cache_dir(*given("jetson_cache_dir")),
        data_dir=values.board_path(*given("jetson_data_dir")),
        apt_lock_timeout=_seconds(*given("jetson_apt_lock_timeout")),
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
