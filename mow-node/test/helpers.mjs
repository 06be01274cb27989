import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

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
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, env: { MOW_DISCOVER: '0', HOME: cwd, TZ: 'UTC' }, encoding: 'utf8', maxBuffer: 1 << 26 });
  return { status, stdout, stderr };
}

/** Tries `check` until it throws no more. The deadline only keeps a failure from hanging. */
export async function eventually(check) {
  for (const started = Date.now(); ; await sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() - started > 30_000) throw error;
    }
  }
}
