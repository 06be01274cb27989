// Enough to decide, from the real hosts: whole requests and replies, edited files, task lists and names.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Agent } from './support/agent.mjs';
import { later } from './support/model.mjs';
import { ALL_WAYS, open } from './support/ways.mjs';
import { World, eventually } from './support/world.mjs';

const SERVER = { command: process.execPath, args: [fileURLToPath(new URL('support/mcp-server.mjs', import.meta.url))] };
const SCRIPT = `touch first\nif true; then\n${'  echo one more step\n'.repeat(30)}fi\nAPI_TOKEN=abc123def456 touch last`;
const REPLY = `## Done\n\nI **changed** it.\n\nMore words: ${Array.from({ length: 150 }, (_, index) => index * 7).join(' ')}\n\nThree tests now fail.`;

async function start(t, host) {
  const world = await World.start();
  t.after(() => world.end());
  return new Agent(world, host, 'shop');
}

/** Waits until `check` passes for what `mow agents show` gives. */
const shows = (agent, check) => eventually(() => check(JSON.parse(agent.world.run('mow', 'agents', 'show', agent.row().id, '--json'))));
const asks = (agent, line, text) => shows(agent, (all) => assert.deepEqual([all.agent.detail, all.requests[0]?.text], [line, text]));

/** Changes the settings that a host is started with. */
function configure(agent, file, change) {
  const settings = JSON.parse(agent.world.read(file) || '{}');
  agent.world.write(file, { ...settings, ...change });
}

const todos = (key) => [['Add client', 'completed'], ['Migrate data', 'in_progress'], ['Drop table', 'pending']].map(([text, status], id) => ({ id: String(id), [key]: text, status, priority: 'high' }));
/** The calls that give a host a task list of three, with one done. Codex, Copilot CLI and pi have no such tool. */
const TASKS = {
  claude: [
    [{ name: 'ToolSearch', input: { query: 'select:TaskCreate,TaskUpdate' } }],
    ...todos('subject').map(({ subject }) => [{ name: 'TaskCreate', input: { subject, description: subject } }]),
    ...todos('subject').slice(0, 2).map(({ status }, index) => [{ name: 'TaskUpdate', input: { taskId: String(index + 1), status } }]),
  ],
  gemini: [[{ name: 'write_todos', input: { todos: todos('description').map(({ description, status }) => ({ description, status })) } }]],
  opencode: [[{ name: 'todowrite', input: { todos: todos('content') } }]],
  kilo: [[{ name: 'todowrite', input: { todos: todos('content') } }]],
  grok: [[{ name: 'todo_write', input: { todos: todos('content').map(({ id, content }) => ({ id, content, status: 'pending' })) } }], [{ name: 'todo_write', input: { todos: todos('content').slice(0, 2).map(({ id, status }) => ({ id, status })) } }]],
  kimi: [[{ name: 'TodoList', input: { todos: todos('title').map(({ title, status }) => ({ title, status: status.replace('completed', 'done') })) } }]],
  qwen: [[{ name: 'todo_write', input: { todos: todos('content').map(({ id, content, status }) => ({ id, content, status })) } }]],
};
const RENAMES = ['claude', 'codex', 'copilot', 'qwen', 'grok', 'kimi'];

