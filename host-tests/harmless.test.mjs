// No host is blocked or made noisy by mow's hooks, and none gets a row from another's.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Agent } from './support/agent.mjs';
import { ALL_WAYS, open } from './support/ways.mjs';
import { World, eventually } from './support/world.mjs';

const NOISE = /hook.*(fail|error|block|denied|exit)|(fail|error|block|denied).*hook|command not found|mow.*not found|ENOENT|EPIPE|mow:/i;

const hookProject = (world) => world.run('env', '-C', world.path('shop'), 'mow', 'setup', '--write');
/** Spaces and tabs that never repeat, since Gemini CLI takes a repeated text for a loop. */
const PADDING = Array.from({ length: 5400 }, (_, count) => count.toString(2).padStart(13, '0')).join('').replaceAll('0', ' ').replaceAll('1', '\t');

for (const [host, { asks, shell }] of Object.entries(ALL_WAYS)) {
  test(`${host} works in silence once mow is uninstalled`, async (t) => {
    const world = await World.start();
    t.after(() => world.end());
    const agent = new Agent(world, host, 'shop').hook();
    hookProject(world);
    agent.hook = () => agent;
    ['bin/mow', '.local/state/mow/bin/mow'].forEach((link) => fs.rmSync(world.path(link)));
    await open(agent);
    // The reply is more than a pipe holds, so a hook that left its payload unread would break the pipe.
    await agent.ask({ calls: [shell('touch made')] }, { text: `Done without it.${PADDING}` });
    await agent.shows(asks);
    assert.doesNotMatch(agent.screen(), NOISE);
    await agent.answer(asks, 'Enter');
    await agent.shows(/Done without it/);
    await agent.ask({ text: 'And again.' });
    await agent.shows(/And again/);
    assert.ok(fs.existsSync(world.path('shop/made')));
    assert.doesNotMatch(world.tmux('capture-pane', '-p', '-S', '-', '-t', agent.pane), NOISE);
  });
}

test("Copilot CLI runs a project's hooks for Claude Code, and is still one row with one alert each", async (t) => {
  const { world, told } = await World.watched(t);
  const copilot = new Agent(world, 'copilot', 'shop');
  hookProject(world);
  await (await open(copilot)).ask({ calls: [ALL_WAYS.copilot.shell('touch a')] }, { text: 'Ran it.' });
  await told('shop waiting Bash: touch a');
  await copilot.answer(ALL_WAYS.copilot.asks, 'Enter');
  await told('shop idle Ran it.');
  assert.deepEqual(world.agents().map(({ host }) => host), ['copilot']);
});

test("today's hooks beside an earlier release's in the project give one alert each, and one line each in the log", async (t) => {
  const { world, told } = await World.watched(t);
  const claude = new Agent(world, 'claude', 'shop');
  world.write('shop/.claude/settings.local.json', fs.readFileSync(new URL('../mow-cli/tests/fixtures/v3/settings/project.json', import.meta.url), 'utf8'));
  await (await open(claude)).ask({ calls: [ALL_WAYS.claude.shell('touch a')] }, { text: 'Ran it.' });
  await told('shop waiting Bash: touch a');
  await claude.answer(ALL_WAYS.claude.asks, 'Enter');
  await told('shop idle Ran it.');
  const events = () => world.log().map(({ event }) => event);
  await eventually(() => assert.deepEqual(events(), ['prompted', 'asked', 'answered', 'finished']));
});
