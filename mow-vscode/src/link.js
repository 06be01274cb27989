// Keeps `mow editor` running, and passes its lines on.

const { createInterface } = require('node:readline');
const { startEditorCommand } = require('./program.js');

/** The pauses before each further start. The last is repeated. */
const PAUSES_MS = [500, 1000, 3000, 10_000];
/** mow ends with this code when it does not know a command. */
const USAGE = 2;

/**
 * @typedef {object} Listener
 * @property {() => void} started
 * @property {(line: import('./api.js').Line) => void} heard
 * @property {(advice: string, isLasting: boolean) => void} lost
 */

exports.Link = class Link {
  /** @type {import('node:child_process').ChildProcessWithoutNullStreams | undefined} */
  child;
  /** @type {NodeJS.Timeout | undefined} */
  timer;
  failures = 0;

  /** @param {Listener} listener */
  constructor(listener) {
    this.listener = listener;
  }

  start() {
    this.dispose();
    try {
      this.follow((this.child = startEditorCommand()));
    } catch (error) {
      this.retry(/** @type {Error} */ (error).message, true);
    }
  }

  /** @param {import('node:child_process').ChildProcessWithoutNullStreams} child */
  follow(child) {
    let complaint = '';
    child.on('error', (error) => (complaint = error.message));
    child.stderr.on('data', (text) => (complaint = String(text)));
    // Its end is noticed below.
    child.stdin.on('error', () => {});
    createInterface(child.stdout).on('line', (text) => {
      // The last line of a process that was killed may be cut.
      if (child !== this.child || !text.endsWith('}')) return;
      this.failures = 0;
      this.listener.heard(JSON.parse(text));
    });
    child.on('close', (code) => {
      if (child !== this.child) return;
      if (code === USAGE) this.retry('This mow is too old for the extension. Update it.', true);
      else this.retry(`mow has stopped, and is being started again. ${complaint}`.trim(), this.failures >= PAUSES_MS.length);
    });
    this.listener.started();
  }

  /** @type {(advice: string, isLasting: boolean) => void} */
  retry(advice, isLasting) {
    this.child = undefined;
    this.timer = setTimeout(() => this.start(), PAUSES_MS[Math.min(this.failures++, PAUSES_MS.length - 1)]);
    this.listener.lost(advice, isLasting);
  }

  /** @param {object} line */
  send(line) {
    this.child?.stdin.write(`${JSON.stringify(line)}\n`);
  }

  dispose() {
    clearTimeout(this.timer);
    this.child?.stdin.end();
    this.child = undefined;
  }
};
