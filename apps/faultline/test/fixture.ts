import { INCIDENTS, signInToAws, startWorld, tempFolder } from "@faultline-mcp/testkit";

const AWS_SECRET_ACCESS_KEY = "made-up-secret-key-0123456789";

export async function openFixture(incident = "a ticket's key") {
  const world = await startWorld();
  const notes = tempFolder();
  const { clue } = INCIDENTS[incident](world);
  const aws = signInToAws(world.aws, AWS_SECRET_ACCESS_KEY);
  const env = { ...world.env, ...aws.env, BRAIN_PATH: notes.path };
  return {
    env,
    upstream: world.services,
    secrets: [
      AWS_SECRET_ACCESS_KEY,
      env.LANGSMITH_API_KEY,
      env.LANGFUSE_SECRET_KEY,
      env.JIRA_API_TOKEN,
    ],
    examples: {
      investigate: { clue },
      check_connections: {},
      find_tools: { query: "compare two Langfuse traces" },
      call_tool: { name: "list_langsmith_projects", arguments: '{"limit":5}' },
    },
    async close() {
      notes.close();
      await aws.close();
      await world.close();
    },
  };
}
