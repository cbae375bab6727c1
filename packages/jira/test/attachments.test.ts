import { gzipSync } from "node:zlib";
import { connect, FULL, forTest, type JiraKind, type TicketSpec } from "@faultline-mcp/testkit";
import { describe, expect, it } from "vitest";
import { attachmentCursor } from "../src/attachments/view.ts";
import { jiraServer } from "../src/index.ts";
import { KINDS, setUp } from "./support.ts";

const TOOL = "read_jira_attachment";
const TICKET = { issue_key: "OPS-1" };
const MB = 1024 * 1024;
const PNG = Buffer.from("89504e470d0a1a0a0000000d49484452000002800000019008060000", "hex");

type File = NonNullable<TicketSpec["attachments"]>[number];

async function withFiles(attachments: File[], kind?: JiraKind) {
  const all = await setUp(kind);
  all.api.store.add({ key: "OPS-1", attachments });
  const read = (args = {}) => all.text.text(TOOL, { ...TICKET, ...args });
  const refusal = (args = {}) => all.text.error(TOOL, { ...TICKET, ...args });
  return { ...all, read, refusal };
}

const withFile = (content: File["content"], file: Partial<File> = {}, kind?: JiraKind) =>
  withFiles([{ filename: "app.log", content, ...file }], kind);

const isDownload = ({ url }: { url: URL }) => url.pathname.includes("/attachment/");
const numbersIn = (pages: string[], mark = ":") =>
  [...pages.join("\n").matchAll(new RegExp(`^(\\d+)${mark} `, "gm"))].map(([, n]) => Number(n));

const LOG = Array.from({ length: 3000 }, (_, index) => {
  if (index === 2500) return "java.lang.IllegalStateException: pool closed, see PAY-77";
  return index % 500 === 99
    ? `2025-03-01 09:00:00 \u001b[31mERROR\u001b[0m timeout after ${index} ms`
    : `2025-03-01 09:00:00 INFO served request ${index + 1}`;
}).join("\r\n");

