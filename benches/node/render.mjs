// mow-node's banner and row beside the same lines made with chalk, string-width and cli-truncate.

import assert from 'node:assert/strict';
import { stripVTControlCharacters as strip } from 'node:util';
import { Chalk } from 'chalk';
import truncate from 'cli-truncate';
import stringWidth from 'string-width';
import mow from '../../mow-node/index.js';
import { report } from './timing.mjs';

const chalk = new Chalk({ level: 2 });

/** @type {(text: string, width: number) => string} */
function exactly(text, width) {
  const cut = truncate(text, width);
  return cut + ' '.repeat(width - stringWidth(cut));
}

/** @type {(text: string, bg: number, fg: number, width: number) => string} */
const banner = (text, bg, fg, width) => chalk.bgAnsi256(bg).ansi256(fg).bold(exactly(` ${text}`, width));

/** @type {(row: Required<import('../../mow-node/index.js').SummaryRow>, width: number) => string} */
function summaryRow({ number, name, percent, activity, elapsed }, width) {
  const [color, filled] = [chalk.ansi256(172), Math.round(percent / 10)];
  const bar = `[${color('█'.repeat(filled))}${'░'.repeat(10 - filled)}]`;
  const doing = exactly(activity, width - 46 - elapsed.length);
  return `${color(exactly(`Phase ${number}: ${name}`, 25))} ${bar} ${String(percent).padStart(3)}%  ${doing} ${elapsed}`;
}

const works = [['状態の一貫性 🚀', '検索の索引を作り直しています 👩‍💻 07-03'], ['State Coherence', 'Executing 07-03']].flatMap(([name, activity]) => {
  const text = `PHASE 7: ${name}, ${activity}`;
  const row = { number: 7, name, status: 'executing', percent: 80, isBlocked: false, activity, elapsed: '3m' };
  const pairs = [
    [() => mow.renderBanner(text, 172, 16, 80), () => banner(text, 172, 16, 80)],
    [() => mow.renderSummaryRow(row, 80), () => summaryRow(row, 80)],
  ];
  for (const [ours, theirs] of pairs) assert.equal(strip(ours()), strip(theirs()));
  // Joining strings only promises the work, and writing one out is when V8 does it. Reading a character does the same.
  return pairs.flat().map((work) => () => work().charCodeAt(0));
});
report(works);
