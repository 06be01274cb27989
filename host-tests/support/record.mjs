// With RECORD set, writes down all that mow could see of a test, and what it then showed. mow-store's tests replay that.
//
// A recording has one JSON object a line, in the order of its time `t`:
// - `domain`, first: the machine's id and the PID namespace.
// - `call`: a run of mow, with its arguments, its variables, the processes above it and its input.
// - `process`, `exit`: a process as it now is, and its end.
// - `file`: the lines that a transcript gained, or all of a status file. One that is not JSON has `text`. With neither, the file is gone.
// - `board`: the rows that a test had just found to be right, as they were at some moment from `t` to `until`.
// - `alerts`, last: each alert that the real watcher gave.

import fs from 'node:fs';
import path from 'node:path';
import { Processes } from './processes.mjs';

const POLL_MS = 20;
/** The variables that mow reads, of a hook or of another process. */
const VARIABLES = ['TMUX', 'TMUX_PANE', 'MOW_PHASE', 'CLAUDE_PID', 'CLAUDE_CONFIG_DIR', 'CLAUDE_CODE_ENTRYPOINT', 'CLAUDE_CODE_SESSION_ATTENDED', 'CODEX_THREAD_ID', 'QWEN_PROJECT_DIR'];
const HOSTS_FILES = [
  '{.claude,work}/sessions/*.json',
  '{.claude,work}/projects/*/*.jsonl',
  '.codex/sessions/**/*.jsonl',
  '.gemini/tmp/*/chats/*.jsonl',
  '.copilot/session-state/*/events.jsonl',
  '.copilot/open-sessions-state.json',
  '.grok/sessions/*/*/{events.jsonl,signals.json,summary.json}',
  '.grok/logs/unified.jsonl',
  '.kimi-code/{config.toml,session_index.jsonl}',
  '.kimi-code/sessions/*/*/{state.json,agents/main/wire.jsonl}',
];
const ROW_KEYS = ['id', 'name', 'state', 'reason', 'detail', 'task', 'pane', 'pid', 'context_percent'];
/** Hosts write their instructions and their tools' schemas into transcripts. Those are no part of a session's state. */
const MOST_CHARS = 400;
const MOST_ITEMS = 8;
const LEFT_OUT = ['attachment', 'base_instructions', 'tools', 'permission_profile', 'collaboration_mode', 'promptCacheBreakState'];

/** @type {{ globSync: (patterns: string[], options: { cwd: string }) => string[] }} The hosts' Node has it, and the types of Node 20 do not. */
const { globSync } = /** @type {any} */ (fs);

/** @typedef {{ t: number } & Record<string, unknown>} Line */

export class Recording {
  /** @type {Line[]} */
  lines = [];
  /** @type {Map<string, string>} What has been written down of each file. */
  files = new Map();

  /**
   * @param {import('./world.mjs').World} world
   * @param {string} mow The binary.
   */
  constructor(world, mow) {
    this.world = world;
    this.mow = mow;
    this.processes = new Processes(world.home, VARIABLES);
    // It uses only the shell's own commands, so that a hook takes hardly longer.
    const script = `#!/bin/bash
case "$1 $2" in hook* | statusline* | 'agents dismiss') ;; *) exec '${mow}' "$@" ;; esac
[ "$1" = agents ] || read -rd '' input
read -ra parent < /proc/$PPID/stat
printf '%s\\0' "$EPOCHREALTIME" "$*" "$PPID \${parent[3]}" "$input" ${VARIABLES.map((name) => `"$${name}"`).join(' ')} > '${world.path('calls')}'/$$
exec '${mow}' "$@" <<< "$input"
`;
    fs.mkdirSync(world.path('calls'));
    fs.rmSync(world.path('bin/mow'));
    fs.writeFileSync(world.path('bin/mow'), script, { mode: 0o755 });
    this.timer = setInterval(() => this.look(), POLL_MS);
  }

