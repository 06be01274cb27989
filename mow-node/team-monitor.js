'use strict';

const { native } = require('./binding.js');
const { refuse, text, number, optionalNumber, json } = require('./convert.js');

const TICK_MS = 1000;

/**
 * @typedef {object} TeamItem
 * @property {string} key Usually `team/member`.
 * @property {string} [label]
 * @property {readonly string[]} [partners] Full keys or member parts; by default all the others.
 */

/**
 * @typedef {object} MemberSnapshot
 * @property {string} key
 * @property {string} label
 * @property {'pending' | 'running' | 'completed' | 'failed'} status
 * @property {'queued' | 'initial' | 'communication' | 'judge' | 'finished'} phase
 * @property {number | null} round
 * @property {string[]} partners
 * @property {string | null} summary
 * @property {string | null} claim
 * @property {string | null} evidence
 * @property {string | null} counter_evidence
 * @property {number | null} confidence
 * @property {string | null} discussion
 * @property {string | null} consensus
 * @property {{ partner: string, stance: 'agree' | 'disagree' | 'partial' | 'neutral' }[]} references
 * @property {string | null} result
 * @property {string | null} next_step
 * @property {string | null} error
 */

/**
 * A team's live discussion: the controller of pi's `agent-teams` extension, and a component of `@mariozechner/pi-tui`.
 * A call with an unknown key, or after `close`, does nothing.
 */
class TeamMonitor {
  #team;
  /** @type {Set<() => void>} */
  #listeners = new Set();
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #ticker;
  /** @type {() => void} */
  #resolve = () => {};
  /** @type {Promise<void>} */
  #closed;
  /**
   * The first half of an emoji at which a string was cut, by stream and key. UTF-8 cannot carry it alone.
   * @type {Map<string, string>}
   */
  #halves = new Map();

  /** @param {{ title?: string, items: readonly TeamItem[] }} options */
  constructor(options) {
    this.#team = new native.NativeTeam(json(options, 'options'));
    this.#closed = new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  /** @param {string} key */
  markStarted(key) {
    this.#statusChanged(this.#team.started(text(key, 'key')));
  }

  /**
   * @param {string} key
   * @param {MemberSnapshot['phase']} phase
   * @param {number} [round] A new round starts a new discussion.
   */
  markPhase(key, phase, round) {
    this.#statusChanged(this.#team.phase(text(key, 'key'), text(phase, 'phase'), optionalNumber(round, 'round')));
  }

  /**
   * @param {string} key
   * @param {string} event
   */
  appendEvent(key, event) {
    this.#changed(this.#team.event(text(key, 'key'), text(event, 'text')));
  }

  /** @param {string} event */
  appendBroadcastEvent(event) {
    this.#changed(this.#team.event(undefined, text(event, 'text')));
  }

  /**
   * @param {string} key
   * @param {'stdout' | 'stderr'} stream
   * @param {string | Uint8Array} chunk It may be cut anywhere, even inside a character.
   */
  appendChunk(key, stream, chunk) {
    text(key, 'key');
    const stderr = stream === 'stderr';
    if (!stderr && stream !== 'stdout') refuse('stream', "'stdout' or 'stderr'");
    if (typeof chunk === 'string') this.#changed(this.#team.text(key, stderr, this.#wholeCharacters(key, stream, chunk)));
    else if (chunk instanceof Uint8Array) this.#changed(chunk.length > 0 && this.#team.bytes(key, stderr, chunk));
    else refuse('chunk', 'a string or a Buffer');
  }

  /**
   * @param {string} key
   * @param {string} discussion It may repeat what has streamed; nothing shows twice.
   */
  appendDiscussion(key, discussion) {
    this.#changed(this.#team.discussion(text(key, 'key'), text(discussion, 'text')));
  }

  /**
   * Ends a round. The member may start again.
   * @param {string} key
   * @param {'completed' | 'failed'} status
   * @param {string} [summary]
   * @param {string} [error]
   */
  markFinished(key, status, summary, error) {
    const [said, cause] = [text(summary ?? '', 'summary'), text(error ?? '', 'error')];
    this.#statusChanged(this.#team.finished(text(key, 'key'), text(status, 'status'), said, cause));
  }

  /**
   * Says in the header whether the team waits for room to run.
   * @param {{ isWaiting: boolean, waitedMs?: number, queuePosition?: number, queuedAhead?: number }} status
   */
  updateQueueStatus(status) {
    this.#changed(this.#team.queue(json(status, 'status')));
  }

  close() {
    this.#resolve();
    this.#statusChanged(this.#team.close());
  }

  /** @returns {Promise<void>} resolved by `close`, or by the key that closes the view */
  wait() {
    return this.#closed;
  }

  /** @returns {{ title: string, round: number | null, members: MemberSnapshot[], judge: { verdict: string, confidence: number | null, reason: string } | null }} */
  snapshot() {
    return JSON.parse(this.#team.snapshot());
  }

  /**
   * @param {number} width
   * @param {number} [height] With none, every member shows.
   * @returns {string[]} lines no wider than `width`, also by pi-tui's `visibleWidth`
   */
  render(width, height) {
    return this.#team.render(number(width, 'width'), optionalNumber(height, 'height'));
  }

  /** @param {string | Uint8Array} data raw key bytes, in the legacy encoding or the Kitty protocol */
  handleInput(data) {
    const staysOpen = this.#team.input(data instanceof Uint8Array ? Buffer.from(data).toString() : text(data, 'data'));
    if (staysOpen === false) this.close();
    else this.#changed(staysOpen === true);
  }

  /** Part of pi-tui's component interface. No frame is cached, so there is nothing to drop. */
  invalidate() {}

  /**
   * @param {() => void} callback called after each change, and once a second while a member runs
   * @returns {() => void} a function that stops those calls
   */
  onChange(callback) {
    if (typeof callback !== 'function') refuse('callback', 'a function');
    this.#listeners.add(callback);
    this.#updateTicker();
    return () => {
      this.#listeners.delete(callback);
      this.#updateTicker();
    };
  }

  /** @param {boolean} counted */
  #changed(counted) {
    if (counted) for (const listener of this.#listeners) listener();
  }

  /** @param {boolean} counted */
  #statusChanged(counted) {
    this.#updateTicker();
    this.#changed(counted);
  }

  #updateTicker() {
    if (this.#listeners.size > 0 && this.#team.isRunning()) {
      this.#ticker ??= setInterval(() => this.#changed(true), TICK_MS).unref();
    } else {
      clearInterval(this.#ticker);
      this.#ticker = undefined;
    }
  }

  /**
   * @param {string} key
   * @param {string} stream
   * @param {string} chunk
   * @returns {string}
   */
  #wholeCharacters(key, stream, chunk) {
    let whole = chunk;
    if (this.#halves.size > 0) {
      whole = (this.#halves.get(stream + key) ?? '') + chunk;
      this.#halves.delete(stream + key);
    }
    if ((whole.charCodeAt(whole.length - 1) & 0xfc00) !== 0xd800) return whole;
    this.#halves.set(stream + key, whole.slice(-1));
    return whole.slice(0, -1);
  }
}

exports.TeamMonitor = TeamMonitor;
