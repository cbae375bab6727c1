import type { StandIn } from "../stand-in.ts";

/** Makes a stand-in list REST APIs, given as names by id, one a page, until it is reset. */
export function serveRestApis(standIn: StandIn, names: Record<string, string>): void {
  const apis = Object.entries(names).map(([id, name]) => ({ id, name }));
  standIn.inject(
    ({ url }) => {
      const at = Number(url.searchParams.get("position") ?? 0);
      const position = at + 1 < apis.length ? String(at + 1) : undefined;
      return { json: { item: apis.slice(at, at + 1), position } };
    },
    { when: ({ method, url }) => method === "GET" && url.pathname === "/restapis" },
  );
}
