"""Helps to start programs that the terminal's Ctrl-C does not reach, and to kill process trees."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

# Options for `subprocess` that start a program in its own process group. Ctrl-C then reaches only
# this process, which decides what becomes of the program.
NEW_PROCESS_GROUP: dict[str, Any]

if sys.platform == "win32":
    NEW_PROCESS_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}

    @contextmanager
    def _killed_at_the_end(process: subprocess.Popen[bytes]) -> Iterator[None]:
        """Kills `process` and its descendants when the block ends, through a Windows job object.

        A job object keeps track of the descendants even after `process` itself has exited.
        """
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
            process.kill()  # This covers a process that could not be assigned to the job.

else:
    NEW_PROCESS_GROUP = {"start_new_session": True}
    _SILENT: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}

    @contextmanager
    def _killed_at_the_end(process: subprocess.Popen[bytes]) -> Iterator[None]:
        """Kills the process group of `process` when the block ends, or if this process dies.

        A watchdog shell waits on a pipe from this process. If this process is killed, the pipe
        closes, and the shell kills the group.
        """
        watchdog = ["/bin/sh", "-c", f"read line; kill -s KILL -- -{process.pid}"]
        try:
            with subprocess.Popen(
                watchdog, stdin=subprocess.PIPE, **_SILENT, **NEW_PROCESS_GROUP
            ) as shell:
                try:
                    yield
                finally:
                    shell.kill()
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def stopping_tree(process: subprocess.Popen[bytes]) -> Iterator[None]:
    """Kills `process` and all its descendants when the `with` block ends.

    They are also killed if this process dies inside the block. `process` must have just been
    started, with the options in `NEW_PROCESS_GROUP`.
    """
    with process, _killed_at_the_end(process):
        yield
