// An editor's side of the Agent Client Protocol, which a host speaks on its standard streams under `--acp`.

import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

/**
 * Starts the host and opens a session in its repository.
 * @param {import('./agent.mjs').Agent} agent
 */
export async function openInEditor({ world, launch, name }) {
  const [program, ...options] = launch.command;
  const child = spawn(program, [...options, '--acp'], { env: { ...world.env, ...launch.env }, cwd: world.path(name), stdio: ['pipe', 'pipe', 'ignore'] });
  world.endings.push(() => child.kill());
  /** @type {Map<number, (result: any) => void>} */
  const pending = new Map();
  /** @type {{ id: number, params: any }[]} The requests for a permission that the host has sent. */
  const asked = [];
  /** @type {(message: object) => void} */
  const send = (message) => void child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  /** @type {(method: string, params: object) => Promise<any>} */
  const call = (method, params) => new Promise((resolve) => send({ id: pending.set(pending.size, resolve).size - 1, method, params }));
  createInterface(child.stdout).on('line', (line) => {
    const message = line.startsWith('{') ? JSON.parse(line) : {};
    if (message.method === 'session/request_permission') asked.push(message);
    else if (!message.method) pending.get(message.id)?.(message.result ?? message.error);
  });
  await call('initialize', { protocolVersion: 1, clientCapabilities: {} });
  const { sessionId } = await call('session/new', { cwd: world.path(name), mcpServers: [] });
  return {
    asked,
    /** @param {string} text */
    prompt: (text) => call('session/prompt', { sessionId, prompt: [{ type: 'text', text }] }),
    allow() {
      const [{ id, params }] = asked.splice(0, 1);
      const { optionId } = params.options.find((/** @type {any} */ option) => option.kind === 'allow_once');
      send({ id, result: { outcome: { outcome: 'selected', optionId } } });
    },
  };
}
