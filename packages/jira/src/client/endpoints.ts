// Loaded on first use. Naming the functions lets the build drop the rest of jira.js.
export {
  countIssues,
  findUsers,
  getAttachmentContent,
  getChangeLogs,
  getComments,
  getCurrentUser,
  getIssue,
  searchAndReconsileIssuesUsingJqlPost as searchIssues,
} from "jira.js/cloud";
