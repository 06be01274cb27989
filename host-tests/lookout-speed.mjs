// Measures what the look at processes and screens costs, and prints rows for the table of `benches/run`.
// The clients are shells named `codex` that redraw its recorded screens, since twenty real ones would take both cores.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CHECKOUT, World, eventually } from './support/world.mjs';

const [CLIENTS, PROCESSES, ROUNDS, WATCHED_MS] = [20, 1000, 100, 30_000];
const TICKS_PER_SECOND = 100;

/** @type {(work: string, value: number, unit: string, bound: number) => void} */
const under = (work, value, unit, bound) => console.log(`| ${work} | ${value.toFixed(2)} ${unit} |  |  | under ${bound} ${unit}${value < bound ? '' : ': **missed**'} |`);

const world = await World.start();

/** Returns by how many milliseconds the median list is slower when it looks at the processes. */
function costOfDiscovery() {
  /** @type {Record<string, number[]>} */
  const samples = { 0: [], 1: [] };
  for (let round = 0; round < 2 * ROUNDS; round += 1) {
    world.env.MOW_DISCOVER = String(round % 2);
    const began = performance.now();
    world.run('mow', 'agents', '--json');
    samples[round % 2].push(performance.now() - began);
  }
  const [without, looking] = Object.values(samples).map((times) => times.sort((a, b) => a - b)[ROUNDS / 2]);
  return looking - without;
}

world.spawn('sh', '-c', `for count in $(seq ${PROCESSES}); do sleep 600 & done; wait`);
await eventually(() => assert.ok(fs.readdirSync('/proc').length > PROCESSES));
under('`agents --json`, more for 1,000 processes', costOfDiscovery(), 'ms', 5);

const recorded = fs.readFileSync(path.join(CHECKOUT, 'host-tests/screens/codex.ndjson'), 'utf8').trim().split('\n').map((line) => JSON.parse(line));
/** @type {(client: number, situation: string) => void} */
const show = (client, situation) => world.write(`screen-${client}`, `\x1b[?25l\x1b[H\x1b[J${recorded.find((it) => it.situation === situation && it.width === 120).text.trimEnd()}`);
fs.copyFileSync('/bin/sh', world.path('bin/codex'));
world.write('draw', 'while :; do cat "$1"; sleep 0.25; done\n');
for (let client = 0; client < CLIENTS; client += 1) {
  show(client, 'while a command runs');
  world.tmux('new-window', '-d', '-c', world.home, world.path('bin/codex'), 'draw', `screen-${client}`);
}
world.write('bin/notify-send', '#!/bin/sh\necho "$@" >> ~/notes\n');
fs.chmodSync(world.path('bin/notify-send'), 0o755);
world.run('env', 'DISPLAY=:none', 'mow', 'alerts', 'on');
await eventually(() => assert.match(world.run('mow', 'statusline', '--all', '--tmux'), new RegExp(`${CLIENTS} working`)));
await sleep(8000);

const { pid } = JSON.parse(world.run('mow', 'alerts', '--json'));
/** Returns the time that the process and its children have run. */
const ticks = () => fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 15).reduce((sum, own) => sum + Number(own), 0);
const before = ticks();
await sleep(WATCHED_MS);
under('the background process and its children, 20 agents at work in tmux among 1,000 processes', ((ticks() - before) / TICKS_PER_SECOND / WATCHED_MS) * 1e5, '% of a core', 1);

let slowest = 0;
for (let client = 0; client < 5; client += 1) {
  await sleep(2300);
  const [began, told] = [performance.now(), world.lines('notes').length];
  show(client, 'a permission');
  await eventually(() => assert.ok(world.lines('notes').length > told));
  slowest = Math.max(slowest, performance.now() - began);
}
under('a dialog that only the screen shows, to its alert, the slowest of five', slowest / 1000, 's', 3);
await world.end();
process.exit();
