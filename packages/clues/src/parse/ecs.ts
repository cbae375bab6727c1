import { type Arn, type AwsPlace, awsPlace, isName } from "./arn.ts";
import { type ConsoleLink, consoleService } from "./console-link.ts";

/** All of an ECS ARN but the resource's own name. */
const ECS_ARN_PREFIX =
  /arn:[\w-]{3,20}:ecs:([\w-]{1,30}):(\d{12}):(?:cluster\/|(?:service|task)\/(?:[\w-]{1,255}\/)?)/;

type InCluster = AwsPlace & { cluster?: string };

/** The name and cluster in the ARN of an ECS task or service. Older ARNs have no cluster. */
export function parseEcsArn(
  arn: Arn,
  wanted: "task" | "service",
): (InCluster & { name: string })[] {
  const [type, ...path] = arn.resource.split("/");
  const [cluster, name] = path.length > 1 ? path : [undefined, path[0]];
  if (arn.service !== "ecs" || type !== wanted || !isName(name)) return [];
  return [{ name, ...(cluster && { cluster }), ...awsPlace(arn) }];
}

/** What a page of the ECS console shows: a task, or else a service. */
export function parseEcsLink(link: ConsoleLink): InCluster & { taskId?: string; service?: string } {
  // The console takes an ARN wherever it takes a name.
  const [, region, account] = ECS_ARN_PREFIX.exec(link.route) ?? [];
  const route = link.route.replace(new RegExp(ECS_ARN_PREFIX, "g"), "");
  const [, cluster] = /\/clusters\/([\w-]+)/.exec(route) ?? [];
  if (consoleService(link) !== "ecs" || !cluster) return {};
  const [, taskId] = /\/tasks\/([0-9a-f-]{32,36})/.exec(route) ?? [];
  const [, service] = /\/services\/([\w-]+)/.exec(route) ?? [];
  const shown = taskId ? { taskId } : { service };
  return { ...shown, cluster, ...link.place, ...awsPlace({ region, account }) };
}
