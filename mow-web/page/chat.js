// The right column: the squad's own chat server, which this page only listens to.

import { byId, html, say } from './dom.js';

const KEPT = 500;
const [FIRST_RETRY_MS, LAST_RETRY_MS, JITTER_MS] = [1000, 30_000, 500];
/** A reader who is this near the end is at it. */
const NEAR_PIXELS = 40;
const LEVELS = ['phase', 'decision'];

const log = byId('chat-log');
const port = byId('chat').dataset.port;

/** @type {(value: unknown) => string} */
const text = (value) => (typeof value === 'string' ? value : (JSON.stringify(value ?? undefined) ?? ''));

/** @typedef {{ key: string, room: string, day: string, node: HTMLElement }} Entry */

/** @type {Entry[]} */
let entries = [];
/** The room of messages that name none. */
let room = '';

/**
 * @param {Record<string, unknown>} message
 * @returns {Entry}
 */
function entry({ agent, level, message, timestamp, room: own }) {
  const sent = new Date(typeof timestamp === 'number' || typeof timestamp === 'string' ? timestamp : NaN);
  const isDated = !Number.isNaN(sent.getTime());
  const time = isDated ? html('time', { datetime: sent.toISOString() }, sent.toLocaleTimeString([], { hour: '2-digit', minute: '2-digit' })) : '';
  const kind = LEVELS.find((known) => known === level) ?? '';
  const about = html('p', { class: 'about' }, html('b', { title: text(agent) }, text(agent)), html('span', { class: 'level' }, kind), time);
  return {
    key: JSON.stringify([timestamp, agent, message]),
    room: text(own) || room,
    day: isDated ? sent.toLocaleDateString([], { dateStyle: 'medium' }) : '',
    node: html('div', { class: `message ${kind}` }, about, html('p', {}, text(message))),
  };
}

/**
 * Puts a divider on a message that is the first of its day or its room. It is part of the message, and goes with it.
 * @param {Entry} own
 * @param {Entry | undefined} before
 */
function divide(own, before) {
  own.node.querySelector('.divider')?.remove();
  const news = [own.room && own.room !== before?.room && `Room: ${own.room}`, own.day !== before?.day && own.day].filter(Boolean);
  if (news.length > 0) own.node.prepend(html('p', { class: 'divider' }, html('span', {}, news.join(' · '))));
}

/** The part of a pixel that the last scroll could not take. Dropped each time, it would make the text creep. */
let owed = 0;

/** @param {number} distance */
function scrollBy(distance) {
  const wanted = log.scrollTop + distance + owed;
  log.scrollTop = wanted;
  owed = Math.abs(wanted - log.scrollTop) < 1 ? wanted - log.scrollTop : 0;
}

/** The reader is at the newest message. Only their own scrolling changes that, and never a change of the panel's size. */
let following = true;
/** Where the end was when the panel last went there. */
let lastEnd = 0;

function goToEnd() {
  log.scrollTop = log.scrollHeight;
  following = true;
  lastEnd = log.scrollTop;
}

/** A smaller panel moves the end away from a reader who has not scrolled, so a follower is measured against where it was. */
function noteScroll() {
  const end = log.scrollHeight - log.clientHeight;
  lastEnd = following ? Math.min(lastEnd, end) : end;
  following = lastEnd - log.scrollTop < NEAR_PIXELS;
}

// The browser's own End glides to where the end was, and a new message cuts that short.
log.addEventListener('keydown', (event) => {
  if (event.key !== 'End') return;
  event.preventDefault();
  goToEnd();
});
log.addEventListener('scroll', noteScroll);
new ResizeObserver(() => {
  noteScroll();
  if (following) goToEnd();
}).observe(log);

/**
 * Those of a history that come after what the panel has. The squad's server forgets its history when it restarts.
 * @param {Entry[]} history
 */
function unseen(history) {
  const known = new Set(entries.map(({ key }) => key));
  return history.slice(history.findLastIndex(({ key }) => known.has(key)) + 1);
}

/**
 * Adds messages, or what is new in a history. A reader who has scrolled back keeps their place.
 * @param {unknown[]} messages
 * @param {boolean} [isHistory]
 */
function append(messages, isHistory = false) {
  // A scroll's event comes only with the next frame.
  noteScroll();
  const top = log.getBoundingClientRect().top;
  /** @type {(read: Entry) => number} where its text is, which a divider above it does not move */
  const place = ({ node }) => (node.lastElementChild?.getBoundingClientRect().top ?? 0) - top;
  const seen = following ? [] : entries.filter((read) => read.node.getBoundingClientRect().bottom > top).slice(0, 20).map((read) => ({ read, at: place(read) }));

  const given = messages.filter((message) => typeof message === 'object' && message).slice(-KEPT).map((message) => entry(Object(message)));
  const added = isHistory ? unseen(given) : given;
  const all = [...entries, ...added];
  entries = all.slice(-KEPT);
  all.slice(0, all.length - entries.length).forEach(({ node }) => node.remove());
  entries.forEach((own, index) => (index === 0 || index >= entries.length - added.length) && divide(own, entries[index - 1]));
  log.append(...added.map(({ node }) => node));
  say('chat-empty', entries.length > 0 ? '' : 'No messages yet. They show here while a review runs.');

  const moved = seen.flatMap(({ read, at }) => {
    const same = entries.includes(read) ? read : entries.find(({ key }) => key === read.key);
    return same ? [place(same) - at] : [];
  });
  if (following) goToEnd();
  else scrollBy(moved[0] ?? 0);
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
    room = text(frame.room);
    say('chat-room', room && `Room: ${room}`);
  }
  if (frame.type === 'init') {
    append(Array.isArray(frame.history) ? frame.history : [], true);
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
