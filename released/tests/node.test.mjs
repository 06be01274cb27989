// Each released Node program runs, and every function that the release's docs name is still there.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import path from 'node:path';
import { test } from 'node:test';
import mow from '../../mow-node/index.js';
import { eventually, node, sample, scratch } from '../../mow-node/test/helpers.mjs';
import extension from '../pi/team-monitor.mjs';

const program = (name) => path.join(import.meta.dirname, '../node', name);
const library = JSON.stringify(path.join(import.meta.dirname, '../../mow-node'));

const NAMES = `listAgents watchAgents deliverAlerts jumpToAgent muteAgent unmuteAgent readLog showAgent renameAgent listEndedAgents explainAgent
  reportAgent reportPayload dismissAgent readWaits handles main supportsColor color256fg color256bg color256 phaseColor renderBanner
  renderCautionBanner renderProgressBar renderSummaryRow renderEventLine renderPinnedNotification formatMessage parseMessage pruneEvents
  addEvent renderDashboard renderEvents foldEvents TeamMonitor recordReview readReviewMetrics readReviewDrift`.split(/\s+/);

test('every documented function is there', () => {
  assert.deepEqual(NAMES.filter((name) => typeof mow[name] !== 'function'), []);
});

test('the programs that end print what they did', (t) => {
  assert.match(node(scratch(t), program('fleet.cjs')).stdout, /example.*custom.*working.*Listing/);
  assert.match(node(sample(t), program('mow-tools.cjs'), 'wave', '7').stdout, /^ PHASE 7 {32}\n$/);
  assert.match(node(sample(t), program('mow-tools.cjs'), 'dashboard', 'render').stdout, /Phase 7: State Coherence/);
});

test("the snippets of the package's README and of the review trends run", (t) => {
  const { stdout } = node(sample(t), '-e', `const mow = require(${library});
    console.table(mow.listAgents().agents);
    mow.addEvent('.', { type: 'input_needed', phase: 7, detail: 'Bash: npm test' });
    console.log(mow.renderDashboard('.'));
    mow.recordReview(process.cwd(), { event: 'verdict', detail: { reviewer: 'lead', verdict: 'REVISE' } });
    console.log(mow.readReviewMetrics().overall.windows[30].answer);`);
  assert.match(stdout, /\[Phase 7\] INPUT NEEDED: Bash: npm test.*REVISE rate 100%/s);
});

for (const name of ['notifier.mjs', 'pager.mjs']) {
  test(`${name} tells of a request`, async (t) => {
    const home = scratch(t);
    const child = spawn(process.execPath, [program(name)], { env: { MOW_DISCOVER: '0', HOME: home }, stdio: ['ignore', 'pipe', 'inherit'] });
    t.after(() => child.kill('SIGKILL'));
    let printed = '';
    child.stdout.on('data', (text) => (printed += text));
    let asked = 0;
    // What is open at a program's start is no alert, so agents ask until it watches.
    await eventually(() => {
      node(home, '-e', `require(${library}).reportAgent({ id: 'job${asked++}', state: 'waiting', detail: 'Promote?' })`);
      assert.match(printed, /"job\d+ needs input: Promote\?"/);
    });
  });
}

test('the extension for pi registers its command', () => {
  const names = [];
  extension({ registerCommand: (name) => names.push(name) });
  assert.deepEqual(names, ['team-demo']);
});
