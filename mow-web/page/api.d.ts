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
  verdicts: Verdicts;
  windows: Record<string, Span>;
  weeks: Week[];
}

export interface Metrics {
  parse_warnings: number;
  warnings: { project: string; line: number | null; reason: string }[];
  overall: Omit<Project, 'id' | 'name'>;
  projects: Project[];
}
