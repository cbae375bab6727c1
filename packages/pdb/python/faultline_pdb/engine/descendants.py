"""Finds the children that killing our process group would miss. Only Linux lists them."""

from __future__ import annotations

import os
import signal
import sys
from contextlib import suppress
from io import FileIO


def kill_those_outside_our_group() -> None:
    """It has to be done from here: once we have ended, nothing shows whose children they were."""
    if sys.platform == "linux":
        kill_descendants(except_in_group=os.getpgrp())


def kill_descendants(except_in_group: int | None = None) -> None:
    if sys.platform == "linux":
        for pid in _descendants_of(os.getpid()):
            with suppress(OSError):  # It has ended already.
                if os.getpgid(pid) != except_in_group:
                    os.kill(pid, signal.SIGKILL)


def _descendants_of(pid: int) -> list[int]:
    children: list[int] = []
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            with suppress(OSError), FileIO(f"/proc/{pid}/task/{thread}/children") as listed:
                children.extend(map(int, listed.read().split()))
    return [each for child in children for each in (child, *_descendants_of(child))]
