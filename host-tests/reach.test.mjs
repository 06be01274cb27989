// From a real Claude Code's prompt to the person, and from the person to its terminal.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Agent } from './support/agent.mjs';
import { desktop, startDunst } from './support/desktop.mjs';
import { eventually } from './support/world.mjs';

test('with no terminal, a real notification daemon gets the prompt as text, and the detail view peeks', async (t) => {
  const world = await desktop(t);
  world.write('dunstrc', `[global]\nmarkup = full\n[note]\nsummary = "*"\nscript = ${world.path('note')}\n`);
  fs.writeFileSync(world.path('note'), '#!/bin/sh\nprintf "%s|%s\\n" "$DUNST_SUMMARY" "$DUNST_BODY" >> ~/notes\n', { mode: 0o755 });
  await startDunst(world);
  assert.match(world.run('mow', 'doctor', '--alert'), /sent through the session bus/);
  await eventually(() => assert.match(world.lines('notes').join(), /trial alert/));

  world.watch();
  const claude = await new Agent(world, 'claude', 'shop').hook().open();
  await claude.ask({ calls: [{ name: 'Bash', input: { command: "touch '<b>$(id)\\n'" } }] });
  await eventually(() => assert.match(world.lines('notes')[1], /shop.*\|Bash: touch '&lt;b&gt;\$\(id\)\\n'$/));

  const board = world.tmux('new-window', '-P', '-F', '#{pane_id}', 'mow watch --all').trim();
  const shows = (wanted) => eventually(() => assert.match(world.tmux('capture-pane', '-p', '-t', board), wanted));
  await shows(/1 waiting/);
  world.tmux('send-keys', '-t', board, 'Enter');
  await shows(/Do you want to proceed/);
  world.tmux('send-keys', '-t', board, 't');
  await eventually(() => assert.equal(world.tmux('display', '-p', '#{pane_id}').trim(), claude.pane));
  await claude.is({ state: 'waiting' });
});

test("a jump focuses the agent's own window in a real kitty", async (t) => {
  const world = await desktop(t);
  const socket = `unix:${world.path('kitty')}`;
  world.spawn('kitty', '--config', 'NONE', '-o', 'allow_remote_control=socket-only', '--listen-on', socket, 'sleep', 'infinity');
  const kitty = (...words) => world.run('kitty', '@', '--to', socket, ...words).trim();
  const active = () => JSON.parse(kitty('ls'))[0].tabs.find((tab) => tab.is_active_tab ?? tab.is_active).windows[0].id;
  const first = await eventually(active);
  const own = Number(kitty('launch', '--type=tab', '--keep-focus', 'sh', '-c', `${world.path('bin/mow')} agents report --id deploy --state waiting; sleep infinity`));
  await eventually(() => assert.equal(world.agents().length, 1));
  assert.equal(active(), first);
  assert.equal(world.run('mow', 'jump', '--all'), '');
  await eventually(() => assert.equal(active(), own));
});
