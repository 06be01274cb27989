// For benches/run: how soon the extension is active, and how soon it shows a request. It prints rows of the table.

import { setTimeout as sleep } from 'node:timers/promises';
import { startEditor } from './support/editor.mjs';
import { World } from './support/world.mjs';

const ROUNDS = 40;
const WINDOWS = 5;

/** @type {(work: string, value: number, target: number) => void} */
const row = (work, value, target) => console.log(`| ${work} | ${value.toFixed(0)} ms |  |  | under ${target} ms${value < target ? '' : ': **missed**'} |`);
/** @type {(samples: number[], share: number) => number} */
const percentile = (samples, share) => samples.sort((a, b) => a - b)[Math.ceil(samples.length * share) - 1];

const world = await World.start();
const open = await startEditor(world);
const activations = [];
for (let index = 0; index < WINDOWS; index += 1) {
  const window = await open(`folder-${index}`);
  await window.command('Developer: Show Running Extensions');
  const entry = window.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: /^mow/ });
  activations.push(Number(/(\d+)ms/.exec((await entry.locator('.activation-time').textContent()) ?? '')?.[1]));
  await window.page.close({ runBeforeUnload: true });
}
row("The extension's activation, by the editor's own measure, median", percentile(activations, 0.5), 50);

const window = await open('shop');
await sleep(3000);
const lags = [];
for (let round = 0; round < ROUNDS; round += 1) {
  for (const state of ['working', 'waiting']) {
    const said = window.page.waitForFunction(`document.querySelector('.statusbar').textContent.includes('1 ${state}')`);
    const began = performance.now();
    world.run('mow', 'agents', 'report', '--id', 'a', '--state', state);
    await said;
    if (state === 'waiting') lags.push(performance.now() - began);
  }
}
row("From a request to the editor's status bar, 95th percentile", percentile(lags, 0.95), 500);
await world.end();
