import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const repository = path.resolve(import.meta.dirname, '../..');

/** A folder that goes when the test ends. */
export function scratch(t) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'mow-')));
  t.after(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function sample(t) {
  const folder = scratch(t);
  fs.cpSync(path.join(repository, 'examples/sample-project'), folder, { recursive: true });
  return folder;
}

export function node(cwd, ...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, env: { HOME: cwd, TZ: 'UTC' }, encoding: 'utf8', maxBuffer: 1 << 26 });
  return { status, stdout, stderr };
}
