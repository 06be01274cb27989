// The page as it is used over a day: with a team, a squad's files, bad lines, restarts and a busy chat.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { chatServer } from '../../scripts/browser.mjs';
import { scratch } from '../../mow-node/test/helpers.mjs';
import { MOW, serve } from '../../scripts/browser.mjs';
import { checkAccess, chosen, message, open, project, record, usual, verdicts } from './helpers.mjs';

function write(folder, name, text) {
  fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  fs.writeFileSync(path.join(folder, name), text);
}

const inFolder = (cwd, lines) => lines.replaceAll('{"ts"', `{"cwd":${JSON.stringify(cwd)},"ts"`);

for (const colorScheme of ['light', 'dark']) {
  test(`drift, verified findings and a team show and follow their files, in ${colorScheme}`, async (t) => {
    const files = scratch(t);
    write(files, 'agents/_shared/lead-rules.md', '## Scope\nsecret words\n## <i>Verdicts</i>\na\n');
    write(files, 'agents/lead-plan.md', '## Scope\nsecret words\n## <i>Verdicts</i>\na\n');
    write(files, 'agents/lead-review.md', '## Scope\nother words\n');
    const verified = record('shop', 'finding-verified', { reviewer: 'lead', decision: 'REJECTED' });
    write(files, 'one/a/memory/squad-metrics.jsonl', inFolder('/home/one/shop', verdicts('shop', 'REVISE', 1, 3) + verified));
    write(files, 'two/b/memory/squad-metrics.jsonl', inFolder('/Users/two/src/shop', verdicts('shop', 'APPROVE', 1, 7)));
    const flags = ['--agents', path.join(files, 'agents'), ...['one', 'two'].flatMap((name) => ['--member', `${name}=${path.join(files, name)}`])];
    const { page, says, server } = await open(t, {}, { flags, colorScheme });

    assert.deepEqual(await page.locator('#project-list .name').allTextContents(), ['All projects', 'shop']);
    await says('#answer', '30% (3 of 10)');
    assert.deepEqual((await page.locator('#verified tbody tr > *').allTextContents()).slice(0, 4), ['lead', '0', '1', '0']);
    assert.deepEqual(await page.locator('#drift summary b').allTextContents(), ['lead-review', 'lead-plan']);
    await says('#drift li', '<i>Verdicts</i> MISSING');
    const reply = await (await fetch(`${server.url}api/metrics`, { headers: { authorization: `Bearer ${server.key}` } })).text();
    assert.match(reply, /lead-review/);
    assert.ok(![files, '/home/one', 'secret words'].some((text) => reply.includes(text)));
    for (const width of [1280, 360]) {
      await page.setViewportSize({ width, height: 800 });
      await checkAccess(page);
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
    }

    await page.getByLabel('Member').selectOption('two');
    await says('#answer', /0% \(0 of 7\).*, for two$/);
    fs.copyFileSync(path.join(files, 'agents/lead-plan.md'), path.join(files, 'agents/lead-review.md'));
    await says('#drift-summary', '0 of 2 behind');
  });
}

test("a bad line's warning names its worktree, closes on Escape, and goes when the line is repaired", async (t) => {
  const good = inFolder('/src/shop/.claude/worktrees/fix', verdicts('shop', 'REVISE', 1, 1));
  const bad = `${good}${good.replace('REVISE', 'REVIZE')}${good}`;
  const { page, says, root } = await open(t, { '-src-shop--claude-worktrees-fix': bad });
  await page.locator('#warning-count').press('Enter');
  await says('#warning-list', 'shop, worktree fix, line 2');
  await page.keyboard.press('Escape');
  assert.equal(await page.locator('#warning-list').isVisible(), false);
  write(root, '-src-shop--claude-worktrees-fix/memory/squad-metrics.jsonl', bad.replace('REVIZE', 'REVISE'));
  await says('#answer', '3 of 3');
  assert.equal(await page.locator('#warnings').isVisible(), false);
});

test('the command that an empty page offers records to that page', async (t) => {
  const { page, says, root } = await open(t, {});
  const [, ...words] = (await page.locator('#no-records code', { hasText: 'reviews record' }).innerText()).split(' ');
  execFileSync(MOW, words, { cwd: scratch(t), env: { MOW_DISCOVER: '0', HOME: root } });
  await says('#answer', '0 of 1');
});

