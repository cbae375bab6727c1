"""Reads the server's requests on a thread of ours, and hands each to whoever can answer it."""

from __future__ import annotations

from collections.abc import Callable

from .channel import Refusal, Request
from .conversation import NOT_STOPPED
from .debugger import Debugger
from .pausing import Pauser
from .timeouts import start_helper


def serve(debugger: Debugger, pauser: Pauser, when_server_is_gone: Callable[[], None]) -> None:
    channel = debugger.channel

    def read() -> None:
        for request in channel.requests:
            try:
                _dispatch(request, debugger, pauser)
            except Exception as error:
                request.fail(error)
        if channel.is_intact():
            when_server_is_gone()

    start_helper(read)


def _dispatch(request: Request, debugger: Debugger, pauser: Pauser) -> None:
    if request.method == "pause":
        request.reply({})
        pauser.pause()
    elif request.method == "where":
        request.reply({"stack": pauser.describe_where()})
    elif request.method == "unfinished_calls":
        request.reply({"calls": debugger.recorder.unfinished() if debugger.recorder else []})
    elif request.method == "set_breakpoints":
        if debugger.attached:
            fields = request.fields
            debugger.breakpoints.replace(
                fields["breakpoints"], checked=fields.get("checked", False)
            )
            debugger.tracer.refresh()
            if debugger.tracer.needs_main_thread:
                pauser.wake_main_thread()
        request.reply({})
    elif conversation := debugger.conversation:
        conversation.submit(request)
    else:
        raise Refusal(NOT_STOPPED)
