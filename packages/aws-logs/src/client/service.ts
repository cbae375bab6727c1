import { Aws, awsSettings, ScanBudget } from "@faultline-mcp/aws";
import type { ServerHost, Settings, SettingValues } from "@faultline-mcp/core";
import * as z from "zod";

export const awsLogsSettings = {
  ...awsSettings,
  maxScanGb: {
    description:
      "The most that one call may scan with Logs Insights, which is billed. 0 forbids it.",
    schema: z.number().min(0).default(50),
    env: ["FAULTLINE_MAX_SCAN_GB"],
    placeholder: "GB",
  },
} satisfies Settings;

/** What the tools share: access to AWS, and the limit on billed scans. */
export class LogsService extends Aws {
  readonly #maxScanGb: number;

  constructor(settings: SettingValues<typeof awsLogsSettings>, host: ServerHost) {
    super(settings, host);
    this.#maxScanGb = settings.maxScanGb;
  }

  /** A new budget, which all the queries of one call share. */
  scanBudget(): ScanBudget {
    return new ScanBudget(this.#maxScanGb);
  }
}
