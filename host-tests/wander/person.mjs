// What a person may do with a client, by what its screen shows.

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { later } from '../support/model.mjs';
import { EVERY_WAY } from '../support/ways.mjs';
import { eventually } from '../support/world.mjs';
import { LEFT_OUT, SIGNS } from './screens.mjs';

/** @typedef {[weight: number, name: string, act: () => Promise<unknown>]} Step */

/** The walk has lost its way in the client's menus. That is no fault of mow's. */
export class Lost extends Error {}

export class Person {
  /** @type {(() => void)[]} What holds the current turn up. */
  holds = [];
  turns = 0;
  /** @type {string[]} The slash commands that are walked. */
  commands = [];
  /** @type {string[]} Those that this round through them has yet to try. */
  untried = [];
  /** The session runs in the background, and outlives its terminal. */
  isInBackground = false;

  /**
   * @param {import('../support/agent.mjs').Agent} agent
   * @param {import('./judge.mjs').Judge} judge
   * @param {(count: number) => number} random Gives a whole number below `count`.
   * @param {(words: string) => void} tell Adds to the description of the current step.
   */
  constructor(agent, judge, random, tell) {
    this.agent = agent;
    this.judge = judge;
    this.random = random;
    this.tell = tell;
    this.world = agent.world;
    this.signs = SIGNS[agent.launchName];
    this.way = EVERY_WAY[agent.launchName];
  }

  /** Reads the slash commands off the client's own menu, and gives those that are left out, with their reasons. */
  async readMenu() {
    const names = new Set();
    // A host that is still starting drops the key.
    await this.agent.pressUntil('/', () => assert.match(this.agent.screen(), new RegExp(this.signs.menu)));
    await sleep(1500);
    for (let unchanged = 0; unchanged < 8; ) {
      const known = names.size;
      for (const [, name] of this.agent.screen().matchAll(this.signs.menu)) names.add(name);
      unchanged = names.size === known ? unchanged + 1 : 0;
      this.agent.press('Down', 'Down', 'Down');
      await sleep(150);
    }
    this.agent.press('BSpace');
    const reason = (/** @type {string} */ name) => LEFT_OUT.find(([pattern]) => pattern.test(name))?.[1];
    this.commands = [...names].filter((name) => !reason(name)).sort();
    return [...names].filter(reason).map((name) => `/${name}: ${reason(name)}`);
  }

  /** @returns {Step[]} */
  steps() {
    const movesLeft = this.agent.host === 'claude' ? 1 : 0;
    /** @type {Record<string, Step[]>} */
    const byScreen = {
      rest: [
        [20, 'prompt', () => this.prompt()],
        [8, 'command', () => this.command()],
        [2, 'key', () => this.key()],
        [movesLeft * 2, 'left and back', () => this.leftAndBack()],
        [1, 'close and resume', () => this.closeAndResume()],
      ],
      dialog: [
        [8, 'yes', () => this.answer('Enter')],
        [this.way.no ? 2 : 0, 'no', () => this.answer(String(this.way.no))],
        [2, 'escape', () => this.answer(this.signs.cancel ?? 'Escape')],
        [1, 'close and resume', () => this.closeAndResume()],
      ],
      spinner: [
        [8, 'wait', () => this.letGo()],
        [3, 'interrupt', () => this.interrupt()],
        [movesLeft, 'left and back', () => this.leftAndBack()],
        [1, 'close and resume', () => this.closeAndResume()],
      ],
    };
    // Work in the background ends before anything else is done, so that each reply belongs to one step.
    const hasShell = this.judge.shown === 'rest' && this.holds.length > 0 && /\d shell/.test(this.agent.screen());
    return hasShell ? [[1, 'wait', () => this.letGo()]] : byScreen[this.judge.shown];
  }

  /** The model's replies for a turn of one kind or another. */
  script() {
    const { agent, way } = this;
    const turn = ++this.turns;
    const last = { text: `Reply ${turn} is here.` };
    const held = () => {
      const { after, release } = later();
      this.holds.push(release);
      return after;
    };
    const longCommand = () => {
      const { command, release } = agent.held();
      this.holds.push(release);
      const shapes = [command, `CI=1 ${command}`, `. /dev/null && ${command}`, command.replace('hold.sh', 'hol*.sh')];
      return way.shell(shapes[this.random(shapes.length)]);
    };
    const subagent = () => way.subagent?.(this.world.model.task({ ...(way.subagentEnd ?? { text: 'Looked.' }), after: held() }));
    /** @type {Record<string, (() => any[]) | false | undefined>} */
    const scripts = {
      'a reply': () => [last],
      'a question in words': () => [{ text: `Shall I go on with ${turn}?` }],
      'a slow reply': () => [{ ...last, after: held() }],
      'a command': () => [{ calls: [way.shell(`touch file-${turn}`)] }, last],
      'a long command': () => [{ calls: [longCommand()] }, last],
      'a command and a slow reply': () => [{ calls: [way.shell(`touch file-${turn}`)] }, { ...last, after: held() }],
      'a failure': () => [{ status: 400 }],
      'a question': way.question && (() => [{ calls: [way.question] }, last]),
      'a command in the background': agent.host === 'claude' && (() => {
        const call = longCommand();
        return [{ calls: [{ ...call, input: { .../** @type {object} */ (call.input), run_in_background: true } }] }, last, { text: `Command ${turn} has ended.` }];
      }),
      // Codex's subagents always outlive the turn, and its screen then shows no sign of them.
      'a subagent': way.subagent && agent.host !== 'codex' && (() => [{ calls: [subagent()] }, last, last]),
    };
    const kinds = Object.entries(scripts).flatMap(([name, make]) => (make ? [{ name, make }] : []));
    const { name, make } = kinds[this.random(kinds.length)];
    this.tell(name);
    return make();
  }

