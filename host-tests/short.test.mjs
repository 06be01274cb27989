// One short pass of each real host: a long request, a Yes, a finished turn, and the end. `.ci/run` replays the rest from recordings.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Agent } from './support/agent.mjs';
import { EVERY_WAY, open } from './support/ways.mjs';
import { World } from './support/world.mjs';

const SCRIPT = `touch first && ${'echo one more step && '.repeat(15)}sh hold.sh gate-1`;

for (const [host, { asks, shell, quit }] of Object.entries(EVERY_WAY)) {
  test(`a long request, a Yes and a finished turn, in ${host}`, async (t) => {
    // Only Cline's screen tells of a request, and a recording has no screens.
    const { world, told } = await (host === 'cline' ? World.watched(t) : World.recorded(t));
    const agent = await open(new Agent(world, host, 'shop'));
    const { release } = agent.held();
    await agent.ask({ calls: [shell(SCRIPT)] }, { text: 'Ran it.' });
    const bothEnds = /Bash: touch first .* … .* sh hold\.sh gate-1$/;
    // In pi another extension asks, under a title of its own.
    await told(host === 'pi' ? 'shop waiting Allow it?' : new RegExp(`^shop waiting ${bothEnds.source}`));
    assert.equal(agent.row().pane, agent.pane);
    await agent.answer(asks, 'Enter');
    await agent.is({ state: 'working', detail: bothEnds });
    await told();
    release();
    await told('shop idle Ran it.');
    await agent.type(quit);
    await agent.is({ state: 'gone' });
    await told();
  });
}
