import random

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._system.data_dir import data_drives
from ansible_collections.edgeml.jetson.plugins.module_utils._system.filesystems import parse_mountinfo
from ansible_collections.edgeml.jetson.plugins.module_utils._system.fstab import our_line, parse_fstab, with_line

from simulator import run

PIECES = ["UUID=1", "/mnt/nvme", "/a\\040b", "#", " ", " ", "\t", "\r", "\n", "\n", "\x0b", "\x85", "\u2028", "\udce9"]
PIECES += ["ext4", "swap", "nofail", ",", "\\", "\\777", "0", "# x /mnt/nvme y x-edgeml.jetson=1\n"]


def at(target):
    return lambda entry: entry.target == target


def test_other_lines_survive_byte_for_byte():
    chance = random.Random(3)
    for _ in range(2000):
        above, below = ("".join(chance.choices(PIECES, k=chance.randrange(25))) for _ in range(2))
        target = chance.choice(["/mnt/nvme", "/a b", "/tab\tand\\040#", "/new\nline", "/é"])
        first, second = (our_line(f"UUID={number}", target, "ext4", ["defaults"]) for number in (7, 8))
        ended = above + "\n" if above and not above.endswith("\n") else above

        added = with_line(above, at(target), first)
        assert added == f"{ended}{first}\n" == with_line(added, at(target), first)
        assert [(e.source, e.target) for e in parse_fstab(added) if e.is_ours] == [("UUID=7", target)]
        assert with_line(added + below, at(target), second) == f"{ended}{second}\n{below}"
        assert with_line(added + below, at(target), None) == ended + below
        assert with_line(added + below, at("/elsewhere"), None) == added + below


def test_libmount_reads_our_line_as_we_do(tmp_path):
    (tmp_path / "fstab").write_text(our_line("UUID=1", "/mnt/a b\\c#", "ext4", ["defaults"]) + "\n")
    shown = run("findmnt", "--tab-file", tmp_path / "fstab", "-rno", "TARGET,OPTIONS,PASSNO").stdout
    assert shown == "/mnt/a\\x20b\\x5cc# defaults,nofail,x-edgeml.jetson=1 0\n"


def test_a_line_of_a_later_format_is_refused():
    with pytest.raises(Refusal, match=r"newer edgeml\.jetson"):
        parse_fstab("UUID=1 /a ext4 x-edgeml.jetson=2")


@pytest.mark.parametrize(
    ("line", "source", "chosen"),
    [
        ("UUID=1 /my\\040ssd/ ext4 nofail", "/dev/nvme1n1", True),
        ("#UUID=1 /my\\040ssd ext4 nofail", "/dev/nvme1n1", False),
        ("UUID=1 /my\\040ssd ext4 noauto", "/dev/nvme1n1", False),
        ("UUID=1 /my\\040ssd ext4 noexec", "/dev/nvme1n1", False),
        ("UUID=1 /my\\040ssd ext4 user", "/dev/nvme1n1", False),
        ("UUID=1 /my\\040ssd ext4 nofail", "/dev/sda1", False),
        ("UUID=1 /my\\040ssd ext4 x-edgeml.jetson=1", "/dev/sda1", True),
        ("UUID=1 /home ext4 defaults", "/dev/nvme1n1", False),
        ("UUID=1 /my\\040ssd ext4 x-edgeml.jetson=1", None, True),
        ("/dev/nvme0n1p1 /my\\040ssd ext4 nofail", None, True),
        ("UUID=1 /mnt/nvme auto nofail", None, True),
        ("UUID=1 /my\\040ssd ext4 nofail", None, False),
    ],
)
def test_the_drive_that_holds_the_data_counts_even_when_it_is_missing(line, source, chosen):
    fstab = parse_fstab(f"/dev/root / ext4 defaults\n{line}")
    mounted = "1 0 259:1 / / rw shared:1 - ext4 /dev/nvme0n1p1 rw\n"
    mounted += f"2 1 259:9 / {line.split()[1].rstrip('/')} rw - ext4 {source} rw\n" if source else ""
    assert data_drives(parse_mountinfo(mounted), fstab, "/mnt/nvme") == ([fstab[-1].target] if chosen else [])
