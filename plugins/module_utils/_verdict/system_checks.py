"""The verdicts on Docker, its images, the power settings and jtop. What was not asked for can only warn."""

from typing import Iterator, List, Optional

from .._checks.table import GPU, TORCH
from .._docker.kernel import KNOWN_FAILURE
from .._examination.docker import FoundDocker, FoundImage
from .._examination.system import FoundSystem
from .._facts.detect import Facts
from .._facts.docker import RUNTIME, DockerFacts, docker_text
from .._facts.power import PowerFacts, power_text
from .._model.system import SystemWishes
from .findings import ALARMS, Finding, computed_finding

_RUN_AGAIN = "Run site.yml to put that right."


def _docker(facts: DockerFacts, found: Optional[FoundDocker], is_wanted: bool) -> Iterator[Finding]:
    text, alarm = f"Docker {docker_text(facts)}", "failed" if is_wanted else "warning"
    if found is None:
        yield from [Finding("docker", "failed", f"Docker is not installed. {_RUN_AGAIN}")] if is_wanted else []
        return
    if found["faults"]:
        yield Finding("docker", alarm, " ".join(found["faults"]))
    elif found["differences"]:
        yield Finding("docker", alarm, f"Docker: {'; '.join(found['differences'])}." + f" {_RUN_AGAIN}" * is_wanted)
    elif found["risks"]:
        yield Finding("docker", "warning", " ".join(found["risks"]))
    elif is_wanted and not found["is_asked"]:
        yield Finding("docker", "failed", text, "docker-daemon-not-running")
    else:
        yield Finding(
            "docker", "passed" if found["is_asked"] and facts["default_runtime"] == RUNTIME else "skipped", text
        )
    if found["raw_table"]:
        yield Finding("docker_network", "warning", found["raw_table"], KNOWN_FAILURE)


def _in_image(image: FoundImage, require_gpu: bool) -> Iterator[Finding]:
    name, computed = f"image {image['name']}", image["computed"]
    if image["doubt"]:
        yield Finding(
            f"{name}: digest", "warning", f"It was not compared with the build that you pinned. {image['doubt']}"
        )
    if not image["is_there"]:
        yield Finding(name, "failed", f"Docker lacks it, or has another build under that name. {_RUN_AGAIN}")
    elif image["problem"]:
        yield Finding(name, "failed", f"A container does not start from it, or its Python does not: {image['problem']}")
    elif not image["has_shell"]:
        yield Finding(
            name, "failed" if image["has_torch"] else "skipped", "it is there, but has no sh to look into it with"
        )
    elif computed is None:
        reason = "it is there, and its python3 has no torch to check"
        yield Finding(name, "failed" if image["has_torch"] else "passed", reason)
    else:
        worked = {check["name"] for check in computed["checks"] if check["status"] in ("passed", "warning")}
        on_gpu = [check["status"] for check in computed["checks"] if check["name"].endswith("_gpu")]
        gpu_passed = GPU in worked and "failed" not in on_gpu
        findings = [computed_finding(check, require_gpu, TORCH in worked, gpu_passed) for check in computed["checks"]]
        # The known failures' fixes are for the board's own environment.
        for each in (each for each in findings if each.status in ALARMS):
            yield each._replace(name=f"{name}: {each.name}", cause=None)
        if not any(each.status == "failed" for each in findings):
            where = "on the CPU and the GPU" if gpu_passed else "but nothing was proved on the GPU"
            passed = sum(each.status == "passed" for each in findings)
            yield Finding(name, "passed", f"torch {computed['torch']['version']} passed {passed} checks in it, {where}")


def _images(found: Optional[FoundDocker], wishes: SystemWishes, require_gpu: bool) -> List[Finding]:
    if found and found["images"]:
        return [finding for image in found["images"] for finding in _in_image(image, require_gpu)]
    reason = "Docker is not running, or this user may not ask it"
    return [Finding(f"image {image.name}", "failed", reason) for image in wishes.images]


def _mode(power: PowerFacts, found: FoundSystem, may_reboot: bool) -> Iterator[Finding]:
    wanted, text = found["mode"], power_text(power)
    if wanted and wanted != (power["pending_mode"] or power["mode"]):
        yield Finding("power_mode", "failed", f"The mode is {text or 'not set'}, and not {wanted}. {_RUN_AGAIN}")
    elif power["pending_mode"]:
        yield Finding(
            "power_mode",
            "warning",
            f"The mode is {text}. Reboot the board{', or set jetson_reboot' * bool(wanted and not may_reboot)}.",
        )
    elif found["mode_has_failed"]:
        reason = f"nvpmodel.service failed at boot, so {text} may not be in force"
        yield Finding("power_mode", "failed" if wanted else "warning", reason, "power-mode-not-applied")
    elif wanted:
        yield Finding("power_mode", "passed", text)


def system_checks(found: FoundSystem, facts: Facts, wishes: SystemWishes, require_gpu: bool) -> List[Finding]:
    return [
        *_docker(facts["docker"], found["docker"], wishes.docker),
        *_images(found["docker"], wishes, require_gpu),
        *_mode(facts["power"], found, wishes.power.may_reboot),
        *(Finding(name, "failed" if fault else "passed", fault) for name, fault in found["unmet"].items()),
    ]
