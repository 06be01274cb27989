// A pi extension that mounts TeamMonitor. `/team-demo` streams one round of the sample discussion into it.
//
//   pi -e examples/pi/team-monitor.mjs

import { createReadStream } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { TeamMonitor } from '../../mow-node/index.js'; // In your own extension: from 'mow-node'

/**
 * The parts of pi's extension API that this uses.
 * @typedef {{ terminal: { rows: number }, requestRender(): void }} Tui
 * @typedef {{ render(width: number): string[], handleInput(data: string): void, invalidate(): void }} Component
 * @typedef {(tui: Tui, theme: unknown, keys: unknown, done: () => void) => Component} Factory
 * @typedef {{ ui: { custom(factory: Factory, options: object): Promise<void> } }} Context
 * @typedef {{ description: string, handler(args: string, ctx: Context): Promise<void> }} Command
 */

/**
 * Shows the monitor until it closes.
 * @param {Context} ctx
 * @param {TeamMonitor} monitor
 */
export function mount(ctx, monitor) {
  /** @type {Factory} */
  const factory = (tui, _theme, _keys, done) => {
    monitor.onChange(() => tui.requestRender());
    monitor.wait().then(done);
    return {
      // pi passes only a width.
      render: (width) => monitor.render(width, tui.terminal.rows),
      handleInput: (data) => monitor.handleInput(data),
      invalidate: () => monitor.invalidate(),
    };
  };
  return ctx.ui.custom(factory, { overlay: true, overlayOptions: { width: '100%', anchor: 'top-left' } });
}

/**
 * Stands in for a member's process.
 * @param {TeamMonitor} monitor
 * @param {string} key
 */
async function play(monitor, key) {
  monitor.markPhase(key, 'communication', 1);
  monitor.appendEvent(key, 'began round 1');
  for await (const chunk of createReadStream(new URL(`../team/${key}-1.txt`, import.meta.url), { highWaterMark: 16 })) {
    monitor.appendChunk(key, 'stdout', chunk);
    await sleep(40);
  }
  monitor.markFinished(key, 'completed');
}

/** @param {{ registerCommand(name: string, command: Command): void }} pi */
export default function extension(pi) {
  pi.registerCommand('team-demo', {
    description: "Show a team's discussion live",
    async handler(_args, ctx) {
      const keys = ['build', 'review', 'test'];
      const monitor = new TeamMonitor({ title: 'Should the search index be cached?', items: keys.map((key) => ({ key })) });
      await Promise.all([mount(ctx, monitor), ...keys.map((key) => play(monitor, key))]);
    },
  });
}
