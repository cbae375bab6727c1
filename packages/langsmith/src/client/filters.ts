// LangSmith's filter language. Values are quoted here, so a caller's text stays text.

export function equals(field: string, value: string): string {
  return `eq(${field}, ${quoted(value)})`;
}

export function atMost(field: string, value: string): string {
  return `lte(${field}, ${quoted(value)})`;
}

/** The service's own search: whole words, in about the first 250 characters of each field. */
export function searchFor(text: string): string {
  return `search(${quoted(text)})`;
}

export function allOf(...filters: (string | undefined)[]): string | undefined {
  return joined("and", filters);
}

export function anyOf(...filters: (string | undefined)[]): string | undefined {
  return joined("or", filters);
}

/** As many traces as one filter should name. */
export const MOST_TRACES_NAMED = 100;

export function inTraces(traceIds: string[]): string | undefined {
  return anyOf(...traceIds.map((id) => equals("trace_id", id)));
}

/** LangSmith takes any of three metadata keys as a thread's id. */
export function inThread(threadId: string): string | undefined {
  const keys = ["thread_id", "session_id", "conversation_id"];
  return anyOf(
    ...keys.map((key) => allOf(equals("metadata_key", key), equals("metadata_value", threadId))),
  );
}

function joined(operator: string, filters: (string | undefined)[]): string | undefined {
  const given = filters.filter(Boolean);
  return given.length > 1 ? `${operator}(${given.join(", ")})` : given[0];
}

function quoted(value: string): string {
  return JSON.stringify(value);
}
