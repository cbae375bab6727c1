import { randomUUID } from "node:crypto";
import { cpSync } from "node:fs";
import { describeContract, describeReplies, tempFolder } from "@faultline-mcp/testkit";
import { codeFailuresServer } from "../src/index.ts";
import { BUG, EXAMPLES } from "./base.ts";

function open() {
  const { path, close } = tempFolder();
  cpSync(EXAMPLES, path, { recursive: true });
  const examples = {
    search_past_bugs: { query: "offset-naive datetimes", maxResults: 2 },
    search_references: { query: "retry backoff" },
    search_all_knowledge: { query: "session" },
    get_document: { id: "bugs/go-concurrent-map-writes.md" },
    list_documents: {},
    file_bug: () => ({ ...BUG, shortName: randomUUID(), tags: ["cache"] }),
    file_reference: () => ({ filename: randomUUID(), title: "Set-up", content: "Run it." }),
    update_note: { id: "bugs/go-concurrent-map-writes.md", section: "Fix", text: "Lock it." },
  };
  return { env: { BRAIN_PATH: path }, examples, close };
}

describeContract(codeFailuresServer, { serviceName: "Knowledge base", open });
describeReplies(codeFailuresServer, { open });
