// TeamMonitor beside a monitor that keeps a 40 KB tail and scans it again on each chunk.

import fs from 'node:fs';
import { TeamMonitor } from '../../mow-node/index.js';
import { report } from './timing.mjs';

const text = fs.readFileSync(process.argv[2], 'utf8').repeat(50);
const chunks = Array.from({ length: Math.floor(text.length / 64) }, (_, index) => text.slice(64 * index, 64 * (index + 1)));
const monitor = new TeamMonitor({ items: ['test', 'build', 'review'].map((key) => ({ key })) });

let tail = '';
/** @param {string} chunk */
function rescan(chunk) {
  tail = (tail + chunk).slice(-40_000);
  const discussion = [...tail.matchAll(/^DISCUSSION:([^]*?)(?=^[A-Z_]+:|(?![^]))/gm)].at(-1)?.[1] ?? '';
  return [/^(?:合意|Consensus)[:：]\s*(.+)$/m.exec(discussion), /\bbuild\b/i.test(discussion), /\breview\b/i.test(discussion)];
}

report([(call) => monitor.appendChunk('test', 'stdout', chunks[call % chunks.length]), (call) => rescan(chunks[call % chunks.length])]);
