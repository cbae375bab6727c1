import { FaultlineError } from "../errors.ts";

export interface UpstreamPage {
  /** The token of the next page. An empty page may have one too. */
  next?: string | null;
}

/** Yields pages until one has no token. `source` names the service if a token comes back twice. */
export async function* paginate<Page extends UpstreamPage>(
  source: string,
  fetchPage: (token: string | undefined) => Promise<Page>,
  firstToken?: string,
): AsyncGenerator<Page, void> {
  const seen = new Set([firstToken]);
  for (let token = firstToken; ; ) {
    const page = await fetchPage(token);
    if (page.next && seen.has(page.next)) {
      throw new FaultlineError(
        "upstream",
        `${source} sent the same page token twice, so its pages would never end. Try again later.`,
      );
    }
    yield page;
    if (!page.next) return;
    token = page.next;
    seen.add(token);
  }
}
