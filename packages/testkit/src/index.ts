export * from "./aws/index.ts";
export { connectToAws, signInToAws, useEnv } from "./aws-client.ts";
export { binPath, runBuiltBin, sealedEnv } from "./bin.ts";
export { chromiumMissing, launchChromium } from "./chromium.ts";
export { connect, connectToBin, TestClient } from "./client.ts";
export { CondaEnvironment, INSTALL_TIMEOUT_MS } from "./conda.ts";
export { misspeltArguments } from "./contract/argument-names.ts";
export { describeContract, type Fixture } from "./contract/contract.ts";
export { describeReplies } from "./contract/replies.ts";
export { schemaProblems } from "./contract/schema-rules.ts";
export { describeBinOnNewestNode } from "./contract/smoke.ts";
export { REPOSITORY, SEALED_ENV, tempFolder } from "./environment.ts";
export { evidenceFrom } from "./evidence.ts";
export { describeStopping, itStopsWhile } from "./faults/stopping.ts";
export { describeFaults } from "./faults/suite.ts";
export { connectOverHttp, serveBinOverHttp, serveOverHttp } from "./http-server.ts";
export {
  ACROSS_RESOURCES,
  EVERYDAY,
  FALSE_ALARMS,
  generateIncident,
  gradeReport,
  INCIDENTS,
  mistakesInReport,
  ON_CALL,
  ONE_OFFS,
  PAGER_WEEK,
  stageBadDeploy,
  startWorld,
} from "./incidents/index.ts";
export { callInIncident, type InstallChecks } from "./install.ts";
export * from "./jira/index.ts";
export * from "./langfuse/index.ts";
export * from "./langsmith/index.ts";
export { forSuite, forTest } from "./lifetime.ts";
export { newestNode, newestNodeMissing } from "./newest-node.ts";
export { describeOnCondaPythons, describeOnPythons, type TestPython } from "./pythons.ts";
export {
  type Fault,
  type StandIn,
  type StandInReply,
  type StandInRequest,
  startStandIn,
} from "./stand-in.ts";
export { describeOnData, describeSuite, FULL } from "./suites.ts";
