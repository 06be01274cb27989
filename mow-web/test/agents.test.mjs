import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { test } from 'node:test';
import { eventually } from '../../mow-node/test/helpers.mjs';
import { MOW } from '../../scripts/browser.mjs';
import { get, noteNotifications, start } from './agents-page.mjs';
import { checkAccess } from './helpers.mjs';

test('the page is live, counts in its title, keeps text as text, and opens by keyboard', async (t) => {
  const { report, open } = await start(t);
  const { page, says } = await open();
  await says('#verdict', 'No agents are running');
  assert.doesNotMatch(page.url(), /key/);
  const hostile = '<img src=x onerror=alert(1)> & <b>bold</b>';
  report('build', '--prompt', 'Build the site');
  report('<i>deploy</i>', '--request', 'a', '--kind', 'question', '--detail', hostile);
  await says('#verdict', '1 agent needs you');
  assert.deepEqual(await page.locator('#agents .label').allTextContents(), ['<i>deploy</i>', 'build']);
  assert.deepEqual([await page.title(), await page.locator('#agents :is(img, b, i)').count()], ['(1) Agents · mow', 0]);

  for (let tab = 0; tab < 5; tab++) await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await says('.entries', 'prompted Build the site');
  // It stays open and in focus when its state changes.
  report('<i>deploy</i>', '--state', 'working');
  report('build', '--state', 'failed', '--detail', 'No disk');
  await says('.entries', 'failed No disk');
  assert.match(await page.evaluate(() => document.activeElement.textContent), /build/);
});

test('ten tabs load and give one notification, which is withdrawn, and a burst is summed up after a tab has closed', async (t) => {
  const { report, open, context } = await start(t, { permissions: ['notifications'] });
  const { raised, closed } = await noteNotifications(context);
  const tabs = [];
  while (tabs.length < 10) tabs.push(await open());
  await tabs[9].page.click('#notify');
  await tabs[0].says('#notify', 'are on');
  report('a', '--state', 'waiting');
  for (const { says } of tabs) await says('#verdict', '1 agent');
  report('a', '--state', 'working');
  await eventually(() => assert.deepEqual([raised, closed], [['a needs input'], ['a needs input']]));

  await tabs[0].page.close();
  report('a', '--state', 'stalled');
  await tabs[9].says('#counts', '1 stalled');
  for (let id = 0; id < 10; id++) report(`b${id}`, '--state', 'waiting');
  await eventually(() => assert.deepEqual(raised.slice(1), ['b0 needs input', '9 more alerts']));
});

test('among 60 agents that keep changing, the open agent, the focus and a selection stay, also when it asks and is answered', async (t) => {
  const { home, report, open } = await start(t);
  report('mine', '--prompt', 'Move the orders');
  const churn = `const mow = require(process.argv[1]); let step = 1;
    const states = ['working', 'waiting', 'idle', 'failed'];
    setInterval(() => { for (let id = 0; id < 60; id++) mow.reportAgent({ id, state: states[(step = (step * 48271) % 2147483647) % 4], detail: 'word '.repeat(step % 50) }); }, 250);`;
  const busy = spawn(process.execPath, ['-e', churn, new URL('../../mow-node', import.meta.url).pathname], { cwd: home, env: { MOW_DISCOVER: '0', HOME: home } });
  try {
    const { page, says } = await open();
    await says('#verdict', 'agents need you');
    const where = await page.evaluate(async () => {
      const row = [...document.querySelectorAll('#agents > li')].find((it) => it.textContent.includes('mine'));
      row.querySelector('summary').focus();
      row.querySelector('summary').click();
      row.scrollIntoView({ block: 'center' });
      while (!row.querySelector('dd')) await new Promise(requestAnimationFrame);
      getSelection().selectAllChildren(row.querySelector('dd'));
      window.look = () => [Math.round(row.getBoundingClientRect().top / 4), row.contains(document.activeElement), String(getSelection())].join();
      window.seen = new Set();
      setInterval(() => window.seen.add(window.look()), 20);
      return window.look();
    });
    assert.match(where, /,true,Move the orders$/);
    report('mine', '--request', 'a', '--kind', 'permission', '--detail', 'Bash: set -e\n  git push <b>');
    await says('[open] .state', 'waiting');
    await page.waitForTimeout(1000);
    report('mine', '--request', 'a', '--answer', 'yes');
    await says('[open] .state', 'working');
    await page.waitForTimeout(1000);
    assert.deepEqual(await page.evaluate(() => [...window.seen]), [where]);

    await page.evaluate(() => getSelection().removeAllRanges());
    report('mine', '--request', 'b', '--kind', 'permission', '--detail', 'Bash: set -e\n  git push <b>');
    await says('[open] pre', 'git push');
    assert.equal(await page.textContent('[open] pre'), 'set -e\n  git push <b>');
    await page.fill('#filter', 'ORDERS');
    await says('#hidden', /^60 hidden, \d+ waiting$/);
    assert.equal(await page.locator('#agents > li').count(), 1);
  } finally {
    busy.kill('SIGKILL');
    await once(busy, 'exit');
  }
});

