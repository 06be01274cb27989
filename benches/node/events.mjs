// The seconds that a project's log takes from its file, and the same events from an array: folded, and rendered.

import fs from 'node:fs';
import path from 'node:path';
import mow from '../../mow-node/index.js';

const root = process.argv[2];
const lines = fs.readFileSync(path.join(root, '.planning/dashboard-events.ndjson'), 'utf8').trim().split('\n');
const events = lines.map((line) => JSON.parse(line));
const calls = [() => mow.renderDashboard(root, { width: 80 }), () => mow.foldEvents(events), () => mow.renderEvents(events, { width: 80 })];

/** @type {number[][]} */
const samples = calls.map(() => []);
for (let round = 0; round < 15; round++) {
  for (const [index, call] of calls.entries()) {
    const began = performance.now();
    call();
    samples[index].push((performance.now() - began) / 1000);
  }
}
console.log(JSON.stringify(samples.map((times) => times.toSorted((one, other) => one - other)[times.length >> 1])));
