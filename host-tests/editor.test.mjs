// The packed extension in a real VS Code, with a real Claude Code in its terminal. RECORD=1 redraws the manual's picture.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Agent } from './support/agent.mjs';
import { startEditor } from './support/editor.mjs';
import { later } from './support/model.mjs';
import { CHECKOUT, MOW, SETTLE_MS, World, eventually } from './support/world.mjs';

async function start(t) {
  const world = await World.start();
  t.after(() => world.end());
  return world;
}

/** Checks that the window has shown exactly these messages since the last check. */
async function told(window, ...wanted) {
  if (wanted.length > 0) await window.messages.nth(wanted.length - 1).waitFor();
  await sleep(SETTLE_MS);
  assert.deepEqual(await window.takeMessages(), wanted);
}

test('two windows, with Claude Code in one of two terminals', async (t) => {
  const world = await start(t);
  const claude = new Agent(world, 'claude', 'shop').hook();
  const open = await startEditor(world, claude.launch.env);
  const [blog, shop] = [await open('blog'), await open('shop')];
  await blog.setFocus(false);
  await shop.newTerminal(claude.launch.command.join(' '));
  // A low terminal does not show the footer. The session's first hook tells that the prompt is about to take keys.
  await claude.is({ state: 'idle' });
  await shop.shows(/❯/);

  // The terminal in front delays its alert, and typing there reads its turn.
  await shop.type(world.model.task({ text: 'Looked at it.' }));
  await claude.is({ state: 'idle', detail: 'Looked at it.' });
  await told(shop);
  assert.equal(claude.row().unread, true);
  await eventually(async () => {
    await shop.page.keyboard.press('ArrowRight');
    assert.equal(claude.row().unread, false);
  });

  const [write, push, end] = [later(), later(), later()];
  const script = 'set -e\nnpm test\ngit push --force origin main';
  await shop.type(world.model.task(
    { calls: [{ name: 'Write', input: { file_path: world.path('shop/cart.js'), content: 'export const total = 0;\n' } }], after: write.after },
    { calls: [{ name: 'Bash', input: { command: script } }], after: push.after },
    { text: 'Pushed.', after: end.after },
  ));
  await shop.newTerminal('echo second-$((1 + 1))');
  await shop.shows('second-2');
  write.release();
  await Promise.all([shop.says('1 waiting'), blog.says('1 waiting')]);
  await told(shop, 'shop needs input · Please do task-1. (main): Write: cart.js +1 -0');
  await told(blog);
  // The key is pressed in a terminal, which would take it for its own.
  await shop.page.locator('.terminal-wrapper.active').click();
  await shop.page.keyboard.press('Control+Alt+j');
  await shop.shows('Do you want');
  await shop.page.keyboard.press('Enter');
  await shop.says('1 working');

  await shop.command('Terminal: Focus Next Terminal Group');
  await shop.shows('second-2');
  await Promise.all([shop.setFocus(false), blog.setFocus(true)]);
  push.release();
  await blog.page.getByRole('button', { name: 'Go There' }).click();
  await shop.shows('Do you want');
  await Promise.all([shop.setFocus(true), blog.setFocus(false)]);
  await told(shop);
  await shop.command('Terminal: Focus Next Terminal Group');
  await shop.shows('second-2');
  assert.equal(world.run('mow', 'jump'), '');
  await shop.shows('Do you want');

  for (const [id, state, detail] of [['docs', 'working', 'Edit: guide.md'], ['deploy', 'working', 'Bash: make release']]) world.run('mow', 'agents', 'report', '--id', id, '--state', state, '--detail', detail);
  await shop.page.locator('.activitybar [aria-label^="mow"]').first().click();
  await shop.row('shop').locator('.monaco-tl-twistie').click();
  await shop.row(/^git push --force origin main$/).waitFor();
  await shop.row('cart.js+1 -0').click();
  await shop.page.locator('.view-line', { hasText: 'total' }).waitFor();
  for (const colorScheme of process.env.RECORD ? ['light', 'dark'] : []) {
    await shop.page.emulateMedia({ colorScheme });
    await sleep(2000);
    await shop.page.screenshot({ path: `${CHECKOUT}/${colorScheme === 'dark' ? 'docs/editor.png' : 'target/editor-light.png'}` });
  }

  // The terminal stays the active one while the person works in a file.
  await shop.page.locator('.terminal-wrapper.active').click();
  await shop.page.keyboard.press('Enter');
  await shop.says('3 working');
  await shop.page.locator('.view-line', { hasText: 'total' }).click();
  end.release();
  await told(shop, 'shop has ended its turn · Please do task-1. (main): Pushed.');
  assert.equal(claude.row().unread, true);
});

