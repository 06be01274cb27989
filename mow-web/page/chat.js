// The right column: the squad's own chat server, which this page only listens to.

import { byId, html, say } from './dom.js';

const KEPT = 500;
const [FIRST_RETRY_MS, LAST_RETRY_MS, JITTER_MS] = [1000, 30_000, 500];
const LEVELS = ['phase', 'decision'];

const log = byId('chat-log');
const port = byId('chat').dataset.port;

/** @type {(value: unknown) => string} */
const text = (value) => (typeof value === 'string' ? value : (JSON.stringify(value ?? undefined) ?? ''));

/**
 * @param {Record<string, unknown>} message
 * @returns {HTMLElement}
 */
function entry({ agent, level, message, timestamp }) {
  const sent = new Date(typeof timestamp === 'number' ? timestamp : NaN);
  const time = Number.isNaN(sent.getTime()) ? '' : sent.toLocaleTimeString([], { hour: '2-digit', minute: '2-digit' });
  const kind = LEVELS.find((known) => known === level) ?? '';
  const about = html('p', { class: 'about' }, html('b', {}, text(agent)), html('span', { class: 'level' }, kind), html('span', {}, time));
  return html('div', { class: `message ${kind}` }, about, html('p', {}, text(message)));
}

/** @param {unknown[]} messages */
function append(messages) {
  const following = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  log.append(...messages.filter((message) => typeof message === 'object' && message).slice(-KEPT).map((message) => entry(Object(message))));
  while (log.childElementCount > KEPT) log.firstElementChild?.remove();
  if (following) log.scrollTop = log.scrollHeight;
  say('chat-empty', log.childElementCount > 0 ? '' : 'No messages yet. They show here while a review runs.');
}

/** @param {string} data */
function receive(data) {
  let frame;
  try {
    frame = Object(JSON.parse(data));
  } catch {
    return; // One bad frame must not end the chat.
  }
  if (frame.type === 'init' || (frame.type === 'lifecycle' && frame.event === 'room-changed')) {
    say('chat-room', text(frame.room) && `Room: ${text(frame.room)}`);
  }
  if (frame.type === 'init') {
    log.replaceChildren();
    append(Array.isArray(frame.history) ? frame.history : []);
  } else if (frame.type === 'message') {
    append([frame]);
  }
}

/** @param {number} [wait] how long to wait before the next try, should this one fail */
export function connectChat(wait = FIRST_RETRY_MS) {
  const socket = new WebSocket(`${location.protocol === 'https:' ? 'wss' : 'ws'}://${location.hostname}:${port}`);
  let delay = wait;
  socket.addEventListener('open', () => {
    delay = FIRST_RETRY_MS;
    say('chat-state', 'Connected', 'good');
    append([]);
  });
  socket.addEventListener('message', (event) => receive(event.data));
  socket.addEventListener('close', () => {
    say('chat-state', 'Disconnected, retrying', 'off');
    say('chat-empty', `No chat server answers on port ${port}. The trends do not need it, and messages show here once it starts.`);
    setTimeout(() => connectChat(Math.min(2 * delay, LAST_RETRY_MS)), delay + JITTER_MS * (2 * Math.random() - 1));
  });
}
