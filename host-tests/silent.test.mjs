// What a hooked host does with no hook to tell of it.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from './support/agent.mjs';
import { later } from './support/model.mjs';
import { ALL_WAYS, exec, open } from './support/ways.mjs';
import { World, eventually } from './support/world.mjs';

const answers = (world) => world.log().filter(({ event, name }) => event === 'answered' && name === 'shop').map(({ detail }) => detail);

for (const where of ['in tmux', 'outside tmux']) {
  test(`a Yes in Codex shows at once whatever the command, and is logged as one, ${where}`, async (t) => {
    const { world, told } = await World.watched(t);
    const agent = new Agent(world, 'codex', 'shop');
    if (where !== 'in tmux') agent.launch.command.unshift('-u', 'TMUX', '-u', 'TMUX_PANE');
    await open(agent);
    const command = 'CI=1 sh hol*.sh gate';
    const call = { cmd: command, sandbox_permissions: 'require_escalated', justification: 'May I?', yield_time_ms: 6000 };
    await agent.ask({ calls: [exec(`await tools.exec_command(${JSON.stringify(call)})`)] }, { text: 'It runs.' });
    await told(`shop waiting Bash: ${command}`);
    await agent.answer(ALL_WAYS.codex.asks, 'Enter');
    await agent.is({ state: 'working' });
    await told('shop idle It runs.');
    assert.deepEqual(answers(world), [`approved: Bash: ${command}`]);
  });
}

test("Codex's plan is over when it is turned down, and keeps its row when it is taken with a cleared context", async (t) => {
  const { world, told } = await World.watched(t);
  const agent = await open(new Agent(world, 'codex', 'shop'));
  const plan = { text: '<proposed_plan>\n# Add a cart\n</proposed_plan>' };
  await agent.type('/plan');
  await agent.ask(plan);
  await told(/^shop waiting /);
  await agent.answer(/Implement this plan/, '3');
  await agent.is({ state: 'idle' });
  await agent.ask(plan);
  await told(/^shop waiting /);
  await agent.answer(/Implement this plan/, '2');
  await told(/^shop idle /);
  assert.deepEqual(world.agents().map(({ name, task }) => [name, task]), [['shop', 'Please do task-1.']]);
});

test("a command's question in Gemini CLI waits, and its retries show", async (t) => {
  const { world, told } = await World.watched(t);
  const agent = new Agent(world, 'gemini', 'shop');
  const settings = agent.launch.files['.gemini/settings.json'];
  world.write('.gemini/settings.json', { ...settings, general: { ...settings.general, maxAttempts: 3 } });
  world.write('shop/ask.sh', 'printf "Overwrite it? [y/n] "; until [ -e gate ]; do sleep 0.1; done\n');
  await open(agent);
  await agent.ask({ calls: [ALL_WAYS.gemini.shell('sh ask.sh')] }, { status: 503 });
  await told('shop waiting Bash: sh ask.sh');
  await agent.answer(ALL_WAYS.gemini.asks, 'Enter');
  await told('shop waiting Overwrite it? [y/n]');
  world.write('shop/gate', '');
  await agent.is({ state: 'working', reason: 'retrying' });
});

test("Gemini CLI's dialog about a loop waits", async (t) => {
  const { world, told } = await World.watched(t);
  const agent = await open(new Agent(world, 'gemini', 'shop'));
  await agent.ask({ text: 'The same again. '.repeat(200) });
  // Its hook says that the turn has ended, before its screen shows the dialog.
  await told(/^shop idle /, 'shop waiting A potential loop was detected');
});

test('Claude Code alerts on when its hooks are taken from its settings, and that is a problem', async (t) => {
  const { world, told } = await World.watched(t);
  const agent = await open(new Agent(world, 'claude', 'shop'));
  await agent.ask({ text: 'First.' });
  await told('shop idle First.');
  world.write('.claude/settings.json', {});
  await sleep(4000);
  const reply = later();
  await agent.ask({ text: 'Second.', after: reply.after });
  await told(/^mow failed .* something has rewritten its settings/);
  reply.release();
  await told(/^shop idle $/);
});

