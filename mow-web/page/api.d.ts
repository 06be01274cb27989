// The reply of GET /api/metrics, as far as the page reads it.

export interface Verdicts {
  APPROVE: number;
  REVISE: number;
  BLOCK: number;
}

export interface Week extends Verdicts {
  week: string;
  start: string;
  revise_percent: number | null;
}

export interface Span {
  verdicts: Verdicts;
  reviewers: Record<string, Record<string, number>>;
  verified: Record<string, { confirmed: number; rejected: number; blocked: number }>;
  auto_fix: { rounds: number; applied: number; applied_failed: number };
  answer: string;
  revise_percent: number | null;
  change: 'down' | 'up' | 'unchanged' | null;
  too_few: boolean;
  overturned: { finding_class: string; count: number; reviewers: Record<string, number> }[];
}

export interface Project {
  id: string;
  name: string;
  label: string;
  other_ids?: string[];
  guessed_folders?: string[];
  apart_folders?: string[];
  own_folders?: string[];
  verdicts: Verdicts;
  windows: Record<string, Span>;
  weeks: Week[];
}

export interface Pair {
  agent: string;
  canonical: string;
  drift_score: number;
  synced: number;
  modified: number;
  drifted: number;
  missing: number;
  sections: { section: string; status: 'SYNCED' | 'MODIFIED' | 'DRIFTED' | 'MISSING'; similarity: number; lacking_lines?: number[]; added_lines?: number[] }[];
}

export interface Drift {
  threshold: number;
  per_agent: Pair[];
  notes?: string[];
}

export interface Metrics {
  parse_warnings: number;
  warnings: { project: string; line: number | null; reason: string; worktree: string | null; folder?: string; file?: number; member: string | null }[];
  members: string[];
  drift: Drift | null;
  drift_error?: string;
  settings_file?: string;
  settings_error?: string;
  overall: Omit<Project, 'id' | 'name' | 'label'>;
  projects: Project[];
}
