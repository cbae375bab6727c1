import { signInToAws } from "@faultline-mcp/testkit";
import { CHARGE_FAILS, failedCharge, openAccount, shop, TRACE_ID, WINDOW } from "./support.ts";

const SECRET = "made-up-secret-key-0123456789";

/** `words` is the length of its long values. */
export async function openFixture(words = 9000) {
  const { aws, xray } = await openAccount();
  const { env, close } = signInToAws(aws, SECRET);
  xray.addService(shop(CHARGE_FAILS));
  xray.traces.set(
    TRACE_ID,
    failedCharge(`\x1b[31mkey ${SECRET}\n\`\`\`\n${"word ".repeat(words)}`),
  );
  return {
    env,
    upstream: aws,
    secrets: [SECRET],
    examples: {
      get_xray_trace: { trace_id: TRACE_ID },
      find_faulty_service: { service: "shop", ...WINDOW },
    },
    close,
  };
}
