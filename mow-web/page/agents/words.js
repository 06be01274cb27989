// The board's words, as the terminal has them.

/** @typedef {import('./api.js').Agent} Agent */

/** @type {Record<string, string>} */
const REASONS = { question: 'Asks', looping: 'Fails again and again', suspended: 'Suspended', retrying: 'Retrying', silent: 'No news', limit: 'Usage limit', scheduled: 'Scheduled' };
/** @type {Record<string, string>} A mark alone tells the state, so that colour is never needed. */
export const MARKS = { waiting: '●', failed: '✗', idle: '✓', stalled: '◌', working: '▸' };

/** @type {(agent: Agent) => boolean} */
export const needsPerson = ({ state, reason, unread, muted }) => !muted && (state === 'waiting' || state === 'failed' || reason === 'looping' || unread);

/** @type {(agent: Agent) => string} Its detail, after the reason for its state. */
export const explained = ({ reason, detail, state, wakes_at }) => {
  const why = reason === 'scheduled' && wakes_at ? `Wakes at ${clock(wakes_at)}` : REASONS[reason ?? ''];
  return [why, detail].filter(Boolean).join(': ') || (state === 'idle' ? 'Your turn' : '');
};

/** @type {(milliseconds: number) => string} */
export function duration(milliseconds) {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return `${Math.max(0, Math.floor(milliseconds / 1000))}s`;
  if (minutes < 60) return `${minutes}m`;
  return minutes < 1440 ? `${Math.floor(minutes / 60)}h ${minutes % 60}m` : `${Math.floor(minutes / 1440)}d`;
}

/** @type {(time: string | number) => string} The time of day, after its date unless that is today. */
export function clock(time) {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], { ...(!isToday && { month: 'short', day: 'numeric' }), hour: '2-digit', minute: '2-digit' });
}

/** @type {(agent: Agent) => string} */
export const label = ({ machine, name }) => [machine, name].filter(Boolean).join('/');

/** @type {(agent: Agent, filter: string) => boolean} Whether each word is in its name, project, branch, task, host or machine. */
export function matches({ name, project, branch, task, host, machine }, filter) {
  const all = [name, project, branch, task, host, machine].join('\n').toLowerCase();
  return filter.toLowerCase().split(/\s+/).every((word) => all.includes(word));
}

/** @type {(text: string) => string} Without the characters that could reorder or hide what an agent asks. */
export const plain = (text) => text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ');

/** @type {(text: string) => string} The same, with its lines and tabs. */
export const plainLines = (text) => text.split(/\r?\n/).map((line) => line.split('\t').map(plain).join('\t')).join('\n');
