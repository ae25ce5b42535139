"""`touche` in a real process that a test can type at and kill.

On Linux, `Child` is a fork of the test's own process, which starts at once. Windows cannot fork, and macOS's
libraries may crash after one, so there it is a new Python.
"""

import os
import signal
import subprocess
import sys
import traceback
from pathlib import Path

import cloudpickle

from touche.app.cli import main

FORKS = sys.platform == "linux"
# On Windows, os.kill ends a process at once, and the signal's number becomes its exit code.
KILL, KILLED = (signal.SIGTERM, signal.SIGTERM) if os.name == "nt" else (signal.SIGKILL, -signal.SIGKILL)
# A child ends itself after this long, so that a fault cannot hang the tests.
_MOST_SECONDS = 120
_NEW_PYTHON = f"""
import faulthandler, pickle, sys
faulthandler.dump_traceback_later({_MOST_SECONDS}, exit=True)
sys.path.append({str(Path(__file__).parent)!r})
from touche.app.cli import main
pickle.loads(bytes.fromhex(sys.argv.pop(1)))()
main()
"""


class _Child:
    """Its input stays open, so that it waits at a prompt. `prepare` runs in the child."""

    def __init__(self, *arguments, prepare=lambda: None):
        (child_in, self._in), (self._out, child_out) = os.pipe(), os.pipe()
        self._seen, self.code = b"", None
        self.pid = self._start(child_in, child_out, list(map(str, arguments)), prepare)
        os.close(child_in)
        os.close(child_out)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.code is None:
            self.kill()
        os.close(self._in)
        os.close(self._out)

    @property
    def shown(self):
        return self._seen.decode("utf-8", "replace").replace("\r", "")

    def type(self, text):
        os.write(self._in, text.encode())

    def wait_for(self, text, times=1):
        while self.shown.count(text) < times:
            assert self._read(), self.shown

    def kill(self):
        os.kill(self.pid, KILL)
        return self.wait()

    def wait(self):
        """Its exit code, which is KILLED after a kill."""
        while self._read():
            pass
        self.code = self._exit_code()
        return self.code

    def _read(self):
        self._seen += (chunk := os.read(self._out, 65536))
        return chunk


class Forked(_Child):
    def _start(self, child_in, child_out, arguments, prepare):
        if pid := os.fork():
            return pid
        code = 1
        try:
            os.close(self._in)
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(_MOST_SECONDS)
            sys.stdin = os.fdopen(child_in, encoding="utf-8")
            sys.stdout = sys.stderr = os.fdopen(child_out, "w", encoding="utf-8", buffering=1)
            sys.argv = ["touche", *arguments]
            prepare()
            main()
        except SystemExit as leaving:
            code = leaving.code
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(code)

    def _exit_code(self):
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])


class Spawned(_Child):
    def _start(self, child_in, child_out, arguments, prepare):
        # It writes no bytecode, which a test's limit on the size of files could cut short.
        python = [sys.executable, "-B", "-u", "-c", _NEW_PYTHON]
        self._process = subprocess.Popen(
            [*python, cloudpickle.dumps(prepare).hex(), *arguments],
            stdin=child_in,
            stdout=child_out,
            stderr=child_out,
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        )
        return self._process.pid

    def _exit_code(self):
        return self._process.wait()


Child = Forked if FORKS else Spawned
