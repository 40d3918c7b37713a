"""The main job, as a board's owner runs it, with a real CUDA build of torch."""

import os
import subprocess
import sys
from contextlib import contextmanager

import yaml

from simulator import BUILD, PROJECT
from simulator.board import Board, login

COMMAND = ["ansible-playbook", "site.yml", "-i", "jetsons"]
REAL_PAIR = {
    "cuda": "bundled",
    "torch": {
        "filename": "torch-1.13.1-cp38-cp38-manylinux1_x86_64.whl",
        "index": True,
        "sha256": "727dbf00e2cf858052364c0e2a496684b9cb5aa01dc8a8bc8bbb7c54502bdcdd",
    },
    "torchvision": {
        "filename": "torchvision-0.14.1-cp38-cp38-manylinux1_x86_64.whl",
        "index": True,
        "sha256": "0ed02aefd09bf1114d35f1aa7dce55aa61c2c7e57f9aa02dce362860be654e85",
    },
}
SHOW = """python -c '
import torch, torchvision
boxes = torch.tensor([[0., 0., 10., 10.], [1., 1., 10., 10.], [20., 20., 30., 30.]])
weight = torch.tensor(3., requires_grad=True)
(weight * weight).backward()
print("torch", torch.__version__, "for CUDA", torch.version.cuda, "with torchvision", torchvision.__version__)
print("On the CPU, NMS keeps", torchvision.ops.nms(boxes, torch.tensor([.9, .8, .7]), .5).tolist(), end=" ")
print("and the gradient of 3 squared is", weight.grad.item())'"""


@contextmanager
def owners_checkout(folder, board, user):
    """The project's files beside the two that an owner writes, so that a real jetsons file is never overwritten."""
    links = [folder / name for name in ("site.yml", "ansible.cfg", "playbooks", "collections")]
    variables = {**login(user), "jetson_pytorch_wheels": [REAL_PAIR], "jetson_verify_require_gpu": False}
    (folder / "group_vars").mkdir(parents=True, exist_ok=True)
    (folder / "group_vars/all.yml").write_text(yaml.safe_dump(variables))
    (folder / "jetsons").write_text(f"{board.address}\n")
    try:
        for link in links:
            link.unlink(missing_ok=True)
            link.symlink_to(PROJECT / link.name)
        yield {"cwd": folder, "env": dict(os.environ, XDG_CACHE_HOME=str(BUILD / "cache"))}
    finally:
        for link in links:
            link.unlink(missing_ok=True)


def main():
    with Board() as board, owners_checkout(BUILD / "demo", board.start("xavier"), "jetson") as place:
        print(f"A simulated Xavier NX (x86-64, no GPU) is at {board.address}.\n\n$ {' '.join(COMMAND)}", flush=True)
        status = subprocess.run(COMMAND, check=False, **place).returncode
        if status == 0:
            print(f"\nThen, over SSH:\n{board.ssh(SHOW).stdout}", end="")
        return status


if __name__ == "__main__":
    sys.exit(main())
