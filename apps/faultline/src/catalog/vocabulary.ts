// The words that people use when they ask for a tool. They are searched, and never shown.

/** Each line's words and phrases mean the same in a request. Their endings do not matter. */
export const SYNONYMS: readonly string[] = [
  "fail, failure, error, crash, broke, broken, break, blew up, blow up, die, died, dying, exception, wrong, fault, threw, throw, bombed, 500, 500s, 5xx, 502, 503",
  "slow, latency, sluggish, lag, bottleneck, took so long, takes so long, taking so long, 504",
  "hang, hung, stuck, frozen, freeze, deadlock, stall, wedged, unresponsive, never finishes, never returns",
  "cost, spend, spent, bill, money, dollar, expense, invoice, pay, paid, burn, budget, usd",
  "expensive, costly, costliest, priciest, pricey, dearest",
  "price, pricing, rate card, per token, per million",
  "list, enumerate, browse, inventory, exist, available, what are the, do we have",
  "search, find, grep, locate, look for, look up, hunt, scan",
  "compare, comparison, diff, difference, differ, versus, vs, side by side, diverge, contrast",
  "read, open, show, fetch, get, view, display, pull up, give me",
  "whole, full, complete, entire, untruncated, raw, uncut, verbatim",
  "cut, truncate, clip, elide, shorten, trim, cut off, chopped",
  "group, cluster, bucket, aggregate, categorize, categorise, roll up, rollup",
  "summarize, summarise, summary, overview, digest, snapshot, rundown, at a glance, big picture",
  "recent, latest, newest, last",
  "deploy, deployment, release, rollout, roll out, ship, push",
  "change, modify, edit, alter, touch, tweak",
  "save, record, write up, write down, store, capture, jot, persist",
  "note, writeup, document, doc, article, entry, markdown",
  "past, previous, before, prior, earlier, already, again",
  "fix, solve, solution, resolve, workaround, remedy",
  "conversation, chat, dialogue, dialog, transcript, multi turn",
  "step, span, observation, node",
  "generation, completion, llm call, model call",
  "alarm, alert, paged, pager",
  "fire, trip, trigger, go off, went off, going off",
  "ticket, issue, story, epic",
  "attachment, attach, upload",
  "image, screenshot, picture, png",
  "cancel, abort, kill, stop, terminate, halt",
  "remove, delete, clear, drop, unset, get rid of",
  "state machine, statemachine, workflow",
  "queue, sqs, dlq, dead letter",
  "task definition, taskdef, task def",
  "credential, creds, auth, authentication, api key, keys, permission",
  "metric, datapoint, statistic, time series",
  "chart, graph, plot",
  "daily, per day, by day, each day, day by day, day over day",
  "breakdown, break down, broken down, split, attribute, allocate",
  "variable, var, attr",
  "memory, oom, out of memory",
  "environment, env",
  "configuration, config, settings",
  "value, field, figure, number",
];

/** What names each server. A request with one of these puts that server's tools first. */
export const SERVICE_NAMES: Readonly<Record<string, string>> = {
  "code-failures": "knowledge base, kb, notes, wiki, brain",
  "aws-logs": "logs, log group, log stream, insights",
  "aws-sfn": "step function, stepfunction, sfn, state machine, statemachine, asl, map run",
  "aws-ecs": "ecs, fargate, task definition, taskdef",
  "aws-xray": "x ray, xray",
  "aws-metrics": "cloudwatch, alarm",
  "aws-lambda": "lambda, sqs, dlq",
  "aws-changes": "cloudtrail, cloudformation",
  langsmith: "langsmith, lang smith, langchain, langgraph",
  langfuse: "langfuse, lang fuse",
  jira: "jira, jql, ticket, atlassian",
  pdb: "pdb, debugger, breakpoint, python, pytest, py, debuggee",
};

const TRACE_OUTLINE =
  "one trace by its id or link, why did the LLM agent fail or run slowly, walk through, inspect, details, tree, waterfall, all steps, what happened";
const ERROR_SUMMARY =
  "most common, frequent, recurring, top errors, kinds of failure, categories, what keeps failing in the LLM app or agent, triage, error rate, across traces";
const SEARCH_INSIDE =
  "search within, inside this one trace, which step mentions, contains, first appears, where did the agent get this value, come from, came from, source, hallucinated, origin, semantic, keyword";
const WHOLE_FIELD =
  "whole value at a path, cut output, input, prompt, messages, payload, rest of the text, exact field, extract";
const COMPARISON =
  "compare two, good and bad, one worked and the other failed, same input, different answer, regression, baseline, before and after, between";
const CONVERSATION =
  "whole conversation, history, every turn, messages, back and forth, replay, what the user and the bot or assistant said";

