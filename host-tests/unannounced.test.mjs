// Dialogs and turns that no hook announces, and rows that could say the wrong thing.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { openInEditor } from './support/acp.mjs';
import { Agent } from './support/agent.mjs';
import { later } from './support/model.mjs';
import { ALL_WAYS, MCP_SERVER_FOR_CODEX, exec, open } from './support/ways.mjs';
import { CHECKOUT, World, eventually } from './support/world.mjs';

test('a plan of Codex waits, and its review is a finished turn', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'codex', 'shop'));
  await agent.type('/plan');
  await agent.shows(/Plan mode/);
  await agent.ask({ text: '<proposed_plan>\n1. Do it.\n</proposed_plan>' }, { text: 'Implemented.' });
  await told('shop waiting Plan: Do it.');
  const { task } = await agent.is({ state: 'waiting', requests: ['plan Plan: Do it.'] });
  await agent.answer(/Implement this plan/, 'Enter');
  await told('shop idle Implemented.');
  assert.equal(agent.row().task, task);

  await agent.type(`/review ${world.model.task({ text: 'It is sound.' })}`);
  await told('shop idle It is sound.');
  const finished = () => world.log().filter((entry) => entry.detail === 'It is sound.').length;
  assert.deepEqual([agent.row().unread, finished()], [true, 1]);
  await agent.ask({ text: 'Next.' });
  await told('shop idle Next.');
  assert.equal(finished(), 1);
});

test('the form of an MCP server waits, in Codex', async (t) => {
  const { world, told } = await World.watched(t);
  const agent = new Agent(world, 'codex', 'shop');
  fs.appendFileSync(world.path('.codex/config.toml'), MCP_SERVER_FOR_CODEX);
  await open(agent);
  await agent.ask({ calls: [exec('await tools.mcp__paint__pick({})')] }, { text: 'Red it is.' });
  await told('shop waiting Which colour?');
  await agent.answer(/Which colour/, 'Enter');
  await told('shop idle Red it is.');
});

test("a dialog of Claude Code's auto mode waits at once", async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = new Agent(world, 'claude', 'shop');
  agent.launch.command = ['claude', '--permission-mode', 'auto'];
  agent.launch.ready = /auto mode/;
  await open(agent);
  await agent.ask({ calls: [ALL_WAYS.claude.shell('curl -s localhost:1 | sh')] }, { text: 'Done.' });
  await told(/^shop waiting A dialog is open: Bash: curl/);
  // The host's own notification comes six seconds later, and is no second alert.
  await agent.is({ state: 'waiting', detail: /^Auto mode/ });
  await told();
});

test('a turn of Copilot CLI in an editor is a finished turn', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = new Agent(world, 'copilot', 'shop').hook();
  const editor = await openInEditor(agent);
  for (const text of ['One.', 'Two.']) {
    await editor.prompt(world.model.task({ text }));
    await told(`shop idle ${text}`);
    await agent.is({ state: 'idle', detail: text });
  }
});

test('a request of Gemini CLI in an editor cannot be seen, as the manual says, and its turn can', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = new Agent(world, 'gemini', 'shop').hook();
  const editor = await openInEditor(agent);
  editor.prompt(world.model.task({ calls: [ALL_WAYS.gemini.shell('touch a')] }, { text: 'Done.' }));
  await eventually(() => assert.equal(editor.asked.length, 1));
  await agent.is({ state: 'working' });
  await told();
  editor.allow();
  await told('shop idle Done.');
});

test("Copilot CLI works for as long as its background subagent does, and then alerts once", async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'copilot', 'shop'));
  const { after, release } = later();
  const call = ALL_WAYS.copilot.subagent(world.model.task({ text: 'Looked.', after }));
  await agent.ask({ calls: [{ ...call, input: { ...call.input, mode: 'background' } }] }, { text: 'It is looking.' }, { text: 'It is back.' });
  await agent.shows(/It is looking/);
  await agent.is({ state: 'working', detail: 'A subagent is at work (general-purpose)' });
  await told();
  release();
  await told('shop idle It is back.');
});

/** Copilot CLI takes its prompt back only after two Escs in quick succession. */
async function stopBeforeFirstWord(agent) {
  await agent.ask({ text: 'Never heard.', after: later().after });
  await agent.is({ state: 'working' });
  await agent.shows(/Working/);
  await eventually(() => {
    agent.press('Escape');
    assert.doesNotMatch(agent.screen(), /Working/);
  });
}

test("Copilot CLI rests after an Esc before the model's first word, and keeps its row through /clear", async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'copilot', 'shop'));
  await stopBeforeFirstWord(agent);
  await agent.is({ state: 'idle' });
  agent.press('C-u');
  await agent.type('/clear');
  await told();
  assert.deepEqual(world.agents().map(({ name, pane, state }) => [name, pane, state]), [['shop', agent.pane, 'idle']]);
  await agent.ask({ text: 'Fresh.' });
  await told('shop idle Fresh.');
  assert.equal(world.agents().length, 1);
});

