"""Adds to the vendor's apt source of a board that is running."""

import tempfile
from pathlib import Path

from simulator.stand_ins.debs import index_repository


def offer(board, build):
    """build puts packages in the folder that it is given."""
    with tempfile.TemporaryDirectory() as folder:
        build(folder)
        index_repository(folder)
        Path(folder, "Packages").rename(Path(folder, "More"))
        board.write({f"/srv/vendor/{file.name}": file.read_bytes() for file in Path(folder).iterdir()})
    board.root("cd /srv/vendor && cat More >> Packages && rm More")
