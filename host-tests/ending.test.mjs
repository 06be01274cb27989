// How a session ends, and how it comes back.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Agent } from './support/agent.mjs';
import { later } from './support/model.mjs';
import { ALL_WAYS, open } from './support/ways.mjs';
import { World, eventually } from './support/world.mjs';

for (const [host, { quit }] of Object.entries(ALL_WAYS)) {
  test(`a session that was quit at rest is resumed, and then closed in a turn, in ${host}`, async (t) => {
    const { world, told } = await World.recorded(t);
    const agent = await open(new Agent(world, host, 'shop'));
    assert.equal(agent.row()?.resume ?? null, null);
    await agent.ask({ text: 'Remember the walrus.' });
    await told('shop idle Remember the walrus.');
    const { id, task, resume } = agent.row();
    await agent.type(quit);
    await agent.is({ state: 'gone' });
    await told();
    assert.deepEqual(world.ended().map((it) => [it.id, it.task, it.cut_short, it.resume]), [[id, task, false, resume]]);

    agent.resume(resume);
    await agent.shows(/Remember the walrus/);
    await eventually(() => assert.deepEqual(world.ended(), []));
    await told();
    const heard = new Promise((resolve) => world.model.server.on('asked', (body) => /walrus.*task-1/.test(JSON.stringify(body)) && resolve()));
    await agent.ask({ text: 'Never heard.', after: later().after });
    await heard;
    assert.equal((await agent.is({ state: 'working' })).id, id);
    // Codex's daemon works on, which has a test of its own.
    if (host === 'codex') return;
    agent.close();
    // Kimi Code runs no hook as its terminal closes.
    const [detail, reason] = host === 'kimi' ? ['Its process died while it worked', 'died'] : ['It was closed while it worked', 'closed'];
    await told(`shop failed ${detail}`);
    await agent.is({ state: 'failed', reason });
    assert.deepEqual(world.ended().map((it) => [it.id, it.cut_short]), [[id, true]]);
  });
}

test('when tmux dies, an agent that waits has failed and one at rest is only listed as ended', async (t) => {
  const { world, told } = await World.watched(t);
  const resting = await open(new Agent(world, 'claude', 'shop'));
  await resting.ask({ text: 'Done.' });
  await told('shop idle Done.');
  const waiting = await resting.neighbour().open();
  await waiting.ask({ calls: [ALL_WAYS.claude.shell('touch a')] });
  await told('shop-2 waiting Bash: touch a');
  world.tmux('kill-server');
  await told(/^shop-2 failed It was closed while it w/);
  assert.deepEqual(world.ended().map((it) => [it.name, it.cut_short, it.unread]).sort(), [['shop', false, true], ['shop-2', true, false]]);
  world.tmux('new-session', '-d', 'sleep infinity');
});

test('a session whose process went with no word, as in a restart, is listed as ended', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'claude', 'shop'));
  await agent.ask({ text: 'Done.' });
  await told('shop idle Done.');
  const { id, resume } = agent.row();
  agent.kill();
  await agent.is({ state: 'gone' });
  const listed = () => world.ended().map((it) => [it.id, it.cut_short, it.resume]);
  assert.deepEqual(listed(), [[id, false, resume]]);
  await agent.open();
  await agent.is({ state: 'idle' });
  assert.deepEqual(listed(), [[id, false, resume]]);
  await told();
});

test('closing the pane in front raises no alert', async (t) => {
  const { world, told } = await World.watched(t);
  const agent = await open(new Agent(world, 'claude', 'shop'));
  world.tmux('select-window', '-t', agent.pane);
  await world.attach();
  await agent.ask({ text: 'Never heard.', after: later().after });
  await agent.is({ state: 'working' });
  // The watcher asks every two seconds which pane is in front.
  for (let look = 0; look < 3; look++) await told();
  agent.close();
  await agent.is({ state: 'gone' });
  await told();
  assert.deepEqual(world.ended().map((it) => it.cut_short), [true]);
});
