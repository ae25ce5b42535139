"""Reading files, and writing them whole or not at all."""

import errno
import os
import re
from pathlib import Path

import pytest
from file_cases import refusal, saved

from touche.rules.errors import InputError
from touche.sheets.storage.files import read_text, spreadsheet_text, written_whole

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TOUCHE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


def test_an_unreadable_file(monkeypatch):
    path = saved("")

    def locked(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", locked)
        said = refusal(read_text, path, limit=10, what="sheet")
    assert said.startswith(f"{path}: cannot be read (Permission denied)")


def test_a_file_is_replaced_only_when_it_is_complete():
    path = saved("old")
    with written_whole(path) as file:
        file.write("é\r\n\n")
        file.flush()
        assert path.read_bytes() == b"old"
    assert path.read_bytes() == "é\r\n\n".encode()
    with written_whole(path, binary=True) as file:
        file.write(b"\xff")
    assert (path.read_bytes(), list(path.parent.iterdir())) == (b"\xff", [path])


@pytest.mark.parametrize(
    ("error", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "Full"), InputError)],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(error, raised):
    path = saved("old")
    with pytest.raises(raised), written_whole(path) as file:
        file.write("half")
        raise error
    assert (path.read_bytes(), list(path.parent.iterdir())) == (b"old", [path])


@pytest.mark.parametrize(
    ("name", "message"), [("no/such.csv", "there is no folder"), (".", "it is a folder")]
)
def test_a_place_that_cannot_be_written_is_refused_before_any_work(name, message):
    with (
        pytest.raises(InputError, match=f"^{re.escape(str(Path(name)))}: {message}"),
        written_whole(Path(name)),
    ):
        pytest.fail("the work began")


@posix_only
def test_a_new_file_has_ordinary_permissions_and_an_old_one_keeps_its_own_and_its_links():
    old, new, link = saved("old"), Path("new"), Path("link")
    ordinary = old.stat().st_mode
    old.chmod(0o640)
    link.symlink_to(old)
    for path in (new, link):
        with written_whole(path) as file:
            file.write("new")
    assert (new.stat().st_mode, old.stat().st_mode & 0o777, old.read_bytes()) == (ordinary, 0o640, b"new")


def test_text_never_reaches_a_spreadsheet_as_a_formula():
    for cell in ("=1+1", "+1", "-A1", "@SUM(A1)", " =1", "\tx", "\rx"):
        assert spreadsheet_text(cell) == "'" + cell
    for cell in ("", "strike", "a=b", "half-step"):
        assert spreadsheet_text(cell) == cell
