// Alerts with no terminal open: a real host starts them, and a real dunst and a real ntfy server show them.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from './support/agent.mjs';
import { desktop, noteNotifications, startDunst } from './support/desktop.mjs';
import { ALL_WAYS, open } from './support/ways.mjs';
import { CHECKOUT, SETTLE_MS, World, eventually } from './support/world.mjs';

const status = (world) => JSON.parse(world.run('mow', 'alerts', '--json'));
const report = (world, id, ...more) => world.run('mow', 'agents', 'report', '--id', id, ...more);
const displays = (world, count) => eventually(() => assert.equal(world.run('dunstctl', 'count', 'displayed').trim(), String(count)));

for (const [host, { asks, shell }] of Object.entries(ALL_WAYS)) {
  test(`a hook of ${host} starts the alerts, which outlive its terminal`, async (t) => {
    const world = await desktop(t);
    noteNotifications(world);
    await startDunst(world);
    // This is how a restart of the computer leaves it.
    world.write('.config/mow/config.json', { alerts: true });
    const agent = await open(new Agent(world, host, 'shop'));
    await agent.ask({ calls: [shell('touch made')] }, { text: 'Made it.' });
    await agent.shows(asks);
    await eventually(() => assert.match(world.lines('notes').join(), /^mow: shop needs/));
    const { pid } = status(world);
    assert.doesNotMatch(fs.readFileSync(`/proc/${pid}/environ`, 'utf8'), /sk-made-up/);
    await agent.answer(asks, 'Enter');
    await eventually(() => assert.match(world.lines('notes')[1], /Made it\./));
    await displays(world, 0);

    agent.close();
    await sleep(SETTLE_MS);
    report(world, 'deploy', '--state', 'waiting');
    await eventually(() => assert.match(world.lines('notes')[2], /^mow: deploy needs input/));
    // A process that has moved to the report's desktop sends the alert before it gives its id again.
    await eventually(() => assert.deepEqual([status(world).pid, world.lines('notes').length], [pid, 3]));
  });
}

test('a notification comes once beside a board, stays, is replaced, leads to its agent, and is withdrawn', async (t) => {
  const world = await desktop(t);
  noteNotifications(world);
  world.run('mow', 'alerts', 'on');
  const ask = (more) => `mow agents report --id deploy --request ${more}`;
  const pane = world.tmux('new-window', '-d', '-P', '-F', '#{pane_id}', `${ask('a --detail First')}; read go; ${ask('b --detail Second')}; sleep infinity`).trim();
  await eventually(() => assert.equal(status(world).routes[0].failure, 'no notification service runs on this desktop'));
  const dunst = await startDunst(world);
  await displays(world, 1);

  world.watch();
  await sleep(2500);
  world.tmux('send-keys', '-t', pane, 'Enter');
  await eventually(() => assert.deepEqual(world.lines('notes'), ['mow: deploy needs input|First', 'mow: deploy needs input|Second']));
  await sleep(SETTLE_MS);
  await displays(world, 1);
  report(world, 'deploy', '--request', 'b', '--answer', 'yes');
  await sleep(SETTLE_MS);
  await displays(world, 1);
  report(world, 'deploy', '--request', 'a', '--answer', 'yes');
  await displays(world, 0);

  // A daemon that has restarted gets the open request again. It numbers its notifications anew, and mow must not close another program's.
  report(world, 'old', '--state', 'waiting');
  await displays(world, 1);
  dunst.kill();
  await once(dunst, 'exit');
  await startDunst(world);
  await displays(world, 1);
  for (const count of [1, 2, 3, 4]) world.run('notify-send', '--expire-time=0', `Another ${count}`);
  report(world, 'old', '--state', 'working');
  await sleep(SETTLE_MS);
  await displays(world, 4);
});

