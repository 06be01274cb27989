// The traps of Grok Build, Kimi Code and Kilo CLI.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Agent } from './support/agent.mjs';
import { SPARE_REPLY, later } from './support/model.mjs';
import { WAYS, open } from './support/ways.mjs';
import { World, eventually } from './support/world.mjs';

test('Grok Build is one row beside the hooks of Claude Code, and an early Ctrl-C and a Yes to a subagent show at once', async (t) => {
  const { world, told } = await World.recorded(t);
  world.run('mow', 'setup', '--write', '--user', '--host', 'claude');
  const agent = await open(new Agent(world, 'grok', 'shop'));
  await agent.ask({ text: 'Never.', after: later().after });
  await agent.is({ state: 'working' });
  await agent.shows(/Waiting for response/);
  const pressed = Date.now();
  agent.press('C-c');
  await agent.is({ state: 'idle' });
  assert.ok(Date.now() - pressed < 50_000, 'Only its reminder has told');
  agent.press('C-u');

  const { command, release } = agent.held();
  const inner = world.model.task({ calls: [WAYS.grok.shell(command)] }, { text: 'Looked.' });
  await agent.ask({ calls: [{ name: 'spawn_subagent', input: { description: 'Look', background: true, prompt: inner } }] }, { text: 'It is out.' });
  await told('shop waiting spawn_subagent: Look');
  await agent.answer(/Allow Look/, 'Enter');
  await told(`shop waiting Bash: ${command} (general-purpose)`);
  await agent.answer(WAYS.grok.asks, 'Enter');
  await agent.is({ state: 'working' });
  release();
  await told(`shop idle ${SPARE_REPLY}`);
  assert.deepEqual(world.agents().map(({ host }) => host), ['grok']);
});

test("Kimi Code runs the person's own hook beside mow's, and a subagent's failure and end are not the session's", async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = new Agent(world, 'kimi', 'shop');
  fs.appendFileSync(world.path('.kimi-code/config.toml'), '# Mine\n[[hooks]]\nevent = "Stop"\ncommand = "touch ~/mine"\n');
  const before = world.read('.kimi-code/config.toml');
  await open(agent);
  for (const step of [{ status: 400 }, { text: 'Looked.' }]) {
    const [asked, { after, release }] = [later(), later()];
    await agent.ask({ calls: [WAYS.kimi.subagent(world.model.task(step))] }, { text: 'It is back.', get after() { asked.release(); return after; } });
    await asked.after;
    await told();
    await agent.is({ state: 'working' });
    release();
    await told('shop idle It is back.');
  }
  await eventually(() => assert.ok(fs.existsSync(world.path('mine'))));
  world.run('mow', 'setup', '--undo', '--user', '--host', 'kimi');
  assert.equal(world.read('.kimi-code/config.toml'), before);
});

test('the plans of Grok Build and Kimi Code wait', async (t) => {
  const { world, told } = await World.watched(t);
  const grok = await open(new Agent(world, 'grok', 'shop'));
  await grok.ask(...['enter_plan_mode', 'exit_plan_mode'].map((name) => ({ calls: [{ name, input: {} }] })));
  await told('shop waiting Approve the plan');
  const [kimi, input] = [await open(new Agent(world, 'kimi', 'blog')), { content: '# Move it\n\nNow.' }];
  world.model.server.on('asked', (body) => (input.path ??= /\/tmp\/[^ "]*\/plans\/[\w-]+\.md/.exec(JSON.stringify(body))?.[0]));
  await kimi.ask({ calls: [{ name: 'EnterPlanMode', input: {} }] }, { calls: [{ name: 'Write', input }] }, { calls: [{ name: 'ExitPlanMode', input: {} }] });
  await told('blog waiting Plan: Move it');
});

test('a headless run of Kilo CLI that needs a permission has failed', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = new Agent(world, 'kilo', 'shop').hook();
  assert.equal(await agent.script('kilo', 'run', world.model.task({ calls: [WAYS.kilo.shell('touch a')] })), 1);
  await told('shop failed A headless run cannot ask for a permission: Bash: touch a');
  await agent.is({ state: 'failed' });
});

test("Kilo CLI's suggestion is a finished turn, and a lost network shows", async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'kilo', 'shop'));
  await agent.ask({ calls: [{ name: 'suggest', input: { suggest: 'Review the change?', actions: [{ label: 'Review', description: 'Look', prompt: 'Review it' }] } }] });
  await told(/^shop idle/);
  await agent.is({ state: 'idle' });
  world.model.stop();
  await agent.ask();
  await agent.is({ state: 'working', reason: 'retrying', detail: /Cannot connect/ });
});

test('Grok Build that is closed in a question has failed, and Kilo CLI keeps its row through a reload', async (t) => {
  const { world, told } = await World.recorded(t);
  const grok = await open(new Agent(world, 'grok', 'shop'));
  await grok.ask({ calls: [WAYS.grok.question] });
  await told('shop waiting Which colour?');
  grok.close();
  await told('shop failed It was closed while it waited: Which colour?');

  const kilo = await open(new Agent(world, 'kilo', 'blog'));
  await kilo.ask({ text: 'Done.' });
  await told('blog idle Done.');
  await kilo.type('/reload');
  await eventually(() => assert.equal(kilo.row()?.detail, null));
  await told();
});

