"""Records what the Python SDKs of Langfuse and LangSmith send for one small agent.

    pip install langfuse langchain langsmith
    python record.py

The model is scripted and the endpoint is on loopback, so nothing leaves the machine.
"""

from __future__ import annotations

import gzip
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from langchain.agents import create_agent
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool
from langchain_core.tracers import LangChainTracer
from langfuse import Langfuse, propagate_attributes
from langfuse.langchain import CallbackHandler
from langsmith import Client
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue
from opentelemetry.sdk.trace import TracerProvider

QUESTION = "Where is order A-1042?"
spans: list[dict[str, Any]] = []
runs: dict[str, dict[str, Any]] = {}


class Capture(BaseHTTPRequestHandler):
    """Takes Langfuse's OpenTelemetry spans, and LangSmith's creates and updates of runs."""

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"]))
        if self.headers["content-encoding"] == "gzip":
            body = gzip.decompress(body)
        if self.path.endswith("/v1/traces"):
            keep_spans(body)
        else:
            keep_run(json.loads(body))
        self.send_response(200)
        self.end_headers()

    def do_PATCH(self) -> None:
        self.do_POST()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def keep_spans(body: bytes) -> None:
    for resource in ExportTraceServiceRequest.FromString(body).resource_spans:
        for scope in resource.scope_spans:
            spans.extend(
                {
                    "traceId": span.trace_id.hex(),
                    "spanId": span.span_id.hex(),
                    "parentSpanId": span.parent_span_id.hex() or None,
                    "name": span.name,
                    "startMs": span.start_time_unix_nano // 1_000_000,
                    "endMs": span.end_time_unix_nano // 1_000_000,
                    "attributes": {each.key: plain(each.value) for each in span.attributes},
                }
                for span in scope.spans
            )


def plain(value: AnyValue) -> object:
    kind = value.WhichOneof("value")
    if kind == "array_value":
        return [plain(each) for each in value.array_value.values]
    return kind and getattr(value, kind)


def keep_run(message: dict[str, Any]) -> None:
    # These two describe the machine: its platform, and paths in a traceback.
    (message.get("extra") or {}).pop("runtime", None)
    message["error"] = (message.get("error") or "").split("Traceback")[0].strip() or None
    given = {key: value for key, value in message.items() if value is not None}
    runs.setdefault(message["id"], {}).update(given)


class ScriptedModel(BaseChatModel):
    """Looks the order up, and then repeats what it found. Each call takes 120 tokens."""

    model: str = "gpt-4o"

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, *args: Any, **kwargs: Any) -> ScriptedModel:
        return self

    def _generate(self, messages: list[BaseMessage], *args: Any, **kwargs: Any) -> ChatResult:
        last = messages[-1]
        if isinstance(last, ToolMessage):
            reply = AIMessage(f"Your order {last.text}.")
        else:
            order = last.text.split()[-1].rstrip("?")
            call = {"name": "find_order", "args": {"order": order}, "id": "call-1"}
            reply = AIMessage("", tool_calls=[call])
        reply.usage_metadata = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
        return ChatResult(generations=[ChatGeneration(message=reply)])


@tool
def find_order(order: str) -> str:
    """Tells where an order is."""
    if order != "A-1042":
        raise ConnectionError("warehouse refused the connection")
    return "ships today"


def ask(handler: BaseCallbackHandler, question: str, **metadata: object) -> None:
    agent = create_agent(ScriptedModel(), [find_order], name="support")
    try:
        agent.invoke(
            {"messages": [{"role": "user", "content": question}]},
            {"callbacks": [handler], "metadata": metadata},
        )
    except ConnectionError as error:
        print(f"Recorded a failure: {error}")


def record_langfuse(url: str) -> None:
    provider = TracerProvider()
    langfuse = Langfuse(public_key="pk", secret_key="sk", base_url=url, tracer_provider=provider)
    ask(
        CallbackHandler(),
        QUESTION,
        langfuse_user_id="ada",
        langfuse_session_id="handler",
        langfuse_tags=["service:chat"],
    )
    with propagate_attributes(user_id="bob", session_id="propagated", tags=["service:mail"]):
        ask(CallbackHandler(), "Where is order B-7?")
    # Langfuse does not export a web framework's span, so the application's root has a lost parent.
    with provider.get_tracer("web").start_as_current_span("POST /chat"):
        ask(CallbackHandler(), QUESTION, langfuse_user_id="ada", langfuse_session_id="web")
    langfuse.shutdown()


def record_langsmith(url: str) -> None:
    client = Client(api_url=url, api_key="key", auto_batch_tracing=False, info={})
    for question in [QUESTION, "Where is order B-7?"]:
        ask(LangChainTracer(client=client, project_name="shop"), question, thread_id="chat-1")


def write(name: str, records: list[dict[str, Any]]) -> None:
    lines = "".join(f"{json.dumps(record)}\n" for record in records)
    Path(__file__).with_name(name).write_text(lines, encoding="utf-8")


def main() -> None:
    # The user's own settings could send the traces elsewhere, or end up in the recording.
    for name in list(os.environ):
        if name.startswith(("LANGFUSE_", "LANGSMITH_", "LANGCHAIN_", "OTEL_")):
            del os.environ[name]
    with ThreadingHTTPServer(("127.0.0.1", 0), Capture) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        record_langfuse(url)
        record_langsmith(url)
        server.shutdown()
    write("langfuse-python.jsonl", spans)
    write("langsmith-python.jsonl", list(runs.values()))


if __name__ == "__main__":
    main()
