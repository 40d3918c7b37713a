"""The command line of jetson-doctor."""

import argparse
import re
from typing import TYPE_CHECKING, Callable, Dict, List, Optional, Sequence

from .._base.errors import Refusal
from .._checks.session import MAX_TIMEOUT
from .._checks.throughput import MODELS
from . import bench, check, explaining, facts, packing, share
from .options import Options
from .terminal import Terminal

if TYPE_CHECKING:
    from typing import NoReturn

_ABOUT = "Checks that PyTorch computes on this Jetson's GPU, and names the cause and the fix where it does not."
_COMMANDS: Dict[str, Callable[[Options, Terminal], int]] = {
    "check": check.run,
    "explain": explaining.run,
    "facts": facts.run,
    "bench": bench.run,
    "share": share.run,
    "pack": packing.run,
}
_LISTING = """\
commands:
  check           run the checks, and exit with 1 if one fails (the default)
  explain [FILE]  give causes and fixes for an error or a log, by default standard input
  facts           show which Jetson, JetPack and CUDA this is
  bench           measure images a second, with the temperature and any throttling
  share [FILE]    write one file for a bug report, without names, addresses or serial numbers
  pack FILE       write the doctor as one file, to copy to any board

It needs no sudo and no network, and installs nothing."""
_WHOSE = ("python", "service", "user")
_CHECKING = (*_WHOSE, "packages", "checks", "import_first", "command", "require_gpu", "timeout", "json")
_TAKES = {
    "check": (*_CHECKING, "images"),
    "explain": (*_WHOSE, "file", "json"),
    "facts": ("root", "json"),
    "bench": (*_WHOSE, "require_gpu", "timeout", "model", "batch", "seconds", "json"),
    "share": (*_CHECKING, "file"),
    "pack": ("file",),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> "NoReturn":
        raise Refusal(f"{message}. See jetson-doctor --help.")


def _whole_number(most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (re.fullmatch(r"[0-9]{1,9}", text.strip()) and 0 < int(text) <= most):
            raise argparse.ArgumentTypeError(f"give a whole number from 1 to {most}")
        return int(text)

    return number


def _parser() -> argparse.ArgumentParser:
    usage, layout = "jetson-doctor [COMMAND] [FILE] [options]", argparse.RawDescriptionHelpFormatter
    parser = _Parser(usage=usage, description=f"{_ABOUT}\n\n{_LISTING}", formatter_class=layout, allow_abbrev=False)
    usual, add = Options(), parser.add_argument
    add("--python", metavar="PATH", help="the interpreter or environment to check; by default, it is found")
    add("--service", metavar="UNIT", help="check with the user, variables and Python of this systemd service")
    add("--user", metavar="NAME", help="check as this user, which takes sudo")
    add("--packages", metavar="A,B", action="append", help="more modules that must import")
    add("--checks", metavar="A,B", action="append", help="only these of torch's checks, such as matmul,nms")
    add("--import-first", metavar="A,B", action="append", help="check training again, after importing these")
    add(
        "--no-require-gpu", dest="require_gpu", action="store_false", default=None, help="do not fail for want of a GPU"
    )
    add("--images", metavar="A,B", action="append", help="run torch's checks in these Docker images too")
    add("--command", metavar="TEXT", help="a test of your own, which must exit with 0")
    add("--timeout", metavar="N", type=_whole_number(MAX_TIMEOUT), help=f"seconds for each check ({usual.timeout})")
    add("--json", action="store_true", default=None, help="print JSON, for programs")
    add("--root", metavar="DIR", help="facts: read an image that is mounted here")
    add("--model", choices=MODELS, help=f"bench: the model ({usual.model})")
    add("--batch", metavar="N", type=_whole_number(1024), help=f"bench: images at a time ({usual.batch})")
    add("--seconds", metavar="N", type=_whole_number(3600), help=f"bench: for each precision ({usual.seconds})")
    return parser


def _names(given: Optional[List[str]]) -> Optional[List[str]]:
    return given and [name for each in given for name in each.replace(",", " ").split()]


def run(arguments: Sequence[str], terminal: Terminal) -> int:
    parser = _parser()
    parsed, words = parser.parse_known_args(arguments)  # Python 3.6 takes no option between two positional arguments.
    command, *files = words or ["check"]
    odd = [word for word in words if word.startswith("-") and word != "-"] or files[1:]
    if odd or command not in _COMMANDS:
        parser.error(f"{(odd or words)[0]!r} is no command or option here")
    given = {**vars(parsed), "file": next(iter(files), None)}
    given.update({name: _names(given[name]) for name in ("packages", "checks", "import_first", "images")})
    given = {name: value for name, value in given.items() if value is not None}
    for name in sorted(set(given) - set(_TAKES[command])):
        spelling = {"file": "file", "require_gpu": "--no-require-gpu"}.get(name, f"--{name.replace('_', '-')}")
        parser.error(f"{command} takes no {spelling}")
    for name in (name for name in (*_WHOSE, "root", "file") if given.get(name) == ""):
        parser.error(f"The {name} is given, but empty")
    return _COMMANDS[command](Options(**given), terminal)
