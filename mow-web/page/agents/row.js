// One agent's row. Only what has changed is built again, and nothing in which the person has selected text.

import { ACTIONS, Buttons } from './actions.js';
import { partsOf, requestKeys } from './details.js';
import { html } from './dom.js';
import { Loader, load } from './loader.js';
import { isHovered } from './pointer.js';
import { clock, duration, plain } from './words.js';

/** @typedef {import('./api.js').Agent} Agent */

/** A section that reaches this far into the view from above is being read. */
const READING_PIXELS = 80;

/** @type {Range | null} */
let selected = null;

/** Call this before rows are changed. Each look at the selection lays the page out, which is too slow to do for every row. */
export function noteSelection() {
  const selection = getSelection();
  selected = selection && !selection.isCollapsed ? selection.getRangeAt(0) : null;
}

/** @type {(node: Node) => boolean} */
const hasSelection = (node) => selected?.intersectsNode(node) ?? false;

/** @type {(section: Element) => boolean} Whether the person has scrolled into it. */
function isBeingRead(section) {
  const { top, bottom } = section.getBoundingClientRect();
  return top < 0 && bottom > READING_PIXELS;
}

/** @type {(node: HTMLElement, text: string | null) => void} */
function setText(node, text) {
  if (node.textContent !== plain(text ?? '') && !hasSelection(node)) node.textContent = plain(text ?? '');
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
  isListed = true;
  hasEnded = false;
  /** @type {Buttons | undefined} They are made when the row is first opened. */
  buttons;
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
      if (this.isOpen && this.isListed && this.agent.unread) ACTIONS.u.run(this.agent);
    });
  }

  /** Puts the cursor on it, and brings it into view. */
  focus() {
    this.node.querySelector('summary')?.focus({ preventScroll: true });
    const { top } = this.node.getBoundingClientRect();
    if (top < 0 || top > innerHeight - READING_PIXELS) this.node.scrollIntoView({ block: top < 0 || this.isOpen ? 'start' : 'center' });
  }

  close() {
    this.details.open = false;
    this.focus();
  }

  /** @type {(isOver: boolean) => void} Its agent is off the board. One that is over is not coming back under a new id. */
  leave(isOver) {
    [this.isListed, this.hasEnded, this.shown] = [false, isOver, ''];
    this.draw();
  }

  /** The long texts that are in view, the most likely to be read first. Each should stay where it is on the screen. */
  get sectionsInView() {
    if (!this.details.open || hasSelection(this.node)) return [];
    const isScrolledInto = this.node.getBoundingClientRect().top < 0;
    return [...this.more.children].filter((section) => {
      const { top, bottom, height } = section.getBoundingClientRect();
      return height > 0 && bottom > READING_PIXELS && top < innerHeight && (isScrolledInto || section.querySelector('[data-reply]'));
    });
  }

  /** Whether the person is reading it or pointing at it, so that it must keep its place. */
  get isHeld() {
    return this.details.open || isHovered(this.node) || hasSelection(this.node) || (this.node.contains(document.activeElement) && this.node.querySelector(':focus-visible') !== null);
  }

  get wantsNews() {
    return this.isOpen && this.isListed;
  }

  get isOpen() {
    return this.details.open && this.node.isConnected;
  }

  /** @param {Agent} agent */
  show(agent) {
    [this.listed, this.isListed, this.hasEnded] = [Date.now(), true, false];
    const shown = JSON.stringify(agent);
    if (shown === this.shown) return;
    this.agent = agent;
    this.shown = shown;
    this.refresh();
  }

  refresh() {
    this.draw();
    if (this.wantsNews) this.loaders.forEach((loader) => loader.start());
  }

  draw() {
    const { agent, texts } = this;
    const { state, stale, words, wakes_at: wakesAt } = agent;
    Object.assign(this.node.dataset, this.hasEnded ? { state: 'ended', needy: false, stale: true } : { state, needy: words.needs_person, stale });
    setText(texts.mark, this.hasEnded ? '' : `${words.mark} `);
    setText(texts.state, this.hasEnded ? 'ended' : words.state);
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
    const open = this.hasEnded ? [] : requestKeys(this.agent);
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

  /** The part that is being read stays as it is. So does the part with a selection, and those above that, which could move it. */
  drawParts() {
    if (!this.buttons) this.more.before((this.buttons = new Buttons(() => this.agent)).node);
    this.buttons.show(this.agent, this.hasEnded);
    const parts = partsOf(this.agent, this.found, this.list.nameOf);
    while (this.more.children.length < parts.length) this.more.append(html('section', {}));
    const sections = [...this.more.children];
    const lastFrozen = sections.map(hasSelection).lastIndexOf(true);
    const read = sections.findIndex(isBeingRead);
    let isOutdated = false;
    for (const [index, { values, build }] of parts.entries()) {
      const text = JSON.stringify(values);
      if (text === this.built[index]) continue;
      const isFrozen = index <= lastFrozen || index === read;
      isOutdated ||= isFrozen;
      if (isFrozen) continue;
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
    if (!this.wantsNews) return true;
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
    if (!this.wantsNews) return true;
    const log = await load('log?', this.agent).then(({ entries }) => entries, (error) => `Its log cannot be read now: ${error.message}`);
    this.take({ log });
    return typeof log !== 'string';
  }
}
