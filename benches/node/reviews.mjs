// Counts the verdicts under the current folder with readline and JSON.parse, by project, day and reviewer.

import { once } from 'node:events';
import fs from 'node:fs';
import { createInterface } from 'node:readline';

/** @type {Record<string, number>} */
const totals = { APPROVE: 0, REVISE: 0, BLOCK: 0 };
for (const file of fs.readdirSync('.').map((folder) => `${folder}/memory/squad-metrics.jsonl`).filter(fs.existsSync)) {
  /** @type {Record<string, Record<string, number>>} */
  const counts = {};
  const lines = createInterface({ input: fs.createReadStream(file) });
  lines.on('line', (line) => {
    const { event, ts, detail } = JSON.parse(line);
    if (event !== 'verdict') return;
    const verdict = detail.verdict === 'CONDITIONAL APPROVE' ? 'APPROVE' : detail.verdict;
    if (verdict in totals) totals[verdict] += 1;
    for (const key of [ts.slice(0, 10), detail.reviewer]) {
      counts[key] ??= {};
      counts[key][verdict] = (counts[key][verdict] ?? 0) + 1;
    }
  });
  await once(lines, 'close');
}
console.log(JSON.stringify(totals));