  look() {
    this.processes.look();
    const names = globSync(HOSTS_FILES, { cwd: this.world.home });
    for (const file of names) {
      try {
        this.lookAtFile(file);
      } catch (error) {
        // A host removes its status file as it exits, and rewrites it in place. The next look notes what has become of it.
        if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'ENOENT' && !(error instanceof SyntaxError)) throw error;
      }
    }
    for (const file of [...this.files.keys()].filter((known) => !names.includes(known))) {
      this.files.delete(file);
      this.lines.push({ t: Date.now(), file });
    }
  }

  /** @param {string} file */
  lookAtFile(file) {
    const before = this.files.get(file) ?? '';
    const stat = fs.statSync(this.world.path(file), { throwIfNoEntry: false });
    const isTranscript = file.endsWith('.jsonl');
    if (!stat || (isTranscript && stat.size === Buffer.byteLength(before))) return;
    const whole = this.world.read(file);
    if (file.endsWith('.toml')) {
      if (whole !== before) this.lines.push({ t: Date.now(), file, text: whole });
      this.files.set(file, whole);
      return;
    }
    const text = isTranscript ? whole.slice(0, whole.lastIndexOf('\n') + 1) : whole;
    if (text === before || !text.trimEnd().endsWith('}')) return;
    const appends = isTranscript && text.startsWith(before);
    const added = isTranscript ? text.slice(appends ? before.length : 0).trim().split('\n') : [text];
    this.lines.push({ t: Math.round(stat.mtimeMs), file, appends, lines: added.map((line) => JSON.parse(line, shorten)) });
    this.files.set(file, text);
  }

  /** Notes the board as it is now. */
  noteBoard() {
    this.look();
    const t = Date.now();
    const row = (/** @type {any} */ agent) => ({ ...Object.fromEntries(ROW_KEYS.map((key) => [key, agent[key]])), requests: agent.requests.map((/** @type {any} */ open) => open.detail) });
    this.lines.push({ t, board: this.world.agents().map(row), until: Date.now() });
  }

  /** @returns {(Line & { call: { above: number[] } })[]} */
  calls() {
    return fs.readdirSync(this.world.path('calls')).map((pid) => {
      const [time, words, above, input, ...values] = this.world.read(`calls/${pid}`).split('\0');
      const variables = Object.fromEntries(VARIABLES.map((name, index) => [name, values[index]]).filter(([, value]) => value));
      return { t: Math.round(Number(time) * 1000), call: { words, above: above.split(' ').map(Number), variables, input: input ? JSON.parse(input) : null } };
    });
  }

  /** Stops looking. */
  stop() {
    clearInterval(this.timer);
  }

  /**
   * Writes the recording, with this machine's paths and id replaced.
   * @param {string} checkout
   * @param {string} title
   */
  save(checkout, title) {
    this.look();
    const calls = this.calls();
    const events = [...this.processes.lines(calls.flatMap(({ call }) => call.above)), ...this.lines, ...calls].sort((one, other) => one.t - other.t);
    const machine = fs.readFileSync('/etc/machine-id', 'utf8').trim();
    const first = { t: events[0].t, domain: { machine, namespace: fs.readlinkSync('/proc/self/ns/pid') } };
    const last = { t: Date.now(), alerts: this.world.lines('alerts') };
    const { home } = this.world;
    const replaced = [[this.mow, '/src/target/dist/mow'], [home, '/home/me'], [home.replace(/[^a-z0-9]/gi, '-'), '-home-me'], [path.basename(home), 'me'], [`${checkout}host-tests/`, '/opt/'], [checkout, '/src/'], [machine, '0'.repeat(32)]];
    const text = replaced.filter(([own]) => own).reduce((all, [own, neutral]) => all.replaceAll(own, neutral), [first, ...events, last].map((line) => `${JSON.stringify(line)}\n`).join(''));
    const file = path.join(checkout, 'host-tests/recordings', `${title.toLowerCase().replace(/'/g, '').match(/[a-z0-9]+/g)?.join('-')}.ndjson`);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }
}

/** @type {(key: string, value: unknown) => unknown} */
function shorten(key, value) {
  if (LEFT_OUT.includes(key)) return undefined;
  if (Array.isArray(value)) return value.slice(0, MOST_ITEMS);
  return typeof value === 'string' && value.length > MOST_CHARS ? '…' : value;
}
