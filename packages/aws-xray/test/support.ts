import {
  connectToAws,
  forTest,
  startLogsStandIn,
  XrayApi,
  type XrayLoad,
  type XrayNode,
  type XraySegmentDocument,
} from "@faultline-mcp/testkit";
import { awsXrayServer } from "../src/index.ts";

export const ONSET = Date.UTC(2025, 2, 4, 12);
export const WINDOW = { start_time: "2025-03-04T12:00Z", end_time: "2025-03-04T12:20Z" };
export const TRACE_ID = "1-67c6eb7c-0123456789abcdef01234567";
export const REQUEST_ID = "8f507cfc-4a3b-4c1d-9e2f-000000000001";

/** 100 requests a minute, which change at `onset`. */
export function load(
  meanMs: number,
  change: Partial<XrayLoad> = {},
  onset = ONSET,
): XrayNode["load"] {
  return (time) => ({ requests: 100, meanMs, ...(time >= onset && change) });
}

/** shop calls search and the function charge, which calls a table. Each part may change at `onset`. */
export function shop(changes: Record<string, Partial<XrayLoad>> = {}, onset = ONSET): XrayNode {
  const node = (
    key: string,
    name: string,
    type: string,
    ms: number,
    ...calls: XrayNode[]
  ): XrayNode => ({
    name,
    type,
    load: load(ms, changes[key], onset),
    calls,
  });
  const table = node("table", "orders", "AWS::DynamoDB::Table", 10);
  const code = node("function", "charge", "AWS::Lambda::Function", 50, table);
  const lambda = node("lambda", "charge", "AWS::Lambda", 60, code);
  const search = node("search", "search", "AWS::ECS::Fargate", 20);
  return node("shop", "shop", "AWS::ECS::Fargate", 100, lambda, search);
}

export const CHARGE_FAILS = {
  shop: { faults: 20 },
  lambda: { errors: 20 },
  function: { errors: 20 },
};

/** Its id is its number, and its times are milliseconds into the trace. */
export function segment(
  number: number,
  name: string,
  [from, to]: [number, number],
  fields = {},
): XraySegmentDocument {
  const at = (ms: number) => (ONSET + 60_000 + ms) / 1000;
  return { id: idOf(number), name, start_time: at(from), end_time: at(to), ...fields };
}

export const idOf = (number: number) => String(number).padStart(16, "a");

/** shop invokes charge, which reads its table and then throws. */
export function failedCharge(message = "'sku'"): XraySegmentDocument[] {
  const stack = [
    { path: "/var/task/app.py", line: 9, label: "handler" },
    { path: "/var/task/cart.py", line: 31, label: "total" },
  ];
  const read = segment(6, "DynamoDB", [30, 40], {
    namespace: "aws",
    aws: { operation: "GetItem", table_name: "orders" },
  });
  return [
    segment(1, "shop", [0, 100], {
      origin: "AWS::ECS::Fargate",
      fault: true,
      http: { response: { status: 502 } },
      subsegments: [
        segment(2, "Lambda", [10, 90], {
          namespace: "aws",
          error: true,
          aws: { operation: "Invoke" },
        }),
      ],
    }),
    segment(3, "charge", [12, 88], {
      parent_id: idOf(2),
      origin: "AWS::Lambda",
      error: true,
      resource_arn: "arn:aws:lambda:eu-west-1:210987654321:function:charge",
      aws: { request_id: REQUEST_ID },
    }),
    segment(4, "charge", [20, 86], {
      parent_id: idOf(3),
      origin: "AWS::Lambda::Function",
      error: true,
      aws: { function_arn: "arn:aws:lambda:eu-west-1:210987654321:function:charge" },
      cause: { exceptions: [{ id: "e1", type: "KeyError", message, stack }] },
      subsegments: [
        segment(5, "Invocation", [20, 80], { subsegments: [read] }),
        segment(7, "Overhead", [80, 86]),
      ],
    }),
    segment(8, "DynamoDB", [30, 40], {
      parent_id: idOf(6),
      inferred: true,
      origin: "AWS::DynamoDB::Table",
    }),
  ];
}

export async function openAccount() {
  const xray = new XrayApi();
  const aws = await startLogsStandIn(xray);
  return { aws, xray, close: () => aws.close() };
}

export async function setUp() {
  const account = forTest(await openAccount());
  const connect = (...args: string[]) => connectToAws(awsXrayServer, account.aws.url, ...args);
  return { ...account, client: await connect(), data: await connect("--output", "json") };
}
