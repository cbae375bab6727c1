import { BILLING_INCIDENTS } from "./billing-incidents.ts";
import type { Incident } from "./incident.ts";
import { JOB_INCIDENTS } from "./job-incidents.ts";
import { REFUND_INCIDENTS } from "./refund-incidents.ts";
import { SHOP_INCIDENTS } from "./shop-incidents.ts";

export const INCIDENTS: Record<string, Incident> = {
  ...REFUND_INCIDENTS,
  ...SHOP_INCIDENTS,
  ...BILLING_INCIDENTS,
  ...JOB_INCIDENTS,
};

export { ACROSS_RESOURCES } from "./across-resources.ts";
export { stageBadDeploy } from "./bad-deploy.ts";
export { EVERYDAY } from "./everyday.ts";
export { FALSE_ALARMS } from "./false-alarms.ts";
export { generateIncident } from "./generated/generate.ts";
export { gradeReport } from "./generated/grade.ts";
export { mistakesInReport } from "./judge.ts";
export { ON_CALL } from "./on-call.ts";
export { ONE_OFFS } from "./one-offs.ts";
export { PAGER_WEEK } from "./pager-week.ts";
export { startWorld } from "./world.ts";
