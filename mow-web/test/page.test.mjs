import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chatServer } from '../../scripts/browser.mjs';
import { checkAccess, chosen, message, open, project, record, usual, verdicts } from './helpers.mjs';

test('a project is chosen by mouse, keyboard or select, and the URL keeps it', async (t) => {
  const { page, says } = await open(t, usual);
  assert.deepEqual(await chosen(page), ['All projects']);
  await project(page, 'shop').click();
  await says('#answer', 'REVISE rate 18% (4 of 22) in the last 30 days, down from 35% (7 of 20)');
  assert.deepEqual(await project(page, 'shop').locator('.badge').allInnerTexts(), ['18 APPROVE', '11 REVISE', '13 BLOCK']);

  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Enter');
  assert.deepEqual(await chosen(page), ['big']);
  assert.equal(await page.evaluate(() => getComputedStyle(document.activeElement).outlineWidth), '2px');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Space');
  assert.deepEqual(await chosen(page), ['All projects']);

  await page.getByRole('combobox').selectOption({ label: 'shop' });
  await page.getByRole('button', { name: '7d' }).click();
  await page.reload();
  await says('#answer', '100% (4 of 4) in the last 7 days');
  assert.deepEqual(await chosen(page), ['shop']);
  await page.goBack();
  await says('#answer', 'in the last 30 days');
});

test('each window needs no request, and 90d comes with 100 verdicts', async (t) => {
  const { page, says, server } = await open(t, usual);
  server.stop();
  await says('#server-state', 'does not answer');
  await project(page, 'big').click();
  for (const [name, answer] of [['7d', 'No verdicts in the last 7 days'], ['90d', '0% (0 of 60) in the last 90 days'], ['All', '40% (40 of 100) over all time'], ['30d', 'No verdicts in the last 30 days']]) {
    await page.getByRole('button', { name, exact: true }).click();
    await says('#answer', answer);
    assert.equal(await page.locator('[aria-pressed="true"]').innerText(), name);
  }
  await says('#trend', 'Choose a longer window');
  await project(page, 'shop').click();
  assert.deepEqual(await page.locator('#windows button:visible').allInnerTexts(), ['7d', '30d', 'All']);
});

test('a record appears live, and the chart keeps its title, its description and the focus', async (t) => {
  const { page, says, append } = await open(t, {});
  await says('#no-records', 'mow reviews record');
  const labels = await page.evaluateHandle(() => ['trend-title', 'trend-desc'].map((id) => document.getElementById(id)));
  await project(page, 'All projects').focus();
  append('a', verdicts('shop', 'REVISE', 0, 1) + verdicts('shop', 'APPROVE', 0, 2) + verdicts('shop', 'BLOCK', 0, 1));
  await says('#answer', '25% (1 of 4) in the last 30 days; too few reviews');
  assert.match(await page.evaluate(() => document.activeElement.textContent), /^All projects/);

  await project(page, 'shop').click();
  await page.setViewportSize({ width: 1024, height: 700 });
  assert.deepEqual(await labels.evaluate((nodes) => nodes.map((node) => node.parentElement?.id)), ['chart', 'chart']);
  assert.equal(await page.getByRole('img', { name: /last 8 ISO weeks.*25% of 4/ }).getAttribute('focusable'), 'false');
  assert.deepEqual(await page.locator('#plot rect').evaluateAll((bars) => bars.map((bar) => bar.getAttribute('fill'))), ['url(#lined)', 'url(#dotted)', 'url(#hatched)']);
  assert.deepEqual(await page.locator('#week-rows td').allTextContents(), [...Array(21).fill('0'), '2', '1', '1']);
  const [left, middle, right] = await Promise.all(['nav', 'main', 'aside'].map((column) => page.locator(column).boundingBox()));
  assert.ok(left.x + left.width <= middle.x && middle.x + middle.width <= right.x);
});

