"""Makes a folder or a git tag into a tar archive that has the same bytes on any controller."""

import hashlib
import os
import re
import shutil
import subprocess
import tarfile
from collections.abc import Callable, Iterator
from pathlib import Path

from ...module_utils._base.errors import Refusal, last_lines
from ...module_utils._formats.archives import MAX_MEMBERS

MAX_SOURCE_BYTES = 4 << 30
_FIXED_TIME = 946684800  # A wheel cannot hold a file from before 1980.
# What a build on the controller leaves at the top of a folder. On a board it would pass for finished work.
_LEFT_BY_BUILDS = ("build", "dist", ".venv", "venv", ".eggs", ".tox")
_LEFT_BY_RUNS = ("jetson-reports", ".jetson-reports", "jetson-bundle")  # They would make it a new source each time.
_SECRETS = re.compile(r"\.(env(\..*)?|envrc|netrc|pypirc|git-credentials|ssh|aws|vault.?pass.*)")


def _is_left_out(path: Path, own: Path | None) -> bool:
    """own is the top of a folder of the user's, and None for a checkout."""
    is_built = path.parent == own and (path.name in _LEFT_BY_BUILDS or path.suffix == ".egg-info")
    return (
        is_built or path.name in (".git", "__pycache__", *_LEFT_BY_RUNS) or bool(own and _SECRETS.fullmatch(path.name))
    )


def _stays_a_link(path: Path, own: Path | None) -> bool:
    """Python code that the user has linked in from elsewhere would be missing on the board."""
    is_code = path.is_symlink() and ((path.suffix == ".py" and path.is_file()) or (path / "__init__.py").is_file())
    return path.is_symlink() and not (own and is_code and not path.resolve().is_relative_to(own.resolve()))


def _paths(folder: Path, own: Path | None) -> Iterator[Path]:
    for path in sorted(folder.iterdir(), key=lambda path: os.fsencode(path.name)):
        if not _is_left_out(path, own):
            yield path
            yield from _paths(path, own) if path.is_dir() and not _stays_a_link(path, own) else ()


def _members(folder: Path, own: Path | None) -> list[tuple[Path, tarfile.TarInfo]]:
    members, size = [], 0
    for path in _paths(folder, own):
        member = tarfile.TarInfo(f"source/{path.relative_to(folder).as_posix()}")
        member.mtime, member.mode = _FIXED_TIME, 0o755
        if _stays_a_link(path, own):
            member.type, member.linkname = tarfile.SYMTYPE, os.readlink(path)
        elif path.is_dir():
            member.type = tarfile.DIRTYPE
        elif path.is_file():
            member.size, member.mode = path.stat().st_size, 0o755 if path.stat().st_mode & 0o100 else 0o644
        else:
            continue
        members.append((path, member))
        size += member.size
        if size > MAX_SOURCE_BYTES or len(members) > MAX_MEMBERS:
            raise Refusal(f"{folder} is over the limit of {MAX_SOURCE_BYTES:,} bytes or {MAX_MEMBERS:,} files")
    return members


def _pack(folder: Path, own: Path | None, write: Callable[[bytes], object]) -> None:
    for path, member in _members(folder, own):
        write(member.tobuf(tarfile.GNU_FORMAT, "utf-8"))
        if member.isfile():
            with path.open("rb") as file:
                while chunk := file.read(1 << 20):
                    write(chunk)
            write(bytes(-member.size % tarfile.BLOCKSIZE))
    write(bytes(2 * tarfile.BLOCKSIZE))


def folder_sha256(folder: str) -> str:
    digest = hashlib.sha256()
    _pack(Path(folder), Path(folder), digest.update)
    return digest.hexdigest()


def pack_folder(folder: str, target: Path) -> None:
    with target.open("wb") as file:
        _pack(Path(folder), Path(folder), file.write)


def _git(folder: Path, *arguments: str) -> str | None:
    """What went wrong, if anything."""
    settings = ("core.autocrlf=false", "core.eol=lf", "http.lowSpeedLimit=1", "http.lowSpeedTime=120")
    # Set inside a git hook, these would point at the user's own repository.
    variables = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")}
    done = subprocess.run(
        ["git", *(word for setting in settings for word in ("-c", setting)), *arguments],
        cwd=folder,
        env={**variables, "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    return last_lines(done.stderr, 3) or "git failed" if done.returncode else None


def pack_git_tag(address: str, tag: str, target: Path) -> None:
    if not shutil.which("git"):
        raise Refusal("the controller has no git; install it")
    folder = target.with_name("checkout")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    submodules = ("submodule", "update", "--quiet", "--init", "--recursive")
    problem = (
        _git(folder, "init", "--quiet")
        or _git(folder, "remote", "add", "--", "origin", address)
        or _git(folder, "fetch", "--quiet", "--depth=1", "origin", f"refs/tags/{tag}")
        or _git(folder, "checkout", "--quiet", "FETCH_HEAD")
        # Not every server gives out a single commit.
        or (_git(folder, *submodules, "--depth=1") and _refetch_submodules(folder, submodules))
    )
    if problem and "couldn't find remote ref" in problem:
        raise Refusal(f"it has no tag {tag}. A branch or a commit will not do: tag the commit, or give an archive")
    if problem:
        raise Refusal(problem)
    with target.open("wb") as file:
        _pack(folder, None, file.write)


def _refetch_submodules(folder: Path, update: tuple[str, ...]) -> str | None:
    _git(folder, "submodule", "deinit", "--all", "--force")
    shutil.rmtree(folder / ".git/modules", ignore_errors=True)
    return _git(folder, *update)
