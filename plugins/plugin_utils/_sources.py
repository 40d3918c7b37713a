"""The ways to get a file onto the controller: a path, an address, a git tag or the package index."""

import glob
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from ..module_utils._errors import Refusal, last_lines
from ._files import File
from ._packing import pack_folder, pack_git_tag
from ._wheel_names import WheelName

MAX_FILE_BYTES = 8 << 30


def without_secrets(text: str) -> str:
    return re.sub(r"(://[^\s?]*)\?\S+", r"\1", re.sub(r"://[^/\s]*@", "://", text))


def _copy(path: str, target: Path) -> None:
    if os.path.isdir(path):
        pack_folder(path, target)
        return
    if not os.path.isfile(path):
        raise Refusal("there is no such file on the controller")
    if os.path.getsize(path) > MAX_FILE_BYTES:
        raise Refusal(f"it is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    shutil.copyfile(path, target)


def _download(url: str, target: Path) -> None:
    order = json.dumps({"url": url, "target": str(target), "limit": MAX_FILE_BYTES})
    program = [sys.executable, "-I", str(Path(__file__).with_name("_download.py"))]
    done = subprocess.run(program, input=order, capture_output=True, text=True, check=False)
    if done.returncode:
        raise Refusal(last_lines(done.stderr, 1))


def _controller_pip() -> list[str]:
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    for folder in (f"{sysconfig.get_path('stdlib')}/ensurepip/_bundled", "/usr/share/python-wheels"):
        for wheel in glob.glob(f"{glob.escape(folder)}/pip-*.whl"):
            return [sys.executable, f"{wheel}/pip"]
    if program := shutil.which("pip3") or shutil.which("pip"):
        return [program]
    raise Refusal("the controller has no pip to ask the index with; install one, such as the python3-pip package")


def _from_index(file: File, target: Path) -> None:
    """pip knows the user's index, mirror, certificates and credentials."""
    name = WheelName.parse(file.filename)
    python = name.python if "." in name.python else "3.12"
    requirement = f"{name.project}=={name.version}" + (f" --hash=sha256:{file.sha256}" if file.sha256 else "")
    (target.parent / "wanted.txt").write_text(requirement)
    options = [
        *("--no-deps", "--no-input", "--no-cache-dir", "--disable-pip-version-check", "--ignore-requires-python"),
        *("--only-binary=:all:", f"--python-version={python}", "--dest=.", "--requirement=wanted.txt"),
        *sorted({f"--platform={tag.platform}" for tag in name.tags} | {f"--abi={tag.abi}" for tag in name.tags}),
    ]
    # Constraints in the user's pip settings are for the controller's own packages.
    variables = dict(os.environ, PIP_CONSTRAINT=os.devnull, PIP_REQUIRE_VIRTUALENV="0", TMPDIR=str(target.parent))
    done = subprocess.run(
        [*_controller_pip(), "download", *options],
        cwd=target.parent,
        env=variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        raise Refusal(last_lines(done.stderr, 5))
    fetched = next(target.parent.glob("*.whl"))
    if not file.sha256 and fetched.name != file.filename:
        raise Refusal(f"it offers {fetched.name} instead")
    fetched.rename(target)


def sources(file: File) -> Iterator[tuple[str, Callable[[Path], None]]]:
    """Each source's name, and a function that writes the file from there or refuses."""
    if file.path:
        yield file.path, partial(_copy, file.path)
    for url in file.urls:
        yield url, partial(_download, url)
    if file.git and file.tag:
        yield file.git, partial(pack_git_tag, file.git, file.tag)
    if file.index:
        yield "the package index", partial(_from_index, file)