describe.each(KINDS)("on %s", (kind) => {
  it("reads the only attachment, and asks no other host", async () => {
    const { api, read } = await withFile("one\ntwo\n", { filename: "a b/ü#.log" }, kind);
    expect(await read({ issue_key: "ops-1" })).toContain("2 lines.\n\n```\n1: one\n2: two\n```");
    expect(api.media.requests).toEqual([]);
  });

  it("takes a login page in place of the file for an authentication error", async () => {
    const { api, refusal } = await withFile("text", {}, kind);
    api.inject(api.faults.loginPage, { when: isDownload });
    expect(await refusal()).toMatch(/^Error \(authentication.*login page/);
  });

  it("does not blame the token for a download that is redirected to the login page", async () => {
    const { api, refusal } = await withFile("text", {}, kind);
    api.inject(
      { status: 302, headers: { location: "/login.jsp?os_destination=x" } },
      { when: isDownload },
    );
    const message = await refusal();
    expect(message).toContain("accepts the token for the ticket");
    expect(message).not.toContain("revoked");
  });

  it("never fetches a stated address on another host", async () => {
    const { api, read, refusal } = await withFiles([], kind);
    const url = `${api.media.url}/file/7`;
    api.store.add({ key: "OPS-1", attachments: [{ id: "7", filename: "a", content: "hi", url }] });
    api.inject({ status: 404 }, { when: isDownload, times: 2 });
    expect(await refusal()).toContain("404");
    expect(await read()).toContain("hi");
    expect(api.media.requests).toEqual([]);
  });
});

describe("choosing", () => {
  const files = [
    { id: "1", filename: "app.log", content: "newer", created: "2025-03-02" },
    { id: "2", filename: "app.log", content: "older", created: "2025-03-01" },
    { id: "3", filename: "At 9\u202fAM.txt", content: "third" },
  ];

  it("takes a name, an id or a link", async () => {
    const { api, read } = await withFiles(files);
    expect(await read({ attachment: "app.log" })).toMatch(/newest.*older ids: 2\..*newer/s);
    expect(await read({ attachment: "2" })).toContain("\nolder\n");
    expect(await read({ attachment: "at 9 am.txt" })).toContain("third");
    const link = `${api.env.JIRA_HOST}/secure/attachment/2/app.log`;
    expect(await read({ attachment: link })).toContain("\nolder\n");
  });

  it("lists the names on a miss", async () => {
    const { api, refusal } = await withFiles(files);
    expect(await refusal()).toMatch(/Say which.*`app.log` \(id 1, 5 B\)/);
    expect(await refusal({ attachment: "x.log" })).toMatch(/no attachment `x.log`.*id 3/);
    api.store.add({ key: "OPS-1" });
    expect(await refusal()).toContain("OPS-1 has no attachments");
  });
});

describe("a long log", () => {
  it("opens with its errors, its end and clues", async () => {
    const { read, json } = await withFile(gzipSync(LOG));
    const text = await read();
    expect(text).toContain("3,000 lines. 7 look like errors.");
    expect(text).toContain("100 (6 times, last at 2600): 2025-03-01 09:00:00 ERROR timeout");
    expect(text).toContain("2501: java.lang.IllegalStateException");
    expect(text).toContain("3000: 2025");
    expect(text).toContain('"start_line":90,"end_line":160');
    const { clues } = await json.json(TOOL, TICKET);
    expect(clues).toContainEqual({ kind: "ticket", key: "PAY-77" });
  });

  it.each([
    ["as printed", ""],
    ["under a container's name", "web-1  | "],
  ])("counts a stack trace %s once, and names its root cause", async (_, prefix) => {
    const trace = [
      "Traceback (most recent call last):",
      '  File "/srv/shop/views.py", line 14, in show',
      "    cart = Cart.objects.get(pk=pk)",
      "shop.models.Cart.DoesNotExist: Cart matching query does not exist.",
    ];
    const calm = Array.from({ length: 400 }, () => 'INFO served {"errorMessage":"-"} Error: none');
    const { read } = await withFile([...trace, ...calm].map((line) => prefix + line).join("\n"));
    const text = await read();
    expect(text).toContain("404 lines. 1 looks like an error.");
    expect(text).toContain(`1: ${prefix}${trace[0]}\n  root cause: ${trace[3]}`);
  });

  it.each([
    "FAILED tests/test_cart.py::test_total - assert 1 == 2",
    "src/cart.ts(3,1): error TS2304: Cannot find name 'total'.",
    "error[E0308]: mismatched types",
    "npm ERR! code ELIFECYCLE",
  ])("finds %s in a build's output", async (line) => {
    const { read } = await withFile(`${line}\n${"compiling one more module\n".repeat(500)}`);
    expect(await read()).toContain("1 looks like an error");
  });

  it("gives every line once, from one download", async () => {
    const { api, text, json } = await withFile(LOG);
    const every = Array.from({ length: 3000 }, (_, index) => index + 1);
    expect(numbersIn(await text.pages(TOOL, { ...TICKET, start_line: 1 }))).toEqual(every);
    expect(api.requests.filter(isDownload)).toHaveLength(1);
    const pages = await json.pages(TOOL, { ...TICKET, start_line: 1, end_line: 1200 });
    const lines = pages.flatMap((page) => JSON.parse(page).lines);
    expect(lines.map(({ line }) => line)).toEqual(every.slice(0, 1200));
  });

  it("is searched by text or by pattern, with context", async () => {
    const { read, text } = await withFile(LOG);
    const found = await read({ search: "error timeout", context: 1, end_line: 700 });
    expect(found).toContain("in 6 of the 3,000 lines, 2 of them in lines 1 to 700");
    expect([numbersIn([found]), numbersIn([found], "-")]).toEqual([
      [100, 600],
      [99, 101, 599, 601],
    ]);
    expect(await read({ search: "(.*" })).toContain("No match for the text `(.*` in the 3,000");
    const pages = await text.pages(TOOL, { ...TICKET, search: "request \\d*5$", regex: true });
    expect(pages.length).toBeGreaterThan(1);
    expect(numbersIn(pages)).toEqual(Array.from({ length: 300 }, (_, index) => index * 10 + 5));
  });

  it.each([
    [{ start_line: 3001 }, "past the end: there are 3,000 lines"],
    [{ start_line: 5, end_line: 4 }, "end_line is before start_line"],
    [{ search: "(", regex: true }, "not a regular expression"],
    [{ search: "a", offset: 1 }, "leave out search"],
  ])("refuses %j", async (args, reason) => {
    expect(await (await withFile(LOG)).refusal(args)).toContain(reason);
  });
});

describe("text", () => {
  const words = "started: größe ✓\nend";
  const utf16 = Buffer.from(words, "utf16le");

  it.each([
    ["UTF-8 with a mark", Buffer.from(`\ufeff${words}`)],
    ["UTF-16 with a mark", Buffer.from(`\ufeff${words}`, "utf16le")],
    ["UTF-16 without one", utf16],
    ["gzipped big-endian UTF-16", gzipSync(Buffer.from(utf16).swap16())],
    ["a log that starts with zeros", Buffer.from("\0".repeat(20_000) + words)],
    ["carriage returns alone", words.replace("\n", "\r")],
  ])("reads %s", async (_, content) => {
    const { read } = await withFile(content, { mimeType: "application/octet-stream" });
    expect(await read()).toContain("1: started: größe ✓\n2: end");
  });

  it("reads an attached web page, and an empty file", async () => {
    expect(await (await withFile("<html>502", { mimeType: "text/html" })).read()).toContain("502");
    expect(await (await withFile("")).read()).toContain("The file is empty.");
  });

  it("pages one long line, and leads to a match inside it", async () => {
    const line = `${"ab ".repeat(10_000)}needle${" cd".repeat(10_000)}`;
    const { read, json } = await withFile(line);
    const pages = await json.pages(TOOL, TICKET);
    expect(pages.map((page) => JSON.parse(page).lines[0].text).join("")).toBe(line);
    expect(await read({ search: "needle" })).toContain('"start_line":1,"offset":29500');
    expect(await read({ start_line: 1, offset: 29_500 })).toContain("needle");
  });

  it.each(["-----END RSA PRIVATE KEY-----", "cut short"])(
    "masks a private key that ends in %s, wherever the reading starts",
    async (end) => {
      const body = "MIIEowIBAAKCAQEA".repeat(4);
      const lines = ["a", "-----BEGIN RSA PRIVATE KEY-----", body, body, end, "password=hunter2"];
      const { read } = await withFile(lines.join("\n"));
      const views = [{}, { start_line: 3, end_line: 4 }, { search: "MIIE", context: 0 }];
      for (const args of [...views, { start_line: 4, offset: 0 }]) {
        expect(await read(args)).toContain("[masked:private-key]");
        expect(await read(args)).not.toContain(body);
      }
      expect(await read()).toContain("6: password=[masked:secret]");
    },
  );
});

describe("a very large log", FULL, () => {
  const filler = (size: number) => Buffer.alloc(size, `${"x".repeat(1023)}\n`);
  const crash = "java.lang.OutOfMemoryError: Java heap space\n";
  const huge = () => Buffer.concat([filler(28 * MB), Buffer.from(crash)]);

  it("is searched and summarised to its end", async () => {
    const { read } = await withFile(huge());
    expect(await read({ search: "OutOfMemoryError" })).toMatch(
      /in 1 of the 28,673 lines.*28673: java/s,
    );
    expect(await read()).toContain("28,673 lines. 1 looks like an error");
    expect(await read({ end_line: 2 })).toMatch(/Over [\d,]+ lines/);
  });

  it("is read whole when it is larger than stated", async () => {
    const { read } = await withFile(Buffer.concat([huge(), huge(), huge()]), { size: 10 });
    expect(await read({ search: "heap" })).toContain("in 3 of the 86,019 lines");
  });

  it("is unpacked up to the limit", { timeout: 60_000 }, async () => {
    const { read } = await withFile(Buffer.concat(Array(4000).fill(gzipSync(filler(MB)))));
    const cursor = attachmentCursor.encode({ byte: 1020 * MB, line: 1020 * 1024, gzip: true });
    expect(await read({ search: "y", cursor })).toMatch(
      /Partial result.*first 1 GB.*4,096 lines read from line 1,044,481 on/s,
    );
  });

  it("has no limit on lines", async () => {
    const { read } = await withFile(gzipSync("\n".repeat(2 * MB)));
    expect(await read({ end_line: 2 })).toContain("2,097,152 lines");
  });

  it.each(["utf8", "utf16le"] as const)("loses no line of %s between blocks", async (encoding) => {
    const text = Array.from(
      { length: 50_000 },
      (_, n) => `größe ${n + 1} ${"y".repeat(70)}\n`,
    ).join("");
    const { read } = await withFile(Buffer.from(text, encoding));
    expect(await read({ search: "^größe \\d+ y{70}$", regex: true, start_line: 50_000 })).toMatch(
      /in 50,000 of the 50,000 lines.*50000: größe 50000 /s,
    );
  });

  it.each([false, true])("goes on from a cursor after a stall (gzip: %s)", async (gzip) => {
    const text = Buffer.alloc(12 * MB, "a needle in the haystack number\n");
    const stored = gzip ? gzipSync(text, { level: 0 }) : text;
    const { api, json } = await withFile(stored);
    const headers = { "content-length": String(stored.length) };
    api.inject({ headers, body: stored.subarray(0, 5 * MB + 9) }, { when: isDownload, times: 1 });
    const args = ["--timeout", "10", "--output", "json"];
    const hasty = forTest(await connect(jiraServer, { env: api.env, args }));
    const search = { ...TICKET, search: "needle", end_line: 1 };
    const first = await hasty.json<Record<string, number>>(TOOL, search);
    expect(first.partial).toContain("The reading stopped after line");
    const second = await json.json(TOOL, { ...search, cursor: first.next_cursor });
    const lines = text.length / 32;
    expect(second).toMatchObject({
      total_lines: lines,
      matching_lines: lines - Number(first.matching_lines),
    });
    expect(api.requests.some((request) => request.headers.range)).toBe(!gzip);
  });
});

describe("limits", () => {
  it("reads the start of a gzip file that is cut short", async () => {
    const { read } = await withFile(gzipSync(LOG).subarray(0, 3000));
    expect(await read({ end_line: 2 })).toMatch(/damaged or cut short.*served request 2/s);
  });

  it("says when less came than was stated, and asks again the next time", async () => {
    const { api, read } = await withFile("one\ntwo\nthree\n");
    api.inject({ body: "one\ntw" }, { when: isDownload, times: 1 });
    expect(await read()).toMatch(/Partial result.*only 6 of the file's 14 bytes.*1 line read/s);
    expect(await read()).toContain("3: three");
  });

  it("refuses a large video without downloading it", async () => {
    const { api, refusal } = await withFile("", { mimeType: "video/mp4", size: 900 * MB });
    expect(await refusal()).toContain("(video/mp4, 900 MB) is not text");
    expect(api.requests.filter(isDownload)).toEqual([]);
  });

  it.each([
    ["a zip", Buffer.from("504b03041400000008000000", "hex")],
    ["a PDF", "%PDF-1.7\n1 0 obj"],
    ["packed zeros", gzipSync(Buffer.alloc(MB))],
    ["half an image header", PNG.subarray(0, 18)],
    ["broken gzip", Buffer.from("1f8bffff", "hex")],
  ])("refuses %s", async (_, content) => {
    expect(await (await withFile(content)).refusal()).toMatch(/binary or damaged.*browse\/OPS-1/);
  });
});

describe("images", () => {
  const webp = "524946460000000057454250565038";

  it.each([
    ["image/png", PNG.toString("hex")],
    ["image/gif", "47494638396180029001"],
    ["image/jpeg", "ffd8ffe000040000ffffc000110801900280"],
    ["image/webp", `${webp}580a000000000000007f02008f0100`],
    ["image/webp", `${webp}4c000000002f7fc26300`],
    ["image/webp", `${webp}20000000000000009d012a80029001`],
  ])("recognises %s by content", async (mimeType, hex) => {
    const bytes = Buffer.from(hex, "hex");
    const { text, images } = await (await withFile(bytes)).text.call(TOOL, TICKET);
    expect(text).toContain("640 × 400 pixels");
    expect(images).toEqual([{ type: "image", mimeType, data: bytes.toString("base64") }]);
  });

  it("refuses one that a model would not take", async () => {
    const tall = Buffer.from(PNG);
    tall.writeUInt32BE(9000, 20);
    for (const content of [tall, Buffer.concat([PNG, Buffer.alloc(4 * MB)])]) {
      expect(await (await withFile(content)).refusal()).toContain("over the limit of");
    }
  });
});
