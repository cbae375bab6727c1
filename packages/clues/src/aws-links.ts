import { ARN_IN_TEXT, cluesInArn } from "./arn.ts";
import { awsPlace } from "./aws-place.ts";
import type { AwsPlace, Clue } from "./clue.ts";
import { percentDecode } from "./text.ts";

const CONSOLE_HOST =
  /(?:^|\.)console\.(?:aws\.amazon\.com|amazonaws\.cn|amazonaws-us-gov\.com|amazonaws-eusc\.eu)$/;
const REGION_IN_QUERY = /[?&]region=([a-z0-9-]+)/;
const REGION_IN_HOST = /(?:^|\.)([a-z]{2,4}(?:-[a-z]+){1,2}-\d)\.console\./;

/** With several sessions open, the console's host starts with the account and the session. */
const ACCOUNT_IN_HOST = /^(\d{12})[.-]/;
const ACCOUNT_IN_QUERY = /[?&~;]account(?:_?id)?(?:=|~')(\d{12})(?!\d)/i;
/** The access portal and the sign-in page, whose links name an account and a page to open in it. */
const SIGN_IN_HOST =
  /\.awsapps\.(?:com|cn)$|\.app\.aws$|(?:^|\.)signin\.(?:aws\.amazon\.com|amazonaws[\w.-]{3,12})$/;
const DESTINATION = /[?&](?:destination|redirect_uri)=(https?:.+|[^&]+)/i;

/** All of an ECS ARN but the resource's own name. */
const ECS_ARN_PREFIX =
  /arn:[\w-]{3,20}:ecs:([\w-]{1,30}):(\d{12}):(?:cluster\/|(?:service|task)\/(?:[\w-]{1,255}\/)?)/;

/** A page of the AWS console, with the account and region that its link names. */
export interface ConsoleLink {
  url: URL;
  /** The path and the fragment, decoded. */
  route: string;
  place: AwsPlace;
}

/** Reads a console link, or a sign-in link that leads to one. Undefined for any other text. */
export function parseConsoleLink(link: string): ConsoleLink | undefined {
  if (!URL.canParse(link)) return undefined;
  const given = new URL(link);
  const url = SIGN_IN_HOST.test(given.hostname) ? destinationOf(given) : given;
  if (!url || !CONSOLE_HOST.test(url.hostname)) return undefined;
  const region = (REGION_IN_QUERY.exec(url.href) ?? REGION_IN_HOST.exec(url.hostname))?.[1];
  const place = awsPlace({ region, account: accountIn(url) ?? accountIn(given) });
  return { url, route: decodeRoute(url.pathname + url.hash), place };
}

function destinationOf({ href }: URL): URL | undefined {
  const [, written = ""] = DESTINATION.exec(href) ?? [];
  const destination = /^https?:/.test(written) ? written : percentDecode(written);
  return URL.canParse(destination) ? new URL(destination) : undefined;
}

/** A monitoring account's page names the linked account after the host, which names its own. */
function accountIn({ hostname, search, hash }: URL): string | undefined {
  return (ACCOUNT_IN_QUERY.exec(decodeRoute(search + hash)) ?? ACCOUNT_IN_HOST.exec(hostname))?.[1];
}

export function cluesInConsoleLink({ href }: URL): Clue[] {
  const link = parseConsoleLink(href);
  if (!link) return [];
  const { url, route, place } = link;
  switch (url.pathname.split("/")[1]) {
    case "states":
      return cluesInArns(route);
    case "cloudwatch":
      return logGroupsIn(url.hash).flatMap((name): Clue[] =>
        name.startsWith("arn:") ? cluesInArn(name) : [{ kind: "log_group", name, ...place }],
      );
    case "lambda":
      return lambdaClues(route, place);
    case "ecs":
      return ecsClues(route, place);
    case "go":
      return cluesInArns(decodeRoute(url.search) + route);
    default:
      return [];
  }
}

function cluesInArns(text: string): Clue[] {
  return [...text.matchAll(ARN_IN_TEXT)].flatMap(([arn]) => cluesInArn(arn));
}

/** The console escapes twice, then writes `$` for `%`: a slash becomes `$252F`. */
function decodeRoute(route: string): string {
  return percentDecode(percentDecode(route.replace(/\$(?=[0-9a-f]{2})/gi, "%")));
}

function logGroupsIn(hash: string): string[] {
  // Cut before decoding, while the name's own slashes still differ from the route's.
  const [, encoded] =
    /log-groups\/log-group\/([^/?]+)/.exec(hash) ?? /:group=([^;]+)/.exec(hash) ?? [];
  if (encoded) return decodeRoute(encoded).split("?", 1);
  // A Logs Insights link lists its groups as source~(~'a~'b), and writes `*` for `%`.
  const [, sources = ""] = /~source~\(?([^)]*)/.exec(decodeRoute(hash)) ?? [];
  return [...sources.matchAll(/'([^~]+)/g)].map(([, name = ""]) =>
    percentDecode(name.replaceAll("*", "%")),
  );
}

function lambdaClues(route: string, place: AwsPlace): Clue[] {
  const [, name] = /\/functions\/([\w:-]+)/.exec(route) ?? [];
  if (!name) return [];
  return name.startsWith("arn:") ? cluesInArn(name) : [{ kind: "lambda_function", name, ...place }];
}

function ecsClues(given: string, ofLink: AwsPlace): Clue[] {
  // The console takes an ARN wherever it takes a name.
  const [, region, account] = ECS_ARN_PREFIX.exec(given) ?? [];
  const place = { ...ofLink, ...awsPlace({ region, account }) };
  const route = given.replace(new RegExp(ECS_ARN_PREFIX, "g"), "");
  const [, cluster] = /\/clusters\/([\w-]+)/.exec(route) ?? [];
  if (!cluster) return [];
  const [, taskId] = /\/tasks\/([0-9a-f-]{32,36})/.exec(route) ?? [];
  if (taskId) return [{ kind: "ecs_task", taskId, cluster, ...place }];
  const [, service] = /\/services\/([\w-]+)/.exec(route) ?? [];
  return service ? [{ kind: "ecs_service", service, cluster, ...place }] : [];
}