test("with a team, the empty page's command records for the chosen member, whose numbers are never another's", async (t) => {
  const files = scratch(t);
  const { page, says, server, root } = await open(t, {}, { flags: ['one', 'two'].flatMap((name) => ['--member', `${name}=${path.join(files, name)}`]) });
  assert.equal(await page.locator('#warnings').isVisible(), false);
  await page.getByLabel('Member').selectOption('two');
  await says('#record-command', /:2$/);
  const [, ...words] = (await page.locator('#record-command').innerText()).split(' ');
  execFileSync(MOW, words, { cwd: scratch(t), env: { MOW_DISCOVER: '0', HOME: root } });
  await says('#answer', /0 of 1.*, for two$/);
  assert.deepEqual(fs.readdirSync(files), ['two']);

  server.stop();
  await says('#server-state', 'does not answer');
  await page.getByLabel('Member').selectOption('one');
  await says('#unknown', 'The numbers of one show once the server answers');
  assert.equal(await page.locator('#answer').isVisible(), false);
});

test('a link scrolls to its project, which says why it has no 90 days and what it is apart from', async (t) => {
  const many = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`p${index}`, verdicts(`p${index}`, 'APPROVE', 1, 1)]));
  const namesake = (folder) => [`-src-${folder}-zoo`, inFolder(`/src/${folder}/zoo`, verdicts('zoo', 'REVISE', 1, 1))];
  const { page, says } = await open(t, { ...many, ...Object.fromEntries(['play', 'work'].map(namesake)) });
  await project(page, 'work').click();
  await page.goto(page.url());
  await says('#window-note', '90 days is offered from 100 verdicts on');
  await says('#namesakes', /apart from .*play.*same_projects/);
  const { y, height } = await project(page, 'work').boundingBox();
  assert.ok(y >= 0 && y + height <= 901, `it is at ${y}`);
});

test('drift names a reference that has no agent, and one that cannot be read', async (t) => {
  const agents = scratch(t);
  write(agents, '_shared/lead-rules.md', '## Scope\na\n');
  const { says } = await open(t, usual, { flags: ['--agents', agents] });
  await says('#drift', '_shared/lead-rules.md matches no agent');
  fs.symlinkSync('nowhere', path.join(agents, '_shared/qa-rules.md'));
  await says('#drift', /^_shared\/qa-rules.md cannot be read/);
});

test('a stopped server is not live, and says since when', async (t) => {
  const { says, server } = await open(t, usual);
  server.child.kill('SIGSTOP');
  await says('#server-state', /Not live since \d/);
  server.child.kill('SIGCONT');
  await says('#server-state', /^Live/);
});

test('a link outlasts a restart, and one to an unknown project says so', async (t) => {
  const { page, says, root, append, chat } = await open(t, usual);
  await project(page, 'shop').click();
  append('0-first', verdicts('another', 'APPROVE', 1, 1));
  const again = await serve(root, chat.port);
  t.after(again.stop);
  await page.goto(`${again.url}${new URL(page.url()).search}#key=${again.key}`);
  await says('#scope', 'shop');
  await page.goto(`${again.url}?project=none`);
  await says('#unknown', 'unknown to this server');
  assert.deepEqual(await chosen(page), ['All projects']);
  assert.ok(await page.getByRole('button', { name: '90d' }).isVisible());
});

test('the list of projects is one stop for the Tab key', async (t) => {
  const { page } = await open(t, Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`p${index}`, verdicts(`p${index}`, 'APPROVE', 1, 1)])));
  const isInList = () => page.evaluate(() => Boolean(document.activeElement.closest('#project-list')));
  await project(page, 'All projects').focus();
  await page.keyboard.press('Tab');
  assert.equal(await isInList(), false);
  for (const key of ['Shift+Tab', 'End', 'ArrowUp', 'Enter']) await page.keyboard.press(key);
  assert.deepEqual(await chosen(page), (await page.locator('#project-list .name').allTextContents()).slice(-2, -1));
});