test('a build that Claude Code moves to the background still runs, and a /compact is a finished turn', async (t) => {
  const { world, told } = await World.watched(t);
  const agent = await open(new Agent(world, 'claude', 'shop'), '--allowedTools', 'Bash');
  const build = agent.held();
  await agent.ask({ calls: [{ name: 'Bash', input: { command: build.command, timeout: 1000 } }] }, { text: 'It builds.' }, { text: 'It is built.' });
  await told(`shop idle It builds. (still running: ${build.command})`);
  await agent.is({ state: 'idle', reason: 'background' });
  assert.throws(() => world.run('mow', 'agents', 'wait', '--for', 'idle', '--timeout', '1s'), { status: 124 });
  build.release();
  await told('shop idle It is built.');
  await agent.type('/compact');
  await told('shop idle The context is compacted');
});

test('a command that prints all the time has not stalled', async (t) => {
  const world = await World.start();
  t.after(() => world.end());
  world.write('.config/mow/config.json', { stall_minutes: 1 });
  const agent = await open(new Agent(world, 'claude', 'shop'), '--allowedTools', 'Bash');
  world.write('shop/build.sh', 'until [ -e quiet ]; do echo compiling; sleep 0.2; done; sleep 600\n');
  await agent.ask({ calls: [{ name: 'Bash', input: { command: 'sh build.sh', timeout: 600_000 } }] });
  await agent.is({ state: 'working', detail: 'Bash: sh build.sh' });
  await sleep(65_000);
  assert.equal(agent.row().state, 'working');
  world.write('shop/quiet', '');
  await sleep(55_000);
  await agent.is({ state: 'stalled' });
});

const inTheBackground = {
  codex: (prompt) => ALL_WAYS.codex.subagent(prompt),
  grok: (prompt) => ({ name: 'spawn_subagent', input: { description: 'Look', background: true, prompt } }),
  claude: (prompt) => ({ name: 'Agent', input: { description: 'Look', subagent_type: 'general-purpose', run_in_background: true, prompt } }),
};
for (const [host, subagent] of Object.entries(inTheBackground)) {
  test(`a subagent of ${host} that outlives ${host === 'claude' ? 'a /clear' : 'an interrupt'} works, and alerts once at its end`, async (t) => {
    const { world, told } = await World.watched(t);
    const agent = await open(new Agent(world, host, 'shop'));
    const looking = later();
    const next = host === 'claude' ? { text: 'It looks.' } : { text: 'Never heard.', after: later().after };
    await agent.ask({ calls: [subagent(world.model.task({ text: 'Looked.', after: looking.after }))] }, next);
    if (ALL_WAYS[host].asksForSubagent) {
      await told(/^shop waiting /);
      await agent.answer(ALL_WAYS[host].asks, 'Enter');
    }
    await eventually(() => assert.match(world.explanations(), /Its subagent .* is at work/));
    await sleep(1000);
    if (host === 'claude') await agent.type('/clear');
    else agent.press(host === 'grok' ? 'C-c' : 'Escape');
    if (host === 'grok') await agent.answer(/Stop them\?/, '2');
    await sleep(4000);
    await agent.is({ state: 'working' });
    await told(...(world.lines('alerts').some((line) => line.includes('Stop them')) ? [/Stop them/] : []));
    looking.release();
    await told(/^shop idle /);
  });
}

for (const host of ['opencode', 'kilo']) {
  test(`a ! command in ${host} raises no alert, and keeps the reply`, async (t) => {
    const { world, told } = await World.watched(t);
    const agent = await open(new Agent(world, host, 'shop'));
    await agent.ask({ text: 'Made it.' });
    await told('shop idle Made it.');
    agent.press('!');
    await agent.type('touch ran');
    await eventually(() => assert.ok(fs.existsSync(world.path('shop/ran'))));
    await told();
    await agent.is({ state: 'idle', detail: 'Made it.' });
  });
}
