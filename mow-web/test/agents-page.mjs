// A server, a browser and reports for the tests of the agents page.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { scratch } from '../../mow-node/test/helpers.mjs';
import { MOW } from '../../scripts/browser.mjs';
import { sharedBrowser } from './helpers.mjs';

/** A home with a server, and a browser context that has not opened its page yet. */
export async function start(t, options = {}, ...flags) {
  const home = scratch(t);
  const where = { cwd: home, env: { MOW_DISCOVER: '0', HOME: home, PATH: '/usr/bin:/bin' } };
  const mow = (...words) => execFileSync(MOW, words, { ...where, encoding: 'utf8' });
  const serve = async (port) => {
    const child = spawn(MOW, ['serve', '--port', port, ...flags], where);
    t.after(() => child.kill('SIGKILL'));
    const [first, link] = String((await once(child.stdout, 'data'))[0]).split('\n');
    assert.match(first, /^Serving review trends at http:\/\/127\.0\.0\.1:\d+\/#key=\w{64}$/);
    return { child, link: new URL(link.slice(link.indexOf('http'))) };
  };
  const { child, link } = await serve('0');
  const context = await sharedBrowser().newContext(options);
  const errors = [];
  context.on('weberror', (error) => errors.push(error.error().message));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  const open = async (url = link.href) => {
    const page = await context.newPage();
    await page.goto(url);
    return { page, says: (selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor({ timeout: 20_000 }) };
  };
  const report = (id, ...more) => mow('agents', 'report', '--id', id, ...more);
  return { home, mow, report, serve, child, link, key: link.hash.slice('#key='.length), context, open };
}

export const get = (link, path, headers = {}, method = 'GET') => once(http.request({ host: '127.0.0.1', port: link.port, path, headers, method }).end(), 'response').then(([response]) => response);

/** Notes the title of each notification that any tab raises, and of each that it closes. */
export async function noteNotifications(context) {
  const [raised, closed] = [[], []];
  await context.exposeFunction('note', (title, isClosed) => (isClosed ? closed : raised).push(title));
  await context.addInitScript(() => {
    window.Notification = new Proxy(Notification, {
      construct: (Real, [title, options]) => (window.note(title), (window.latest = Object.assign(new Real(title, options), { close: () => window.note(title, true) }))),
      // A browser with no screen grants the permission, and still calls it denied.
      get: (Real, name) => (name === 'permission' ? 'granted' : Real[name]),
    });
  });
  return { raised, closed };
}
