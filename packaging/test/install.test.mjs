import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { releaseServer } from './release.mjs';

const server = await releaseServer();
after(server.close);
const releases = { '1.0.0': server.publish('1.0.0'), '1.0.1': server.publish('1.0.1') };
const installer = (version) => `curl -fsSL ${releases[version].url}/install.sh | sh`;
const isRelease = (program, version) => fs.readFileSync(program).equals(fs.readFileSync(path.join(releases[version].folder, 'mow')));

async function eventually(what, holds) {
  for (let tries = 0; !(await holds()); tries += 1) {
    assert.ok(tries < 300, `${what} did not happen`);
    await sleep(100);
  }
}

// Runs the hook that set-up has written, with a PATH that has no Node, and waits for its alert.
async function ask({ home, shell }, command) {
  const { hooks } = JSON.parse(fs.readFileSync(path.join(home, '.claude/settings.json'), 'utf8'));
  const payload = { hook_event_name: 'PermissionRequest', session_id: command, cwd: home, tool_name: 'Bash', tool_input: { command } };
  await shell('printf %s "$PAYLOAD" | PATH=/nowhere /bin/sh -c "$HOOK"', { PAYLOAD: JSON.stringify(payload), HOOK: hooks.PermissionRequest[0].hooks[0].command });
  await eventually(`the alert for ${command}`, () => server.posted.some((body) => body.includes(command)));
}

const WAYS = {
  installer: { install: installer, remove: 'true' },
  npm: { install: (version) => `npm install --global mow-cli@${version}`, remove: 'npm uninstall --global mow-cli && rm -r .npm' },
};

for (const [way, { install, remove }] of Object.entries(WAYS)) {
  test(`the ${way} way leads to a first alert, upgrades while alerts run, and leaves nothing`, async () => {
    const user = server.user();
    const { home, shell } = user;
    const program = path.join(home, '.local/bin/mow');
    const pid = async () => JSON.parse(await shell('mow alerts --json')).pid;
    await assert.rejects(shell('cargo --version'), 'Rust is on PATH');

    await shell(install('1.0.0'));
    await shell(install('1.0.0'));
    assert.ok(isRelease(program, '1.0.0'), 'the command is the native program');
    await shell(`mow setup --write --user --host claude && mow alerts add webhook ${server.url}/alerts --after 0s && mow alerts on`);
    await ask(user, `${way}-before`);

    const first = await pid();
    await shell(install('1.0.1'));
    assert.ok(isRelease(program, '1.0.1'));
    await ask(user, `${way}-during`);
    if (process.platform === 'linux') await eventually('the change of program', () => isRelease(`/proc/${first}/exe`, '1.0.1'));
    await ask(user, `${way}-after`);
    assert.equal(await pid(), first);
    const alerts = server.posted.map((body) => JSON.parse(body)).filter((alert) => alert.detail.includes(`${way}-`));
    assert.equal(alerts.length, 3);

    await shell(`mow uninstall --purge && ${remove}`);
    assert.equal(await shell('find . ! -type d'), '');
  });
}

test('the installer refuses an archive with another checksum, and keeps the program that is there', async () => {
  const { home, shell } = server.user();
  await shell(installer('1.0.0'));
  await assert.rejects(shell(installer('1.0.0'), { MOW_DOWNLOADS: releases['1.0.1'].url }), /the checksum of \S+ is wrong/);
  await assert.rejects(shell(installer('1.0.0'), { MOW_DOWNLOADS: `${server.url}/none` }), /cannot download/);
  assert.ok(isRelease(path.join(home, '.local/bin/mow'), '1.0.0'));
  assert.deepEqual(fs.readdirSync(path.join(home, '.local/bin')), ['.mow-installed', 'mow']);
});

test('with install scripts off, the first run makes the npm command the native program', async () => {
  const { home, shell } = server.user();
  await shell('npm install --global --ignore-scripts mow-cli@1.0.1');
  assert.match(await shell('mow --version'), /^mow /);
  assert.ok(isRelease(path.join(home, '.local/bin/mow'), '1.0.1'));
});

test('the formula has the checksum of each archive that it names', () => {
  const read = (name) => fs.readFileSync(path.join(releases['1.0.0'].folder, name), 'utf8');
  const named = [...read('mow.rb').matchAll(/url ".*\/(.*)"\n *sha256 "(.*)"/g)].map(([, name, checksum]) => `${checksum}  ${name}`);
  assert.deepEqual(named.sort(), read('SHA256SUMS').trim().split('\n').sort());
});
