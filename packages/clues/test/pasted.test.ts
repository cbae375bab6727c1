import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { findClues, findCluesInQuery, readFreeName, readReference } from "../src/index.ts";

const UUID = "8f5c2a1e-3b4d-4c6e-9a7f-0d1e2f3a4b5c";
const HEX = "4bf92f3577b34da6a3ce929d0e0e4736";
const RUN = "arn:aws:states:eu-west-1:123456789012:execution:orders:";
const CONSOLE = "https://eu-west-1.console.aws.amazon.com";

const IDS = [
  "PAY-12",
  UUID,
  HEX,
  "/aws/lambda/charge",
  "/ecs/ledger",
  `${RUN}run_7`,
  `${RUN}retry(2)`,
  `${RUN}o'brien!x`,
  "arn:aws:logs:eu-west-1:123456789012:log-group:/aws/lambda/charge:*",
  "arn:aws:lambda:eu-west-1:123456789012:function:charge:$LATEST",
];
const LINKS = [
  "https://acme.atlassian.net/browse/PAY-12?focusedCommentId=1&page=2",
  `https://cloud.langfuse.com/project/cm1/traces/${HEX}`,
  `${CONSOLE}/states/home?region=eu-west-1#/v2/executions/details/${RUN}retry(2)`,
  `${CONSOLE}/cloudwatch/home?region=eu-west-1#logsV2:log-groups/log-group/$252Faws$252Flambda$252Fcharge`,
  `${CONSOLE}/cloudwatch/home#logsV2:logs-insights$3FqueryDetail$3D~(end~0~source~(~'*2faws*2flambda*2fcharge)~lang~'CWLI)`,
  `https://acme.awsapps.com/start/#/console?account_id=123456789012&destination=${encodeURIComponent(`${CONSOLE}/lambda/home#/functions/charge`)}`,
];

const around =
  (before: string, after = before) =>
  (text: string) =>
    before + text + after;