test("an interrupt in a resumed session of Kilo CLI gives no row to an earlier run's subagent", async (t) => {
  const { world, told } = await World.watched(t);
  const agent = await open(new Agent(world, 'kilo', 'shop'));
  await agent.ask({ calls: [WAYS.kilo.subagent(world.model.task({ text: 'Looked.' }))] }, { text: 'It is back.' });
  await told('shop idle It is back.');
  const { resume } = agent.row();
  agent.close();
  await agent.is({ state: 'gone' });
  agent.resume(resume);
  await agent.shows(/It is back/);
  await agent.ask({ text: 'Never.', after: later().after });
  await agent.shows(/esc interrupt/);
  await agent.answer(/esc interrupt/, 'Escape');
  agent.press('Escape');
  await agent.is({ state: 'idle' });
  await told();
  assert.equal(world.agents().length, 1);
});

/** This is more than mow reads of a transcript at first. */
const LONG_TEXT = `${'Many words. '.repeat(8000)}\n\n`;

/** A step in which Kimi Code starts a subagent in the background, which works until `after` is settled. */
function kimiStartsSubagent(world, after) {
  const call = WAYS.kimi.subagent(world.model.task({ text: 'Looked.', after }));
  return { calls: [{ ...call, input: { ...call.input, run_in_background: true } }] };
}

test('Kimi Code waits for its subagent, however much it has written since the start', async (t) => {
  const { world, told } = await World.watched(t);
  const agent = await open(new Agent(world, 'kimi', 'shop'));
  const { after, release } = later();
  await agent.ask(kimiStartsSubagent(world, after), { text: `${LONG_TEXT}It is out.` }, { text: 'It is back.' });
  await agent.shows(/It is out/);
  await told();
  await agent.is({ state: 'working' });
  release();
  await told('shop idle It is back.');
});

test('a resumed session of Kimi Code does not wait for the subagent that was closed with it', async (t) => {
  const { world, told } = await World.watched(t);
  const agent = await open(new Agent(world, 'kimi', 'shop'));
  await agent.ask(kimiStartsSubagent(world, later().after), { text: 'It is out.' });
  await agent.shows(/It is out/);
  await told();
  const { resume } = agent.row();
  agent.close();
  await told(/^shop failed /);
  agent.resume(resume);
  await agent.shows(/It is out/);
  await agent.ask({ text: 'Done.' });
  await told('shop idle Done.');
});

test('a long turn of Kimi Code keeps its reply', async (t) => {
  const { world, told } = await World.watched(t);
  const agent = await open(new Agent(world, 'kimi', 'shop'));
  await agent.ask({ text: `${LONG_TEXT}Shall I go on?` });
  await told(/^shop idle .*Shall I go on\?$/);
  await agent.is({ state: 'idle', reason: 'question' });
});

test("Kimi Code's question and subagent in the background, and two quick failures, each alert once", async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'kimi', 'shop'));
  const { after, release } = later();
  await agent.ask(kimiStartsSubagent(world, after), { text: 'It is out.' }, { text: 'It is back.' });
  await agent.shows(/It is out/);
  await told();
  await agent.is({ state: 'working' });
  release();
  await told('shop idle It is back.');
  const { question } = WAYS.kimi;
  await agent.ask({ calls: [{ ...question, input: { ...question.input, background: true } }] }, { text: 'Asked.' }, { text: 'Noted.' });
  await agent.shows(/Asked\./);
  await told('shop waiting Which colour?');
  await agent.is({ state: 'waiting' });
  await agent.pressUntil('Enter', () => assert.match(agent.screen(), /Noted\./));
  await told('shop idle Noted.');
  for (let count = 0; count < 2; count++) {
    await agent.ask({ status: 400 });
    await told('shop failed API error: Scripted failure');
  }
});

test("a wake-up of Grok Build's loop raises no alert", async (t) => {
  const { world, told } = await World.watched(t);
  const agent = await open(new Agent(world, 'grok', 'shop'));
  const { after, release } = later();
  const prompt = world.model.task({ text: 'Checked.', after });
  await agent.ask({ calls: [{ name: 'scheduler_create', input: { interval: '1h', prompt, fire_immediately: true } }] }, { text: 'Scheduled.' }, { text: 'All is well.' });
  await told(/^shop waiting scheduler_create/);
  await agent.answer(WAYS.grok.asks, 'Enter');
  await told('shop idle Scheduled.');
  release();
  await eventually(() => assert.notEqual(agent.row().detail, 'Scheduled.'));
  await agent.is({ state: 'idle', reason: 'scheduled' });
  await told();
});

test("Grok Build in a sandbox has a row and a problem, and the problem's cure lets its hooks report", async (t) => {
  // Each of its sandboxes may write to /tmp, where the tests' home is, and where the checkout may be.
  const state = fs.mkdtempSync('/dev/shm/mow-state-');
  t.after(() => fs.rmSync(state, { recursive: true, force: true }));
  const { world } = await World.watched(t, { XDG_STATE_HOME: state });
  const agent = new Agent(world, 'grok', 'shop');
  agent.launch.env.XDG_STATE_HOME = state;
  await open(agent, '--sandbox', 'workspace');
  await agent.ask({ calls: [WAYS.grok.shell('touch made')] });
  await eventually(() => assert.equal(world.agents()[0]?.state, 'waiting'));
  await eventually(() => assert.ok(world.run('mow', 'agents', '--json').includes(`has ${state}/mow under read_write`)));
  await eventually(() => assert.match(world.lines('alerts').join('\n'), /^shop waiting/m));
  await eventually(() => assert.match(world.lines('alerts').join('\n'), /^mow failed/m));
  agent.close();
  world.write('.grok/sandbox.toml', `[profiles.mine]\nextends = "workspace"\nread_write = ["${state}/mow"]\n`);
  await (await agent.open('--sandbox', 'mine')).ask({ text: 'Done.' });
  await agent.is({ state: 'idle', detail: 'Done.' });
});
