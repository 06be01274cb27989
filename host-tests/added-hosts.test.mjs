// A day of OpenCode 2, oh-my-pi and Cline, and hosts that the person describes.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Agent } from './support/agent.mjs';
import { later } from './support/model.mjs';
import { ADDED_WAYS, ALL_WAYS, addGuard, open } from './support/ways.mjs';
import { World, eventually } from './support/world.mjs';

async function interrupt(agent, told) {
  await agent.ask({ text: 'Never heard.', after: later().after });
  await agent.is({ state: 'working' });
  await agent.pressUntil('Escape', () => assert.equal(agent.row().state, 'idle'));
  await told();
}

for (const [host, { asks, shell, question, subagent, quit }] of Object.entries(ADDED_WAYS)) {
  test(`a day of ${host}`, async (t) => {
    const { world, told } = await World.recorded(t);
    const agent = await open(new Agent(world, host, 'shop'));
    await agent.ask({ text: 'All done.' });
    await told('shop idle All done.');
    assert.equal(agent.row().pane, agent.pane);
    assert.doesNotMatch(agent.screen(), /plugin.*fail/i);
    if (host === 'opencode2') assert.equal(agent.row().context_percent, 10);

    // Only Cline's screen tells of a request or an interrupt, and a recording has no screens. Other tests have those.
    if (host !== 'cline') {
      await agent.ask({ calls: [shell('touch made')] }, { text: 'Made it.' });
      await told('shop waiting Bash: touch made');
      await agent.answer(asks, 'Enter');
      await told('shop idle Made it.');
      await agent.ask({ calls: [question] }, { text: 'Noted.' });
      await told('shop waiting Which colour?');
      await agent.shows(/Red/);
      await agent.pressUntil('Enter', () => assert.match(agent.screen(), /Noted\./));
      await told('shop idle Noted.');
    }
    if (subagent) {
      await agent.ask({ calls: [subagent(world.model.task({ calls: [shell('touch deep')] }, { text: 'Looked.' }))] }, { text: 'It has looked.' });
      await told('shop waiting Bash: touch deep (general)');
      await agent.answer(asks, 'Enter');
      await told('shop idle It has looked.');
    }
    if (host !== 'cline') await interrupt(agent, told);
    await agent.ask({ status: 400 });
    await told(/^shop failed .*Scripted failure/);
    await agent.ask({ text: 'Bye.' });
    await told('shop idle Bye.');
    await agent.type(quit);
    await agent.is({ state: 'gone' });
    await told();
  });
}

for (const host of ['opencode2', 'cline']) test(`two terminals of ${host} in one folder each have their own pane`, async (t) => {
  const { world, told } = await World.watched(t);
  const first = await open(new Agent(world, host, 'shop'));
  // Cline's hub does not say which of two new terminals a session is in, if both have just been typed in.
  if (host === 'cline') await first.ask({ text: 'Hello.' }).then(() => told('shop idle Hello.'));
  const second = await first.neighbour().open();
  for (const [agent, text] of [[second, 'Second.'], [first, 'First.']]) {
    await agent.ask({ text });
    await told(new RegExp(`idle ${text}`));
  }
  assert.deepEqual(world.agents().map(({ detail, pane }) => [detail, pane]).sort(), [['First.', first.pane], ['Second.', second.pane]]);
});

test('oh-my-pi goes on after a No, and that turn alerts', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'omp', 'shop'));
  await agent.ask({ calls: [ADDED_WAYS.omp.shell('touch made')] }, { text: 'Then not.' });
  await told('shop waiting Bash: touch made');
  await agent.answer(ADDED_WAYS.omp.asks, 'Escape');
  await told('shop idle Then not.');
});

test("Cline runs the person's own hook of an event beside mow's, and an undo leaves only that", async (t) => {
  const { world, told } = await World.watched(t);
  const agent = new Agent(world, 'cline', 'shop');
  world.write('.cline/hooks/TaskComplete', `#!/bin/sh\ntouch ${world.path('ran')}\n`);
  fs.chmodSync(world.path('.cline/hooks/TaskComplete'), 0o755);
  await (await open(agent)).ask({ text: 'Done.' });
  await told('shop idle Done.');
  await eventually(() => assert.ok(fs.existsSync(world.path('ran'))));
  await interrupt(agent, told);
  world.run('mow', 'setup', '--undo', '--user', '--host', 'cline');
  assert.deepEqual(fs.readdirSync(world.path('.cline/hooks')), ['TaskComplete']);
});

test('a real client that mow is made to forget is followed by its description, and a bad pattern is a problem', async (t) => {
  const { world, told } = await World.watched(t);
  const description = { process: 'pi', waiting: ['^Allow it\\?$'], working: ['Working'] };
  world.write('.config/mow/config.json', { hosts: { forgotten: { ...description, idle: ['^Made it\\.$', 'restart tmux'] } } });
  const agent = new Agent(world, 'pi', 'shop');
  addGuard(agent);
  await agent.open();
  agent.host = 'forgotten';
  await eventually(() => assert.deepEqual([agent.row()?.state, agent.row()?.reason, world.agents().length], ['idle', null, 1]));
  const thinking = later();
  await agent.ask({ calls: [ALL_WAYS.pi.shell('touch made')], after: thinking.after }, { text: 'Made it.' });
  await eventually(() => assert.match(world.run('mow', 'statusline', '--all', '--tmux'), /1 working/));
  thinking.release();
  await told('shop waiting Allow it?');
  assert.match(world.run('mow', 'agents', 'explain', 'shop'), /The waiting pattern .*Allow it.* matches the line .Allow it\?/);
  assert.match(world.run('mow', 'jump', 'shop'), new RegExp(`attach -t ${agent.pane}`));
  await agent.answer(ALL_WAYS.pi.asks, 'Enter');
  await told('shop idle ');
  const logged = world.log().filter(({ name }) => name === 'shop');
  assert.deepEqual(logged.map(({ event }) => event), ['asked', 'answered', 'finished']);

  world.write('.config/mow/config.json', { hosts: { forgotten: { ...description, idle: ['(ready'] } } });
  await told(/^mow failed The host forgotten cannot be followed: the pattern .\(ready. under idle is bad/);
});
