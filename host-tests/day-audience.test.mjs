// Who is being asked: a request or a finished turn alerts only if it is meant for the person.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from './support/agent.mjs';
import { WAYS, open } from './support/ways.mjs';
import { World, eventually } from './support/world.mjs';

const bash = (command) => ({ name: 'Bash', input: { command } });
const hook = (command) => [{ hooks: [{ type: 'command', command }] }];
const withHook = (settings, host, event, command) =>
  host === 'copilot' ? { version: 1, hooks: { [event]: [{ type: 'command', bash: command }] } } : { ...JSON.parse(settings || '{}'), hooks: { [event]: hook(command) } };
/** Each marker is one wait too. */
const waits = (world) => JSON.parse(world.run('mow', 'waits', '--json')).count - world.lines('markers').length;

/** A hook that runs until it is let go, and sends the model back to work the first time. */
const SENDS_BACK = `[ -e ~/sent ] && exit; touch ~/sent; until [ -e ~/go ]; do sleep 0.05; done; echo '{"decision":"block","reason":"Again"}'`;

const ALLOWS = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } };

for (const [host, file, event, decision] of [
  ['claude', '.claude/settings.json', 'PermissionRequest', ALLOWS],
  ['qwen', '.qwen/settings.json', 'PermissionRequest', ALLOWS],
  ['copilot', '.copilot/hooks/own.json', 'permissionRequest', { behavior: 'allow' }],
]) {
  test(`a command that the person's own hook allows is only work, in ${host}`, async (t) => {
    const { world, told } = await World.recorded(t);
    const agent = new Agent(world, host, 'shop');
    const shell = WAYS[host]?.shell ?? bash;
    world.write(file, withHook(world.read(file), host, event, `echo '${JSON.stringify(decision)}'`));
    const { command, release } = agent.held();
    await (await open(agent)).ask({ calls: [shell('touch a')] }, { calls: [shell(command)] }, { text: 'Ran both.' });
    await agent.is({ state: 'working', detail: `Bash: ${command}` });
    await told();
    release();
    await told('shop idle Ran both.');
    assert.equal(waits(world), 0);
  });
}

for (const [host, file, event] of [['claude', '.claude/settings.json', 'Stop'], ['codex', '.codex/hooks.json', 'Stop'], ['gemini', '.gemini/settings.json', 'AfterAgent'], ['qwen', '.qwen/settings.json', 'Stop'], ['copilot', '.copilot/hooks/own.json', 'agentStop']]) {
  test(`the person's own hook at the end of a turn holds the alert back, in ${host}`, async (t) => {
    const { world, told } = await World.recorded(t);
    const agent = new Agent(world, host, 'shop');
    world.write(file, withHook(world.read(file), host, event, SENDS_BACK));
    await (await open(agent)).ask({ text: 'First.' }, { text: 'Second.', after: eventually(() => assert.equal(world.read('go'), 'go')).then(() => sleep(1500)) });
    await eventually(() => assert.ok(fs.existsSync(world.path('sent'))));
    // Copilot CLI runs one hook at a time, in no fixed order, so mow may not have heard of the end yet.
    await agent.is({ state: 'working', detail: host === 'copilot' ? undefined : 'Ending its turn' });
    await told();
    world.write('go', 'go');
    await told(/^shop idle .*Second\.$/);
  });
}

for (const [host, key] of [['claude', 'Enter'], ['codex', 'Tab'], ['copilot', 'Enter'], ['qwen', 'Enter']]) {
  test(`a queued prompt gives one alert, in ${host}`, async (t) => {
    const { world, told } = await World.recorded(t);
    const agent = await open(new Agent(world, host, 'shop'));
    const { promise: after, resolve } = Promise.withResolvers();
    await agent.ask({ text: 'One.', after });
    await agent.is({ state: 'working' });
    await agent.type(world.model.task({ text: 'Two.', after: after.then(() => sleep(1500)) }), key);
    await sleep(500);
    resolve();
    await told('shop idle Two.');
  });
}

