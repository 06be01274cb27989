import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { beforeEach, test } from 'node:test';
import Ajv from 'ajv';
import stringWidth from 'string-width';
import api from '../api.js';
import * as mow from '../index.js';
import { node, repository, sample, scratch } from './helpers.mjs';

/** Cargo needs the real HOME. */
const env = { ...process.env };
beforeEach((t) => {
  const own = { MOW_DISCOVER: '0', HOME: scratch(t), XDG_STATE_HOME: '', XDG_CONFIG_HOME: '', CLAUDE_CONFIG_DIR: '' };
  Object.assign(process.env, own, { NO_COLOR: '', FORCE_COLOR: '0', COLUMNS: '', TZ: 'UTC' });
});

test('ES modules see every name that CommonJS does', () => {
  assert.deepEqual(Object.keys(mow.default).sort(), Object.keys(api).sort());
  for (const name of Object.keys(api)) assert.ok(typeof mow[name] === 'function' && mow[name] === mow.default[name], name);
});

test('only the four groups are handled', () => {
  const handled = [['format'], ['--raw', 'dashboard', 'state'], ['chat-log'], ['message'], ['state', 'format'], ['watch'], []].map(mow.handles);
  assert.deepEqual(handled, [true, true, true, true, false, false, false]);
});

test('the integration runs our commands and leaves the others to the script', (t) => {
  const run = (...args) => node(sample(t), path.join(repository, 'examples/node/mow-tools.cjs'), ...args);
  assert.match(run('dashboard', 'render').stdout, /Switch to Phase 10 terminal\n$/);
  assert.deepEqual(run('wave', '7'), { status: 0, stdout: `${' PHASE 7'.padEnd(40)}\n`, stderr: '' });
  assert.match(run('format', 'banner-phase').stderr, /^Error: .*--phase/);
  assert.equal(run('format', 'banner-phase').status, 1);
});

test('JSON is printed whole to a pipe that Node has made non-blocking', (t) => {
  const dir = sample(t);
  const line = `${JSON.stringify({ from: 'a', to: 'b', msg: 'x'.repeat(500) })}\n`;
  fs.mkdirSync(path.join(dir, '.planning/chat-logs'));
  fs.writeFileSync(path.join(dir, '.planning/chat-logs/a-to-b.ndjson'), line.repeat(8000));
  const script = 'process.stdout; process.exit(require(process.argv[1]).main("chat-log read --from a --to b".split(" ")))';
  assert.equal(JSON.parse(node(dir, '-e', script, path.join(repository, 'mow-node')).stdout).length, 8000);
});

test('colour follows the environment, and the helpers nest', () => {
  assert.deepEqual([mow.supportsColor(), mow.color256fg(33, 'x')], ['none', 'x']);
  process.env.FORCE_COLOR = '1';
  assert.equal(mow.supportsColor(), '256');
  assert.equal(mow.color256bg(1, mow.color256fg(2, 'x')), '\x1b[48;5;1m\x1b[38;5;2mx\x1b[39m\x1b[49m');
  assert.equal(mow.color256(2, 1, 'x'), '\x1b[38;5;2m\x1b[48;5;1mx\x1b[0m');
  assert.equal(mow.renderProgressBar(50, 4, true, 71), '[\x1b[38;5;71m▒▒\x1b[39m░░]');
});

test('the inline functions, with a phase as a number or a string and widths optional', () => {
  for (const phase of [7, '07', 7.1]) assert.deepEqual(mow.phaseColor(phase), { bg: 172, fg: 16 });
  assert.equal(mow.renderBanner('Hi', 33, 231), ' Hi'.padEnd(80));
  assert.equal(mow.renderCautionBanner('No', 9), ' ⚠ No ⚠  ');
  assert.equal(mow.renderProgressBar(140), '[██████████]');
  const row = { number: 7, name: 'Cart', status: 'executing', percent: 30, isBlocked: true, activity: 'Awaiting input', elapsed: '12m' };
  assert.equal(mow.renderSummaryRow(row, 72), 'Phase 7: Cart            [▒▒░░░]  30%  Awaiting input                12m');
  assert.equal(mow.renderSummaryRow({ ...row, status: 'complete' }), '✓ Phase 7 (12m)');
  assert.equal(mow.renderEventLine({ type: 'commit_made', phase: 7, detail: 'a1\ud83d', ts: '2026-02-20T10:05:00Z' }), '10:05 [Phase 7]  ✓ Committed (a1\ufffd)');
  assert.equal(mow.renderPinnedNotification({ type: 'error', phase: '8', detail: 'Build failed' }), '✗ [Phase 8] ERROR: Build failed');
});

