"""Checks a builder, unpacks and edits the source, and starts the runner apart from the connection."""

import contextlib
import fcntl
import json
import os
import pkgutil
import shutil
import subprocess
import time
from typing import IO, Any, Dict, NamedTuple, Optional, cast

from .._base.changes import RECORD, Changes, read_text, write_atomically
from .._base.errors import Refusal
from .._base.memory import memory_bytes
from .._base.names import native
from .._base.versions import numbers
from .._facts.toolkits import toolkit_named
from .._formats.archives import unpack_tree
from .._formats.edits import Edit
from .._formats.wheel_size import megabytes
from .._model.job import Job
from .._model.places import Need
from .._process.account import Account
from .._process.tools import find_tool, try_tool
from .._swap.size import size_text
from .._system.filesystems import refuse_unmounted, room_at
from .._system.shell import SERVICE_PATH, cuda_variables
from .._system.staging import Staging
from . import runner as build_runner
from .folder import BuildFolder, BuildStatus, build_folders, kin_of
from .tools import gcc_version, jobs_for

# Read now: Ansible's archive of this code is out of reach while acting as the user.
_RUNNER_SOURCE = (pkgutil.get_data(build_runner.__name__, "runner.py") or b"").decode()


def _refuse_second_build(folder: BuildFolder) -> None:
    """One build at a time has the memory."""
    for other in build_folders(os.path.dirname(folder.path)).values():
        if other.status()["state"] == "running":
            pid = other.runner_pid()
            stop = f", or stop it with 'sudo kill {pid}'" if pid else ""
            raise Refusal(f"Another build is running in {other.path}. Let it finish and run again{stop}.")


def _clear_useless_kin(folder: BuildFolder, changes: Changes) -> None:
    """The rest may hold a night's work, and differ only by a variable that this run leaves out."""
    for other in kin_of(folder):
        status = other.status()
        if status["state"] == "new" or status["is_spoiled"]:
            other.remove()
        else:
            changes.warnings.append(
                f"{other.path} holds a build with other settings, and is kept for a run that has them. "
                f"To free its {megabytes(other.size())}, delete it and {other.environment}."
            )


def _inputs(folder: BuildFolder) -> Staging:
    parent, name = os.path.split(folder.path)
    return Staging(os.path.join(os.path.dirname(parent), "staging", f"source-{name.rpartition('-')[0]}"))


def _is_spoiled(job: Job, folder: BuildFolder) -> bool:
    status = folder.status()
    return bool(folder.signs_in_log(job.bad_signs) if status.get("is_unrecorded") else status["is_spoiled"])


class Opened(NamedTuple):
    is_new: bool
    need: Need


def open_folder(changes: Changes, job: Job) -> Optional[Opened]:
    """Makes room for the build. None where it is there already, to attach to."""
    folder, account = BuildFolder(job.folder), Account(job.user)
    refuse_unmounted(folder.path)
    with account.acting():
        status = folder.status()
        if status["state"] == "running" or (status["state"] == "done" and folder.results(job.result)):
            return None
    _refuse_lack_of_memory(job.least_memory_bytes)
    _refuse_second_build(folder)
    _clear_useless_kin(folder, changes)
    room, needed = room_at(folder.path), job.disk_bytes - folder.size()
    if needed > room.free:
        raise Refusal(
            f"Too little space on {room.mount}: the build needs {megabytes(needed)} and {megabytes(room.free)} "
            "is free. Free some space, or set jetson_data_dir to a larger drive."
        )
    account.make_folder(folder.path)
    account.take_over(folder.path)
    with account.acting():
        is_new = status["state"] == "new" or _is_spoiled(job, folder) or not os.path.isdir(folder.file("source"))
        if is_new:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(folder.file("order.json"))
            folder.write_status({"state": "new"})
    inputs = _inputs(folder)
    files = list(job.inputs.values()) if is_new else []
    return Opened(is_new, Need(files, inputs.inbox, inputs.open(Account(job.login), account)))


def _refuse_unfit_compiler(least: str) -> None:
    gcc = gcc_version()
    if gcc is None or numbers(gcc) < numbers(least):
        raise Refusal(f"It needs {f'g++ {least}'.strip()}, and this board has {gcc or 'none that runs'}. Install it.")


def _refuse_lack_of_memory(least: int) -> None:
    """preflight has counted a swap file that a role used alone does not make."""
    total = sum(memory_bytes()[name] for name in ("MemTotal", "SwapTotal"))
    if total < least:
        raise Refusal(
            f"The build needs {size_text(least)} of memory and swap, and this board has {size_text(total)}. "
            "Apply the role swap, with jetson_swap_size at auto or larger."
        )


def _unpack(job: Job, folder: BuildFolder, account: Account) -> None:
    archives = {name: _inputs(folder).checked(file) for name, file in job.inputs.items()}
    with account.acting():
        shutil.rmtree(folder.file("out"), ignore_errors=True)
        for name, archive in archives.items():
            unpack_tree(archive, folder.file(name))
        for edit in (Edit(*each) for each in job.edits):
            path = folder.file(f"source/{edit.file}")
            write_atomically(path, edit.applied_to(read_text(path) or ""))
        for name, text in job.files.items():
            write_atomically(folder.file(name), text)
        write_atomically(folder.log, "")
    os.sync()


