// One agent's row. Only what has changed is built again, and nothing in which the person has selected text.

import { partsOf, requestKeys } from './details.js';
import { html } from './dom.js';
import { ask, post } from './key.js';
import { clock, duration, plain } from './words.js';

/** @typedef {import('./api.js').Agent} Agent */

/** Another machine has eight seconds to answer. */
const PATIENCE_MS = 12_000;
const RETRY_MS = 3000;
/** A busy agent is asked about no more often than this. */
const LOAD_GAP_MS = 250;

/** @type {Range | null} */
let selected = null;

/** Call this before rows are changed. Each look at the selection lays the page out, which is too slow to do for every row. */
export function noteSelection() {
  const selection = getSelection();
  selected = selection && !selection.isCollapsed ? selection.getRangeAt(0) : null;
}

/** @type {(node: Node) => boolean} */
const hasSelection = (node) => selected?.intersectsNode(node) ?? false;

/** @type {(node: HTMLElement, text: string | null) => void} */
function setText(node, text) {
  if (node.textContent !== plain(text ?? '') && !hasSelection(node)) node.textContent = plain(text ?? '');
}

/** @type {(path: string, agent: Agent) => Promise<any>} It throws with the server's own words. */
async function load(path, agent) {
  const response = await ask(`/api/agents/${path}agent=${encodeURIComponent(agent.id)}`, AbortSignal.timeout(PATIENCE_MS)).catch(() => null);
  if (!response?.ok) throw new Error((await response?.text())?.trim() || "mow's server does not answer");
  return response.json();
}

/** Runs `work` when asked, one run at a time. What is asked for during a run leads to one more, and so does a failure. */
class Loader {
  isRunning = false;
  isWanted = false;

  /** @param {() => Promise<boolean>} work It says whether it has succeeded. */
  constructor(work) {
    this.work = work;
  }

  async start() {
    this.isWanted = true;
    if (this.isRunning) return;
    this.isRunning = true;
    while (this.isWanted) {
      this.isWanted = false;
      const hasWorked = await this.work();
      this.isWanted ||= !hasWorked;
      await new Promise((done) => setTimeout(done, hasWorked ? LOAD_GAP_MS : RETRY_MS));
    }
    this.isRunning = false;
  }
}

export class Row {
  texts = Object.fromEntries(['mark', 'state', 'label', 'flag', 'over', 'where', 'detail', 'task', 'age'].map((name) => [name, html('span', { class: name })]));
  more = html('div', { class: 'more' });
  details = /** @type {HTMLDetailsElement} */ (html('details', {}, html('summary', {},
    html('span', { class: 'badge' }, this.texts.mark, this.texts.state),
    html('span', { class: 'who' }, this.texts.label, ' ', this.texts.over, this.texts.flag, this.texts.where),
    html('span', { class: 'what' }, this.texts.detail, this.texts.task),
    this.texts.age), this.more));
  node = html('li', {}, this.details);
  shown = '';
  /** @type {string | undefined} The key of the request that its line shows. */
  requestInLine;
  /** @type {string[]} The values that each part of `more` was built from. */
  built = [];
  /** @type {Parameters<typeof partsOf>[1]} */
  found = { details: null, trouble: '', log: 'Loading…' };
  /** When its agent was last on the board. */
  listed = 0;
  loaders = [new Loader(() => this.loadDetails()), new Loader(() => this.loadLog())];
  counter = new Loader(() => this.loadCounts());

  /**
   * @param {Agent} agent
   * @param {{ nameOf: (id: string) => string, inPlace: (change: () => void) => void }} list
   */
  constructor(agent, list) {
    this.agent = agent;
    this.list = list;
    this.texts.mark.setAttribute('aria-hidden', 'true');
    this.details.addEventListener('toggle', () => {
      this.refresh();
      // Opening an agent reads its turn. If that fails, the row goes on saying that it is unread.
      if (this.isOpen && this.agent.unread) post(`/api/agents/read?agent=${encodeURIComponent(this.agent.id)}`, AbortSignal.timeout(PATIENCE_MS)).catch(() => {});
    });
  }

