import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { TUI, visibleWidth } from '@mariozechner/pi-tui';
import xterm from '@xterm/headless';
import extension, { mount } from '../../examples/pi/team-monitor.mjs';
import { TeamMonitor } from '../index.js';
import { repository, scratch } from './helpers.mjs';

process.env.FORCE_COLOR = '1';
const review = fs.readFileSync(path.join(repository, 'examples/team/review-1.txt'));
const items = ['build', 'review', 'test'].map((id) => ({ key: `t/${id}` }));

/** The real pi-tui on an emulated terminal, with the part of pi that mounts a component. */
function host(t, cols, rows) {
  Object.assign(process.env, { MOW_DISCOVER: '0', HOME: scratch(t) });
  const emulator = new xterm.Terminal({ cols, rows, allowProposedApi: true });
  const nothing = () => {};
  let press;
  const terminal = { columns: cols, rows, start: (onInput) => (press = onInput), write: (data) => emulator.write(data) };
  const tui = new TUI(new Proxy(terminal, { get: (known, name) => known[name] ?? nothing }));
  tui.start();
  t.after(() => tui.stop());

  const custom = (factory, { overlayOptions }) => new Promise((done) => {
    const component = factory(tui, {}, {}, done);
    const render = (width) => {
      const lines = component.render(width);
      assert.ok(lines.length <= rows);
      for (const line of lines) assert.ok(visibleWidth(line) <= width, line);
      return lines;
    };
    tui.showOverlay({ ...component, render }, overlayOptions);
  });
  const text = () => {
    const buffer = emulator.buffer.active;
    return Array.from({ length: rows }, (_, row) => buffer.getLine(buffer.baseY + row).translateToString(true)).join('\n');
  };
  async function shows(pattern) {
    for (let tries = 0; tries < 2000 && !pattern.test(text()); tries += 1) await sleep(10);
    assert.match(text(), pattern);
  }
  return { ctx: { ui: { custom } }, press: (data) => press(data), shows, text };
}

const encodings = {
  legacy: { down: '\x1b[B', up: '\x1b[A', enter: '\r', tab: '\t', esc: '\x1b', letter: (key) => key },
  Kitty: {
    down: '\x1b[1;1:1B',
    up: '\x1b[1;1:1A',
    enter: '\x1b[13u',
    tab: '\x1b[9u',
    esc: '\x1b[27u',
    letter: (key) => `\x1b[${key.toLowerCase().codePointAt(0)}${key < 'a' ? `:${key.codePointAt(0)};2` : ''}u`,
  },
};

for (const [name, keys] of Object.entries(encodings)) {
  test(`mounted in pi-tui, it streams Japanese and emoji and answers each ${name} key`, async (t) => {
    const { ctx, press, shows, text } = host(t, 64, 30);
    const monitor = new TeamMonitor({ title: '索引 👩‍👩‍👧', items });
    const mounted = mount(ctx, monitor);
    monitor.markStarted('t/review');
    for (const byte of review) monitor.appendChunk('t/review', 'stdout', Buffer.of(byte));
    for (const unit of `\x1b[31m${'🇯\t⌚︎ لا 👍🏽 '.repeat(12)}😀 end`.split('')) monitor.appendChunk('t/review', 'stderr', unit);
    monitor.appendEvent('t/review', '開始');

    const steps = [
      ['j', /› review[^]*無効化の方法/], ['G', /› test/], ['k', /› review/], ['g', /› build/],
      ['down', /› review/], ['down', /› test/], ['up', /› review[^]*開始/],
      ['tab', /stderr of review[^]*😀 ?\s*end/], ['tab', /stdout of review/],
      ['f', /discussion only.*\n\s*DISCUSSION:/], ['f', /SUMMARY/],
      ['enter', /Confidence: 0\.60/], ['d', /review → build ± partial/], ['D', /Confidence: 0\.60/], ['b', /› review.*\n\s+test/],
      ['D', /参照: build \(partial\)/], ['esc', /› review.*\n\s+test/],
    ];
    for (const [key, pattern] of steps) {
      press(keys[key] ?? keys.letter(key));
      await shows(pattern);
      assert.doesNotMatch(text(), /\ufffd|\[31m/);
    }
    press(name === 'legacy' ? keys.esc : keys.letter('q'));
    await mounted;
  });
}

test('the example extension plays a round and closes on q', async (t) => {
  const { ctx, press, shows } = host(t, 160, 30);
  let running;
  extension({ registerCommand: (_name, command) => (running = command.handler('', ctx)) });
  await shows(/3 completed[^]*0\/3 reached consensus, 3 disputes/);
  press('q');
  await running;
});

test('pi-tui finds no line too wide, whatever the characters', () => {
  const endings = ['', '\ufe0e', '\ufe0f', '\u200d', 'ﾞ', '\u0e33'];
  for (let start = 0x20; start < 0x20000; start += 0x100) {
    const block = Array.from({ length: 0x100 }, (_, offset) => String.fromCodePoint(start + offset).toWellFormed());
    const monitor = new TeamMonitor({ items: [{ key: 'a' }] });
    const varied = start < 0x3400 || start >= 0x1f000;
    for (const ending of varied ? endings : ['']) monitor.appendChunk('a', 'stdout', `${block.join(ending)}\n`);
    for (const line of monitor.render(41)) assert.ok(visibleWidth(line) <= 41, `U+${start.toString(16)}: ${JSON.stringify(line)}`);
  }
});

test('onChange fires on changes, and ticks only while a member runs', (t) => {
  t.mock.timers.enable({ apis: ['setInterval'] });
  const monitor = new TeamMonitor({ items });
  let calls = 0;
  monitor.onChange(() => (calls += 1));
  const count = (action) => {
    calls = 0;
    action();
    t.mock.timers.tick(2000);
    return calls;
  };
  assert.equal(count(() => monitor.markStarted('nobody')), 0);
  assert.equal(count(() => monitor.markStarted('t/build')), 3);
  assert.equal(count(() => monitor.markFinished('t/build', 'completed', 'done')), 1);
  assert.equal(count(() => monitor.markPhase('t/build', 'communication', 2)), 3);
  assert.equal(count(() => monitor.close()), 1);
  assert.equal(count(() => monitor.appendBroadcastEvent('late')), 0);
  assert.deepEqual(monitor.snapshot().members.map((member) => member.summary), ['done', null, null]);
});

test('a bad argument throws an Error with a code', () => {
  const monitor = new TeamMonitor({ items });
  for (const call of [
    () => new TeamMonitor(),
    () => new TeamMonitor({ items: [{ key: 'a' }, { key: 'a' }] }),
    () => monitor.markPhase('t/build', 'lunch'),
    () => monitor.appendChunk('t/build', 'stdin', ''),
    () => monitor.appendChunk('t/build', 'stdout', 5),
    () => monitor.render(-1),
    () => monitor.render(80, NaN),
  ]) {
    assert.throws(call, (error) => error instanceof Error && error.code.startsWith('ERR_'), String(call));
  }
});

test('the header tells of a queue while the team waits in it', () => {
  const monitor = new TeamMonitor({ title: 'Cache it?', items });
  monitor.updateQueueStatus({ isWaiting: true, waitedMs: 12_000, queuePosition: 3, queuedAhead: 2 });
  assert.match(monitor.render(120, 24)[0], /queue.*3.*2 ahead.*12s/i);
  monitor.updateQueueStatus({ isWaiting: false });
  assert.doesNotMatch(monitor.render(120, 24)[0], /queue/i);
});
