// With RECORD set, writes down what a host sent and what the test then expected, for mow-core's tests to replay.

import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CHECKOUT, MOW } from './world.mjs';

/** @param {import('./agent.mjs').Agent} agent */
export function record(agent) {
  if (!process.env.RECORD) return;
  const { world } = agent;
  const log = world.path('recording');
  fs.rmSync(world.path('bin/mow'));
  const script = `#!/bin/bash
[ "$1" = hook ] || exec '${MOW}' "$@"
read -rd '' payload
echo "{\\"t\\":$(date +%s%3N),\\"hook\\":$payload}" >> '${log}'
exec '${MOW}' "$@" <<< "$payload"
`;
  fs.writeFileSync(world.path('bin/mow'), script, { mode: 0o755 });

  /** @type {(entry: object) => void} */
  const note = (entry) => fs.appendFileSync(log, `${JSON.stringify({ t: Date.now(), ...entry })}\n`);
  /** @type {Set<string>} */
  const statuses = new Set();
  const folder = world.path('.claude/sessions');
  const timer = setInterval(() => {
    for (const file of (fs.existsSync(folder) ? fs.readdirSync(folder) : []).filter((name) => name.endsWith('.json'))) {
      const text = world.read(`.claude/sessions/${file}`);
      if (!statuses.has(text) && text.trimEnd().endsWith('}')) note({ status_file: JSON.parse(text) });
      statuses.add(text);
    }
  }, 20);
  agent.onSeen = async ({ state, detail, requests, unseen }) => {
    // Only a moment in which nothing is on its way can be replayed.
    for (let before = -1; before !== world.lines('recording').length; await sleep(200)) before = world.lines('recording').length;
    const row = agent.row();
    if (row?.state === state && !unseen) note({ board: { id: row.id, state, detail: typeof detail === 'string' ? detail : undefined, requests: requests?.length } });
  };
  world.endings.push(() => {
    clearInterval(timer);
    const file = path.join(CHECKOUT, `mow-core/tests/recordings/${agent.host}.ndjson`);
    /** @type {(key: string, value: unknown) => unknown} */
    const shorten = (_, value) => (typeof value === 'string' ? value.replaceAll(world.home, '/home/me').slice(0, 400) : value);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, world.lines('recording').map((line) => `${JSON.stringify(JSON.parse(line), shorten)}\n`).join(''));
  });
}
