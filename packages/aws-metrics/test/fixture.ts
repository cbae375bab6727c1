import { signInToAws } from "@faultline-mcp/testkit";
import { openAccount } from "./support.ts";

const SECRET = "made-up-secret-key-0123456789";

export async function openFixture() {
  const { aws, store, iso } = await openAccount();
  const { env, close } = signInToAws(aws, SECRET);
  Object.assign(store.alarms.get("pay errors").fields, {
    AlarmDescription: `\x1b[31mkey ${SECRET}\n\`\`\`\nCall the payments team.`,
  });
  const window = { start_time: iso(125), end_time: iso(5) };
  return {
    env,
    upstream: aws,
    secrets: [SECRET],
    examples: {
      list_alarms: { limit: 10 },
      explain_alarm: { alarm: "pay errors" },
      get_resource_health: { resource: "pay", kind: "lambda_function", ...window },
      get_cloudwatch_metric: {
        namespace: "AWS/Lambda",
        metric: "Errors",
        dimensions: "FunctionName=pay",
        statistic: "Sum",
        ...window,
      },
    },
    close,
  };
}
