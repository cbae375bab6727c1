"""Debugs a process that was already running, and leaves it as it was found."""

from __future__ import annotations

import atexit
import os
import sys
from _thread import get_ident
from time import sleep

from .channel import Channel, Refusal
from .debugger import Debugger
from .output import RelayedOutput
from .pausing import Pauser
from .serving import serve
from .stacks import thread_stacks
from .timeouts import start_helper

_POLL_SECONDS = 0.002


def attach(address: str) -> None:
    """CPython calls this in the main thread, between two instructions of the program."""
    try:
        channel = Channel(address)
    except OSError:  # The session ended while the process was blocked.
        return
    launch = next(channel.requests, None)
    if launch is None:
        return
    debugger = Debugger(channel, RelayedOutput(channel))
    try:
        debugger.configure(launch.fields)
    except Refusal as refusal:
        launch.fail(refusal)
        debugger.detach()
        channel.abandon()
        return
    pauser = Pauser(debugger)

    def leave() -> None:
        atexit.unregister(debugger.finish)
        debugger.detach()
        pauser.wake_main_thread()
        channel.abandon()

    def leave_child() -> None:
        debugger.conversation = None
        leave()

    atexit.register(debugger.finish)
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=leave_child)
    debugger.tracer.refresh()
    main_thread, script = get_ident(), sys._getframe(1)

    def begin() -> None:
        # A pause before then would show the script that brought us, not the program.
        while any(frame is script for frame, _ in thread_stacks().get(main_thread, ())):
            sleep(_POLL_SECONDS)
        launch.reply({})
        serve(debugger, pauser, leave)
        if launch.fields["stop_on_entry"]:
            pauser.pause()

    start_helper(begin)
