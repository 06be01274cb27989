import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import Ajv from 'ajv/dist/2020.js';
import { node, repository, scratch } from './helpers.mjs';

/** What `body` returns in a process whose HOME is `dir`. */
function run(dir, body) {
  const { stdout, stderr } = node(dir, '-p', `JSON.stringify((${body})(require(${JSON.stringify(path.join(repository, 'mow-node'))})))`);
  assert.equal(stderr, '');
  return JSON.parse(stdout);
}

test('a program feeds the board, lists it, dismisses, and reads the waits', (t) => {
  const [before, after, waits] = run(scratch(t), (mow) => {
    const list = () => mow.listAgents().agents.map(({ id, state, detail }) => `${id} ${state} ${detail}`);
    mow.reportAgent({ id: 7, state: 'working', detail: 'make' });
    mow.reportPayload('claude', { hook_event_name: 'PermissionRequest', session_id: 's', tool_name: 'Bash', tool_input: { command: 'npm test' } });
    const before = list();
    mow.dismissAgent('claude:s');
    return [before, list(), mow.readWaits().requests];
  });
  assert.deepEqual(before, ['claude:s waiting Bash: npm test', 'custom:7 working make']);
  assert.match(after[0], /^claude:s idle/);
  assert.deepEqual(waits.map(({ request, count }) => [request, count]), [['Bash: npm test', 1]]);
});

/** What the async `body` gives in a process whose HOME is `dir`. It returns only if the process ends by itself. */
function runAsync(dir, body) {
  const { status, stdout, stderr } = node(dir, '-e', `(${body})(require(${JSON.stringify(path.join(repository, 'mow-node'))})).then((it) => console.log(JSON.stringify(it)))`);
  assert.deepEqual([status, stderr], [0, '']);
  return JSON.parse(stdout);
}

test('a watch gives the first update at once, keeps the alerts of a slow loop, and lets the process end', (t) => {
  const told = runAsync(scratch(t), async (mow) => {
    const told = [];
    for await (const { fleet, alerts } of mow.watchAgents()) {
      told.push(...alerts.map(({ headline, agent }) => `${headline} ${agent.id}`));
      if (told.length === 2) break;
      if (fleet.agents.length > 0) continue;
      for (const id of ['a', 'b']) {
        mow.reportAgent({ host: 'bot', id, request: 1, kind: 'question', detail: 'Which?' });
        await new Promise((done) => setTimeout(done, 100));
      }
    }
    return told;
  });
  assert.deepEqual(told, ['a needs input bot:a', 'b needs input bot:b']);
});

test("a signal ends many watches that wait, and they hold up none of Node's own work", (t) => {
  const counts = runAsync(scratch(t), async (mow) => {
    const stop = new AbortController();
    const count = async () => {
      const updates = [];
      for await (const update of mow.watchAgents({ signal: stop.signal })) updates.push(update);
      return updates.length;
    };
    const watches = Array.from({ length: 8 }, count);
    await require('node:fs/promises').readdir('.');
    setTimeout(() => stop.abort(), 500);
    return [Math.max(...(await Promise.all(watches))), await count()];
  });
  assert.deepEqual(counts, [1, 0]);
});

test('a program lists the ended sessions, and has a row explained', (t) => {
  const [ended, why] = run(scratch(t), (mow) => {
    for (const event of ['UserPromptSubmit', 'SessionEnd']) mow.reportPayload('claude', { hook_event_name: event, session_id: 's', cwd: '/shop', prompt: 'Fix the login' });
    return [mow.listEndedAgents(), mow.explainAgent('shop')];
  });
  assert.deepEqual(ended.agents.map((it) => [it.task, it.cut_short, it.resume]), [['Fix the login', true, 'cd /shop && claude --resume s']]);
  assert.deepEqual([why.state, why.signals.map((it) => it.signal)], ['failed, closed', ['was prompted', 'ended its session']]);
});

