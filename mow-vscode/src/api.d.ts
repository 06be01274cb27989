// The lines of `mow editor`, as docs/editor.md describes them.

export type State = 'waiting' | 'failed' | 'idle' | 'stalled' | 'working';

export interface Row {
  id: string;
  label: string;
  state: State;
  since: string;
  heard: string;
  age?: string;
  line: string;
  unread?: boolean;
  can_be_dismissed?: boolean;
  purposes?: (string | null)[];
  requests: string[];
  needs_person: boolean;
  stuck: boolean;
  muted: boolean;
  folder: string | null;
}

export interface Board {
  type: 'board';
  summary: string;
  agents: Row[];
  problems?: string[];
  warnings: string[];
}

export interface Alert {
  type: 'alert';
  agent: string | null;
  state: State;
  headline: string;
  detail: string;
}

export type Question = { type: 'look'; id: number } | { type: 'show'; id: number; terminal: number };

export type Line = Board | Alert | Question;

export interface WindowState {
  terminals: number[];
  front: number | null;
  focused: boolean;
  left: number | null;
}

export type Details = import('../../mow-node/agents.js').AgentDetails;
