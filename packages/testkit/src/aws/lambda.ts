import type { StandIn, StandInReply, StandInRequest } from "../stand-in.ts";
import { ACCOUNT, accountOfSigner } from "./json-protocol.ts";

const CONFIGURATION_PATH = /^\/2015-03-31\/functions\/([^/]+)\/configuration$/;

/** In every function's environment, which no result may hold. */
export const LAMBDA_ENVIRONMENT_VALUE = "kept-in-the-environment";

export interface LambdaStandIn {
  /** A function by name, with `:alias` if that has a log group of its own. */
  add(name: string, logGroup?: string): void;
  deny(): void;
}

/** Makes a stand-in answer GetFunctionConfiguration too, until it is reset. */
export function serveLambda(standIn: StandIn): LambdaStandIn {
  const known = new Set<string>();
  let isDenied = false;
  const answer = (reply: StandInReply, when: (name: string) => boolean): void =>
    standIn.inject(reply, {
      when(request) {
        const name = functionIn(request);
        return name !== undefined && when(name);
      },
    });
  const denial = `User: arn:aws:iam::${ACCOUNT}:user/test is not authorized to perform: lambda:GetFunctionConfiguration`;
  answer(refusal(403, "AccessDeniedException", denial), () => isDenied);
  standIn.inject(refusal(403, "AccessDeniedException", denial), { when: namesAnotherAccount });
  answer(
    refusal(404, "ResourceNotFoundException", "Function not found"),
    (name) => !known.has(name),
  );
  return {
    add(name, logGroup = `/aws/lambda/${name.split(":")[0]}`) {
      known.add(name);
      const json = {
        LoggingConfig: { LogFormat: "Text", LogGroup: logGroup },
        Environment: { Variables: { SETTING: LAMBDA_ENVIRONMENT_VALUE } },
      };
      answer({ json }, (asked) => asked === name);
    },
    deny() {
      isDenied = true;
    },
  };
}

function namesAnotherAccount(request: StandInRequest): boolean {
  const [, named] = /:(\d{12}):function:/.exec(decodeURIComponent(request.url.pathname)) ?? [];
  return named !== undefined && named !== accountOfSigner(request);
}

function functionIn({ method, url }: StandInRequest): string | undefined {
  const [, encoded] = CONFIGURATION_PATH.exec(url.pathname) ?? [];
  if (method !== "GET" || !encoded) return undefined;
  const name = decodeURIComponent(encoded).replace(/^.*function:/, "");
  const qualifier = url.searchParams.get("Qualifier");
  return qualifier ? `${name}:${qualifier}` : name;
}

function refusal(status: number, name: string, message: string): StandInReply {
  return {
    status,
    headers: { "x-amzn-errortype": name },
    json: { Type: "User", Message: message },
  };
}