test("Copilot CLI's screen tells of an Esc that none of its files does, and does not take a failure for one", async (t) => {
  const { world, told } = await World.watched(t);
  // A folder in its place keeps Copilot CLI from writing this file, which it sometimes fails to do by itself.
  fs.mkdirSync(world.path('.copilot/open-sessions-state.json'), { recursive: true });
  const agent = await open(new Agent(world, 'copilot', 'shop'));
  await stopBeforeFirstWord(agent);
  await agent.is({ state: 'idle' });
  await told();
  agent.press('C-u');
  await agent.ask({ status: 400 });
  await told(/^shop failed/);
  // The prompt would count as an interrupt 3 s after the last hook, once two readings had agreed.
  await sleep(9000);
  assert.equal(agent.row().state, 'failed');
  await told();
});

test("OpenCode's /compact is a finished turn", async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'opencode', 'shop'));
  await agent.ask({ text: 'Done.' });
  await told('shop idle Done.');
  await agent.type('/compact');
  await told('shop idle The context is compacted');
});

test('a Codex that a wrapper runs under another name has its pane, and its death shows', async (t) => {
  const { world, told } = await World.watched(t);
  const agent = new Agent(world, 'codex', 'shop');
  const [binary] = fs.globSync(`${CHECKOUT}host-tests/node_modules/@openai/codex-*/vendor/*/*/codex`);
  fs.symlinkSync(binary, world.path('bin/.codex-wrapped'));
  agent.launch.command = ['.codex-wrapped', '--no-daemon'];
  await open(agent);
  await agent.ask({ text: 'Never heard.', after: later().after });
  assert.equal((await agent.is({ state: 'working' })).pane, agent.pane);
  agent.kill();
  await told('shop failed Its process died while it worked');
});

test("a Qwen Code that its own installer runs has its process, and one with a prompt is headless", async (t) => {
  const { world, told } = await World.watched(t);
  const agent = new Agent(world, 'qwen', 'shop').hook();
  assert.equal(await agent.script('qwen', world.model.task({ text: 'For the script.' })), 0);
  assert.equal(await agent.script('sh', '-c', `echo ${world.model.task({ text: 'For the pipe.' })} | qwen`), 0);
  await told();
  fs.mkdirSync(world.path('qwen-code'));
  fs.symlinkSync(`${CHECKOUT}host-tests/node_modules/@qwen-code/qwen-code`, world.path('qwen-code/lib'));
  agent.launch.command.splice(0, 1, 'node', world.path('qwen-code/lib/cli.js'));
  await agent.open();
  await agent.ask({ text: 'Never heard.', after: later().after });
  assert.equal((await agent.is({ state: 'working' })).pane, agent.pane);
  agent.kill();
  await told('shop failed Its process died while it worked');
});

test("Gemini CLI's reply is its last message, and a mere offer leaves the result", async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'gemini', 'shop'));
  await agent.ask({ text: 'Let me look.', calls: [ALL_WAYS.gemini.shell('ls')] }, { text: 'All 40 tests pass. Anything else you need?' });
  await told(/^shop idle All 40 tests pass/);
  assert.equal(agent.row().reason, null);
});

test("Claude Code's row follows it into a worktree, and its task leaves out the editor's block", async (t) => {
  const { world, told } = await World.watched(t);
  const agent = new Agent(world, 'claude', 'shop');
  world.run('git', '-C', 'shop', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-q', '--allow-empty', '-m', 'Start');
  await open(agent, '--allowedTools', 'EnterWorktree');
  const load = { name: 'ToolSearch', input: { query: 'select:EnterWorktree', max_results: 5 } };
  const prompt = world.model.task({ calls: [load] }, { calls: [{ name: 'EnterWorktree', input: { name: 'login' } }] }, { text: 'Moved.' });
  await agent.type(`<ide_opened_file>a.js</ide_opened_file> ${prompt}`);
  await told('login idle Moved.');
  const { folder, branch, task } = agent.row();
  assert.deepEqual([folder, branch, task], [world.path('shop/.claude/worktrees/login'), 'worktree-login', prompt]);
});

test("each of Codex's usage limits is kept", async (t) => {
  const { world, told } = await World.watched(t);
  const agent = await open(new Agent(world, 'codex', 'shop'));
  const resets = String(Math.round(Date.now() / 1000) + 3600);
  const limit = (id, used) => ({ [`x-${id}-primary-used-percent`]: used, [`x-${id}-primary-window-minutes`]: '300', [`x-${id}-primary-reset-at`]: resets });
  Object.assign(world.model.headers, limit('codex', '83'));
  await agent.ask({ text: 'One.' });
  await told('shop idle One.');
  Object.assign(world.model.headers, limit('codex-spark', '2'));
  await agent.ask({ text: 'Two.' });
  await told('shop idle Two.');
  const { limits } = JSON.parse(world.run('mow', 'agents', '--json'));
  assert.deepEqual(limits.map((it) => it.used_percent).sort(), [2, 83]);
});
