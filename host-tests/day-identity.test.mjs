// Who is an agent: one running client in one terminal, whatever sessions come and go inside it.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from './support/agent.mjs';
import { WAYS, open } from './support/ways.mjs';
import { MOW, World, eventually } from './support/world.mjs';

const ASKS = /Do you want/;
const bash = (command) => ({ name: 'Bash', input: { command } });
const rows = (world, ...keys) => world.agents().map((row) => keys.map((key) => row[key]).join(' '));

test('a second Claude Code on one session has its own row, and each keeps its name', async (t) => {
  const { world, told } = await World.recorded(t);
  const first = await new Agent(world, 'claude', 'shop').hook().open();
  await first.ask({ calls: [bash('touch a')] }, { text: 'Did it.' });
  const { id } = await first.is({ state: 'waiting' });
  await told('shop waiting Bash: touch a');

  const second = await first.neighbour().open('--resume', id.slice('claude:'.length));
  await eventually(() => assert.deepEqual(rows(world, 'name', 'state', 'pane'), [`shop waiting ${first.pane}`, `shop-2 idle ${second.pane}`]));
  assert.equal(first.row().id, id);
  assert.match(second.row().id, new RegExp(`^${id}~`));
  await second.type('/exit');
  await eventually(() => assert.deepEqual(rows(world, 'id', 'state'), [`${id} waiting`]));
  await first.answer(ASKS, 'Enter');
  await told('shop idle Did it.');

  await second.open();
  await second.is({ state: 'idle' });
  for (const agent of [first, second, first, first]) {
    const before = agent.row().id;
    await agent.type('/clear');
    await eventually(() => assert.notEqual(agent.row().id, before));
    await eventually(() => assert.deepEqual([first.row().name, second.row().name, world.agents().length], ['shop', 'shop-2', 2]));
  }
  await first.type('/exit');
  await eventually(() => assert.deepEqual(rows(world, 'name', 'pane'), [`shop-2 ${second.pane}`]));
  await told();
});

for (const host of ['codex', 'opencode', 'copilot', 'qwen', 'kilo', 'grok', 'kimi']) {
  test(`/new in ${host} leaves one row, with its pane and its name`, async (t) => {
    const { world, told } = await World.recorded(t);
    const agent = await open(new Agent(world, host, 'shop'));
    await agent.ask({ text: 'Old.' });
    await told('shop idle Old.');
    const old = agent.row().id;
    await agent.type('/new');
    if (host === 'codex') await agent.answer(/Where should/, '1');
    else await eventually(() => assert.doesNotMatch(agent.screen(), /Old\./));
    if (host === 'qwen') {
      // It drops what is typed until the new session has begun.
      await eventually(() => assert.notEqual(agent.row().id, old));
      await sleep(1000);
    }
    await agent.ask({ text: 'New.' });
    await told('shop idle New.');
    assert.deepEqual(rows(world, 'name', 'detail', 'pane'), [`shop New. ${agent.pane}`]);
  });
}

test('a headless run that an agent starts is its subagent, whatever its host', async (t) => {
  const { world, told } = await World.recorded(t);
  const [codex, pi, claude] = ['codex', 'pi', 'claude'].map((host) => new Agent(world, host, 'shop').hook());
  Object.assign(claude.launch.env, codex.launch.env, pi.launch.env);
  await claude.open('--allowedTools', 'Bash');
  for (const program of ['claude -p', 'codex exec --dangerously-bypass-hook-trust', 'pi --provider scripted --model model -p']) {
    const { promise: after, resolve } = Promise.withResolvers();
    const stored = () => fs.readdirSync(world.path('.local/state/mow/sessions')).length;
    await claude.ask({ calls: [bash(`${program} "${world.model.task({ text: 'Inner.', after })}" </dev/null`)] }, { text: 'Outer.' });
    await eventually(() => assert.equal(stored(), 2, claude.screen()));
    assert.deepEqual(rows(world, 'name', 'state', 'pane'), [`shop working ${claude.pane}`]);
    resolve();
    await told('shop idle Outer.');
    await eventually(() => assert.equal(stored(), 1));
  }
});

test('an agent in a container that shares the home folder, and one outside, show truly on both sides', async (t) => {
  const { world, told } = await World.watched(t);
  const outside = await new Agent(world, 'claude', 'shop').hook().open();
  await outside.ask({ calls: [bash('touch a')] });
  await told('shop waiting Bash: touch a');

  const inside = new Agent(world, 'claude', 'blog');
  inside.launch.command.unshift('unshare', '--pid', '--fork', '--mount-proc');
  await inside.open();
  await inside.is({ state: 'idle' });
  const { command, release } = inside.held();
  await inside.ask({ calls: [bash(command)] }, { text: 'Ran it.' });
  await told(`blog waiting Bash: ${command}`);
  await inside.answer(ASKS, 'Enter');
  await inside.is({ state: 'working' });

  const init = world.run('pgrep', '-P', world.tmux('display', '-p', '-t', inside.pane, '#{pane_pid}').trim()).trim();
  const seenInside = JSON.parse(world.run('nsenter', '--target', init, '--pid', '--mount', MOW, 'agents', '--json')).agents;
  assert.deepEqual(seenInside.map(({ name, state }) => `${name} ${state}`), ['shop waiting', 'blog working']);
  assert.deepEqual(rows(world, 'name', 'state'), ['shop waiting', 'blog working']);
  release();
  await told('blog idle Ran it.');
});

test("a second account's Yes shows at once", async (t) => {
  const { world, told } = await World.recorded(t);
  const claude = new Agent(world, 'claude', 'shop');
  claude.launch.env.CLAUDE_CONFIG_DIR = world.path('work');
  world.write('work/.claude.json', world.read('.claude.json'));
  world.run('env', `CLAUDE_CONFIG_DIR=${world.path('work')}`, 'mow', 'setup', '--write', '--user');
  const { command, release } = claude.held();
  await (await claude.open()).ask({ calls: [bash(command)] }, { text: 'Ran it.' });
  await told(`shop waiting Bash: ${command}`);
  await claude.answer(ASKS, 'Enter');
  await claude.is({ state: 'working' });
  release();
  await told('shop idle Ran it.');
});

test('two Codex clients in one folder each get their own pane', async (t) => {
  const { world, told } = await World.recorded(t);
  const first = await open(new Agent(world, 'codex', 'shop'));
  await first.ask({ calls: [WAYS.codex.shell('touch a')] });
  await told('shop waiting Bash: touch a');
  const second = await first.neighbour().open();
  await second.ask({ text: 'Second.' });
  await told('shop-2 idle Second.');
  assert.deepEqual(rows(world, 'name', 'pane'), [`shop ${first.pane}`, `shop-2 ${second.pane}`]);
});