test('tmux in a terminal, text that looks like markup, the menu, and a window that was closed', async (t) => {
  const world = await start(t);
  const open = await startEditor(world);
  const window = await open('shop');
  const pane = world.tmux('new-window', '-d', '-P', '-F', '#{pane_id}', 'mow agents report --id inner --state working --pid $$; echo inner-screen; exec cat').trim();
  const report = (state, detail = '') => world.tmux('run-shell', `TMUX_PANE=${pane} mow agents report --id inner --state ${state} --detail '${detail}'`);
  await window.newTerminal(`tmux -S ${world.path('tmux')} attach`);
  await window.shows('[0]');
  await window.newTerminal('echo second-$((1 + 1))');
  const markup = '$(bug) [run](command:workbench.action.closeWindow) **bold**';
  report('waiting', markup);
  await window.messages.first().waitFor();
  assert.equal(await window.messages.locator('a, .codicon').count(), 0);
  assert.deepEqual((await window.takeMessages()).map((text) => text.replaceAll('\u200b', '')), [`inner needs input: ${markup}`]);
  await window.status.click();
  await window.shows('inner-screen');
  report('idle');
  await eventually(async () => {
    await window.page.keyboard.press('x');
    assert.deepEqual(world.agents().map(({ state, unread }) => [state, unread]), [['idle', false]]);
  });

  report('failed', markup);
  await window.page.locator('.activitybar [aria-label^="mow"]').first().click();
  // A row that is drawn again, as the view opens, forgets the pointer.
  await eventually(async () => {
    await window.status.hover();
    await window.row('**bold**').hover();
    await window.page.locator('.monaco-hover', { hasText: '**bold**' }).waitFor({ timeout: 3000 });
  });
  assert.equal(await window.page.locator('.codicon-bug, .monaco-hover :is(a, strong)').count(), 0);
  const choose = async (entry) => {
    await window.page.locator('.sidebar .monaco-list-row').first().click({ button: 'right' });
    await sleep(300);
    await window.page.getByRole('menuitem', { name: entry }).click();
  };
  await choose('Rename');
  await window.page.locator('.quick-input-box input').fill('--outer');
  await window.page.keyboard.press('Enter');
  await window.row('--outer').waitFor();
  await choose('Dismiss');
  await window.says('1 idle');
  await choose('Mute');
  await window.row('Muted').waitFor();
  await choose('Unmute');
  await window.says('1 idle');

  // The extension of a page that is gone runs on, and believes that its terminal is in front.
  await window.page.locator('.sidebar .monaco-list-row').first().click();
  await sleep(1000);
  await window.page.context().setOffline(true);
  await (await window.page.context().newCDPSession(window.page)).send('Page.setWebLifecycleState', { state: 'frozen' });
  window.page.evaluate('for (;;);').catch(() => {});
  await sleep(300);
  report('working');
  report('idle');
  await sleep(3000);
  assert.equal(world.agents()[0].unread, true);
});

