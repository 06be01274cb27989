// A real Claude Code's task, its log, and its usage limit.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Agent } from './support/agent.mjs';
import { World, eventually } from './support/world.mjs';

test('a turn has its task, is unread until a jump, and is in the log', async (t) => {
  const { world, told } = await World.recorded(t);
  const claude = await new Agent(world, 'claude', 'shop').hook().open();
  await claude.ask({ calls: [{ name: 'Bash', input: { command: 'touch made' } }] }, { text: 'Made it.' });
  await told('shop waiting Bash: touch made');
  await claude.answer(/Do you want to proceed/, 'Enter');
  await told('shop idle Made it.');
  assert.deepEqual([claude.row().task, claude.row().unread], ['Please do task-0.', true]);
  assert.deepEqual(
    world.log().map(({ event, detail }) => `${event} ${detail}`),
    ['prompted Please do task-0.', 'asked Bash: touch made', 'answered approved: Bash: touch made', 'finished Made it.'],
  );
  await world.attach();
  world.run('tmux', '-S', world.path('tmux'), 'run-shell', 'mow jump --all');
  assert.equal(claude.row().unread, false);
});

test('a subscription shows how full its limit is, and the limit stops the agent until its reset', async (t) => {
  const { world, told } = await World.recorded(t);
  const claude = new Agent(world, 'claude', 'shop').hook();
  delete claude.launch.env.ANTHROPIC_API_KEY;
  claude.launch.env.CLAUDE_CODE_OAUTH_TOKEN = 'sk-ant-oat01-made-up-for-the-tests';
  const reset = Math.ceil(Date.now() / 3_600_000 + 2) * 3600;
  const usage = (status, used) => {
    const figures = { status, reset, '5h-utilization': used, '5h-reset': reset, '7d-utilization': 0.2, '7d-reset': reset + 86_400, 'representative-claim': 'five_hour' };
    return Object.fromEntries(Object.entries(figures).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, String(value)]));
  };
  Object.assign(world.model.headers, usage('allowed', 0.92));
  await claude.open();
  await claude.ask({ text: 'Done.' });
  await told('shop idle Done.');
  await eventually(() => assert.match(world.run('mow', 'agents'), /Claude Code 5-hour limit 92%, resets in 2h/));

  Object.assign(world.model.headers, usage('rejected', 1));
  await claude.ask({ status: 429 });
  await claude.is({ state: 'failed', reason: 'limit' });
  await eventually(() => assert.equal(claude.row().resumes_at, new Date(reset * 1000).toISOString()));
  await told(/^shop failed .*limit/);
});