for (const [host, way] of Object.entries(ALL_WAYS)) {
  test(`a long script, an edit, a task list, the reply and a rename, in ${host}`, async (t) => {
    const agent = await start(t, host);
    if (host === 'qwen') configure(agent, '.qwen/settings.json', { tools: { todoWrite: { enabled: true } } });
    if (host === 'claude') agent.launch.env.CLAUDE_CODE_ENABLE_TODO_TOOLS = '1';
    await open(agent);
    const [{ after, release }, tasks] = [later(), TASKS[host] ?? []];
    await agent.ask({ calls: [way.shell(SCRIPT)] }, { calls: [way.edit(agent.world.path('shop'))] }, ...tasks.map((calls) => ({ calls })), { text: REPLY, after });
    const file = way.file ?? 'notes.md';
    // In pi another extension asks, under a title of its own.
    const isAsked = host !== 'pi';
    const hasMovedOn = (from) => () => assert.notEqual(agent.row().requests[0]?.since, from.requests[0].since);
    let row = await agent.is({ state: 'waiting' });
    if (isAsked) await shows(agent, ({ requests }) => assert.equal(requests[0].text, SCRIPT.replace('abc123def456', '***')));
    await agent.shows(way.asks);
    await agent.pressUntil('Enter', hasMovedOn(row));
    row = await agent.is({ state: 'waiting', detail: isAsked ? new RegExp(`${file} \\+1 -0$`) : /Allow it/ });
    if (isAsked) await shows(agent, ({ requests }) => assert.match(`${requests[0].format} ${requests[0].text}`, host === 'kimi' ? /^diff \+# hello$/ : /^diff (.*\n)*\+hello$/));
    await agent.shows(way.asks);
    await agent.pressUntil('Enter', hasMovedOn(row));

    if (host === 'gemini') await agent.answer(/Set 3 todo[^]*Allow once/, 'Enter');
    if (tasks.length > 0) {
      assert.deepEqual((await agent.is({ state: 'working', detail: '1/3 Migrate data' })).progress, { done: 1, total: 3 });
      await shows(agent, (all) => assert.deepEqual(all.todos.map(({ state }) => state), ['done', 'doing', 'todo']));
    }
    release();
    await agent.is({ state: 'idle', detail: 'I changed it. …' });
    await shows(agent, ({ reply, files, lines }) => assert.deepEqual([reply, files, lines], [REPLY, [file], [{ file, added: 1, removed: 0 }]]));
    assert.equal(agent.row().name, 'shop');
    if (!RENAMES.includes(host)) return;
    await agent.type("/rename it's: mine");
    await eventually(() => assert.deepEqual([agent.row().name, agent.row().task], ["it's: mine", 'Please do task-0.']));
  });
}

test("Claude Code's questions, and an MCP server's tool and its question", async (t) => {
  const agent = await start(t, 'claude');
  agent.world.write('shop/.mcp.json', { mcpServers: { ops: SERVER } });
  agent.world.write('.claude/settings.json', { enableAllProjectMcpServers: true, permissions: { allow: ['mcp__ops__pick'] } });
  await open(agent);
  const stop = () => agent.pressUntil('Escape', () => assert.equal(agent.row().state, 'idle'));
  const [colour] = ALL_WAYS.claude.question.input.questions;
  await agent.ask({ calls: [{ name: 'AskUserQuestion', input: { questions: [colour, { ...colour, question: 'And the trim?' }] } }] });
  await asks(agent, 'Which colour? (+1 more)', 'Which colour?\n  - Red\n  - Blue\n\nAnd the trim?\n  - Red\n  - Blue');
  await stop();
  await agent.ask({ calls: [{ name: 'mcp__ops__sql', input: { statement: 'DROP TABLE users' } }] });
  await asks(agent, 'mcp__ops__sql: statement: DROP TABLE users', 'statement: DROP TABLE users');
  await stop();
  const alerts = agent.world.watch();
  await agent.ask({ calls: [{ name: 'mcp__ops__pick', input: {} }] }, { text: 'Picked.' });
  await asks(agent, 'Which colour?', 'Which colour?\n  - colour: Red, Blue');
  assert.deepEqual(await alerts(1), ['shop waiting Which colour?']);
  await agent.answer(/requests your input/, 'Escape');
  assert.deepEqual(await alerts(1), ['shop idle Picked.']);
});

test("Claude Code's plan", async (t) => {
  const agent = await start(t, 'claude');
  Object.assign(agent.launch, { command: ['claude', '--permission-mode', 'plan'], ready: /plan mode/ });
  await open(agent);
  const plan = '# Move sessions to Redis\n\n1. Drop the sessions table';
  // Claude Code chooses the plan's file, and tells the model.
  const input = { content: plan };
  agent.world.model.server.on('asked', (body) => (input.file_path ??= /\/tmp\/[^ "]*\/plans\/[\w-]+\.md/.exec(JSON.stringify(body))?.[0]));
  await agent.ask({ calls: [{ name: 'Write', input }] }, { calls: [{ name: 'ExitPlanMode', input: {} }] });
  await asks(agent, 'Plan: Move sessions to Redis', plan);
  await shows(agent, ({ files }) => assert.deepEqual(files, []));
});

/** Where each other host keeps its MCP servers, and what it calls the tool. */
const SERVERS = {
  gemini: ['.gemini/settings.json', { mcpServers: { ops: SERVER } }, 'mcp_ops_sql'],
  qwen: ['.qwen/settings.json', { mcpServers: { ops: { ...SERVER, alwaysLoadTools: true } } }, 'mcp__ops__sql'],
  copilot: ['.copilot/mcp-config.json', { mcpServers: { ops: { ...SERVER, type: 'local', tools: ['*'] } } }, 'ops-sql'],
  opencode: ['.config/opencode/opencode.json', { mcp: { ops: { type: 'local', command: [SERVER.command, ...SERVER.args] } }, permission: { ops_sql: 'ask' } }, 'ops_sql'],
};

for (const [host, [file, settings, name]] of Object.entries(SERVERS)) {
  test(`an MCP server's tool, in ${host}`, async (t) => {
    const agent = await start(t, host);
    configure(agent, file, settings);
    await open(agent);
    await agent.ask({ calls: [{ name, input: { statement: 'DROP TABLE users' } }] });
    await asks(agent, `${name}: statement: DROP TABLE users`, 'statement: DROP TABLE users');
  });
}

test('Claude Code and Codex edit one file, and a goal is the task of Codex', async (t) => {
  const claude = await start(t, 'claude');
  const codex = new Agent(claude.world, 'codex', 'shop');
  for (const agent of [claude, codex]) {
    await open(agent);
    await agent.ask({ calls: [ALL_WAYS[agent.host].edit(agent.world.path('shop'))] }, { text: 'Edited.' });
    await agent.answer(ALL_WAYS[agent.host].asks, 'Enter');
    await agent.is({ state: 'idle' });
  }
  assert.deepEqual([claude.row().conflicts, codex.row().conflicts], [codex, claude].map((other) => [{ file: 'notes.md', with: other.row().id }]));
  await codex.type('/goal Ship the cart');
  await eventually(() => assert.equal(codex.row().task, 'Ship the cart'));
});
