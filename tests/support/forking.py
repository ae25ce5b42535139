"""`touche` in a real process that starts at once, as a fork of the test's own."""

import os
import signal
import sys
import traceback

from touche.app.cli import main


class Forked:
    """Its input stays open, so that it waits at a prompt. `prepare` runs in the child."""

    def __init__(self, *arguments, prepare=lambda: None):
        (child_in, self._in), (self._out, child_out) = os.pipe(), os.pipe()
        self._seen, self.code = b"", None
        self.pid = os.fork()
        if self.pid == 0:
            self._run(child_in, child_out, arguments, prepare)
        os.close(child_in)
        os.close(child_out)

    def _run(self, child_in, child_out, arguments, prepare):
        code = 1
        try:
            os.close(self._in)
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(120)  # so that a fault cannot hang the tests
            sys.stdin = os.fdopen(child_in, encoding="utf-8")
            sys.stdout = sys.stderr = os.fdopen(child_out, "w", encoding="utf-8", buffering=1)
            sys.argv = ["touche", *map(str, arguments)]
            prepare()
            main()
        except SystemExit as leaving:
            code = leaving.code
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(code)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.code is None:
            self.kill()
        os.close(self._in)
        os.close(self._out)

    @property
    def shown(self):
        return self._seen.decode("utf-8", "replace")

    def type(self, text):
        os.write(self._in, text.encode())

    def wait_for(self, text, times=1):
        while self.shown.count(text) < times:
            assert self._read(), self.shown

    def kill(self):
        os.kill(self.pid, signal.SIGKILL)
        return self.wait()

    def wait(self):
        """Its exit code, or minus the signal that ended it."""
        while self._read():
            pass
        self.code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return self.code

    def _read(self):
        self._seen += (chunk := os.read(self._out, 65536))
        return chunk
