import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from './support/agent.mjs';
import { WAYS, open } from './support/ways.mjs';
import { CHECKOUT, SETTLE_MS, World, eventually } from './support/world.mjs';

for (const [host, { asks, shell, ...way }] of Object.entries(WAYS)) {
  describe(host, async () => {
    const world = await World.start();
    after(() => world.end());
    const agent = new Agent(world, host, 'shop');
    world.record(`a day of ${host}`);
    const alerts = world.watch();
    const asked = (command) => (host === 'pi' ? 'Allow it?' : `Bash: ${command}`);
    const finishes = async (text) => {
      await agent.is({ state: 'idle', detail: text });
      assert.deepEqual(await alerts(1), [`shop idle ${text}`]);
    };
    const waits = async (detail) => {
      const row = await agent.is({ state: 'waiting', detail });
      assert.deepEqual(await alerts(1), [`shop waiting ${row.detail}`]);
      return row;
    };

    test('a turn is work, then one alert, in its own pane', async () => {
      const { promise: after, resolve } = Promise.withResolvers();
      await open(agent);
      if (host === 'gemini' || host === 'pi') await agent.is({ state: 'idle' });
      await agent.ask({ text: 'All done.', after });
      assert.equal((await agent.is({ state: 'working' })).pane, agent.pane);
      resolve();
      await finishes('All done.');
      assert.match(world.run('mow', 'doctor'), /✓ .*installed, hooked, last reported/);
    });

    test('Yes', async () => {
      const { command, release } = agent.held();
      await agent.ask({ calls: [shell(command)] }, { text: 'Ran it.' });
      await waits(asked(command));
      await agent.answer(asks, 'Enter');
      await agent.is({ state: 'working', detail: `Bash: ${command}` });
      release();
      await finishes('Ran it.');
    });

    test('No and Esc', async () => {
      for (const key of [way.no, host === 'grok' ? 'C-c' : 'Escape'].filter(Boolean)) {
        await agent.ask({ calls: [shell('touch a')] }, { text: 'Left it.' });
        await waits(asked('touch a'));
        await agent.answer(asks, key);
        await (host === 'pi' || host === 'kimi' ? finishes('Left it.') : agent.is({ state: 'idle' }));
      }
    });

    test('a failure of the API', async () => {
      await agent.ask({ status: 400 });
      await agent.is({ state: 'failed', detail: /Scripted failure/ });
      assert.match((await alerts(1)).join('\n'), /^shop failed [^\n]*$/);
    });

    // In pi another extension asks, under a title of its own.
    if (way.edit && host !== 'pi') {
      test('an edit names its file', async () => {
        await agent.ask({ calls: [way.edit(world.path('shop'))] }, { text: 'Wrote it.' });
        await waits(new RegExp(`^\\w+: \\S*${way.file ?? 'notes.md'} \\+1 -0$`));
        await agent.answer(asks, 'Enter');
        await finishes('Wrote it.');
      });

      test('of two requests at once, one Yes leaves the other', async () => {
        await agent.ask({ calls: [shell('touch c'), shell('touch d')] }, { text: 'Did both.' });
        const oldest = (await agent.is({ state: 'waiting' })).detail;
        await agent.shows(asks);
        const first = await alerts(['codex', 'grok', 'kimi'].includes(host) ? 1 : 2);
        // Copilot CLI's dialogs do not always open in the order of its hooks.
        const inDialog = host === 'copilot' ? /│ │ (touch [cd]) /.exec(agent.screen())[1] : oldest;
        const other = inDialog.endsWith('c') ? 'Bash: touch d' : 'Bash: touch c';
        if (host === 'gemini' || host === 'qwen') {
          // These tell of neither answer until they have both. So once the second dialog shows, both requests must stay, with no new alert.
          await agent.answer(host === 'gemini' ? /1 of 2/ : /\? Shell touch c.*←/, 'Enter');
          await agent.shows(host === 'gemini' ? /2 of 2/ : /\? Shell touch d.*←/);
          await sleep(SETTLE_MS);
          assert.deepEqual([agent.row().requests.map(({ detail }) => detail).sort(), await alerts(0)], [['Bash: touch c', 'Bash: touch d'], []]);
          assert.deepEqual(['c', 'd'].map((file) => fs.existsSync(world.path(`shop/${file}`))), [false, false]);
        } else {
          await agent.pressUntil('Enter', () => assert.deepEqual(agent.row().requests.map(({ detail }) => detail), [other]));
          await agent.is({ state: 'waiting', requests: [`permission ${other}`] });
          first.push(...(await alerts(2 - first.length)));
        }
        await agent.answer(asks, 'Enter');
        await agent.is({ state: 'idle', detail: 'Did both.' });
        assert.deepEqual([...first, ...(await alerts(1))].sort(), ['shop idle Did both.', 'shop waiting Bash: touch c', 'shop waiting Bash: touch d']);
      });
    }

    if (way.question) {
      test('a question', async () => {
        await agent.ask({ calls: [way.question] }, { text: 'Red it is.' });
        assert.equal((await waits('Which colour?')).requests[0].kind, 'question');
        await agent.answer(/Enter to select|enter submit|enter accept|Enter: Select|Enter:submit|↵ (choose|confirm)/i, 'Enter');
        await finishes('Red it is.');
      });
    }

    if (way.subagent) {
      test("a subagent's request counts for its session", async () => {
        const inner = world.model.task({ calls: [shell('touch b')] }, way.subagentEnd ?? { text: 'Looked.' });
        await agent.ask({ calls: [way.subagent(inner)] }, { text: 'It is back.' });
        if (way.asksForSubagent) {
          await waits(/agent: Look$/);
          await agent.pressUntil('Enter', () => assert.doesNotMatch(agent.row().detail, /agent: Look$/));
        }
        await agent.is({ state: 'waiting', detail: /^Bash: touch b/ });
        assert.equal(world.agents().length, 1);
        assert.match((await alerts(1)).join('\n'), /^shop waiting Bash: touch b[^\n]*$/);
        await agent.answer(asks, 'Enter');
        await finishes('It is back.');
      });
    }

    if (host === 'codex') {
      test('a question that outlasts the turn waits until the next prompt', async () => {
        const input = { questions: [{ title: 'Which colour?', options: ['Red', 'Blue'] }] };
        await agent.ask({ calls: [{ name: 'request_user_input_async', namespace: 'functions', input }] }, { text: 'Tell me.' });
        await agent.shows(/Tell me\./);
        await waits('Which colour?');
        await agent.ask({ text: 'Red it is.' });
        await finishes('Red it is.');
      });
    }

    if (host === 'pi') {
      test("TeamMonitor shows a discussion inside pi, and takes pi's keys", async () => {
        const monitor = await new Agent(world, 'pi', 'team').open('-e', path.join(CHECKOUT, 'examples/pi/team-monitor.mjs'));
        await monitor.type('/team-demo');
        await monitor.shows(/Should the search index be cached\?[^]*build[^]*review[^]*test/);
        await monitor.shows(/3 completed[^]*test → build ✗ disagree/);
        await monitor.answer(/reached consensus/, 't');
        await monitor.shows(/review.*began round 1/);
        await monitor.answer(/Should the search index/, 'q');
        await monitor.type('/quit');
        await monitor.is({ state: 'gone' });
      });
    }

    if (way.context) {
      test('its context use is that of 110,000 tokens', async () => {
        const costBefore = agent.row().cost_usd;
        await agent.ask({ text: 'It is long.', tokens: 110_000 });
        await finishes('It is long.');
        await eventually(() => assert.equal(agent.row().context_percent, way.context.percent));
        if (way.context.command) {
          await agent.type(way.context.command);
          await agent.answer(way.context.shown, 'Escape');
        } else if (way.context.shown) {
          await agent.shows(way.context.shown);
        }
        const tellsCost = host === 'opencode' || host === 'kilo';
        assert.equal(agent.row().cost_usd !== null, tellsCost);
        // The scripted model takes $3 for a million tokens.
        if (tellsCost) await eventually(() => assert.equal((agent.row().cost_usd - costBefore).toFixed(2), '0.33'));
        // Kilo CLI's own figure stands still after the first turn.
        if (host === 'opencode') await agent.shows(new RegExp(`\\$${agent.row().cost_usd.toFixed(2)}`));
      });
    }

    test('quitting, and kill -9', async () => {
      await agent.type(way.quit);
      await agent.is({ state: 'gone' });
      await agent.open();
      await agent.ask({ calls: [shell('touch e')] });
      await waits(asked('touch e'));
      agent.kill();
      await agent.is({ state: 'failed', detail: /died while it waited/ });
      assert.match((await alerts(1)).join('\n'), /^shop failed Its process died[^\n]*$/);
    });
  });
}

