"""The collection against a conventional playbook and the forum's script. docs/performance.md has the method."""

import json
import os
import shutil
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.measuring import seconds, spread, usage
from benchmarks.uplink import uplink
from simulator import BUILD, PROJECT, podman, run, write_tree
from simulator.board import Board, login
from simulator.stand_ins.wheels import sha256

BITS_PER_SECOND = 50_000_000
RERUNS, FLEET = 9, 4
BASELINES, WHEELS = PROJECT / "benchmarks/baselines", BUILD / "benchmark/wheels"
VERSIONS = {"torch": "1.7.1", "torchvision": "0.8.2", "pip": "24.0"}
BOUNDS = ["numpy<1.24", "pillow<10"]
LIMITS = {
    "rerun_ratio": 0.5,
    "rerun_round_trips": 10,
    "first_install_ratio": 1.2,
    "fleet_ratio": 0.4,
    "origin_bytes_ratio": 1.05,
}


def fetch_wheels():
    wanted = [
        *(f"{name}=={version}" for name, version in VERSIONS.items()),
        *BOUNDS,
        "setuptools",
        "packaging",
        "importlib-metadata",
    ]
    target = ["--python-version=3.8", "--only-binary=:all:", "--platform=manylinux2014_x86_64"]
    run(BUILD / "venv/tools/bin/pip", "download", *target, "--dest", WHEELS, *wanted)
    return {name: next(WHEELS.glob(f"{name}-{version}-*.whl")).name for name, version in VERSIONS.items()}


class Bench:
    def __init__(self, folder, origin, files):
        self.folder, self.origin, self.files = folder, origin, files
        pair = {
            name: {"url": f"{origin.url}/{files[name]}", "sha256": sha256(WHEELS / files[name])}
            for name in ("torch", "torchvision")
        }
        self.variables = {
            **login(),
            "ansible_python_interpreter": "/usr/bin/python3",
            "jetson_pytorch_wheels": [{**pair, "cuda": "bundled", "apt": ["libopenblas0"], "constraints": BOUNDS}],
            "jetson_cache_dir": str(folder / "store"),
            "jetson_report_dir": str(folder / "report"),
            "jetson_swap_size": 0,  # A container cannot have a swap file of its own.
            "jetson_verify_require_gpu": False,
            **{"origin": origin.url, **files, **{f"{name}_version": version for name, version in VERSIONS.items()}},
        }
        self.pip_settings = f"[global]\nindex-url = {origin.url}/simple\ntrusted-host = {origin.server_address[0]}\n"
        write_tree(
            folder, {"pip.conf": self.pip_settings, "ssh": f'#!/bin/sh\necho >> {folder}/calls\nexec ssh "$@"\n'}
        )
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
        environment.update(PIP_CONFIG_FILE=str(folder / "pip.conf"), ANSIBLE_SSH_EXECUTABLE=str(folder / "ssh"))
        self.place = {"cwd": PROJECT, "env": environment}  # Both playbooks get the checkout's ansible.cfg.

    @contextmanager
    def fresh_boards(self, count):
        shutil.rmtree(self.folder / "store", ignore_errors=True)
        with ExitStack() as stack:
            boards = [stack.enter_context(Board()).start("xavier") for _ in range(count)]
            files = {f"/srv/{name}": (BASELINES / name).read_text() for name in ("check.py", "forum.sh")}
            for board in boards:
                board.write({**files, "/etc/pip.conf": self.pip_settings})
            os.sync()
            yield boards

    def command(self, playbook, boards, *arguments):
        hosts = {f"board-{number}": {"ansible_host": board.address} for number, board in enumerate(boards)}
        (self.folder / "hosts.json").write_text(json.dumps({"jetsons": {"hosts": hosts, "vars": self.variables}}))
        return ["ansible-playbook", str(playbook), "-i", str(self.folder / "hosts.json"), *arguments]

    def play(self, playbook, boards, *arguments):
        """Its seconds, its calls of ssh, and whether it changed anything."""
        (self.folder / "calls").write_text("")
        command, done = self.command(playbook, boards, *arguments), []
        taken = seconds(lambda: done.append(run(*command, input="", **self.place)))
        return taken, len((self.folder / "calls").read_text()), "changed=0 " not in done[0].stdout

    def install(self, boards):
        """Its seconds, and the bytes that came from the origin."""
        before = self.origin.line.sent
        return self.play("site.yml", boards)[0], self.origin.line.sent - before

    def script(self, boards):
        command = " ".join(["/srv/forum.sh", self.origin.url, *self.files.values()])
        with ThreadPoolExecutor(len(boards)) as pool:
            return seconds(lambda: list(pool.map(lambda board: board.ssh(command), boards)))


