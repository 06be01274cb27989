// `scripts/publish` in a copy of the checkout. Stand-ins for gh, cargo and npm's registry note what would have gone out.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../../', import.meta.url));
const NPM = execFileSync('sh', ['-c', 'command -v npm'], { encoding: 'utf8' }).trim();
const PLATFORMS = {
  'aarch64-apple-darwin': 'darwin-arm64',
  'aarch64-unknown-linux-gnu': 'linux-arm64-gnu',
  'x86_64-apple-darwin': 'darwin-x64',
  'x86_64-pc-windows-msvc': 'win32-x64-msvc',
  'x86_64-unknown-linux-gnu': 'linux-x64-gnu',
};
const STAND_INS = {
  cargo: `case $1 in
    info) grep -qx "crate \${3%@*}" ~/out ;;
    publish) echo "crate $4" >>~/out ;;
  esac`,
  npm: `case $1 in
    ci) ;;
    view) grep -qx "npm \${2%@*}" ~/out && echo found ;;
    publish) echo "npm $(node -p "require('$3/package.json').name")" >>~/out ;;
    *) exec '${NPM}' --offline "$@" ;;
  esac`,
  gh: `case "$1 $2" in
    'repo view') echo https://example.invalid/owner/mow ;;
    'release upload') [ -z "$UPLOAD_FAILS" ] && shift 4 && ls "$@" >~/uploaded ;;
  esac`,
};

/** Returns a home folder with the stand-ins, and with a checkout in which the release workflow's artifacts lie. */
function ownersHome(t) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'mow-publish-')));
  t.after(() => fs.rmSync(home, { recursive: true }));
  const write = (name, text) => {
    fs.mkdirSync(path.dirname(path.join(home, name)), { recursive: true });
    fs.writeFileSync(path.join(home, name), text, { mode: 0o755 });
  };
  const needed = ['scripts', 'packaging', 'mow-node', 'mow-vscode', 'mow-cli/README.md', 'LICENSE-*'];
  for (const file of execFileSync('git', ['ls-files', ...needed], { cwd: root, encoding: 'utf8' }).trim().split('\n')) {
    fs.cpSync(path.join(root, file), path.join(home, 'mow', file));
  }
  for (const folder of ['mow-node', 'mow-vscode']) fs.symlinkSync(path.join(root, folder, 'node_modules'), path.join(home, 'mow', folder, 'node_modules'));
  for (const [name, script] of Object.entries(STAND_INS)) write(`bin/${name}`, `#!/bin/sh\n${script}\n`);
  write('out', '');
  write('archive/mow', 'A program');
  for (const [target, platform] of Object.entries(PLATFORMS)) {
    const artifact = `mow/mow-node/artifacts/bindings-${target}`;
    write(`${artifact}/mow-node/mow-node.${platform}.node`, 'A binding');
    execFileSync('tar', ['-czf', `${artifact}/mow-${target}.tar.gz`, '-C', 'archive', 'mow'], { cwd: home });
  }
  return home;
}

test('a release that fails halfway leaves the manifest as it was, and a second run publishes the rest, each part once', (t) => {
  const home = ownersHome(t);
  const read = (name) => fs.readFileSync(path.join(home, name), 'utf8');
  const manifest = read('mow/mow-node/package.json');
  const env = { HOME: home, PATH: `${home}/bin:${process.env.PATH}`, GITHUB_REF_NAME: `v${JSON.parse(manifest).version}` };
  const publish = (more) => spawnSync(path.join(home, 'mow/scripts/publish'), { env: { ...env, ...more }, encoding: 'utf8' });

  const failed = publish({ UPLOAD_FAILS: '1' });
  assert.equal(failed.status, 1);
  assert.match(read('out'), /^npm mow-node$/m, failed.stderr);
  assert.equal(read('mow/mow-node/package.json'), manifest);

  const repeated = publish({});
  assert.equal(repeated.status, 0, repeated.stderr);
  assert.deepEqual(read('out').trim().split('\n'), [
    ...['core', 'render', 'store', 'web', 'cli'].map((crate) => `crate mow-${crate}`),
    ...Object.values(PLATFORMS).sort().map((platform) => `npm mow-node-${platform}`),
    'npm mow-node',
    ...['darwin-arm64', 'darwin-x64', 'linux-arm64', 'linux-x64'].map((platform) => `npm mow-cli-${platform}`),
    'npm mow-cli',
  ]);
  const archives = Object.keys(PLATFORMS).map((target) => `mow-${target}.tar.gz`);
  assert.deepEqual(read('uploaded').trim().split('\n').sort(), ['SHA256SUMS', 'install.sh', ...archives, 'mow.rb', 'mow.vsix']);
});
