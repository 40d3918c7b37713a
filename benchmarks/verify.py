"""A whole verify.yml against one bare "import torch", on a simulated board with the demo's real torch."""

import statistics

from benchmarks.measuring import seconds
from simulator import BUILD, run
from simulator.board import Board
from simulator.demo import COMMAND, owners_checkout

ROUNDS = 5


def main():
    with Board() as board, owners_checkout(BUILD / "benchmark", board.start("xavier"), "jetson") as place:
        run(*COMMAND, input="", **place)
        actions = {
            "import torch": lambda: board.root("/opt/jetson/pytorch/bin/python -c 'import torch'"),
            "nothing": lambda: board.root("true"),
            "verify.yml": lambda: run("ansible-playbook", "playbooks/verify.yml", "-i", "jetsons", input="", **place),
        }
        rounds = [{name: seconds(action) for name, action in actions.items()} for _ in range(ROUNDS)]
    imports = [each["import torch"] - each["nothing"] for each in rounds]
    verifies = [each["verify.yml"] for each in rounds]
    for name, times in (("import torch", imports), ("verify.yml", verifies)):
        print(f"{name}: {statistics.median(times):.2f} s ({min(times):.2f} to {max(times):.2f})")
    print(f"ratio: {statistics.median(verifies) / statistics.median(imports):.1f}")


if __name__ == "__main__":
    main()
