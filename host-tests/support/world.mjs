// A temporary HOME with its own tmux server, scripted model and `mow`, in which real hosts run.

import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { startModel } from './model.mjs';
import { Recording } from './record.mjs';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
export const MORE_HOSTS = path.join(CHECKOUT, 'host-tests/more/node_modules/.bin');
export const MOW = path.resolve(CHECKOUT, process.env.MOW || 'target/dist/mow');

/** It only keeps a failure from hanging. */
const DEADLINE_MS = Number(process.env.DEADLINE_MS || 90_000);
/** Longer than any alert is held back. */
export const SETTLE_MS = 1200;
const REPEAT_MS = 100;

/**
 * Tries `check` until it throws no more, and gives its result.
 * @template T
 * @param {() => T | Promise<T>} check
 * @returns {Promise<T>}
 */
export async function eventually(check) {
  for (const started = Date.now(); ; await sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() - started > DEADLINE_MS) throw error;
    }
  }
}

export class World {
  home = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'mow-')));
  /** @type {Record<string, string>} */
  env = {
    HOME: this.home,
    TMPDIR: this.home,
    MOW_SYSTEM_ROOT: this.home,
    LANG: 'C.UTF-8',
    SHELL: '/bin/bash',
    PATH: [this.path('bin'), path.join(CHECKOUT, 'host-tests/node_modules/.bin'), MORE_HOSTS, '/usr/bin', '/bin'].join(':'),
  };
  /** @type {(() => unknown)[]} */
  endings = [];
  /** @type {Recording | undefined} */
  recording;

  /** @param {Awaited<ReturnType<typeof startModel>>} model */
  constructor(model) {
    this.model = model;
    fs.mkdirSync(this.path('bin'));
    fs.symlinkSync(MOW, this.path('bin/mow'));
    this.tmux('new-session', '-d', '-x', '120', '-y', '40', 'sleep infinity', ';', 'set', '-g', 'remain-on-exit', 'on');
  }

  static async start() {
    if (Object.keys(networkInterfaces()).join() !== 'lo') throw new Error('Run this through scripts/test-hosts, which shuts out the network');
    return new World(await startModel());
  }

  /**
   * With RECORD set, records what happens from now on. It is saved under this title when the world ends, if the test has passed.
   * @param {string} title
   * @param {() => boolean} hasPassed
   */
  record(title, hasPassed = () => true) {
    if (!process.env.RECORD) return;
    // A replay has no screens, so a test that can be replayed goes by the hooks alone.
    this.env.MOW_DISCOVER = '0';
    const recording = (this.recording = new Recording(this, MOW));
    this.endings.unshift(() => {
      recording.stop();
      if (hasPassed()) recording.save(CHECKOUT, title);
    });
  }

  /** @param {string} name Under HOME. */
  path(name) {
    return path.join(this.home, name);
  }

  /**
   * @param {string} name
   * @param {string | object} content
   */
  write(name, content) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), typeof content === 'string' ? content : JSON.stringify(content));
  }

  /** @param {string} name */
  read(name) {
    return fs.existsSync(this.path(name)) ? fs.readFileSync(this.path(name), 'utf8') : '';
  }

  /** @param {string} name */
  lines(name) {
    return this.read(name).split('\n').slice(0, -1);
  }

  /** @param {string[]} command */
  run(...[program, ...rest]) {
    return execFileSync(program, rest, { env: this.env, cwd: this.home, encoding: 'utf8', stdio: 'pipe' });
  }

  /**
   * Starts a program that runs until the world ends.
   * @param {string[]} command
   */
  spawn(...[program, ...rest]) {
    const child = spawn(program, rest, { env: this.env, cwd: this.home, stdio: ['ignore', 'pipe', 'ignore'] });
    this.endings.push(() => child.kill());
    return child;
  }

  /** @param {string[]} rest */
  tmux(...rest) {
    return this.run('tmux', '-u', '-f', '/dev/null', '-S', this.path('tmux'), ...rest);
  }

  /** Attaches a client that tells of its focus. The person's terminal is a pane of a second tmux, and the result types into it. */
  async attach() {
    /** @param {string[]} words */
    const outer = (...words) => this.run('tmux', '-f', '/dev/null', '-S', this.path('outer'), ...words);
    this.tmux('set', '-g', 'focus-events', 'on', ';', 'set', '-as', 'terminal-features', '*:focus');
    outer('new-session', '-d', '-x', '120', '-y', '41', `TMUX= tmux -u -S ${this.path('tmux')} attach`);
    this.endings.push(() => outer('kill-server'));
    await eventually(() => {
      if (!this.tmux('list-clients', '-F', '#{client_flags}').includes('focused')) throw new Error('No client has the focus');
    });
    return (/** @type {string} */ keys) => outer('send-keys', '-l', keys);
  }

  /** @returns {any[]} */
  agents() {
    return JSON.parse(this.run(MOW, 'agents', '--json')).agents;
  }

  /** @returns {string[]} The ids of mow's own problems. */
  problems() {
    return JSON.parse(this.run(MOW, 'agents', '--json')).problems.map((/** @type {{ id: string }} */ problem) => problem.id);
  }

  /** @returns {any[]} */
  ended() {
    return JSON.parse(this.run(MOW, 'agents', 'ended', '--json')).agents;
  }

  /** What all panes show. */
  screens() {
    const panes = this.tmux('list-panes', '-a', '-F', '#{pane_id}').trim().split('\n');
    return panes.map((pane) => this.tmux('capture-pane', '-p', '-t', pane).trimEnd()).join('\n');
  }

  /** Why each row is as it is, for the message of a failure. */
  explanations() {
    try {
      return this.agents().map(({ id }) => this.run(MOW, 'agents', 'explain', id)).join('');
    } catch {
      return 'This mow could not explain its rows.';
    }
  }

  /** Starts `mow watch --all` with no terminal, and gives a function that takes its alerts so far, as `NAME STATE DETAIL`. */
  watch() {
    // Codex asks for a review of its hooks at each test's start, and whether that is seen before its answer is a matter of timing.
    const choice = 'case "$MOW_AGENT_NAME $MOW_AGENT_DETAIL" in "marker "*) file=markers ;; *"Hooks need review") file=reviews ;; *) file=alerts ;; esac';
    this.spawn(MOW, 'watch', '--all', '--exec', `${choice}; echo "$MOW_AGENT_NAME $MOW_AGENT_STATE $MOW_AGENT_DETAIL" >> $file`).stdout.resume();
    let taken = 0;
    /** @param {number} count How many new ones to wait for. */
    return async (count) => {
      await eventually(() => {
        const lines = this.lines('alerts');
        if (lines.length < taken + count) throw new Error(`Too few alerts: ${JSON.stringify(lines.slice(taken))}`);
      });
      // A doubled alert comes a moment after the first.
      await sleep(REPEAT_MS);
      const all = this.lines('alerts');
      const fresh = all.slice(taken);
      taken = all.length;
      return fresh;
    };
  }

  /** Raises a marker alert and waits for it, so that every alert which was due before it has arrived too. A recording must not hold one. */
  async passMarker() {
    if (this.recording) return;
    const before = this.lines('markers').length;
    this.run(MOW, 'agents', 'report', '--id', 'marker', '--state', 'waiting');
    await eventually(() => {
      if (this.lines('markers').length === before) throw new Error('The marker alert has not arrived');
    });
    this.run(MOW, 'agents', 'report', '--id', 'marker', '--state', 'gone');
  }

  /** @returns {{ event: string, name: string, detail: string }[]} What `mow log` has of the hosts, without the markers. */
  log() {
    return JSON.parse(this.run(MOW, 'log', '--json')).entries.filter((/** @type {{ name: string }} */ entry) => entry.name !== 'marker');
  }

  /**
   * Starts a world that ends with a test, and a watcher in it.
   * @param {import('node:test').TestContext} t
   * @param {Record<string, string>} variables
   */
  static async watched(t, variables = {}) {
    const world = await World.start();
    Object.assign(world.env, variables);
    t.after(() => world.end());
    const alerts = world.watch();
    /**
     * Checks that exactly these alerts have come since the last check. A further one would be out of its hold by then.
     * @param {(string | RegExp)[]} wanted
     */
    const told = async (...wanted) => {
      const found = await alerts(wanted.length).catch((error) => {
        throw new Error(`${error.message}, not ${JSON.stringify(wanted.map(String))}\n${world.explanations()}${world.screens()}`);
      });
      await sleep(SETTLE_MS);
      await world.passMarker();
      found.push(...(await alerts(0)));
      const isWanted = found.length === wanted.length && wanted.every((it, index) => (typeof it === 'string' ? it === found[index] : it.test(found[index])));
      if (!isWanted) throw new Error(`The alerts were ${JSON.stringify(found)}, not ${JSON.stringify(wanted.map(String))}\n${world.explanations()}`);
      world.recording?.noteBoard();
    };
    return { world, told };
  }

  /**
   * The same, for a test that can be replayed: its hosts share this PID namespace, and run the `mow` on their PATH.
   * @param {import('node:test').TestContext & { passed?: boolean }} t
   */
  static async recorded(t) {
    const started = await World.watched(t, { MOW_DISCOVER: '0' });
    started.world.record(t.name, () => t.passed !== false);
    return started;
  }

  async end() {
    this.endings.forEach((end) => end());
    this.tmux('kill-server');
    this.model.stop();
    // A host's daemon may write on; it ends with the namespace.
    await fs.promises.rm(this.home, { recursive: true, maxRetries: 3 }).catch(() => {});
  }
}
