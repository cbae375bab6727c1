import { type Call, code, didYouMean, FaultlineError, type HttpClient } from "@faultline-mcp/core";
import * as z from "zod";
import { parseProjectReference } from "./references.ts";
import { readThroughSdk } from "./through-sdk.ts";

const text = z.string().nullable().default(null);
const project = z.object({
  name: z.string(),
  id: z.string(),
  tenant_id: text,
  start_time: text,
  description: text,
  reference_dataset_id: text,
});

/** A project under the API's own field names. */
export type Project = z.output<typeof project>;

interface ProjectQuery {
  limit: number;
  offset?: number;
  nameContains?: string;
}

interface ProjectPage {
  projects: Project[];
  hasMore: boolean;
}

/** Where LangSmith's SDKs send runs when no project is set. */
export const DEFAULT_PROJECT = "default";

const MAX_PAGE = 100;
const MAX_REMEMBERED = 2000;

/** A workspace's projects. Those that were seen are remembered, by id and by name. */
export class Projects {
  readonly #http: HttpClient;
  readonly #host: string;
  readonly #known = new Map<string, Project>();

  constructor(http: HttpClient, host: string) {
    this.#http = http;
    this.#host = host;
  }

  async list(call: Call, { limit, offset = 0, nameContains }: ProjectQuery): Promise<ProjectPage> {
    const projects: Project[] = [];
    // One more than asked for tells whether there are more.
    while (projects.length <= limit) {
      const size = Math.min(MAX_PAGE, limit + 1 - projects.length);
      const query = { name_contains: nameContains, offset: offset + projects.length, limit: size };
      const page = await this.#fetch(call, query);
      projects.push(...page);
      if (page.length < size) break;
    }
    return { projects: projects.slice(0, limit), hasMore: projects.length > limit };
  }

  /** As many as one request gives. */
  firstPage(call: Call): Promise<ProjectPage> {
    return this.list(call, { limit: MAX_PAGE - 1 });
  }

  isKnown(name: string): boolean {
    return this.#known.has(`name ${name}`);
  }

  /** Takes a name, an id or a link. A miss throws, with near names. */
  async find(call: Call, reference: string): Promise<Project> {
    const found = await this.findIfAny(call, reference);
    if (found) return found;
    const { projects } = await this.firstPage(call);
    const names = projects.map(({ name }) => name);
    throw new FaultlineError(
      "not_found",
      `LangSmith (${this.#host}) has no project ${code(reference)} in this workspace.` +
        (didYouMean(reference, names) || " list_langsmith_projects names those that it has."),
    );
  }

  /** Spares the request for near names, where a miss is no error. */
  async findIfAny(call: Call, reference: string): Promise<Project | undefined> {
    const id = parseProjectReference(reference);
    return (id && (await this.#lookUp(call, "id", id))) || this.#lookUp(call, "name", reference);
  }

  async #lookUp(call: Call, field: "id" | "name", value: string): Promise<Project | undefined> {
    const key = `${field} ${value}`;
    if (!this.#known.has(key)) await this.#fetch(call, { [field]: value, limit: MAX_PAGE });
    return this.#known.get(key);
  }

  async #fetch(call: Call, query: Record<string, string | number | undefined>): Promise<Project[]> {
    const page = await readThroughSdk(
      this.#http,
      call,
      (sdk) => sdk.get("/api/v1/sessions", { query }),
      z.array(project),
    );
    if (this.#known.size > MAX_REMEMBERED) this.#known.clear();
    for (const each of page) this.#known.set(`id ${each.id}`, each).set(`name ${each.name}`, each);
    return page;
  }
}
