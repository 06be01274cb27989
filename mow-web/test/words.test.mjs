import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { scratch } from '../../mow-node/test/helpers.mjs';
import { MOW } from '../../scripts/browser.mjs';

test('the page writes a length of time as the terminal does', async (t) => {
  const source = fs.readFileSync(new URL('../page/agents/words.js', import.meta.url), 'utf8');
  const { duration } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  const home = scratch(t);
  const mow = (...words) => execFileSync(MOW, words, { cwd: home, env: { MOW_DISCOVER: '0', HOME: home }, encoding: 'utf8' });
  mow('agents', 'report', '--id', 'a', '--state', 'working');
  for (const seconds of [1, 59, 60, 3599, 3600, 3900, 35_999, 36_000, 30 * 3600, 48 * 3600 - 1, 48 * 3600, 400 * 86_400]) {
    assert.equal(mow('agents', 'mute', 'a', '--for', `${seconds}s`), `Muted a for ${duration(seconds * 1000)}\n`);
  }
});
