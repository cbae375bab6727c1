import * as z from "zod";
import { type AwsApi, type AwsCall, AwsRefusal, operation } from "./json-protocol.ts";

const HOUR_S = 3600;
const NODES_A_PAGE = 100;

/** One minute of a node's requests. */
export interface XrayLoad {
  requests: number;
  meanMs: number;
  faults?: number;
  errors?: number;
  throttles?: number;
}

export interface XrayNode {
  name: string;
  type?: string;
  /** Its requests in the minute that starts at `time`, in epoch milliseconds. */
  load(time: number): XrayLoad;
  /** An edge has its callee's load, unless it is given one. */
  calls?: (XrayNode | { to: XrayNode; load: XrayNode["load"] })[];
}

/** A segment document, as an SDK sends it. */
export interface XraySegmentDocument {
  id: string;
  name: string;
  /** Epoch seconds. */
  start_time: number;
  [field: string]: unknown;
}

const range = { StartTime: z.number(), EndTime: z.number() };
type Range = Record<keyof typeof range, number>;
const traceId = z.string().regex(/^1-[0-9a-f]{8}-[0-9a-f]{24}$/);

/** X-Ray in one account and region. Pass it to `startLogsStandIn` to share that endpoint. */
export class XrayApi implements AwsApi {
  readonly targetPrefix = "";
  readonly iamPrefix = "xray";
  readonly paths = {
    "/Traces": "BatchGetTraces",
    "/Groups": "GetGroups",
    "/ServiceGraph": "GetServiceGraph",
    "/GetTraceSegmentDestination": "GetTraceSegmentDestination",
    "/TraceSummaries": "GetTraceSummaries",
    "/ListRetrievedTraces": "ListRetrievedTraces",
    "/StartTraceRetrieval": "StartTraceRetrieval",
  };
  readonly nodes: XrayNode[] = [];
  readonly traces = new Map<string, XraySegmentDocument[]>();
  usesTransactionSearch = false;
  /** What a retrieval ends as, after one poll that finds it running. */
  retrievalStatus = "COMPLETE";
  readonly #retrievals: { ids: string[]; polls: number }[] = [];

  /** Adds a node and all that it calls. */
  addService(top: XrayNode): void {
    const all = new Set([...this.nodes, top]);
    for (const node of all) for (const { to } of edgesOf(node)) all.add(to);
    this.nodes.splice(0, Infinity, ...all);
  }

