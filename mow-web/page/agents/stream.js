// The key, and the stream of boards. EventSource cannot send a key in a header, so this reads the stream itself.

/** @typedef {'live' | 'lost' | 'refused'} StreamState */

/** The server sends a board every 3 seconds, so this long without one is a dead stream. */
const SILENCE_MS = 8000;
const RETRY_MS = 1000;

/** Moves a key from the address bar, where it could be seen or shared, into this browser's storage. */
export function takeKey() {
  const key = new URLSearchParams(location.hash.slice(1)).get('key');
  if (key === null) return;
  localStorage.setItem('mow-key', key.replace(/\W/g, ''));
  history.replaceState(null, '', location.pathname);
}

/** @type {(path: string, signal?: AbortSignal) => Promise<Response>} */
export const ask = (path, signal) => fetch(path, { headers: { authorization: `Bearer ${localStorage.getItem('mow-key') ?? ''}` }, signal });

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
 * Follows the server for as long as the page is open, and connects again whenever the stream ends or goes silent.
 * @param {(board: import('./api.js').Board) => void} take
 * @param {(state: StreamState) => void} tell
 */
export async function follow(take, tell) {
  let attempt = new AbortController();
  // The wall's clock goes on through a phone's sleep, which timers do not.
  let heard = Date.now();
  const check = () => Date.now() - heard > SILENCE_MS && attempt.abort();
  setInterval(check, 1000);
  document.addEventListener('visibilitychange', check);
  addEventListener('hashchange', () => {
    takeKey();
    attempt.abort();
  });
  for (;;) {
    [attempt, heard] = [new AbortController(), Date.now()];
    const response = await ask('/api/agents/events', attempt.signal).catch(() => null);
    if (response?.ok && response.body) {
      const hear = (/** @type {import('./api.js').Board} */ board) => {
        heard = Date.now();
        take(board);
        tell('live');
      };
      // However it ends, the stream is lost, which is told below.
      await read(response.body, hear).catch(() => attempt.abort());
    }
    tell(response?.status === 401 ? 'refused' : 'lost');
    await new Promise((done) => setTimeout(done, RETRY_MS));
  }
}
