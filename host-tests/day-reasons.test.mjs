// Why an agent is in its state.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Agent } from './support/agent.mjs';
import { WAYS, exec, open } from './support/ways.mjs';
import { World, eventually } from './support/world.mjs';

const bash = (command) => ({ name: 'Bash', input: { command } });

/** Each host's flags for running commands with no question, and its call for one. */
const UNASKED = {
  claude: [['--allowedTools', 'Bash'], bash],
  codex: [[], (cmd) => exec(`await tools.exec_command(${JSON.stringify({ cmd })})`)],
  gemini: [['--yolo'], WAYS.gemini.shell],
  opencode: [['--auto'], WAYS.opencode.shell],
  pi: [[], WAYS.pi.shell],
  copilot: [['--allow-all-tools'], WAYS.copilot.shell],
  qwen: [['--allowed-tools', 'run_shell_command'], WAYS.qwen.shell],
};

for (const [host, [flags, shell]] of Object.entries(UNASKED)) {
  test(`a closing question and a loop, in ${host}`, async (t) => {
    const { world, told } = await World.recorded(t);
    const agent = new Agent(world, host, 'shop');
    await (host === 'pi' ? agent.hook().open() : open(agent, ...flags));
    await agent.ask({ text: 'It builds.\n\nWhich store?\n\n1. Redis\n2. Postgres\n\nLet me know.' });
    await agent.is({ state: 'idle', reason: 'question', detail: 'Which store?' });
    await told('shop idle It builds. Which store? Redis Postgres Let me know.');
    assert.match(world.run('mow', 'agents'), /Asks: Which store\?/);

    // Gemini CLI and Qwen Code stop the model at the fifth call that is the same to the letter.
    const fails = (index) => {
      const call = shell('false');
      return { calls: [['gemini', 'qwen'].includes(host) ? { ...call, input: { ...call.input, description: `Try ${index}` } } : call] };
    };
    const { promise: after, resolve } = Promise.withResolvers();
    await agent.ask(...[1, 2, 3, 4, 5].map(fails), { calls: [shell('ls')], after }, { text: 'Gave up.' });
    await agent.is({ state: 'stalled', reason: 'looping', detail: 'Bash: false' });
    await told('shop stalled Bash: false');
    resolve();
    await told('shop idle Gave up.');
  });
}

test('Claude Code retries, and is suspended', async (t) => {
  const { world, told } = await World.recorded(t);
  const claude = new Agent(world, 'claude', 'shop').hook();
  claude.launch.env.CLAUDE_CODE_MAX_RETRIES = '10';
  // Only a shell with job control can stop it.
  claude.launch.command = ['bash', '--norc', '-ic', `${claude.launch.command.join(' ')}; read; fg`];
  await (await claude.open()).ask({ status: 429 });
  await claude.is({ state: 'working', reason: 'retrying', detail: /attempt \d/ });
  claude.press('C-z');
  await claude.is({ state: 'stalled', reason: 'suspended' });
  claude.press('Enter');
  await claude.is({ state: 'working' });
  await told();
});

test("Claude Code's status line counts the other agents of its repository, and not itself", async (t) => {
  const { world } = await World.watched(t);
  const claude = new Agent(world, 'claude', 'shop').hook();
  world.run('env', '-C', 'shop', 'mow', 'agents', 'report', '--id', 'deploy', '--state', 'failed');
  await (await claude.open()).ask({ text: 'Finished.' });
  await claude.is({ state: 'idle', detail: 'Finished.' });
  await claude.shows(/^\s*1 failed( \([^)]*\))?(\s{2}|\s*$)/m);
});

test('Copilot CLI shows why it retries, and then only that it is done', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'copilot', 'shop'));
  const { promise: after, resolve } = Promise.withResolvers();
  await agent.ask({ status: 500, once: true }, { text: 'Got through.', after });
  await agent.is({ state: 'working', reason: 'retrying', detail: /Scripted failure/ });
  resolve();
  await told('shop idle Got through.');
});

test('Gemini CLI that fails after it has spoken has failed', async (t) => {
  const { world, told } = await World.recorded(t);
  const gemini = await open(new Agent(world, 'gemini', 'shop'), '--yolo');
  await gemini.ask({ text: 'Let me look.', calls: [WAYS.gemini.shell('ls')] }, { status: 400 });
  await told(/^shop failed .*Scripted failure/);
  await gemini.is({ state: 'failed' });
});

test('OpenCode that overflows its context compacts and goes on', async (t) => {
  const { world, told } = await World.recorded(t);
  const agent = await open(new Agent(world, 'opencode', 'shop'));
  await agent.ask({ text: 'First.' });
  await told('shop idle First.');
  await agent.ask({ status: 413, once: true }, { text: 'Went on.' });
  await told('shop idle Went on.');
});

test('pi works while it compacts', async (t) => {
  const { world, told } = await World.recorded(t);
  const pi = new Agent(world, 'pi', 'shop').hook();
  world.write('.pi/agent/settings.json', { compaction: { keepRecentTokens: 1 } });
  world.write('.pi/agent/extensions/slow.js', `import fs from 'node:fs';
    export default (pi) => pi.on('session_before_compact', async () => {
      while (!fs.existsSync('${world.path('go')}')) await new Promise((done) => setTimeout(done, 50));
    });`);
  await (await pi.open()).ask({ text: 'Done.' });
  await told('shop idle Done.');
  await pi.type('/compact');
  await pi.is({ state: 'working', detail: 'Compacting its context' });
  world.write('go', '');
  await told('shop idle The context is compacted');
});

test('a full or read-only state folder is named by the board and the doctor', async (t) => {
  for (const [options, cause] of [['ro', /Read-only file system/], ['size=4k', /No space left/]]) {
    const world = await World.start();
    const state = world.path('.local/state');
    world.run('mkdir', '-p', state);
    world.run('mount', '-t', 'tmpfs', '-o', options, 'tmpfs', state);
    t.after(() => (world.run('umount', '-l', state), world.end()));
    if (options !== 'ro') world.write('.local/state/filler', 'x'.repeat(4096));
    assert.match(world.run('mow', 'doctor'), new RegExp(`✗ Problem.*agents cannot report.*${cause.source}`));
    const board = world.tmux('new-window', '-d', '-P', '-F', '#{pane_id}', 'mow watch --all').trim();
    await eventually(() => assert.match(world.tmux('capture-pane', '-p', '-t', board), /agents cannot report/));
  }
});
