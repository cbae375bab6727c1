import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import {
  describeSuite,
  forSuite,
  forTest,
  newestNode,
  newestNodeMissing,
  tempFolder,
} from "@faultline-mcp/testkit";
import { beforeAll, describe, expect, it } from "vitest";
import { publishedPackages, ROOT, readJson } from "../../scripts/workspace.mjs";
import { launch, NPX, projectWith, run } from "./project.ts";
import { CHECKS } from "./scenarios.ts";
import { consumerOf, typeCheck } from "./types.ts";

const UMBRELLA = "faultline-mcp";
const MOST_PACKAGES = 10;

const manifests = new Map(publishedPackages().map(({ manifest }) => [manifest.name, manifest]));
const tarballs = forSuite(tempFolder);

beforeAll(async () => {
  const filters = [...manifests.keys()].flatMap((name) => ["--filter", name]);
  const pack = ["pack", "--out", join(tarballs().path, "%s.tgz")];
  await run(ROOT, ["node", "scripts/pnpm.mjs", ...filters, ...pack]);
});

function tarballsFor(name: string): string[] {
  const ours = Object.keys(manifests.get(name).dependencies ?? {}).filter((it) =>
    manifests.has(it),
  );
  const own = join(tarballs().path, `${name.replace("@", "").replace("/", "-")}.tgz`);
  return [...new Set([own, ...ours.flatMap(tarballsFor)])];
}

const filesUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

const matchesIn = (files: string[], pattern: RegExp) => {
  const matches = files.flatMap((file) => [...readFileSync(file, "utf8").matchAll(pattern)]);
  return [...new Set(matches.map(([, found]) => found))].sort();
};

describe.each([...manifests.values()])("$name, installed", ({ name, bin, dependencies = {} }) => {
  const project = forSuite(() => projectWith(tarballsFor(name)));
  const installed = (...path: string[]) => join(project().path, "node_modules", name, ...path);

  it("has its README and licence, and no tests or paths of this machine", () => {
    const files = filesUnder(installed());
    const names = files.map((file) => relative(installed(), file));
    expect(names).toEqual(expect.arrayContaining(["README.md", "LICENSE"]));
    expect(names.filter((it) => /(?:^|\/)tests?\/|\.test\.|__pycache__/.test(it))).toEqual([]);
    expect(files.filter((file) => readFileSync(file).includes(`${resolve(ROOT)}/`))).toEqual([]);
  });

  it("has the notice of each package that its library inlines", () => {
    const code = filesUnder(installed("dist/lib")).filter((file) => file.endsWith(".js"));
    const inlined = matchesIn(code, /^\/\/ .*node_modules\/((?:@[^/]+\/)?[^/]+)/gm);
    const notices = [installed("dist/lib/THIRD-PARTY-NOTICES.txt")].filter(existsSync);
    expect(matchesIn(notices, /^(\S+) \d\S+ \(.+\)$/gm)).toEqual(expect.arrayContaining(inlined));
  });

  it("has types that check, and that name only what is installed", async () => {
    const declarations = filesUnder(installed()).filter((file) => file.endsWith(".d.ts"));
    const named = matchesIn(declarations, /(?:from |import\()"(?!\.|node:)((?:@[^/]+\/)?[^/"]+)/g);
    expect(Object.keys(dependencies)).toEqual(expect.arrayContaining(named));
    await typeCheck(project().path, consumerOf(name));
  });

  if (!bin) {
    it("imports", async () => {
      const program = `console.log(Object.keys(await import("${name}")).length > 0)`;
      const command = ["node", "--input-type=module", "-e", program];
      expect(await run(project().path, command)).toBe("true\n");
    });
    return;
  }

  async function expectAnswersFrom(command: string[], extraEnv = {}) {
    const flags = name === UMBRELLA ? ["--pdb"] : [];
    for (const stage of CHECKS[name].calls) {
      const { tool, input, answer, env } = await stage(project().path);
      const client = forTest(
        await launch(project().path, [...command, ...flags], { ...env, ...extraEnv }),
      );
      expect(await client.text(tool, input)).toMatch(answer);
    }
  }

  it.each([...new Set([name, Object.keys(bin)[0]])])("answers through npx %s", (command) =>
    expectAnswersFrom([...NPX, command]),
  );

  it("answers as a library", async () => {
    cpSync(join(import.meta.dirname, "call-library.mjs"), join(project().path, "call.mjs"));
    for (const stage of CHECKS[name].calls) {
      const { tool, input, answer, env } = await stage(project().path);
      const command = ["node", "call.mjs", name, tool, JSON.stringify(input)];
      expect(await run(project().path, command, env)).toMatch(answer);
    }
  });

  it("carries the SDK clients that it calls and no others, with their notices", () => {
    const expected = Object.keys(CHECKS[name].awsClients ?? {}).sort();
    const code = filesUnder(join(project().path, "node_modules")).filter((it) => /\.js$/.test(it));
    // Each client's list of endpoints names its host, which minifying leaves alone.
    const hosts = matchesIn(code, /https:\/\/([a-z-]+)-fips\./g);
    const hostsOf = (each: string) => new Set(Object.values(CHECKS[each].awsClients ?? {}));
    const carried = [...hostsOf(UMBRELLA)].filter((host) => hosts.includes(host));
    expect(new Set(carried)).toEqual(hostsOf(name));
    // API Gateway's two clients share a host, and only the notices tell them apart.
    const notices = [installed("dist/bin/THIRD-PARTY-NOTICES.txt")];
    expect(matchesIn(notices, /^@aws-sdk\/client-(\S+)/gm)).toEqual(expected);
    expect(readFileSync(notices[0], "utf8")).toMatch(/^@modelcontextprotocol\/server /m);
  });

  if (name !== UMBRELLA) {
    it(`installs at most ${MOST_PACKAGES} packages`, () => {
      const { packages } = readJson(join(project().path, "node_modules/.package-lock.json"));
      expect(Object.keys(packages).length).toBeLessThanOrEqual(MOST_PACKAGES);
    });
  }

  if (bin.rpdb) {
    it("runs rpdb", async () => {
      expect(await run(project().path, [...NPX, "rpdb", "--help"])).toMatch(/usage: rpdb/i);
    });
  }

  describeSuite("on the newest Node LTS", newestNodeMissing(), () => {
    it("answers", async () =>
      expectAnswersFrom([await newestNode(), installed("dist/bin/cli.js")]));

    it("answers when Node's compile cache is damaged", async () => {
      const command = [await newestNode(), installed("dist/bin/cli.js")];
      const TMPDIR = forTest(tempFolder()).path;
      await run(project().path, [...command, "--version"], { TMPDIR });
      const caches = filesUnder(TMPDIR);
      expect(caches).not.toEqual([]);
      for (const cache of caches) writeFileSync(cache, readFileSync(cache).fill(0xff, 64));
      await expectAnswersFrom(command, { TMPDIR });
    });
  });
});