test('the chat divides days and rooms, holds long words, and keeps a reader in place', async (t) => {
  const history = Array.from({ length: 500 }, (_, index) => message(`old ${index}.`, { timestamp: Date.now() - (index < 100 ? 3 * 86_400_000 : 0) }));
  const { page, says, chat } = await open(t, usual, { history });
  await says('#chat-log', 'old 499');
  const read = page.getByText('old 250.');
  await read.scrollIntoViewIfNeeded();
  const { y } = await read.boundingBox();
  for (let count = 0; count < 20; count += 1) chat.send(message('x'.repeat(2000), { agent: 'y'.repeat(300), room: 'plan' }));
  chat.send(message('last', { room: 'plan' }));
  await says('#chat-log', 'last');
  const moved = (await read.boundingBox()).y - y;
  assert.ok(Math.abs(moved) < 2, `it moved by ${moved}`);
  const dividers = await page.locator('.divider').allTextContents();
  assert.match(dividers.join('|'), /^Room: review · \w+ \d+, \d{4}\|\w+ \d+, \d{4}\|Room: plan$/);
  assert.ok(await page.locator('#chat-log').evaluate((log) => log.scrollWidth <= log.clientWidth && document.documentElement.scrollWidth <= innerWidth));
});

test('a full panel keeps its messages through a restart of the chat server, doubles none, and follows the newest', async (t) => {
  const history = Array.from({ length: 500 }, (_, index) => message(`old ${index}.`));
  const { page, says, chat } = await open(t, usual, { history });
  await says('#chat-log', 'old 499.');
  await chat.stop();
  const again = await chatServer([history[499], message('after the restart')], chat.port);
  t.after(() => again.stop());
  await says('#chat-log', 'after the restart');
  await page.setViewportSize({ width: 1280, height: 600 });
  again.send(message('the newest'));
  await says('#chat-log', 'the newest');
  assert.deepEqual(await Promise.all(['old 400.', 'old 499.'].map((text) => page.locator('.message', { hasText: text }).count())), [1, 1]);
  await page.waitForFunction(() => ((log) => log.scrollHeight - log.scrollTop - log.clientHeight < 40)(document.getElementById('chat-log')));
});

test('a reader who has scrolled back stays through restarts, and End returns to the newest while messages come', async (t) => {
  const history = Array.from({ length: 200 }, (_, index) => message(`old ${index}.`));
  const { page, says, chat } = await open(t, usual, { history });
  await says('#chat-log', 'old 199.');
  const read = page.getByText('old 100.');
  await read.scrollIntoViewIfNeeded();
  const places = [(await read.boundingBox()).y];
  let server = chat;
  t.after(() => server.stop());
  for (const round of [1, 2]) {
    await server.stop();
    await says('#chat-state', 'Disconnected');
    places.push((await read.boundingBox()).y);
    server = await chatServer([message(`restart ${round}.`)], chat.port);
    await says('#chat-log', `restart ${round}.`);
    places.push((await read.boundingBox()).y);
  }
  assert.ok(Math.max(...places) - Math.min(...places) < 2, String(places));

  await page.locator('#chat-log').press('End');
  for (let count = 0; count < 10; count += 1) server.send(message(`new ${count}.`));
  await says('#chat-log', 'new 9.');
  assert.ok(await page.locator('#chat-log').evaluate((log) => log.scrollHeight - log.scrollTop - log.clientHeight < 2));
});

test('a scroll back counts even if the chat changes its size in the same frame', async (t) => {
  const history = Array.from({ length: 200 }, (_, index) => message(`old ${index}.`));
  const { page, says } = await open(t, usual, { history });
  await says('#chat-log', 'old 199.');
  const top = await page.locator('#chat-log').evaluate(async (log) => {
    const frame = () => new Promise((resolve) => log.ownerDocument.defaultView.requestAnimationFrame(resolve));
    await frame();
    log.scrollTop = 500;
    log.style.maxHeight = '200px';
    await frame().then(frame);
    return log.scrollTop;
  });
  assert.equal(top, 500);
});

test('the browser keeps the key of the link, and a page with none says what to do', async (t) => {
  const { page, says, server } = await open(t, usual);
  assert.equal(page.url(), server.url);
  await page.reload();
  await says('#answer', 'REVISE rate');
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await says('#server-state', 'this page needs its key');
  assert.equal(await page.locator('#project-list .name').count(), 0);
  await page.goto(server.link);
  await says('#answer', 'REVISE rate');
});
