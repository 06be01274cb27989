// What only the browser can word: ages, which go on between boards, and times in the reader's own zone.

/** @typedef {import('./api.js').Agent} Agent */

/** @type {(milliseconds: number) => string} It gives the same text as `mow_render::duration`, and a test compares the two. */
export function duration(milliseconds) {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours === 0) return minutes === 0 ? `${seconds}s` : `${minutes}m`;
  if (hours < 10 && minutes > 0) return `${hours}h${String(minutes).padStart(2, '0')}m`;
  return hours < 48 ? `${hours}h` : `${Math.floor(hours / 24)}d`;
}

/** @type {(time: string | number) => string} The time of day, after its date unless that is today. */
export function clock(time) {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], { ...(!isToday && { month: 'short', day: 'numeric' }), hour: '2-digit', minute: '2-digit' });
}

/** @type {(agent: Agent, filter: string) => boolean} */
export const matches = ({ words }, filter) => filter.toLowerCase().split(/\s+/).every((word) => words.filter_text.includes(word));

/** @type {(text: string) => string} Without the characters that could reorder or hide what an agent asks. */
export const plain = (text) => text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ');

/** @type {(text: string) => string} The same, with its lines and tabs. */
export const plainLines = (text) => text.split(/\r?\n/).map((line) => line.split('\t').map(plain).join('\t')).join('\n');
