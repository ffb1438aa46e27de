"""Starting other programs out of reach of the terminal's Ctrl-C, and stopping all of one."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any

# Options for `subprocess`. Ctrl-C then reaches only us, and we decide what becomes of the program.
APART: dict[str, Any]

if sys.platform == "win32":
    APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}

    def stop_tree(process: subprocess.Popen[bytes]) -> None:
        """Kill a program that was started `APART`, and all that descends from it."""
        import psutil

        with suppress(psutil.Error):
            root = psutil.Process(process.pid)
            members = [root, *root.children(recursive=True)]
            for member in members:
                with suppress(psutil.Error):
                    member.kill()
            psutil.wait_procs(members, timeout=5)  # Until then, their files cannot be deleted.
        process.wait()

else:
    APART = {"start_new_session": True}

    def stop_tree(process: subprocess.Popen[bytes]) -> None:
        """Kill a program that was started `APART`, and all that it has started."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
