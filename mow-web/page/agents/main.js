// The agents page: the board, live.

import { dismissFinished, isAtThisMachine, offerActions } from './actions.js';
import { byId, say } from './dom.js';
import { takeKey } from './key.js';
import { listenForKeys } from './keys.js';
import { notify, offerNotifications } from './notify.js';
import { followPointer } from './pointer.js';
import { clearRows, inPlace, refreshOpenRows, reveal, showAges, showRows } from './rows.js';
import { showInTab, showSummary } from './summary.js';
import { share } from './tabs.js';
import { clock } from './words.js';

const REFRESH_MS = 4000;

/** How far the server's clock is ahead of this device's. */
let ahead = 0;
/** When the last board came, or 0. */
let heard = 0;
let isLive = false;
const now = () => Date.now() + ahead;

/** @type {import('./api.js').Board | null} */
let board = null;
const filter = /** @type {HTMLInputElement} */ (byId('filter'));

function show() {
  if (!board) return;
  showInTab(isLive ? board : null);
  showSummary(board, filter.value, isLive);
  offerActions(board);
  showRows(board.agents, filter.value);
  showAges(isLive ? now() : Date.parse(board.now));
  byId('board').hidden = false;
}

/** @param {import('./stream.js').StreamState} state */
function tell(state) {
  isLive = state === 'live';
  document.body.dataset.stream = state;
  say('link-state', isLive ? 'Live' : 'Not connected', isLive ? 'good' : 'bad');
  const old = heard ? ` The rows below are from ${clock(heard)}, and are not live.` : '';
  const troubles = {
    live: '',
    lost: `mow's server cannot be reached. This page goes on by itself when it is back.${old}`,
    refused: 'This page needs its key. Open the link that mow serve prints, or run mow serve --link.',
  };
  say('trouble', troubles[state]);
  if (!isLive) showInTab(null);
  if (state === 'lost') show();
  if (state === 'refused') {
    heard = 0;
    board = null;
    clearRows();
    byId('board').hidden = true;
  }
}

takeKey();
// Through a tunnel the review page is not served.
byId('reviews').hidden = !isAtThisMachine;
offerNotifications(now, (id) => {
  filter.value = '';
  show();
  reveal(id);
});
setInterval(() => isLive && !document.hidden && showAges(now()), 1000);
addEventListener('hashchange', takeKey);
setInterval(() => isLive && !document.hidden && refreshOpenRows(), REFRESH_MS);
filter.addEventListener('input', show);
byId('dismiss-finished').addEventListener('click', dismissFinished);
followPointer(() => inPlace(show));
listenForKeys();

/** @param {import('./tabs.js').News} news */
function take(news) {
  if ('state' in news) return tell(news.state);
  board = news.board;
  heard = Date.now();
  ahead = Date.parse(board.now) - heard;
  tell('live');
  show();
}
share((news) => inPlace(() => take(news)), notify);
