// The agents page: the board, live and read-only.

import { byId, say } from './dom.js';
import { notify, offerNotifications } from './notify.js';
import { showAges, showRows } from './rows.js';
import { follow, takeKey } from './stream.js';
import { showInTab, showSummary } from './summary.js';
import { clock } from './words.js';

/** How far the server's clock is ahead of this device's. */
let ahead = 0;
/** When the last board came, or 0. */
let heard = 0;
let isLive = false;
const now = () => Date.now() + ahead;

/** @param {import('./api.js').Board} board */
function show(board) {
  heard = Date.now();
  ahead = Date.parse(board.now) - heard;
  notify(board);
  showInTab(board);
  showSummary(board);
  showRows(board.agents);
  showAges(now());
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
  if (state === 'refused') {
    heard = 0;
    showRows([]);
    byId('board').hidden = true;
  }
}

takeKey();
// Through a tunnel the review page is not served, since it has no key.
byId('reviews').hidden = !['127.0.0.1', 'localhost'].includes(location.hostname);
offerNotifications(now);
setInterval(() => isLive && !document.hidden && showAges(now()), 1000);
follow(show, tell);
