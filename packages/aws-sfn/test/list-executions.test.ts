import { expect, it } from "vitest";
import { LIST, namesIn, orderHistory, withOrders } from "./executions.ts";

const orders = { state_machine_arn: "orders" };
const hoursAgo = (hours: number) => Date.now() / 1000 - hours * 3600;

it("gives each execution once, newest first, however pages are cut", async () => {
  const { aws, store, machine, client, json } = await withOrders("--max-output-chars", "2000");
  aws.sfn.pageLimit = 9;
  const names = Array.from({ length: 40 }, (_, index) => `run-${index}`);
  const start = hoursAgo(1);
  for (const [index, name] of names.entries()) {
    const time = start - Math.floor(index / 5);
    const described = { status: "SUCCEEDED", startDate: time, stopDate: time };
    store.addExecution(machine, name, { described });
  }
  for (const each of [client, json]) {
    expect(namesIn(await each.pages(LIST, { ...orders, max_results: 17 }))).toEqual(names);
  }
});

it("reads past an old start, and stops at an old end", async () => {
  const { aws, store, machine, json } = await withOrders();
  aws.sfn.pageLimit = 1;
  const add = (name: string, started: number, ended: number) =>
    store.addExecution(machine, name, {
      described: { status: "FAILED", startDate: hoursAgo(started), stopDate: hoursAgo(ended) },
    });
  const arn = add("slow", 500, 1);
  add("recent", 3, 2);
  add("old", 200, 199);
  add("older", 300, 299);
  const list = await json.json(LIST, orders);
  expect(list).toMatchObject({
    count: 2,
    state_machine_arn: machine,
    executions: [
      {
        name: "slow",
        link: `https://us-east-1.console.aws.amazon.com/states/home?region=us-east-1#/v2/executions/details/${arn}`,
      },
      { name: "recent" },
    ],
  });
  expect(list).not.toHaveProperty("next_cursor");
  expect(aws.calls("ListExecutions")).toHaveLength(3);
});

it("says where it looked, and that an older execution still runs", async () => {
  const { store, machine, client } = await withOrders();
  store.addExecution(machine, "stuck", { described: { startDate: hoursAgo(400) } });
  const text = await client.text(LIST, { ...orders, status_filter: "running" });
  expect(text).toMatch(/^No RUNNING executions of `arn:.*orders` since 20.* \(us-east-1/);
  expect(text).toContain("at least 1 execution");
});

it("keeps the first pages when a later one is denied", async () => {
  const { aws, store, machine, client } = await withOrders();
  aws.sfn.pageLimit = 1;
  for (const name of ["a", "b"]) store.addExecution(machine, name, { events: orderHistory() });
  aws.deny("ListExecutions", { when: ({ input }) => "nextToken" in input, times: 1 });
  const pages = await client.pages(LIST, orders);
  expect(pages[0]).toContain("Partial result");
  expect(namesIn(pages).sort()).toEqual(["a", "b"]);
});

it("lists a Map Run's children", async () => {
  const { store, machine, client } = await withOrders();
  const mapRunArn = store.addMapRun("arn:aws:states:us-east-1:123456789012:mapRun:orders/Each:1");
  store.addExecution(machine, "parent", { events: orderHistory() });
  store.addExecution(machine, "child", { events: orderHistory(), mapRunArn });
  expect(namesIn(await client.pages(LIST, { state_machine_arn: mapRunArn }))).toEqual(["child"]);
});

it("diagnoses only the executions between start_time and end_time", async () => {
  const { store, machine, json } = await withOrders();
  for (const [error, minutesAgo] of Object.entries({ Earlier: 300, During: 90, Later: 10 })) {
    store.addExecution(machine, error, { events: orderHistory({ minutesAgo, error }) });
  }
  const args = { target: "orders", start_time: "2h", end_time: "1h" };
  const { groups } = await json.json("diagnose_step_function", args);
  expect(groups).toMatchObject([{ error: "During" }]);
});
