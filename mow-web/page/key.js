// The key to the server's data, for both pages. One from a link is kept only once the server has taken it, so an old link cannot replace a good key.

const STORED = 'mow-key';

/** @type {string | null} The key of the link that this tab was opened by, until the server has judged it. */
let offered = null;

/** Takes a key out of the address bar, where it could be seen or shared. */
export function takeKey() {
  const key = new URLSearchParams(location.hash.slice(1)).get('key');
  if (key === null) return;
  offered = key.replace(/\W/g, '');
  history.replaceState(null, '', location.pathname + location.search);
}

/** @type {(path: string, key: string, request: RequestInit) => Promise<Response>} */
const askWith = (path, key, request) => fetch(path, { ...request, headers: { ...request.headers, authorization: `Bearer ${key}` } });

/** @type {(path: string, signal?: AbortSignal, headers?: Record<string, string>) => Promise<Response>} */
export const ask = (path, signal, headers) => askWith(path, localStorage.getItem(STORED) ?? '', { signal, headers });

/** @type {(path: string, signal: AbortSignal) => Promise<Response>} */
export const post = (path, signal) => askWith(path, localStorage.getItem(STORED) ?? '', { signal, method: 'POST' });

/** Asks the server about the link's key, if there is one. A server that is out of reach is asked again at the next call. */
export async function tryOfferedKey() {
  const key = offered;
  if (key === null) return;
  const response = await askWith('/api/agents/key', key, { signal: AbortSignal.timeout(5000) }).catch(() => null);
  if (response?.ok) localStorage.setItem(STORED, key);
  if ((response?.ok || response?.status === 401) && offered === key) offered = null;
}
