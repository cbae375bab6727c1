import { MINUTE } from "@faultline-mcp/core/internal";
import { type ApiGatewayStandIn, serveApiGateway } from "../aws/api-gateway.ts";
import { type CloudFormationStandIn, serveCloudFormation } from "../aws/cloudformation.ts";
import { CloudTrailApi } from "../aws/cloudtrail.ts";
import { CloudWatchApi } from "../aws/cloudwatch.ts";
import type { CloudWatchStore } from "../aws/cloudwatch-store.ts";
import { EcsApi } from "../aws/ecs.ts";
import type { EcsStore } from "../aws/ecs-store.ts";
import { type LambdaStandIn, serveLambda } from "../aws/lambda.ts";
import { type SfnStandIn, startSfnStandIn } from "../aws/sfn.ts";
import { SqsApi } from "../aws/sqs.ts";
import { XrayApi } from "../aws/xray.ts";
import { type JiraStandIn, startJiraStandIn } from "../jira/service.ts";
import { type LangfuseStandIn, startLangfuseStandIn } from "../langfuse/service.ts";
import { type LangSmithStandIn, startLangSmithStandIn } from "../langsmith/service.ts";
import { type StandIn, startStandIn } from "../stand-in.ts";

/** A made-up shop's services, on loopback. Its knowledge base is `examples/knowledge-base`. */
export interface World {
  aws: SfnStandIn;
  lambda: LambdaStandIn;
  apis: ApiGatewayStandIn;
  ecs: EcsStore;
  trail: CloudTrailApi;
  stacks: CloudFormationStandIn;
  cloudWatch: CloudWatchStore;
  sqs: SqsApi;
  xray: XrayApi;
  langsmith: LangSmithStandIn;
  langfuse: LangfuseStandIn;
  jira: JiraStandIn;
  /** The same tickets on Data Center, for an incident to put in `env`. */
  dataCenter: JiraStandIn;
  /** A site that is only ever linked to. Nothing should ask it for anything. */
  bystander: StandIn;
  /** Those that the umbrella can be pointed at. */
  services: StandIn[];
  /** The variables that point it there. An incident may replace them. */
  env: Record<string, string>;
  /** Epoch milliseconds, so many minutes before the world's present. */
  ago(minutes: number): number;
  close(): Promise<void>;
}

export function awsEnvOf({ url }: StandIn): Record<string, string> {
  return { AWS_ENDPOINT_URL: url, AWS_REGION: "us-east-1" };
}

export async function startWorld(now = Date.now()): Promise<World> {
  const ecs = new EcsApi();
  const trail = new CloudTrailApi();
  const cloudWatch = new CloudWatchApi();
  const sqs = new SqsApi();
  const xray = new XrayApi();
  const [aws, langsmith, langfuse, jira, bystander] = await Promise.all([
    startSfnStandIn(ecs, xray, sqs, trail, cloudWatch),
    startLangSmithStandIn({ generation: "v2" }),
    startLangfuseStandIn({ version: "v4" }),
    startJiraStandIn({ kind: "cloud" }),
    startStandIn(() => ({ json: {} })),
  ]);
  const dataCenter = await startJiraStandIn({ kind: "data-center", data: jira.store });
  const services = [aws, langsmith, langfuse, jira, dataCenter];
  return {
    ...{ aws, langsmith, langfuse, jira, dataCenter, bystander, services },
    lambda: serveLambda(aws),
    apis: serveApiGateway(aws),
    ecs: ecs.store(),
    trail,
    xray,
    sqs,
    stacks: serveCloudFormation(aws),
    cloudWatch: cloudWatch.store(),
    env: { ...awsEnvOf(aws), ...langsmith.env, ...langfuse.env, ...jira.env },
    ago: (minutes) => now - minutes * MINUTE,
    async close() {
      await Promise.all([...services, bystander].map((standIn) => standIn.close()));
    },
  };
}
