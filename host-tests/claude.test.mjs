import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from './support/agent.mjs';
import { SETTLE_MS, World, eventually } from './support/world.mjs';

const ASKS = /Do you want/;
const bash = (command) => ({ name: 'Bash', input: { command } });
const subagent = (prompt, type = 'general-purpose') => ({ name: 'Agent', input: { description: 'Look', prompt, subagent_type: type } });

// Each test goes on from the one before, and takes its alerts, so that a needless one fails the next.
describe('Claude Code, hooked', async () => {
  const world = await World.start();
  after(() => world.end());
  const claude = new Agent(world, 'claude', 'shop');
  world.record('a day of claude');
  world.write('.claude/agents/lead-review.md', '---\nname: lead-review\ndescription: Reviews\n---\nReview.\n');
  claude.hook('--reviews');
  const alerts = world.watch();

  test('a new session is idle, in its pane', async () => {
    await claude.open();
    const row = await claude.is({ state: 'idle' });
    assert.deepEqual([row.name, row.branch, row.folder, row.pane], ['shop', 'main', world.path('shop'), claude.pane]);
  });

  test('a finished turn alerts once, and shows context and cost', async () => {
    await claude.ask({ text: 'All done.' });
    await claude.is({ state: 'idle', detail: 'All done.' });
    assert.deepEqual(await alerts(1), ['shop idle All done.']);
    await eventually(() => assert.ok(claude.row().context_percent > 0 && claude.row().cost_usd > 0));
  });

  test('Yes to a long command is work at once', async () => {
    const { command, release } = claude.held();
    await claude.ask({ calls: [bash(command)] }, { text: 'Ran it.' });
    await claude.is({ state: 'waiting', requests: [`permission Bash: ${command}`] });
    assert.deepEqual(await alerts(1), [`shop waiting Bash: ${command}`]);
    await claude.answer(ASKS, 'Enter');
    await claude.is({ state: 'working', detail: `Bash: ${command}` });
    release();
    await claude.is({ state: 'idle', detail: 'Ran it.' });
    assert.deepEqual(await alerts(1), ['shop idle Ran it.']);
  });

  test('No and Esc end the wait with no alert, and the same prompt alerts again', async () => {
    for (const isEscape of [true, false]) {
      await claude.ask({ calls: [bash('touch a')] });
      await claude.is({ state: 'waiting', detail: 'Bash: touch a' });
      assert.deepEqual(await alerts(1), ['shop waiting Bash: touch a']);
      await claude.shows(/\d\. No/);
      await claude.answer(ASKS, isEscape ? 'Escape' : claude.screen().match(/(\d)\. No/)[1]);
      await claude.is({ state: 'idle' });
    }
  });

  test('No with words for the model is work, then a finished turn', async () => {
    const { promise: after, resolve } = Promise.withResolvers();
    await claude.ask({ calls: [bash('touch b')] }, { text: 'Left it.', after });
    await claude.is({ state: 'waiting', detail: 'Bash: touch b' });
    assert.deepEqual(await alerts(1), ['shop waiting Bash: touch b']);
    await claude.shows(ASKS);
    await claude.answer(/❯ 1\. Yes/, 'Up');
    claude.press('Tab');
    await claude.shows(/tell Claude/);
    await claude.type('leave it be');
    await claude.is({ state: 'working' });
    resolve();
    await claude.is({ state: 'idle', detail: 'Left it.' });
    assert.deepEqual(await alerts(1), ['shop idle Left it.']);
  });

  test('two reads at once are two requests, and one Yes leaves the other', async () => {
    const files = ['/etc/passwd', '/etc/group'];
    await claude.ask({ calls: files.map((file_path) => ({ name: 'Read', input: { file_path } })) }, { text: 'Read both.' });
    await claude.is({ state: 'waiting', requests: ['permission Read: /etc/group', 'permission Read: /etc/passwd'] });
    assert.deepEqual((await alerts(2)).sort(), ['shop waiting Read: /etc/group', 'shop waiting Read: /etc/passwd']);
    await claude.shows(ASKS);
    const shown = /Read\((\S+)\)[^(]*Do you want/;
    const first = claude.screen().match(shown)[1];
    await claude.answer(new RegExp(`Read\\(${first}\\)[^(]*Do you want`), 'Enter');
    await claude.is({ state: 'waiting', requests: [`permission Read: ${files.find((file) => file !== first)}`] });
    await claude.answer(ASKS, 'Enter');
    await claude.is({ state: 'idle', detail: 'Read both.' });
    assert.deepEqual(await alerts(1), ['shop idle Read both.']);
  });

  test('a question shows its words', async () => {
    const options = ['Red', 'Blue'].map((label) => ({ label, description: label }));
    const questions = [{ question: 'Which colour?', header: 'Colour', multiSelect: false, options }];
    await claude.ask({ calls: [{ name: 'AskUserQuestion', input: { questions } }] }, { text: 'Red it is.' });
    await claude.is({ state: 'waiting', requests: ['question Which colour?'] });
    assert.deepEqual(await alerts(1), ['shop waiting Which colour?']);
    await claude.answer(/enter to select/, 'Enter');
    await claude.is({ state: 'idle', detail: 'Red it is.' });
    assert.deepEqual(await alerts(1), ['shop idle Red it is.']);
  });

  test('a failure of the API names its cause, until the next prompt', async () => {
    for (const status of [429, 500]) {
      await claude.ask({ status });
      await claude.is({ state: 'failed', detail: new RegExp(`${status}`) });
      assert.match((await alerts(1)).join('\n'), /^shop failed .*Scripted failure[^\n]*$/);
    }
  });

  test("a subagent's request outlives its session's turn", async () => {
    const { promise: after, resolve } = Promise.withResolvers();
    const inner = world.model.task({ calls: [bash('touch c')] }, { text: '**Final Verdict: REVISE**\n- REVIEWER: qa | CLASS: style | FINDING: Too long' });
    await claude.ask({ calls: [subagent(inner, 'lead-review')] }, { text: 'Launched.', after }, { text: 'It is back.' });
    await claude.is({ state: 'waiting', requests: ['permission Bash: touch c (lead-review)'] });
    assert.deepEqual(await alerts(1), ['shop waiting Bash: touch c (lead-review)']);
    resolve();
    await claude.shows(/Launched\./);
    // The request was open before, so it proves something only once the end of the turn has been heard.
    await eventually(() => assert.match(world.run('mow', 'log'), /finished +Launched\./));
    await claude.is({ state: 'waiting', requests: ['permission Bash: touch c (lead-review)'] });
    await claude.answer(ASKS, 'Enter');
    await claude.is({ state: 'idle', detail: 'It is back.' });
    assert.deepEqual(await alerts(1), ['shop idle It is back.']);
  });

  test("that subagent's verdict and finding are recorded once", () => {
    const files = world.run('find', '.claude', '-name', 'squad-metrics.jsonl').trim().split('\n');
    const records = files.flatMap((file) => world.lines(file)).map((line) => JSON.parse(line));
    assert.deepEqual(records.map(({ event, detail }) => [event, detail.reviewer ?? detail.finding]), [['verdict', 'lead'], ['finding-overturned', 'Too long']]);
    assert.match(world.run('mow', 'reviews'), /REVISE rate 100% \(1 of 1\)[^]*shop/);
  });

  test('the waits are on record', () => {
    const { requests } = JSON.parse(world.run('mow', 'waits', '--json'));
    const counts = Object.fromEntries(requests.map(({ request, count, approved, refused }) => [request, [count, approved, refused]]));
    assert.deepEqual([counts['Bash: sh hold.sh'], counts['Bash: touch a'], counts['Bash: touch b'], counts.Read], [[1, 1, 0], [2, 0, 2], [1, 0, 1], [2, 2, 0]]);
  });

  test('compacting is a finished turn, and clearing leaves one idle row', async () => {
    const { id } = claude.row();
    await claude.type('/compact');
    assert.deepEqual(await alerts(1), ['shop idle The context is compacted']);
    assert.equal((await claude.is({ state: 'idle' })).id, id);
    await claude.type('/clear');
    await eventually(() => assert.deepEqual(world.agents().map((row) => [row.id === id, row.state]), [[false, 'idle']]));
  });

  test('quitting takes it off the board, and resuming brings it back', async () => {
    await claude.ask({ text: 'Bye.' });
    const { id } = await claude.is({ state: 'idle', detail: 'Bye.' });
    assert.deepEqual(await alerts(1), ['shop idle Bye.']);
    await claude.type('/exit');
    await claude.is({ state: 'gone' });
    await claude.open('--resume', id.slice('claude:'.length));
    assert.equal((await claude.is({ state: 'idle' })).id, id);
  });

  test('killed while it waits it has failed, and killed while idle it is gone', async () => {
    await claude.ask({ calls: [bash('touch d')] });
    await claude.is({ state: 'waiting' });
    assert.deepEqual(await alerts(1), ['shop waiting Bash: touch d']);
    claude.kill();
    await claude.is({ state: 'failed', detail: /died while it waited/ });
    assert.match((await alerts(1)).join('\n'), /^shop failed[^\n]*$/);
    world.run('mow', 'agents', 'dismiss');
    await claude.is({ state: 'gone' });
    await claude.open();
    await claude.is({ state: 'idle' });
    claude.kill();
    await claude.is({ state: 'gone' });
    await sleep(SETTLE_MS);
    assert.deepEqual(await alerts(0), []);
  });
});

test('with no set-up, the status file alone gives a row and an alert', async (t) => {
  const world = await World.start();
  world.env.MOW_DISCOVER = '0';
  t.after(() => world.end());
  world.record(t.name);
  const alerts = world.watch();
  const claude = await new Agent(world, 'claude', 'blog').open();
  await claude.is({ state: 'idle' });
  const { command, release } = claude.held();
  await claude.ask({ calls: [bash(command)] });
  assert.equal((await claude.is({ state: 'waiting' })).pane, claude.pane);
  assert.match((await alerts(1)).join('\n'), /^blog waiting [^\n]*$/);
  assert.match(world.run('mow', 'agents'), /mow setup --write --user/);
  await claude.answer(ASKS, 'Enter');
  await claude.is({ state: 'working' });
  release();
  await claude.is({ state: 'idle' });
  assert.match((await alerts(1)).join('\n'), /^blog idle[^\n]*$/);
});
