import configparser
import io
import random
import tarfile

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._apt import rules
from ansible_collections.edgeml.jetson.plugins.module_utils._base.changes import Changes, with_block
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._environment.guard import guard, with_pip_option
from ansible_collections.edgeml.jetson.plugins.module_utils._environment.libraries import unpack
from ansible_collections.edgeml.jetson.plugins.module_utils._environment.venv import Environment
from ansible_collections.edgeml.jetson.plugins.module_utils._formats.distributions import (
    fingerprint,
    import_name,
    installed,
)
from ansible_collections.edgeml.jetson.plugins.module_utils._system.shell import (
    Variables,
    environment_file,
    shell_script,
)
from ansible_collections.edgeml.jetson.plugins.plugin_utils._report.table import Row, render

from simulator import BUILD, PROJECT, run, write_tree

AWKWARD = '/opt/it\'s "$(id)" `id` *'


def test_all_board_code_loads_under_python_3_6():
    """The modules need Ansible, which they get on the simulated Nano."""
    files = list(PROJECT.glob("plugins/module_utils/**/*.py"))
    need_ansible = [*PROJECT.glob("plugins/modules/*.py"), PROJECT / "plugins/module_utils/_module.py"]
    names = [".".join(path.relative_to(PROJECT).with_suffix("").parts) for path in files if path not in need_ansible]
    program = "\n".join(f"import ansible_collections.edgeml.jetson.{name}" for name in names)
    program += "\nimport sys; [compile(open(p, 'rb').read(), p, 'exec') for p in sys.argv[1:]]"
    program += "\nprint(sum('edgeml' in (getattr(each, '__file__', None) or '') for each in sys.modules.values()))"
    done = run(BUILD / "python/3.6/bin/python", "-Bc", program, *need_ansible, cwd=PROJECT / "collections")
    assert int(done.stdout) == len(files) - 1 > 100


@pytest.mark.parametrize("shell", ["/bin/bash", "/bin/sh"])
def test_paths_get_no_duplicate_and_no_empty_element(shell, tmp_path):
    script = write_tree(tmp_path, {"s": shell_script(Variables({"V": AWKWARD}, {"P": [AWKWARD, "/b"]}))}) / "s"
    chance = random.Random(2)
    for _ in range(40):
        before = chance.choices(["", "/a", "/a b", "/*"], k=chance.randrange(5))
        variables = {"P": ":".join(before)} if before else {}
        shown = run(shell, "-euc", f'. {script}; . {script}; printf "%s\\n" "$V" "$P"', env=variables).stdout
        assert shown.splitlines() == [AWKWARD, ":".join([AWKWARD, "/b", *dict.fromkeys(filter(None, before))])]


def test_the_environment_file_keeps_text_as_text():
    lines = environment_file(Variables({"V": AWKWARD}, {"PATH": ["/bin"], "LD_LIBRARY_PATH": []})).splitlines()
    assert lines[1:] == [
        "PATH=/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin",
        r'''V="/opt/it's \"\$(id)\" \`id\` *"''',
    ]


def test_a_block_is_replaced_in_place():
    once = with_block("mine\r\nlast", "a\n", at_top=True)
    assert once.endswith("# END edgeml.jetson\nmine\r\nlast")
    assert with_block("above\n" + once, "b\n", at_top=True) == "above\n" + once.replace("\na\n", "\nb\n")


def test_an_edit_keeps_the_mode_and_check_mode_writes_nothing(tmp_path):
    file = write_tree(tmp_path, {"f": "old"}) / "f"
    file.chmod(0o600)
    for check_mode, content in ((True, "old"), (False, "new")):
        changes = Changes(check_mode)
        changes.edit(str(file), "new")
        assert (file.read_text(), file.stat().st_mode & 0o777, len(changes.made)) == (content, 0o600, 1)


@pytest.mark.parametrize(
    ("before", "section", "values"),
    [
        ("", "global", ["/ours"]),
        ("# mine\n[global]\nindex-url = https://mirror.example", "global", ["/ours"]),
        ("[global]\nconstraint = /a\n  /b\ntimeout = 1\n", "global", ["/a", "/b", "/ours"]),
        ("[global]\nconstraint=/a\n[install]\nconstraint: /b\n", "install", ["/b", "/ours"]),
    ],
)
def test_the_users_pip_settings_survive(before, section, values):
    after = with_pip_option(before, "constraint", "/ours")
    parser = configparser.RawConfigParser()
    parser.read_string(after)
    assert parser[section]["constraint"].split() == values
    assert [line for line in after.splitlines() if line in before.splitlines()] == before.splitlines()
    assert with_pip_option(after, "constraint", "/ours") == after


