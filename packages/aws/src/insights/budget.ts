import { FaultlineError } from "@faultline-mcp/core";
import { formatBytes } from "@faultline-mcp/core/internal";

export interface ScanEstimate {
  bytes: number;
  /** AWS's own estimate or, where it gave none, all that the groups store. */
  basis: "estimate" | "stored_size";
  /** Why AWS gave no estimate, where that decides whether the query runs. */
  refusal?: string;
}

const GB = 1024 ** 3;
/** The price in us-east-1. Some regions charge more. */
const USD_PER_GB = 0.005;

export function scanCostUsd(bytes: number): number {
  return Number(((bytes / GB) * USD_PER_GB).toPrecision(3));
}

/** `12 GB (about $0.06)`. */
export function describeScan(bytes: number): string {
  const cost = scanCostUsd(bytes);
  return `${formatBytes(bytes)} (${cost < 0.01 ? "under $0.01" : `about $${cost.toFixed(2)}`})`;
}

/** What the queries of one call may scan between them. */
export class ScanBudget {
  readonly maxGb: number;
  #usedBytes = 0;

  constructor(maxGb: number) {
    this.maxGb = maxGb;
  }

  /** What ended queries scanned, and what the others are expected to. */
  get usedBytes(): number {
    return this.#usedBytes;
  }

  get remainingBytes(): number {
    return this.maxGb * GB - this.#usedBytes;
  }

  /** Sets the bytes aside for one query, or throws the refusal. */
  reserve(estimate: ScanEstimate): QueryAllowance {
    if (estimate.bytes > this.remainingBytes) throw this.#refusal(estimate);
    this.#usedBytes += estimate.bytes;
    return new QueryAllowance(this, estimate, (bytes) => {
      this.#usedBytes += bytes;
    });
  }

  #refusal({ bytes, basis, refusal = "" }: ScanEstimate): FaultlineError {
    const [size, narrow] =
      basis === "estimate"
        ? ["it would scan an estimated", "Shorten the time range or name fewer log groups"]
        : ["AWS gave no estimate, and the log groups' stored size is", "Name fewer log groups"];
    const used =
      this.#usedBytes > 0 ? `, of which this call has used ${formatBytes(this.#usedBytes)}` : "";
    const needed = Math.ceil((bytes + this.#usedBytes) / GB);
    return new FaultlineError(
      "invalid_input",
      `The Logs Insights query was not run: ${size} ${describeScan(bytes)}, and the limit is ` +
        `${this.maxGb} GB${used}. ${narrow}; a filter or a limit does not reduce the scan. ` +
        `To allow it, start the server with --max-scan-gb ${needed}.${refusal}`,
    );
  }
}

/** One query's share of a budget: its estimate at first, and more if it scans more. */
export class QueryAllowance {
  readonly #budget: ScanBudget;
  readonly #estimate: ScanEstimate;
  readonly #charge: (bytes: number) => void;
  #countedBytes: number;

  constructor(budget: ScanBudget, estimate: ScanEstimate, charge: (bytes: number) => void) {
    this.#budget = budget;
    this.#estimate = estimate;
    this.#charge = charge;
    this.#countedBytes = estimate.bytes;
  }

  /** An estimate can prove low, and a stored size is that of compressed data. */
  get isEstimateSound(): boolean {
    return this.#estimate.basis === "estimate" && this.#countedBytes <= this.#estimate.bytes;
  }

  get isExceeded(): boolean {
    return this.#countedBytes > this.#estimate.bytes && this.#budget.remainingBytes < 0;
  }

  /** Counts what a running query has scanned, so that the call's other queries cannot spend it. */
  note(scannedBytes = 0): void {
    this.settle(Math.max(scannedBytes, this.#countedBytes));
  }

  /** Replaces the reservation with what was really scanned. */
  settle(scannedBytes = this.#countedBytes): void {
    this.#charge(scannedBytes - this.#countedBytes);
    this.#countedBytes = scannedBytes;
  }

  describeExcess(): string {
    const { maxGb } = this.#budget;
    const shared = this.#countedBytes > maxGb * GB ? "" : ", with the call's other queries,";
    return `scanned ${describeScan(this.#countedBytes)}, more than expected and${shared} over the limit of ${maxGb} GB`;
  }
}
