// Working through the queue on the page. SHOTS names a folder for pictures of it.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { eventually, scratch } from '../../mow-node/test/helpers.mjs';
import { MOW } from '../../scripts/browser.mjs';
import { get, noteNotifications, start } from './agents-page.mjs';
import { checkAccess } from './helpers.mjs';

const row = (page, label) => page.locator('#agents > li').filter({ has: page.locator('.label', { hasText: new RegExp(`^${label}$`) }) });
const top = async (locator) => Math.round((await locator.boundingBox()).y);

for (const width of [360, 1280]) {
  test(`from 15 agents on two machines to none, at ${width} pixels`, async (t) => {
    const { home, mow, open } = await start(t, { viewport: { width, height: 800 }, hasTouch: width === 360 });
    const far = scratch(t);
    for (let job = 1; job <= 15; job++) {
      const state = { 1: 'waiting', 2: 'waiting', 3: 'failed' }[job] ?? 'idle';
      const where = { cwd: home, env: { MOW_DISCOVER: '0', HOME: job % 2 ? home : far } };
      for (const more of [['--prompt', `Move part ${job} of the orders`], ['--state', state, '--detail', `News of part ${job}`]]) {
        execFileSync(MOW, ['agents', 'report', '--id', `job-${job}`, ...more], where);
      }
    }
    mow('machines', 'add', 'far', '--mow', MOW, '--', 'env', `HOME=${far}`);
    const { page, says } = await open();
    await says('#verdict', '15 agents need you');
    for (const [filter, count] of [['far/job-4', 1], ['failed', 1], ['unread', 12], ['', 15]]) {
      await page.fill('#filter', filter);
      assert.equal(await page.locator('#agents > li').count(), count, filter);
    }
    await row(page, 'far/job-4').locator('summary').click();
    await says('#verdict', '14 agents');
    await checkAccess(page);
    if (process.env.SHOTS) await page.screenshot({ path: `${process.env.SHOTS}/queue-${width}.png` });
    for (const button of await page.locator('button:visible').all()) assert.ok((await button.boundingBox()).height >= 44);
    await page.getByRole('button', { name: 'Dismiss 11 finished' }).click();
    await says('#verdict', '3 agents');

    await row(page, 'far/job-2').locator('summary').click();
    const press = (name) => row(page, 'far/job-2').getByRole('button', { name, exact: true }).click();
    await press('Mute');
    await says('#verdict', '2 agents');
    await press('Dismiss');
    await row(page, 'far/job-2').locator('.state', { hasText: 'idle' }).waitFor();
    await press('Unmute');

    await row(page, 'job-1').locator('summary').focus();
    await page.keyboard.press('t');
    await says('#notice', `job-1 is in ${home}`);
    page.once('dialog', (dialog) => dialog.accept('orders'));
    await page.keyboard.press('r');
    await says('.label', 'orders');
    await page.keyboard.press('d');
    await says('#verdict', '1 agent needs');
    await row(page, 'job-3').locator('summary').focus();
    await page.keyboard.press('d');
    await says('#verdict', 'Nobody needs you');
  });
}

test('an action needs the key, a tunnel has no jump, and a newer request is not dismissed', async (t) => {
  const { report, link, key, mow } = await start(t, {}, '--allow-host', 'phone.test');
  report('a', '--state', 'waiting');
  const authorization = `Bearer ${key}`;
  const status = async (path, headers, method = 'POST') => (await get(link, `/api/agents/${path}`, headers, method)).resume().statusCode;
  for (const action of ['read', 'dismiss', 'mute', 'unmute', 'rename', 'jump']) {
    const path = `${action}?agent=a&name=b`;
    assert.deepEqual([await status(path, {}), await status(path, {}, 'OPTIONS'), await status(path, { authorization }, 'GET')], [401, 405, 405]);
  }
  for (const tunnel of [{ host: 'phone.test' }, { 'x-forwarded-for': '192.0.2.1' }]) {
    assert.deepEqual([await status('jump?agent=a', { authorization, ...tunnel }), await status('unmute?agent=a', { authorization, ...tunnel })], [403, 200]);
  }
  assert.equal(await status('dismiss?agent=a&until=2020-01-01T00:00:00Z', { authorization }), 409);
  assert.match(mow('agents'), /1 waiting/);
});

test('a reply that is being read stays when its agent asks, goes on and ends, and a new request is pointed to', async (t) => {
  const { report, open } = await start(t);
  report('mine', '--prompt', 'Explain it');
  report('mine', '--state', 'idle', '--detail', 'An old line\n'.repeat(150));
  const { page, says } = await open();
  await page.locator('#agents summary').click();
  await says('.prose', 'An old line');
  await page.mouse.move(5, 5);
  await page.evaluate(() => scrollTo(0, 900));
  const reply = page.locator('.prose', { hasText: 'An old line' });
  const before = await top(reply);
  report('mine', '--request', 'a', '--kind', 'permission', '--detail', `Bash: ${'make\n'.repeat(60)}`);
  await says('[open] pre', 'make');
  await says('#unseen', '↑ mine needs you');
  assert.equal(await top(reply), before);
  report('mine', '--state', 'idle', '--detail', 'A new reply');
  await says('.more[data-outdated]', 'An old line');
  report('mine', '--state', 'gone');
  await says('.state', 'ended');
  assert.equal(await top(reply), before);

  report('other', '--state', 'waiting');
  await page.locator('#unseen', { hasText: 'other needs you' }).click();
  await page.locator('#unseen').waitFor({ state: 'hidden' });
  assert.ok((await top(row(page, 'other'))) < 700);
});

test('a row holds still under the pointer, and the page is true while its server is down', async (t) => {
  const { home, mow, report, open, child } = await start(t);
  mow('machines', 'add', 'far', '--mow', MOW, '--', 'env', `HOME=${scratch(t)}`);
  for (const id of ['a', 'b']) report(id, '--state', 'working');
  const { page, says } = await open();
  await says('#machines', 'far is connected');
  await row(page, 'b').hover();
  const before = await top(row(page, 'b'));
  report('c', '--state', 'waiting');
  await says('#verdict', '1 agent');
  await eventually(async () => assert.equal(await page.locator('.label').first().textContent(), 'c'));
  assert.equal(await top(row(page, 'b')), before);

  fs.writeFileSync(`${home}/.config/mow/config.json`, '{');
  await eventually(async () => assert.equal(await page.title(), '(1?) Agents · mow'));
  child.kill('SIGKILL');
  await says('#machines', 'Nothing is known of far now');
  await page.fill('#filter', 'waiting');
  assert.deepEqual(await page.locator('.label').allTextContents(), ['c']);
});

test('after a reload a notification still opens its agent, and is withdrawn', async (t) => {
  const { report, open, context } = await start(t, { permissions: ['notifications'] });
  const { raised, closed } = await noteNotifications(context);
  const { page, says } = await open();
  await says('#link-state', 'Live');
  await page.click('#notify');
  report('a', '--prompt', 'Fix the login');
  report('a', '--state', 'waiting');
  await eventually(() => assert.deepEqual(raised, ['a needs input · Fix the login']));
  await page.reload();
  await page.waitForFunction(() => window.latest?.silent);
  await page.evaluate(() => window.latest.onclick());
  await says('[open] .label', 'a');
  report('a', '--state', 'working');
  await eventually(() => assert.deepEqual(closed, ['a needs input · Fix the login']));
});
