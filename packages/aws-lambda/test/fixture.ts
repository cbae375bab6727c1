import {
  hourBefore,
  LAMBDA_ENVIRONMENT_VALUE,
  openQueueAccount,
  signInToAws,
} from "@faultline-mcp/testkit";

const SECRET = "made-up-secret-key-0123456789";

export async function openFixture() {
  const times = hourBefore(Date.now());
  const { hour, step } = times;
  const { aws, lambda, ofFunction, fillDeadLetters } = await openQueueAccount(times);
  const { env, close } = signInToAws(aws, SECRET);
  lambda.update("pay", 0, { LastUpdateStatus: "Failed", LastUpdateStatusReason: `key ${SECRET}` });
  lambda.publish("pay", 0);
  lambda.publish("pay", 0);
  lambda.alias("pay", "live", "2");
  ofFunction({ Errors: step(0, 40) });
  ofFunction({ Invocations: step(100, undefined) }, { Resource: "pay:live", ExecutedVersion: "1" });
  ofFunction(
    { Invocations: step(undefined, 100), Errors: step(undefined, 40) },
    { Resource: "pay:live", ExecutedVersion: "2" },
  );
  fillDeadLetters();
  return {
    env,
    upstream: aws,
    secrets: [SECRET, LAMBDA_ENVIRONMENT_VALUE],
    examples: {
      diagnose_lambda: { function_name: "pay", ...hour },
      diagnose_queue: { queue: "orders-dlq", ...hour },
    },
    close,
  };
}
