// What the random walk has found, each in its fewest steps.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from './support/agent.mjs';
import { later } from './support/model.mjs';
import { WAYS, open } from './support/ways.mjs';
import { World, eventually } from './support/world.mjs';

test('Codex keeps one row and its pane when it changes its folder', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'codex', 'shop'));
  await agent.ask({ text: 'One.' });
  await told('shop idle One.');
  await agent.type('/cd');
  await agent.shows(/Working directory changed/);
  await agent.ask({ text: 'Two.' });
  await told(/ idle Two\.$/);
  assert.deepEqual(world.agents().map((row) => row.pane), [agent.pane]);
});

test('Codex keeps its row when it is resumed in a turn and then interrupted', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'codex', 'shop'));
  await agent.ask({ text: 'Never heard.', after: later().after });
  await eventually(() => assert.equal(agent.row()?.pane, agent.pane));
  const { resume } = agent.row();
  agent.close();
  agent.resume(resume);
  await agent.answer(/esc to interrupt/, 'Escape');
  await told();
  assert.equal((await agent.is({ state: 'idle' })).pane, agent.pane);
});

test('Gemini CLI stays failed when a slash command fails too', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'gemini', 'shop'));
  await agent.ask({ text: 'One.' });
  await told('shop idle One.');
  await agent.ask({ status: 400 });
  await told(/^shop failed .*Scripted failure/);
  await agent.type('/copy');
  await agent.shows(/Failed to copy/);
  await told();
  await agent.is({ state: 'failed' });
});

test('the subagent of Copilot CLI works on after an Esc, until it is stopped too', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'copilot', 'shop'));
  await agent.ask({ calls: [WAYS.copilot.subagent(world.model.task({ text: 'Never heard.', after: later().after }))] });
  await agent.is({ state: 'working', detail: 'task: Look' });
  const escapeTwice = async () => {
    await told();
    agent.press('Escape');
    await sleep(200);
    agent.press('Escape');
  };
  await escapeTwice();
  await agent.shows(/Waiting for background agents/);
  await told();
  await agent.is({ state: 'working' });
  await escapeTwice();
  await agent.is({ state: 'idle' });
  await told();
});

test('Copilot CLI that is closed while its subagent works on after an Esc has failed', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'copilot', 'shop'));
  await agent.ask({ calls: [WAYS.copilot.subagent(world.model.task({ text: 'Never heard.', after: later().after }))] });
  await agent.is({ state: 'working', detail: 'task: Look' });
  await told();
  agent.press('Escape');
  await sleep(200);
  agent.press('Escape');
  await agent.shows(/Waiting for background agents/);
  await told();
  agent.close();
  await told(/^shop failed It was closed while it worked/);
});

test('the subagent of Qwen Code ends with an Esc', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'qwen', 'shop'));
  await agent.ask({ calls: [WAYS.qwen.subagent(world.model.task({ text: 'Never heard.', after: later().after }))] });
  await told('shop waiting agent: Look');
  await agent.answer(WAYS.qwen.asks, 'Enter');
  await told();
  await agent.answer(/esc to cancel/, 'Escape');
  await agent.is({ state: 'idle' });
  await told();
});
