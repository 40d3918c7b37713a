"""Stops a run on a board with Python 3.10 at a chosen moment."""

# Acts once, when any Python of the board first does the thing named in /run/cut/at.
HOOK = """
import os, sys, time
def hook(event, arguments):
    is_write = event != "open" or "w" in str(arguments[1])
    if event == kind and part in str(arguments[0]) and is_write and os.path.exists("/run/cut/at"):
        os.rename("/run/cut/at", "/run/cut/reached")
        os.system(action)
if os.path.exists("/run/cut/at"):
    kind, part, action = open("/run/cut/at").read().split(" ", 2)
    sys.addaudithook(hook)
"""


def install_hook(board):
    board.write({"/opt/python/lib/python3.10/site-packages/sitecustomize.py": HOOK})


def arm(board, moment, action):
    board.root(f"rm -rf /run/cut; mkdir -m 777 /run/cut; printf %s '{moment} {action}' > /run/cut/at")


def has_reached(board):
    return board.root("test -e /run/cut/reached", check=False).returncode == 0