  /** Whether the person is reading it, so that it must keep its place. */
  get isHeld() {
    return this.details.open || hasSelection(this.node) || (this.node.contains(document.activeElement) && this.node.querySelector(':focus-visible') !== null);
  }

  get isOpen() {
    return this.details.open && this.node.isConnected;
  }

  /** @param {Agent} agent */
  show(agent) {
    this.listed = Date.now();
    const shown = JSON.stringify(agent);
    if (shown === this.shown) return;
    this.agent = agent;
    this.shown = shown;
    this.refresh();
  }

  refresh() {
    this.draw();
    if (this.isOpen) this.loaders.forEach((loader) => loader.start());
  }

  draw() {
    const { agent, texts } = this;
    const { state, stale, words, wakes_at: wakesAt } = agent;
    Object.assign(this.node.dataset, { state, needy: words.needs_person, stale });
    setText(texts.mark, `${words.mark} `);
    setText(texts.state, words.state);
    setText(texts.label, words.label);
    setText(texts.flag, words.flags);
    setText(texts.where, words.place);
    setText(texts.detail, wakesAt ? `${words.line} (wakes at ${clock(wakesAt)})` : words.line);
    setText(texts.task, words.task);
    if (this.isOpen) this.drawParts();
    this.markRequestsThatAreOver();
  }

  /** A selection keeps a request's text on the page after its answer. It must not pass for the next request. */
  markRequestsThatAreOver() {
    const open = requestKeys(this.agent);
    if (!hasSelection(this.texts.detail)) [this.requestInLine] = open;
    /** @type {(mark: Element | null, key: string | null | undefined, words: string) => void} */
    const markIfOver = (mark, key, words) => {
      const text = key && !open.includes(key) ? words : '';
      if (mark && mark.textContent !== text) mark.textContent = text;
    };
    markIfOver(this.texts.over, this.requestInLine, 'this request is over');
    for (const heading of this.more.querySelectorAll('[data-request]')) {
      markIfOver(heading.querySelector('.over'), heading.getAttribute('data-request'), 'This request is over. ');
    }
  }

  /** The part with a selection stays as it is, and so do those above it, which could move it. */
  drawParts() {
    const parts = partsOf(this.agent, this.found, this.list.nameOf);
    while (this.more.children.length < parts.length) this.more.append(html('section', {}));
    const sections = [...this.more.children];
    const lastFrozen = sections.map(hasSelection).lastIndexOf(true);
    let isOutdated = false;
    for (const [index, { values, build }] of parts.entries()) {
      const text = JSON.stringify(values);
      if (text === this.built[index]) continue;
      isOutdated ||= index <= lastFrozen;
      if (index <= lastFrozen) continue;
      this.built[index] = text;
      sections[index].replaceChildren(...build());
    }
    this.more.toggleAttribute('data-outdated', isOutdated);
  }

  /** @param {number} now The server's time. */
  showAge(now) {
    setText(this.texts.age, duration(now - Date.parse(this.agent.since)));
  }

  /** @param {Partial<Parameters<typeof partsOf>[1]>} found */
  take(found) {
    Object.assign(this.found, found);
    this.list.inPlace(() => this.draw());
  }

  async loadDetails() {
    if (!this.isOpen) return true;
    try {
      /** @type {import('./api.js').AgentDetails} */
      const details = await load('show?git=no&', this.agent);
      // Another machine has counted the lines already.
      if (this.agent.machine === null && details.files.length > 0) {
        details.lines = this.found.details?.lines ?? [];
        this.counter.start();
      }
      this.take({ details, trouble: '' });
      return true;
    } catch (error) {
      this.take({ trouble: `Only its line is known now: ${/** @type {Error} */ (error).message}` });
      return false;
    }
  }

  async loadCounts() {
    const counted = this.isOpen && (await load('show?', this.agent).catch(() => null));
    if (counted && this.found.details) this.take({ details: { ...this.found.details, lines: counted.lines } });
    return true;
  }

  async loadLog() {
    if (!this.isOpen) return true;
    const log = await load('log?', this.agent).then(({ entries }) => entries, (error) => `Its log cannot be read now: ${error.message}`);
    this.take({ log });
    return typeof log !== 'string';
  }
}