  readonly operations = {
    GetGroups: operation(z.strictObject({}), (_input, { region, account }: AwsCall) => ({
      Groups: [
        { GroupName: "Default", GroupARN: `arn:aws:xray:${region}:${account}:group/Default` },
      ],
    })),
    GetTraceSegmentDestination: operation(z.strictObject({}), () => ({
      Destination: this.usesTransactionSearch ? "CloudWatchLogs" : "XRay",
      Status: "ACTIVE",
    })),
    BatchGetTraces: operation(
      z.strictObject({ TraceIds: z.array(traceId).min(1).max(5) }),
      ({ TraceIds }) => {
        const found = TraceIds.filter((id) => !this.usesTransactionSearch && this.traces.has(id));
        return {
          Traces: found.map((Id) => ({ Id, Segments: this.#documents(Id) })),
          UnprocessedTraceIds: TraceIds.filter((id) => !found.includes(id)),
        };
      },
    ),
    StartTraceRetrieval: operation(
      z.strictObject({ TraceIds: z.array(traceId).max(100), ...range }),
      ({ TraceIds, ...asked }) => {
        if (!this.usesTransactionSearch) invalid("Transaction Search is not enabled");
        const ids = TraceIds.filter((id) => this.#isWithin(id, asked));
        return { RetrievalToken: String(this.#retrievals.push({ ids, polls: 0 }) - 1) };
      },
    ),
    ListRetrievedTraces: operation(
      z.strictObject({ RetrievalToken: z.string(), TraceFormat: z.literal("XRAY") }),
      ({ RetrievalToken }) => {
        const retrieval = this.#retrievals[Number(RetrievalToken)] ?? invalid("Unknown token");
        const RetrievalStatus = retrieval.polls++ === 0 ? "RUNNING" : this.retrievalStatus;
        const ids = RetrievalStatus === "COMPLETE" ? retrieval.ids : [];
        return { RetrievalStatus, Traces: ids.map((Id) => ({ Id, Spans: this.#documents(Id) })) };
      },
    ),
    GetTraceSummaries: operation(
      z.strictObject({ ...range, FilterExpression: z.string() }),
      ({ FilterExpression, ...asked }) => {
        checkRange(asked, 24);
        const matches = segmentFilter(FilterExpression);
        const found = [...this.traces].filter(
          ([id, segments]) => this.#isWithin(id, asked) && segments.some(matches),
        );
        return { TraceSummaries: found.map(([Id]) => ({ Id })) };
      },
    ),
    GetServiceGraph: operation(
      z.strictObject({ ...range, NextToken: z.coerce.number().default(0) }),
      ({ NextToken: from, ...asked }) => {
        checkRange(asked, 6);
        const services = this.#graph(asked);
        const next = from + NODES_A_PAGE;
        const NextToken = next < services.length ? String(next) : undefined;
        return { ...asked, Services: services.slice(from, next), NextToken };
      },
    ),
  };

  #documents(id: string): { Id: string; Document: string }[] {
    return (this.traces.get(id) ?? []).map((segment) => ({
      Id: segment.id,
      Document: JSON.stringify({ ...segment, trace_id: id }),
    }));
  }

  #isWithin(id: string, { StartTime, EndTime }: Range): boolean {
    const segments = this.traces.get(id) ?? [];
    return segments.some(({ start_time }) => start_time >= StartTime && start_time < EndTime);
  }

  /** As in X-Ray, an idle node is left out, so a node's `ReferenceId` differs between graphs. */
  #graph(asked: Range): object[] {
    const active = this.nodes
      .map((node) => ({ node, figures: figuresOf(node.load, asked) }))
      .filter(({ figures }) => figures.SummaryStatistics.TotalCount > 0);
    const references = new Map(active.map(({ node }, index) => [node, index]));
    return active.map(({ node, figures }, ReferenceId) => ({
      ReferenceId,
      Name: node.name,
      Type: node.type,
      ...figures,
      Edges: edgesOf(node)
        .filter(({ to }) => references.has(to))
        .map(({ to, load }) => ({ ReferenceId: references.get(to), ...figuresOf(load, asked) })),
    }));
  }
}

function edgesOf({ calls = [] }: XrayNode): { to: XrayNode; load: XrayNode["load"] }[] {
  return calls.map((call) => ("to" in call ? call : { to: call, load: call.load }));
}

function figuresOf(load: XrayNode["load"], { StartTime, EndTime }: Range) {
  const minutes: XrayLoad[] = [];
  for (let time = StartTime; time < EndTime; time += 60) minutes.push(load(time * 1000));
  const sum = (of: (minute: XrayLoad) => number | undefined): number =>
    minutes.reduce((total, minute) => total + (of(minute) ?? 0), 0);
  const TotalCount = sum(({ requests }) => requests);
  const TotalResponseTime = sum(({ requests, meanMs }) => (requests * meanMs) / 1000);
  const faults = sum(({ faults }) => faults);
  const [ThrottleCount, OtherCount] = [
    sum(({ throttles }) => throttles),
    sum(({ errors }) => errors),
  ];
  return {
    SummaryStatistics: {
      TotalCount,
      TotalResponseTime,
      OkCount: TotalCount - faults - ThrottleCount - OtherCount,
      ErrorStatistics: { ThrottleCount, OtherCount, TotalCount: ThrottleCount + OtherCount },
      FaultStatistics: { OtherCount: faults, TotalCount: faults },
    },
    ResponseTimeHistogram: [{ Value: TotalResponseTime / (TotalCount || 1), Count: TotalCount }],
  };
}

const SERVICE_FILTER =
  /^service\((?:id\(name: )?("(?:[^"\\]|\\.)*")(?:, type: "[^"]*"\))?\) \{ (?:responsetime >= ([\d.]+)|fault OR (error|throttle)) \}$/;

function segmentFilter(expression: string): (segment: XraySegmentDocument) => boolean {
  const [, name = "", seconds, flag = ""] =
    SERVICE_FILTER.exec(expression) ?? invalid("Invalid filter");
  return (segment) =>
    segment.name === JSON.parse(name) &&
    (seconds
      ? Number(segment.end_time) - segment.start_time >= Number(seconds)
      : Boolean(segment.fault || segment[flag]));
}

function checkRange({ StartTime, EndTime }: Range, mostHours: number): void {
  if (EndTime <= StartTime) invalid("EndTime must be after StartTime");
  if (EndTime - StartTime > mostHours * HOUR_S)
    invalid(`Time range cannot be longer than ${mostHours} hours`);
}

function invalid(message: string): never {
  throw new AwsRefusal("InvalidRequestException", message);
}
