// An open request stays on the desktop: in the real GNOME Shell, and in mako under sway. `alerts.test.mjs` has dunst.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { startBus } from './support/desktop.mjs';
import { World, eventually } from './support/world.mjs';

/** Alerts that come closer together than this are summed up. */
const APART_MS = 2500;
/** Longer than mow takes to show again what has gone. */
const RENEWAL_MS = 4000;

const report = (world, id, state) => world.run('mow', 'agents', 'report', '--id', id, '--state', state);

async function wayland(t) {
  const world = await World.start();
  t.after(() => world.end());
  fs.mkdirSync(world.path('run'), { mode: 0o700 });
  Object.assign(world.env, { XDG_RUNTIME_DIR: world.path('run'), DBUS_SESSION_BUS_ADDRESS: await startBus(world, 'bus'), DBUS_SYSTEM_BUS_ADDRESS: await startBus(world, 'system') });
  return world;
}

async function startSway(world) {
  // sway refuses to run as root, so it runs as another user of a namespace of its own.
  Object.assign(world.env, { WLR_BACKENDS: 'headless', WLR_RENDERER: 'pixman', WLR_LIBINPUT_NO_DEVICES: '1' });
  world.spawn('unshare', '--map-user=1000', '--map-group=1000', 'sway', '--config', '/dev/null');
  world.env.WAYLAND_DISPLAY = await eventually(() => fs.readdirSync(world.path('run')).find((name) => /^wayland-\d$/.test(name)) ?? assert.fail('sway has not started.'));
  world.env.SWAYSOCK = await eventually(() => world.path(`run/${fs.readdirSync(world.path('run')).find((name) => name.startsWith('sway-ipc')) ?? assert.fail('sway has no socket.')}`));
}

test('in GNOME no turn pushes a request out, the sender withdraws it, and one that the person closed stays closed', async (t) => {
  const world = await wayland(t);
  world.spawn('gnome-shell', '--headless', '--wayland', '--no-x11', '--unsafe-mode', '--virtual-monitor', '1280x720').stdout.resume();
  const evaluate = (script) => world.run('gdbus', 'call', '--session', '-d', 'org.gnome.Shell', '-o', '/org/gnome/Shell', '-m', 'org.gnome.Shell.Eval', script);
  const all = 'Main.messageTray.getSources().flatMap((source) => source.notifications)';
  const requests = () => [...evaluate(`${all}.map((it) => it.title)`).matchAll(/mow: (\w+) needs input/g)].map((match) => match[1]).sort();
  await eventually(() => assert.match(evaluate(`${all}.length`), /^\(true/));
  world.spawn('gjs', '/usr/share/gnome-shell/org.gnome.Shell.Notifications');
  await eventually(() => world.run('notify-send', 'Ready'));
  world.run('mow', 'alerts', 'on');
  world.tmux('new-window', '-d', 'env', ...Object.entries(world.env).map((pair) => pair.join('=')), 'mow', 'watch', '--all');

  const asking = ['a', 'b', 'c', 'd'];
  for (const [id, state] of [...asking.map((id) => [id, 'waiting']), ...['w', 'x', 'y', 'z'].map((id) => [id, 'idle'])]) {
    report(world, id, 'working');
    report(world, id, state);
    await sleep(APART_MS);
  }
  assert.match(evaluate(`${all}.map((it) => it.title)`), /z has ended its turn/);
  assert.deepEqual(requests(), asking);

  evaluate(`${all}.find((it) => it.title.includes('a needs')).destroy(2)`);
  await sleep(RENEWAL_MS);
  assert.deepEqual(requests(), ['b', 'c', 'd']);
  for (const id of asking) report(world, id, 'working');
  await eventually(() => assert.deepEqual(requests(), []));
});

test('mako gets an open request again after a restart, but not one that the person closed', async (t) => {
  const world = await wayland(t);
  await startSway(world);
  const shown = () => JSON.parse(world.run('makoctl', 'list')).data[0];
  const shows = (...titles) => eventually(() => assert.deepEqual(shown().map((it) => it.summary.data).sort(), titles));
  const mako = world.spawn('mako');
  await shows();
  world.run('mow', 'alerts', 'on');
  report(world, 'closed', 'waiting');
  await shows('mow: closed needs input');
  world.run('makoctl', 'dismiss');
  await sleep(RENEWAL_MS);
  report(world, 'open', 'waiting');
  await shows('mow: open needs input');

  mako.kill();
  await once(mako, 'exit');
  world.spawn('mako');
  await shows('mow: open needs input');
  await sleep(RENEWAL_MS);
  await shows('mow: open needs input');
  report(world, 'open', 'working');
  await shows();
});

test("under sway a jump raises the agent's own terminal, and one that cannot says so", async (t) => {
  const world = await wayland(t);
  await startSway(world);
  const windows = (node) => [...(node.pid ? [node] : []), ...node.nodes.flatMap(windows)];
  const focused = () => windows(JSON.parse(world.run('swaymsg', '-t', 'get_tree'))).find((window) => window.focused)?.app_id;
  const pane = world.tmux('new-window', '-d', '-P', '-F', '#{pane_id}', 'mow agents report --id shop --state waiting; cat').trim();
  for (const [name, ...command] of [['agents', 'tmux', '-S', world.path('tmux'), 'attach'], ['other', 'cat']]) {
    world.spawn('foot', '--app-id', name, ...command);
    await eventually(() => assert.equal(focused(), name));
  }
  await eventually(() => assert.notEqual(world.tmux('list-clients'), ''));
  assert.match(world.run('env', '-u', 'SWAYSOCK', 'mow', 'jump', '--local', 'shop'), /^$/);
  assert.deepEqual([focused(), world.tmux('list-clients', '-F', '#{pane_id}').trim()], ['agents', pane]);
  world.write('bin/swaymsg', '#!/bin/sh\nexit 1\n');
  fs.chmodSync(world.path('bin/swaymsg'), 0o755);
  assert.match(world.run('mow', 'jump', 'shop'), /which mow cannot raise/);
});
