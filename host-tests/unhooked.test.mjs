// With no set-up at all, each host's client has a row, and its screen tells what it does.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Agent } from './support/agent.mjs';
import { later } from './support/model.mjs';
import { EVERY_WAY, addGuard, open } from './support/ways.mjs';
import { World, eventually } from './support/world.mjs';

for (const [host, { asks, shell }] of Object.entries(EVERY_WAY)) {
  test(`${host} with no hooks rests, works, asks and finishes, and its hooks are a problem`, async (t) => {
    const { world, told } = await World.watched(t);
    const agent = new Agent(world, host, 'shop');
    addGuard(agent);
    await agent.open();
    await eventually(() => assert.deepEqual(world.agents().map((row) => [row.host, row.state, row.reason, row.unread, row.pane]), [[agent.host, 'idle', null, false, agent.pane]]));
    await told();

    const [thinking, held] = [later(), agent.held()];
    await agent.ask({ calls: [shell(`touch made && ${held.command}`)], after: thinking.after }, { text: 'Made it.' });
    await agent.is({ state: 'working' });
    await told(/^mow failed .* they are not set up/);
    assert.deepEqual(world.problems(), [`hooks:${agent.host}`]);
    thinking.release();
    await told(/^shop waiting /);
    await agent.answer(asks, 'Enter');
    await agent.is({ state: 'working' });
    held.release();
    await told(/^shop idle/);
    assert.deepEqual(world.agents().map((row) => [row.state, row.unread]), [['idle', true]]);
    agent.close();
    await agent.is({ state: 'gone' });
    await told();
  });

  test(`the hooks of ${host} take over the row of its process, with one name, one alert for each cause and no problem`, async (t) => {
    const { world, told } = await World.watched(t);
    const agent = await open(new Agent(world, host, 'shop'));
    await eventually(() => assert.deepEqual(world.agents().map((row) => [row.name, row.state]), [['shop', 'idle']]));
    await told();
    await agent.ask({ calls: [shell('touch made')] }, { text: 'Made it.' });
    await told(/^shop waiting /);
    await agent.answer(asks, 'Enter');
    await told('shop idle Made it.');
    assert.deepEqual([world.agents().map((row) => [row.name, row.pane]), world.problems()], [[['shop', agent.pane]], []]);
  });
}

test('a question of trust waits and alerts once, and the session that follows takes the row over', async (t) => {
  const { world, told } = await World.watched(t);
  const agent = new Agent(world, 'claude', 'shop').hook();
  world.write('.claude.json', { ...agent.launch.files['.claude.json'], projects: {} });
  agent.start('env', ...agent.launch.command, world.model.task({ text: 'Began.' }));
  await told('shop waiting Trust this folder?');
  await agent.answer(/❯ No, exit/, 'Down');
  await agent.answer(/Trust this folder/, 'Enter');
  await told('shop idle Began.');
  assert.deepEqual(world.agents().map((row) => [row.name, row.id.includes('@')]), [['shop', false]]);
});

test('Codex asks to review its hooks after it has drawn its prompt, and the answer is neither a turn nor a problem', async (t) => {
  const { world, told } = await World.watched(t);
  const agent = new Agent(world, 'codex', 'shop');
  await agent.hook().open();
  await eventually(() => assert.ok(world.lines('reviews').length > 0));
  await agent.answer(/› 1\./, 'Down');
  await agent.answer(/Hooks need review/, 'Enter');
  await eventually(() => assert.deepEqual(world.agents().map((row) => [row.state, row.unread]), [['idle', false]]));
  await told();
  await agent.ask({ text: 'Began.' });
  await told('shop idle Began.');
  assert.deepEqual(world.lines('reviews'), ['shop waiting Hooks need review']);
});

test('with no screen to read, a client is unknown, and one whose prompt starts no session waits', async (t) => {
  const { world, told } = await World.watched(t);
  const agent = new Agent(world, 'codex', 'shop').hook();
  agent.isHooked = false;
  const outsideTmux = ['env', '-u', 'TMUX', '-u', 'TMUX_PANE'];
  agent.start(...outsideTmux, 'codex');
  await agent.is({ state: 'idle', reason: 'unknown' });
  assert.throws(() => world.run('mow', 'agents', 'wait', '--for', 'idle', '--timeout', '1s'), { status: 124 });
  agent.close();
  await agent.is({ state: 'gone' });
  agent.start(...outsideTmux, 'codex', 'Fix the login');
  await told(/^shop waiting Its prompt has started no session/);
});

test("a client with another HOME has no row, and neither has any with MOW_DISCOVER=0 or in the status line's eyes", async (t) => {
  const world = await World.start();
  t.after(() => world.end());
  const agent = await new Agent(world, 'codex', 'shop').open();
  await agent.is({ state: 'idle' });
  assert.match(world.run('env', 'MOW_DISCOVER=0', 'mow', 'agents', '--json'), /"agents":\[\]/);
  fs.mkdirSync(world.path('other'));
  assert.match(world.run('env', `HOME=${world.path('other')}`, 'mow', 'agents', '--json'), /"agents":\[\]/);
  assert.doesNotMatch(world.run('mow', 'statusline', '--all', '--tmux'), /idle/);
});
