"""Reads requirements files, and variables that hold the same lines. Every bad line is reported, at once."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from ...module_utils._base.addresses import public_requirement, without_secrets
from ...module_utils._base.errors import Refusal
from ...module_utils._formats.distributions import is_unnamed
from .._catalog import address_forms, values
from .._catalog.files import File
from . import grammar
from .listing import Line, Listing
from .requirement import ARCHIVE, as_a_place, located, parse_requirement

MAX_LINES, MAX_FILES = 2000, 100
_MOST_NAMED = 30
_INDEXES = ("index-url", "extra-index-url", "find-links")
_PYTORCHS_HOST = re.compile(r"download(-r2)?\.pytorch\.org")


class _Source(NamedTuple):
    title: str
    folders: Sequence[str]  # Where its relative paths start.
    is_file: bool = False
    holds_constraints: bool = False
    home: Sequence[str] = ()  # The first file's folder. pip would be run there, and start a package's path from it.


class _TooMuch(Refusal):
    """Ends the reading."""


class _Reader:
    def __init__(self, variable: str) -> None:
        self.variable, self.problems = variable, list[str]()
        self.lines, self.options, self.links = list[Line](), list[str](), list[File]()
        self.secrets, self.notes = dict[str, str](), list[str]()
        self._written = ""  # The line that is being read, with its variables.
        self._files_read: set[tuple[str, bool]] = set()

    def listing(self) -> Listing:
        if self.problems:
            more = [f"And {len(self.problems) - _MOST_NAMED} more."] if self.problems[_MOST_NAMED:] else []
            raise Refusal("\n".join([*self.problems[:_MOST_NAMED], *more]))
        return Listing(self.lines, list(dict.fromkeys(self.options)), self.links, self.secrets, self.notes)

    def read_file(self, written: str, parent: _Source, holds_constraints: bool = False) -> None:
        written = unquote(written.removeprefix("file://")) if written.startswith("file:///") else written
        if re.match(r"\w+://", written):
            raise Refusal("a requirements file is not fetched from an address. Save it on the controller.")
        if not (path := located(written, parent.folders)):
            raise Refusal(f"there is no file {values.quoted(written)} on the controller, in {parent.folders[0]}.")
        if not os.path.isfile(path) or re.search(r"(\.(toml|ya?ml|cfg|py)|Pipfile)$", path):
            raise Refusal(f"{values.quoted(written)} is no requirements file. Name one, or list a project's folder.")
        if (key := (os.path.realpath(path), holds_constraints)) in self._files_read:
            return
        self._files_read.add(key)
        if len(self._files_read) > MAX_FILES:
            raise _TooMuch(f"{self.variable} leads to more than the limit of {MAX_FILES} files.")
        title = os.path.normpath(os.path.join(os.path.dirname(parent.title), written)) if parent.is_file else written
        folder = os.path.dirname(path)
        source = _Source(title, [folder, *parent.folders], True, holds_constraints, parent.home or [folder])
        lines = list(grammar.logical_lines(grammar.text_of(Path(path))))
        self.notes += [] if lines else [f"{title} lists nothing."]
        for number, text in lines:
            self.read_line(text, f"{title}, line {number}", source)

    def read_line(self, text: str, where: str, source: _Source) -> None:
        if len(self.lines) + len(self.options) + len(self.problems) > MAX_LINES:
            raise _TooMuch(f"{self.variable} has more than the limit of {MAX_LINES} lines.")
        self._written = text
        try:
            requirement, options = grammar.split(text)
            for each in [*filter(None, [requirement]), *map(as_a_place, options.get("editable", []))]:
                self._add_requirement(each, options, where, source)
            if "editable" in options:
                self.notes.append(f"{where} is installed as a copy, not in editable form.")
            if not requirement:
                self._add_options(options, where, source)
        except _TooMuch:
            raise
        except (Refusal, OSError) as problem:
            if not grammar.is_never_for_a_jetson(text):
                self.problems.append(f"{where}: {problem}")

    def _add_requirement(self, given: str, options: Mapping[str, list[str]], where: str, source: _Source) -> None:
        text, file = parse_requirement(given, [*source.home, *source.folders], self.variable, self.lines)
        hashes = tuple(sorted(each.lower() for each in options.get("hash", [])))
        if not all(
            re.fullmatch(r"sha256:[0-9a-f]{64}|sha384:[0-9a-f]{96}|sha512:[0-9a-f]{128}", each) for each in hashes
        ):
            raise Refusal("it has a --hash that is not such as sha256: and 64 hexadecimal digits.")
        if (public := grammar.with_paths_hidden(public_requirement(text), self._written)) != text:
            self.secrets[public] = text
        for_build = tuple(f"--{name}={value}" for name in grammar.FOR_A_BUILD for value in options.get(name, []))
        line = Line(public, where, source.is_file, source.holds_constraints, hashes, for_build, file)
        if line.is_constraint and (file or public != text):
            raise Refusal("a constraint cannot be a path or hold a login. Make it a requirement.")
        self.lines.append(line)

    def _add_links(self, written: str, where: str, source: _Source) -> None:
        if not (folder := located(written, source.folders)):  # pip goes on too.
            way_out = "For one on the board, write file:///FOLDER."
            self.notes.append(f"{where}: there is no folder {values.quoted(written)} on the controller. {way_out}")
            return
        if not os.path.isdir(folder):
            raise Refusal(f"{values.quoted(written)} is not a folder. Name the folder that holds the wheels.")
        names = sorted(filter(ARCHIVE.search, os.listdir(folder)))
        if len(names) > values.MAX_ITEMS:
            raise Refusal(f"{values.quoted(written)} has more than the limit of {values.MAX_ITEMS} packages.")
        self.links += [
            File(name, path=os.path.join(folder, name), variable=self.variable, written=os.path.join(written, name))
            for name in names
        ]

    def _add_index(self, name: str, value: str, where: str, source: _Source) -> None:
        if name == "find-links" and not re.match(r"\w+:/", value):
            self._add_links(value, where, source)
        elif _PYTORCHS_HOST.fullmatch(address_forms.checked("it", value).hostname or ""):
            self.notes.append(
                f"{where} names PyTorch's own index, which is not used: torch comes from the version map."
            )
        else:
            public = grammar.with_paths_hidden(public_requirement(f"x @ {value}").removeprefix("x @ "), self._written)
            self.options.append(f"--{name} {shlex.quote(public)}")
            self.secrets |= {self.options[-1]: f"--{name} {shlex.quote(value)}"} if public != value else {}

    def _add_options(self, options: Mapping[str, list[str]], where: str, source: _Source) -> None:
        for name, value in ((name, value) for name, given in options.items() for value in given):
            if name in ("requirement", "constraint"):
                self.read_file(value, source, name == "constraint")
            elif name in _INDEXES:
                self._add_index(name, value, where, source)
            elif name in (*grammar.WITH_A_VALUE, *grammar.FLAGS):
                self.options.append(f"--{name} {shlex.quote(value)}" if value else f"--{name}")
            elif name == "require-hashes":
                self.notes.append(
                    f"{where}: each --hash is checked, but a board may need packages that have none there."
                )
            elif name == "hash":
                raise Refusal("it has a --hash and no requirement. End the line above it with a backslash.")


def _in_one_item(item: Any, name: str) -> list[str]:
    """An item may be a whole file's text, or several packages with commas between them."""
    text = item if isinstance(item, str) else values.text(name, item) or ""
    if len(text) > grammar.MAX_FILE_BYTES:
        raise Refusal(f"{name} is longer than the limit of {grammar.MAX_FILE_BYTES:,} characters.")
    return text.splitlines()