def _clear_leftovers(job: Job, folder: BuildFolder) -> None:
    """A power cut leaves empty objects that make would take for finished ones."""
    for parent, _, names in os.walk(folder.path):
        for path in (os.path.join(parent, name) for name in names if name.endswith(".o")):
            if not os.lstat(path).st_size:
                os.unlink(path)
    for path in folder.results(job.result):
        os.unlink(path)
    for name in ("tmp", "programs"):
        shutil.rmtree(folder.file(name), ignore_errors=True)
    for name in ("tmp", "programs", "out"):
        os.makedirs(folder.file(name), exist_ok=True)


def _system_path(job: Job, folder: BuildFolder) -> str:
    """Where a program must not be found, links to all the others stand in for the system's folders."""
    folders = [place for place in SERVICE_PATH if os.path.isdir(place)]
    if not any(os.path.exists(f"{place}/{name}") for place in folders for name in job.hidden_programs):
        return ":".join(folders)
    for place in folders:
        for name in set(os.listdir(place)) - set(job.hidden_programs):
            with contextlib.suppress(FileExistsError):
                os.symlink(os.path.join(place, name), folder.file(f"programs/{name}"))
    return folder.file("programs")


def _order(job: Job, folder: BuildFolder, account: Account) -> Dict[str, Any]:
    toolkit = toolkit_named(job.cuda)
    if job.cuda and not (toolkit and toolkit.nvcc):
        raise Refusal(f"CUDA {job.cuda} has no nvcc on this board. Reinstall its cuda-toolkit package.")
    cuda = cuda_variables(toolkit, job.capability if toolkit else None)
    variables = {
        **{"HOME": account.home, "USER": account.name, "LC_ALL": "C.UTF-8", "TMPDIR": "{work}/tmp"},
        "PATH": ":".join([f"{folder.environment}/bin", *cuda.paths.get("PATH", []), _system_path(job, folder)]),
        **{"MAX_JOBS": "{jobs}", "CMAKE_BUILD_PARALLEL_LEVEL": "{jobs}", "PYTHONUNBUFFERED": "1"},
        **({"LD_LIBRARY_PATH": toolkit.library_folder} if toolkit else {}),
        **cuda.values,
    }
    order = {key: getattr(job, key) for key in ("steps", "bad_signs", "good_signs", "signs_end", "verbatim_variables")}
    return dict(order, variables={**variables, **job.variables}, cuda=toolkit.home if toolkit else "")


def _leave_the_login(pid: int) -> None:
    """logind may end a session's processes at logout. With Delegate, one killed compiler does not end the rest."""
    if os.path.isdir("/run/systemd/system") and find_tool("busctl"):
        manager = ("org.freedesktop.systemd1", "/org/freedesktop/systemd1", "org.freedesktop.systemd1.Manager")
        scope = (f"edgeml-jetson-build-{pid}.scope", "fail", "2", "PIDs", "au", "1", str(pid), "Delegate", "b", "true")
        if try_tool("busctl", "call", *manager, "StartTransientUnit", "ssa(sv)a(sa(sv))", *scope, "0").status == 0:
            deadline = time.monotonic() + 10
            while scope[0] not in (read_text(f"/proc/{pid}/cgroup") or scope[0]) and time.monotonic() < deadline:
                time.sleep(0.05)


def start(changes: Changes, job: Job) -> int:
    """Returns the number of compiler jobs."""
    changes.begin(f"start a build in {job.folder}", kind=RECORD)
    folder, account = BuildFolder(job.folder), Account(job.user)
    _refuse_unfit_compiler(job.least_gcc or "")
    with account.acting():
        earlier = folder.status()
        seen = folder.signs_in_log(job.good_signs) if earlier.get("is_unrecorded") else earlier.get("seen", [])
        lock = os.open(folder.file("lock"), os.O_WRONLY | os.O_CREAT, 0o644)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise Refusal(f"A compiler of an earlier start is still at work in {folder.path}. Run again later.") from None
    if earlier["state"] == "new":
        _unpack(job, folder, account)
    _inputs(folder).close()

    jobs = job.jobs or jobs_for(memory_bytes()["MemAvailable"], os.cpu_count() or 1, job.job_bytes)
    if earlier.get("notes") and earlier["state"] == "interrupted":  # It has lacked memory before.
        jobs = min(jobs, earlier["jobs"])
    with account.acting():
        _clear_leftovers(job, folder)
        write_atomically(folder.file("order.json"), json.dumps(_order(job, folder, account), indent=2))
        write_atomically(folder.file("runner.py"), _RUNNER_SOURCE)
        write_atomically(folder.file("ballast"), " " * (1 << 18))
        fresh: BuildStatus = {"state": "running", "step": "Start", "notes": [], "log_start": 0, "is_spoiled": False}
        folder.write_status({**fresh, "jobs": jobs, "seen": seen, "started": time.time()})
        log = os.open(folder.log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o644)
    runner = subprocess.Popen(
        [
            native(word)
            for word in (f"{folder.environment}/bin/python", "-I", folder.file("runner.py"), folder.path, str(lock))
        ],
        stdin=subprocess.PIPE,
        stdout=log,
        stderr=log,
        cwd="/",
        env={"LC_ALL": "C.UTF-8"},
        pass_fds=[lock],
        preexec_fn=account.become,
        start_new_session=True,
    )
    _leave_the_login(runner.pid)
    cast(IO[bytes], runner.stdin).close()
    return jobs