test("a click goes to the agent's pane and raises its terminal, or raises a terminal that has no panes", async (t) => {
  const world = await desktop(t);
  noteNotifications(world);
  await startDunst(world);
  world.run('mow', 'alerts', 'on');
  const terminal = async (title, ...command) => {
    world.spawn('kitty', '--config', 'NONE', '--title', title, ...command);
    return eventually(() => world.run('xdotool', 'search', '--onlyvisible', '--name', title).trim());
  };
  const hasFocus = (window) => eventually(() => assert.equal(world.run('xdotool', 'getwindowfocus', '-f').trim(), window));
  const withTmux = await terminal('with-tmux', 'tmux', '-S', world.path('tmux'), 'attach');
  await eventually(() => assert.notEqual(world.tmux('list-clients'), ''));
  const plain = await terminal('plain', 'sh', '-c', 'mow agents report --id plain --state waiting --pid $$; sleep infinity');
  await displays(world, 1);
  world.run('dunstctl', 'action');
  await hasFocus(plain);
  await eventually(() => assert.match(world.read('notes'), /the way to plain\|.* as near as mow can get/));
  report(world, 'plain', '--state', 'gone');
  await displays(world, 0);

  const pane = world.tmux('new-window', '-d', '-P', '-F', '#{pane_id}', 'mow agents report --id deploy --state waiting; sleep infinity').trim();
  await displays(world, 1);
  world.run('dunstctl', 'action');
  await eventually(() => assert.equal(world.tmux('display', '-p', '#{pane_id}').trim(), pane));
  await hasFocus(withTmux);

  // A jump that has raised a terminal does not go on to the next agent, whose terminal would cover it.
  report(world, 'deploy', '--state', 'gone');
  const first = await terminal('first', 'sh', '-c', 'mow agents report --id first --state waiting --pid $$; sleep infinity');
  await eventually(() => assert.equal(world.agents().length, 1));
  world.tmux('new-window', '-d', 'mow agents report --id second --state waiting; sleep infinity');
  await eventually(() => assert.equal(world.agents().length, 2));
  world.run('xdotool', 'windowfocus', plain);
  world.run('mow', 'jump', '--all');
  await hasFocus(first);
});

test('a real ntfy server gets what it missed while it was down, as text, and the answer deletes it', async (t) => {
  const world = await World.start();
  t.after(() => world.end());
  const probe = net.createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${probe.address().port}`;
  await once(probe.close(), 'close');
  // The server allows a visitor 60 requests at once, and this test's own polling would use those up.
  world.write('ntfy.yml', `visitor-request-limit-burst: 1000000\nlisten-http: "${address}"\ncache-file: "${world.path('ntfy.db')}"\n`);
  const messages = () => world.run('curl', '-sf', `http://${address}/agents/json?poll=1`).split('\n').filter(Boolean).map((line) => JSON.parse(line));
  const serve = async () => {
    const server = world.spawn(path.join(CHECKOUT, 'target/conda/ntfy/bin/ntfy'), 'serve', '--config', world.path('ntfy.yml'));
    await eventually(messages);
    return server;
  };
  const first = await serve();
  world.run('mow', 'alerts', 'add', 'ntfy', `http://${address}/agents`, '--after', '1s', '--full', '--delete-answered');
  world.run('mow', 'alerts', 'on');
  await eventually(() => assert.equal(messages()[0].title, 'mow: a trial alert'));
  first.kill();
  await once(first, 'exit');

  const [name, detail] = ['café =?UTF-8?B?eA==?=', '@rm -rf "é" \\n <b>'];
  report(world, 'deploy', '--name', name, '--state', 'waiting', '--detail', detail);
  await eventually(() => assert.equal(status(world).routes[1].failure, 'the server cannot be reached'));
  await serve();
  const sent = await eventually(() => messages()[1] ?? assert.fail('The alert has not come.'));
  assert.deepEqual([sent.title, sent.message, sent.priority], [`mow: ${name} needs input`, detail, 4]);
  report(world, 'deploy', '--state', 'working');
  await eventually(() => assert.deepEqual(messages().slice(2).map((it) => [it.event, it.sequence_id]), [['message_delete', sent.sequence_id]]));
});
