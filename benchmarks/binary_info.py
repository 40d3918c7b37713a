"""Time and peak memory of binary_info on a real library of about 400 MB. Run: python -m benchmarks.binary_info"""

import json
import os
import statistics
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from simulator import BUILD, PROJECT, run
from simulator.downloads.cuda_tools import THORS_TORCH, real_wheel

RUNS = 5
TARGET_SECONDS, TARGET_MEGABYTES = 2, 100
# VmHWM, since getrusage also counts the process that this one was forked from.
READER = """
import json, re, sys
from ansible_collections.edgeml.jetson.plugins.module_utils._formats.binaries import binary_info
found = binary_info(sys.argv[1])
assert found["sass"] and not found["unknown"], found
print(json.dumps(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024))
"""


def measure(path):
    """Each run is a new process, start included, with the file dropped from the page cache."""
    seconds, peaks = [], []
    for _ in range(RUNS):
        with open(path, "rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        start = time.perf_counter()
        done = run(sys.executable, "-c", READER, path, env={"PYTHONPATH": str(PROJECT / "collections")})
        seconds.append(time.perf_counter() - start)
        peaks.append(json.loads(done.stdout))
    median, peak = statistics.median(seconds), max(peaks) / 1e6
    print(f"{path.name} ({path.stat().st_size / 1e6:.0f} MB): {median:.2f} s, {peak:.0f} MB of memory")
    return median, peak


def main():
    wheel = real_wheel(THORS_TORCH)
    with tempfile.TemporaryDirectory(dir=BUILD) as folder, zipfile.ZipFile(wheel) as archive:
        seconds, megabytes = measure(Path(archive.extract("torch/lib/libtorch_cuda.so", folder)))
    measure(wheel)
    met = seconds < TARGET_SECONDS and megabytes < TARGET_MEGABYTES
    print(f"The library's target, under {TARGET_SECONDS} s and {TARGET_MEGABYTES} MB, is {'met' if met else 'missed'}.")
    return not met


if __name__ == "__main__":
    sys.exit(main())
