"""What the server starts: the program under the debugger, or one of two short errands."""

from __future__ import annotations

import atexit
import faulthandler
import json
import os
import signal
import sys
from _thread import get_ident
from typing import NoReturn

from . import children, programs, test_runners
from .breakpoints import Breakpoints
from .channel import Channel, Json, Refusal
from .debugger import Debugger
from .descendants import kill_those_outside_our_group
from .hooks import Hooks
from .output import Output
from .pausing import Pauser, dump_stacks_on_signal
from .serving import serve
from .stdin import watch_stdin

_CHANNEL_VARIABLE = "FAULTLINE_PDB_CHANNEL"


def check() -> None:
    try:
        Breakpoints().replace(json.loads(sys.stdin.buffer.read()))
    except Refusal as refusal:
        print(json.dumps({"error": str(refusal)}))
    else:
        print("{}")


def inject(pid: int, script: str) -> None:
    """Has another process of this same Python run `script`, which brings it to the server."""
    result: Json = {"version": sys.version.split()[0]}
    if remote_exec := getattr(sys, "remote_exec", None):
        try:
            remote_exec(pid, script)
        except Exception as error:
            result["error"] = f"{type(error).__name__}: {error}"
    else:
        result["too_old"] = True
    print(json.dumps(result))


def debug(preloaded: frozenset[str]) -> None:
    """`preloaded` names the modules that Python had imported before we did."""
    os.dup2(1, 2)  # One pipe keeps stdout and stderr in the order they were written.
    address = os.environ.pop(_CHANNEL_VARIABLE, "")
    if not address:
        sys.exit("This is started by the faultline-pdb server. For a terminal, there is rpdb.")
    channel = Channel(address)
    launch = next(channel.requests, None) or _end_process_group()
    debugger = Debugger(channel, Output())
    try:
        _check_target(launch.fields)
        debugger.configure(launch.fields)
    except Refusal as refusal:
        launch.fail(refusal)
        sys.exit(2)
    pauser = Pauser(debugger)
    if "dump_file" in launch.fields:
        dump_stacks_on_signal(launch.fields["dump_file"])
    faulthandler.enable(all_threads=False)  # A segfault cannot stop, but it can say where it was.
    watch_stdin(debugger)
    atexit.register(kill_those_outside_our_group)
    atexit.register(debugger.finish)
    hooks = Hooks(debugger, launch.fields)
    # A child that is not followed would wait at a prompt of its own for ever.
    os.environ["PYTHONBREAKPOINT"] = "0"
    children.watch_for(debugger, pauser, address if launch.fields.get("follow_children") else None)
    launch.reply({})
    serve(debugger, pauser, _end_process_group)
    _run(debugger, hooks, launch.fields, preloaded)


def _check_target(launch: Json) -> None:
    if launch["mode"] == "script" and not os.path.isfile(launch["target"]):
        raise Refusal(f"There is no file {launch['target']}.", "not_found")


def _run(debugger: Debugger, hooks: Hooks, launch: Json, preloaded: frozenset[str]) -> None:
    mode, target, args, at_entry = (launch[k] for k in ("mode", "target", "args", "stop_on_entry"))
    folder = os.path.dirname(os.path.realpath(target)) if mode == "script" else os.getcwd()
    programs.prepare_imports(folder, preloaded)
    debugger.tracer.refresh()
    try:
        if mode == "script":
            programs.run_script(debugger, target, args, at_entry)
        elif mode == "module":
            programs.run_module(debugger, target, args, at_entry)
        else:
            test_runners.run_tests(debugger, hooks, launch)
    except SystemExit:
        raise
    except BaseException as error:
        if not debugger.is_child:
            debugger.post_mortem(error)
        programs.report_crash(error)
        sys.exit(1)
    finally:
        debugger.steps.pop(get_ident(), None)


def _end_process_group() -> NoReturn:
    """The server has gone, so nothing else would ever resume or end the program."""
    kill_those_outside_our_group()
    # The server gives us a session of our own. Any other group may have strangers in it.
    if sys.platform != "win32" and os.getpgrp() == os.getsid(0):
        os.killpg(0, signal.SIGKILL)
    os._exit(1)
