// A route of one's own. It prints each alert once, and after a restart it first prints those that it has missed.

import { deliverAlerts } from '../../mow-node/index.js'; // In your own script: from 'mow-node'

const stop = new AbortController();
process.once('SIGINT', () => stop.abort());

await deliverAlerts({ name: 'example pager', deliver: ({ headline, detail }) => console.log(JSON.stringify(`${headline}: ${detail}`)) }, { signal: stop.signal });
