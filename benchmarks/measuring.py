"""Wall time, and what a controller's processes use."""

import os
import re
import statistics
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path


def seconds(action):
    start = time.monotonic()
    action()
    return time.monotonic() - start


def spread(values):
    return {"median": statistics.median(values), "least": min(values), "most": max(values), "runs": len(values)}


def _memory_of_tree(pid):
    """Proportional set size, which counts a page that forked workers share once."""
    with suppress(OSError, TypeError):
        own = int(re.search(r"^Pss:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)[1]) * 1024
        children = [
            child for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()
        ]
        return own + sum(map(_memory_of_tree, children))
    return 0


def usage(argv, **options):
    """The CPU seconds and the peak memory of a command with all its children."""
    with tempfile.TemporaryFile("w+") as output:
        child = subprocess.Popen(argv, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options)
        peak, ended = 0, (0,)
        while not ended[0]:
            peak = max(peak, _memory_of_tree(child.pid))
            time.sleep(0.25)
            ended = os.wait4(child.pid, os.WNOHANG)
        child.returncode = os.waitstatus_to_exitcode(ended[1])
        output.seek(0)
        if child.returncode:
            raise RuntimeError(output.read()[-3000:])
    return {"cpu_seconds": ended[2].ru_utime + ended[2].ru_stime, "peak_bytes": peak}
