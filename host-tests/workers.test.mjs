// Sessions that run in one process and are shown by another: jobs in the background, daemons and servers.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Agent } from './support/agent.mjs';
import { later } from './support/model.mjs';
import { ALL_WAYS, open } from './support/ways.mjs';
import { World, eventually } from './support/world.mjs';

const { claude, codex, opencode } = ALL_WAYS;

/** Waits until the board is these rows, each as its name and its pane. */
async function board(world, ...rows) {
  await eventually(() => assert.deepEqual(world.agents().map(({ name, pane }) => [name, pane]).sort(), rows, world.explanations() + world.screens()));
  world.recording?.noteBoard();
}

test('Claude Code keeps its row, name and task when it moves to the background in a turn', async (t) => {
  const { world, told } = await World.recorded(t);
  const first = await open(new Agent(world, 'claude', 'shop'));
  await board(world, ['shop', first.pane]);
  const agent = await first.neighbour().open();
  await board(world, ['shop', first.pane], ['shop-2', agent.pane]);
  first.close();
  const { after, release } = later();
  const prompt = world.model.task({ text: 'Never heard.', after }, { calls: [claude.shell('touch a')], after }, { text: 'Done.' });
  await agent.type(prompt);
  const { id } = await agent.is({ state: 'working' });
  await agent.shows(/esc to interrupt/);
  agent.press('Left');
  await eventually(() => assert.notEqual(agent.row()?.id ?? id, id, agent.screen()));
  release();
  await told('shop-2 waiting Bash: touch a');
  await board(world, ['shop-2', agent.pane]);
  await agent.pressUntil('Enter', () => assert.match(agent.screen(), claude.asks));
  await agent.answer(claude.asks, 'Enter');
  await told('shop-2 idle Done.');
  await board(world, ['shop-2', agent.pane]);
  assert.equal(agent.row().task, prompt);
});

test('Claude Code keeps its mute and its unread turn when it moves to the background at rest', async (t) => {
  const { world, told } = await World.watched(t);
  const agent = await open(new Agent(world, 'claude', 'shop'));
  await agent.ask({ text: 'Done.' });
  await told('shop idle Done.');
  const { id } = agent.row();
  world.run('mow', 'agents', 'mute', 'shop');
  agent.press('Left');
  await eventually(() => assert.notEqual(agent.row().id, id, agent.screen()));
  await board(world, ['shop', agent.pane]);
  await eventually(() => assert.deepEqual([agent.row().muted, agent.row().unread, agent.row().detail], [true, true, 'Done.']));
  world.run('mow', 'agents', 'unmute', 'shop');
  await told();
  assert.deepEqual(world.ended(), []);
});

test('a job of Claude Code has the pane that attaches to it', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = new Agent(world, 'claude', 'shop').hook();
  const prompt = world.model.task({ calls: [claude.shell('touch a')] }, { text: 'Done.' });
  await agent.script(...agent.launch.command, '--bg', prompt);
  await told('shop waiting Bash: touch a');
  await board(world, ['shop', null]);
  const { task, resume } = agent.row();
  assert.equal(task, prompt);
  assert.match(resume, /claude attach \w+$/);
  assert.equal(world.run('mow', 'jump', 'shop'), `To get to shop, run: ${resume}\n`);

  agent.start('claude', 'agents');
  await agent.shows(/touch a|task-0/);
  await agent.pressUntil('Enter', () => assert.match(agent.screen(), claude.asks));
  await board(world, ['shop', agent.pane]);
  agent.close();
  await board(world, ['shop', null]);

  world.tmux('new-window', '-d', 'mow', 'jump', 'shop');
  agent.pane = await eventually(() => /%\d+/.exec(agent.row().pane)[0]);
  await agent.answer(claude.asks, 'Enter');
  await told('shop idle Done.');
  await board(world, ['shop', agent.pane]);
});

test('Codex works on with its terminal closed, and has the pane that resumes it', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'codex', 'shop'));
  const [first, second] = [later(), later()];
  await agent.ask({ calls: [codex.shell('touch a')], after: first.after }, { text: 'Done.', after: second.after });
  await board(world, ['shop', agent.pane]);
  agent.close();
  await board(world, ['shop', null]);
  await agent.is({ state: 'working' });
  first.release();
  await told('shop waiting Bash: touch a');
  agent.resume(agent.row().resume);
  await board(world, ['shop', agent.pane]);
  await agent.answer(codex.asks, 'Enter');
  await agent.is({ state: 'working' });
  agent.close();
  await board(world, ['shop', null]);
  second.release();
  await told('shop idle Done.');
  // The daemon ends a session that nobody watches, and the turn stays until it is read.
  await eventually(() => assert.equal(world.ended()[0]?.unread, true, world.explanations()));
  await agent.is({ state: 'idle', detail: 'Done.' });
  world.run('mow', 'agents', 'dismiss');
  await agent.is({ state: 'gone' });
  await told();
});

test("a side chat of Codex leaves the row its task and its unread turn", async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'codex', 'shop'));
  await agent.ask({ text: 'Done.' });
  await told('shop idle Done.');
  const kept = () => world.agents().map(({ id, task, detail, unread, pane }) => [id, task, detail, unread, pane]);
  const before = kept();
  await agent.type(`/side ${world.model.task({ calls: [codex.shell('touch a')] }, { text: 'On the side.' })}`);
  await told('shop waiting Bash: touch a (side chat)');
  await agent.answer(codex.asks, 'Enter');
  await agent.shows(/On the side/);
  await told();
  assert.deepEqual(kept(), before);
});

test('a client of an OpenCode server is like a plain OpenCode', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = new Agent(world, 'opencode', 'shop').hook();
  agent.start('opencode', 'serve', '--port', '0');
  const url = await eventually(() => /http:\S+/.exec(agent.screen())[0]);
  agent.start('opencode', 'attach', url);
  await agent.shows(agent.launch.ready);
  await agent.ask({ text: 'One.' });
  await told('shop idle One.');
  await board(world, ['shop', agent.pane]);
  await agent.type('/new');
  await agent.shows(agent.launch.ready);
  const { after, release } = later();
  await agent.ask({ calls: [opencode.shell('touch a')], after }, { text: 'Two.' });
  await agent.is({ state: 'working' });
  await board(world, ['shop', agent.pane]);
  agent.close();
  await board(world, ['shop', null]);
  agent.resume(agent.row().resume);
  await board(world, ['shop', agent.pane]);
  await agent.shows(/esc interrupt/);
  release();
  await told('shop waiting Bash: touch a');
  await agent.answer(opencode.asks, 'Enter');
  await told('shop idle Two.');
});
