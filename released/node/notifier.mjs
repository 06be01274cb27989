// Tells of each agent that needs you, until Ctrl-C.

import { watchAgents } from '../../mow-node/index.js'; // In your own script: from 'mow-node'

const stop = new AbortController();
process.once('SIGINT', () => stop.abort());

let isFirst = true;
for await (const { fleet, alerts } of watchAgents({ signal: stop.signal })) {
  if (isFirst) console.log(`Watching ${fleet.agents.length} agents`);
  isFirst = false;
  // An agent's text may hold anything, so it is printed as a quoted string.
  for (const { headline, detail } of alerts) console.log(JSON.stringify(`${headline}: ${detail}`));
}
