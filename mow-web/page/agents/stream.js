// The stream of boards. EventSource cannot send a key in a header, so this reads the stream itself.

import { ask, tryOfferedKey } from './key.js';

/** @typedef {'live' | 'lost' | 'refused'} StreamState */

/** The server sends a board every 3 seconds, so this long without one is a dead stream. */
export const SILENCE_MS = 8000;
const RETRY_MS = 1000;

/**
 * Reads one stream until it ends.
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} body
 * @param {(board: import('./api.js').Board) => void} take
 */
async function read(body, take) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (rest + chunk.value).split('\n\n');
    rest = events.pop() ?? '';
    for (const event of events) take(JSON.parse(event.slice('data: '.length)));
  }
}

/**
 * Follows the server until `stop` aborts, and connects again whenever the stream ends or goes silent.
 * @param {(board: import('./api.js').Board) => void} take
 * @param {(state: StreamState) => void} tell
 * @param {AbortSignal} stop
 */
export async function follow(take, tell, stop) {
  let attempt = new AbortController();
  // The wall's clock goes on through a phone's sleep, which timers do not.
  let heard = Date.now();
  const check = () => Date.now() - heard > SILENCE_MS && attempt.abort();
  const timer = setInterval(check, 1000);
  document.addEventListener('visibilitychange', check, { signal: stop });
  stop.addEventListener('abort', () => {
    clearInterval(timer);
    attempt.abort();
  });
  while (!stop.aborted) {
    await tryOfferedKey();
    [attempt, heard] = [new AbortController(), Date.now()];
    const response = await ask('/api/agents/events', attempt.signal).catch(() => null);
    if (response?.ok && response.body) {
      const hear = (/** @type {import('./api.js').Board} */ board) => {
        heard = Date.now();
        take(board);
      };
      // However it ends, the stream is lost, which is told below.
      await read(response.body, hear).catch(() => attempt.abort());
    }
    if (!stop.aborted) tell(response?.status === 401 ? 'refused' : 'lost');
    await new Promise((done) => setTimeout(done, RETRY_MS));
  }
}
