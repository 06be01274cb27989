// The browser's notifications: one for each alert, however many tabs are open.

import { byId, say } from './dom.js';
import { plain } from './words.js';

/** Holds the server's time at which the person turned notifications on. */
const SINCE = 'mow-notify-since';
const SENT = 'mow-notified';
const MOST_REMEMBERED = 2000;
/** Another tab's storage may lag, so the tab that notifies keeps the alert's lock for this long. */
const LOCK_MS = 10_000;

const isOn = () => 'Notification' in window && Notification.permission === 'granted' && localStorage.getItem(SINCE) !== null;

/** @param {import('./api.js').Alert} alert */
async function raise({ id, headline, detail }) {
  /** @type {string[]} */
  const sent = JSON.parse(localStorage.getItem(SENT) ?? '[]');
  if (sent.includes(id)) return;
  localStorage.setItem(SENT, JSON.stringify([...sent, id].slice(-MOST_REMEMBERED)));
  try {
    new Notification(plain(headline), { body: plain(detail), tag: id }).onclick = () => window.focus();
  } catch {
    say('notify-note', 'This browser shows no notifications from a page. For a phone, use mow alerts add ntfy.');
  }
  await new Promise((done) => setTimeout(done, LOCK_MS));
}

/**
 * Notifies of a board's alerts, and of those that arose while the page was out of touch and are still open.
 * @param {import('./api.js').Board} board
 */
export function notify({ alerts, open_alerts: open, passed_alerts: passed }) {
  if (!isOn()) return;
  const missed = [...open, ...passed].filter(({ since }) => (since ?? '') > (localStorage.getItem(SINCE) ?? ''));
  for (const alert of [...missed, ...alerts]) {
    // A machine that is out of reach a second time has the same id, and another time.
    const id = alert.agent ? alert.id : `${alert.id} ${alert.since}`;
    navigator.locks.request(`mow alert ${id}`, { ifAvailable: true }, (lock) => lock && raise({ ...alert, id }));
  }
}

/** @param {() => number} now The server's time. */
export function offerNotifications(now) {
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
