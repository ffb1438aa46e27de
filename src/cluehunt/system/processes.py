"""Starting other programs out of reach of the terminal's Ctrl-C, and stopping all of one."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

# Options for `subprocess`. Ctrl-C then reaches only us, and we decide what becomes of the program.
APART: dict[str, Any]

if sys.platform == "win32":
    APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}

    @contextmanager
    def _killed_at_the_end(process: subprocess.Popen[bytes]) -> Iterator[None]:
        """A *job* holds all that descends from a process, even once that has ended."""
        import ctypes
        from ctypes.wintypes import HANDLE

        system = ctypes.WinDLL("kernel32")
        system.CreateJobObjectW.restype = HANDLE
        job = HANDLE(system.CreateJobObjectW(None, None))
        # This is a JOBOBJECT_EXTENDED_LIMIT_INFORMATION, which is class 9, for a 64-bit system. Its
        # one flag, KILL_ON_JOB_CLOSE, makes Windows end the job even if this process is killed.
        limits = (ctypes.c_uint32 * 36)(0, 0, 0, 0, 0x2000)
        system.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits))
        system.AssignProcessToJobObject(job, HANDLE(int(vars(process)["_handle"])))
        try:
            yield
        finally:
            system.TerminateJobObject(job, 1)
            system.CloseHandle(job)
            process.kill()  # In case it was refused a place in the job.

else:
    APART = {"start_new_session": True}
    _SILENT: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}

    @contextmanager
    def _killed_at_the_end(process: subprocess.Popen[bytes]) -> Iterator[None]:
        """A shell waits on a pipe from us. If we are killed, the pipe closes, and it takes over."""
        watchdog = ["/bin/sh", "-c", f"read line; kill -s KILL -- -{process.pid}"]
        try:
            with subprocess.Popen(watchdog, stdin=subprocess.PIPE, **_SILENT, **APART) as shell:
                try:
                    yield
                finally:
                    shell.kill()
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def stopping_tree(process: subprocess.Popen[bytes]) -> Iterator[None]:
    """At the block's end, kill a program that has just been started `APART`, and all it started.

    They are also killed if this process dies inside the block.
    """
    with process, _killed_at_the_end(process):
        yield
