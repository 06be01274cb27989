// Other machines, through a real OpenSSH server and a real container.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Agent } from './support/agent.mjs';
import { connect } from './support/far.mjs';
import { MOW, World, eventually } from './support/world.mjs';

async function pair(t) {
  const far = await World.start();
  const { world: near, told } = await World.watched(t);
  t.after(() => far.end());
  return { near, far, told, link: await connect(near, far) };
}

function openBoard(near) {
  const pane = near.tmux('new-window', '-P', '-F', '#{pane_id}', 'mow watch --all').trim();
  const screen = () => near.tmux('capture-pane', '-p', '-t', pane);
  return { screen, press: (key) => near.tmux('send-keys', '-t', pane, key), shows: (wanted) => eventually(() => assert.match(screen(), wanted)) };
}

test('a real Claude Code asks on the far side, and the near board alerts, peeks and jumps', async (t) => {
  const { near, far, told } = await pair(t);
  assert.equal(near.run('mow', 'machines', 'add', 'box'), 'Added box, which has 0 agents\n');
  const claude = await new Agent(far, 'claude', 'shop').hook().open();
  await claude.ask({ calls: [{ name: 'Bash', input: { command: 'touch made' } }] }, { text: 'Made it.' });
  await told('shop waiting Bash: touch made');

  const board = openBoard(near);
  await board.shows(/box\/shop/);
  board.press('Enter');
  await board.shows(/Do you want to proceed/);
  const windows = () => near.tmux('list-windows', '-F', '#{window_name} #{window_active}').match(/^box .*/gm);
  for (let jump = 0; jump < 2; jump++) {
    near.tmux('select-window', '-t', ':0');
    board.press('t');
    await eventually(() => assert.deepEqual(windows(), ['box 1']));
    await eventually(() => assert.match(near.tmux('capture-pane', '-p', '-t', ':box'), /Do you want to proceed/));
  }
  assert.match(near.run('mow', 'jump', '--all'), /run: ssh -t .* box env .* attach -E -t '?%1/);
  board.press('Escape');
  await claude.answer(/Do you want to proceed/, 'Enter');
  await told('shop idle Made it.');
  near.run('mow', 'agents', 'dismiss', 'box/shop');
  assert.equal(claude.row().unread, false);
});

test('a link that goes silent is unreachable, alerts after a minute, and catches up once', async (t) => {
  const { near, far, told, link } = await pair(t);
  near.run('mow', 'machines', 'add', 'box', '--', 'ssh', '-p', '22', 'box');
  const board = openBoard(near);
  far.run('mow', 'agents', 'report', '--id', 'a', '--state', 'waiting', '--detail', 'First?');
  await told('a waiting First?');
  await board.shows(/First\?/);
  link.cut();
  await board.shows(/Stale · First\?[^]*box {2}unreachable/);
  far.run('mow', 'agents', 'report', '--id', 'b', '--state', 'failed', '--detail', 'Meanwhile');
  await board.shows(/unreachable for [345]\ds/);
  await board.shows(/unreachable for 5\ds/);
  // That alert is about no agent, so its variables for one are empty.
  await told('  ');
  link.mend();
  await told('b failed Meanwhile');
});

test('SSH never prompts, and the machine names the command to run', async (t) => {
  const { near } = await pair(t);
  near.run('mow', 'machines', 'add', 'box');
  near.run('ssh-keygen', '-q', '-p', '-N', 'a passphrase', '-f', near.path('key'));
  const board = openBoard(near);
  await board.shows(/SSH wants a password or a passphrase; run `ssh-add`/);
  near.write('known', '');
  await board.shows(/does not know its host key.*`ssh box`/);
  assert.doesNotMatch(board.screen(), /Enter passphrase|yes\/no/);
});

test('a container has its own processes and home, and a killed mow leaves none in it', async (t) => {
  const near = await World.start();
  t.after(() => near.end());
  fs.mkdirSync(near.path('inside'));
  const start = `mount -t tmpfs none inside && HOME=$PWD/inside; export HOME; sleep infinity & mow agents report --id dev --state waiting --pid $!; touch ready; wait; exec sleep infinity`;
  const outer = near.spawn('unshare', '--pid', '--fork', '--mount-proc', '--kill-child', 'sh', '-c', start);
  t.after(() => outer.kill('SIGKILL'));
  await eventually(() => fs.statSync(near.path('ready')));
  const enter = ['nsenter', '--pid', '--mount', '--target', near.run('pgrep', '-P', String(outer.pid)).trim(), 'env', `HOME=${near.path('inside')}`];
  near.run('mow', 'machines', 'add', 'dev', '--mow', MOW, '--', ...enter);
  assert.deepEqual(near.agents().map(({ id, state }) => `${id} ${state}`), ['dev/custom:dev waiting']);

  const watcher = near.spawn('mow', 'watch', '--all');
  const inside = () => near.run(...enter, 'ps', '-eo', 'args');
  await eventually(() => assert.match(inside(), /--follow/));
  near.run(...enter, 'kill', String(near.agents()[0].pid));
  await eventually(() => assert.equal(near.agents()[0].reason, 'died'));
  watcher.kill('SIGKILL');
  await eventually(() => assert.doesNotMatch(inside(), /--follow/));
});