test('string-width agrees that a banner is exactly its width', () => {
  process.env.FORCE_COLOR = '1';
  for (let width = 1; width <= 40; width += 1) {
    assert.equal(stringWidth(mow.renderBanner('状態 👩‍👩‍👧 🇯🇵 e\u0301 ⚠️ 👍🏽 한글 ｶﾞ\x1b[2J', 33, 231, width)), width);
  }
});

test('messages round-trip, and warnings go to the caller', () => {
  const warnings = [];
  const text = mow.formatMessage('error', { phase: 8, more: { b: 1, a: [null] } }, { lenient: true, onWarning: (w) => warnings.push(w) });
  assert.deepEqual(warnings, ['Missing required fields for error: plan, error']);
  assert.equal(mow.parseMessage(text, { strict: true }).valid, false);
  assert.equal(JSON.stringify(mow.parseMessage(text, { lenient: true }).more), '{"b":1,"a":[null]}');
});

test('the JSON Schema and the validator agree', () => {
  const schema = JSON.parse(fs.readFileSync(path.join(repository, 'docs/message.schema.json'), 'utf8'));
  const accepts = new Ajv({ strictTypes: false }).compile(schema);
  const fields = [...new Set(schema.allOf.flatMap((rule) => rule.then.required))];
  const messages = [null, 7, [], {}];
  for (const type of [...schema.properties.type.enum, 'nap', 5, null]) {
    const whole = { v: 'odd', type, ...Object.fromEntries(fields.map((field) => [field, 'x'])) };
    messages.push(whole, ...fields.flatMap((field) => [undefined, null, 0, '', {}].map((value) => ({ ...whole, [field]: value }))));
  }
  const verdicts = messages.map((message) => JSON.stringify(message)).map((text) => {
    assert.equal(accepts(JSON.parse(text)), mow.parseMessage(text, { strict: true }).valid, text);
    return mow.parseMessage(text, { strict: true }).valid;
  });
  assert.ok(verdicts.includes(true) && verdicts.includes(false));
});

test('events are added, shown and pruned', (t) => {
  const dir = sample(t);
  assert.equal(mow.addEvent(path.join(dir, '.planning/phases'), { type: 'error', phase: 7, detail: 'Build failed' }).phase, '7');
  assert.match(mow.renderDashboard(dir, { width: 40 }), /\n✗ \[Phase 7\] ERROR: Build failed$/);
  assert.deepEqual([2, 0, 9].map((keep) => mow.pruneEvents([1, 2, 3], keep)), [[2, 3], [], [1, 2, 3]]);
  assert.equal(mow.pruneEvents(Array(60).fill(0)).length, 50);
});

test('a bad argument throws an Error with a code', (t) => {
  const dir = scratch(t);
  const circular = { type: 'note' };
  circular.detail = circular;
  fs.mkdirSync(path.join(dir, '.planning/dashboard-events.ndjson'), { recursive: true });
  const calls = {
    ERR_OUT_OF_RANGE: [
      ...[-1, 0, 1.5, Infinity, 2 ** 32 + 80].map((width) => () => mow.renderBanner('x', 1, 2, width)),
      () => mow.renderBanner('x', 256, 2),
      () => mow.renderProgressBar(1, -1),
      () => mow.renderDashboard(dir, { width: -1 }),
      () => mow.pruneEvents([], -1),
    ],
    ERR_INVALID_ARG_TYPE: [
      () => mow.renderCautionBanner('x', NaN),
      () => mow.renderProgressBar(NaN),
      () => mow.renderBanner(null, 1, 2),
      () => mow.phaseColor(NaN),
      () => mow.renderSummaryRow(null),
      () => mow.renderEventLine(circular),
      () => mow.main('format'),
      () => mow.handles([1]),
      () => mow.parseMessage(),
      () => mow.pruneEvents('abc'),
    ],
    ERR_INVALID_ARG_VALUE: [() => mow.phaseColor(''), () => mow.addEvent(dir, {}), () => mow.renderDashboard(path.join(dir, 'none'))],
    ERR_MOW_MESSAGE: [() => mow.formatMessage('nap'), () => mow.formatMessage('ack', {})],
    ERR_MOW_FILE: [() => mow.addEvent(dir, { type: 'note' })],
  };
  for (const [code, some] of Object.entries(calls)) {
    for (const call of some) assert.throws(call, (error) => error instanceof Error && error.code === code, String(call));
  }
});

test('a hook records reviews and reads their metrics', (t) => {
  const root = scratch(t);
  const record = mow.recordReview('/src/shop', { event: 'verdict', session_id: 's1', detail: { reviewer: 'lead', verdict: 'approved' } }, { root });
  assert.deepEqual([record.schema_version, record.session_id, record.detail], ['1', 's1', { reviewer: 'lead', verdict: 'APPROVE' }]);
  assert.throws(() => mow.recordReview('/src/shop', { event: 'verdict' }, { root }), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => mow.readReviewMetrics({ roots: root }), { code: 'ERR_INVALID_ARG_TYPE' });
  const [{ name, verdicts }] = mow.readReviewMetrics({ roots: [root] }).projects;
  assert.deepEqual([name, verdicts], ['shop', { APPROVE: 1, REVISE: 0, BLOCK: 0 }]);
});