def packages(name: str, value: Any, search_folders: Sequence[str] = ()) -> Listing:
    reader, source = _Reader(name), _Source(name, [os.getcwd(), *search_folders])
    text = "\n".join(line for item in values.items(name, value) for line in _in_one_item(item, name))
    for number, line in grammar.logical_lines(text):
        where = f"{name}, line {number}" if "\n" in text else name
        for part in values.without_commas(line):
            reader.read_line(part, where, source)
    return reader.listing()


def without_dependencies(name: str, value: Any, search_folders: Sequence[str] = ()) -> Listing:
    listing = packages(name, value, search_folders)
    if unnamed := [line for line in listing.lines if is_unnamed(line.name)]:
        raise Refusal(
            f"{without_secrets(str(unnamed[0]))} has no name. Write 'NAME @ ADDRESS', or for a folder, list that with "
            "your other packages and its name here."
        )
    return listing


def files(name: str, value: Any, search_folders: Sequence[str] = ()) -> Listing:
    reader, source = _Reader(name), _Source(name, [os.getcwd(), *search_folders])
    for item in values.items(name, value):
        if isinstance(item, str) and "\n" in item.strip():
            raise Refusal(f"{name} takes a file's name, and has its text. Leave out the lookup.")
        written = (values.any_path(name, item) or "").replace("\\", "/")
        for each in [written] if located(written, source.folders) else filter(None, map(str.strip, written.split(","))):
            try:
                reader.read_file(each, source)
            except _TooMuch:
                raise
            except (Refusal, OSError) as problem:
                reader.problems.append(f"{name}: {problem}")
    return reader.listing()
