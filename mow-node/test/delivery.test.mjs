// One suite for every front end: each cause alerts once, whether the watcher runs, is stopped or is killed.

import assert from 'node:assert/strict';
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { after, before, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { MOW, launch } from '../../scripts/browser.mjs';
import { eventually, repository, scratch } from './helpers.mjs';

const PAGER = path.join(repository, 'target/debug/pager');
const EXEC = ['--on', 'waiting,failed,idle', '--exec', 'echo "$MOW_AGENT_DETAIL" >> "$HOME/told"'];
const KILLS = 4;

let browser;
before(async () => {
  if (!fs.existsSync(PAGER)) execFileSync('cargo', ['build', '--package', 'mow-examples', '--bin', 'pager'], { cwd: repository });
  browser = await launch();
});
after(() => browser.close());

class Home {
  children = [];

  constructor(t) {
    t.after(() => this.children.forEach((child) => child.kill('SIGKILL')));
    this.folder = scratch(t);
    this.where = { cwd: this.folder, env: { MOW_DISCOVER: '0', HOME: this.folder, PATH: '/usr/bin:/bin' } };
  }

  mow(...words) {
    const running = promisify(execFile)(MOW, words, this.where);
    running.child.stdin.end();
    return running;
  }

  start(program, ...words) {
    this.children.push(spawn(program, words, { ...this.where, stdio: ['ignore', 'pipe', 'ignore'] }));
    return this.children.at(-1);
  }

  /** Starts a program that prints what it is told. */
  printing(program, ...words) {
    const child = this.start(program, ...words);
    createInterface(child.stdout).on('line', (line) => this.tell(line));
    return child;
  }

  quiet(...words) {
    const child = this.start(MOW, ...words);
    child.stdout.resume();
    return child;
  }

  tell(text) {
    fs.appendFileSync(path.join(this.folder, 'told'), `${text}\n`);
  }

  /** The causes that have alerted. A summary on the page names its agents. */
  told() {
    const file = path.join(this.folder, 'told');
    return (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '').split('\n').flatMap((line) => [...new Set(line.match(/cause-\d+/g))]);
  }
}

/** Each sets a front end up, and gives the function that starts its watcher. */
const FRONT_ENDS = {
  'the board': (home) => () => home.quiet('watch', '--all', ...EXEC),
  "a project's watcher": (home) => {
    fs.mkdirSync(path.join(home.folder, '.planning'));
    return () => home.quiet('watch', ...EXEC);
  },
  'the background process': async (home, t) => {
    const server = http.createServer(async (request, response) => {
      home.tell((await json(request).catch(() => ({}))).detail);
      response.end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    t.after(() => server.close().closeAllConnections());
    await home.mow('alerts', 'add', 'webhook', `http://127.0.0.1:${server.address().port}/`, '--on', 'waiting,failed,idle', '--after', '0s');
    return () => home.quiet('alerts', 'run');
  },
  'the page': async (home, t) => {
    const context = await browser.newContext({ permissions: ['notifications'] });
    t.after(() => context.close());
    await context.exposeFunction('tell', (text) => home.tell(text));
    await context.addInitScript(() => {
      globalThis.Notification = new Proxy(globalThis.Notification, {
        construct: (real, [title, options]) => (globalThis.tell(`${title} ${options.body}`), new real(title, options)),
        get: (real, key) => (key === 'permission' ? 'granted' : real[key]),
      });
      if (!localStorage.getItem('mow-notify-since')) localStorage.setItem('mow-notify-since', new Date().toISOString());
    });
    const first = home.start(MOW, 'serve', '--port', '0');
    const link = new URL(/http\S+\/agents#key=\w+/.exec((await once(first.stdout, 'data'))[0])[0]);
    await (await context.newPage()).goto(link.href);
    const unused = [first];
    return () => unused.pop() ?? home.quiet('serve', '--port', link.port);
  },
  Rust: (home) => () => home.printing(PAGER),
  Node: (home) => () => home.printing(process.execPath, path.join(repository, 'examples/node/pager.mjs')),
};

/** Numbers from 0 to 1 that depend only on the seed. */
const seeded = (seed) => () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;

/** What scripts do. All but the first are over at once. */
const CAUSES = [['waiting'], ['failed', 'working'], ['idle', 'gone'], ['failed', 'gone'], ['idle', 'working']];

async function check(t, setUp, isFar, seed) {
  const [near, random, wanted] = [new Home(t), seeded(seed), []];
  const agents = isFar ? new Home(t) : near;
  if (isFar) await near.mow('machines', 'add', 'box', '--mow', MOW, '--', 'env', `HOME=${agents.folder}`);
  const start = await setUp(near, t);
  const cause = async (states = CAUSES[Math.floor(random() * CAUSES.length)]) => {
    const name = `cause-${wanted.length}`;
    wanted.push(name);
    for (const state of ['working', ...states]) await agents.mow('agents', 'report', '--id', name, '--state', state, '--detail', name);
  };
  const allHaveAlerted = () => eventually(() => assert.deepEqual(wanted.filter((name) => !near.told().includes(name)), []));
  // One more cause follows the others by the same way, so any repeat of theirs has arrived by the time that it has.
  const passMarker = async () => {
    await allHaveAlerted();
    await cause(['waiting']);
    await allHaveAlerted();
  };
  const eachHasAlertedOnce = async () => {
    await passMarker();
    assert.deepEqual(near.told().sort(), wanted.toSorted());
  };

  let watcher = start();
  // A new route owes nothing from before it was opened.
  await eventually(() => assert.ok(fs.existsSync(path.join(near.folder, setUp === FRONT_ENDS['the page'] ? '' : '.local/state/mow/sent'))));
  await sleep(1000);
  for (const states of [...CAUSES, ...CAUSES]) await cause(states);
  await eachHasAlertedOnce();

  for (let round = 0; round < 6; round++) {
    await cause();
    await sleep(random() * 20);
    watcher.kill('SIGSTOP');
    await cause();
    watcher.kill('SIGCONT');
  }
  await eachHasAlertedOnce();

  for (let round = 0; round < KILLS; round++) {
    await cause();
    await sleep(random() * 200);
    watcher.kill('SIGKILL');
    await once(watcher, 'exit');
    await cause();
    watcher = start();
  }
  await passMarker();
  // A kill between an alert's arrival and the note of it repeats that one alert.
  assert.ok(near.told().length <= wanted.length + KILLS, near.told().join());
}

describe('each cause alerts once', { concurrency: 4 }, () => {
  for (const [index, [name, setUp]] of Object.entries(FRONT_ENDS).entries()) {
    test(`in ${name}`, (t) => check(t, setUp, false, 1000 + index));
    // A project is a folder of this machine.
    if (name !== "a project's watcher") test(`in ${name}, through a link`, (t) => check(t, setUp, true, 2000 + index));
  }
});

test("a route in Node is tried again, withdraws, and is told of the watcher's warnings", async (t) => {
  const home = new Home(t);
  fs.mkdirSync(path.join(home.folder, '.config/mow'), { recursive: true });
  fs.writeFileSync(path.join(home.folder, '.config/mow/config.json'), '{broken');
  const program = `
    const mow = require(${JSON.stringify(path.join(repository, 'mow-node'))});
    const [stop, calls] = [new AbortController(), []];
    const deliver = async ({ id, headline }) => {
      if (headline === 'The settings cannot be read') return void (calls.hasProblem = true);
      if (calls.push(headline) < 3) throw new Error('The pager is busy');
      calls.id = id;
      mow.reportAgent({ id: 'deploy', state: 'working' });
    };
    const withdraw = (id) => (calls.push(id === calls.id), stop.abort());
    const onWarning = (warning) => /busy/.test(warning) ? calls.push(warning) : console.log(/config.json/.test(warning));
    mow.deliverAlerts({ name: 'pager', on: ['waiting'], deliver, withdraw }, { signal: stop.signal, onWarning }).then(() => console.log(calls.join('|'), calls.hasProblem));
    mow.reportAgent({ id: 'build', state: 'failed' });
    mow.reportAgent({ id: 'deploy', state: 'waiting' });
    mow.deliverAlerts({ name: 'other', on: ['soon'], deliver }).catch((error) => console.log(error.code));`;
  const { stdout } = await promisify(execFile)(process.execPath, ['-e', program], home.where);
  assert.deepEqual(stdout.trim().split('\n'), ['ERR_INVALID_ARG_VALUE', 'true', 'deploy needs input|pager failed: The pager is busy|deploy needs input|true true']);
});