test('mow is missing, too old and killed, and a workspace cannot name the program', async (t) => {
  const world = await start(t);
  const install = (script) => fs.writeFileSync(world.path('bin/mow'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  fs.rmSync(world.path('bin/mow'));
  world.write('shop/.vscode/settings.json', { 'mow.path': world.path('shop/mow') });
  fs.writeFileSync(world.path('shop/mow'), '#!/bin/sh\ntouch ~/ran\n', { mode: 0o755 });
  const window = await (await startEditor(world))('shop');
  const folders = ['.local/state/mow/bin', '.cargo/bin', '.local/bin'].map((folder) => world.path(folder)).join(', ');
  await told(window, `The mow program was not found on PATH or in ${folders}, /opt/homebrew/bin, /usr/local/bin. Install it, or give its full path in the setting mow.path.`);
  install('exit 2');
  await told(window, 'This mow is too old for the extension. Update it.');
  install(`echo $$ > ~/pid; exec ${MOW} "$@"`);
  await window.says('No agents');
  process.kill(Number(world.read('pid')), 'SIGKILL');
  world.run(MOW, 'agents', 'report', '--id', 'a', '--state', 'waiting');
  await told(window, 'a needs input');
  assert.equal(fs.existsSync(world.path('ran')), false);
});

test('"Show as Text" belongs to one request, and says so when that is over', async (t) => {
  const world = await start(t);
  const window = await (await startEditor(world))('shop');
  const report = (...words) => world.run('mow', 'agents', 'report', '--host', 'bot', '--id', 'job', '--request', ...words);
  // The two differ only in the middle, which their line leaves out.
  const ask = (id, middle) => report(id, '--kind', 'permission', '--detail', `Bash: ${'a'.repeat(170)}\n${middle}\n${'z'.repeat(170)}`);
  const editor = (text) => window.page.locator('.editor-instance .view-line', { hasText: text }).first().waitFor();
  ask('1', 'first');
  await window.page.locator('.activitybar [aria-label^="mow"]').first().click();
  await window.row('job').locator('.monaco-tl-twistie').click();
  await window.row('first').click();
  await editor('first');

  report('1', '--answer', 'yes');
  ask('2', 'second');
  await editor(/^THIS.REQUEST.IS.OVER/);
  await editor('first');
  await window.row('second').click();
  await editor('second');
  assert.equal(await window.page.locator('.editor-instance .view-line', { hasText: /IS.OVER/ }).count(), 0);
});

test('from 15 agents on two machines to none, with a relaunched terminal and a reload', async (t) => {
  const world = await start(t);
  for (let job = 1; job <= 14; job++) {
    for (const state of ['working', job === 2 ? 'failed' : 'idle']) world.run('env', `HOME=${job % 2 ? world.home : world.path('far')}`, 'mow', 'agents', 'report', '--id', `job-${job}`, '--state', state);
  }
  world.run('mow', 'machines', 'add', 'far', '--mow', MOW, '--', 'env', `HOME=${world.path('far')}`);
  const shop = await (await startEditor(world))('shop');
  await shop.newTerminal('echo first');
  await shop.command('Terminal: Relaunch Active Terminal');
  await shop.shows(/^\s*bash-[\d.]+[#$]\s*$/);
  world.write('ask.json', { hook_event_name: 'PermissionRequest', session_id: 's', tool_name: 'Edit', tool_input: { file_path: 'cart.js', old_string: 'old', new_string: 'new' } });
  await shop.type('CLAUDE_PID=$$ mow hook < ~/ask.json; echo asked-$((1 + 1))');
  await shop.says('1 waiting, 1 failed, 13 idle');
  await shop.newTerminal('echo second-$((1 + 1))');
  await shop.shows('second-2');
  await shop.page.reload();
  // The browser goes on loading only while this process answers it, so the jump must not block.
  const jumped = await promisify(execFile)(MOW, ['jump', 'shop'], { env: world.env, cwd: world.home });
  assert.equal(jumped.stdout.replace(/.*cannot raise.*\n/, ''), '');
  await shop.shows('asked-2');

  await shop.command('Focus on Agents View');
  await shop.row(/shop.*waiting \d+s/).locator('.monaco-tl-twistie').click();
  const colourOf = (text) => shop.row(text).locator('.label-name').evaluate((label) => globalThis.getComputedStyle(label).color);
  await eventually(async () => assert.equal(new Set([await colourOf('+new'), await colourOf('-old'), await colourOf('It asks')]).size, 3));
  if (process.env.RECORD) await shop.page.screenshot({ path: `${CHECKOUT}/target/queue-in-editor.png` });
  // The view draws only the rows that fit, so the open one is closed again.
  await shop.row(/shop.*waiting \d+/).locator('.monaco-tl-twistie').click();
  await shop.row('It asks').waitFor({ state: 'detached' });
  await shop.command('Dismiss All Finished Agents');
  await eventually(() => assert.deepEqual(world.agents().filter((agent) => agent.unread), []));
  world.run('mow', 'agents', 'mute', 'far/job-2');
  await shop.row(/far\/job-2.*Muted/).waitFor();
  for (const label of [/^shop.*waiting/, /far\/job-2.*failed/]) {
    await shop.row(label).hover();
    await shop.row(label).getByRole('button', { name: 'Dismiss' }).click();
    // The rows below move up once it has gone.
    await shop.row(label).waitFor({ state: 'detached' });
  }
  await eventually(() => assert.deepEqual(new Set(world.agents().map((agent) => agent.state)), new Set(['idle'])));
});
