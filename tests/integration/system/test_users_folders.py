"""What root does below a folder that a user can write. These need root, but no board."""

import hashlib
import os
import shutil
import tarfile
from pathlib import Path

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.changes import Changes
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._builder.folder import BuildFolder
from ansible_collections.edgeml.jetson.plugins.module_utils._environment.move import (
    finish_earlier_move,
    move_environment,
)
from ansible_collections.edgeml.jetson.plugins.module_utils._model.places import FileRef
from ansible_collections.edgeml.jetson.plugins.module_utils._model.plan import Magma
from ansible_collections.edgeml.jetson.plugins.module_utils._process.account import Account
from ansible_collections.edgeml.jetson.plugins.module_utils._process.tools import find_tool
from ansible_collections.edgeml.jetson.plugins.module_utils._survey.storage import Storage
from ansible_collections.edgeml.jetson.plugins.module_utils._system import magma as _magma
from ansible_collections.edgeml.jetson.plugins.module_utils._system import staging as _staging
from ansible_collections.edgeml.jetson.plugins.module_utils._system.staging import Staging

from simulator import run, write_tree
from tests.support.drives import LOGIN, USER, give, laid_out, listing, owner

user, login = Account(USER), Account(LOGIN)


@pytest.fixture
def board():
    with laid_out() as layout:
        yield layout


def look(board, venv=None, account=user):
    Storage(None, "/mnt/nvme", None).refuse_unsafe_places(
        str(venv or board.top / "opt/pytorch"), str(board.data), account
    )


def environment(folder):
    files = {"pyvenv.cfg": "", "lib/mine.py": "42", "bin/python": Path("/usr/bin/python3")}
    return give(write_tree(folder, files))


def linked_environment(board):
    write_tree(board.top, {"opt/pytorch": environment(board.top / "card/envs/pytorch")})
    return str(board.top / "opt/pytorch")


def move(board, path):
    move_environment(path, f"{board.data}/envs/pytorch", user, Changes(False))


STEPS = {
    "make": lambda data: user.make_folder(f"{data}/envs/pytorch"),
    "take over": lambda data: user.take_over(f"{data}/envs/pytorch"),
    "open": lambda data: Staging(f"{data}/staging/pytorch").open(login, user),
    "close": lambda data: Staging(f"{data}/staging/pytorch").close(),
    "remove a build": lambda data: BuildFolder(f"{data}/builds/a-1").remove(),
}


@pytest.mark.parametrize("maker", [USER, "root"])
@pytest.mark.parametrize(
    ("name", "step"),
    [
        *((name, step) for name in ("envs", "envs/pytorch") for step in ("make", "take over")),
        *((name, step) for name in ("staging", "staging/pytorch") for step in ("open", "close")),
        *((name, "remove a build") for name in ("builds", "builds/a-1")),
    ],
)
def test_a_link_to_a_folder_of_roots_is_refused_and_deleting_it_helps(board, name, step, maker):
    link = board.link(name, board.roots, maker)
    with pytest.raises(Refusal, match=f"{link} is a link .* Delete the link"):
        STEPS[step](board.data)
    with pytest.raises(Refusal, match=f"{link} is a link"):
        look(board)
    board.assert_unharmed()

    link.unlink()
    look(board)
    STEPS["make"](board.data)
    STEPS[step](board.data)
    assert owner(board.data / "envs/pytorch") == USER


@pytest.mark.parametrize("target", ["../../../roots", "{drive}/../roots", "{drive}/second", "{top}/third-users"])
def test_no_detour_gets_a_link_followed(board, target):
    give(write_tree(board.drive, {"second": board.roots}))
    theirs = give(write_tree(board.top / "third-users", {"file": "theirs"}), LOGIN)
    board.link("envs/pytorch", target.format(drive=board.drive, top=board.top))
    with pytest.raises(Refusal, match="is a link"):
        STEPS["take over"](board.data)
    board.assert_unharmed()
    assert owner(theirs / "file") == LOGIN