  /** @param {string} text */
  async type(text) {
    this.agent.press('C-u');
    await this.agent.type(text).catch(() => Promise.reject(new Lost(`The client did not take ${text}`)));
  }

  async prompt() {
    this.dropTurn();
    this.judge.beginTurn();
    const heard = new Promise((resolve) => this.world.model.server.once('asked', resolve));
    await this.type(this.world.model.task(...this.script()));
    if (!(await Promise.race([heard, sleep(15_000)]))) throw new Lost('The client did not send the prompt');
    this.judge.hasSession = true;
    await this.judge.check(true);
  }

  dropTurn() {
    this.world.model.forget();
    this.holds.splice(0).forEach((release) => release());
  }

  /** @param {string} key */
  async answer(key) {
    await this.agent.answer(this.signs.dialog, key).catch(() => Promise.reject(new Lost('The dialog did not close')));
    this.judge.shown = 'spinner';
    await this.judge.check(true);
  }

  async letGo() {
    if (this.holds.length === 0) await sleep(1000);
    this.holds.splice(0).forEach((release) => release());
    await this.judge.check(true);
  }

  async interrupt() {
    for (const key of this.signs.interrupt) {
      this.agent.press(key);
      await sleep(200);
    }
    // docs/hosts.md has this among the things that cannot be known.
    const isUnnoted = (await this.judge.settle()) === 'rest' && /"working": true/.test(this.world.read('.copilot/open-sessions-state.json'));
    if (isUnnoted) throw new Lost('Copilot CLI noted the Esc nowhere');
    await this.judge.check(true);
  }

  /** Presses Esc, and clears the line, until the client takes a prompt again. */
  async leaveMenus() {
    for (let presses = 0; (await this.judge.settle()) === 'rest'; presses++) {
      if (presses > 0 && this.signs.prompt.test(this.agent.screen())) return;
      if (presses === 5) throw new Lost('Esc did not lead back to the prompt');
      this.agent.press(...(presses === 1 ? ['C-u'] : ['Escape']));
    }
  }

  async command() {
    this.dropTurn();
    if (this.untried.length === 0) this.untried = [...this.commands];
    const [name] = this.untried.splice(this.random(this.untried.length), 1);
    this.tell(`/${name}`);
    await this.type(`/${name}`);
    // Some hosts tell of a new session only with its first prompt.
    this.judge.hasSession &&= !['clear', 'new'].includes(name);
    await this.leaveMenus();
    await this.judge.check(false);
  }

  async key() {
    const key = this.signs.keys[this.random(this.signs.keys.length)];
    this.tell(key);
    this.agent.press('C-u', key);
    await this.leaveMenus();
    await this.judge.check(false);
  }

  /** Claude Code's ← moves the session to the background, and shows the list of those there. */
  async leftAndBack() {
    const { agent, judge } = this;
    agent.press('C-u');
    const list = /describe a task for a new session/;
    await agent.pressUntil('Left', () => assert.match(agent.screen(), list)).catch(() => Promise.reject(new Lost('The list did not open')));
    this.isInBackground = true;
    await sleep(2500);
    await judge.insist(() => judge.faultInRows(['idle', 'failed', 'working', 'waiting', 'none']));
    await agent.answer(list, 'Enter').catch(() => Promise.reject(new Lost('The session did not open')));
    await judge.check(false);
  }

  async closeAndResume() {
    const { agent, judge } = this;
    // A session that ends within a second of an Esc looks like one whose host stopped its turn as it was closed.
    await sleep(600);
    const [before, shown] = [this.world.agents()[0], judge.shown];
    agent.close();
    if (this.isInBackground || (agent.host === 'codex' && shown !== 'rest')) {
      await judge.insist(() => judge.faultInRows([before?.state ?? 'none'], null) ?? judge.faultInAlerts());
    } else {
      if (shown !== 'rest') judge.expect(/^\S+ failed /);
      await judge.insist(() => judge.faultInRows(shown === 'rest' ? ['none', 'failed'] : ['failed']) ?? judge.faultInAlerts());
      this.dropTurn();
      [judge.shown, judge.hasSession, judge.replies] = ['rest', false, []];
      this.world.run('mow', 'agents', 'dismiss');
    }
    if (!before?.resume) return this.startAfresh();
    agent.resume(before.resume);
    const { prompt, dialog, spinner } = this.signs;
    const isBack = () => [prompt, dialog, spinner].some((sign) => sign.test(agent.screen()));
    await eventually(() => isBack() || throwLost());
    await sleep(1500);
    await judge.check(false);
  }

  /** Ends whatever the host still runs, and opens a new client. What that does to the board is not judged. */
  async startAfresh() {
    const { agent, judge, world } = this;
    this.dropTurn();
    const pids = world.agents().map((row) => row.pid).filter(Boolean);
    if (this.isInBackground) await agent.script('claude', 'daemon', 'stop', '--any');
    if (world.tmux('list-panes', '-a', '-F', '#{pane_id}').split('\n').includes(agent.pane)) agent.close();
    await eventually(() => pids.forEach((pid) => world.agents().some((row) => row.pid === pid && row.state !== 'failed') && throwLost()));
    this.isInBackground = false;
    await agent.open();
    await sleep(1500);
    world.run('mow', 'agents', 'dismiss');
    Object.assign(judge, { due: [], replies: [], hasFailed: false, hasSession: false, shown: 'rest', judged: world.lines('alerts').length });
  }
}

/** @returns {never} */
function throwLost() {
  throw new Lost('The client did not come back');
}
