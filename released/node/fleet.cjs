'use strict';
// Gives itself a row, then lists the agents on this machine, the most urgent first.

const mow = require('../../mow-node'); // In your own script: require('mow-node')

mow.reportAgent({ id: 'example', state: 'working', detail: 'Listing the agents', pid: process.pid });
console.table(mow.listAgents().agents, ['name', 'host', 'state', 'detail']);
mow.reportAgent({ id: 'example', state: 'gone' });
