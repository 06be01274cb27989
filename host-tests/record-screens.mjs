// Records what each real host shows with no hooks, in states that the script knows, for the test of mow's screen patterns.
// Run it as `scripts/test-hosts --script host-tests/record-screens.mjs [HOST...]`.

import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from './support/agent.mjs';
import { later } from './support/model.mjs';
import { EVERY_WAY, addGuard } from './support/ways.mjs';
import { CHECKOUT, World } from './support/world.mjs';

const WIDTHS = [120, 40];
const REDRAW_MS = 700;
const FIRST_START_MS = 6000;

/** @param {Agent} agent It may show an advertisement at any start. */
async function start(agent) {
  await sleep(FIRST_START_MS);
  if (agent.launch.notice) agent.press('Escape');
  await sleep(REDRAW_MS);
}

/** @param {string} host */
async function record(host) {
  const [world, way] = [await World.start(), EVERY_WAY[host]];
  /** @type {object[]} */
  const screens = [];
  /** @type {(agent: Agent, situation: string, truth: 'asks' | 'works' | 'rests') => Promise<void>} */
  const capture = async (agent, situation, truth) => {
    for (const width of WIDTHS) {
      world.tmux('resize-window', '-t', agent.pane, '-x', String(width), '-y', '40');
      await sleep(REDRAW_MS);
      const [shown, row, title] = world.tmux('display', '-p', '-t', agent.pane, '#{cursor_flag}\t#{cursor_y}\t#{pane_title}').slice(0, -1).split('\t');
      const text = agent.screen().replaceAll(world.home, '/home/me');
      screens.push({ host, situation, width, truth, title: title === world.run('uname', '-n').trim() ? '' : title, cursor: shown === '1' ? Number(row) : null, text });
    }
    world.tmux('resize-window', '-t', agent.pane, '-x', '120', '-y', '40');
    await sleep(REDRAW_MS);
  };
  try {
    const agent = new Agent(world, host, 'shop');
    addGuard(agent);
    await agent.open();
    await capture(agent, 'before its first prompt', 'rests');

    const [thinking, held] = [later(), agent.held()];
    await agent.ask({ calls: [way.shell(`touch made && ${held.command}`)], after: thinking.after }, { text: 'Made it.' });
    await sleep(1000);
    await capture(agent, 'while it thinks', 'works');
    thinking.release();
    await agent.shows(way.asks);
    await capture(agent, 'a permission', 'asks');
    const dialog = agent.screen().trimEnd().split('\n').slice(-6).join('\n');
    await agent.answer(way.asks, 'Enter');
    await capture(agent, 'while a command runs', 'works');
    held.release();
    await agent.shows(/Made it\./);
    await capture(agent, 'after a turn', 'rests');
    await agent.ask({ text: `It showed this:\n\n\`\`\`\n${dialog}\n\`\`\`\n\nThat was all.` });
    await agent.shows(/That was all|loop was detected/);
    await sleep(1000);
    // Gemini CLI takes a long rule in a reply for a loop.
    await (host === 'gemini' ? capture(agent, 'a loop', 'asks') : capture(agent, 'a reply that quotes a dialog', 'rests'));
    agent.close();
    if (way.question) {
      const asking = await agent.neighbour().open();
      await start(asking);
      await asking.ask({ calls: [way.question] }, { text: 'Noted.' });
      await asking.shows(/Which colour/);
      await capture(asking, 'a question', 'asks');
      asking.close();
    }

    // No folder is trusted here, and on some hosts nobody has signed in.
    world.run('git', 'init', '-q', 'new');
    world.write('new/AGENTS.md', 'Be brief.');
    world.write('.gemini/settings.json', {});
    const fresh = Object.assign(agent.neighbour(), { name: 'new' });
    fresh.start('env', ...agent.launch.command.filter((word) => word !== '--trust'));
    await start(fresh);
    await capture(fresh, 'in a new folder', /trust|sign in|authenticate/i.test(fresh.screen()) ? 'asks' : 'rests');
  } catch (error) {
    console.error(host, String(error).slice(0, 6000));
    process.exitCode = 1;
  }
  await world.end();
  fs.writeFileSync(path.join(CHECKOUT, `host-tests/screens/${host}.ndjson`), screens.map((screen) => `${JSON.stringify(screen)}\n`).join(''));
}

const hosts = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(EVERY_WAY);
const work = async () => {
  for (let host = hosts.shift(); host; host = hosts.shift()) await record(host);
};
await Promise.all([work(), work(), work()]);
process.exit();
