import * as z from "zod";
import { ACCOUNT, type AwsApi, type AwsCall, AwsRefusal, operation } from "./json-protocol.ts";

/** Beyond these, fields go into the record under CloudTrail's own names, such as `errorCode`. */
export interface NewTrailEvent extends Record<string, unknown> {
  /** Epoch milliseconds. */
  time: number;
  /** Such as `lambda:UpdateFunctionCode20150331v2`. */
  action: string;
  request?: object;
  /** The end of the caller's ARN. */
  by?: string;
  invokedBy?: string;
  /** The names under which a lookup finds it. CloudTrail lists many events under none. */
  listedAs?: string[];
  region?: string;
  account?: string;
}

interface StoredEvent {
  time: number;
  place: string;
  attributes: Record<string, string[]>;
  record: string;
}

const lookupInput = z.strictObject({
  LookupAttributes: z
    .array(
      z.strictObject({
        AttributeKey: z.enum(["ReadOnly", "ResourceName", "EventName", "EventSource"]),
        AttributeValue: z.string().min(1).max(2000),
      }),
    )
    .max(1)
    .default([]),
  StartTime: z.number().default(0),
  EndTime: z.number().default(Number.MAX_SAFE_INTEGER),
  MaxResults: z.int().min(1).max(50).default(50),
  NextToken: z.string().optional(),
});

/** CloudTrail's event history. Serve it with `startLogsStandIn(new CloudTrailApi())`. */
export class CloudTrailApi implements AwsApi {
  readonly targetPrefix = "CloudTrail_20131101";
  readonly iamPrefix = "cloudtrail";
  readonly operations = {
    LookupEvents: operation(lookupInput, (input, call) => this.#lookUp(input, call)),
  };
  readonly #events: StoredEvent[] = [];

  add(event: NewTrailEvent): void {
    const {
      time,
      action,
      request = null,
      by = "assumed-role/deploy/ci",
      invokedBy,
      ...rest
    } = event;
    const { listedAs = [], region = "us-east-1", account = ACCOUNT, ...more } = rest;
    const [service, eventName = ""] = action.split(":");
    const record = {
      eventID: `event-${this.#events.length}`,
      eventTime: new Date(time).toISOString().replace(/\.\d+/, ""),
      eventSource: `${service}.amazonaws.com`,
      eventName,
      awsRegion: region,
      userIdentity: { arn: `arn:aws:sts::${account}:${by}`, invokedBy },
      requestParameters: request,
      responseElements: null,
      readOnly: false,
      recipientAccountId: account,
      ...more,
    };
    const attributes = {
      ReadOnly: [String(record.readOnly)],
      ResourceName: listedAs,
      EventName: [eventName],
      EventSource: [record.eventSource],
    };
    const place = `${region} ${account}`;
    this.#events.push({ time, place, attributes, record: JSON.stringify(record) });
  }

  #lookUp({ NextToken, ...query }: z.output<typeof lookupInput>, call: AwsCall): object {
    const { LookupAttributes, StartTime, EndTime, MaxResults } = query;
    if (StartTime > EndTime)
      throw new AwsRefusal("InvalidTimeRangeException", "Start is after end.");
    const signature = Buffer.from(JSON.stringify(query)).toString("base64");
    const [position, signed] = NextToken?.split(" ") ?? ["0", signature];
    if (signed !== signature) throw new AwsRefusal("InvalidNextTokenException", "Invalid token.");
    const found = this.#events
      .filter(({ place }) => place === `${call.region} ${call.account}`)
      .filter(({ time }) => time >= StartTime * 1000 && time <= EndTime * 1000)
      .filter(({ attributes }) =>
        LookupAttributes.every((one) => attributes[one.AttributeKey]?.includes(one.AttributeValue)),
      )
      .sort((a, b) => b.time - a.time);
    const end = Number(position) + MaxResults;
    return {
      Events: found.slice(Number(position), end).map(({ time, record }) => ({
        EventTime: Math.floor(time / 1000),
        CloudTrailEvent: record,
      })),
      NextToken: end < found.length ? `${end} ${signature}` : undefined,
    };
  }
}
