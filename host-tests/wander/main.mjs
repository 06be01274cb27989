// The random walk of `scripts/wander`.

import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Agent } from '../support/agent.mjs';
import { EVERY_WAY, open } from '../support/ways.mjs';
import { SETTLE_MS, World } from '../support/world.mjs';
import { Finding, Judge } from './judge.mjs';
import { Lost, Person } from './person.mjs';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { seed: { type: 'string', default: '1' }, steps: { type: 'string', default: '100' } } });
const [host, seed, count] = [positionals[0], values.seed, Number(values.steps)];
if (!(host in EVERY_WAY) || !Number.isInteger(count)) {
  console.error(`Usage: scripts/wander ${Object.keys(EVERY_WAY).join('|')} --seed N --steps N`);
  process.exit(2);
}

let draws = 0;
/** @type {(below: number) => number} */
const random = (below) => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() % below;

const world = await World.start();
world.watch();
/** @type {string[]} */
const walked = [];
let [hasPassed, lost] = [false, 0];
world.record(`a walk of ${host} with the seed ${seed}`, () => hasPassed);
const agent = await open(new Agent(world, host, 'shop'));
const judge = new Judge(agent);
const person = new Person(agent, judge, random, (words) => (walked[walked.length - 1] += `: ${words}`));
const leftOut = await person.readMenu();
console.log(`Walked: /${person.commands.join(' /')}\nLeft out:\n  ${leftOut.join('\n  ')}`);

try {
  if (person.commands.length === 0) throw new Error("No command could be read off the host's menu");
  while (walked.length < count) {
    const steps = person.steps().flatMap((step) => Array(step[0]).fill(step));
    const [, name, act] = steps[random(steps.length)];
    walked.push(`${walked.length + 1}. at ${judge.shown}, ${name}`);
    try {
      await act();
    } catch (error) {
      if (!(error instanceof Lost)) throw error;
      lost += 1;
      console.log(`${walked.at(-1)}. ${error.message}, so the walk starts a new client.`);
      await person.startAfresh();
    }
  }
  // A doubled alert comes a moment after the first.
  await sleep(SETTLE_MS);
  await judge.check(false);
  hasPassed = true;
  console.log(`${host}, seed ${seed}: ${walked.length} steps and ${judge.judged} alerts were right. The walk lost its way ${lost} times.`);
} catch (error) {
  const what = error instanceof Finding ? error.message : `The walk itself failed. ${/** @type {Error} */ (error).stack}`;
  console.log([...walked, world.screens(), world.explanations(), `The last alerts, at ${new Date().toISOString()}:`, ...world.lines('alerts').slice(-3), `${host}, seed ${seed}, step ${walked.length}: ${what}`].join('\n'));
}
await world.end();
process.exit(hasPassed ? 0 : 1);
