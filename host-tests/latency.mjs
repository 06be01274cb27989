// For benches/run: how soon the board follows the real Claude Code. It prints rows of the table.

import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from './support/agent.mjs';
import { World } from './support/world.mjs';

const ROUNDS = 40;

/** @type {(holds: () => boolean) => Promise<number>} When it first holds. */
async function when(holds) {
  while (!holds()) await sleep(2);
  return performance.now();
}

const world = await World.start();
const claude = await new Agent(world, 'claude', 'shop').hook().open();
const board = world.tmux('new-window', '-d', '-P', '-F', '#{pane_id}', 'mow watch --all --on waiting --exec "echo >> alerts"').trim();
/** @type {[number[], number[]]} */
const [toAlert, toWork] = [[], []];
for (let round = 1; round <= ROUNDS; round += 1) {
  const { command, release } = claude.held();
  await claude.ask({ calls: [{ name: 'Bash', input: { command } }] }, { text: `Done ${round}.` });
  const [shown, alerted] = await Promise.all([
    when(() => /Do you want/.test(claude.screen())),
    when(() => fs.statSync(world.path('alerts'), { throwIfNoEntry: false })?.size === round),
  ]);
  toAlert.push(Math.max(0, alerted - shown));
  // It ignores keys just after a dialog opens.
  await sleep(1500);
  const pressed = performance.now();
  claude.press('Enter');
  toWork.push((await when(() => /1 working/.test(world.tmux('capture-pane', '-p', '-t', board)))) - pressed);
  release();
  await claude.is({ state: 'idle', detail: `Done ${round}.` });
}
await world.end();

/** @type {(work: string, samples: number[]) => void} */
function row(work, samples) {
  const value = samples.sort((a, b) => a - b)[Math.ceil(ROUNDS * 0.95) - 1];
  console.log(`| ${work}, 95th percentile | ${value.toFixed(0)} ms |  |  | under 500 ms${value < 500 ? '' : ': **missed**'} |`);
}
row("From Claude Code's prompt on its screen to the alert", toAlert);
row('From Yes to `working` on the board', toWork);
