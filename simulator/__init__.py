"""Simulated boards: containers with systemd and SSH that look like freshly flashed Jetsons."""

import subprocess
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
BUILD = PROJECT / "build"


def run(*argv, check=True, **options):
    done = subprocess.run([str(word) for word in argv], capture_output=True, text=True, check=False, **options)
    if check and done.returncode:
        raise RuntimeError(f"{argv} exited {done.returncode}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done


def podman(*argv, **options):
    # crun refuses hybrid cgroups. conmon leaves a file named oom in the folder where a container was started.
    return run("podman", "--runtime", "runc", *argv, cwd=BUILD, **options)


def write_tree(root, files):
    """Write text or bytes; a Path value makes a link, and a script becomes executable."""
    for name, content in files.items():
        path = Path(root, name.lstrip("/"))
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            path.symlink_to(content)
            continue
        data = content.encode() if isinstance(content, str) else content
        path.write_bytes(data)
        path.chmod(0o755 if data.startswith(b"#!") else 0o644)
    return Path(root)
