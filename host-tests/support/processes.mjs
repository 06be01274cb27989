// Follows the processes of one world through Linux's /proc, for a recording.

import fs from 'node:fs';

const TICK_MS = 10;
const FORK_MS = 500;
/** A Yes shows by a child's arguments, so those must hold the longest command of a test. */
const MOST_CHARS = 1000;

/** @typedef {{ pid: number, parent: number, started: number, started_at: number, terminal: number | null, stopped: boolean, name: string, arguments: string[], variables: Record<string, string>, folder: string, typed: number | null, piped: boolean }} Process */

export class Processes {
  /** @type {{ t: number, process?: Process, exit?: number }[]} */
  changes = [];
  /** @type {Map<number, string>} Each living process as it was last written down. */
  known = new Map();
  booted = Date.now() - Number(fs.readFileSync('/proc/uptime', 'utf8').split(' ')[0]) * 1000;

  /**
   * @param {string} home Only processes with this HOME count.
   * @param {string[]} variables Those of their variables that are kept.
   */
  constructor(home, variables) {
    this.home = home;
    this.variables = variables;
  }

  look() {
    const living = new Set();
    for (const pid of fs.readdirSync('/proc').map(Number).filter(Boolean)) {
      const found = this.read(pid);
      if (!found) continue;
      living.add(pid);
      if (this.known.get(pid) === JSON.stringify(found)) continue;
      // A child that has yet to start its own program looks like its parent.
      const isUnstarted = Date.now() - found.started_at < FORK_MS && this.read(found.parent)?.arguments.join() === found.arguments.join();
      if (isUnstarted || found.arguments.length === 0) continue;
      this.changes.push({ t: this.known.has(pid) ? Date.now() : found.started_at, process: found });
      this.known.set(pid, JSON.stringify(found));
    }
    for (const pid of [...this.known.keys()].filter((it) => !living.has(it))) {
      this.known.delete(pid);
      this.changes.push({ t: Date.now(), exit: pid });
    }
  }

  /**
   * @param {number} pid
   * @returns {Process | undefined}
   */
  read(pid) {
    const text = (/** @type {string} */ file) => fs.readFileSync(`/proc/${pid}/${file}`, 'utf8');
    try {
      const [, name, rest] = /\((.*)\) (.*)/.exec(text('stat')) ?? [];
      const fields = rest.split(' ');
      const all = text('environ').split('\0');
      // A process that is starting another program, or that has overwritten its title, shows no variables.
      if ('ZX'.includes(fields[0]) || !(all.includes(`HOME=${this.home}`) || this.known.has(pid) || this.known.has(Number(fields[1])))) return undefined;
      const terminal = Number(fields[4]) || null;
      const input = fs.readlinkSync(`/proc/${pid}/fd/0`);
      const isPiped = !input.startsWith('/dev');
      return {
        pid,
        parent: Number(fields[1]),
        started: Number(fields[19]),
        started_at: Math.round(this.booted + Number(fields[19]) * TICK_MS),
        terminal,
        stopped: fields[0] === 'T',
        name,
        arguments: text('cmdline').split('\0').filter((word) => word.trim()).map((word) => word.slice(0, MOST_CHARS)),
        variables: Object.fromEntries(all.map((pair) => pair.split(/=(.*)/s)).filter(([key]) => this.variables.includes(key))),
        folder: fs.readlinkSync(`/proc/${pid}/cwd`),
        typed: terminal && !input.startsWith('/dev/null') && !isPiped ? Math.round(fs.statSync(`/proc/${pid}/fd/0`).atimeMs) : null,
        piped: isPiped,
      };
    } catch {
      // It has ended between two reads.
      return undefined;
    }
  }

  /**
   * The changes of the processes that matter to mow: those in a pane or above a hook, and their children.
   * @param {number[]} callers
   */
  lines(callers) {
    const latest = new Map(this.changes.flatMap(({ process }) => (process ? [[process.pid, process]] : [])));
    // A process that outlives its parent gets another, so the first one counts.
    const parents = new Map([...this.changes].reverse().flatMap(({ process }) => (process ? [[process.pid, process.parent]] : [])));
    const isServer = (/** @type {number} */ pid) => latest.get(pid)?.name === 'tmux: server';
    const kept = new Set();
    for (let pid of [...callers, ...[...latest.values()].filter(({ parent }) => isServer(parent)).map((it) => it.pid)]) {
      for (; latest.has(pid); pid = Number(parents.get(pid))) kept.add(pid);
    }
    const isNoise = (/** @type {Process} */ { name }) => ['git', 'rg', 'sleep', 'mow'].includes(name);
    const children = [...latest.values()].filter((it) => kept.has(it.parent) && !isNoise(it));
    children.forEach(({ pid }) => kept.add(pid));
    return this.changes.filter(({ process, exit }) => kept.has(process?.pid ?? exit));
  }
}
