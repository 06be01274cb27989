// Starts commands in turns, and prints the median seconds of each as JSON.

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const rounds = Number(process.argv[2]);
/** @type {{ command: string[], folder: string, input: string, after: string, env: Record<string, string> }[]} */
const cases = JSON.parse(readFileSync(process.argv[3], 'utf8'));
const samples = cases.map(() => /** @type {number[]} */ ([]));

for (let round = 0; round < rounds; round += 1) {
  // In a new order each round, since a command is slower after a heavy one.
  const order = cases.map((_, index) => [Math.random(), index]).sort(([a], [b]) => a - b);
  for (const [, index] of order) {
    const { command: [program, ...rest], folder, input, after, env } = cases[index];
    const options = { cwd: folder, maxBuffer: Infinity, input: input.replaceAll('{round}', `${round}`), env: { MOW_DISCOVER: '0', HOME: folder, CLAUDE_PID: String(process.pid), ...env } };
    const started = performance.now();
    const { status, stderr } = spawnSync(program, rest, options);
    samples[index].push((performance.now() - started) / 1000);
    if (status !== 0 || stderr.length > 0) throw new Error(`${program} ${rest.join(' ')} failed: ${stderr}`);
    if (after) spawnSync(program, rest, { ...options, input: after.replaceAll('{round}', `${round}`) });
  }
}
console.log(JSON.stringify(samples.map((times) => times.sort((a, b) => a - b)[rounds >> 1])));