@pytest.mark.parametrize("mode", [0o775, 0o777, 0o1777], ids=oct)
def test_a_drive_of_roots_that_others_can_write_counts_as_theirs(board, mode):
    board.link("", board.roots)
    shutil.chown(board.drive, "root", user.gid)
    board.drive.chmod(mode)
    with pytest.raises(Refusal, match="is a link"):
        Staging(f"{board.data}/pytorch").close()
    board.assert_unharmed()


@pytest.mark.parametrize("step", ["make", "take over", "open", "close"])
def test_a_folder_of_roots_that_was_renamed_into_place_stays_roots_and_moving_it_helps(board, step):
    place = board.data / ("staging/pytorch" if step in ("open", "close") else "envs/pytorch")
    before = listing(write_tree(place, {"database": "root's"}))
    for attempt in (STEPS[step], lambda _: look(board)):
        with pytest.raises(Refusal, match="Move it away"):
            attempt(board.data)
    assert listing(place) == before
    place.rename(board.drive / "aside")
    look(board)
    STEPS["make"](board.data)
    STEPS[step](board.data)


def test_a_folder_that_is_swapped_for_a_link_in_the_middle_of_a_step_leads_root_nowhere(board, monkeypatch):
    staging = Staging(f"{board.data}/staging/pytorch")
    staging.open(login, user)
    mkdir = os.mkdir

    def swap_then_mkdir(*arguments, **options):
        monkeypatch.setattr(os, "mkdir", mkdir)
        (board.data / "staging").rename(board.data / "aside")
        board.link("staging", board.roots)
        mkdir(*arguments, **options)

    monkeypatch.setattr(os, "mkdir", swap_then_mkdir)
    staging.open(login, user)
    assert (board.data / "staging").is_symlink()
    board.assert_unharmed()


def test_roots_own_links_and_the_users_links_to_their_own_folders_work(board):
    (board.top / "mine").mkdir()
    board.link("", give(board.top / "mine"))
    write_tree(board.top, {"data": board.data, "opt/pytorch": board.top / "data/envs/pytorch"})
    for step in STEPS.values():
        step(board.top / "data")
    added = write_tree(board.top / "mine/envs/pytorch", {"sudo-pip/file": ""}) / "sudo-pip/file"
    user.take_over(str(board.top / "opt/pytorch"))
    look(board)
    assert owner(added) == USER


def test_a_new_folder_on_a_drive_of_roots_is_the_only_one_that_the_user_gets(board):
    user.make_folder(f"{board.top}/data/envs/pytorch")
    assert [owner(board.top / name) for name in ("data", "data/envs", "data/envs/pytorch")] == ["root", "root", USER]


def test_a_handover_leaves_what_the_user_could_not_read_or_what_has_a_name_elsewhere(board):
    names = ("swapfile", "private/readable", "sudo-pip/a.py", "former-owners")
    folder = write_tree(give(environment(board.data / "envs/pytorch"), LOGIN), dict.fromkeys(names, ""))
    write_tree(folder, {"link": board.roots / "file", "link-to-folder": board.roots})
    for name, mode in (("swapfile", 0o600), ("private", 0o700), ("former-owners", 0o600)):
        (folder / name).chmod(mode)
    give(folder / "former-owners", LOGIN)
    os.link(board.roots / "file", folder / "second-name")
    os.link(folder / "sudo-pip/a.py", folder / "restore-point")
    user.take_over(str(folder))
    kept = run("find", folder, "!", "-user", USER, "-printf", "%P\n").stdout.split()
    assert sorted(kept) == ["private", "private/readable", "second-name", "swapfile"]
    board.assert_unharmed()


def send(inbox, name, content, sender=LOGIN):
    path = give(write_tree(inbox, {name: content}) / name, sender)
    path.chmod(0o600)
    return FileRef(name, hashlib.sha256(content).hexdigest())


