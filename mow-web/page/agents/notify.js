// The browser's notifications. Like the desktop's, a burst is summed up, and each is withdrawn when its cause ends.

import { byId, say } from './dom.js';
import { plain } from './words.js';

/** @typedef {import('./api.js').Alert} Alert */

/** Holds the server's time at which the person turned notifications on. */
const SINCE = 'mow-notify-since';
const SENT = 'mow-notified';
/** Holds the notifications that show, for the tab that comes after this one. */
const SHOWN = 'mow-shown';
const MOST_REMEMBERED = 12_000;
/** Alerts within this time of the first are a burst, and a burst of this many becomes one summary. */
const BURST_MS = 2000;
const SUMMED_UP = 5;
/** A failure or a finished turn may be over at once, and the person needs this long to read of it. */
const TIME_TO_READ_MS = 5000;

const isOn = () => 'Notification' in window && Notification.permission === 'granted' && localStorage.getItem(SINCE) !== null;
/** @type {() => string[]} */
const readSent = () => JSON.parse(localStorage.getItem(SENT) ?? '[]');
/** @type {(alert: Alert) => string} A machine that is out of reach a second time has the same id, and another time. */
const keyOf = ({ id, agent, since }) => (agent ? id : `${id} ${since}`);

/** @typedef {{ title: string, body: string, tag: string, waits: boolean, ids: string[], agent?: string, staysUntil: number }} Posted */

/** @type {Map<Posted, Notification>} */
const shown = new Map();
let hasTakenOver = false;
/** @type {(id: string) => void} */
let openAgent = () => {};
/** @type {Map<string, Alert> | null} The alerts that have come since the notification that began a burst. */
let held = null;
/** @type {Set<string>} The ids of the alerts whose cause is open. */
let open = new Set();

const rememberShown = () => localStorage.setItem(SHOWN, JSON.stringify([...shown.keys()]));

/** @type {(posted: Posted, isSilent?: boolean) => void} */
function post(posted, isSilent) {
  try {
    const notification = new Notification(posted.title, { body: posted.body, tag: posted.tag, requireInteraction: posted.waits, silent: isSilent });
    notification.onclick = () => {
      window.focus();
      if (posted.agent) openAgent(posted.agent);
    };
    notification.onclose = () => shown.delete(posted) && rememberShown();
    shown.set(posted, notification);
    rememberShown();
  } catch {
    say('notify-note', 'This browser shows no notifications from a page. For a phone, use mow alerts add ntfy.');
  }
}

/** A page cannot reach the notifications from before its reload. One with the same tag takes the place of each, and can be closed and clicked. */
function takeOverEarlierOnes() {
  hasTakenOver = true;
  /** @type {Posted[]} */
  const earlier = JSON.parse(localStorage.getItem(SHOWN) ?? '[]');
  if (isOn()) earlier.forEach((posted) => post(posted, true));
}

/** @param {Alert[]} alerts One, or several for a summary. */
function raise(alerts) {
  localStorage.setItem(SENT, JSON.stringify([...readSent(), ...alerts.map(keyOf)].slice(-MOST_REMEMBERED)));
  const headlines = [...alerts.slice(0, 20).map(({ headline }) => headline), ...(alerts.length > 20 ? ['…'] : [])];
  const [title, body] = alerts.length === 1 ? [alerts[0].title, alerts[0].body] : [`${alerts.length} more alerts`, headlines.join(', ')];
  const waits = alerts.some(({ state, agent }) => state === 'waiting' || agent?.reason === 'question');
  const staysUntil = waits ? 0 : Date.now() + TIME_TO_READ_MS;
  post({ title: plain(title), body: plain(body), tag: keyOf(alerts[0]), waits, ids: alerts.map(({ id }) => id), agent: alerts[0].agent?.id, staysUntil });
}

function endBurst() {
  const all = [...(held?.values() ?? [])];
  held = null;
  const alerts = all.filter(({ state, id }) => state !== 'waiting' || open.has(id));
  if (all.length + 1 >= SUMMED_UP && alerts.length > 0) raise(alerts);
  else alerts.forEach((alert) => raise([alert]));
}

/**
 * Notifies of a board's alerts, and of those that arose while the page was out of touch.
 * @param {import('./api.js').Board} board
 */
export function notify(board) {
  open = new Set(board.open_ids);
  if (!hasTakenOver) takeOverEarlierOnes();
  for (const [posted, notification] of shown) {
    if (posted.staysUntil > Date.now() || posted.ids.some((id) => open.has(id))) continue;
    notification.close();
    shown.delete(posted);
    rememberShown();
  }
  if (!isOn()) return;
  const missed = [...board.open_alerts, ...board.passed_alerts].filter(({ since }) => (since ?? '') > (localStorage.getItem(SINCE) ?? ''));
  const alerts = [...missed, ...board.alerts];
  const sent = new Set(alerts.length > 0 ? readSent() : []);
  for (const alert of alerts.filter((it) => !sent.has(keyOf(it)))) {
    if (held) {
      held.set(keyOf(alert), alert);
    } else {
      held = new Map();
      setTimeout(endBurst, BURST_MS);
      raise([alert]);
    }
  }
}

/**
 * @param {() => number} now The server's time.
 * @param {(id: string) => void} reveal Opens an agent, for a click on its notification.
 */
export function offerNotifications(now, reveal) {
  openAgent = reveal;
  const button = byId('notify');
  const show = () => {
    button.setAttribute('aria-pressed', String(isOn()));
    button.textContent = isOn() ? 'Notifications are on' : 'Notify me';
  };
  button.addEventListener('click', async () => {
    say('notify-note', '');
    if (isOn()) localStorage.removeItem(SINCE);
    else if (!('Notification' in window && navigator.locks)) say('notify-note', 'This browser offers no notifications here. They need HTTPS, or 127.0.0.1.');
    else if ((await Notification.requestPermission()) === 'granted') localStorage.setItem(SINCE, new Date(now()).toISOString());
    else say('notify-note', "The browser has blocked notifications. Allow them in this site's settings.");
    show();
  });
  addEventListener('storage', show);
  show();
}
