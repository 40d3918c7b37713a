"""The collection against a conventional playbook and the forum's script. docs/performance.md has the method."""

import json
import statistics

from benchmarks.bench import BASELINES, BITS_PER_SECOND, CUDA_AS_DEPENDENCIES, ONE_WHEEL, bench_behind_the_uplink
from benchmarks.measuring import spread, usage
from simulator import BUILD

RERUNS, FLEET = 9, 4
LIMITS = {
    "rerun_ratio": 0.45,
    "rerun_round_trips": 2,
    "first_install_ratio": 1.0,
    "fleet_ratio": 0.35,
    "origin_bytes_ratio": 1.05,
    "bundled_install_ratio": 1.0,
}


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
    # Through every role, which a rerun would leave out. In check mode, since a run changes no board under two names.
    quick = ("--check", "-e", json.dumps({"jetson_verify_checks": ["import_torch"], "__jetson_playbook": "benchmark"}))
    fleets = {count: (boards * count)[:count] for count in (3, 30)}
    used = {count: usage(bench.command("site.yml", fleet, *quick), **bench.place) for count, fleet in fleets.items()}
    figures = {f"controller_{name}_{count}": [value] for count in used for name, value in used[count].items()}
    return {**figures, **{f"controller_{name}_growth": [used[30][name] / used[3][name]] for name in used[3]}}


def over_the_download(name, seconds, size):
    """What an install takes beyond the time that its bytes need on the line."""
    return {f"{name}_seconds_over_download": seconds - size * 8 / BITS_PER_SECOND}


def measure_bundled(bench):
    with bench.fresh_boards(1) as boards:
        scripted = note("Seconds for the script with CUDA as dependencies", bench.script(boards))
    with bench.fresh_boards(1) as boards:
        taken, size = note("Seconds and bytes for site.yml with CUDA as dependencies", bench.install(boards))
    once = {
        "bundled_install_ratio": taken / scripted,
        **{"bundled_install_seconds_ours": taken, "bundled_install_seconds_script": scripted},
        **{"origin_bytes_bundled": size, **over_the_download("bundled_install", taken, size)},
    }
    return {name: [value] for name, value in once.items()}


def measure(bench):
    with bench.fresh_boards(FLEET) as boards:
        fleet_seconds, fleet_bytes = note(f"Seconds and bytes for site.yml on {FLEET}", bench.install(boards))
        figures = note("The controller", growth(bench, boards))
    with bench.fresh_boards(1) as boards:
        one_seconds, one_bytes = note("Seconds and bytes for site.yml on 1", bench.install(boards))
        figures.update(note("The reruns", reruns(bench, boards)))
    scripted = {}
    for count in (1, FLEET):
        with bench.fresh_boards(count) as boards:
            scripted[count] = note(f"Seconds for the script on {count}", bench.script(boards))
    once = {
        "first_install_ratio": one_seconds / scripted[1],
        "fleet_ratio": fleet_seconds / scripted[FLEET],
        "origin_bytes_ratio": fleet_bytes / one_bytes,
        **{"first_install_seconds_ours": one_seconds, "first_install_seconds_script": scripted[1]},
        **{"fleet_seconds_ours": fleet_seconds, "fleet_seconds_script": scripted[FLEET]},
        **{"origin_bytes_one": one_bytes, "origin_bytes_fleet": fleet_bytes},
        **over_the_download("first_install", one_seconds, one_bytes),
        **over_the_download("fleet", fleet_seconds, fleet_bytes),
    }
    return {**figures, **{name: [value] for name, value in once.items()}}


def main():
    with bench_behind_the_uplink(ONE_WHEEL) as bench:
        figures = measure(bench)
    with bench_behind_the_uplink(CUDA_AS_DEPENDENCIES) as bench:
        figures.update(measure_bundled(bench))
    result = {name: statistics.median(values) for name, values in figures.items()}
    result["spread"] = {name: spread(values) for name, values in figures.items()}
    (BUILD / "benchmark.json").write_text(json.dumps(result, indent=2) + "\n")
    print(f"\n{'':40}{'median':>16}{'least':>16}{'most':>16}  runs  at most")
    for name in dict.fromkeys([*LIMITS, *figures]):
        row, limit = result["spread"][name], LIMITS.get(name)
        verdict = f"{limit:7g} {'met' if row['median'] <= limit else 'MISSED'}" if limit else ""
        print(f"{name:40}{row['median']:16,.2f}{row['least']:16,.2f}{row['most']:16,.2f}{row['runs']:6}  {verdict}")


if __name__ == "__main__":
    main()
