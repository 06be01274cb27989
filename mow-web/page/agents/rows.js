// The agents' rows. A row changes only when its agent does, so that what is open, selected or in focus stays so.

import { byId, html } from './dom.js';
import { ask } from './stream.js';
import { MARKS, clock, duration, explained, needsPerson, plain } from './words.js';

/** @typedef {import('./api.js').Agent} Agent */

/** The latest entries of an agent's log that show. */
const LOG_ENTRIES = 30;

/** @type {(name: string, text: string | null | undefined) => HTMLElement[]} */
const part = (name, text) => (text ? [html('span', { class: name }, plain(text))] : []);

class Row {
  age = html('span', { class: 'age' });
  summary = html('summary', {});
  facts = html('dl', {});
  log = html('ol', { class: 'entries', 'aria-label': 'Its log' });
  details = /** @type {HTMLDetailsElement} */ (html('details', {}, this.summary, html('div', { class: 'more' }, this.facts, this.log)));
  node = html('li', {}, this.details);
  shown = '';

  /** @param {Agent} agent */
  constructor(agent) {
    this.agent = agent;
    this.details.addEventListener('toggle', () => this.showMore());
  }

  /** @param {Agent} agent */
  show(agent) {
    const shown = JSON.stringify(agent);
    if (shown === this.shown) return;
    [this.agent, this.shown] = [agent, shown];
    const { state, unread, muted, stale, requests } = agent;
    Object.assign(this.node.dataset, { state, needy: needsPerson(agent), stale });
    const where = [agent.project, agent.branch, agent.host].filter(Boolean).join(' · ');
    this.summary.replaceChildren(
      html('span', { class: 'badge' }, html('span', { 'aria-hidden': 'true' }, `${MARKS[state]} `), unread ? 'unread' : state),
      html('span', { class: 'who' }, ...part('label', [agent.machine, agent.name].filter(Boolean).join('/')), ' ', ...part('flag', stale ? 'stale' : ''), ...part('flag', muted ? 'muted' : ''), ...part('where', where)),
      html('span', { class: 'what' }, ...part('detail', explained(agent) + (requests.length > 1 ? ` (+${requests.length - 1})` : '')), ...part('task', agent.task)),
      this.age,
    );
    this.showMore();
  }

  /** @param {number} now The server's time. */
  showAge(now) {
    const age = duration(now - Date.parse(this.agent.since));
    if (this.age.textContent !== age) this.age.textContent = age;
  }

  async showMore() {
    if (!this.details.open) return;
    const { agent, shown } = this;
    const usage = [agent.context_percent !== null && `${agent.context_percent}% of its context`, agent.cost_usd !== null && `$${agent.cost_usd.toFixed(2)}`];
    const facts = [
      ...agent.requests.map(({ kind, detail, since }) => [`Asks (${kind}, ${clock(since)})`, detail]),
      ['Detail', agent.requests.length === 0 && explained(agent)],
      ['Task', agent.task],
      ['Works for', agent.lead && (rows.get(agent.lead)?.agent.name ?? agent.lead)],
      ['Limit resets', agent.resumes_at && clock(agent.resumes_at)],
      ['Wakes', agent.wakes_at && clock(agent.wakes_at)],
      ['Folder', agent.folder],
      ['Phase', agent.phase],
      ['Usage', usage.filter(Boolean).join(' · ')],
      ['Runs in', [agent.host, agent.pane && `pane ${agent.pane}`].filter(Boolean).join(' · ')],
      ['Resume', agent.resume],
    ];
    this.facts.replaceChildren(...facts.flatMap(([name, text]) => (text ? [html('dt', {}, String(name)), html('dd', {}, plain(String(text)))] : [])));

    /** @type {{ entries: import('./api.js').LogEntry[] } | null} */
    const log = await ask(`/api/agents/log?agent=${encodeURIComponent(agent.id)}`).then((response) => response.json()).catch(() => null);
    if (shown !== this.shown) return;
    const entries = log?.entries.slice(-LOG_ENTRIES).map(({ at, event, detail }) => html('li', {}, ...part('at', clock(at)), ' ', ...part('event', event), ' ', ...part('said', detail)));
    this.log.replaceChildren(...(entries ?? [html('li', {}, 'Its log cannot be read now.')]));
  }
}

/** @type {Map<string, Row>} */
let rows = new Map();

/** @param {Agent[]} agents The most urgent first. */
export function showRows(agents) {
  const [list, before, focused] = [byId('agents'), rows, document.activeElement];
  rows = new Map(agents.map((agent) => [agent.id, before.get(agent.id) ?? new Row(agent)]));
  for (const [id, row] of before) if (!rows.has(id)) row.node.remove();
  // A row whose agent has changed is taken out first, so that its move does not move every row behind it.
  for (const agent of agents) {
    const row = before.get(agent.id);
    if (row && (row.agent.state !== agent.state || row.agent.since !== agent.since)) row.node.remove();
    rows.get(agent.id)?.show(agent);
  }
  let next = list.firstChild;
  for (const { node } of rows.values()) {
    if (node === next) next = node.nextSibling;
    else list.insertBefore(node, next);
  }
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

/** @param {number} now The server's time. */
export function showAges(now) {
  for (const row of rows.values()) row.showAge(now);
}
