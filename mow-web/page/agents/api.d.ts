// What the server sends. docs/agents.schema.json describes the list.

import type { Agent as ListedAgent, Alert, Fleet } from '../../../mow-node/index.js';

export type { AgentDetails, Alert, LogEntry } from '../../../mow-node/index.js';

/** `WordedRow` of mow-render. */
type Words = Record<'mark' | 'state' | 'label' | 'flags' | 'place' | 'line' | 'task' | 'filter_text', string> & Record<'needs_person' | 'can_be_dismissed' | 'has_only_finished', boolean> & { purposes: (string | null)[] };

export type Agent = ListedAgent & { words: Words };

export type Board = Omit<Fleet, 'agents'> & { agents: Agent[]; alerts: Alert[]; open_alerts: Alert[]; passed_alerts: Alert[]; open_ids: string[]; warnings: string[] };