test('two tabs raise one notification for each alert, and one for what a restart hid', async (t) => {
  const { report, open, context, child, serve, link } = await start(t, { permissions: ['notifications'] });
  const { raised } = await noteNotifications(context);
  report('old', '--state', 'waiting');
  const tabs = [await open(), await open()];
  await tabs[0].says('#link-state', 'Live');
  await tabs[0].page.click('#notify');
  await tabs[1].says('#notify', 'are on');
  report('a', '--state', 'waiting');
  for (const { says } of tabs) await says('#verdict', '2 agents');

  child.kill('SIGKILL');
  await tabs[0].says('#trouble', 'are not live');
  assert.match(await tabs[0].page.title(), /^Not connected/);
  report('b', '--state', 'failed');
  assert.equal((await serve(link.port)).link.href, link.href);
  for (const { says } of tabs) await says('#verdict', '3 agents');
  await tabs[0].page.waitForTimeout(2300);
  assert.deepEqual([raised, await tabs[0].page.textContent('#trouble')], [['a needs input', 'b has failed'], '']);
});

test('no route gives data without the key, and a new key ends the old streams', async (t) => {
  const { home, mow, report, open, link, key } = await start(t);
  report('secret', '--state', 'waiting');
  for (const path of ['/api/agents', '/api/agents/events', '/api/agents/log?agent=secret', '/api/agents/show?agent=secret', '/api/agents/key', `/api/agents?key=${key}`]) {
    for (const headers of [{}, { authorization: 'Bearer ' }, { authorization: `Bearer ${key}0` }, { authorization: `Basic ${key}` }]) {
      assert.equal((await get(link, path, headers)).resume().statusCode, 401, path);
    }
  }
  assert.equal(fs.statSync(`${home}/.local/state/mow/page-key`).mode & 0o777, 0o600);
  const wrong = await open(link.href.replace(key, 'f'.repeat(64)));
  await wrong.says('#trouble', 'needs its key');
  assert.doesNotMatch(await wrong.page.content(), /secret/);
  await wrong.page.goto(link.href);
  await wrong.says('#agents', 'secret');
  const old = await open(link.href.replace(key, 'e'.repeat(64)).replace('/agents', '/agents/'));
  await old.says('#agents', 'secret');
  assert.deepEqual([await old.page.evaluate(() => localStorage.getItem('mow-key')), mow('serve', '--link')], [key, `${link.href}\n`]);
  await old.page.close();

  mow('serve', '--new-key');
  await wrong.says('#trouble', 'needs its key');
  assert.doesNotMatch(await wrong.page.content(), /secret/);
});

test("a tunnel's host reaches the agents page, and never the reviews", async (t) => {
  const { link, key } = await start(t, {}, '--allow-host', 'phone.test');
  const status = async (path, host) => (await get(link, path, { host, authorization: `Bearer ${key}` })).resume().statusCode;
  for (const path of ['/agents', '/agents/main.js', '/agents/dom.js', '/api/agents']) assert.equal(await status(path, 'Phone.test:8443'), 200, path);
  for (const path of ['/', '/api/metrics', '/main.js', '/agents/../api/metrics']) assert.ok((await status(path, 'phone.test')) >= 400, path);
  assert.equal(await status('/api/agents', 'other.test'), 400);
});