/** What each tool is asked for, beyond the words of its name and description. */
export const ASKED_FOR: Readonly<Record<string, string>> = {
  investigate:
    "find the root cause, why is it broken, unknown, do not know why, triage an incident or outage end to end, across everything, all systems, no idea where to start, figure out what is going on, something is wrong, production is down, correlate, paged, users complain or report",
  check_connections:
    "doctor, connectivity, credentials valid or expired, integrations set up, configured correctly, which servers or backends are reachable, access denied, verify setup, able to reach or talk to each service, cannot see the tools",

  search_past_bugs:
    "have we seen, hit or fixed this error before, known bug, familiar, similar, past incident, postmortem, how did we solve it last time, traceback",
  search_references:
    "internal guide, how to, best practice, convention, standard, recommended way, approach, runbook, playbook, architecture decision, adr, example, documentation, guidance, guideline, policy, how do we, supposed to, preferred, right way",
  search_all_knowledge:
    "everything, anything we know or have written about a topic, both bugs and guides, any kind, all notes, whole knowledge base",
  get_document: "open a note by its file name, path or id, md, whole text, contents",
  list_documents:
    "what is in the knowledge base, all notes, how many, catalog, index, table of contents, by tag, library or severity, skipped files",
  file_bug:
    "save, log or document the bug we just fixed, symptom, root cause and fix, lesson learned, postmortem, remember for next time, future, teammates, solved it, figured it out, so nobody debugs it again",
  file_reference:
    "save, add or create a new guide, how to, runbook, convention, best practice, decision, why we chose, adr, documentation, remember for the team",
  update_note:
    "append, amend, revise, correct, edit an existing note, mark as obsolete, outdated, deprecated, superseded, recurred, happened again",

  describe_log_groups:
    "which log groups exist, what is it called, names, prefix, retention, stored bytes, where does it log",
  analyze_log_group:
    "summarize logs, group errors into patterns, top signatures, noisy, anomalies, unusual, weird, odd, spike, new errors, most common, recurring",
  search_logs:
    "tail, grep, lines containing, mention a string, request or correlation id, occurrences, filter, across groups, surrounding context, recent output",
  get_lambda_invocation:
    "single request id, this invoke, what happened, cold start, timed out, report, stack trace, last failed run",
  get_log_record:
    "whole log line, message or entry, cut, expand, ptr, pointer, single event, all fields",
  execute_log_insights_query:
    "run a query, stats count by, fields timestamp message, filter, sort, parse, bin, aggregate, percentile, average, per minute, sql, ppl, from the logs",
  get_logs_insight_query_results:
    "query id, results, finished yet, done, poll, status, next page, remaining rows, started earlier",
  cancel_logs_insight_query: "cancel, runaway, scanning too much, by mistake, too long, costing",

  diagnose_step_function:
    "why did the workflow fail, root cause, stuck, timed out, aborted, which state failed, keeps failing, pipeline, orchestration",
  list_state_machines: "which workflows exist, all step functions, names, arn, account, region",
  get_state_machine_definition:
    "asl, amazon states language, json, structure, graph, flow, retry and catch configuration, choice, branches, transitions, wired, which lambdas it invokes",
  list_step_function_executions:
    "recent runs of a workflow, failed, running or succeeded, status, how many, did it run, running right now, in progress",
  get_step_function_execution_details:
    "event history, state by state, step by step, payload, data passed into and out of a state, received, returned, how long each took",
  search_step_function_executions:
    "which execution or run processed, handled an order, customer or record, input or output contains, matches, went through, entered a state",

  list_ecs_services:
    "which services exist, all services in the cluster, status, fleet, healthy, degraded, below desired count, containers",
  diagnose_ecs_service:
    "crash loop, flapping, cycling, tasks keep dying, will not start, steady state, stabilize, circuit breaker, health checks, cannot pull image, placement, rollout",
  get_ecs_task:
    "this task died, exit code 137, 139, out of memory, killed, stop reason, essential container exited, arn",
  get_ecs_task_definition:
    "compare revisions, cpu, memory limit, image tag, environment variables, container configuration, settings, role",

  get_xray_trace:
    "one distributed trace id, waterfall, segments, subsegments, amzn header, root, where did the time go in this request",
  find_faulty_service:
    "downstream, upstream, dependency to blame, culprit, responsible, service map, microservice, bottleneck, dragging, which backend",

  list_alarms:
    "which alarms are firing now, currently, active, red, in alarm state, any alerts, overnight, last night",
  explain_alarm:
    "why did this alarm go off, breach, threshold, false positive, noisy, real, insufficient data, keeps flapping, woke me",
  get_resource_health:
    "healthy, vitals, how is it doing, abnormal, anomaly, baseline, rds, aurora, database, dynamodb table, load balancer, alb, api gateway, cache, redis, ec2 instance, kinesis, cpu, connections, throttling",
  get_cloudwatch_metric:
    "chart, datapoints, custom metric, namespace, dimension, sum, average, maximum, p99, over time, values, cpu utilization, count, aws namespace, ec2, s3, nat gateway",

  diagnose_lambda:
    "function keeps timing out, erroring, throttling, concurrency limit, out of memory, cold starts, not invoked, not triggered, event source, alias, serverless",
  diagnose_queue:
    "backlog, messages piling up, growing, not consumed, draining, consumer, oldest message, visibility timeout, duplicates, processed twice, redrive, poison",
  what_changed:
    "did anyone deploy, update or change something, when the errors began, who modified, recent releases, configuration, infrastructure, iam policy, security group, audit trail, right before the incident or outage, terraform",

  get_langsmith_run_details: TRACE_OUTLINE,
  summarize_langsmith_errors: ERROR_SUMMARY,
  list_langsmith_projects: "which projects exist, names, called, workspace",
  list_langsmith_runs:
    "recent runs or traces, failed only, errored, by type, llm, tool, chain, retriever, root",
  search_langsmith_runs:
    "which run, across runs, where a user or customer asked, said, typed, wrote, containing a phrase, mention, email, order id",
  search_run_content: SEARCH_INSIDE,
  get_run_field: WHOLE_FIELD,
  compare_langsmith_runs: COMPARISON,
  get_langsmith_thread: CONVERSATION,

  summarize_langfuse_errors: ERROR_SUMMARY,
  get_trace_detail: TRACE_OUTLINE,
  get_observation_detail:
    "single generation, span or tool call by id, drill into, zoom in, obs id, exact prompt sent and response returned, model parameters",
  search_trace_content: SEARCH_INSIDE,
  get_trace_field: WHOLE_FIELD,
  compare_langfuse_traces: COMPARISON,
  get_langfuse_session: CONVERSATION,
  get_traces: "recent traces for a user, tagged, named, filter, sorted, over a cost",
  get_observations:
    "list all generations, spans, LLM calls, filter by model, type or level, warning, error, recent, across traces",
  project_overview:
    "summary, headline totals, overall LLM usage, high level, dashboard, how much in total, production and staging",
  usage_by_model:
    "breakdown per model, which LLM uses most tokens, share, gpt, claude, sonnet, opus, haiku, gemini, provider",
  usage_by_service:
    "breakdown per service, team, feature, app, microservice, tenant or tag, chargeback, LLM cost attribution",
  top_expensive_traces:
    "most expensive individual requests, runs or calls, highest cost, biggest, outliers, top, LLM agent, hog",
  get_metrics:
    "custom query, aggregation, percentile p50 p90 p95 p99, average score, sum, grouped by dimension, hourly, LLM generation latency, eval",
  get_cost_analysis:
    "why did LLM cost go up, jump, spike, double, increase, breakdown per user, who is driving, which customers, finance, openai, anthropic",
  get_daily_metrics: "daily trend, over time, which day, month, LLM usage, volume, peak",
  list_prompts: "which prompts or templates exist, managed, registry, library, all names",
  get_prompt_detail:
    "text, content, wording of a system prompt or template, live, version, label, compare versions, what changed",
  list_models: "which models are known, configured or supported, price table, catalog, all",
  get_model_detail:
    "price of one model, input and output rate, unit, match pattern, regex, tokenizer, definition, charge, gpt, claude",
  list_projects: "which project am I connected to, credentials point at, name, id, organization",
  get_projects: "which project am I connected to, credentials point at",
  get_health_status:
    "is Langfuse down, is Langfuse up, alive, reachable, responding, ping, self hosted instance, server, outage",

  search_jira_tickets:
    "has anyone reported, filed or raised an issue, existing, duplicate, known, list open bugs, assigned to me, sprint, backlog, label, priority, project",
  get_jira_ticket:
    "open an issue by key, details, what is it about, say, status, assignee, summary",
  get_jira_ticket_activity:
    "history, changelog, timeline, discussion, all comments, comment thread, who reassigned, reopened, closed, moved, status transitions, priority, when",
  read_jira_attachment:
    "attached file, download, screenshot, log, gz, txt, csv, har, dump, customer uploaded",

  start_debug:
    "launch, debug a script or failing test under the debugger, reproduce locally, post mortem, locals at the crash, step through, begin session",
  send_pdb_command:
    "step into the call, step over, step out, next line, continue, resume, go up or down a frame, call stack, backtrace, execute, until return",
  examine_variable:
    "inspect, print, evaluate, what is in, holds, contents, object attributes, dict, dataframe, self, local, paused",
  set_breakpoint:
    "add, put, place a breakpoint, break or pause at line, when a condition holds, conditional, logpoint, whenever",
  list_breakpoints: "which breakpoints are set, active, all, hit counts",
  clear_breakpoint: "remove, disable, no longer break there, keeps hitting",
  get_debug_status:
    "where am I, paused, current line, position, state, still running, stopped yet, hit yet, stdout so far, session",
  pause_debug:
    "hang, infinite loop, spinning forever, break in, suspend, ctrl c, what is it doing, thread dump",
  send_program_input:
    "type, answer, enter, reply, feed, prompt, asks, keyboard, yes, blocked on input, eof",
  restart_debug:
    "rerun, relaunch, start over, from the top or beginning, after editing the code, reload, same breakpoints",
  connect_remote_debug:
    "docker, kubernetes pod, host, socket, localhost, port forward, another machine, remote process",
  attach_debug:
    "attach by pid or process id, live, already running locally, without restarting, worker, server",
  trace_call:
    "record a function line by line, how a variable got its value, returns the wrong result, every call, without stepping",
  end_debug:
    "quit, exit, close, finish, done debugging, stop the debugger, detach, tear down, shut down, clean up",
};
