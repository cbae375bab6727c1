import type { StandIn, StandInReply, StandInRequest } from "../stand-in.ts";
import { ACCOUNT } from "./json-protocol.ts";

export interface StoredApi {
  /** Only a REST API has one. */
  name?: string;
  /** For each route, a function's ARN, which may hold stage variables, or a URL. */
  targets?: string[];
  /** Each stage's variables, by its name. */
  stages?: Record<string, Record<string, string>>;
}

const PATH = /^\/(restapis|v2\/apis)(?:\/(\w+)\/(resources|integrations|stages))?$/;

/** REST and HTTP APIs. Every listing has one item a page. */
export class ApiGatewayStandIn {
  readonly #apis = new Map<string, StoredApi>();
  #isDenied = false;

  add(id: string, api: StoredApi): void {
    this.#apis.set(id, api);
  }

  deny(): void {
    this.#isDenied = true;
  }

  answer({ url: { pathname, searchParams: query } }: StandInRequest): StandInReply {
    if (this.#isDenied) {
      const message = `User: arn:aws:iam::${ACCOUNT}:user/test is not authorized to perform: apigateway:GET on resource: ${pathname}`;
      return refusal(403, "AccessDeniedException", message);
    }
    const [, root, id, part] = PATH.exec(pathname) ?? [];
    const isRest = root === "restapis";
    const page = (items: object[]): StandInReply => {
      const at = Number(query.get(isRest ? "position" : "nextToken") ?? 0);
      const [one, next] = [items.slice(at, at + 1), items[at + 1] && String(at + 1)];
      return { json: isRest ? { item: one, position: next } : { items: one, nextToken: next } };
    };
    if (!id) return page([...this.#apis].flatMap(([id, { name }]) => (name ? { id, name } : [])));
    const api = this.#apis.get(id);
    if (!api || isRest !== Boolean(api.name)) {
      return refusal(404, "NotFoundException", `Invalid API identifier specified ${ACCOUNT}:${id}`);
    }
    const { targets = [], stages = {} } = api;
    if (part === "integrations") return page(targets.map((integrationUri) => ({ integrationUri })));
    if (part === "resources") {
      const isEmbedded = query.get("embed") === "methods";
      const routes = targets.map((target, at) => ({
        path: `/route${at}`,
        resourceMethods: { ANY: isEmbedded ? { methodIntegration: { uri: toUri(target) } } : {} },
      }));
      return page([{ path: "/" }, ...routes]);
    }
    const all = Object.entries(stages);
    if (!isRest)
      return page(all.map(([stageName, stageVariables]) => ({ stageName, stageVariables })));
    return { json: { item: all.map(([stageName, variables]) => ({ stageName, variables })) } };
  }
}

/** Makes a stand-in answer API Gateway's reads too, until it is reset. */
export function serveApiGateway(standIn: StandIn): ApiGatewayStandIn {
  const gateway = new ApiGatewayStandIn();
  standIn.inject((request) => gateway.answer(request), {
    when: ({ method, url }) => method === "GET" && PATH.test(url.pathname),
  });
  return gateway;
}

function toUri(target: string): string {
  if (!target.startsWith("arn:")) return target;
  return `arn:aws:apigateway:us-east-1:lambda:path/2015-03-31/functions/${target}/invocations`;
}

function refusal(status: number, name: string, message: string): StandInReply {
  return { status, headers: { "x-amzn-errortype": name }, json: { message } };
}
