"""Brings the program's Python children into the session, each over a channel of its own.

A forked child has the debugger already, and only connects again. One that starts afresh finds
child_startup/sitecustomize.py on its PYTHONPATH, which calls `join`.
"""

from __future__ import annotations

import atexit
import os
import re
import signal
import sys
import warnings
from _thread import get_ident
from collections.abc import Mapping
from functools import wraps
from types import ModuleType
from typing import Any

from ..describe.limits import helper_threads
from .channel import Channel, Request
from .debugger import Debugger
from .descendants import kill_descendants, kill_those_outside_our_group
from .hooks import Hooks
from .imports import after_import
from .output import RelayedOutput
from .pausing import Pauser
from .programs import unhide_modules
from .serving import serve

_SESSION_VARIABLE = "FAULTLINE_PDB_SESSION"
_STARTUP_FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "child_startup")
_RUNS_PYTHON = re.compile(r"(?:^|[\s/\\])python[\d.]*t?(?:\.exe)?(?:$|[\s'\"])")
#: Where `env` is among the arguments of `Popen._execute_child`, after `self`.
_ENV_ARGUMENT = 6


def watch_for(debugger: Debugger, pauser: Pauser, address: str | None) -> None:
    """Without the server's address, children run as if there were no debugger."""
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=lambda: _after_fork(debugger, pauser, address))
    # Our own thread would bring this on a program that has none.
    warnings.filterwarnings("ignore", r"This process .* is multi-threaded", DeprecationWarning)
    if address:
        os.environ.update(_variables_to_join(os.environ, address))
        after_import("subprocess", lambda module: _keep_variables_in_popen(module, address))


def join(preloaded: frozenset[str]) -> None:
    """In a child that has just started. `preloaded` names the modules that it had before ours."""
    address = os.environ.get(_SESSION_VARIABLE)
    connection = _connect(address)
    if connection:
        channel, launch = connection
        debugger = Debugger(channel, RelayedOutput(channel), is_child=True)
        pauser = Pauser(debugger)
        Hooks(debugger, launch.fields)
        atexit.register(debugger.finish)
        watch_for(debugger, pauser, address)
        _begin(debugger, pauser, launch)
    script = sys.argv[0] if sys.argv else ""
    folder = os.path.dirname(os.path.realpath(script)) if os.path.isfile(script) else os.curdir
    unhide_modules(folder, preloaded)


def _after_fork(debugger: Debugger, pauser: Pauser, address: str | None) -> None:
    is_our_doing = get_ident() in debugger.busy or get_ident() in helper_threads
    # With a `preexec_fn`, subprocess forks from Python and then runs another program at once.
    will_exec = sys._getframe(2).f_globals.get("__name__") == "subprocess"
    helper_threads.clear()
    debugger.channel.abandon()
    atexit.unregister(kill_those_outside_our_group)
    connection = (
        _connect(address) if debugger.attached and not (is_our_doing or will_exec) else None
    )
    if not connection:
        debugger.detach()
        return
    channel, launch = connection
    debugger.become_child(channel, RelayedOutput(channel))
    pauser.after_fork()
    _begin(debugger, pauser, launch)


def _connect(address: str | None) -> tuple[Channel, Request] | None:
    """A child that starts after the session has ended has nobody to join."""
    if not address:
        return None
    try:
        channel = Channel(address)
    except OSError:
        return None
    launch = next(channel.requests, None)
    return (channel, launch) if launch else None


def _begin(debugger: Debugger, pauser: Pauser, launch: Request) -> None:
    debugger.configure(launch.fields)
    launch.reply({})
    serve(debugger, pauser, _end_with_session)
    debugger.tracer.refresh()


def _end_with_session() -> None:
    kill_descendants()
    os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))


def _variables_to_join(env: Mapping[Any, Any], address: str) -> dict[str, str]:
    folders = os.fsdecode(env.get("PYTHONPATH", "")).split(os.pathsep)
    others = [each for each in folders if each != _STARTUP_FOLDER] if any(folders) else []
    return {_SESSION_VARIABLE: address, "PYTHONPATH": os.pathsep.join([_STARTUP_FOLDER, *others])}


def _keep_variables_in_popen(subprocess: ModuleType, address: str) -> None:
    """Programs often give a child a PYTHONPATH or a whole environment of their own."""
    execute = subprocess.Popen._execute_child

    @wraps(execute)
    def execute_with_variables(self: object, *given: Any) -> object:
        arguments = list(given)
        env = os.environ if given[_ENV_ARGUMENT] is None else given[_ENV_ARGUMENT]
        if _SESSION_VARIABLE in env or _RUNS_PYTHON.search(str(given[0])):
            added = _variables_to_join(env, address)
            if any(env.get(name) != value for name, value in added.items()):
                arguments[_ENV_ARGUMENT] = {**env, **added}
        return execute(self, *arguments)

    subprocess.Popen._execute_child = execute_with_variables
