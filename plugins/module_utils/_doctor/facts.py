"""jetson-doctor facts."""

from .._facts.detect import Facts, detect
from .._facts.docker import docker_text
from .._facts.power import power_text
from .options import Options
from .terminal import Terminal


def headline(facts: Facts) -> str:
    if facts["is_jetson"] is False:
        return "This is no Jetson."
    jetpack = f"JetPack {facts['jetpack'] or 'unknown'} (L4T {facts['l4t'] or 'unknown'})"
    cuda = f"CUDA {facts['cuda']['version']}" if facts["cuda"]["version"] else "no CUDA toolkit"
    name = facts["module"] or facts["model"] or ("A Jetson" if facts["is_jetson"] else "Perhaps a Jetson")
    return f"{name}, {jetpack}, {cuda}"


def run(options: Options, terminal: Terminal) -> int:
    facts = detect(options.root)
    if options.json:
        terminal.json(facts)
        return 0
    gpu, cuda = facts["gpu"], facts["cuda"]
    rows = {
        "Model": facts["model"],
        "Chip": facts["soc"],
        "CPU": facts["machine"],
        "GPU": gpu["arch"] and f"{gpu['generation'] or gpu['arch']}, compute capability {gpu['compute_capability']}",
        "Memory": facts["memory_mb"] and f"{facts['memory_mb']} MB",
        "CUDA": cuda["home"] and f"{', '.join(cuda['toolkits'])}; {cuda['home']} has {'no ' * (not cuda['nvcc'])}nvcc",
        "cuDNN": facts["cudnn"],
        "TensorRT": facts["tensorrt"],
        "Python": facts["python"]["version"],
        "Docker": docker_text(facts["docker"]),
        "Power": power_text(facts["power"]),
    }
    terminal.line(label=headline(facts))
    for name, value in rows.items():
        terminal.line(f"{name:<10}{value or 'not found'}")
    for warning in facts["warnings"]:
        terminal.prose(warning, "")
    return 0
