"""What only a real process shows: exit codes, encodings, signals, pipes, terminals and imports."""

import errno
import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from commands import TOUCHE, knight_with, output, process
from ctrl_c import press_ctrl_c, started

from touche.app.cli.console import say
from touche.app.cli.output_guard import guarded_output

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", autouse=True)
def compiled():
    """Fills the cache of kernels, so that no process here says that it is compiling."""
    output("solve", "duelist")


def notices(error):
    """Standard error without its lines of progress, which appear or not by how busy the machine is."""
    return re.sub(r"(?m)^(Solving|Preparing the NPC): \d+%\n", "", error)


def imported(*arguments):
    done = process(*arguments, PYTHONPROFILEIMPORTTIME="1")
    assert done.returncode == 0
    return set(re.findall(r"^import time:.*\| +(\w+)", done.stderr, re.MULTILINE))


def test_help_imports_neither_numpy_nor_numba():
    assert imported("--help") & {"typer", "numpy", "numba"} == {"typer"}


@pytest.mark.parametrize("command", ["solve", "play"])
def test_torch_is_never_imported(command):
    assert imported(command, "duelist") & {"numba", "torch"} == {"numba"}


def test_json_is_alone_on_standard_output(tmp_path):
    done = process("solve", "duelist", "--json", "--policy", tmp_path / "p.csv")
    assert json.loads(done.stdout)["value"] == pytest.approx(0.5)
    assert "Wrote the policy" in done.stderr


@pytest.mark.parametrize("command", ["solve", "play"])
def test_wrong_input_exits_2(tmp_path, command):
    done = process(command, "duelist", knight_with(tmp_path, "yeild_at = 2"))
    assert (done.returncode, done.stdout) == (2, "")
    assert re.fullmatch(r"Error: .*my knight\.toml: .*'yeild_at'.*Did you mean 'yield_at'\?.*\n", done.stderr)


@pytest.mark.parametrize(("command", "encoding"), [("solve", "ascii"), ("play", "cp1252")])
def test_a_name_that_the_console_cannot_show(tmp_path, command, encoding):
    sheet = knight_with(tmp_path, "", name="Zoë 龍 [b]")
    seed = ["--seed", "1"] * (command == "play")  # or one round may end the duel
    done = process(command, "duelist", sheet, *seed, typed="龍\ns s\n", PYTHONIOENCODING=encoding)
    saved_as = "Saved as duel 1. Next: touche resume 1\n" * (command == "play")
    assert (done.returncode, notices(done.stderr)) == (0, saved_as)
    assert " ? [b] against Baron" in done.stdout


@pytest.mark.parametrize("line", ["solve duelist", "solve duelist --json", "play flurry"])
def test_a_closed_pipe_is_quiet(line):
    reader, writer = os.pipe()
    os.close(reader)
    with started(*TOUCHE, *line.split(), stdout=writer) as running:
        os.close(writer)
        assert notices(running.communicate()[1].decode().replace("\r", "")) == ""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("line", ["--help", "styles --json", "styles berserker", "play flurry --npc random"])
def test_a_full_standard_output_is_named(line):
    with Path("/dev/full").open("wb") as full, started(*TOUCHE, *line.split(), stdout=full) as running:
        error = notices(running.communicate()[1].decode().replace("\r", ""))
    assert running.returncode == 2
    assert re.fullmatch(r"Error: standard output: cannot be written \(No space left on device\)\..*\n", error)


@pytest.mark.parametrize("line", ["--help", "roster", "styles berserker"])
def test_a_closed_pipe_is_quiet_as_windows_reports_it(line):
    program = """
import errno, io, sys
from touche.app.cli import main

class ClosedPipe(io.RawIOBase):
    def writable(self):
        return True

    def write(self, data):
        raise OSError(errno.EINVAL, "Invalid argument")

sys.stdout = io.TextIOWrapper(io.BufferedWriter(ClosedPipe()), encoding="cp1252")
main()
"""
    done = subprocess.run([sys.executable, "-c", program, *line.split()], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (1, b"")


def test_another_files_error_is_not_taken_for_a_closed_pipe():
    with pytest.raises(OSError, match="Invalid argument"), guarded_output():
        raise OSError(errno.EINVAL, "Invalid argument")


def test_a_command_runs_with_no_standard_output_at_all(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    with guarded_output():
        say("Nobody reads this.")
    assert sys.stdout is None


def test_ctrl_c_at_a_prompt_leaves_the_duel():
    with started(*TOUCHE, "play", "flurry") as running:
        shown = b""
        while b"Your card" not in shown:
            shown += (chunk := running.stdout.read1())
            assert chunk
        press_ctrl_c(running)
        out, err = running.communicate()
    assert (running.returncode, notices(err.decode().replace("\r", ""))) == (
        0,
        "Saved as duel 1. Next: touche resume 1\n",
    )
    assert b"You leave the duel" in out


def test_ctrl_c_while_writing_keeps_the_old_file(tmp_path):
    policy = tmp_path / "p.csv"
    policy.write_text("old", encoding="utf-8")
    with started(*TOUCHE, "solve", "duelist", "--hp", "300,300", "--policy", policy) as running:
        while len(list(tmp_path.iterdir())) < 2:
            assert running.poll() is None
            time.sleep(0.002)
        press_ctrl_c(running)
        out, err = running.communicate()
    assert (running.returncode, out) == (130, b"")
    assert b"Traceback" not in err
    assert list(tmp_path.iterdir()) == [policy]
    assert policy.read_text(encoding="utf-8") == "old"


def test_ctrl_c_in_a_callback_from_c_is_not_lost():
    program = """
import ctypes, signal, time
from touche.app import cli

@cli.app.command()
def compiling():
    ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(signal.SIGINT))()
    for _ in range(3000):
        time.sleep(0.01)

cli.main()
"""
    with started(sys.executable, "-c", program, "compiling") as running:
        assert running.communicate() == (b"", b"")
    assert running.returncode == 130


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gets_lines_wrapped_between_words():
    screen, terminal = os.openpty()
    narrow = os.environ | {"COLUMNS": "80", "TERM": "xterm"}
    with started(*TOUCHE, "solve", "duelist", stdout=terminal, env=narrow):
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # Linux's end of file on a terminal
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    piped = output("solve", "duelist")
    assert max(map(len, shown.decode().splitlines())) <= 80 < max(map(len, piped.splitlines()))
    assert shown.decode().split() == piped.split()
