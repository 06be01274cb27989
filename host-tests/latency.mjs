// For benches/run: how soon the board follows the real Claude Code and Codex. It prints rows of the table.

import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from './support/agent.mjs';
import { MCP_SERVER_FOR_CODEX, exec, open } from './support/ways.mjs';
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

// Codex tells of a form only by its pane's title, and of a review's end only in its transcript.
const second = await World.start();
const codex = new Agent(second, 'codex', 'shop');
fs.appendFileSync(second.path('.codex/config.toml'), MCP_SERVER_FOR_CODEX);
await open(codex);
second.watch();
/** @type {(shown: RegExp, alert: RegExp) => Promise<number>} */
async function lag(shown, alert) {
  const before = second.lines('alerts').length;
  const [seen, alerted] = await Promise.all([when(() => shown.test(codex.screen())), when(() => second.lines('alerts').slice(before).some((line) => alert.test(line)))]);
  return Math.max(0, alerted - seen);
}
/** @type {[number[], number[]]} */
const [byTitle, byTranscript] = [[], []];
for (let round = 1; round <= ROUNDS / 2; round += 1) {
  // The watcher looks once a second, so the rounds start at different moments of that.
  await sleep((round * 370) % 1000);
  await codex.ask({ calls: [exec('await tools.mcp__paint__pick({})')] }, { text: `Done ${round}.` });
  byTitle.push(await lag(/Which colour/, /waiting/));
  await codex.answer(/Which colour/, 'Enter');
  await codex.is({ state: 'idle', detail: `Done ${round}.` });
  await codex.type(`/review ${second.model.task({ text: `Sound ${round}.`, after: sleep(1500) })}`);
  byTranscript.push(await lag(new RegExp(`Sound ${round}\\.`), /Sound/));
}
await second.end();

/** @type {(work: string, samples: number[], target?: number) => void} */
function row(work, samples, target = 500) {
  const value = samples.sort((a, b) => a - b)[Math.ceil(samples.length * 0.95) - 1];
  console.log(`| ${work}, 95th percentile | ${value.toFixed(0)} ms |  |  | under ${target} ms${value < target ? '' : ': **missed**'} |`);
}
row("From Claude Code's prompt on its screen to the alert", toAlert);
row('From Yes to `working` on the board', toWork);
row("From a form on Codex's screen, which only its title tells of, to the alert", byTitle, 2000);
row("From the end of Codex's review, which only its transcript tells of, to the alert", byTranscript, 2000);
