"""Runs a build's steps, apart from any connection. It is copied into the build's folder, so it imports none of ours.

Its arguments are that folder and the descriptor of the lock, which the compilers inherit: a build counts as running for
as long as any part of it does.
"""

import contextlib
import json
import os
import re
import select
import signal
import subprocess
import sys
from typing import IO, Any, Dict, List, Optional, cast

SPARE_BYTES = 100_000_000
_KILLED_FOR_MEMORY = re.compile(
    r"Killed signal terminated program|internal compiler error: Killed|died due to signal 9|^Killed$|\] Error 137"
    r"|\[code=137\]|terminated with signal 9|virtual memory exhausted|out of memory allocating|Cannot allocate memory"
)


class Stop(Exception):
    def __init__(self, reason: str, is_spoiled: bool = False) -> None:
        super().__init__(reason)
        self.is_spoiled = is_spoiled  # What was configured is wrong, so nothing of it may be used again.


def _yield_to_the_robot() -> None:
    os.nice(10)
    with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:
        score.write("1000")


class Runner:
    def __init__(self, folder: str, lock: int, log: IO[bytes]) -> None:
        self.folder, self.lock, self.log = folder, lock, log
        self.order, self.status = self._read("order.json"), self._read("status.json")
        self.lacked_memory = False

    def _read(self, name: str) -> Dict[str, Any]:
        with open(os.path.join(self.folder, name), encoding="utf-8") as file:
            return dict(json.load(file))

    def _report(self, **news: Any) -> None:
        self.status.update(news)
        path = os.path.join(self.folder, "status.json")
        with open(f"{path}.new", "w", encoding="utf-8") as file:
            json.dump(self.status, file)
            file.flush()
            os.fsync(file.fileno())
        os.replace(f"{path}.new", path)

    def _filled_in(self, text: str) -> str:
        values = {"work": self.folder, "cuda": self.order["cuda"], "jobs": str(self.status["jobs"])}
        return re.sub(r"\{(work|cuda|jobs)\}", lambda name: str(values[name.group(1)]), text)

    def _require_good_signs(self) -> None:
        for pattern, meaning in self.order["good_signs"]:
            if pattern not in self.status["seen"]:
                raise Stop(meaning, is_spoiled=True)

    def _read_line(self, line: str) -> None:
        self.lacked_memory |= bool(_KILLED_FOR_MEMORY.search(line))
        for pattern, meaning in self.order["bad_signs"]:
            if re.search(pattern, line):
                raise Stop(meaning, is_spoiled=True)
        for pattern, _ in self.order["good_signs"]:
            if pattern not in self.status["seen"] and re.search(pattern, line):
                self._report(seen=[*self.status["seen"], pattern])
        if self.order["signs_end"] and re.search(self.order["signs_end"], line):
            self._require_good_signs()

    def _require_space(self) -> None:
        room = os.statvfs(self.folder)
        if room.f_bavail * room.f_frsize < SPARE_BYTES:
            raise Stop(f"its disk has under {SPARE_BYTES // 1_000_000} MB left (No space left on device)")

    def _follow(self, child: "subprocess.Popen[bytes]") -> int:
        output, rest = cast(IO[bytes], child.stdout), b""
        while True:
            self._require_space()
            has_ended = child.poll() is not None
            if not select.select([output], [], [], 0 if has_ended else 1)[0]:
                if has_ended:  # Something that it started may hold the pipe open.
                    return child.returncode
                continue
            chunk = os.read(output.fileno(), 1 << 16)
            self.log.write(chunk)
            *lines, rest = (rest[-(1 << 16) :] + (chunk or b"\n")).split(b"\n")
            for line in lines:
                self._read_line(line.decode("utf-8", "replace").rstrip())
            if not chunk:
                return child.wait()

    def _attempt(self, title: str, argv: List[str], folder: str, verbatim: List[str]) -> int:
        self.lacked_memory = False
        self._report(step=title, log_start=self.log.tell())
        self.log.write(f"==> {title}, with {self.status['jobs']} jobs\n".encode())
        variables = {name: self._filled_in(value) for name, value in self.order["variables"].items()}
        child = subprocess.Popen(
            [*map(self._filled_in, argv), *verbatim],
            cwd=os.path.join(self.folder, folder),
            env={**variables, **self.order["verbatim_variables"]},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[self.lock],
            preexec_fn=_yield_to_the_robot,
            start_new_session=True,
        )
        try:
            return self._follow(child)
        finally:
            _end_session(child.pid)
            child.wait()

    def _run_step(self, title: str, *command: Any) -> None:
        while True:
            status, jobs = self._attempt(title, *command), self.status["jobs"]
            if status == 0:
                return
            self._require_space()
            if not (self.lacked_memory or status in (137, -signal.SIGKILL)):
                raise Stop(f"the step '{title}' failed")
            if jobs == 1:
                raise Stop("the compiler was killed for lack of memory, even with one job. Add swap, or stop programs")
            note = f"The compiler was killed for lack of memory with {jobs} jobs. Going on with {jobs // 2}."
            self._report(jobs=jobs // 2, notes=[*self.status["notes"], note])

    def run(self) -> None:
        reason: Optional[str] = None
        is_spoiled = False
        try:
            for step in self.order["steps"]:
                self._run_step(*step)
            self._require_good_signs()
            os.sync()
        except Stop as stop:
            reason, is_spoiled = str(stop), stop.is_spoiled
        except OSError as error:
            reason = f"of this error: {error}"
        os.unlink(os.path.join(self.folder, "ballast"))  # Makes room for the last report on a full disk.
        self._report(state="failed" if reason else "done", reason=reason, is_spoiled=is_spoiled)


def _end_session(leader: int) -> None:
    """ninja gives each compiler a process group of its own, so ending one group would leave them running."""
    for _ in range(2):  # Again, for what was started meanwhile.
        for pid in [int(name) for name in os.listdir("/proc") if name.isdigit()]:
            with contextlib.suppress(OSError):
                if os.getsid(pid) == leader:
                    os.kill(pid, signal.SIGKILL)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    sys.stdin.read()  # It closes once this process has been moved out of the login's session.
    with open(os.path.join(sys.argv[1], "build.log"), "ab", buffering=0) as build_log:
        Runner(sys.argv[1], int(sys.argv[2]), build_log).run()