def test_what_was_sent_is_readable_and_is_not_sent_again_after_a_cut(board):
    first, second = (Staging(f"{board.data}/staging/pytorch") for _ in range(2))
    assert first.open(login, user) == {}
    files = [send(first.inbox, name, name.encode()) for name in ("a.whl", "b[1].whl")]
    first.checked(files[0])
    assert second.open(login, user) == {file.filename: file.sha256 for file in files}
    with pytest.raises(Refusal, match="Run again to send it anew"):
        second.checked(anew := files[0]._replace(sha256=hashlib.sha256(b"new").hexdigest()))
    send(second.inbox, "a.whl", b"new")
    paths = [second.checked(file) for file in (anew, files[1])]
    with user.acting():
        assert [Path(path).read_text() for path in paths] == ["new", "b[1].whl"]
    second.close()
    assert os.listdir(board.data / "staging") == []


def test_the_user_cannot_learn_the_path_that_the_login_writes_to(board):
    first, second = (Staging(f"{board.data}/staging/pytorch") for _ in range(2))
    first.open(login, user)
    assert first.inbox != second.inbox
    with user.acting(), pytest.raises(PermissionError):
        os.listdir(os.path.dirname(first.inbox))


@pytest.mark.parametrize("kind", ["link", "renamed file"])
def test_a_secret_of_roots_in_the_inbox_is_not_hashed(board, kind):
    staging = Staging(f"{board.data}/staging/pytorch")
    staging.open(user, user)
    write_tree(staging.inbox, {"a.whl": board.roots / "file" if kind == "link" else "secret"})
    assert staging.open(user, user) == {}


@pytest.mark.parametrize("place", ["inbox", "resolved"])
def test_a_secret_of_roots_among_the_files_is_not_made_readable(board, place):
    staging = Staging(f"{board.data}/staging/pytorch")
    staging.open(user, user)
    (secret := board.top / "secret").touch(0o600)
    os.makedirs(getattr(staging, place), exist_ok=True)
    os.link(secret, f"{getattr(staging, place)}/a.whl")
    with pytest.raises(Refusal, match="damaged"):
        staging.checked(FileRef("a.whl", "0" * 64))
    assert secret.stat().st_mode & 0o777 == 0o600


def test_a_staging_folder_that_the_user_was_given_is_made_anew(board):
    staging = Staging(f"{board.data}/staging/pytorch")
    board.link("staging/pytorch/inbox", board.roots)
    assert staging.open(login, user) == {}
    assert owner(staging.folder) == "root"
    board.assert_unharmed()


def test_an_environment_moves_to_the_users_drive(board):
    path = linked_environment(board)
    write_tree(path, {"lib/sudo-pip.py": "43"})
    move(board, path)
    assert os.readlink(path) == f"{board.data}/envs/pytorch"
    assert (Path(path, "lib/sudo-pip.py").read_text(), os.listdir(board.top / "card")) == ("43", [])


def test_an_environment_is_not_moved_through_a_link(board):
    path = linked_environment(board)
    board.link("envs", board.roots)
    with pytest.raises(Refusal, match="is a link"):
        move(board, path)
    board.assert_unharmed()
    assert Path(path, "lib/mine.py").read_text() == "42"


def test_a_secret_in_an_environment_is_not_copied_for_the_user_and_the_rerun_works_without_it(board):
    path = linked_environment(board)
    Path(path, "secret").touch(0o600)
    with pytest.raises(Refusal, match=r"(?s)was not moved.*secret.*Permission denied"):
        move(board, path)
    assert os.listdir(board.data / "envs") == []
    Path(path, "secret").unlink()
    move(board, path)
    assert os.readlink(path) == f"{board.data}/envs/pytorch"


def test_clearing_up_after_a_move_deletes_nothing_behind_a_link(board):
    path = linked_environment(board)
    write_tree(board.top, {"opt/.pytorch.original": board.link("envs/pytorch", board.roots)})
    with pytest.raises(Refusal, match="Delete the link"):
        finish_earlier_move(path, Changes(False))
    board.assert_unharmed()
    (board.data / "envs/pytorch").unlink()
    finish_earlier_move(path, Changes(False))
    assert os.listdir(board.top / "opt") == ["pytorch"]


