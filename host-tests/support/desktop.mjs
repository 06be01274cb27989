// A display, a session bus and a notification daemon of a test's own.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { World, eventually } from './world.mjs';

/** @type {(child: { stdout: NodeJS.ReadableStream }) => Promise<string>} */
const firstLine = async (child) => String((await once(child.stdout, 'data'))[0]).trim();

/**
 * A world with a display and a message bus of its own.
 * @param {import('node:test').TestContext} t
 */
export async function desktop(t) {
  const world = await World.start();
  t.after(() => world.end());
  const display = await firstLine(world.spawn('Xvfb', '-displayfd', '1', '-nolisten', 'tcp', '-nolisten', 'unix'));
  // With no service folders, the bus never starts a daemon of the machine's.
  world.write('bus.conf', `<busconfig><type>session</type><listen>unix:path=${world.path('bus')}</listen>
    <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`);
  const bus = await firstLine(world.spawn('dbus-daemon', `--config-file=${world.path('bus.conf')}`, '--nofork', '--print-address'));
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