test('a program mutes, jumps and reads the log, and the list fits its schema to the key', (t) => {
  const [fleet, jump, log, unmuted] = run(scratch(t), (mow) => {
    mow.reportAgent({ id: 'deploy', request: 'a', kind: 'plan', detail: 'Go?', pid: process.pid });
    mow.reportPayload('claude', { hook_event_name: 'Stop', session_id: 's', last_assistant_message: 'Shall I?' });
    mow.muteAgent('deploy', { forMs: 60_000 });
    const muted = mow.listAgents();
    mow.unmuteAgent('deploy');
    return [muted, mow.jumpToAgent('deploy'), mow.readLog({ agent: 'deploy' }).entries, mow.listAgents().agents[0]];
  });
  assert.deepEqual([fleet.agents[1].muted, unmuted.name, unmuted.muted, jump.arrived], [true, 'deploy', false, false]);
  assert.match(jump.hint, /^deploy is in /);
  assert.deepEqual(log.map(({ event, detail }) => `${event} ${detail}`), ['asked Go?']);

  // The schema allows later keys. Here none is allowed, so that each key of today's must be in it.
  const closed = (_, value) => (value?.properties ? { ...value, additionalProperties: false } : value);
  const schema = JSON.parse(fs.readFileSync(path.join(repository, 'docs/agents.schema.json'), 'utf8'), closed);
  const fits = new Ajv({ allowUnionTypes: true, formats: { 'date-time': /^\d{4}-.*T.*Z$/ } }).compile(schema);
  assert.ok(fits(fleet), JSON.stringify(fits.errors));
  assert.ok(!fits({ ...fleet, agents: [{ ...unmuted, state: 'asleep' }] }));
});

test('the example lists its own row', (t) => {
  assert.match(node(scratch(t), path.join(repository, 'examples/node/fleet.cjs')).stdout, /example.*custom.*working.*Listing/);
});

test('drift is the reply of the command', (t) => {
  const dir = scratch(t);
  fs.mkdirSync(path.join(dir, 'agents/_shared'), { recursive: true });
  fs.writeFileSync(path.join(dir, 'agents/_shared/lead-rules.md'), '## Scope\na\n');
  fs.writeFileSync(path.join(dir, 'agents/lead-review.md'), '## Other\n');
  assert.deepEqual(run(dir, (mow) => mow.readReviewDrift().per_agent[0].sections), [{ section: 'Scope', status: 'MISSING', similarity: 0 }]);
});

test("a program's own events give a dashboard with no files", (t) => {
  const [text, row] = run(scratch(t), (mow) => {
    const events = [{ type: 'plan_started', phase: 7, detail: '07-03', ts: new Date().toISOString() }];
    const phases = [{ phase: 7, name: 'Cart', done: 1, total: 4 }];
    return [mow.renderEvents(events, { phases, width: 100 }), mow.foldEvents(events, { phases }).phases[0]];
  });
  assert.match(text, /Phase 7.*Cart.*25%/);
  assert.deepEqual([row.name, row.state, row.percent], ['Cart', 'running', 25]);
});

test('an agent is named, and shown whole', (t) => {
  const program = `const mow = require(${JSON.stringify(repository + '/mow-node')});
    mow.reportAgent({ id: 'job', reply: 'One\\n\\n**Two**' });
    mow.renameAgent('jo', 'deploy');
    const { agent, reply } = mow.showAgent('dep');
    console.log(JSON.stringify([agent.name, agent.detail, agent.progress, reply]));`;
  assert.deepEqual(JSON.parse(node(scratch(t), '-e', program).stdout), ['deploy', 'One …', null, 'One\n\n**Two**']);
});

test('a worker that is ended while it delivers or watches leaves no thread', { skip: process.platform !== 'linux' }, (t) => {
  const [before, after] = runAsync(scratch(t), async () => {
    const { Worker } = process.getBuiltinModule('node:worker_threads');
    const threads = () => process.getBuiltinModule('node:fs').readdirSync('/proc/self/task').length;
    const entry = Object.keys(process.getBuiltinModule('node:module')._cache).find((file) => file.endsWith('mow-node/index.js'));
    const work = `const mow = require(${JSON.stringify(entry)});
      mow.deliverAlerts({ name: 'pager', deliver() {} });
      (async () => { for await (const _ of mow.watchAgents()) require('node:worker_threads').parentPort.postMessage(0); })();`;
    const before = threads();
    const worker = new Worker(work, { eval: true });
    await new Promise((done) => worker.once('message', done));
    await worker.terminate();
    for (const began = Date.now(); threads() > before && Date.now() - began < 20_000; ) await new Promise((done) => setTimeout(done, 25));
    return [before, threads()];
  });
  assert.equal(after, before);
});