def test_root_as_the_user_is_refused_on_another_users_drive_and_both_ways_out_work(board):
    with pytest.raises(Refusal, match=f"Set jetson_user to {USER}, or jetson_data_dir"):
        look(board, account=Account("root"))
    with pytest.raises(Refusal, match=f"Set jetson_user to {USER}, or jetson_pytorch_venv"):
        look(board, linked_environment(board), Account("root"))
    look(board)
    board.data = board.top / "data"
    look(board, board.top / "opt/other", Account("root"))


def test_root_takes_no_program_from_a_users_folder_on_its_path(board, monkeypatch):
    write_tree(board.top, dict.fromkeys(["drive/bin/cp", "drive/bin/own-tool", "bin/own-tool"], "#!/bin/sh\n"))
    monkeypatch.setenv("PATH", f"{board.drive}/bin:{board.top}/bin")
    assert (find_tool("cp"), find_tool("own-tool")) in [
        (f"{usr}/bin/cp", f"{board.top}/bin/own-tool") for usr in ("/usr", "")
    ]


MAGMA = "magma-0123456789ab"


@pytest.fixture
def magma(board, monkeypatch):
    """Installs one, with the system's places inside the layout."""
    places = {"USUAL_PLACE": "usr-local-magma", "_SHELTER": "shelter", "DEFAULT_DATA_DIR": "card"}
    for name, place in places.items():
        monkeypatch.setattr(_magma, name, str(board.top / place), raising=False)

    def install(data_dir):
        content = magma_archive(board, "built")
        file = FileRef("magma.tar", hashlib.sha256(content).hexdigest())
        wanted = Magma(f"{data_dir}/magma/{MAGMA}", str(data_dir), USER, file, [])
        if need := _magma.converge_magma(wanted, False, changes := Changes(False)):
            send(need.inbox, "magma.tar", content, USER)
            _magma.converge_magma(wanted, True, changes)
        return [change.text for change in changes.made]

    return install


def magma_archive(board, text):
    tree = write_tree(board.top / text, {"lib/libmagma.so": text, "include/magma_v2.h": ""})
    with tarfile.open(board.top / f"{text}.tar", "w") as archive:
        for name in ("lib", "include"):
            archive.add(tree / name, name)
    return (board.top / f"{text}.tar").read_bytes()


def test_the_systems_magma_is_never_one_that_the_user_can_replace(board, magma):
    theirs = write_tree(board.data / "magma" / MAGMA, {"lib/libmagma.so": "planted", "include/magma_v2.h": ""})
    (board.top / "usr-local-magma").symlink_to(theirs)
    magma(board.data)
    library = (board.top / "usr-local-magma/lib/libmagma.so").resolve()
    assert (library.read_text(), {owner(part) for part in (library, *library.parents)}) == ("built", {"root"})
    assert (os.listdir(board.data / "magma"), magma(board.data)) == ([], [])


def test_magmas_archive_cannot_be_rewritten_once_its_hash_is_known(board, magma, monkeypatch):
    sha256, other = _staging.file_sha256, magma_archive(board, "other")

    def hash_then_rewrite(path):
        found = sha256(path)
        for sent in board.top.glob("data/staging/**/magma.tar"):
            sent.write_bytes(other)
        return found

    monkeypatch.setattr(_staging, "file_sha256", hash_then_rewrite)
    with pytest.raises(Refusal, match="damaged on its way"):
        magma(board.top / "data")
    assert not (board.top / "usr-local-magma").exists()


def test_magma_stays_in_a_data_folder_that_the_next_run_leaves_out(board, magma):
    magma(board.top / "data")
    assert magma(board.top / "card") == []
    assert _magma.installed_magmas(str(board.top / "card")) == [MAGMA]
    assert os.readlink(board.top / "usr-local-magma") == f"{board.top}/data/magma/{MAGMA}"
