// Prints the agents' details on each update, for the benchmark of how soon one arrives.

import { watchAgents } from '../../mow-node/index.js';

for await (const { fleet } of watchAgents()) console.log(fleet.agents.map((agent) => agent.detail).join());