const REDIRECTS = [
  (link) => link,
  (link) =>
    `https://eur01.safelinks.protection.outlook.com/?url=${encodeURIComponent(link)}&data=05%7C02&reserved=0`,
  (link) => `https://www.google.com/url?q=${encodeURIComponent(link)}&sa=D&ust=1`,
  (link) => `https://secure-web.cisco.com/1abc/${encodeURIComponent(link)}`,
  (link) => {
    const dashed = (mark) => `-${mark.charCodeAt(0).toString(16).toUpperCase()}`;
    return `https://urldefense.proofpoint.com/v2/url?u=${link.replace(/[^a-z\d./]/gi, dashed).replaceAll("/", "_")}&d=DwM&e=`;
  },
  (link) => {
    const replaced = Buffer.from(link.match(/[#*~%]/g)?.join("") ?? "").toString("base64url");
    return `https://urldefense.com/v3/__${link.replace(/[#*~%]/g, "*")}__;${replaced}!!AbC!xyz$`;
  },
];
const LABELS = [
  around(""),
  around("<", ">"),
  (link) => `<${link.replaceAll("&", "&amp;")}|see here>`,
  (link) => `<${link}|${link.slice(0, -3)}>`,
  around("[see here](", ")"),
  around("[see here|", "]"),
  around('<a href="', '">see here</a>'),
];
const EMPHASES = [
  ...["", "*", "**", "_", "__", "`", '"', "'"].map((mark) => around(mark)),
  around("**`", "`**"),
  around("*_", "_*"),
  around("{{", "}}"),
  around("“", "”"),
  around("‘", "’"),
  around("(", ")"),
  around("```\n", "\n```"),
  (text) => `\u200b${text.slice(0, 4)}\u200b${text.slice(4)}\ufeff`,
];
const SENTENCES = [
  around(""),
  around("", "."),
  around(" \u00a0", "\r\n"),
  around("See ", "."),
  around("Could you look at\u00a0", "? It failed again."),
  around("Since this morning ", ", I think, is *very* slow"),
];

const oneOf = <Item>(items: Item[]) => fc.constantFrom(...items);

describe("however it is pasted", () => {
  const expectSame = (pasted: string, bare: string) => {
    expect(readReference(pasted), pasted).toBe(bare);
    expect(findCluesInQuery(bare)).not.toEqual([]);
    expect(findCluesInQuery(pasted), pasted).toEqual(findCluesInQuery(bare));
  };

  it("an id is the same", () => {
    const parts = [oneOf(IDS), oneOf(EMPHASES), oneOf(SENTENCES)] as const;
    const property = fc.property(...parts, (id, emphasise, say) => {
      const pasted = say(emphasise(id));
      // Of several lines, a bare id is one among a log's many.
      fc.pre(!pasted.trim().includes("\n") || findClues(id).length > 0);
      expectSame(pasted, id);
    });
    fc.assert(property, { seed: 16, numRuns: 300 });
  });

  it("a link is the same", () => {
    const parts = [REDIRECTS, LABELS, EMPHASES, SENTENCES].map(oneOf);
    const property = fc.property(oneOf(LINKS), fc.tuple(...parts), (link, wraps) => {
      expectSame(
        wraps.reduce((text, wrap) => wrap(text), link),
        link,
      );
    });
    fc.assert(property, { seed: 16, numRuns: 300 });
  });

  it.each([
    ["Why is lambda pay-worker failing?", "lambda pay-worker"],
    ["the lambda `checkout` is slow", "lambda checkout"],
    ["Look at ecs service web-app in cluster prod, please.", "ecs service web-app in prod"],
    [`why did trace ${HEX} fail`, `trace ${HEX}`],
    [`lambda *pay* request _${UUID}_.`, `lambda pay request ${UUID}`],
    ["why is billing-worker down?", "billing-worker"],
    [`Execution:_${RUN}a_—failed`, `${RUN}a`],
    [`|*${RUN}a*|failed|`, `${RUN}a`],
    [`${LINKS[1]}?q=https://example.com/a`, LINKS[1]],
    ["**pay-12**.", "pay-12"],
    ["PAY\u201112", "PAY-12"],
    [String.raw`${RUN}run\_7`, `${RUN}run_7`],
    [`${RUN}a`.replace(/\d{12}/, "<tel:$&|$&>"), `${RUN}a`],
    [`${RUN}a's output is empty`, `${RUN}a`],
    [`It failed: ${RUN}a!`, `${RUN}a`],
    [`${RUN}a(see above)`, `${RUN}a`],
    [`https://console.aws.amazon.com/go/view?arn=${encodeURIComponent(`${RUN}a`)}`, `${RUN}a`],
    ["We get `KeyError: 'sku'` again.", "KeyError: 'sku'"],
    ["We get *KeyError: 'sku'* again.", "KeyError: 'sku'"],
    ["We get _KeyError: 'sku'_ again.", "KeyError: 'sku'"],
    ["We get “KeyError: 'sku'” again.", "KeyError: 'sku'"],
    ["KeyError:\u00a0'sku'\u200b", "KeyError: 'sku'"],
  ])("%s is %s", (pasted, bare) => {
    expect(findCluesInQuery(bare)).not.toEqual([]);
    expect(findCluesInQuery(pasted)).toEqual(findCluesInQuery(bare));
  });
});

it.each(["the lambda is slow", "checkout fails at 5 pm", `${CONSOLE}/lambda/home#/functions/cha…`])(
  "finds nothing in %s",
  (text) => expect(findCluesInQuery(text)).toEqual([]),
);

it.each([
  `${RUN}go!`,
  "orders:go!",
  "_private",
  "my_fn_",
  "__default__",
  "8f5c...",
  "PAY-1 or PAY-2",
])("leaves the reference %s as it is", (text) => expect(readReference(text)).toBe(text));

it.each(["PAY-12 log.txt", "report (1).txt", "Bob’s bot.", "9.41\u202fam.png", "_draft_", "[old]"])(
  "leaves the free name %s as it is, and takes it out of backticks",
  (name) => expect([name, `\`${name}\`.`].map(readFreeName)).toEqual([name, name]),
);

it.each([
  "https://lambda.eu-west-1.amazonaws.com/2015-03-31/functions/ARN/invocations",
  "arn:aws:apigateway:eu-west-1:lambda:path/2015-03-31/functions/ARN/invocations",
])("finds the function that API Gateway calls in %s", (form) => {
  const arn = "arn:aws:lambda:eu-west-1:123456789012:function:charge";
  expect(findClues(form.replace("ARN", arn))).toEqual(findClues(arn));
});

it.each([
  "arn:aws:cloudwatch:eu-west-1:123456789012:alarm:High CPU",
  `It went off at noon.\n${CONSOLE}/cloudwatch/home`,
  JSON.stringify({ time: "12:00", link: CONSOLE }),
])("keeps all of %s where any text is taken", (text) => expect(readFreeName(text)).toBe(text));
