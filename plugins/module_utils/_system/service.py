"""A systemd service's user, variables and Python."""

import contextlib
import glob
import grp
import os
import pwd
import re
import shlex
import shutil
from typing import Dict, List, NamedTuple, Optional, Tuple

from .._base.changes import read_text
from .._base.errors import Refusal, last_lines
from .._base.root import Root
from .._base.typed import TypedDict
from .._process.account import Account
from .._process.tools import try_tool
from .login_variables import parse_environ
from .shell import SERVICE_PATH

# With these, a check could speak to systemd in the service's name.
_SYSTEMDS_OWN = re.compile(r"NOTIFY_SOCKET|LISTEN_|WATCHDOG_|JOURNAL_STREAM")
_PYTHON = re.compile(r"python[\d.]*$")


class Start(NamedTuple):
    variables: Dict[str, str]
    python: Optional[str]
    note: Optional[str] = None


class ServiceHealth(TypedDict):
    name: str
    state: str
    result: str
    has_failed: bool
    journal: str


def parse_environment_file(text: str) -> Dict[str, str]:
    """As systemd reads it: nothing is expanded, and a line that starts with "export" counts for nothing."""
    variables = {}
    for name, value in re.findall(
        r"^[ \t]*([A-Za-z_]\w*)[ \t]*=[ \t]*(.*?)\s*$", text.replace("\\\n", ""), re.MULTILINE
    ):
        quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
        inner = value[1:-1] if quoted else value
        variables[name] = inner if quoted and value[0] == "'" else re.sub(r'\\(["\\$` ])', r"\1", inner)
    return variables


def _python_of(command: List[str], path: str) -> Optional[str]:
    """The interpreter that a command line starts, directly, through env or by a script's first line."""
    for _ in range(4):
        if command and os.path.basename(command[0]) == "env":
            command = [word for word in command[1:] if "=" not in word and not word.startswith("-")]
        program = shutil.which(command[0], path=path) if command else None
        if command and program is None:
            raise Refusal(f"The service cannot start: there is no {command[0]}. Correct its unit, or mount that drive.")
        if program is None or _PYTHON.match(os.path.basename(program)):
            return program
        first_line = Root().text(program, 256).split("\n")[0]
        command = first_line[2:].split() if first_line.startswith("#!") else []
    return None


class Service:
    def __init__(self, name: str) -> None:
        self.name = name if name.endswith(".service") else f"{name}.service"
        shown = try_tool("systemctl", "show", "--", self.name)
        self._properties: List[Tuple[str, str]] = re.findall(r"^(\w+)=(.*)$", shown.output, re.MULTILINE)
        if self._one("LoadState") != "loaded":
            state = self._one("LoadState") or last_lines(shown.output, 1)
            raise Refusal(f"systemd has no service {self.name} ({state}). Correct jetson_verify_service.")
        if self._one("DynamicUser") == "yes":
            raise Refusal(f"{self.name} has a DynamicUser, which cannot be taken on. Check with jetson_user instead.")

    def _all(self, name: str) -> List[str]:
        return [value for key, value in self._properties if key == name]

    def _one(self, name: str) -> str:
        return "".join(self._all(name)[:1])

    @property
    def user(self) -> str:
        user = self._one("User") or "root"
        with contextlib.suppress(KeyError, ValueError):
            return pwd.getpwuid(int(user)).pw_name
        return user

    @property
    def groups(self) -> List[int]:
        names = f"{self._one('Group')} {self._one('SupplementaryGroups')}".split()
        try:
            return [int(name) if name.isdigit() else grp.getgrnam(name).gr_gid for name in names]
        except KeyError as error:
            raise Refusal(f"{self.name} names a group that does not exist: {error}. Correct the unit.") from None

    @property
    def has_failed(self) -> bool:
        """Also one that systemd keeps starting again."""
        is_waiting_to_restart = self._one("SubState") == "auto-restart" and self._one("Result") != "success"
        return self._one("ActiveState") == "failed" or is_waiting_to_restart

    def health(self) -> ServiceHealth:
        journal = (
            try_tool("journalctl", "--no-pager", "--output=cat", "--lines=15", f"--unit={self.name}")
            if self.has_failed
            else None
        )
        return {
            "name": self.name,
            "state": self._one("ActiveState"),
            "result": self._one("Result"),
            "has_failed": self.has_failed,
            "journal": last_lines(journal.output) if journal else "",
        }

    def _running(self) -> Optional[Start]:
        """A Python of the service's shows what any wrapper script has set."""
        group = self._one("ControlGroup")
        processes = sorted(filter(str.isdigit, os.listdir("/proc")), key=int) if group else []
        for process in processes:
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                if f"{group}\n" not in (read_text(f"/proc/{process}/cgroup") or ""):
                    continue
                program = (read_text(f"/proc/{process}/cmdline") or "").split("\0")[0]
                if _PYTHON.match(os.path.basename(program)):
                    variables = parse_environ(read_text(f"/proc/{process}/environ") or "")
                    python = os.path.join(os.readlink(f"/proc/{process}/cwd"), program) if "/" in program else program
                    return Start(variables, _python_of([python], variables.get("PATH", os.defpath)))
        return None

    def _configured(self) -> Start:
        entry = pwd.getpwnam(self.user)
        variables = {"PATH": ":".join(SERVICE_PATH)}
        variables.update(re.findall(r"^(\w+)=(.*)$", try_tool("systemctl", "show-environment").output, re.MULTILINE))
        if self._one("User"):
            variables.update(HOME=entry.pw_dir, USER=self.user, LOGNAME=self.user, SHELL=entry.pw_shell)
        try:
            words = shlex.split(self._one("Environment"))
        except ValueError:  # Older releases print the values unquoted.
            words = self._one("Environment").split()
        variables.update(parse_environ("\0".join(words)))
        for line in [*self._all("EnvironmentFiles"), *self._all("EnvironmentFile")]:
            pattern, _, flags = line.rpartition(" (")
            files = sorted(glob.glob(pattern))
            if not files and "ignore_errors=no" in flags:
                with contextlib.suppress(FileNotFoundError):
                    os.stat(pattern)  # It may only be hidden from this user.
                raise Refusal(f"{self.name} cannot start: its EnvironmentFile {pattern} is missing. Correct the unit.")
            for file in files:
                variables.update(parse_environment_file(read_text(file) or ""))
        for name in self._one("UnsetEnvironment").split():
            variables.pop(name, None)

        command = re.search(r"path=(.*?) ; argv\[\]=\S+ ?(.*?) ;", self._one("ExecStart"))
        python = (
            _python_of([command.group(1), *command.group(2).split()], variables.get("PATH", "")) if command else None
        )
        note = f"{self.name} runs no Python now and starts none directly, so what its script sets was not seen."
        return Start(variables, python, None if python else note)

    def start(self) -> Start:
        try:
            found = self._running()
        except PermissionError:  # Without CAP_SYS_PTRACE, not even root may look into another user's process.
            with Account(self.user).acting():
                found = self._running()
        found = found or self._configured()
        return found._replace(variables={k: v for k, v in found.variables.items() if not _SYSTEMDS_OWN.match(k)})
