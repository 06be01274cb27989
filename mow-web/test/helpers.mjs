import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before } from 'node:test';
import axe from 'axe-core';
import { scratch } from '../../mow-node/test/helpers.mjs';
import { chatServer, launch, serve } from '../../scripts/browser.mjs';

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());
export const sharedBrowser = () => browser;

export const message = (text, more) => ({ type: 'message', agent: 'lead', level: 'decision', message: text, timestamp: Date.now(), room: 'review', ...more });
export const record = (project, event, detail, daysAgo = 0) =>
  `${JSON.stringify({ ts: new Date(Date.now() - daysAgo * 86_400_000), project, event, detail })}\n`;
export const verdicts = (project, verdict, daysAgo, times) => record(project, 'verdict', { reviewer: 'lead', verdict }, daysAgo).repeat(times);
export const usual = {
  a: verdicts('shop', 'REVISE', 2, 4) + verdicts('shop', 'APPROVE', 20, 18) + verdicts('shop', 'REVISE', 40, 7) + verdicts('shop', 'BLOCK', 41, 13),
  b: verdicts('big', 'APPROVE', 80, 60) + verdicts('big', 'REVISE', 200, 40),
};

export async function open(t, files, { history = [], prepare, flags = [], ...options } = {}) {
  const root = scratch(t);
  const append = (folder, text) => {
    fs.mkdirSync(path.join(root, folder, 'memory'), { recursive: true });
    fs.appendFileSync(path.join(root, folder, 'memory/squad-metrics.jsonl'), text);
  };
  Object.entries(files).forEach(([folder, text]) => append(folder, text));
  const chat = await chatServer(history);
  const server = await serve(root, chat.port, ...flags);
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (line) => line.text().includes('Content Security Policy') && errors.push(line.text()));
  t.after(async () => {
    await page.close();
    server.stop();
    await chat.stop();
    assert.deepEqual(errors, []);
  });
  await prepare?.(page);
  await page.goto(server.link);
  const says = (selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor({ timeout: 20_000 });
  await says('#server-state', 'Live');
  return { page, says, append, chat, server, root };
}

export const project = (page, name) => page.locator('#project-list button', { hasText: name });
export const chosen = (page) => page.locator('[aria-current="true"] .name').allTextContents();

export async function checkAccess(page) {
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate(() => window.axe.run());
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.target)}`), []);
  assert.ok(passes.some(({ id }) => id === 'color-contrast'));
}
