"""What a double click does. `desktop/smoke.py` tries the same on a built app."""

import io
import socket
import sys
from types import SimpleNamespace

import pytest
from filelock import FileLock, Timeout
from web_cases import on_loopback

from touche.app import launcher
from touche.app.launcher import launch


@pytest.fixture
def opened(monkeypatch):
    links = []
    monkeypatch.setattr("webbrowser.open", links.append)
    return links


@pytest.fixture
def served(monkeypatch, touche_home):
    """The arguments of each command that is run. It must hold the lock, and have noted its port."""
    commands = []

    def main():
        with pytest.raises(Timeout):
            FileLock(touche_home / "app.lock").acquire(timeout=0)
        assert (touche_home / "app.port").read_text() == sys.argv[3]
        commands.append(sys.argv[1:])

    monkeypatch.setattr("sys.argv", ["Touche"])
    monkeypatch.setattr("touche.app.cli.main", main)
    return commands


@pytest.fixture
def running(touche_home):
    """Another copy, which holds the lock and answers."""
    with FileLock(touche_home / "app.lock"), on_loopback() as client:
        access = client.app.state.hall.access
        (touche_home / "app.port").write_text(str(access.port))
        yield access


def test_it_serves_on_another_port_if_the_usual_one_is_taken(served, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        usual = taken.getsockname()[1]
        monkeypatch.setattr("touche.app.cli.commands.serve.DEFAULT_PORT", usual)
        assert launch(["--no-browser"]) == 0
    [(command, _, port, option)] = served
    assert (command, option) == ("serve", "--no-browser")
    assert int(port) not in (0, usual)


def test_the_files_that_a_crash_leaves_are_passed_over(served, touche_home, opened):
    (touche_home / "app.lock").touch()
    (touche_home / "app.port").write_text("not a port")
    assert launch(["--port", "9000"]) == 0
    assert (served, opened) == ([["serve", "--port", "9000"]], [])


def test_a_second_click_opens_the_running_copy(running, served, opened):
    assert launch([]) == 0
    assert (served, opened) == ([], [f"{running.local_url}/"])


def test_phones_cannot_join_a_copy_that_was_started_without_them(running, opened, capsys):
    assert launch(["--lan"]) == 1
    assert opened == [] and "running without phones" in capsys.readouterr().err


def test_a_copy_that_never_answers_is_reported(touche_home, monkeypatch, capsys):
    monkeypatch.setattr(launcher, "PATIENCE_SECONDS", 0.1)
    with FileLock(touche_home / "app.lock"):
        assert launch([]) == 1
    assert "does not answer" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("ending", "waits"),
    [(SystemExit(2), True), (OSError("full"), True), (ImportError(), True), (SystemExit(130), False)],
)
def test_only_a_failure_keeps_the_window_open(ending, waits, monkeypatch, capsys):
    def main():
        raise ending

    keyboard = SimpleNamespace(isatty=lambda: True, readline=io.StringIO("\n").readline)
    monkeypatch.setattr("sys.stdin", keyboard)
    monkeypatch.setattr("sys.argv", ["Touche"])
    monkeypatch.setattr("touche.app.cli.main", main)
    assert launch(["--port", "9000"]) == waits
    assert ("Press Enter" in capsys.readouterr().out) == waits
