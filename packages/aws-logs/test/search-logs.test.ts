import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { connectTo, MORNING, messagesIn, NOON, series, setUp } from "./support.ts";

const web = { log_group_names: ["/app/web"], ...MORNING };
const at = (secondsBeforeNoon, message, stream = "main") => ({
  timestamp: NOON - secondsBeforeNoon * 1000,
  message,
  stream,
});

describe("search_logs", () => {
  it("merges groups newest first, and says where it looked", async () => {
    const { client, store } = await setUp();
    store.add("/app/web", [at(3, "ERROR one"), at(2, "fine"), at(1, "ERROR three\n  detail\n")]);
    store.add("/app/worker", [at(2, "ERROR two", "w1")]);
    const text = await client.text("search_logs", {
      log_group_name_prefix: "/app/",
      text: "ERROR",
      ...MORNING,
    });
    expect(text).toMatchInlineSnapshot(`
      "3 events containing \`ERROR\` in /app/web, /app/worker (us-east-1, account 123456789012, default credentials), 2025-03-04T00:00:00Z to 2025-03-04T12:00:00Z, newest first.

      \`\`\`
      ==> /app/web main <==
      2025-03-04T11:59:59.000Z ERROR three
            detail
      ==> /app/worker w1 <==
      2025-03-04T11:59:58.000Z ERROR two
      ==> /app/web main <==
      2025-03-04T11:59:57.000Z ERROR one
      \`\`\`"
    `);
  });

  it("names the groups, region and range when there is nothing", async () => {
    const { client, store } = await setUp();
    store.add("/app/web", [at(1, "error")]);
    expect(await client.text("search_logs", { ...web, text: "ERROR" })).toBe(
      "No events containing `ERROR` in /app/web (us-east-1, default credentials), " +
        "2025-03-04T00:00:00Z to 2025-03-04T12:00:00Z. Matching is case-sensitive.",
    );
  });

  it.each(
    [
      "?a ?b",
      "-a",
      'say "hi"',
      "C:\\tmp\\",
      "{ $.a = 1 }",
      "%a%",
      "é 🙂",
      "x".repeat(3000),
      "🙂".repeat(900),
    ].map((text) => [text.slice(0, 12), text]),
  )("takes the text %s literally", async (_, text) => {
    const { client, store } = await setUp("--json");
    store.add("/app/web", [at(2, `<${text}>`), at(1, `a b ${text.slice(0, -2)}`)]);
    expect(messagesIn(await client.text("search_logs", { ...web, text }))).toEqual([`<${text}>`]);
  });

  it("applies a filter pattern, text and a stream prefix together", async () => {
    const { client, store } = await setUp();
    const json = (status, path) => JSON.stringify({ status, path });
    store.add("/app/web", [
      at(4, json(500, "/pay"), "a1"),
      at(3, json(200, "/pay"), "a1"),
      at(2, json(503, "/"), "a1"),
      at(1, json(502, "/pay"), "b1"),
    ]);
    const asked = {
      filter_pattern: "{ $.status >= 500 }",
      text: "/pay",
      log_stream_name_prefix: "a",
    };
    expect(messagesIn(await client.text("search_logs", { ...web, ...asked }))).toEqual([
      json(500, "/pay"),
    ]);
    expect(await client.error("search_logs", { ...web, filter_pattern: "a:b" })).toMatch(
      /invalid input.*Invalid filter pattern/,
    );
  });

  it("follows empty pages", async () => {
    const { client, store, aws } = await setUp();
    store.add("/app/web", [at(900, "needle"), ...series("hay", 500)]);
    aws.logs.scanLimit = 100;
    expect(messagesIn(await client.text("search_logs", { ...web, text: "needle" }))).toEqual([
      "needle",
    ]);
  });

  it.each([
    ["AWS", NOON, false, 1],
    ["a service that ignores startFromHead", NOON, true, 12],
    ["a time before 2024", Date.UTC(2023, 5, 1), false, 12],
    ["a range across the start of 2024", Date.UTC(2024, 0, 1) + 20, false, 13],
  ])("finds the newest of 200,000 events on %s", async (_, end, ignores, mostRequests) => {
    const { client, store, aws } = await setUp();
    store.add("/app/web", series("line", 200_000, { end, stepMs: 10 }));
    aws.logs.ignoresStartFromHead = ignores;
    const text = await client.text("search_logs", {
      log_group_names: "/app/web",
      end_time: end,
      limit: 5,
    });
    expect(messagesIn(text)).toEqual([9, 8, 7, 6, 5].map((digit) => `line 19999${digit}`));
    expect(text).toMatch(/^The latest events/);
    expect(aws.requests.length).toBeLessThanOrEqual(mostRequests);
  });

  it("pages through ties without loss or repeat, whatever the budget and order", async () => {
    const { store, aws } = await setUp();
    let run = 0;
    const seconds = fc.array(fc.integer({ min: 0, max: 4 }), { maxLength: 14 });
    const property = fc.asyncProperty(
      seconds,
      seconds,
      fc.integer({ min: 4, max: 30 }),
      fc.boolean(),
      fc.boolean(),
      async (a, b, limit, ignores, json) => {
        const groups = [a, b].map((times, group) =>
          store.add(
            `/run-${++run}`,
            times.map((time, index) =>
              at(time, `${time} ${group} ${index} ${"x".repeat(90)}`, `s${index % 2}`),
            ),
          ),
        );
        Object.assign(aws.logs, { ignoresStartFromHead: ignores, scanLimit: 9 });
        const client = await connectTo(
          aws.url,
          "--max-output-chars",
          "1800",
          "--output",
          json ? "json" : "text",
        );
        const pages = await client.pages("search_logs", {
          log_group_names: groups.map(({ name }) => name),
          end_time: NOON,
          limit,
        });
        const shown = pages.flatMap(messagesIn);
        expect(shown.toSorted()).toEqual(
          groups.flatMap(({ events }) => events.map(({ message }) => message)).sort(),
        );
        expect(shown.map((message) => message[0])).toEqual(
          shown.map((message) => message[0]).sort(),
        );
      },
    );
    await fc.assert(property, { numRuns: 12 });
  });

  it("keeps the range of a relative time while new events arrive", async () => {
    const { client, store } = await setUp("--json");
    store.add("/app/web", series("old", 3, { end: Date.now() - 1000 }));
    const asked = { log_group_names: ["/app/web"], start_time: "5m", limit: 2 };
    const first = await client.json("search_logs", asked);
    store.add("/app/web", series("new", 1, { end: Date.now() }));
    const second = await client.json("search_logs", { ...asked, cursor: first.next_cursor });
    expect(second).toMatchObject({ range: first.range, events: [{ message: "old 0" }] });
    expect(await client.error("search_logs", { ...asked, cursor: "abc" })).toContain("cursor");
  });

  it("shows surrounding lines from the same stream, also within one millisecond", async () => {
    const { client, store } = await setUp("--json");
    store.add("/app/web", [
      at(9, "a"),
      at(8, "b"),
      at(5, "c"),
      at(5, "other", "s2"),
      at(5, "HIT"),
      at(5, "d"),
      at(1, "e"),
      at(0, "f"),
    ]);
    const { events } = await client.json("search_logs", { ...web, text: "HIT", context_lines: 2 });
    expect(events).toMatchObject([
      { before: [{ message: "b" }, { message: "c" }], after: [{ message: "d" }, { message: "e" }] },
    ]);
  });

  it("never cuts a match to fit its surroundings", async () => {
    const { client, store } = await setUp();
    const noise = (end) => series("x".repeat(2000), 20, { end });
    store.add("/app/web", [...noise(NOON - 60_000), at(50, "the HIT"), ...noise(NOON)]);
    const text = await client.text("search_logs", { ...web, text: "HIT", context_lines: 20 });
    expect(text).toContain("```match\nthe HIT\n```");
    const [, args] = /search_logs\((\{.*?\})\)/.exec(text);
    expect(await client.text("search_logs", JSON.parse(args))).toMatch(/^20 events/);
  });

  it("keeps the matches when their surroundings are denied", async () => {
    const { client, store, aws } = await setUp();
    store.add("/app/web", [at(1, "HIT")]);
    aws.deny("GetLogEvents");
    const text = await client.text("search_logs", { ...web, context_lines: 2 });
    expect(messagesIn(text)).toEqual(["HIT"]);
    expect(text).toMatch(/Could not read some surrounding lines.*logs:GetLogEvents/);
  });

  it("reports a denied and a missing group while the others return", async () => {
    const { client, store, aws } = await setUp();
    for (const name of ["/app/web", "/app/vault", "/app/worker"]) store.add(name, [at(1, name)]);
    aws.deny("FilterLogEvents", { when: ({ input }) => input.logGroupName === "/app/vault" });
    const text = await client.text("search_logs", {
      log_group_names: ["/app/web", "/app/vault", "/app/wroker"],
      ...MORNING,
    });
    expect(text).toMatch(/^1 event in \/app\/web \(/);
    expect(text).toMatch(/Could not read \/app\/vault.*denied.*logs:FilterLogEvents/);
    expect(text).toMatch(/Could not read \/app\/wroker.*Did you mean \/app\/worker\?/);
  });

  it("refuses what names neither a group nor a text", async () => {
    const { client, store } = await setUp();
    for (let index = 0; index < 51; index++) store.add(`/aws/lambda/fn-${index}`);
    store.add("/aws/lambda/checkout");
    const errorOf = (args) => client.error("search_logs", args);
    expect(await errorOf({})).toContain("Give log_group_names");
    expect(await errorOf({ log_group_names: ["/aws/*"] })).toContain("no wildcards");
    expect(await errorOf({ log_group_names: ["checkout"] })).toMatch(
      /not found.*Did you mean \/aws\/lambda\/checkout/,
    );
    expect(await errorOf({ log_group_name_prefix: "/nope" })).toMatch(
      /not found.*us-east-1.*starts with/,
    );
    const query = { log_group_name_prefix: "/aws/", query_string: "limit 1" };
    expect(await client.error("execute_log_insights_query", query)).toContain("more than 50");
  });

  it("reads the region and account that an ARN or a link names", async () => {
    const { client, store } = await setUp();
    const own = store.add("/app/web", [at(1, "own")], { region: "eu-west-1" });
    const linked = store.add("/app/web", [at(1, "linked")], {
      region: "eu-west-1",
      account: "999999999999",
    });
    const link =
      "https://eu-west-1.console.aws.amazon.com/cloudwatch/home#logsV2:log-groups/log-group/$252Fapp$252Fweb";
    for (const [group, message] of [
      [`${own.arn}:*`, "own"],
      [link, "own"],
      [linked.arn, "linked"],
      [
        link.replace(/\$252Fapp.*/, encodeURIComponent(linked.arn).replaceAll("%", "$25")),
        "linked",
      ],
    ]) {
      const text = await client.text("search_logs", {
        log_group_names: [group],
        region: "us-west-2",
        ...MORNING,
      });
      expect(messagesIn(text)).toEqual([message]);
      expect(text).toContain("(eu-west-1, ");
    }
    const both = [own.arn, store.add("/app/web").arn];
    expect(await client.error("search_logs", { log_group_names: both })).toContain(
      "different regions",
    );
  });

  it("returns what it has when time runs out, and goes on from there", async () => {
    const { client, store, aws } = await setUp("--timeout", "4");
    store.add("/app/web", [at(9000, "early"), at(5000, "middle"), at(1, "late")]);
    aws.logs.scanLimit = 1;
    aws.inject("hang", { times: 1, when: ({ body }) => body.includes("nextToken") });
    const [first, second, ...rest] = await client.pages("search_logs", web);
    expect(first).toMatch(/Partial result.*complete back to 2025-03-04T11:00:00Z/);
    expect(first.split("## Seen in").map(messagesIn)).toEqual([["late"], ["middle"]]);
    expect([messagesIn(second), rest]).toEqual([["middle", "early"], []]);
  });

  it("is a timeout error when nothing came", async () => {
    const { client, aws } = await setUp("--timeout", "1");
    aws.inject("hang");
    expect(await client.error("search_logs", web)).toMatch(/^Error \(timeout\)/);
  });

  it("emits the clues in events", async () => {
    const { client, store } = await setUp("--json");
    const requestId = "8f5c2a1e-3b4d-4c6e-9a7f-0d1e2f3a4b5c";
    store.add("/aws/lambda/pay", [at(1, "KeyError: 'sku'"), at(0, `END RequestId: ${requestId}`)]);
    const { clues } = await client.json("search_logs", {
      log_group_names: ["/aws/lambda/pay"],
      ...MORNING,
    });
    expect(clues).toEqual([
      { kind: "error", signature: "KeyError: 'sku'" },
      {
        kind: "lambda_request",
        requestId,
        functionName: "pay",
        logGroup: "/aws/lambda/pay",
        region: "us-east-1",
        time: "2025-03-04T12:00:00.000Z",
      },
    ]);
  });

  it("follows a log group that an event names", async () => {
    const { client, store } = await setUp();
    store.add("/app/web", [at(1, "see /aws/lambda/pay")]);
    expect(await client.text("search_logs", web)).toContain(
      `analyze_log_group(${JSON.stringify({ log_group_name: "/aws/lambda/pay", region: "us-east-1", allow_billing: false, ...MORNING })})`,
    );
  });
});

describe("get_log_record", () => {
  it("returns all of an event that a search cut", async () => {
    const { client, store } = await setUp();
    const message = Array.from({ length: 9000 }, (_, index) => `w${index}`).join(",");
    store.add("/app/web", [at(1, "twin"), at(1, message)]);
    const [, args] = /get_log_record\((\{.*?\})\)/.exec(await client.text("search_logs", web));
    const pages = await client.pages("get_log_record", JSON.parse(args));
    expect(pages.map((page) => page.split("```")[1].trim()).join("")).toBe(message);
    expect(await client.error("get_log_record", { ...JSON.parse(args), event_id: "1" })).toMatch(
      /not found.*us-east-1/,
    );
  });
});

describe("what search_logs points to", () => {
  it("gives a call for every cut in JSON, surrounding lines included", async () => {
    const { client, store } = await setUp("--json", "--max-output-chars", "6000");
    const long = (name) => `${name} ${"x ".repeat(4000)}`;
    store.add("/app/web", [at(3, long("before")), at(2, "ERROR"), at(1, long("after"))]);
    const { truncated } = await client.json("search_logs", {
      ...web,
      text: "ERROR",
      context_lines: 1,
    });
    const reached = [];
    for (const { next } of truncated) {
      const { events } = await client.json(next.tool, next.arguments);
      reached.push(events[0].message.split(" ")[0]);
    }
    expect(reached).toEqual(["before", "after"]);
  });

  it("gives up next steps before events when the budget is small", async () => {
    const { client, store } = await setUp("--max-output-chars", "1000");
    const wordy = (event) => ({
      ...event,
      message: `${event.message} /aws/lambda/x ${"y ".repeat(300)}`,
    });
    store.add("/app/web", series("line", 4, { stepMs: 0.4 }).map(wordy));
    const shown = [];
    let cursor: string | undefined;
    do {
      const text = await client.text("search_logs", { ...web, context_lines: 1, cursor });
      shown.push(/^```match\nline (\d)/m.exec(text)?.[1]);
      cursor = /"cursor":"([\w-]+)"/.exec(text)?.[1];
    } while (cursor);
    expect(shown).toEqual(["3", "2", "1", "0"]);
  });

  it("offers no namesake from its own account for another account's ARN", async () => {
    const { client, store } = await setUp();
    const arn = store.add("/app/web").arn.replace(/\d{12}/, "999999999999");
    const text = await client.error("search_logs", { log_group_names: [arn] });
    expect(text).toMatch(
      /in AWS account 999999999999, but .* for account 123456789012\. Pass a profile/,
    );
  });
});