test('markup in every text field stays text', async (t) => {
  const markup = (field) => `<img src=x onerror="document.title='${field}'"><i>${field}</i>`;
  const overturned = record(markup('project'), 'finding-overturned', { overturned_reviewer: markup('overturned'), finding_class: markup('class') });
  const records = record(markup('project'), 'verdict', { reviewer: markup('reviewer'), verdict: 'REVISE' }) + overturned.repeat(3);
  const history = [message(markup('message'), { agent: markup('agent'), level: markup('level'), timestamp: markup('time') })];
  const { page, says, chat } = await open(t, { a: `${records}${markup('line')}\n` }, { history });
  await says('#chat-log', markup('message'));
  chat.send({ type: 'lifecycle', event: 'room-changed', room: markup('room') });
  await project(page, 'project</i>').click();
  await page.getByText('1 parse warning').click();
  const places = { '#scope': 'project', '#warning-list': 'project', '#project-select': 'project', '#reviewers': 'reviewer', '.leaders span': 'class', '.leaders p': 'overturned', '.about': 'agent', '#chat-room': 'room' };
  for (const [selector, field] of Object.entries(places)) await says(selector, markup(field));
  await says('#warning-list', 'line 5: not valid JSON');
  assert.deepEqual([await page.locator('i, img[onerror]').count(), await page.title()], [0, 'Review trends · mow']);
});

test('the chat keeps 500 messages, and comes back when its server does', async (t) => {
  const { page, says, chat } = await open(t, usual, { history: Array.from({ length: 510 }, (_, index) => message(`old ${index}`)) });
  await says('#chat-log', 'old 509');
  for (const frame of ['not JSON', 'null', message('new')]) chat.send(frame);
  await says('#chat-log', 'new');
  const texts = await page.locator('.message > p:last-child').allTextContents();
  assert.deepEqual([texts.length, texts[0]], [500, 'old 11']);

  await chat.stop();
  await says('#chat-state', 'Disconnected');
  await says('#chat-empty', `No chat server answers on port ${chat.port}`);
  const restarted = await chatServer([message('again')], chat.port);
  t.after(restarted.stop);
  await says('#chat-log', 'again');
  assert.deepEqual([await page.locator('.message').count(), await page.locator('#chat-state').innerText()], [500, 'Connected']);
});

test('retries wait 1 s, doubling to 30 s, give or take 500 ms', async (t) => {
  // The chat's waits are noted and skipped; only the poll waits exactly two seconds.
  const prepare = (page) => page.addInitScript(() => {
    const wait = window.setTimeout;
    window.waits = [];
    window.setTimeout = (callback, ms) => wait(callback, ms === 2000 || window.waits.push(ms) > 7 ? ms : 0);
  });
  const { page, says, chat } = await open(t, {}, { prepare });
  await says('#chat-state', /^Connected/);
  await chat.stop();
  while ((await page.evaluate(() => window.waits.length)) < 7) await page.waitForTimeout(50);
  const waits = await page.evaluate(() => window.waits.slice(0, 7));
  assert.deepEqual(waits.map((ms) => Math.round(ms / 1000)), [1, 2, 4, 8, 16, 30, 30]);
  assert.ok(waits.some((ms) => ms % 1000 !== 0));
});

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds no violation in ${colorScheme}`, async (t) => {
    const { page, says, append } = await open(t, {}, { colorScheme, history: [message('one'), message('two', { level: 'phase' })] });
    const check = () => checkAccess(page);
    await check();
    append('a', `${usual.a}oops\n${record('shop', 'finding-overturned', { overturned_reviewer: 'lead', finding_class: 'style' }).repeat(3)}`);
    append('b', verdicts('up', 'REVISE', 1, 10) + verdicts('up', 'APPROVE', 40, 10));
    await says('#project-list', '100% ↑');
    await check();
    await page.emulateMedia({ reducedMotion: 'reduce', contrast: 'more' });
    await project(page, 'shop').click();
    await page.locator('summary').click();
    await check();
    assert.equal(await project(page, 'shop').evaluate((button) => getComputedStyle(button).transitionDuration), '0s');
    await page.setViewportSize({ width: 375, height: 700 });
    await check();
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 375));
  });
}
