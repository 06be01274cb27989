// mow leaves the person's own SSH as it was, whatever their settings for the host.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from './support/far.mjs';
import { MOW, World, eventually } from './support/world.mjs';

/** Two machines, with these further settings for ssh on the near one. */
async function pair(t, settings) {
  const [near, far] = [await World.start(), await World.start()];
  t.after(() => Promise.all([near.end(), far.end()]));
  await connect(near, far);
  near.write('ssh', `${near.read('ssh')}${settings(near)}\n`);
  return { near, far };
}

const shared = (near) => `Host *\nControlMaster auto\nControlPath ${near.path('master-%n')}`;
const masters = (near) => fs.readdirSync(near.home).filter((name) => name.startsWith('master-'));

/** Starts a watcher, and waits until it has heard of an agent over there. */
async function watch(near, far, id = 'deploy') {
  const watcher = near.spawn('mow', 'watch', '--all');
  watcher.stdout.resume();
  far.run('mow', 'agents', 'report', '--id', id, '--state', 'waiting');
  await eventually(() => assert.match(near.read('.local/state/mow/machines/box.json'), new RegExp(`"connected".*custom:${id}`)));
  return watcher;
}

/** A login of the person's own, which keeps adding lines to a file over there. */
async function login(near, far, host) {
  near.spawn('ssh', host, 'while echo >> alive; do echo; sleep 0.05; done').stdout.resume();
  const goesOn = () => {
    const before = far.lines('alive').length;
    return eventually(() => assert.ok(far.lines('alive').length > before + 10));
  };
  await goesOn();
  return goesOn;
}

for (const [way, settings, host] of [
  ['to the machine', '', 'box'],
  ['to its jump host', 'Host box\nProxyJump gate', 'gate'],
  ['to the first of two jump hosts', 'Host box\nProxyJump gate,inner-gate', 'gate'],
  ['to the host of its proxy command', 'Host box\nProxyCommand ssh -W %h:%p gate', 'gate'],
]) {
  test(`the person's shared connection ${way} outlives mow`, async (t) => {
    const { near, far } = await pair(t, (near) => `${settings}\n${shared(near)}`);
    near.run('mow', 'machines', 'add', 'box');
    const watcher = await watch(near, far);
    assert.deepEqual([near.agents().length, masters(near)], [1, []]);
    const goesOn = await login(near, far, host);
    assert.deepEqual([near.agents().length, masters(near)], [1, [`master-${host}`]]);
    watcher.kill();
    await once(watcher, 'exit');
    await sleep(300);
    await goesOn();
  });
}

test('a link does not go through a master that has stopped answering', async (t) => {
  const { near, far } = await pair(t, (near) => `${shared(near)}\nControlPersist 60`);
  near.run('ssh', '-E', '/dev/null', '-f', '-N', 'box');
  const master = Number(/pid=(\d+)/.exec(near.run('sh', '-c', 'ssh -O check box 2>&1'))[1]);
  process.kill(master, 'SIGSTOP');
  t.after(() => process.kill(master, 'SIGKILL'));
  near.run('mow', 'machines', 'add', 'box');
  await watch(near, far);
});

test('mow forwards nothing and runs only its own command, in a link and in a jump', async (t) => {
  const taken = net.createServer().listen(0, '127.0.0.1');
  await once(taken, 'listening');
  const { port } = taken.address();
  taken.close();
  const { near, far } = await pair(t, (near) => [
    'Host box', `LocalForward 127.0.0.1:${port} 127.0.0.1:22`, 'ExitOnForwardFailure yes', `ForwardAgent ${near.path('agent')}`,
    'RemoteCommand touch theirs', 'RequestTTY force', 'PermitLocalCommand yes', `LocalCommand touch ${near.path('theirs')}`, 'StdinNull yes',
  ].join('\n'));
  near.spawn('ssh-agent', '-D', '-a', near.path('agent'));
  near.env.SSH_AUTH_SOCK = near.path('agent');
  near.run('mow', 'machines', 'add', 'box');
  await watch(near, far);

  far.tmux('set-environment', '-t', '0', 'SSH_AUTH_SOCK', '/their/agent');
  far.tmux('new-window', '-d', `${MOW} agents report --id job --state waiting; echo The job waits; sleep infinity`);
  await eventually(() => assert.equal(far.agents().length, 2));
  near.tmux('new-window', '-e', `SSH_AUTH_SOCK=${near.path('agent')}`, `${MOW} jump box/job; sleep infinity`);
  await eventually(() => assert.match(near.tmux('capture-pane', '-p', '-t', ':box'), /The job waits/));
  assert.equal(far.tmux('show-environment', '-t', '0', 'SSH_AUTH_SOCK'), 'SSH_AUTH_SOCK=/their/agent\n');
  const traces = () => [near.path('theirs'), far.path('theirs'), far.path('got-agent')].map(fs.existsSync);
  assert.deepEqual(traces(), [false, false, false]);

  // The person's own login still gets its port, and leaves each of those traces.
  near.run('ssh', '-T', 'box');
  assert.deepEqual(traces(), [true, true, true]);
});