const HEADLESS = {
  claude: ['claude', '--permission-mode', 'manual', '-p'],
  codex: ['codex', 'exec', '--dangerously-bypass-hook-trust'],
  gemini: ['gemini', '--model', 'gemini-2.5-pro', '-p'],
  opencode: ['opencode', 'run'],
  pi: ['pi', '--provider', 'scripted', '--model', 'model', '-p'],
  copilot: ['copilot', '-p'],
  qwen: ['qwen', '--approval-mode', 'default', '-p'],
  kilo: ['kilo', 'run', '--auto'],
  grok: ['grok', '--always-approve', '-p'],
  kimi: ['kimi', '-p'],
};

/** These send no hook with the cause of a headless run's failure. */
const WITHOUT_CAUSE = { gemini: 'shop failed The run ended before its turn did', qwen: 'shop failed Its process died while it worked' };

for (const [host, command] of Object.entries(HEADLESS)) {
  test(`a headless ${host} alerts only when it fails, and that outlasts the run`, async (t) => {
    const { world, told } = await World.recorded(t);
    const agent = new Agent(world, host, 'shop').hook();
    const shell = (WAYS[host]?.shell ?? bash)('touch a');
    assert.equal(await agent.script(...command, world.model.task({ calls: [shell] }, { text: 'Done.' })), 0);
    await told();
    assert.deepEqual([world.agents(), waits(world)], [[], 0]);

    assert.notEqual(await agent.script(...command, world.model.task({ status: 400 })), 0);
    await told(WITHOUT_CAUSE[host] ?? /^shop failed .*Scripted failure/);
    await agent.is({ state: 'failed' });
    world.run('mow', 'agents', 'dismiss');
    await agent.is({ state: 'gone' });
  });
}

test('OpenCode with --auto only works, and Esc while it retries is no alert', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'opencode', 'shop'), '--auto');
  await agent.ask({ calls: [WAYS.opencode.shell('touch a')] }, { text: 'Ran it.' });
  await told('shop idle Ran it.');
  assert.equal(waits(world), 0);

  await agent.ask({ status: 429 });
  await agent.is({ state: 'working', reason: 'retrying', detail: 'Scripted failure' });
  agent.press('Escape');
  await sleep(200);
  await agent.pressUntil('Escape', () => assert.equal(agent.row().state, 'idle'));
  await told();
});

test("a plugin's child session after OpenCode's turn is no second alert", async (t) => {
  const { world, told } = await World.recorded(t);
  world.write('.config/opencode/plugins/after.js', `import fs from 'node:fs';
    let hasRun = false;
    export const After = async ({ client }) => ({ async event({ event }) {
      if (event.type !== 'session.idle' || hasRun) return;
      hasRun = true;
      setTimeout(async () => {
        const path = { id: (await client.session.create({ body: { parentID: event.properties.sessionID } })).data.id };
        await client.session.prompt({ path, body: { parts: [{ type: 'text', text: 'Sum up.' }] } });
        await client.session.delete({ path });
        fs.writeFileSync('${world.path('deleted')}', 'yes');
      }, 1000);
    } });`);
  const agent = await open(new Agent(world, 'opencode', 'shop'));
  await agent.ask({ text: 'Done.' });
  await eventually(() => assert.equal(world.read('deleted'), 'yes'));
  await sleep(1500);
  await told('shop idle Done.');
  assert.equal(world.agents().length, 1);
});

test('a permission that Codex gives to its reviewer is only work', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'codex', 'shop'), '-c', 'approvals_reviewer="auto_review"');
  const { promise: after, resolve } = Promise.withResolvers();
  await agent.ask({ calls: [WAYS.codex.shell('touch a')] }, { text: 'Reviewed.', after });
  await agent.shows(/Request denied/);
  await agent.is({ state: 'working' });
  await told();
  resolve();
  await told('shop idle Reviewed.');
  assert.equal(waits(world), 0);
});