for (const host of ['opencode', 'pi']) {
  test(`a missing or slow mow does not disturb ${host}`, async (t) => {
    const world = await World.start();
    t.after(() => world.end());
    const agent = new Agent(world, host, 'shop').hook();
    ['bin/mow', '.local/state/mow/bin/mow'].forEach((link) => fs.rmSync(world.path(link)));
    await (await agent.open()).ask({ text: 'Done without it.' });
    await agent.shows(/Done without it/);
    fs.writeFileSync(world.path('bin/mow'), '#!/bin/sh\necho >> ~/started\nexec sleep 600\n', { mode: 0o755 });
    await agent.ask({ text: 'Done before it.' });
    await agent.shows(/Done before it/);
    await eventually(() => assert.ok(world.lines('started').length > 0));
    assert.doesNotMatch(agent.screen(), /ENOENT|EPIPE|[Ee]rror/);
  });
}

test('all five on one board, most urgent first', async (t) => {
  const world = await World.start();
  t.after(() => world.end());
  const [claude, codex, gemini, opencode, pi] = ['claude', 'codex', 'gemini', 'opencode', 'pi'].map((host) => new Agent(world, host, `on-${host}`));
  const steps = [
    [codex, { calls: [WAYS.codex.shell('touch a')] }, 'waiting'],
    [gemini, { calls: [WAYS.gemini.shell('touch b')] }, 'waiting'],
    [opencode, { status: 400 }, 'failed'],
    [claude, { text: 'All done.' }, 'idle'],
    [pi, { after: new Promise(() => {}) }, 'working'],
  ];
  for (const [agent, step, state] of steps) {
    await (await open(agent)).ask(step);
    await agent.is({ state, detail: step.text });
  }
  assert.deepEqual(world.agents().map(({ host, state, pane }) => [host, state, pane]), steps.map(([agent, , state]) => [agent.host, state, agent.pane]));
  const board = world.tmux('new-window', '-d', '-P', '-F', '#{pane_id}', 'mow watch --all').trim();
  const rows = /2 waiting[^]*on-codex.*touch a[^]*on-gemini.*touch b[^]*on-opencode.*Scripted[^]*on-claude.*All done[^]*on-pi/;
  await eventually(() => assert.match(world.tmux('capture-pane', '-p', '-t', board), rows));
});
