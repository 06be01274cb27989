// Which project the page counts a record under while real repositories come, move and go.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { scratch } from '../../mow-node/test/helpers.mjs';
import { MOW } from '../../scripts/browser.mjs';
import { open, project, verdicts } from './helpers.mjs';

const inFolder = (cwd, lines) => lines.replaceAll('{"ts"', `{"cwd":${JSON.stringify(cwd)},"ts"`);

function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

/** Makes a repository, and records a verdict in it. */
function review(root, folder, remote) {
  execFileSync('git', ['init', '-q', folder]);
  if (remote) execFileSync('git', ['config', 'remote.origin.url', remote], { cwd: folder });
  execFileSync(MOW, ['reviews', '--root', root, 'record', 'verdict', '--reviewer', 'lead', '--verdict', 'REVISE'], { cwd: folder, env: { MOW_DISCOVER: '0', HOME: root } });
}

for (const remote of ['git@example.test:shop', undefined]) {
  test(`a repository ${remote ? 'with' : 'without'} a remote that moves stays one project, and its link lasts`, async (t) => {
    const [disk, { page, says, root }] = [scratch(t), await open(t, {})];
    review(root, `${disk}/old/shop`, remote);
    await project(page, 'shop').click();
    fs.renameSync(`${disk}/old`, `${disk}/new`);
    review(root, `${disk}/new/shop`, remote);
    await says('#answer', '2 of 2');
    assert.deepEqual([await page.textContent('#scope'), await page.textContent('#unknown'), await page.textContent('#namesakes')], ['shop', '', '']);
  });
}

test("a guess lists its folders, and the page's advice applies at once, in both places", async (t) => {
  const [disk, { page, says, root }] = [scratch(t), await open(t, {})];
  review(root, `${disk}/zeta/api`);
  write(`${root}/gone/memory/squad-metrics.jsonl`, inFolder(`${disk}/acme/api`, verdicts('api', 'REVISE', 1, 1)));
  await says('#namesakes', 'only by a guess');
  await project(page, 'api').click();
  await says('#namesakes', /A guess: .* acme\/api.* in ~\/\.config\/mow\/config\.json/);
  assert.match(execFileSync(MOW, ['reviews', '--root', root], { env: { MOW_DISCOVER: '0', HOME: root }, encoding: 'utf8' }), /A guess: api includes the records of acme\/api/);
  const paste = async () => write(`${root}/.config/mow/config.json`, /\{.*?\}/.exec(await page.textContent('#namesakes'))[0]);
  await paste();
  await says('#namesakes', /^Counted apart from api /);
  await paste();
  await says('#answer', '2 of 2');
  assert.deepEqual([await page.textContent('#scope'), await page.textContent('#namesakes')], ['api', '']);
});

test('advice that is pasted below the old settings gives a message with the line, and the old settings stay in force', async (t) => {
  const [disk, { page, says, root }] = [scratch(t), await open(t, {})];
  const [file, joining] = [`${root}/.config/mow/config.json`, '{"same_projects":[["both","shop","api"]]}'];
  review(root, `${disk}/shop`);
  review(root, `${disk}/api`);
  write(file, joining);
  await project(page, 'both').click();
  fs.appendFileSync(file, '\n{"separate_projects":["api"]}');
  await says('#namesakes', /^mow cannot read ~\/\.config\/mow\/config\.json, so changes to it do not apply: line 2/);
  assert.deepEqual(await page.locator('#project-list .name').allTextContents(), ['All projects', 'both']);
  assert.ok(!(await page.textContent('#namesakes')).includes(root));
  write(file, joining);
  await page.waitForFunction(() => document.querySelector('#namesakes').textContent === '');
});

test("another machine's folder and subfolder join their project, a warning leads to its file, and 90 days stays", async (t) => {
  const [disk, theirs] = [scratch(t), scratch(t)];
  write(`${theirs}/-u-shop-web/memory/squad-metrics.jsonl`, inFolder('/u/shop/web', verdicts('web', 'APPROVE', 1, 1)));
  write(`${theirs}/-u-fix/memory/squad-metrics.jsonl`, `${inFolder('/u/shop', verdicts('shop', 'APPROVE', 1, 2))}broken\n`);
  execFileSync('git', ['init', '-q', `${disk}/shop`]);
  const own = { shop: inFolder(`${disk}/shop`, verdicts('shop', 'REVISE', 1, 100)) };
  const { page, says, root } = await open(t, own, { flags: ['--member', `two=${theirs}`] });
  assert.deepEqual(await page.locator('#project-list .name').allTextContents(), ['All projects', 'shop']);
  await page.locator('#warning-count').click();
  await says('.causes', /prints each file's path[^]*shop, member two.*, line 3/);
  const [, ...advice] = (await page.textContent('.causes code')).split(' ');
  assert.match(spawnSync(MOW, advice, { env: { MOW_DISCOVER: '0', HOME: root }, encoding: 'utf8' }).stderr, /-u-fix.memory.squad-metrics.jsonl:3/);
  await page.getByRole('button', { name: '90d' }).click();
  await page.getByLabel('Member').selectOption('two');
  await says('#answer', /0 of 3.* 90 days.*for two/);
});

test("drift warns of what it could not compare, and numbers the lines that differ", async (t) => {
  const agents = scratch(t);
  write(`${agents}/_shared/lead-rules.md`, '## Scope\na\nb\n');
  write(`${agents}/_shared/lead-plain.md`, 'No section.\n');
  write(`${agents}/lead-review.md`, '\n## Scope\na\nc\n');
  fs.symlinkSync('nowhere', `${agents}/lead-lost.md`);
  const { says } = await open(t, { shop: verdicts('shop', 'REVISE', 1, 1) }, { flags: ['--agents', agents] });
  await says('#drift', /lead-plain.md has no "## " section.*lead-lost.md cannot be read.*lead-rules.md: line 3\. Only in lead-review.md: line 4\./);
});
