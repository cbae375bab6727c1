import { MINUTE } from "@faultline-mcp/core/internal";
import {
  CloudTrailApi,
  EcsApi,
  LAMBDA_ENVIRONMENT_VALUE,
  STACK_PROPERTY_VALUE,
  serveCloudFormation,
  serveLambda,
  signInToAws,
  startSfnStandIn,
} from "@faultline-mcp/testkit";

const SECRET = "made-up-secret-key-0123456789";
export const NEW_VALUE = "new-in-the-environment";
export const PRIVATE = [NEW_VALUE, LAMBDA_ENVIRONMENT_VALUE, STACK_PROPERTY_VALUE];

export type Account = Awaited<ReturnType<typeof openAccount>>;

export async function openAccount() {
  const [trail, ecs] = [new CloudTrailApi(), new EcsApi()];
  const aws = await startSfnStandIn(trail, ecs);
  const now = Math.floor(Date.now() / MINUTE) * MINUTE;
  const ago = (minutes: number) => now - minutes * MINUTE;
  const [lambda, stacks] = [serveLambda(aws), serveCloudFormation(aws)];
  return { aws, trail, ecs: ecs.store(), lambda, stacks, ago, close: () => aws.close() };
}

/** Half an hour ago, a pipeline gave `checkout` new code and half the memory, and moved its alias. */
export function deployCheckout({ lambda, trail, ago }: Account, region?: string) {
  const Environment = { Variables: { SETTING: NEW_VALUE } };
  lambda.publish("checkout", ago(5000), { MemorySize: 4096, Description: "commit 0a1b2c3" });
  const fields = { MemorySize: 2048, CodeSha256: "Zm9vYmFyYmF6", Description: "commit 9f3c2ab" };
  lambda.publish("checkout", ago(29.5), { ...fields, Environment });
  lambda.alias("checkout", "live", "2");
  const requests = {
    UpdateFunctionCode20150331v2: { s3Key: "checkout.zip" },
    UpdateFunctionConfiguration20150331v2: {
      memorySize: 2048,
      environment: { variables: Environment.Variables },
    },
    UpdateAlias20150331: { name: "live", functionVersion: "2" },
  };
  for (const [step, [name, more]] of Object.entries(requests).entries()) {
    const request = { functionName: "checkout", ...more };
    trail.add({ time: ago(30 - step / 2), action: `lambda:${name}`, request, region });
  }
}

export async function openFixture() {
  const account = await openAccount();
  const { env, close } = signInToAws(account.aws, SECRET);
  deployCheckout(account);
  const request = { functionName: "checkout", handler: `\x1b[31m${SECRET}\n\`\`\`` };
  const action = "lambda:UpdateFunctionConfiguration20150331v2";
  account.trail.add({ time: account.ago(60), action, request, by: "user/ana" });
  const time = new Date(account.ago(20)).toISOString();
  return {
    env,
    upstream: account.aws,
    secrets: [SECRET, ...PRIVATE],
    examples: { what_changed: { resource: "checkout", service: "lambda", time } },
    close,
  };
}
