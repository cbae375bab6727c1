import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { servers } from "../apps/faultline/src/servers.ts";
import { validateArguments } from "../packages/core/src/tool/input.ts";
import { ROOT, workspacePackages } from "../scripts/workspace.mjs";

const read = (path: string) => readFileSync(path, "utf8");
const matches = (text: string, pattern: RegExp) =>
  [...text.matchAll(pattern)].map(([whole, group]) => group ?? whole);

function filesUnder(folder: string, name: RegExp): string[] {
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  return paths.filter((path) => name.test(path)).map((path) => join(folder, path));
}

const packages = workspacePackages().map(({ path }) => path);
const pages = [
  ...[ROOT, ...packages].map((folder) => join(folder, "README.md")).filter(existsSync),
  ...filesUnder(join(ROOT, "docs"), /\.md$/),
];
const sources = packages
  .flatMap((path) => [join(path, "src"), join(path, "python")])
  .flatMap((folder) => filesUnder(folder, /\.(?:ts|py)$/));

const FENCED = /^(`{3,}).*\n[\s\S]*?^\1$/gm;
const proseOf = (page: string) => read(page).replace(FENCED, "");
const codeSpansOf = (page: string) => matches(proseOf(page), /(?<!`)`([^`]+)`/g);

/** As GitHub makes them. */
const anchorsOf = (page: string) =>
  matches(proseOf(page), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

function resolves(page: string, link: string): boolean {
  const [path, anchor] = link.split("#");
  const target = path ? resolve(dirname(page), path) : page;
  return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
}

const FLAG = /(?<![\w-])--([a-z][\w-]*)/g;
const reference = read(join(ROOT, "docs/reference.md"));
const flagsAndArguments = new Set([...matches(reference, FLAG), ...matches(reference, /`(\w+)`/g)]);
const wordsInSource = new Set(sources.flatMap((file) => matches(read(file), /\w+/g)));

describe.each(pages.map((page) => [relative(ROOT, page), page]))("%s", (_name, page) => {
  it("has links and anchors that resolve", () => {
    const links = matches(proseOf(page), /\]\((?!\w+:)([^)\s]+)\)/g);
    expect(links.filter((link) => !resolves(page, link))).toEqual([]);
  });

  it("names only flags that exist", () => {
    const alone = codeSpansOf(page).filter((span) => span.startsWith("--"));
    const commands = matches(
      read(page).replaceAll("\\\n", ""),
      /(?:faultline-mcp|cli\.js|\$CLI)"? [^`\n]*/g,
    );
    const flags = [...alone, ...commands].flatMap((text) => matches(text, FLAG));
    expect(flags.filter((flag) => !flagsAndArguments.has(flag))).toEqual([]);
  });

  it("names only tools, arguments and fields that the source has", () => {
    const names = codeSpansOf(page).filter((span) => /^[a-z]+(?:_[a-z]+)+$/.test(span));
    expect(names.filter((name) => !wordsInSource.has(name))).toEqual([]);
  });
});

/** A call as the pages write it, with JSON arguments: `tool_name({"name": "value"})`. */
const CALL = /`([a-z]+(?:_[a-z]+)+)\((.*?)\)`/g;

const answeringServers = servers.filter(({ builtIn }) => !builtIn);

describe.each(answeringServers)("the README of $name", ({ name, tools }) => {
  const page = proseOf(join(ROOT, "packages", name, "README.md"));

  it("opens with three questions and their calls", () => {
    const [opening] = page.split(/^## /m);
    expect(matches(opening, /^\| .*\?.* \| `\w+\(.*\)` \|$/gm)).toHaveLength(3);
  });

  it.each([...page.matchAll(CALL)])("has a valid call: %s", (_call, toolName, json) => {
    const tool = tools.find((each) => each.name === toolName);
    expect(tool, `${name} has no tool ${toolName}`).toBeDefined();
    const written = JSON.parse(json);
    // Equal, so no example relies on a number in quotes or the like being converted.
    expect(validateArguments(tool, written).given).toEqual(written);
  });
});

it("has an IAM policy with exactly the operations that the AWS clients can send", () => {
  const sdkModules = sources.filter((file) => file.endsWith("sdk.ts"));
  // IAM knows API Gateway's operations by their HTTP method.
  const sent = sdkModules.flatMap((file) =>
    matches(read(file), /(\w+): \w+Command\b/g).map((name) =>
      file.includes("api-gateway") ? name.replace(/^Get\w+/, "GET") : name,
    ),
  );
  const allowed = matches(read(join(ROOT, "docs/security.md")), /^ +"\w+:(\w+)",?$/gm);
  const needsNoPermission = "GetCallerIdentity";
  expect([...allowed, needsNoPermission].sort()).toEqual([...new Set(sent)].sort());
});