def test_pip_takes_no_binary_with_commas_only():
    after = with_pip_option("[global]\nno_binary = lxml\n", "no-binary", "torch", ",")
    assert after == with_pip_option(after, "no-binary", "torch", ",") == "[global]\nno_binary = lxml,torch\n"


def test_a_fingerprint_notices_a_lost_file_but_not_bytecode(tmp_path):
    record = "PIL/a.py,,\nPIL/__pycache__/a.pyc,,\n"
    write_tree(tmp_path, {"PIL/a.py": "a", "Pillow-9.dist-info/RECORD": record})
    pillow = installed(str(tmp_path))["pillow"]
    first = fingerprint(pillow)
    write_tree(tmp_path, {"PIL/__pycache__/a.pyc": "x"})
    assert (fingerprint(pillow), import_name(pillow)) == (first, "PIL")
    (tmp_path / "PIL/a.py").unlink()
    assert fingerprint(pillow) != first


def test_an_archive_writes_only_libraries_and_only_in_its_folder(tmp_path):
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        for name in ("../../liba.so.1", "lib/stubs/libb.so", "lib/liba.a", "/etc/passwd"):
            archive.addfile(tarfile.TarInfo(name), io.BytesIO())
    unpack(str(tmp_path / "a.tar"), str(tmp_path / "x/y/out"))
    assert [str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*.so*")] == ["x/y/out/liba.so.1"]


def test_a_file_of_ours_gets_its_mode_back(tmp_path):
    file = write_tree(tmp_path, {"f": "same"}) / "f"
    file.chmod(0o600)
    for check_mode, mode, count in ((True, 0o600, 1), (False, 0o644, 1), (False, 0o644, 0)):
        changes = Changes(check_mode)
        changes.write(str(file), "same")
        assert (file.read_text(), file.stat().st_mode & 0o777, len(changes.made)) == ("same", mode, count)


def test_the_diff_of_the_users_pip_settings_shows_our_lines_only(tmp_path):
    write_tree(tmp_path, {"pip.conf": "[global]\nindex-url = https://me:s3cret@mirror.example\nconstraint = /s3cret  "})
    changes = Changes(check_mode=True)
    guard(Environment(str(tmp_path), "3.10"), ["torch==2"], ["torch"], changes)

    (diff,) = (diff for diff in changes.diffs if diff["after_header"].endswith("pip.conf"))
    assert (diff["before"], diff["after"]) == ("", f"no-binary = torch\n    {tmp_path}/jetson/constraints.txt\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Inst nvidia-l4t-cuda (36.4.7 L4T Jetson:stable [arm64])", "install nvidia-l4t-cuda"),
        ("Inst nvidia-l4t-core:arm64 [36.4.7] (36.4.3 L4T [arm64]) []", "change the version of nvidia-l4t-core"),
        ("Conf nvidia-l4t-bootloader (36.4.3 L4T [arm64])", "configure nvidia-l4t-bootloader"),
        ("Purg nvidia-l4t-kernel [5.15]", "remove nvidia-l4t-kernel"),
        ("Remv ros-humble-desktop [1]", "remove ros-humble-desktop"),
    ],
)
def test_harmful_apt_steps(line, message):
    harmless = "  nvidia-l4t-core\nInst libfoo [1] (2 Ubuntu [arm64]) [nvidia-l4t-core:arm64 ]\n"
    rules.refuse_harmful(rules.parse_simulation(harmless), ["libfoo"])
    with pytest.raises(Refusal, match=message):
        rules.refuse_harmful(rules.parse_simulation(harmless + line), ["libfoo"])


def test_package_states():
    listing = "installed\ta\tv (= 1), w\nconfig-files\tb\tx\ninstalled\tc\t\nunpacked\tc\t\n"
    assert rules.parse_states(listing) == {"a": "installed", "v": "installed", "w": "installed", "c": "unpacked"}


def test_the_table_groups_notes_and_disarms_terminal_codes():
    rows = {"a": Row({"Module": "x\x1b[2J\ny"}, ["Same.\x07"]), "bb": Row({}, ["Same.\x07"])}
    assert render(rows, ["Module"]) == "Board  Module\na      x\\x1b[2J y\nbb     -\n\na, bb: Same.\\x07"
