// What the server sends. docs/agents.schema.json describes the list.

import type { Alert, Fleet } from '../../../mow-node/agents.js';

export type { Agent, AgentDetails, Alert, Fleet, LogEntry } from '../../../mow-node/agents.js';

export type Board = Fleet & { alerts: Alert[]; open_alerts: Alert[]; passed_alerts: Alert[]; open_ids: string[]; warnings: string[] };
