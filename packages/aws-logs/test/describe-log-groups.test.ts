import { describe, expect, it } from "vitest";
import { setUp } from "./support.ts";

const NAMES = Array.from({ length: 130 }, (_, index) => `/app/service-${index}`).sort();
const namesIn = (page) =>
  [...page.matchAll(/(?:^\| |"logGroupName":")(\/app\/[\w-]+)/gm)].map(([, name]) => name);

describe("describe_log_groups", () => {
  it("keeps AWS's field names in JSON", async () => {
    const { client, store } = await setUp("--json");
    const { arn } = store.add("/app/web", [], { retentionInDays: 7 });
    store.add("/other");
    expect(
      await client.json("describe_log_groups", { log_group_name_prefix: "/app", region: "" }),
    ).toMatchObject({
      region: "us-east-1",
      log_groups: [
        {
          logGroupName: "/app/web",
          arn: `${arn}:*`,
          logGroupArn: arn,
          retentionInDays: 7,
          storedBytes: 0,
        },
      ],
    });
  });

  it.each([
    ["text", "1500"],
    ["text", "16000"],
    ["json", "8000"],
  ])("reaches every group once in %s of %s characters", async (output, budget) => {
    const { client, store } = await setUp("--output", output, "--max-output-chars", budget);
    for (const name of NAMES) store.add(name);
    const pages = await client.pages("describe_log_groups", { limit: 60 });
    expect(pages.flatMap(namesIn)).toEqual(NAMES);
    expect(pages[0]).not.toMatch(/^\d+ log groups/);
  });

  it("finds part of a name in any case, and suggests near ones", async () => {
    const { client, store } = await setUp();
    for (const name of [...NAMES, "/app/zCheckout"]) store.add(name);
    expect(
      namesIn(await client.text("describe_log_groups", { name_contains: "checkOUT" })),
    ).toEqual(["/app/zCheckout"]);
    expect(await client.text("describe_log_groups", { log_group_name_prefix: "checkout" })).toBe(
      "No log groups starting with `checkout` (us-east-1, account 123456789012, default credentials). Did you mean /app/zCheckout?",
    );
  });

  it("labels a listing that a later page broke, and goes on", async () => {
    const { client, store, aws } = await setUp();
    for (const name of NAMES) store.add(name);
    aws.deny("DescribeLogGroups", { times: 1, when: ({ input }) => "nextToken" in input });
    const pages = await client.pages("describe_log_groups");
    expect(pages[0]).toContain("Partial result");
    expect(pages.flatMap(namesIn)).toEqual(NAMES);
  });
});
