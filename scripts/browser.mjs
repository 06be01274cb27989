// Starts the real server, a real chat server and a real browser, for the tests and the pictures.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import { WebSocketServer } from 'ws';

export const MOW = process.env.MOW ?? path.resolve(import.meta.dirname, '../target/dist/mow');

/** `CHROMIUM`, else the `chromium` on PATH. */
export function launch() {
  const onPath = (process.env.PATH ?? '').split(path.delimiter).map((folder) => path.join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM || onPath.find((file) => fs.existsSync(file));
  if (!executablePath) throw new Error('Install Chromium (on Debian: apt-get install chromium), or set CHROMIUM to its program.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/**
 * @param {string} root the projects folder, which also stands in for HOME
 * @param {number} chatPort
 * @param {string[]} more further options
 */
export async function serve(root, chatPort, ...more) {
  const args = ['serve', '--port', '0', '--chat-port', String(chatPort), '--root', root, ...more];
  const child = spawn(MOW, args, { cwd: root, env: { MOW_DISCOVER: '0', HOME: root, TZ: 'UTC' }, stdio: ['ignore', 'pipe', 'inherit'] });
  const [line] = await once(createInterface(child.stdout), 'line');
  const link = new URL(line.slice(line.indexOf('http')));
  return { link: link.href, url: `${link.origin}/`, key: link.hash.slice('#key='.length), child, stop: () => child.kill('SIGKILL') };
}

/**
 * A chat server that greets each connection with `history`.
 * @param {object[]} history
 * @param {number} [port]
 */
export async function chatServer(history, port = 0) {
  const server = new WebSocketServer({ host: '127.0.0.1', port });
  server.on('connection', (socket) => socket.send(JSON.stringify({ type: 'init', room: 'review', history })));
  await once(server, 'listening');
  return {
    port: /** @type {import('node:net').AddressInfo} */ (server.address()).port,
    /** @param {object | string} frame */
    send: (frame) => server.clients.forEach((socket) => socket.send(typeof frame === 'string' ? frame : JSON.stringify(frame))),
    stop: () => {
      server.clients.forEach((socket) => socket.terminate());
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
