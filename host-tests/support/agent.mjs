// One real host in a tmux pane, worked as a person would, and its row on the board.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import { HOSTS } from './hosts.mjs';
import { eventually } from './world.mjs';

/** @typedef {{ state: string, reason?: string, detail?: string | RegExp, requests?: string[] }} Expected */

export class Agent {
  pane = '';
  gates = 0;
  hasBeenOpened = false;
  /** Several agents share its repository. */
  isKnownByPane = false;
  /** Its row is that of its session, and not the one that its process has before that. */
  isHooked = false;

  /**
   * Makes its repository and its settings.
   * @param {import('./world.mjs').World} world
   * @param {string} host
   * @param {string} name Of its repository.
   */
  constructor(world, host, name) {
    this.world = world;
    this.name = name;
    this.launchName = host;
    this.launch = HOSTS[host](world.model.url, world.path(name));
    this.host = this.launch.host ?? host;
    world.write(`${name}/hold.sh`, 'until [ -e "$1" ]; do sleep 0.05; done\n');
    world.run('git', 'init', '-q', '-b', 'main', name);
    for (const [file, content] of Object.entries(this.launch.files)) world.write(file, content);
    for (const command of this.launch.before ?? []) world.run(...command);
  }

  /** @param {string[]} flags */
  hook(...flags) {
    this.world.run('mow', 'setup', '--write', '--user', '--host', this.host, ...flags);
    this.isHooked = true;
    return this;
  }

  /** @param {string[]} flags */
  async open(...flags) {
    this.start('env', ...this.launch.command, ...flags);
    await this.shows(this.launch.ready);
    if (this.launch.notice && !this.hasBeenOpened) await this.answer(this.launch.notice, 'Escape');
    // A later client of Cline draws its prompt before it takes keys.
    if (this.host === 'cline') await this.pressUntil('~', () => assert.match(this.screen(), /❯ ~/)).then(() => this.press('C-u'));
    this.hasBeenOpened = true;
    return this;
  }

  /**
   * Runs a command in a new pane, which becomes its own.
   * @param {string[]} command
   */
  start(...command) {
    const env = Object.entries(this.launch.env).flatMap((pair) => ['-e', pair.join('=')]);
    this.pane = this.world.tmux('new-window', '-d', '-P', '-F', '#{pane_id}', '-c', this.world.path(this.name), ...env, ...command).trim();
  }

  /**
   * Runs a `resume` command of mow's from another folder, with the options that the tests' copy of the host needs.
   * @param {string} command
   */
  resume(command) {
    const options = / attach /.test(command) ? [] : this.launch.command.slice(1);
    this.start('sh', '-c', `cd / && ${command} ${options.join(' ')}`);
  }

  /** Closes its terminal. */
  close() {
    this.world.tmux('kill-pane', '-t', this.pane);
  }

  /** A second client of the same host, in the same repository and with the same settings. */
  neighbour() {
    this.isKnownByPane = true;
    return /** @type {Agent} */ (Object.assign(Object.create(Agent.prototype), this, { launch: structuredClone(this.launch), gates: 100 }));
  }

  /**
   * Runs a command with the host's variables and no terminal, as a script would, and gives its exit code.
   * @param {string[]} command
   */
  async script(...command) {
    const env = Object.entries(this.launch.env).map((pair) => pair.join('='));
    const child = this.world.spawn('env', '-C', this.world.path(this.name), ...env, ...command);
    child.stdout.resume();
    return (await once(child, 'exit'))[0];
  }

  screen() {
    return this.world.tmux('capture-pane', '-p', '-t', this.pane);
  }

  /** @param {RegExp} wanted */
  shows(wanted) {
    return eventually(() => assert.match(this.screen(), wanted));
  }

  /**
   * Presses a key until `check` passes, since hosts ignore keys just after a dialog opens.
   * @param {string} key
   * @param {() => void} check
   */
  pressUntil(key, check) {
    let pressed = 0;
    return eventually(() => {
      if (Date.now() - pressed > 3000) {
        pressed = Date.now();
        this.press(key);
      }
      check();
    });
  }

  /**
   * Waits for a dialog, and presses a key that ends it.
   * @param {RegExp} asked
   * @param {string} key
   */
  async answer(asked, key) {
    await this.shows(asked);
    await this.pressUntil(key, () => assert.doesNotMatch(this.screen(), asked));
    // Kilo CLI has a No confirmed.
    if (this.host === 'kilo' && key === 'Escape' && /Reject permission/.test(this.screen())) await this.answer(/Reject permission/, 'Enter');
  }

  /** @param {string[]} keys */
  press(...keys) {
    // In a dialog of Grok Build, Enter allows everything for good. A person who means Yes presses its number.
    const once = this.host === 'grok' && keys[0] === 'Enter' && /(\d) \(.\) Yes(?:, proceed|, send once|\s*$)/m.exec(this.screen());
    if (once) keys = [once[1]];
    if (keys[0] === 'Enter' && this.host === 'cline' && /\[y\] Approve/.test(this.screen())) keys = ['y'];
    this.world.tmux('send-keys', '-t', this.pane, ...keys);
  }

  /**
   * Types a line. Enter follows once the host has drawn it and stopped drawing, since it takes a quick one for part of a paste.
   * @param {string} text
   * @param {string} key The key that sends it.
   */
  async type(text, key = 'Enter') {
    this.press('-l', text);
    let drawn = 0;
    await eventually(() => {
      assert.ok(this.screen().includes(text), this.screen());
      drawn ||= Date.now();
      assert.ok(Date.now() - drawn > 500);
    });
    const { home } = this.launch;
    if (home?.test(this.screen())) await this.pressUntil(key, () => assert.doesNotMatch(this.screen(), home));
    else this.press(key);
  }

  /** @param {import('./model.mjs').Step[]} steps The model's replies. */
  ask(...steps) {
    return this.type(this.world.model.task(...steps));
  }

  /** A command that runs until it is let go. */
  held() {
    const gate = `gate-${++this.gates}`;
    return { command: `sh hold.sh ${gate}`, release: () => fs.writeFileSync(this.world.path(`${this.name}/${gate}`), '') };
  }

  row() {
    const rows = this.world.agents().filter((row) => !this.isHooked || !row.id.includes(':@'));
    return rows.find((row) => row.host === this.host && row.project === this.name && (!this.isKnownByPane || row.pane === this.pane));
  }

  /**
   * Waits until the board says this of it.
   * @param {Expected} expected
   */
  async is(expected) {
    const { state, reason, detail, requests = state === 'waiting' ? undefined : [] } = expected;
    const row = await eventually(() => {
      const row = this.row();
      const why = `${JSON.stringify(row)} is not ${state}, ${detail ?? requests}\n${row?.state === state ? '' : this.world.screens()}`;
      assert.equal(row?.state ?? 'gone', state, why);
      if (reason) assert.equal(row.reason, reason, why);
      if (detail) assert.ok(typeof detail === 'string' ? row.detail === detail : detail.test(row.detail), why);
      if (row && requests) assert.deepEqual(row.requests.map((/** @type {any} */ open) => `${open.kind} ${open.detail}`).sort(), requests, why);
      return row;
    });
    this.world.recording?.noteBoard();
    return row;
  }

  /** Ends its process, and any daemon that works for it, with no chance to tell. */
  kill() {
    const { id, pid } = this.row();
    const daemon = /The server (\d+) runs it/.exec(this.world.run('mow', 'agents', 'explain', id))?.[1];
    if (daemon) process.kill(Number(daemon), 'SIGKILL');
    process.kill(pid, 'SIGKILL');
  }
}
