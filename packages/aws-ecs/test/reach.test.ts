import { evidenceFrom } from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { awsEcsServer } from "../src/index.ts";
import { ago, exited, setUp, TRACEBACK } from "./support.ts";

const GROUP = "targetgroup/shop/0123456789abcdef";
const ARN = `arn:aws:elasticloadbalancing:us-east-1:123456789012:${GROUP}`;

const read = (tool, args) =>
  evidenceFrom(awsEcsServer, { env: { AWS_REGION: "us-east-1" } }, tool, args);

it.each([ARN, GROUP, "shop"])("leads from the target group %s to its service", async (given) => {
  const { store } = await setUp();
  const add = (name, targetGroupArn) =>
    store.addService(name, { taskDefinition: "web:7", loadBalancers: [{ targetGroupArn }] });
  add("web", ARN);
  add("admin", ARN.replace("shop", "shop-admin"));
  const { findings } = await read("list_ecs_services", { target_group: given });
  expect(findings).toMatchObject([{ leads: [{ clue: { kind: "ecs_service", service: "web" } }] }]);
});

it("leaves out the stops before an incident, and leads from well tasks to their log", async () => {
  const { store, addTask } = await setUp();
  store.addService("web", { taskDefinition: "web:7", deployments: [{ id: "ecs-svc/7" }] });
  addTask({ ...exited({ exitCode: 1 }), createdAt: ago(50), stoppedAt: ago(40) }, TRACEBACK);
  const since = async (start_time) =>
    (await read("diagnose_ecs_service", { service: "web", start_time })).findings[0];
  expect((await since("45m")).role).toBe("failure");
  expect(await since("20m")).toMatchObject({
    role: "healthy",
    leads: [{ clue: { kind: "log_group", name: "/company/shop" } }],
  });
});
