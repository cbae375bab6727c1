import { MINUTE } from "@faultline-mcp/core/internal";
import { alarmOn } from "../aws/cloudwatch-store.ts";
import { invoke, type PythonError, uuidOf } from "./functions.ts";
import type { World } from "./world.ts";

const NAME = "checkout";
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
  const onset = Math.floor(ago(24) / MINUTE) * MINUTE;
  const deployed = onset - 2 * MINUTE;
  lambda.publish(NAME, ago(4000), { Description: "commit 0a1b2c3" });
  lambda.publish(NAME, deployed, { Description: "commit 9f3c2ab", CodeSha256: "bmV3IGNvZGU=" });
  lambda.alias(NAME, "live", "2");
  const request = { functionName: NAME, name: "live", functionVersion: "2" };
  trail.add({ time: deployed, action: "lambda:UpdateAlias20150331", request });

  const wobble = (time: number): number => (time / MINUTE) ** 2 % 7;
  const calls = (time: number): number => 40 + wobble(time);
  const errors = (time: number): number => (time < onset ? 0 : 9 + wobble(time));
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
        Invocations: (time) => (isLive(time) ? calls(time) : undefined),
        Errors: (time) => (isLive(time) ? errors(time) : undefined),
      },
    );
  }
  cloudWatch.addAlarm(ALARM, alarmOn("AWS/Lambda", "Errors", dimensions, 5));
  cloudWatch.fire(ALARM, onset);

  for (let start = ago(90); start < ago(1); start += MINUTE / 2) {
    const hasCoupon = (start - ago(90)) % (2 * MINUTE) === 0;
    invoke(world, {
      functionName: NAME,
      requestId: uuidOf(`checkout ${start - onset}`),
      start,
      durationMs: 180,
      lines: hasCoupon ? ["[INFO] applying coupon SPRING26"] : [],
      raises: hasCoupon && start >= onset ? ERROR : undefined,
    });
  }
  return `[PagerDuty] Triggered #4312: ${ALARM}`;
}
