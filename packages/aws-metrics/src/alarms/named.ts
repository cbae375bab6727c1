import type { CloudWatchClient } from "@faultline-mcp/aws/internal";
import type { Call } from "@faultline-mcp/core";
import { type Alarm, alarmPages, collect, describeAlarms } from "../client/alarms.ts";

const MOST_PAGES = 5;

/** The alarm with that name, or else the firing ones whose names a pager's line holds. */
export async function alarmsNamedIn(
  client: CloudWatchClient,
  call: Call,
  text: string,
): Promise<Alarm[]> {
  const named = await describeAlarms(client, call, [text]);
  if (named.length > 0 || !text.includes(" ")) return named;
  const { items } = await collect(alarmPages(client, call, { StateValue: "ALARM" }), MOST_PAGES);
  // A name of one word, such as "errors", may be there by chance.
  const held = items.filter(({ name }) => name.includes(" ") && text.includes(name));
  return held.filter(
    ({ name }) => !held.some((other) => other.name !== name && other.name.includes(name)),
  );
}
