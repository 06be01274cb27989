// One stream for all tabs. A browser allows six connections to a server, so a seventh tab with a stream of its own would never load.
//
// The tab that holds the lock reads the stream, raises the notifications, and passes each board on to the others.

import { tryOfferedKey } from './key.js';
import { SILENCE_MS, follow } from './stream.js';

/** @typedef {import('./api.js').Board} Board */
/** @typedef {{ board: Board } | { state: import('./stream.js').StreamState }} News */

const NAME = 'mow agents';

/**
 * Gives `take` each piece of news, from whichever tab reads the stream. Only that tab's `notify` is called.
 * @param {(news: News) => void} take
 * @param {(board: Board) => void} notify
 */
export function share(take, notify) {
  const channel = new BroadcastChannel(NAME);
  /** @type {News | null} The latest news, while this tab reads the stream. */
  let latest = null;
  let heard = Date.now();
  let isReading = false;

  /** @param {News} news */
  function pass(news) {
    latest = news;
    take(news);
    channel.postMessage(news);
    if ('board' in news) notify(news.board);
  }

  /** @param {AbortSignal} stop */
  function read(stop) {
    isReading = true;
    return follow((board) => pass({ board }), (state) => pass({ state }), stop);
  }

  // A page that is not served over HTTPS or from this machine has no locks.
  if (!navigator.locks) return void read(new AbortController().signal);

  /** @param {AbortController} request */
  function queue(request, steal = false) {
    const options = steal ? { steal } : { signal: request.signal };
    navigator.locks.request(NAME, options, () => read(request.signal)).catch(() => {
      // Another tab has taken the lock away, unless this one has given up its place.
      if (request.signal.aborted) return;
      request.abort();
      isReading = false;
      latest = null;
      heard = Date.now();
      queue((waiting = new AbortController()));
    });
  }
  let waiting = new AbortController();
  queue(waiting);

  channel.onmessage = ({ data }) => {
    if (data === 'hello') return void (latest && channel.postMessage(latest));
    heard = Date.now();
    take(data);
  };
  channel.postMessage('hello');
  setInterval(() => {
    tryOfferedKey();
    // A phone freezes the tabs that are out of sight, and such a tab may still hold the lock.
    if (isReading || document.hidden || Date.now() - heard <= SILENCE_MS) return;
    take({ state: 'lost' });
    waiting.abort();
    queue((waiting = new AbortController()), true);
  }, 1000);
  tryOfferedKey();
}
