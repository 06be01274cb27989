// What the person can do to an agent. None of it answers the agent.

import { byId, html, say } from './dom.js';
import { post } from './key.js';
import { plain } from './words.js';

/** @typedef {import('./api.js').Agent} Agent */
/** @typedef {{ title: (agent: Agent) => string, applies: (agent: Agent) => boolean, run: (agent: Agent) => Promise<void> }} Action */

/** A Mac may first ask for the person's consent to a jump. */
const PATIENCE_MS = 70_000;
const NOTICE_MS = 10_000;

export const isAtThisMachine = ['127.0.0.1', 'localhost'].includes(location.hostname);

/** The time of the board on show. The server dismisses nothing that has happened since. */
let until = '';
/** @type {ReturnType<typeof setTimeout> | undefined} */
let noticeTimer;

/** @param {string} text */
function showNotice(text) {
  say('notice', plain(text));
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => say('notice', ''), NOTICE_MS);
}

/** @type {(action: string, parameters: Record<string, string>) => Promise<void>} It shows why, if that has not worked. */
async function send(action, parameters) {
  showNotice('');
  try {
    const response = await post(`/api/agents/${action}?${new URLSearchParams({ ...parameters, until })}`, AbortSignal.timeout(PATIENCE_MS));
    showNotice(response.ok ? ((await response.json()).note ?? '') : await response.text());
  } catch {
    showNotice("That was not done, since mow's server does not answer.");
  }
}

/** @param {Agent} agent */
async function rename(agent) {
  const name = prompt(`A name for ${agent.words.label}. An empty one takes your name back.`, agent.name);
  if (name !== null) await send('rename', { agent: agent.id, name });
}

/** @type {Record<string, Action>} By the key that the board has for each. */
export const ACTIONS = {
  t: { title: () => 'Jump', applies: () => isAtThisMachine, run: ({ id }) => send('jump', { agent: id }) },
  u: { title: () => 'Mark read', applies: ({ unread }) => unread, run: ({ id }) => send('read', { agent: id }) },
  d: { title: () => 'Dismiss', applies: ({ words }) => words.can_be_dismissed, run: ({ id }) => send('dismiss', { agent: id }) },
  m: { title: ({ muted }) => (muted ? 'Unmute' : 'Mute'), applies: () => true, run: ({ id, muted }) => send(muted ? 'unmute' : 'mute', { agent: id }) },
  r: { title: () => 'Rename', applies: () => true, run: rename },
};

/** The buttons of one open agent. One that does not apply stays in its place, so that the others do not move. */
export class Buttons {
  /** @param {() => Agent} current */
  constructor(current) {
    const offered = Object.values(ACTIONS).filter((action) => action !== ACTIONS.t || isAtThisMachine);
    this.buttons = new Map(offered.map((action) => [action, /** @type {HTMLButtonElement} */ (html('button', { type: 'button' }))]));
    for (const [action, button] of this.buttons) button.addEventListener('click', () => action.run(current()));
    this.node = html('p', { class: 'actions' }, ...this.buttons.values());
  }

  /** @type {(agent: Agent, hasEnded: boolean) => void} */
  show(agent, hasEnded) {
    for (const [action, button] of this.buttons) {
      if (button.textContent !== action.title(agent)) button.textContent = action.title(agent);
      button.disabled = hasEnded || !action.applies(agent);
    }
  }
}

export const dismissFinished = () => send('dismiss', { finished: 'all' });

/** @param {import('./api.js').Board} board */
export function offerActions({ agents, now }) {
  until = now;
  const count = agents.filter(({ words }) => words.has_only_finished).length;
  byId('dismiss-finished').hidden = count === 0;
  say('dismiss-finished', `Dismiss ${count} finished`);
}
