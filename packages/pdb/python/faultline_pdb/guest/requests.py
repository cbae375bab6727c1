"""Answers the server. A request is a statement typed at the prompt, and its reply is one line."""

from __future__ import annotations

import base64
import json
import platform
from typing import TYPE_CHECKING, Any

from ..describe.paging import examine
from ..engine.channel import Refusal
from ..engine.evaluation import error_line
from .breakpoints import TABLE
from .commands import limited, run_command, value_of
from .guard import guard, guard_of
from .host import find_debugger, keep_edits, show_values_safely
from .stops import Stop, arrive, describe_stop

if TYPE_CHECKING:
    from ..describe.values import Json


def serve(encoded: str) -> None:
    request = json.loads(base64.b64decode(encoded))
    debugger = find_debugger()
    reply: Json
    try:
        _settle_in(debugger, request.get("continued", True))
        reply = {"result": _HANDLERS[request["method"]](debugger, request)}
    except Refusal as refusal:
        reply = {"error": {"kind": refusal.kind, "message": str(refusal)}}
    except Exception as error:
        reply = {"error": {"kind": "upstream", "message": error_line(error)}}
    debugger.stdout.write(f"{request['mark']}{json.dumps(reply)}\n")


def leave() -> None:
    """Makes way for the guest of a later connection."""
    TABLE.clear()
    if earlier := guard_of(TABLE.debugger):
        earlier.hang_up()


def _settle_in(debugger: Any, continued: bool) -> None:
    console = getattr(debugger, "rpdb_console", None)
    if console is None:
        guard(debugger, TABLE)
    elif TABLE.disable not in console.on_leave:
        console.on_leave.append(TABLE.disable)
    show_values_safely(debugger)
    if console:
        keep_edits(debugger)
    if not isinstance(debugger.stack, Stop):
        fired, TABLE.fired = TABLE.fired, None
        arrive(debugger, fired, continued)
    TABLE.follow(debugger)


def _echo(debugger: Any, text: str) -> None:
    """Shows the person at rpdb's terminal what the agent does."""
    if console := getattr(debugger, "rpdb_console", None):
        console.terminal.show(text)


def _describe(debugger: Any, _request: Json) -> Json:
    return {
        "stop": describe_stop(debugger),
        "breakpoints": TABLE.report(),
        "python": platform.python_version(),
    }


def _command(debugger: Any, request: Json) -> Json:
    _echo(debugger, f"{request['text']}\n")
    printed = ""
    try:
        printed = run_command(debugger, request["text"], request["seconds"])
    finally:
        _echo(debugger, printed + debugger.prompt)
    return {"printed": printed, "stop": describe_stop(debugger)}


def _examine(debugger: Any, request: Json) -> Json:
    expression = request["expression"]
    try:
        value = limited(request["seconds"], lambda: value_of(debugger, expression))
    except Refusal:
        raise
    except BaseException as error:
        kind = "not_found" if isinstance(error, NameError) else "invalid_input"
        raise Refusal(error_line(error), kind) from None
    return examine(expression, value, request["offset"], request["attributes"])


def _set_breakpoints(debugger: Any, request: Json) -> Json:
    TABLE.replace(debugger, request["breakpoints"])
    return {"breakpoints": TABLE.report()}


def _detach(debugger: Any, _request: Json) -> Json:
    TABLE.clear()
    return {}


_HANDLERS = {
    "describe": _describe,
    "command": _command,
    "examine": _examine,
    "set_breakpoints": _set_breakpoints,
    "detach": _detach,
}
