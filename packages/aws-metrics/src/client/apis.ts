import type { Aws, AwsTarget } from "@faultline-mcp/aws";
import {
  apiGateway,
  apiGatewayV2,
  functionsOfHttpApi,
  functionsOfRestApi,
  type IntegratedFunction,
  listRestApis,
  type Metric,
} from "@faultline-mcp/aws/internal";
import type { Call, ToolContext } from "@faultline-mcp/core";

/** What one call may ask API Gateway, in the place where it reads metrics. */
export interface Apis {
  listRest(): Promise<{ id: string; name: string }[]>;
  /** `dimensions` are those of a stage's metrics. */
  functionsOf(call: Call, dimensions: Metric["dimensions"]): Promise<IntegratedFunction[]>;
}

export function apisIn(context: ToolContext<Aws>, { region, profile, account }: AwsTarget): Apis {
  const { service: aws } = context;
  const target = { region, profile };
  return {
    listRest: async () => listRestApis(await aws.client(apiGateway, target), context),
    // CloudWatch can read a linked account, where API Gateway would answer with a namesake.
    async functionsOf(call, { ApiId, ApiName, Stage: stage }) {
      if (ApiId) {
        const client = await aws.clientFor(apiGatewayV2, call, target, [{ account }]);
        return functionsOfHttpApi(client, call, { id: ApiId, stage });
      }
      const client = await aws.clientFor(apiGateway, call, target, [{ account }]);
      const named = (await listRestApis(client, call)).filter(({ name }) => name === ApiName);
      const lists = named.map(({ id }) => functionsOfRestApi(client, call, { id, stage }));
      return (await Promise.all(lists)).flat();
    },
  };
}