def note(title, value):
    print(f"{title}: {value}", flush=True)
    return value


def reruns(bench, ours):
    with bench.fresh_boards(1) as theirs:
        bench.origin.line.bits_per_second *= 100  # This install is not timed.
        bench.play(BASELINES / "conventional.yml", theirs)
        bench.origin.line.bits_per_second = BITS_PER_SECOND
        contenders = {"ours": ("site.yml", ours), "conventional": (BASELINES / "conventional.yml", theirs)}
        rounds = {name: [] for name in contenders}
        for _ in range(RERUNS + 1):
            for name, contender in contenders.items():
                rounds[name].append(bench.play(*contender))
    if any(changed for runs in rounds.values() for _, _, changed in runs):
        raise RuntimeError("A rerun changed something, so it is not one with nothing to do.")
    times = {name: [taken for taken, _, _ in runs[1:]] for name, runs in rounds.items()}  # The first warms up.
    return {
        "rerun_ratio": [ours / theirs for ours, theirs in zip(*times.values(), strict=True)],
        "rerun_round_trips": [calls for _, calls, _ in rounds["ours"][1:]],
        "conventional_round_trips": [calls for _, calls, _ in rounds["conventional"][1:]],
        **{f"rerun_seconds_{name}": taken for name, taken in times.items()},
    }


def growth(bench, boards):
    """Each board answers to many names, since thirty would not fit. That makes no difference to the controller."""
    # Through every role, as in an install, which a rerun would leave out.
    quick = ("-e", json.dumps({"jetson_verify_checks": ["import_torch"], "__jetson_playbook": "benchmark"}))
    fleets = {count: (boards * count)[:count] for count in (3, 30)}
    used = {count: usage(bench.command("site.yml", fleet, *quick), **bench.place) for count, fleet in fleets.items()}
    figures = {f"controller_{name}_{count}": [value] for count in used for name, value in used[count].items()}
    return {**figures, **{f"controller_{name}_growth": [used[30][name] / used[3][name]] for name in used[3]}}


def measure(bench):
    scripted = {}
    for count in (1, FLEET):
        with bench.fresh_boards(count) as boards:
            scripted[count] = note(f"Seconds for the script on {count}", bench.script(boards))
    with bench.fresh_boards(FLEET) as boards:
        fleet_seconds, fleet_bytes = note(f"Seconds and bytes for site.yml on {FLEET}", bench.install(boards))
        figures = note("The controller", growth(bench, boards))
    with bench.fresh_boards(1) as boards:
        one_seconds, one_bytes = note("Seconds and bytes for site.yml on 1", bench.install(boards))
        figures.update(reruns(bench, boards))
    once = {
        "first_install_ratio": one_seconds / scripted[1],
        "fleet_ratio": fleet_seconds / scripted[FLEET],
        "origin_bytes_ratio": fleet_bytes / one_bytes,
        **{"first_install_seconds_ours": one_seconds, "first_install_seconds_script": scripted[1]},
        **{"fleet_seconds_ours": fleet_seconds, "fleet_seconds_script": scripted[FLEET]},
        **{"origin_bytes_one": one_bytes, "origin_bytes_fleet": fleet_bytes},
    }
    return {**figures, **{name: [value] for name, value in once.items()}}


@contextmanager
def bench_behind_the_uplink():
    files = fetch_wheels()
    gateway = json.loads(podman("network", "inspect", "podman").stdout)[0]["subnets"][0]["gateway"]
    with ExitStack() as stack:
        stack.enter_context(Board()).start("xavier")  # The bridge has its address only while a container runs.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=WHEELS.parent)))
        yield Bench(folder, stack.enter_context(uplink(WHEELS, gateway, BITS_PER_SECOND)), files)


def main():
    with bench_behind_the_uplink() as bench:
        figures = measure(bench)
    result = {name: statistics.median(values) for name, values in figures.items()}
    result["spread"] = {name: spread(values) for name, values in figures.items()}
    (BUILD / "benchmark.json").write_text(json.dumps(result, indent=2) + "\n")
    print(f"\n{'':34}{'median':>16}{'least':>16}{'most':>16}  runs  at most")
    for name in dict.fromkeys([*LIMITS, *figures]):
        row, limit = result["spread"][name], LIMITS.get(name)
        verdict = f"{limit:7g} {'met' if row['median'] <= limit else 'MISSED'}" if limit else ""
        print(f"{name:34}{row['median']:16,.2f}{row['least']:16,.2f}{row['most']:16,.2f}{row['runs']:6}  {verdict}")


if __name__ == "__main__":
    main()
