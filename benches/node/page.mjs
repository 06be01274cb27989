// Prints how long the board's page takes to draw 1,000 agents in Chromium, beside 10.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { MOW, launch, serve } from '../../scripts/browser.mjs';

const ROUNDS = 5;
const browser = await launch();

/**
 * Returns the median milliseconds from the start of loading to the first frame that has every row.
 * @param {number} count
 */
async function timeToDraw(count) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'mow-page-'));
  for (let id = 0; id < count; id += 1) {
    const fields = ['--id', `job-${id}`, '--state', id % 5 === 0 ? 'waiting' : 'working', '--detail', 'word '.repeat(40)];
    execFileSync(MOW, ['agents', 'report', ...fields], { cwd: home, env: { HOME: home, MOW_DISCOVER: '0' } });
  }
  const server = await serve(home, 0);
  const times = [];
  for (let round = 0; round < ROUNDS; round += 1) {
    const page = await browser.newPage();
    await page.goto(`${server.url}agents#key=${server.key}`);
    await page.locator(`#agents > li:nth-child(${count})`).waitFor({ state: 'attached' });
    times.push(Number(await page.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))')));
    await page.close();
  }
  server.stop();
  fs.rmSync(home, { recursive: true });
  return Math.round(times.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)]);
}

const [few, many] = [await timeToDraw(10), await timeToDraw(1000)];
await browser.close();
console.log(`| the page draws 1,000 agents | ${many} ms | 10 agents: ${few} ms | ${(many / few).toFixed(2)}× its time | under 1000 ms${many < 1000 ? '' : ': **missed**'} |`);
