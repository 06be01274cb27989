// Sessions that run in Cline's hub. A hub outlives its test and keeps later ones from starting theirs, so this file has one world.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Agent } from './support/agent.mjs';
import { later } from './support/model.mjs';
import { ADDED_WAYS, open } from './support/ways.mjs';
import { World, eventually } from './support/world.mjs';

const way = ADDED_WAYS.cline;

test("a later client of Cline, whose session runs in the first one's hub", async (t) => {
  const { world, told } = await World.watched(t);
  const agent = await open(new Agent(world, 'cline', 'shop'));
  await agent.ask({ text: 'Done.' });
  await told('shop idle Done.');
  await eventually(() => assert.ok(fs.readdirSync(world.path('.cline/data/locks/hub'), { recursive: true }).some((name) => String(name).endsWith('.json'))));
  agent.close();
  await agent.is({ state: 'gone' });

  const rows = () => world.agents().map(({ state, pane }) => [state, pane]);
  const isInTheHub = (state) => eventually(() => {
    assert.deepEqual(rows(), [[state, agent.pane]]);
    assert.match(world.explanations(), /The server \d+ runs it/);
  });

  await t.test('asks in its own row, and leaves with its terminal', async () => {
    await (await agent.open()).ask({ calls: [way.shell('touch made')] }, { text: 'Made it.' });
    await told(/waiting Bash: touch made/);
    await isInTheHub('waiting');
    await agent.answer(way.asks, 'Enter');
    await told(/idle Made it/);
    agent.close();
    await eventually(() => assert.deepEqual(rows(), []));
    await told();
  });

  await t.test('has failed when its terminal is closed at a question', async () => {
    await (await agent.open()).ask({ calls: [way.question] });
    await told(/waiting/);
    await isInTheHub('waiting');
    agent.close();
    await told(/failed Its process died/);
    world.run('mow', 'agents', 'dismiss');
    assert.deepEqual(rows(), []);
  });

  await t.test('has failed when its terminal is closed at work, and works again in the terminal that resumes it', async () => {
    const lost = later();
    await (await agent.open()).ask({ text: 'Never shown.', after: lost.after });
    await isInTheHub('working');
    const { id } = agent.row();
    agent.close();
    await told(/failed Its process died while it worked/);
    lost.release();
    await told();

    agent.start('cline', '--id', id.replace('cline:', ''));
    await eventually(() => assert.match(agent.screen(), /disconnected[^]*Ask anything/));
    await agent.pressUntil('~', () => assert.match(agent.screen(), /❯ ~/));
    agent.press('C-u');
    const next = later();
    await agent.ask({ text: 'Back again.', after: next.after });
    await isInTheHub('working');
    assert.equal(agent.row().id, id);
    next.release();
    await told(/idle Back again/);
  });
});
