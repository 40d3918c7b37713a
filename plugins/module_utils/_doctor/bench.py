"""jetson-doctor bench."""

import contextlib
from typing import Any, Dict, Optional

from .._base.errors import Refusal, last_lines
from .._base.root import Root
from .._base.typed import TypedDict
from .._checks import throughput, tools
from .._checks.session import throwaway_caches
from .._facts.detect import detect
from .._facts.power import power_facts
from .._process.strays import ending_strays
from .._process.worker import Worker
from .facts import headline
from .options import Options, environment_of, subject_of
from .sensors import Sensors
from .terminal import Terminal

PRECISIONS = {"fp32": "float32", "fp16": "float16"}
_SAMPLE_SECONDS = 1.0


class Speed(TypedDict):
    status: str
    images_per_second: Optional[float]
    reason: Optional[str]


def _ask(worker: Worker, options: Options, *timing: Any) -> Dict[str, Any]:
    outcome = worker.ask(*timing, timeout=options.timeout)
    if outcome.answer is None:
        raise Refusal(f"The model could not be timed: {outcome.problem}. Try a smaller --batch, or run jetson-doctor.")
    return dict(outcome.answer)


def _speed(worker: Worker, options: Options, device: str, dtype: str, sensors: Sensors) -> Speed:
    if (device, dtype) == ("cpu", "float16"):
        return {"status": "skipped", "images_per_second": None, "reason": "FP16 is for the GPU"}
    images, seconds = 0, 0.0
    while seconds < options.seconds:
        part = _ask(worker, options, options.model, options.batch, device, dtype, _SAMPLE_SECONDS)
        sensors.sample()
        if "error" in part:
            return {"status": "failed", "images_per_second": None, "reason": part["error"]}
        images, seconds = images + part["images"], seconds + part["seconds"]
    return {"status": "passed", "images_per_second": round(images / seconds, 2), "reason": None}


def _show_board(mode: Optional[str], sensors: Sensors, terminal: Terminal) -> None:
    throttling = sensors.throttling()
    blind = "" if sensors.shows_heat_limits else ", but this board does not show throttling for heat"
    blind = blind if sensors.shows_current_limits else ", but this board does not show throttling for current"
    heat = f"{sensors.first} C at the start, {sensors.hottest} C at most" if sensors.first is not None else "unknown"
    terminal.line(f"Power mode   {mode or 'unknown'}")
    terminal.line(f"Temperature  {heat}")
    terminal.line(f"Throttling   {'unknown' if throttling is None else '; '.join(throttling) or 'none seen' + blind}")


def run(options: Options, terminal: Terminal) -> int:
    facts, subject, speeds = detect(), subject_of(options, environment_of(options)), {}
    with contextlib.ExitStack() as stack:
        variables = stack.enter_context(throwaway_caches(subject.account))
        stack.enter_context(ending_strays())
        worker = Worker(subject.python, (tools, throughput), throughput.measure, subject.account, variables)
        stack.callback(worker.close)
        found = _ask(worker, options)
        if "error" in found:
            problem = last_lines(found["error"], 1)
            raise Refusal(f"bench needs torch and torchvision in {subject.python} ({problem}). Run jetson-doctor.")
        if options.require_gpu and not found["gpu"]:
            raise Refusal(
                "torch finds no GPU. Run jetson-doctor for the cause, or add --no-require-gpu to time the CPU."
            )
        device, sensors, side = "cuda" if found["gpu"] else "cpu", Sensors(Root()), throughput.IMAGE_SIDE
        if not options.json:
            terminal.line(label=headline(facts))
            what = f"{options.model}, {options.batch} images of {side} x {side} at a time"
            terminal.line(f"{what}, with torch {found['torch']} on {found['gpu'] or 'the CPU'}")
        for name, dtype in PRECISIONS.items():
            speed = speeds[name] = _speed(worker, options, device, dtype, sensors)
            result = f"{speed['status']}: {last_lines(speed['reason'], 2)}" if speed["reason"] else None
            if not options.json:
                terminal.line(f"{name.upper():<13}{result or str(speed['images_per_second']) + ' images a second'}")
    mode = power_facts(Root())["mode"]
    if options.json:
        what_ran = {"python": subject.python, **found, "device": device, "model": options.model, "batch": options.batch}
        heat = {"start": sensors.first, "highest": sensors.hottest}
        terminal.json({**what_ran, **speeds, "power_mode": mode, "celsius": heat, "throttling": sensors.throttling()})
    else:
        _show_board(mode, sensors, terminal)
    return int(any(speed["status"] == "failed" for speed in speeds.values()))
