import { MINUTE } from "@faultline-mcp/core/internal";
import { alarmOn } from "../aws/cloudwatch-store.ts";
import { invoke, type PythonError, uuidOf } from "./functions.ts";
import type { World } from "./world.ts";

const NAME = "checkout";
const MINUTES_FAILING = 24;
const CALLS_A_MINUTE = 10;
const COUPONS_A_MINUTE = 3;
const ALARM = "checkout-errors";

const ERROR: PythonError = {
  type: "TypeError",
  message: "can't compare offset-naive and offset-aware datetimes",
  frames: [
    ["/var/task/handler.py", 31, "handle", "total = apply_coupon(cart)"],
    ["/var/task/coupons.py", 18, "apply_coupon", "if coupon.expires < datetime.now():"],
  ],
};

/** A new version of a function fails on every order with a coupon. Returns the pager's line. */
export function stageBadDeploy(world: World): string {
  const { cloudWatch, lambda, trail, ago } = world;
  const onset = Math.floor(ago(MINUTES_FAILING) / MINUTE) * MINUTE;
  const deployed = onset - 2 * MINUTE;
  lambda.publish(NAME, ago(4000), { Description: "commit 0a1b2c3" });
  lambda.publish(NAME, deployed, { Description: "commit 9f3c2ab", CodeSha256: "bmV3IGNvZGU=" });
  lambda.alias(NAME, "live", "2");
  const request = { functionName: NAME, name: "live", functionVersion: "2" };
  trail.add({ time: deployed, action: "lambda:UpdateAlias20150331", request });

  const calls = (): number => CALLS_A_MINUTE;
  const errors = (time: number): number => (time < onset ? 0 : COUPONS_A_MINUTE);
  const dimensions = { FunctionName: NAME };
  cloudWatch.addMetrics("AWS/Lambda", dimensions, {
    Invocations: calls,
    Errors: errors,
    Duration: () => 180,
  });
  for (const version of ["1", "2"]) {
    const isLive = (time: number): boolean => time >= deployed === (version === "2");
    cloudWatch.addMetrics(
      "AWS/Lambda",
      { ...dimensions, Resource: `${NAME}:live`, ExecutedVersion: version },
      {
        Invocations: (time) => (isLive(time) ? calls() : undefined),
        Errors: (time) => (isLive(time) ? errors(time) : undefined),
      },
    );
  }
  cloudWatch.addAlarm(ALARM, alarmOn("AWS/Lambda", "Errors", dimensions, 1));
  cloudWatch.fire(ALARM, onset);

  for (let call = 0; call < (60 + MINUTES_FAILING) * CALLS_A_MINUTE; call++) {
    const start = onset - 60 * MINUTE + (call * MINUTE) / CALLS_A_MINUTE;
    const hasCoupon = call % CALLS_A_MINUTE < COUPONS_A_MINUTE;
    invoke(world, {
      functionName: NAME,
      requestId: uuidOf(`checkout ${call}`),
      start,
      durationMs: 180,
      lines: hasCoupon ? ["[INFO] applying coupon SPRING26"] : [],
      raises: hasCoupon && start >= onset ? ERROR : undefined,
    });
  }
  return `[PagerDuty] Triggered #4312: ${ALARM}`;
}
