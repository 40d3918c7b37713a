"""A child Python that answers one request after another, each within a time limit of its own."""

import contextlib
import inspect
import json
import os
import subprocess
from types import ModuleType
from typing import IO, Any, Callable, Dict, Optional, Sequence, cast

from .account import Account
from .child import Outcome, await_answer, end_group, start_child

# The modules arrive as source and form a package, so that they can import each other.
# Short of memory, the kernel should kill this process and not the robot's own.
# torch's import makes many objects and frees few, so frequent collections would only slow it.
_WORKER_MAIN = """
import sys
sys.path[:] = [entry for entry in sys.path if entry]
import contextlib, gc, json, os, resource, types
gc.set_threshold(100000)
sources, (module_name, function_name), descriptors = json.loads(sys.argv.pop())
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:
    score.write("1000")
sys.modules["_jetson"] = types.ModuleType("_jetson")
for name, source in sources:
    module = sys.modules["_jetson." + name] = types.ModuleType("_jetson." + name)
    module.__package__ = "_jetson"
    exec(compile(source, "<" + name + ">", "exec"), vars(module))
handle, pid = getattr(sys.modules["_jetson." + module_name], function_name), os.getpid()
for descriptor in descriptors:
    os.set_inheritable(descriptor, False)
with open(descriptors[0]) as requests, open(descriptors[1], "w") as answers:
    for line in requests:
        answer = json.dumps(handle(*json.loads(line)))
        if os.getpid() != pid:
            break
        print(answer, file=answers, flush=True)
os._exit(0)
"""


# A container is handed only its standard streams. These become the two pipes, out of reach of what is printed.
# NVIDIA's images choose their CUDA driver in a file that bash reads, through BASH_ENV.
_IN_A_CONTAINER = """exec 3<&0 4>&1 1>&2 </dev/null
command -v bash >/dev/null && set -- bash -c 'exec "$@"' bash "$@"
exec "$@"
"""


def _base_name(module_name: str) -> str:
    return module_name.rpartition(".")[2]


class Worker:
    """Runs handler under another Python. It may use the standard library and the modules, given in import order."""

    def __init__(
        self,
        python: str,
        modules: Sequence[ModuleType],
        handler: Callable[..., Dict[str, Any]],
        account: Optional[Account],
        variables: Dict[str, str],
        shell: Sequence[str] = (),
    ) -> None:
        """shell is a command that starts sh in a container, where that Python is."""
        sources = [(_base_name(module.__name__), inspect.getsource(module)) for module in modules]
        (their_requests, requests), (answers, their_answers) = os.pipe(), os.pipe()
        theirs = [their_requests, their_answers]
        setup = json.dumps([sources, (_base_name(handler.__module__), handler.__name__), [3, 4] if shell else theirs])
        with contextlib.ExitStack() as pipes:
            self._requests = pipes.enter_context(open(requests, "wb", buffering=0))
            self._answers = pipes.enter_context(open(answers, "rb", buffering=0))
            try:
                argv = [python, "-B", "-c", _WORKER_MAIN, setup]
                if shell:
                    argv = [*shell, "-c", _IN_A_CONTAINER, "sh", *argv]
                    self._child = start_child(
                        argv, account, variables, their_answers, stdin=their_requests, stderr=subprocess.PIPE
                    )
                else:
                    self._child = start_child(argv, account, variables, subprocess.PIPE, pass_fds=theirs)
            finally:
                for descriptor in theirs:
                    os.close(descriptor)
            self._output = pipes.enter_context(cast(IO[bytes], self._child.stdout or self._child.stderr))
            self._pipes = pipes.pop_all()

    def ask(self, *arguments: Any, timeout: float) -> Outcome[Any]:
        """After an outcome with no answer, only close is of use."""
        with contextlib.suppress(BrokenPipeError):  # It has died, and the outcome will say how.
            self._requests.write(json.dumps(arguments).encode() + b"\n")
        return await_answer(self._child, self._answers, self._output, timeout)

    def close(self) -> None:
        end_group(self._child)
        self._pipes.close()
