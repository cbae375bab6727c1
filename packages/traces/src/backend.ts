import { again, type ToolCall, type ToolContext } from "@faultline-mcp/core";
import { limitArgument, offsetArgument } from "@faultline-mcp/core/internal";
import * as z from "zod";
import type { Vendor } from "./clues.ts";
import type { TraceScope } from "./fields/scope.ts";
import type { FieldNames } from "./model.ts";
import type { TraceLinks } from "./outline/data.ts";
import type { Embeddings } from "./search/similar.ts";

/**
 * What the shared tools need from a vendor.
 *
 * - `Reference`: the arguments that name a trace or a step, such as `{ reference_id }`.
 * - `Origin`: the fields by which every result says whose data it shows, such as `{ environment }`.
 * - `Address`: the origin, with the fields by which a result names its trace or step.
 */
export interface TraceBackend<Service, Reference, Origin, Address extends Origin> {
  vendor: Vendor;
  fields: FieldNames;
  open(context: ToolContext<Service>, reference: Reference): Promise<OpenTrace<Address>>;
  embeddings(service: Service): Embeddings | undefined;
  /** The call that opens a step. */
  stepCall(origin: Origin, traceId: string, stepId: string): ToolCall;
  /** The call that reads a field path, which starts at the address. */
  fieldCall(address: Address, path: string): ToolCall;
  stepAddress(origin: Origin, traceId: string, stepId: string): Address;
  /** A note on the origin, which goes above all else in a result. */
  note?(origin: Origin): string | undefined;
}

interface OpenTrace<Address> {
  address: Address;
  scope: TraceScope;
  /** The scope for reading a path. It adds times and tokens, which are noise in a search or a diff. */
  scopeForField(path: string): TraceScope;
}

/** The vendor's calls that go further into one trace. */
export function traceLinks<Service, Reference, Origin, Address extends Origin>(
  backend: TraceBackend<Service, Reference, Origin, Address>,
  origin: NoInfer<Origin>,
  traceId: string,
): TraceLinks {
  return {
    fields: backend.fields,
    step: (id) => backend.stepCall(origin, traceId, id),
    page: (offset) => again({ offset }),
    field: (id, path) => backend.fieldCall(backend.stepAddress(origin, traceId, id), path),
  };
}

export const offsetInput = offsetArgument(1e9);

export const searchInput = {
  query: z.string().trim().min(1),
  search_type: z.enum(["auto", "keyword", "similar"]).default("auto"),
  max_results: limitArgument({ byDefault: 5, max: 1000 }),
};

export const turnsInput = {
  limit: limitArgument({ byDefault: 20, max: 100 }),
  offset: offsetInput,
};
