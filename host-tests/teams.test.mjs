// Claude Code with teammates, and with work that it begins by itself.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from './support/agent.mjs';
import { later } from './support/model.mjs';
import { ALL_WAYS, open } from './support/ways.mjs';
import { World, eventually } from './support/world.mjs';

const { asks, shell } = ALL_WAYS.claude;

function lead(world, mode) {
  const agent = new Agent(world, 'claude', 'shop');
  agent.launch.env.CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS = '1';
  agent.isKnownByPane = true;
  // A teammate's pane gets its variables from the server.
  for (const [name, value] of Object.entries(agent.launch.env)) world.tmux('set-environment', '-g', name, value);
  world.tmux('set', 'default-size', '240x50');
  return open(agent, '--teammate-mode', mode);
}

const spawn = (prompt) => ({ calls: [{ name: 'Agent', input: { description: 'Write tests', subagent_type: 'general-purpose', name: 'tester', prompt } }] });
const teammate = (world) => world.agents().find((row) => row.name === 'tester');
const logged = (world, event) => world.log().filter((entry) => entry.event === event).map((entry) => entry.detail);

test('a teammate in a pane asks through its lead, and only the lead alerts', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await lead(world, 'tmux');
  const { after, release } = later();
  const assignment = world.model.task({ calls: [shell('touch mate')] }, { text: 'Tested.', after });
  await agent.ask(spawn(assignment), { text: 'The team is up.' }, { text: 'The team is done.' });
  await told('shop waiting Bash: touch mate (tester)');
  const { lead: leadsId, pane, resume } = teammate(world);
  assert.deepEqual([leadsId, resume], [agent.row().id, null]);
  assert.notEqual(pane, agent.pane);
  await agent.answer(asks, 'Enter');
  await agent.is({ state: 'working' });
  await eventually(() => assert.deepEqual(logged(world, 'answered'), ['approved: Bash: touch mate (tester)']));
  await told();
  release();
  await told('shop idle The team is done.');
  assert.deepEqual([teammate(world).state, teammate(world).unread, teammate(world).task], ['idle', false, assignment]);

  await agent.ask({ text: 'Shall I merge?' });
  await told('shop idle Shall I merge?');
  await agent.is({ state: 'idle', reason: 'question' });
});

test("a teammate's failure alerts", async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await lead(world, 'tmux');
  await agent.ask(spawn(world.model.task({ status: 400 })), { text: 'The team is up.', after: later().after });
  await told(/^tester failed .*Scripted failure/);
  assert.equal(teammate(world).state, 'failed');
});

test("when a teammate in the lead's process ends, only the lead's new reply alerts", async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await lead(world, 'in-process');
  const { after, release } = later();
  const assignment = world.model.task({ calls: [shell('touch mate')] }, { text: 'Tested.', after });
  await agent.ask(spawn(assignment), { text: 'The team is up.' }, { text: 'The team is done.' });
  await told('shop waiting Bash: touch mate (tester)');
  await agent.answer(asks, 'Enter');
  await agent.is({ state: 'working' });
  await told();
  release();
  await told('shop idle The team is done.');
  assert.equal(world.agents().length, 1);
});

const load = (tool) => ({ calls: [{ name: 'ToolSearch', input: { query: `select:${tool}`, max_results: 5 } }] });

test("a cron job's turn is unread, and raises no alert", async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'claude', 'shop'));
  const job = { cron: '* * * * *', recurring: true, prompt: world.model.task({ text: 'Nothing new.' }) };
  await agent.ask(load('CronCreate'), { calls: [{ name: 'CronCreate', input: job }] }, { text: 'I will check.' });
  await told('shop idle I will check.');
  const { task, wakes_at: wakesAt } = await agent.is({ state: 'idle', reason: 'scheduled' });
  assert.match(world.run('mow', 'agents', '--width', '120'), /Wakes in/);
  await sleep(Date.parse(wakesAt) - Date.now());
  const row = await agent.is({ state: 'idle', reason: 'scheduled', detail: 'Nothing new.' });
  assert.deepEqual([row.unread, row.task, row.wakes_at > wakesAt, logged(world, 'prompted')], [true, task, true, [task]]);
  await told();
});

test("a monitor's events alert only by the setting, and its end always", async (t) => {
  const { world, told } = await World.watched(t);
  const agent = await open(new Agent(world, 'claude', 'shop'), '--allowedTools', 'Monitor', 'Bash');
  const gates = [agent.held(), agent.held(), agent.held()];
  const input = { description: 'CI', timeout_ms: 120_000, command: `${gates[0].command}; echo one; ${gates[1].command}; echo two; ${gates[2].command}` };
  await agent.ask(load('Monitor'), { calls: [{ name: 'Monitor', input }] }, ...['Watching.', 'Green.', 'Still green.', 'Passed.'].map((text) => ({ text })));
  await told('shop idle Watching.');
  gates[0].release();
  await agent.is({ state: 'idle', reason: 'scheduled', detail: 'Green.' });
  await told();
  world.run('mow', 'agents', 'dismiss');
  world.write('.config/mow/config.json', { alert_on_wakeups: true });
  await told();
  gates[1].release();
  await told('shop idle Still green.');
  gates[2].release();
  await told('shop idle Passed.');
  assert.equal(agent.row().reason, null);
});
