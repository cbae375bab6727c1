import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  chromiumMissing,
  describeSuite,
  forSuite,
  forTest,
  INCIDENTS,
  launchChromium,
  REPOSITORY,
  runBuiltBin,
  startWorld,
  tempFolder,
} from "@faultline-mcp/testkit";
import { expect, it } from "vitest";
import { html } from "../src/investigate/html/markup.ts";
import { renderPage } from "../src/investigate/html/page.ts";

const BRAIN_PATH = join(REPOSITORY, "examples/knowledge-base");
const TRACE_ID = "7d3f1c52-9a41-4e0b-8c66-2f5b0e9d1a37";
const REQUEST_ID = "c1a5e7b0-42d9-4f63-8a17-5be03d96f2c4";

it("escapes text by default, and refuses it inside a tag", () => {
  expect(`${html`<p>${["<b>&lt;", html`<br>`, 0, null]}</p>`}`).toBe(
    "<p>&lt;b&gt;&amp;lt;<br>0</p>",
  );
  expect(() => html`<a id="${1}" href="${"text"}">`).toThrow("inside an HTML tag");
});

describeSuite("the page in Chromium", chromiumMissing(), () => {
  const browser = forSuite(launchChromium);
  const folder = forSuite(tempFolder);
  const world = forSuite(async () => {
    const started = await startWorld();
    INCIDENTS["a ticket's key"](started);
    return started;
  });
  const path = () => join(folder().path, "page.html");

  /** `activity` is every request and console message, which includes what the policy blocked. */
  async function open() {
    const page = forTest(await browser().newPage());
    const activity = [];
    page.on("request", (request) => activity.push(request.url()));
    page.on("console", (message) => activity.push(message.text()));
    await page.goto(pathToFileURL(path()).href);
    return { page, activity };
  }

  async function investigate(clue) {
    const args = ["investigate", clue, "--html", path()];
    const result = await runBuiltBin("faultline", { args, env: { ...world().env, BRAIN_PATH } });
    expect(result).toMatchObject({ exitCode: 0 });
    return open();
  }

  async function draw(steps, link = {}, rest = {}) {
    const base = { id: 1, parent: null, role: "failure", certainty: "fact", lines: [], steps };
    const words = { server: "langsmith", tool: "get_trace", why: "given", summary: "It failed" };
    const report = {
      ...{ query: "a trace", verdict: "", cause: null, chain: [{ ...base, ...words, ...link }] },
      ...{ other_failures: [], timeline: [], past_fixes: [], similar_tickets: [] },
      ...{ nothing_in: [], unchecked: [], next_calls: [], changes: [], recognised: ["a trace"] },
    };
    writeFileSync(path(), renderPage({ ...report, ...rest }, ""));
    return (await open()).page;
  }

  const step = (name, depth, start_ms, duration_ms, failed = false) => ({
    name,
    depth,
    start_ms,
    duration_ms,
    failed,
  });
  const textsOf = (page, selector) => page.locator(selector).allInnerTexts();

  /** Each bar's ends on the screen, as shares of its track. */
  const barsOf = (page) =>
    page.$$eval(".step rect", (bars) =>
      bars.map((bar) => {
        const [box, track] = [bar, bar.parentElement].map((each) => each.getBoundingClientRect());
        return [box.left, box.right].map((x) => (x - track.left) / track.width);
      }),
    );

  async function expectNoOverflow(page) {
    for (const width of [1200, 700, 320]) {
      await page.setViewportSize({ width, height: 800 });
      const overflowing = await page.$$eval("html, body :not(svg, svg *)", (all) =>
        all
          .filter((each) => each.clientWidth > 0 && each.scrollWidth > each.clientWidth + 1)
          .map((each) => each.outerHTML.slice(0, 100)),
      );
      expect(overflowing, `at ${width} px`).toEqual([]);
    }
  }

  it("tells the example incident from the cause down", async () => {
    const { page } = await investigate("SUP-212");
    expect(await page.innerText("h1")).toBe(
      "ValueError: could not convert string to float: '1,249.00'",
    );
    expect(await textsOf(page, "h2")).toEqual(
      expect.arrayContaining([
        "Chain of evidence",
        "Timeline",
        "Trace",
        "Past fixes",
        "Similar tickets",
      ]),
    );
    expect(new Set(await textsOf(page, ".chain .badge"))).toEqual(new Set(["Reported", "Fact"]));
    expect(new Set(await textsOf(page, "section:has-text('Past fixes') .badge"))).toEqual(
      new Set(["Guess"]),
    );
    await expectNoOverflow(page);

    expect(await textsOf(page, ".label:has(em)")).toEqual([
      "refund_agent failed",
      "lookup_order other error",
      "issue_refund failed",
    ]);
    const ends = [0, 820, 1820, 1960, 3270, 3330];
    const spans = [[0, 3430], ...ends.slice(1).map((end, index) => [ends[index], end])];
    expect(await barsOf(page)).toEqual(
      spans.map((span) => span.map((ms) => expect.closeTo(ms / 3430, 2))),
    );
  });

  it("shows planted markup as text, masks secrets and loads nothing", async () => {
    const { jira, aws, lambda, langsmith, bystander, ago } = world();
    const planted = (where) => `"><img src=${bystander.url}/${where}><script>`;
    const secret = jira.env.JIRA_API_TOKEN;
    lambda.add("planted");
    const messages = [
      `START RequestId: ${REQUEST_ID} Version: $LATEST`,
      `trace_id=${TRACE_ID}`,
      `${planted("log")} ${secret}`,
      `[ERROR] KeyError: '<style>*{display:none}</style>'\rTraceback (most recent call last):\r  File "a.py", line 1, in run`,
      `END RequestId: ${REQUEST_ID}`,
      `REPORT RequestId: ${REQUEST_ID}\tDuration: 5.00 ms\tBilled Duration: 5 ms\tMemory Size: 128 MB\tMax Memory Used: 40 MB`,
    ];
    aws.logs.store.add(
      "/aws/lambda/planted",
      messages.map((message, index) => ({
        stream: "2026/01/01/[$LATEST]0",
        timestamp: ago(5) + index,
        message,
      })),
    );
    langsmith.store.addTrace("planted", {
      ...{ id: TRACE_ID, name: "agent", start: ago(5), error: "KeyError: 'sku'" },
      children: [{ name: planted("step"), error: "KeyError: 'sku'" }],
    });
    jira.store.add({
      key: "SUP-900",
      summary: planted("ticket"),
      description: `/aws/lambda/planted RequestId: ${REQUEST_ID}`,
      ...{ created: ago(1), updated: ago(1) },
    });

    const { page, activity } = await investigate("SUP-900 </title><b id=clue>");
    const shown = await page.innerText("body");
    for (const where of ["ticket", "log", "step"]) expect(shown).toContain(planted(where));
    expect(shown).toContain(`${planted("log")} [masked:`);
    expect(await page.title()).toContain("</title><b id=clue>");
    expect(
      await page
        .locator("img, script, body style, [style], #clue, a:not([href^='#evidence-'])")
        .count(),
    ).toBe(0);
    expect(readFileSync(path(), "utf8")).not.toContain(secret);
    expect(activity).toEqual([page.url()]);
    expect(bystander.requests).toEqual([]);
  });

  it("draws 300 steps of a long trace, and tells the cause from a namesake that was retried", async () => {
    const tool = (more) => ({ name: "fetch", type: "tool", durationMs: 5, ...more });
    const error = "KeyError: 'sku'";
    const sound = Array.from({ length: 320 }, () => tool());
    const { id } = world().langsmith.store.addTrace("long", {
      ...{ name: "agent", start: world().ago(5), error },
      children: [tool({ error: "ReadTimeout: no answer" }), ...sound, tool({ error })],
    });
    const { page } = await investigate(`langsmith run ${id}`);
    expect(await textsOf(page, ".label:has(em)")).toEqual([
      "agent failed",
      "fetch other error",
      "fetch failed",
    ]);
    expect(await page.locator(".step").count()).toBe(300);
    expect(await page.innerText("main")).toContain("Not drawn: 23 more steps");
  });

  it("says that it found nothing, and what it could not check", async () => {
    const arn = `arn:aws:states:us-east-1:123456789012:execution:${"m".repeat(80)}:${"e".repeat(80)}`;
    const { page } = await investigate(arn);
    expect(await page.innerText("h1")).toBe("No cause found");
    expect(await page.innerText("section:has(h2:text('Not checked'))")).toContain("e".repeat(20));
    await expectNoOverflow(page);
  });

  it("charts the symptom, with the onset and the change where they fall", async () => {
    const at = (minute) => `2031-01-01T10:${minute}:00Z`;
    const series = [10, 20, 30, 40, 50].map((minute) => ({ time: at(minute), value: minute }));
    const signal = { what: "Errors", from: 0, to: 50, onset: at(30) };
    const change = { link: 1, summary: "Deployed.", guess: "near", when: at(20), difference: [] };
    const cause = { certainty: "fact", link: 1, summary: "Errors rose." };
    const page = await draw([], { role: "signal", signal, series }, { cause, changes: [change] });
    const marks = await page.$$eval(".plot line", (lines) =>
      lines.map((line) => `${line.classList} ${line.getAttribute("x1")}`),
    );
    expect(marks).toEqual(["change 25%", "onset 50%"]);
    expect(await page.innerText(".chart")).toMatch(/Errors.*10:10.*10:50 UTC.*Onset.*Deployed/s);
    await expectNoOverflow(page);
  });

  it("marks a guess in words and by its outline", async () => {
    const possibly_deeper = { certainty: "guess", link: 1, summary: "It ran out of memory" };
    const page = await draw(
      [],
      { certainty: "guess", guess: "matched by time" },
      { possibly_deeper },
    );
    expect(await page.innerText("main")).toMatch(/Possibly deeper\s+Guess\s+link.1\s+It ran out/);
    expect(await page.innerText(".chain")).toMatch(/Guess.*A guess: matched by time/s);
    expect(await page.$eval(".card", (card) => getComputedStyle(card).borderStyle)).toBe("dashed");
  });

  it("keeps the failing path of 300 steps in view, and folds the rest", async () => {
    const steps = Array.from({ length: 300 }, (_, index) =>
      step(`${"x".repeat(index)}`, 1 + (index % 30), index, 1),
    );
    steps.splice(
      150,
      0,
      step("plan", 1, 150, 9),
      step("sound", 2, 150, 1),
      step("tool", 2, 151, 8, true),
    );
    const page = await draw([step("agent", 0, 0, 300), ...steps], { steps_left_out: 7 });
    expect(await textsOf(page, ".path .label")).toEqual([
      "agent failure below",
      "plan failure below",
      "tool failed",
    ]);
    expect(await page.locator(".step:visible").count()).toBe(20);
    expect(await page.innerText("main")).toContain("Not drawn: 7 more steps");
    for (const summary of await page.locator("summary").all()) await summary.click();
    expect(await page.locator(".step:visible").count()).toBe(304);
    await expectNoOverflow(page);
  });

  it("draws no bar for an unknown duration, and a trace that took no time", async () => {
    const page = await draw([step("agent", 0, 0, null), step("tool", 1, 0, 0)]);
    expect(await textsOf(page, ".step .took")).toEqual(["unknown", "0 ms"]);
    expect(await barsOf(page)).toEqual([[0, expect.closeTo(0.005, 3)]]);
  });
});
