packages:
  - packages/*
  - apps/*
  - bench
  - examples/library
catalog:
  # Exact: AWS SDK releases after the first week of January 2027 need Node 22.
  "@aws-sdk/client-cloudwatch": 3.1183.0
  "@aws-sdk/client-cloudformation": 3.1184.0
  "@aws-sdk/client-cloudtrail": 3.1162.0
  "@aws-sdk/client-cloudwatch-logs": 3.1184.0
  "@aws-sdk/client-ecs": 3.1184.0
  "@aws-sdk/client-lambda": 3.1184.0
  "@aws-sdk/client-sfn": 3.1184.0
  "@aws-sdk/client-sts": 3.1184.0
  "@aws-sdk/client-iam": 3.1184.0
  "@aws-sdk/client-api-gateway": 3.1156.0
  "@aws-sdk/client-apigatewayv2": 3.1178.0
  "@aws-sdk/client-xray": 3.1178.0
  "@aws-sdk/client-sqs": 3.1183.0
  "@modelcontextprotocol/client": ^2.6.0
  "@modelcontextprotocol/sdk": ^1.32.3
  "@modelcontextprotocol/server": ^2.6.0
  es-toolkit: ^1.54.0
  minisearch: ^7.2.0
  zod: ^4.6.7
allowBuilds:
  "@aashari/mcp-server-atlassian-jira": false
  esbuild: false
  protobufjs: false
updateNotifier: false
