// What set-up and `mow waits` promise, held against the real hosts.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from './support/agent.mjs';
import { WAYS, open } from './support/ways.mjs';
import { World, eventually } from './support/world.mjs';

const change = (world, file, edit) => world.write(file, edit(JSON.parse(world.read(file))));

/** For each host that gets rules: its dialog, its call, and how a person installs the rule that mow prints. */
const RULES = {
  claude: {
    asks: /Do you want/,
    shell: (command) => ({ name: 'Bash', input: { command } }),
    quit: '/exit',
    install: (world, printed) => change(world, '.claude/settings.json', (all) => ({ ...all, permissions: { allow: [printed.match(/"(.*)" under permissions.allow/)[1]] } })),
  },
  opencode: {
    ...WAYS.opencode,
    install: (world, printed) => change(world, '.config/opencode/opencode.json', (all) => ({ ...all, permission: { bash: { '*': 'ask', ...JSON.parse(`{${printed.match(/(".*) under permission.bash/)[1]}}`) } } })),
  },
};

for (const [host, { asks, shell, quit, install }] of Object.entries(RULES)) {
  test(`the rule for ${host} allows its command, and not one more argument`, async (t) => {
    const { world } = await World.watched(t);
    const agent = await open(new Agent(world, host, 'shop'));
    const command = 'cargo check';
    for (let round = 1; round <= 5; round += 1) {
      await agent.ask({ calls: [shell(command)] }, { text: `Round ${round}.` });
      await agent.is({ state: 'waiting' });
      await sleep(1000);
      await agent.answer(asks, 'Enter');
      await agent.is({ state: 'idle', detail: `Round ${round}.` });
    }
    await agent.type(quit);
    await agent.is({ state: 'gone' });
    install(world, world.run('mow', 'waits', '--width', '200'));

    await (await agent.open()).ask({ calls: [shell(command)] }, { calls: [shell(`${command} -q`)] });
    await agent.is({ state: 'waiting', requests: [`permission Bash: ${command} -q`] });
    await agent.shows(asks);
  });
}

for (const host of ['claude', 'codex', 'gemini', 'opencode', 'pi', 'copilot', 'qwen', 'kilo', 'grok', 'kimi']) {
  test(`${host} reports though mow is not on its PATH`, async (t) => {
    const { world, told } = await World.watched(t);
    const agent = new Agent(world, host, 'shop');
    agent.launch.command.unshift(`PATH=${world.env.PATH.replace(`${world.path('bin')}:`, '')}`);
    await (await open(agent)).ask({ text: 'Found it.' });
    await told('shop idle Found it.');
    assert.doesNotMatch(world.run('mow', 'doctor'), new RegExp(`✗ ${host}`, 'i'));
  });
}

test("the doctor agrees with Codex on which hooks it trusts", async (t) => {
  const { world } = await World.watched(t);
  const codex = new Agent(world, 'codex', 'shop').hook();
  const verdict = () => world.run('mow', 'doctor').split('\n').find((line) => line.includes('Codex'));
  assert.match(verdict(), /✗.*hooks\.state/);
  await (await open(codex)).type('/quit');
  assert.match(verdict(), /✓/);
  world.write('.codex/hooks.json', world.read('.codex/hooks.json').replace('"timeout": 3', '"timeout": 4'));
  assert.match(verdict(), /✗.*hook for SessionStart$/);
  await (await codex.open()).shows(/Hooks need review/);
});

test("a wrapped status line shows as before in Claude Code, and gives the cost", async (t) => {
  const { world } = await World.watched(t);
  const claude = new Agent(world, 'claude', 'shop');
  const own = JSON.stringify({ statusLine: { type: 'command', command: `echo "mine: $(grep -o session_id | head -1)"` } });
  world.write('.claude/settings.json', own);
  await (await claude.hook('--wrap-statusline').open()).ask({ text: 'Done.' });
  await claude.shows(/^ *mine: session_id *$/m);
  await eventually(() => assert.ok(claude.row().cost_usd > 0));
  world.run('mow', 'setup', '--undo', '--user');
  assert.equal(world.read('.claude/settings.json'), own);
});

for (const host of ['opencode', 'pi']) {
  test(`the plugin that the release installed for ${host} still works`, async (t) => {
    const { world, told } = await World.watched(t);
    const agent = new Agent(world, host, 'shop');
    const frozen = fs.readFileSync(new URL(`../mow-cli/tests/fixtures/v2/settings/${host}.js.txt`, import.meta.url), 'utf8');
    world.write(host === 'pi' ? '.pi/agent/extensions/mow.js' : '.config/opencode/plugins/mow.js', frozen);
    await (await agent.open()).ask({ text: 'Still here.' });
    await told('shop idle Still here.');
  });
}
