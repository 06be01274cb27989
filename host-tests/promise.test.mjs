// The whole promise, under seeded mishaps: each cause that is still open has reached the person, or a problem has.
// SEEDS names other seeds, with commas between them.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { desktop, noteNotifications, startDunst } from './support/desktop.mjs';
import { eventually } from './support/world.mjs';

const STEPS = 60;
const AGENTS = ['a', 'b', 'c', 'd', 'e', 'f'];
const STATE = '.local/state/mow';
const SETTINGS = ['.config/mow/config.json', '.config/mow/routes.json'];

/** A linear congruential generator, which returns a whole number below its argument. */
function seeded(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % below;
  };
}

/** A webhook that keeps what it has accepted, and answers with whatever status it is set to. */
async function startPhone(t) {
  const phone = { status: 200, heard: [] };
  const server = http.createServer(async (request, response) => {
    const { headline, detail } = JSON.parse(Buffer.concat(await request.toArray()));
    if (phone.status === 200) phone.heard.push(`${headline}|${detail}`);
    response.writeHead(phone.status, phone.status === 429 ? { 'Retry-After': '2' } : {}).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return Object.assign(phone, { url: `http://127.0.0.1:${server.address().port}/` });
}

for (const seed of (process.env.SEEDS || '1').split(',').map(Number)) {
  test(`each open cause reaches the person, or a problem does, with seed ${seed}`, async (t) => {
    const [world, phone, pick] = [await desktop(t), await startPhone(t), seeded(seed)];
    const mow = (words, variables) => promisify(execFile)('mow', words, { env: { ...world.env, ...variables }, cwd: world.home });
    fs.mkdirSync(world.path(STATE), { recursive: true });
    world.run('mount', '-t', 'tmpfs', '-o', 'size=1m,mode=700', 'tmpfs', world.path(STATE));
    noteNotifications(world);
    let dunst = await startDunst(world);
    await mow(['alerts', 'add', 'webhook', phone.url, '--after', '0s']);
    await mow(['alerts', 'on']);
    const good = SETTINGS.map((file) => world.read(file));

    const type = await world.attach();
    const panes = new Map(AGENTS.map((id) => [id, world.tmux('new-window', '-d', '-P', '-F', '#{pane_id}', 'sleep infinity').trim()]));
    const server = world.tmux('display', '-p', '#{socket_path},#{pid},0').trim();

    /** What the script knows: the open cause of each agent, and where the person is. */
    const open = new Map();
    const day = [];
    let [front, isFull] = [null, false];
    const notePersonAt = (id) => open.get(id)?.state === 'idle' && open.delete(id);

    const report = async (step) => {
      const [id, state] = [AGENTS[pick(AGENTS.length)], ['waiting', 'waiting', 'failed', 'idle'][pick(4)]];
      const words = ['agents', 'report', '--id', id, '--detail', `cause-${step}.`, '--state'];
      const variables = { TMUX: server, TMUX_PANE: panes.get(id) };
      const isTaken = await mow([...words, 'working'], variables).then(() => mow([...words, state], variables)).then(() => true, () => false);
      open.set(id, { state, text: `cause-${step}.`, mayBeLost: isFull || !isTaken });
      // Alerts that come together are summed up, and the sum has no room for each text.
      await sleep(700);
      return `${id} ${state}`;
    };
    const mishaps = [
      () => world.write(SETTINGS[pick(2)], '{"spoilt'),
      () => SETTINGS.forEach((file, place) => world.write(file, good[place])),
      async () => {
        isFull = true;
        await fs.promises.writeFile(world.path(`${STATE}/filler`), Buffer.alloc(2 ** 20)).catch(() => {});
        // A session that is new has no file yet, so its report cannot be written.
        await mow(['agents', 'report', '--id', `new-${day.length}`, '--state', 'waiting']).catch(() => {});
        await sleep(2500);
      },
      () => {
        fs.rmSync(world.path(`${STATE}/filler`), { force: true });
        isFull = false;
      },
      async () => {
        dunst.kill();
        await once(dunst, 'exit');
        dunst = await startDunst(world);
      },
      () => (phone.status = [200, 200, 429, 500, 403][pick(5)]),
      async () => {
        const { pid } = JSON.parse((await mow(['alerts', '--json'])).stdout);
        if (pid) process.kill(pid, 'SIGKILL');
        await sleep(100);
        await mow(['agents', 'report', '--id', 'starter', '--state', 'working']).catch(() => {});
      },
      () => {
        notePersonAt(front);
        front = AGENTS[pick(AGENTS.length)];
        world.tmux('select-window', '-t', panes.get(front));
        type(pick(3) === 0 ? '\x1b[O' : '\x1b[I');
        notePersonAt(front);
      },
    ];
    for (let step = 0; step < STEPS; step += 1) {
      const mishap = pick(2 * mishaps.length);
      day.push(mishap < mishaps.length ? `mishap ${mishap} ${(await mishaps[mishap]()) ?? ''}` : await report(step));
    }

    // The person has walked away, and nothing is mended.
    await eventually(() => {
      const reached = [...world.lines('notes'), ...phone.heard];
      const isToldOf = (id, { text, mayBeLost }) =>
        reached.some((it) => it.includes(text) || (mayBeLost && it.includes('may be missing requests')) || new RegExp(`agents.*\\|.*\\b${id}\\b`).test(it));
      const missed = [...open].filter(([id, cause]) => !isToldOf(id, cause));
      assert.deepEqual(missed, [], `${JSON.stringify(missed)}\n${day.map((it, step) => `${step} ${it}`).join('\n')}\n${reached.join('\n')}`);
    });
    t.diagnostic(`${open.size} causes were open, and ${world.lines('notes').length + phone.heard.length} alerts had come`);
  });
}
