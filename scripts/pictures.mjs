// Makes the pictures in docs/ from real output. Run it after scripts/test, with CJK and emoji fonts installed.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import xterm from '@xterm/headless';
import stringWidth from 'string-width';
import { chatServer, launch, serve } from './browser.mjs';

const repository = path.resolve(import.meta.dirname, '..');
const home = fs.mkdtempSync(path.join(os.tmpdir(), 'mow-pictures-'));
const PATH = [path.join(repository, 'target/dist'), path.join(repository, 'target/debug'), process.env.PATH].join(path.delimiter);
const env = { PATH, MOW_DISCOVER: '0', HOME: home, LANG: 'C.UTF-8', TERM: 'xterm-256color' };

/** @type {(program: string, ...args: string[]) => string} */
const run = (program, ...args) => execFileSync(program, args, { env, cwd: repository, encoding: 'utf8' });

/** @type {(entry: number) => string} xterm's palette, with softer named colours */
function color(entry) {
  if (entry < 16) return ['#000', '#f47067', '#57c785', '#e5c15c'][entry % 8] ?? '#ddd';
  if (entry > 231) return `rgb(${Array(3).fill(8 + 10 * (entry - 232))})`;
  return `rgb(${[36, 6, 1].map((size) => Math.floor((entry - 16) / size) % 6).map((level) => level && 55 + 40 * level)})`;
}

/**
 * What a terminal shows of `command`, cell by cell. A grid keeps wide characters in their columns, whatever the font.
 * @param {string} command
 * @param {number} cols
 * @param {number} rows
 * @param {number} seconds
 */
async function capture(command, cols, rows, seconds) {
  /** @type {(...args: string[]) => string} */
  const tmux = (...args) => run('tmux', '-u', '-f', '/dev/null', '-S', path.join(home, `socket-${cols}`), ...args);
  tmux('new-session', '-d', '-x', String(cols), '-y', String(rows), command);
  await sleep(seconds * 1000);
  const screen = tmux('capture-pane', '-e', '-p', '-N');
  tmux('kill-server');

  const terminal = new xterm.Terminal({ cols, rows: rows + 1, convertEol: true, allowProposedApi: true });
  // The emulator's tables are older than emoji, so each gets its second cell here.
  await new Promise((done) => terminal.write(screen.replace(/\p{Emoji_Presentation}/gu, '$& '), () => done(undefined)));
  return Array.from({ length: cols * rows }, (_, index) => {
    const cell = terminal.buffer.active.getLine(Math.floor(index / cols))?.getCell(index % cols);
    const text = cell?.getChars() ?? '';
    const style = [
      cell?.isFgPalette() && `color:${color(cell.getFgColor())}`,
      cell?.isBgPalette() && `background:${color(cell.getBgColor())}`,
      cell?.isBold() && 'font-weight:700',
      cell?.isDim() && 'opacity:.6',
      stringWidth(text) > 1 && 'font-size:16px;z-index:1',
    ];
    return `<span style="${style.filter(Boolean).join(';')}">${text.replace(/[&<]/g, (c) => `&#${c.charCodeAt(0)};`)}</span>`;
  });
}

execFileSync('cargo', ['build', '--quiet', '--package', 'mow-examples'], { cwd: repository, stdio: 'inherit' });
const browser = await launch();
for (const { name, command, cols, rows, seconds } of [
  { name: 'agents', command: 'PAUSE=3 examples/agents', cols: 132, rows: 16, seconds: 34 },
  { name: 'watch', command: 'examples/tmux/demo', cols: 100, rows: 24, seconds: 8 },
  { name: 'team', command: 'discussion --fast | mow team -', cols: 152, rows: 22, seconds: 2 },
]) {
  const page = await browser.newPage({ deviceScaleFactor: 2, viewport: { width: 1600, height: 800 } });
  const grid = `display:inline-grid;grid:auto-flow 18px/repeat(${cols},9px);padding:16px;background:#16191d;color:#dde1e6`;
  const cells = await capture(command, cols, rows, seconds);
  await page.setContent(`<pre style="${grid};font:15px/18px 'DejaVu Sans Mono','Noto Sans CJK JP'">${cells.join('')}</pre>`);
  await page.locator('pre').screenshot({ path: path.join(repository, `docs/${name}.png`) });
}

const demo = spawn('examples/agents', ['--page'], { env: { ...env, PAUSE: '1' }, cwd: repository, detached: true });
const board = await browser.newPage({ viewport: { width: 1280, height: 1120 } });
await board.goto(String((await once(demo.stdout, 'data'))[0]).trim().split(' ').at(-1) ?? '');
await board.locator('summary', { hasText: 'db:migrate' }).click();
await board.locator('.entries li').first().waitFor();
await board.screenshot({ path: path.join(repository, 'docs/agents-page.png') });
process.kill(-Number(demo.pid));

const root = path.join(home, 'projects');
run('reviews', '--write', root);
const said = [
  ['lead', 'phase', 'Review of the checkout change begins.'],
  ['security', 'conversation', 'The refund route takes the amount from the client.'],
  ['tests', 'conversation', 'No test covers a partial refund.'],
  ['lead', 'decision', 'REVISE: compute the amount on the server, and test it.'],
];
const chat = await chatServer(said.map(([agent, level, message], index) => ({ agent, level, message, timestamp: Date.now() - (4 - index) * 60_000 })));
const server = await serve(root, chat.port);
const page = await browser.newPage({ viewport: { width: 1360, height: 1200 } });
await page.goto(server.link);
await page.locator('#plot rect').first().waitFor();
await page.screenshot({ path: path.join(repository, 'docs/reviews.png') });

await browser.close();
server.stop();
await chat.stop();
fs.rmSync(home, { recursive: true });
