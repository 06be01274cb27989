// A display, a session bus and a notification daemon of a test's own.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import { World, eventually } from './world.mjs';

/** @type {(child: { stdout: NodeJS.ReadableStream }) => Promise<string>} */
const firstLine = async (child) => String((await once(child.stdout, 'data'))[0]).trim();

/**
 * Starts a message bus, and returns its address. With no service folders, it never starts a daemon of the machine's.
 * @param {World} world
 * @param {string} name
 */
export function startBus(world, name) {
  world.write(`${name}.conf`, `<busconfig><type>session</type><listen>unix:path=${world.path(name)}</listen>
    <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`);
  return firstLine(world.spawn('dbus-daemon', `--config-file=${world.path(`${name}.conf`)}`, '--nofork', '--print-address'));
}

/**
 * A world with a display and a message bus of its own.
 * @param {import('node:test').TestContext} t
 */
export async function desktop(t) {
  const world = await World.start();
  t.after(() => world.end());
  const display = await firstLine(world.spawn('Xvfb', '-displayfd', '1', '-nolisten', 'tcp', '-nolisten', 'unix'));
  const bus = await startBus(world, 'bus');
  for (const [name, value] of Object.entries({ DISPLAY: `:${display}`, DBUS_SESSION_BUS_ADDRESS: bus })) {
    world.env[name] = value;
    world.tmux('set-environment', '-g', name, value);
  }
  return world;
}

/**
 * Starts dunst with the settings in `dunstrc`.
 * @param {World} world
 */
export async function startDunst(world) {
  const dunst = world.spawn('dunst', '-config', world.path('dunstrc'));
  await eventually(() => assert.match(world.run('dunstctl', 'count', 'displayed'), /^\d/));
  return dunst;
}

/**
 * Has dunst note each notification in `notes`, and let those that can time out do so after a second.
 * @param {World} world
 */
export function noteNotifications(world) {
  world.write('dunstrc', `[global]\nmarkup = full\nstack_duplicates = false\n[urgency_normal]\ntimeout = 1\n[note]\nsummary = "*"\nscript = ${world.path('note')}\n`);
  fs.writeFileSync(world.path('note'), '#!/bin/sh\nprintf "%s|%s\\n" "$DUNST_SUMMARY" "$DUNST_BODY" >> ~/notes\n', { mode: 0o755 });
}
