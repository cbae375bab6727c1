// The import direction of docs/architecture.md. Type imports count too.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { workspacePackages } from "./workspace.mjs";

const CORE = "@faultline-mcp/core";
const SERVER_SDK = /^@modelcontextprotocol\/(?:server|node|sdk\/server)(?:\/|$)/;
const IMPORT = /\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']/g;

/** Each import that breaks a rule, as `file imports "specifier": reason`. */
export function importViolations(root) {
  const packages = workspacePackages(root);
  const violationsIn = (owner, part, reasonAgainst) =>
    importsUnder(join(owner.path, part)).flatMap(({ file, specifier }) => {
      const reason = reasonAgainst({ owner, file, specifier, packages });
      return reason ? `${relative(root, file)} imports "${specifier}": ${reason}` : [];
    });
  return packages.flatMap((owner) => [
    ...violationsIn(owner, "src", (use) => crossesPackages(use) ?? goesTheWrongWay(use)),
    ...violationsIn(owner, "test", crossesPackages),
  ]);
}

/** Each circle among the folders and files directly under a package's `src`, with its imports. */
export function folderCycles(path) {
  const src = join(path, "src");
  const partOf = (file) => relative(src, file).split(sep)[0];
  const imports = importsUnder(src)
    .filter(({ specifier }) => specifier.startsWith("."))
    .map(({ file, specifier }) => ({ file, target: resolve(dirname(file), specifier) }))
    .map(({ file, target }) => ({
      from: partOf(file),
      to: partOf(target),
      shown: `${relative(src, file)} → ${relative(src, target)}`,
    }))
    .filter(({ from, to }) => from !== to);
  const edges = [...new Map(imports.map((edge) => [`${edge.from} ${edge.to}`, edge])).values()];
  const cycles = [];
  const visited = new Set();
  const visit = (part, trail) => {
    const start = trail.findIndex(({ from }) => from === part);
    if (start >= 0)
      cycles.push(
        trail
          .slice(start)
          .map(({ shown }) => shown)
          .join(", "),
      );
    if (visited.has(part)) return;
    visited.add(part);
    for (const edge of edges.filter(({ from }) => from === part)) visit(edge.to, [...trail, edge]);
  };
  for (const { from } of edges) visit(from, []);
  return cycles;
}

/** What a server's package lacks of the layout that all servers share. */
export function missingFromSkeleton(path, { local, tools }) {
  return [
    ...["server.ts", "index.ts", "main.ts"],
    ...tools.map(({ name }) => `tools/${name.replaceAll("_", "-")}.ts`),
    ...(local ? [] : ["client/"]),
  ].filter((part) => !existsSync(join(path, "src", part)));
}

function importsUnder(folder) {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true })
    .filter((name) => /\.[cm]?[jt]s$/.test(name))
    .map((name) => join(folder, name))
    .flatMap((file) =>
      [...readFileSync(file, "utf8").matchAll(IMPORT)].map(([, specifier]) => ({
        file,
        specifier,
      })),
    );
}

function crossesPackages({ owner, file, specifier }) {
  if (!specifier.startsWith(".")) return undefined;
  const staysInside = resolve(dirname(file), specifier).startsWith(owner.path + sep);
  return staysInside ? undefined : "a relative import may not leave its package";
}

function goesTheWrongWay({ owner, specifier, packages }) {
  if (owner.manifest.private) return undefined;
  if (SERVER_SDK.test(specifier) && owner.manifest.name !== CORE) {
    return "only core imports the MCP server SDK";
  }
  const target = packages.find(({ manifest }) => `${specifier}/`.startsWith(`${manifest.name}/`));
  if (!target) return undefined;
  if (target.manifest.private) return "only tests import a private package";
  if (layerOf(target) < layerOf(owner)) return undefined;
  return "imports go app → servers → aws or traces → core → clues";
}

function layerOf({ folder, manifest }) {
  if (folder.startsWith("apps/")) return 4;
  if (manifest.bin) return 3;
  return { "@faultline-mcp/clues": 0, [CORE]: 1 }[manifest.name] ?? 2;
}
