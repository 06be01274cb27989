import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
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
