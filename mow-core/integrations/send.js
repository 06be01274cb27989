// Written by `mow setup`, which also replaces and removes it. It forwards events to `mow hook`, and decides nothing.
// Revision 6.

/** A host that was started from a desktop has a short PATH. `mow setup` fills in where else to look, with `$HOME`. */
const FOLDERS = '';
/** `mow setup` fills in the host too, since a fork takes the same plugin. */
const HOST = '';

/** A `mow` that is slower than this is ended. */
const PATIENCE_MS = 5000;
/** While it is slow, events past this many are dropped. */
const MOST_QUEUED = 200;
/** How long the host's exit may be held up for the last events. */
const FLUSH_MS = 500;

/** Sends payloads to `mow hook` one at a time, in order. Nothing waits for it, and nothing throws. */
export function sender() {
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  let queued = 0;
  const path = [process.env.PATH, FOLDERS.replaceAll('$HOME', () => process.env.HOME ?? '')].filter(Boolean).join(':');
  /** @type {(payload: object) => Promise<void>} */
  const run = async (payload) => {
    const { spawn } = await import('node:child_process');
    const text = JSON.stringify({ ...payload, pid: process.pid });
    const child = spawn('mow', ['hook', '--host', HOST], { env: { ...process.env, PATH: path }, stdio: ['pipe', 'ignore', 'ignore'] });
    const timer = setTimeout(() => child.kill('SIGKILL'), PATIENCE_MS).unref();
    child.unref();
    child.stdin.on('error', () => {}).end(text);
    await new Promise((done) => child.on('error', done).on('exit', done));
    clearTimeout(timer);
  };
  return {
    /** @param {object} payload */
    send(payload) {
      if (queued >= MOST_QUEUED) return;
      queued += 1;
      queue = queue.then(() => run(payload)).catch(() => {}).then(() => (queued -= 1));
    },
    flush: () => new Promise((done) => {
      const timer = setTimeout(done, FLUSH_MS);
      queue.then(() => done(clearTimeout(timer)));
    }),
  };
}
