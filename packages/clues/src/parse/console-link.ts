import { ARN_IN_TEXT, type AwsPlace, awsPlace } from "./arn.ts";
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

/** The console's name for the service that a page belongs to, such as `cloudwatch`. */
export function consoleService({ url }: ConsoleLink): string | undefined {
  return url.pathname.split("/")[1];
}

/** The ARNs in the link, for the pages that are addressed by one. */
export function arnsInConsoleLink(link: ConsoleLink): string[] {
  const service = consoleService(link);
  if (service !== "states" && service !== "go") return [];
  const search = service === "go" ? decodeRoute(link.url.search) : "";
  return `${search} ${link.route}`.match(ARN_IN_TEXT) ?? [];
}

/** The console escapes twice, then writes `$` for `%`: a slash becomes `$252F`. */
export function decodeRoute(route: string): string {
  return percentDecode(percentDecode(route.replace(/\$(?=[0-9a-f]{2})/gi, "%")));
}
