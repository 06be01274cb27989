import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

const SCRIPT = fileURLToPath(new URL('../../scripts/publish-npm', import.meta.url));
const NPM = execFileSync('sh', ['-c', 'command -v npm'], { encoding: 'utf8' }).trim();

/** Publishes through a stand-in for npm that fails with `code` for the folders that match `failing`. */
function publish(t, failing, code) {
  const folder = fs.mkdtempSync(path.join(tmpdir(), 'mow-'));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  const write = (name, text) => {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text, { mode: 0o755 });
  };
  const platforms = ['darwin', 'linux', 'win32'];
  platforms.forEach((name) => write(`npm/${name}/package.json`, JSON.stringify({ name: `mow-node-${name}` })));
  write('package.json', JSON.stringify({ name: 'mow-node', version: '1.0.0', optionalDependencies: Object.fromEntries(platforms.map((name) => [`mow-node-${name}`, '1.0.0'])) }));
  write('published', '');
  write('bin/npm', `#!/bin/sh
    case "$1 $3" in
      view*) ;;
      pkg*) exec '${NPM}' "$@" ;;
      publish\\ ${failing}) echo 'npm error code ${code}' >&2; exit 1 ;;
      *) echo "$3" >> published ;;
    esac`);
  const { status } = spawnSync(SCRIPT, { cwd: folder, env: { MOW_DISCOVER: '0', HOME: folder, PATH: `${folder}/bin:${process.env.PATH}` } });
  const read = (name) => fs.readFileSync(path.join(folder, name), 'utf8');
  return [status, read('published').split('\n').filter(Boolean), Object.keys(JSON.parse(read('package.json')).optionalDependencies ?? {})];
}

test('a platform whose name is refused is left out, and the release goes on', (t) => {
  assert.deepEqual(publish(t, '*linux', 'E403'), [0, ['./npm/darwin', './npm/win32', '.'], ['mow-node-darwin', 'mow-node-win32']]);
});

test('any other failure stops the release, and so does the refusal of every platform', (t) => {
  assert.deepEqual(publish(t, '*linux', 'ETIMEDOUT').slice(0, 2), [1, ['./npm/darwin']]);
  assert.deepEqual(publish(t, './npm/*', 'E403').slice(0, 2), [1, []]);
});
