import { expect, it } from "vitest";
import { deploying, rolledBack, settled, starts } from "./scenarios.ts";
import { ago, setUp } from "./support.ts";

const TOOL = "list_ecs_services";

it("lists every cluster's services within the batch limits, the worst first", async () => {
  const { store, client, data } = await setUp();
  for (let index = 0; index < 125; index++) store.addService(`fine-${index}`, settled());
  store.addService("w-undone", rolledBack(10));
  store.addService("x-restarting", settled({ events: starts(6) }));
  store.addService("y-short", settled({ runningCount: 1 }));
  store.addService("z-broken", { ...deploying(), cluster: "staging" });
  const { services, total } = await data.json(TOOL, { limit: 5 });
  expect(total).toBe(129);
  expect(services.map(({ service, status }) => `${service} ${status}`)).toEqual([
    "z-broken failing",
    "y-short degraded",
    "x-restarting unstable",
    "w-undone rolled_back",
    "fine-0 healthy",
  ]);
  const pages = await client.pages(TOOL, { limit: 100 });
  expect(new Set(pages.join().match(/fine-\d+/g)).size).toBe(125);
  expect(pages[0]).toContain(
    'diagnose_ecs_service({"service":"arn:aws:ecs:us-east-1:123456789012:service/staging/z-broken"',
  );
});

it("counts a stalled rollout as trouble", async () => {
  const { store, data } = await setUp();
  store.addService(
    "web",
    settled({ deployments: [{ rolloutState: "IN_PROGRESS", createdAt: ago(300) }] }),
  );
  expect(await data.json(TOOL)).toMatchObject({
    needing_attention: 1,
    services: [{ status: "stalled" }],
  });
});

it("says where it found none", async () => {
  const { store, client } = await setUp();
  store.addService("web", settled());
  const cluster = "https://console.aws.amazon.com/ecs/v2/clusters/prod/services?region=us-east-1";
  expect(await client.text(TOOL, { cluster, name_contains: "API" })).toBe(
    "No ECS services containing `API` in cluster `prod` (us-east-1, account 123456789012, default credentials).",
  );
});

it("reports a denied cluster, and fails when nothing else was found", async () => {
  const { store, aws, client } = await setUp();
  for (const cluster of ["prod", "staging"]) store.addService("web", settled({ cluster }));
  aws.deny("ListServices", { when: ({ input }) => input.cluster === "prod" });
  expect(await client.text(TOOL)).toMatch(
    /^1 ECS service in cluster `staging`.*Could not read cluster `prod`/s,
  );
  aws.deny("DescribeServices");
  expect(await client.error(TOOL)).toContain("Error (denied)");
});
