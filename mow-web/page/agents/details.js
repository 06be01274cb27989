// The parts of an open agent. Each is described by plain values first, so that it is built again only when those change.

import { html } from './dom.js';
import { clock, plain, plainLines } from './words.js';

/** @typedef {import('./api.js').Agent} Agent */
/** @typedef {import('./api.js').AgentDetails} Details */
/** @typedef {{ values: unknown, build: () => (HTMLElement | string)[] }} Part */

/** The latest entries of an agent's log that show. */
const LOG_ENTRIES = 30;
const TODO_MARKS = { todo: '·', doing: '▸', done: '✓' };
/** @type {Record<string, string>} */
const DIFF_CLASSES = { '+': 'added', '-': 'removed', '@': 'hunk' };

/** @type {(name: string, text: string | null | undefined) => HTMLElement[]} */
const span = (name, text) => (text ? [html('span', { class: name }, plain(text))] : []);
/** @type {(title: string) => HTMLElement} */
const heading = (title) => html('h3', {}, plain(title));

/** @type {(text: string, format: string) => HTMLElement} */
function block(text, format) {
  const lines = plainLines(text);
  if (format === 'text') return html('p', { class: 'prose' }, lines);
  if (format !== 'diff') return html('pre', {}, lines);
  return html('pre', {}, ...lines.split('\n').map((line) => html('span', { class: `line ${DIFF_CLASSES[line[0]] ?? ''}` }, `${line}\n`)));
}

/** @type {(agent: Details['agent']) => string[]} A text for each open request that no other request of this agent has, even one with the same line. */
export function requestKeys({ requests, internal }) {
  const { mark = 0, clock_offset: offset = 0 } = /** @type {{ mark?: number, clock_offset?: number }} */ (internal);
  return requests.map(({ serial, since }) => `${mark}-${serial ?? `at-${Date.parse(since) - offset}`}`);
}

/** @type {(agent: Agent, details: Details | null) => Part} A request's line stands in until the whole text of that very request has come. */
function requests(agent, details) {
  const [keys, keysOfWholes] = [requestKeys(agent), details ? requestKeys(details.agent) : []];
  const values = agent.requests.map(({ kind, since, detail }, index) => {
    const place = keysOfWholes.findIndex((key, at) => key === keys[index] && details?.agent.requests[at].detail === detail);
    const { text, format } = details?.requests[place] ?? { text: detail, format: 'text' };
    const subject = { diff: detail, code: detail.split(':')[0], text: '' }[format];
    return { key: keys[index], title: [`It asks: ${kind}`, subject, clock(since)].filter(Boolean).join(' · '), purpose: agent.words.purposes[index], text, format };
  });
  const build = () => values.flatMap(({ key, title, purpose, text, format }) => [html('h3', { 'data-request': key }, html('span', { class: 'over' }), plain(title)), ...span('purpose', purpose), block(text, format)]);
  return { values, build };
}

/** @type {(agent: Agent, details: Details | null) => Part} */
function failure(agent, details) {
  const isOfThisFailure = details?.agent.state === 'failed' && details.agent.detail === agent.detail;
  const cause = agent.state === 'failed' && ((isOfThisFailure && details.failure) || agent.detail);
  return { values: cause, build: () => (cause ? [heading('Its failure'), block(cause, 'text')] : []) };
}

/** @type {(details: Details | null) => Part} */
function reply(details) {
  const { reply: text, replied_at: at } = details ?? {};
  const title = at ? `Its last reply, at ${clock(at)}` : 'Its last reply';
  return { values: [text, title], build: () => (text ? [html('h3', { 'data-reply': '' }, title), block(text, 'text')] : []) };
}

/** @type {(all: Details['todos']) => Part} */
function todos(all) {
  const item = (/** @type {Details['todos'][number]} */ { text, state }) => html('li', { class: state }, html('span', { role: 'img', 'aria-label': state }, TODO_MARKS[state]), ` ${plain(text)}`);
  return { values: all, build: () => (all.length > 0 ? [heading('Its tasks'), html('ul', { class: 'todos' }, ...all.map(item))] : []) };
}

/** @type {(agent: Agent, details: Details | null, nameOf: (id: string) => string) => Part} */
function files(agent, details, nameOf) {
  const values = (details?.files ?? []).map((file) => ({
    file,
    count: details?.lines.find((count) => count.file === file),
    others: agent.conflicts.filter((conflict) => conflict.file === file).map((conflict) => nameOf(conflict.with)),
  }));
  const items = () => values.map(({ file, count, others }) => html('li', {},
    html('code', {}, plain(file)), ' ',
    ...span('added', count && `+${count.added}`), ' ', ...span('removed', count && `-${count.removed}`), ' ',
    ...span('conflict', others.length > 0 ? `also edited by ${others.join(', ')}` : '')));
  return { values, build: () => (values.length > 0 ? [heading('Its files'), html('ul', { class: 'files' }, ...items())] : []) };
}

/** @type {(agent: Agent, nameOf: (id: string) => string) => Part} */
function facts(agent, nameOf) {
  const usage = [agent.context_percent !== null && `${agent.context_percent}% of its context`, agent.cost_usd !== null && `$${agent.cost_usd.toFixed(2)}`];
  const values = [
    ['Detail', agent.reason && agent.words.line],
    ['Task', agent.task],
    ['Works for', agent.lead && nameOf(agent.lead)],
    ['Limit resets', agent.resumes_at && clock(agent.resumes_at)],
    ['Wakes', agent.wakes_at && clock(agent.wakes_at)],
    ['Folder', agent.folder],
    ['Phase', agent.phase],
    ['Usage', usage.filter(Boolean).join(' · ')],
    ['Runs in', [agent.host, agent.pane && `pane ${agent.pane}`].filter(Boolean).join(' · ')],
    ['Resume', agent.resume],
  ].filter(([, text]) => text);
  return { values, build: () => [heading('About it'), html('dl', {}, ...values.flatMap(([name, text]) => [html('dt', {}, String(name)), html('dd', {}, plain(String(text)))]))] };
}

/** @type {(entries: import('./api.js').LogEntry[] | string) => Part} A text says why there are no entries. */
function log(entries) {
  const values = entries.slice(typeof entries === 'string' ? 0 : -LOG_ENTRIES);
  const items = () => (typeof values === 'string'
    ? [html('li', {}, plain(values))]
    : values.map(({ at, event, detail }) => html('li', {}, ...span('at', clock(at)), ' ', ...span('event', event), ' ', ...span('said', detail))));
  return { values, build: () => (values.length > 0 ? [heading('Its log'), html('ol', { class: 'entries' }, ...items())] : []) };
}

/**
 * The parts, from the top down. There are always as many.
 * @param {Agent} agent
 * @param {{ details: Details | null, trouble: string, log: import('./api.js').LogEntry[] | string }} found
 * @param {(id: string) => string} nameOf
 * @returns {Part[]}
 */
export function partsOf(agent, { details, trouble, log: entries }, nameOf) {
  const note = { values: trouble, build: () => (trouble ? [html('p', { class: 'note' }, plain(trouble))] : []) };
  return [note, failure(agent, details), requests(agent, details), reply(details), todos(details?.todos ?? []), files(agent, details, nameOf), facts(agent, nameOf), log(entries)];
}
