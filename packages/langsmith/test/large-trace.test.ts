import { FULL } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { GENERATIONS, setUp, TIMEOUT } from "./support.ts";

const DETAILS = "get_langsmith_run_details";

describe.each(GENERATIONS)("a trace of 70 MB on %s", (generation) => {
  it("is outlined without payloads, which come on demand", {
    ...FULL,
    timeout: 180_000,
  }, async () => {
    const { store, text } = await setUp(generation);
    const page = "lorem ipsum dolor sit amet ".repeat(80_000);
    const children = Array.from({ length: 35 }, (_, n) => ({
      name: "fetch_page",
      type: "tool" as const,
      inputs: { url: `page-${n}` },
      outputs: { title: `title-${n}-end`, page },
    }));
    const failing = { name: "check_stock", inputs: { sku: "AB-12" }, error: TIMEOUT };
    const { id } = store.addTrace("shop", {
      name: "crawl",
      inputs: { question: "Where is my order?" },
      error: TIMEOUT,
      children: [...children, failing],
    });

    const outline = await text.text(DETAILS, { run_id: id });
    expect(outline).toContain("35 of these 37 steps were not read");
    expect(outline).toContain("AB-12");
    expect(outline).not.toMatch(/loop|suspicious/i);
    const alone = await text.text(DETAILS, { run_id: id, include_children: false });
    expect(alone).toContain("Where is my order?");
    expect(alone).not.toContain("Partial");
    const field = { reference_id: id, field_path: "children.20.outputs.title" };
    expect(await text.text("get_run_field", field)).toContain("title-20-end");
    const search = { reference_id: id, query: "title-34-end", search_type: "keyword" };
    const found = await text.text("search_run_content", search);
    expect(found).toContain("children.34.outputs.title");
    expect(found).not.toContain("Partial");
  });
});
