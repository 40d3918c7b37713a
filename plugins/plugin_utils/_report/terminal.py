"""Whether a person is watching the output."""

import os
import sys


def is_terminal() -> bool:
    """ansible-runner, and so AWX, keeps its log through a terminal of its own."""
    return (
        sys.stdout.isatty() and os.environ.get("TERM", "dumb") != "dumb" and "AWX_ISOLATED_DATA_DIR" not in os.environ
    )