test("the person's settings join projects, as they do for the binary", (t) => {
  const home = scratch(t);
  fs.mkdirSync(path.join(home, '.config/mow'), { recursive: true });
  fs.writeFileSync(path.join(home, '.config/mow/config.json'), '{"same_projects": [["shop", "fork"]]}');
  const script = `const mow = require(${JSON.stringify(path.join(repository, 'mow-node'))});
    for (const cwd of ['/src/shop', '/src/fork']) mow.recordReview(cwd, { event: 'verdict', detail: { reviewer: 'lead', verdict: 'REVISE' } });
    console.log(mow.readReviewMetrics().projects.map(({ verdicts }) => verdicts.REVISE).join());`;
  assert.equal(node(home, '-e', script).stdout, '2\n');
});

test('the binding links neither the server nor the full screen', () => {
  const tree = execFileSync('cargo', ['tree', '--locked', '--package', 'mow-node', '--edges', 'normal'], { cwd: repository, env, encoding: 'utf8' });
  assert.match(tree, /mow-store/);
  assert.doesNotMatch(tree, /axum|tokio|crossterm/);
});

test("a message of Mowism's prompt is made and valid by default, and a caller can ask for the strict check", () => {
  const [fields, warnings] = [{ phase: 4, detail: 'It broke' }, []];
  const text = mow.formatMessage('error', fields, { onWarning: (warning) => warnings.push(warning) });
  assert.deepEqual(warnings, ['Missing required fields for error: plan', 'Missing required fields for error: error']);
  assert.equal(mow.parseMessage(text).valid, true);
  assert.equal(mow.parseMessage(text, { strict: true }).valid, false);
  assert.throws(() => mow.formatMessage('error', fields, { strict: true }), { code: 'ERR_MOW_MESSAGE' });
});

test('a message keeps its text wherever an event is taken', (t) => {
  const sent = mow.formatMessage('error', { phase: 8, plan: '08-01', error: '2 tests failed' });
  const { v, ts, ...bare } = JSON.parse(sent);
  assert.equal(v, 2);
  for (const message of [sent, JSON.parse(sent), bare]) {
    assert.equal(mow.foldEvents([message]).pinned[0].detail, '2 tests failed');
    assert.equal(mow.addEvent(sample(t), message).detail, '2 tests failed');
  }
  assert.equal(mow.foldEvents([sent]).pinned[0].ts, ts);
});

test('a prune can keep an open pin', () => {
  const events = [{ type: 'error', phase: 8, detail: 'Build failed' }, { type: 'error', phase: 7 }, { type: 'commit_made', phase: 7 }, { type: 'note' }];
  assert.deepEqual(mow.pruneKeepingOpen(events, 1), [events[0], events[3]]);
});

test("a message's fields and their faults come as values", () => {
  const message = { v: 2, type: 'plan_complete', phase: 7, plan: '07-03', commit: 'a1b2c3d', duration_min: '5' };
  assert.deepEqual(mow.messageBody(JSON.stringify(message)), { type: 'plan_complete', phase: '7', plan: '07-03', commit: 'a1b2c3d', duration_min: 5 });
  const faulty = JSON.stringify({ ...message, commit: null, duration_min: 'soon' });
  assert.deepEqual(mow.parseMessage(faulty).fieldFaults, [{ field: 'commit' }, { field: 'duration_min', wanted: 'a whole number', found: '"soon"' }]);
  assert.throws(() => mow.messageBody(faulty), { code: 'ERR_MOW_MESSAGE' });
});

test('another home has a board of its own', (t) => {
  const home = scratch(t);
  mow.reportAgent({ id: 'deploy', state: 'waiting' }, { home });
  mow.renameAgent('deploy', 'release', { home });
  assert.deepEqual(mow.listAgents({ home }).agents.map(({ name }) => name), ['release']);
  assert.deepEqual(mow.listAgents().agents, []);
});

test('the entry exports every type', () => {
  const namesIn = (file) => [...fs.readFileSync(path.join(repository, 'mow-node', file), 'utf8').matchAll(/^export (?:type|interface) (\w+)/gm)].map(([, name]) => name);
  const exported = namesIn('index.d.ts');
  const others = ['list', 'body', 'agents', 'alerts', 'team-monitor'].flatMap((name) => namesIn(`${name}.d.ts`));
  assert.deepEqual(others.filter((name) => !exported.includes(name)), []);
});
