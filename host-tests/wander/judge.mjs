// Holds mow against what the client shows: the row's state, the number of rows, and each alert.

import { setTimeout as sleep } from 'node:timers/promises';
import { SPARE_REPLY } from '../support/model.mjs';
import { read } from './screens.mjs';

/** A screen has settled when it has shown the same thing for this long, with the model at rest. */
const STILL_MS = 700;
/** How long mow may lag behind a screen that has settled. */
const PATIENCE_MS = 8000;
const LOOK_MS = 100;
const STATES = { dialog: ['waiting'], spinner: ['working'], rest: ['idle', 'failed', 'none'] };

/** @typedef {{ alert: RegExp, isRequired: boolean }} Due An alert that may come once. */

export class Finding extends Error {}

export class Judge {
  /** @type {Due[]} */
  due = [];
  /** How many alerts have been accounted for. */
  judged = 0;
  /** @type {string[]} The model's replies that may have ended a turn of the session's own agent. */
  replies = [];
  hasFailed = false;
  /** The client has a session that has had a prompt, so it must have a row. */
  hasSession = false;
  /** @type {'dialog' | 'spinner' | 'rest'} */
  shown = 'rest';
  lastReply = 0;

  /** @param {import('../support/agent.mjs').Agent} agent */
  constructor(agent) {
    this.agent = agent;
    this.world = agent.world;
    this.world.model.server.on('replied', (step, isHeard) => {
      this.lastReply = Date.now();
      if (isHeard && step.status) this.hasFailed = true;
      if (isHeard && step.text && !step.calls) this.replies.push(step.text);
    });
  }

  /** @type {(alert: RegExp, isRequired?: boolean) => void} */
  expect(alert, isRequired = true) {
    this.due.push({ alert, isRequired });
  }

  /** Waits until the screen has settled, and says what it shows. */
  async settle() {
    let [shown, since] = [read(this.agent.host, this.agent.screen()), Date.now()];
    while (Date.now() - Math.max(since, this.lastReply) < STILL_MS) {
      await sleep(LOOK_MS);
      const now = read(this.agent.host, this.agent.screen());
      if (now !== shown) [shown, since] = [now, Date.now()];
    }
    return shown;
  }

  /**
   * Notes the alerts that the screen calls for.
   * @param {'dialog' | 'spinner' | 'rest'} shown
   * @param {boolean} isSure The step was a plain part of a turn. Any other may ask the model for the host's own ends.
   */
  note(shown, isSure) {
    if (shown === 'dialog' && this.shown !== 'dialog') this.expect(/^\S+ waiting /, isSure);
    this.shown = shown;
    if (shown !== 'rest') return;
    // The model's spare reply goes to what the host asks by itself, such as a recap.
    const reply = this.replies.findLast((text) => text !== SPARE_REPLY);
    const screen = this.agent.screen();
    // Kilo CLI can be interrupted after it has drawn the whole reply, and then marks that reply.
    const isWhole = reply && screen.includes(reply) && !screen.slice(screen.lastIndexOf(reply)).includes('· interrupted');
    if (this.hasFailed) this.expect(/^\S+ failed .*Scripted failure/, isSure);
    else if (reply && isSure && isWhole) this.expect(new RegExp(`^\\S+ idle .*${reply.slice(0, -1)}`));
    else if (this.replies.length > 0) this.expect(/^\S+ idle /, false);
    [this.replies, this.hasFailed] = [[], false];
  }

  /** Says what is wrong with the alerts so far, if anything. */
  faultInAlerts() {
    for (const alert of this.world.lines('alerts').slice(this.judged)) {
      const matches = this.due.filter((due) => due.alert.test(alert));
      const match = matches.find((due) => due.isRequired) ?? matches[0];
      if (!match) return `A false or doubled alert: ${alert}`;
      this.due.splice(this.due.indexOf(match), 1);
      this.judged += 1;
    }
    const lost = this.due.find((due) => due.isRequired);
    return lost && `A lost alert: ${lost.alert}`;
  }

  /**
   * Says what is wrong with the rows, if anything.
   * @param {string[]} states Those that the row may have.
   * @param {string | null} [pane]
   */
  faultInRows(states, pane) {
    const rows = this.world.agents();
    const state = rows[0]?.state ?? 'none';
    if (rows.length > 1) return `One agent has ${rows.length} rows: ${rows.map((row) => `${row.name} ${row.state}`)}`;
    if (!states.includes(state)) return `The row is ${state}, not ${states.join(' or ')}`;
    if (state === 'none') return pane && this.hasSession ? 'The agent has no row' : undefined;
    return pane === undefined || rows[0].pane === pane ? undefined : `The row has the pane ${rows[0].pane}, not ${pane}`;
  }

  /**
   * Throws a finding unless `fault` stops giving one in time.
   * @param {() => string | undefined} fault
   */
  async insist(fault) {
    for (const began = Date.now(); ; await sleep(LOOK_MS)) {
      const found = fault();
      if (!found) return this.world.recording?.noteBoard();
      if (Date.now() - began > PATIENCE_MS) throw new Finding(found);
    }
  }

  /**
   * Checks mow against the screen. If that changes meanwhile, the check starts again.
   * @param {boolean} isSure
   */
  async check(isSure) {
    for (let hasChanged = true; hasChanged; ) {
      const shown = await this.settle();
      this.note(shown, isSure);
      await this.insist(() => {
        hasChanged = read(this.agent.host, this.agent.screen()) !== shown || (shown === 'rest' && (this.replies.length > 0 || this.hasFailed));
        return hasChanged ? undefined : (this.faultInRows(STATES[shown], this.agent.pane) ?? this.faultInAlerts());
      });
    }
  }

  /** Drops the alerts that might have come for an earlier step. */
  beginTurn() {
    this.due = this.due.filter((due) => due.isRequired);
  }
}