test('1,000 agents show and update, beside 50 streams whose readers have stalled', async (t) => {
  const { home, report, open, link, key } = await start(t);
  const feed = "const mow = require(process.argv[1]); for (let id = 0; id < 1000; id++) mow.reportAgent({ id, state: 'working', detail: 'x'.repeat(200) })";
  execFileSync(process.execPath, ['-e', feed, new URL('../../mow-node', import.meta.url).pathname], { cwd: home, env: { MOW_DISCOVER: '0', HOME: home } });
  const stalled = await Promise.all(Array.from({ length: 50 }, () => get(link, '/api/agents/events', { authorization: `Bearer ${key}` })));
  t.after(() => stalled.forEach((response) => response.on('error', () => {}).destroy()));
  const { page, says } = await open();
  await says('#counts', '1000 working');
  for (let round = 1; round <= 12; round++) {
    report(String(round), '--state', 'waiting');
    await says('#counts', `${round} waiting`);
  }
  assert.deepEqual([await page.locator('#agents > li').count(), (await get(link, '/api/metrics', { authorization: `Bearer ${link.hash.slice('#key='.length)}` })).resume().statusCode], [1000, 200]);
});

for (const [colorScheme, width] of [['light', 360], ['dark', 1280]]) {
  test(`axe finds no violation in ${colorScheme} at ${width} pixels, and an unreachable machine is named`, async (t) => {
    const { home, report, open } = await start(t, { colorScheme, viewport: { width, height: 900 } });
    fs.mkdirSync(`${home}/.config/mow`, { recursive: true });
    fs.writeFileSync(`${home}/.config/mow/config.json`, JSON.stringify({ machines: { box: { command: ['false'] } } }));
    for (const state of ['waiting', 'failed', 'idle', 'stalled', 'working']) report(state, '--state', state, '--detail', 'long'.repeat(70));
    const { page, says } = await open();
    await says('#machines', 'box is unreachable');
    assert.doesNotMatch(decodeURIComponent(await page.getAttribute('#icon', 'href')), /✓/);
    await page.click('#agents summary');
    await says('.entries', 'asked');
    await checkAccess(page);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth));
  });
}

test("an edit's text never passes for the next edit with the same line, on a cut link or under a selection", async (t) => {
  const { home, open } = await start(t);
  const hook = (event, to) => {
    const input = JSON.stringify({ hook_event_name: event, session_id: 's', tool_name: 'Edit', tool_input: { file_path: 'a.js', old_string: 'old', new_string: to } });
    execFileSync(MOW, ['hook'], { cwd: home, env: { MOW_DISCOVER: '0', HOME: home }, input });
  };
  const answerAndAsk = (answered, next) => [hook('PostToolUse', answered), hook('PermissionRequest', next)];
  hook('PermissionRequest', 'first');
  const { page, says } = await open();
  await page.locator('#agents summary').click();
  await says('pre', '+first');

  await page.route('**/api/agents/show*', (route) => route.abort());
  answerAndAsk('first', 'second');
  await says('.note', 'Only its line is known now');
  assert.deepEqual([await page.locator('pre').count(), await page.locator('.prose').allTextContents()], [0, ['Edit: a.js +1 -1']]);
  await page.unrouteAll();
  await says('pre', '+second');

  await page.locator('.added').selectText();
  answerAndAsk('second', 'third');
  await says('[data-request]', /^This request is over\. It asks/);
  assert.match(await page.evaluate(() => String(getSelection())), /second/);
  // The page may still show the moment between the two hooks, in which the line is no request's.
  await says('summary .state', 'waiting');
  await page.locator('#agents .detail').selectText();
  await says('pre', '+third');
  assert.deepEqual(await page.locator('.over').allTextContents(), ['', '']);
  answerAndAsk('third', 'fourth');
  await says('summary .over', 'this request is over');
});
