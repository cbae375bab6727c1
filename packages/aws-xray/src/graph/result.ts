import type { AwsTarget } from "@faultline-mcp/aws";
import type { Failure, IsoRange } from "@faultline-mcp/core";
import type { Symptom } from "./shift.ts";

export interface XrayFigures {
  /** Sampled requests, which may be a small share of all. */
  requests: number;
  /** With throttles, and a Lambda function's errors. */
  faults: number;
  mean_ms: number | null;
}

/** A node of the service graph, under X-Ray's own name and type. */
export interface XrayComponent {
  name: string;
  type: string | null;
  account?: string;
  before: XrayFigures;
  during: XrayFigures;
}

export interface XraySuspect extends XrayComponent {
  /** The share of its shift that its dependencies do not explain, from 0.5 to 1. */
  own_share: number;
  /** The names from the service down to it. */
  path: string[];
  /** Its calls to this component are new or got worse, while the component itself did not. */
  odd_calls?: XrayComponent;
}

/** The service's mean time in ms, or the percentage that failed, slice by slice. */
export interface XraySeries {
  points: { time: string; value: number }[];
  /** The start of the window's first slice that shows the shift. */
  onset: string;
}

export interface FaultyServiceResult extends AwsTarget {
  /** Of the service: whether it got worse, or why that cannot be said. */
  status: "moved" | "steady" | "no_baseline" | "no_requests";
  /** The one that was ranked. */
  symptom: Symptom;
  /** Set when the service got worse in the other way too, or only in that way. */
  other_symptom?: Symptom;
  service: XrayComponent;
  window: IsoRange;
  baseline: IsoRange;
  components_compared: number;
  /** Best first. The service is among them when nothing below it explains its shift. */
  suspects: XraySuspect[];
  more_suspects: number;
  /** A trace that shows the first suspect's symptom. */
  example_trace_id?: string;
  example_failure?: Failure;
  series: XraySeries;
}
