"""Child processes: commands, and probes that may crash or hang."""

import contextlib
import inspect
import json
import os
import select
import shutil
import signal
import subprocess
import tempfile
import time
from typing import IO, Any, Callable, Dict, Generic, NamedTuple, Optional, Sequence, TypeVar, cast

from .._base.errors import Refusal, last_lines
from .._base.names import native
from .account import Account
from .strays import PATIENCE_SECONDS, ending_strays
from .turn import enlist

KEPT_OUTPUT_BYTES = 8192
PLAIN_ENGLISH = {"LC_ALL": "C.UTF-8", "LANGUAGE": "C"}

# The answer has a pipe of its own, out of reach of what an import prints. The probe runs in a fork and hands its answer
# over in shared memory, so it may close every descriptor, or signal its parent. _exit skips threads and exit handlers.
_PROBE_MAIN = """
import sys
sys.path[:] = [entry for entry in sys.path if entry]
import json, os
{source}
def _work(shared, dumps=json.dumps, getpid=os.getpid, leave=os._exit):
    os.close({descriptor})
    worker = getpid()
    answer = dumps({name}(*json.loads(sys.argv.pop()))).encode() + b"\\n"
    if getpid() == worker:  # A fork that the probe made returns here too.
        shared[1 : len(answer) + 1] = answer
        shared[0] = 1
    leave(0)

def _spare_the_board():
    try:
        import resource
        resource.setrlimit(resource.RLIMIT_CORE, (1, 1))  # Unlike 0, this also stops a dump to apport.
    except Exception:
        pass
    try:
        with open("/proc/self/oom_score_adj", "w") as score:
            score.write("1000")
    except OSError:
        pass

def _supervise():
    import mmap, signal, time
    _spare_the_board()
    shared, caller = mmap.mmap(-1, 16 << 20), os.getppid()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, signal.Signals)
    worker = os.fork()
    if not worker:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)
        _work(shared)
    ended = status = 0
    while not (ended or shared[0]):
        time.sleep(0.005)
        if os.getppid() != caller:
            os.killpg(0, signal.SIGKILL)
        ended, status = os.waitpid(worker, os.WNOHANG)
    if shared[0]:
        with open({descriptor}, "wb") as pipe:
            pipe.write(shared[1 : shared.find(b"\\n", 1) + 1])
    elif os.WIFSIGNALED(status):
        killer = os.WTERMSIG(status)
        if killer != signal.SIGKILL:
            signal.signal(killer, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [killer])
        os.kill(os.getpid(), killer)
    os._exit(os.WEXITSTATUS(status))

_supervise()
"""


class Finished(NamedTuple):
    status: int
    output: str


Answer = TypeVar("Answer")


class Outcome(Generic[Answer]):
    """Not a NamedTuple, which cannot be generic before Python 3.11."""

    def __init__(
        self,
        answer: Optional[Answer] = None,
        problem: Optional[str] = None,
        signal: Optional[str] = None,
        timed_out: bool = False,
        output: str = "",
    ) -> None:
        self.answer, self.problem, self.signal, self.timed_out = answer, problem, signal, timed_out
        self.output = output  # The end of what it printed.


def start_child(
    argv: Sequence[str],
    account: Optional[Account],
    variables: Dict[str, str],
    output: Any,
    cwd: str = "/",
    **options: Any,
) -> "subprocess.Popen[bytes]":
    def prepare() -> None:
        enlist()
        if account:
            account.become()

    streams: Dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": subprocess.STDOUT}
    inherited = account.environment() if account else os.environ
    return subprocess.Popen(
        [native(word) for word in argv],
        cwd=cwd,
        env={native(name): native(value) for name, value in {**inherited, **variables}.items()},
        preexec_fn=prepare,
        start_new_session=True,
        **{**streams, **options},
    )


def run_command(argv: Sequence[str], account: Optional[Account] = None, **variables: str) -> Finished:
    """With a session and an output file of its own, the command outlives a dropped connection."""
    with tempfile.TemporaryFile() as output:
        status = start_child(argv, account, {**PLAIN_ENGLISH, **variables}, output).wait()
        output.seek(0)
        return Finished(status, output.read().decode("utf-8", "replace"))


def require_python(python: str) -> None:
    if shutil.which(python) is None:
        raise Refusal(f"There is no Python at {python}. Name an interpreter that exists on this board.")


def end_group(child: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(PATIENCE_SECONDS)


def _signal_name(number: int) -> str:
    try:
        return signal.Signals(number).name
    except ValueError:
        return f"signal {number}"


def await_answer(
    child: "subprocess.Popen[bytes]", answers: IO[bytes], output: IO[bytes], timeout: float
) -> Outcome[Any]:
    deadline = time.monotonic() + timeout
    received = {answers: b"", output: b""}
    pipes = [answers, output]
    while True:
        status = child.poll()  # Before reading, so that the last words of a dead child are still collected.
        for pipe in select.select(pipes, [], [], 0.05 if status is None else 0)[0]:
            chunk = os.read(pipe.fileno(), 1 << 20)
            received[pipe] += chunk
            if not chunk:
                pipes.remove(pipe)
        received[output] = received[output][-KEPT_OUTPUT_BYTES:]
        printed = received[output].decode("utf-8", "replace")
        if received[answers].endswith(b"\n"):
            return Outcome(answer=json.loads(received[answers].splitlines()[0].decode()), output=printed)
        if status is not None:
            killer = _signal_name(-status) if status < 0 else None
            ending = f"it was killed by {killer}" if killer else f"it exited with status {status}"
            said = last_lines(printed, 3)
            return Outcome(problem=f"{ending}: {said}" if said else ending, signal=killer, output=printed)
        if time.monotonic() > deadline:
            return Outcome(problem=f"it did not finish in {timeout:g} seconds", timed_out=True, output=printed)


def run_probe(
    python: str,
    probe: Callable[..., Answer],
    *arguments: Any,
    account: Optional[Account] = None,
    timeout: float = 120,
    **variables: str,
) -> Outcome[Answer]:
    """Call a self-contained function under another Python, and leave no process behind."""
    read_end, write_end = os.pipe()
    program = _PROBE_MAIN.format(source=inspect.getsource(probe), name=probe.__name__, descriptor=write_end)
    with ending_strays(), open(read_end, "rb", buffering=0) as answers:
        try:
            argv = [python, "-B", "-c", program, json.dumps(arguments)]
            child = start_child(argv, account, variables, subprocess.PIPE, pass_fds=[write_end])
        except OSError as error:
            return Outcome(problem=f"{python} cannot be run: {error.strerror}")
        finally:
            os.close(write_end)
        output = cast(IO[bytes], child.stdout)
        try:
            return await_answer(child, answers, output, timeout)
        finally:
            end_group(child)
            output.close()
