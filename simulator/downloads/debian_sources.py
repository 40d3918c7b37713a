"""Real upstream source archives, as Debian publishes them, fetched into build/ when first needed."""

import tempfile
from pathlib import Path

from simulator import BUILD, run, write_tree

SOURCES = "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] {mirror} {suite} main\n"


def _mirror():
    """The one that this machine uses."""
    listed = run("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)").stdout.split()
    return next(address for address in listed if address.rstrip("/").endswith("/debian"))


def source_archive(package, suite):
    """The orig tarball. apt works in a folder of its own, so this machine's sources and lists stay as they are."""
    home = BUILD / "debian-sources" / suite
    pattern = f"{package}_*.orig.tar.*[zx2]"  # Not its signature.
    if not any(home.glob(pattern)):
        home.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home) as folder:
            write_tree(folder, {"sources.list": SOURCES.format(mirror=_mirror(), suite=suite), "status": ""})
            for name in ("parts", "lists/partial", "cache"):
                Path(folder, name).mkdir(parents=True)
            places = {
                "Etc::SourceList": "sources.list",
                "Etc::SourceParts": "parts",
                "State::Lists": "lists",
                "State::status": "status",
                "Cache": "cache",
            }
            apt = ["apt-get", *(f"-oDir::{key}={folder}/{name}" for key, name in places.items())]
            run(*apt, "update", "--error-on=any")
            run(*apt, "source", "--download-only", "--tar-only", "--only-source", package, cwd=folder)
            (fetched,) = Path(folder).glob(pattern)
            fetched.rename(home / fetched.name)
    return next(home.glob(pattern))
