import type { ServerHost } from "@faultline-mcp/core";
import { referenceInput } from "@faultline-mcp/core";
import { ByteCache, basicCredential, MASK_MARKER } from "@faultline-mcp/core/internal";
import type { TextContent } from "./attachments/content.ts";
import { JiraApi } from "./client/api.ts";
import { parseTicketKey, siteOf } from "./client/site.ts";
import type { JiraSettings } from "./settings.ts";

/** What the tools share: one site's client. */
export class Jira {
  readonly api: JiraApi;
  /** The web interface, with its context path and without a trailing slash. */
  readonly site: string;
  readonly defaultProject: string | undefined;
  readonly #host: ServerHost;
  /** By id, so that paging downloads once. An attachment never changes. */
  readonly attachmentTexts = new ByteCache<TextContent>(48 * 1024 * 1024);

  constructor(settings: JiraSettings, host: ServerHost) {
    const { jiraHost = "", jiraEmail, jiraToken: token = "", jiraGatewayUrl: gateway } = settings;
    const basic = jiraEmail && basicCredential(jiraEmail, token);
    this.#host = host;
    this.site = siteOf(jiraHost) ?? jiraHost;
    this.defaultProject = settings.jiraProject;
    this.api = new JiraApi({ site: this.site, token, basic, gateway });
  }

  /** The key in a key of any case, or in a link to a ticket of this site. */
  keyOf(keyOrLink: string): string {
    return parseTicketKey(keyOrLink, this.site);
  }

  /** Text that may be sent to Jira: without our credentials or anything shaped like a secret. */
  withoutSecrets(text: string): string {
    return this.#host.toolbox.outgoingRedactor().text(text).replace(MASK_MARKER, " ");
  }

  linkTo(key: string): string {
    return `${this.site}/browse/${encodeURIComponent(key)}`;
  }
}

export const issueKeyInput = referenceInput.min(1).describe("Key or link.");
