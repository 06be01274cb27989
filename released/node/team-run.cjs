'use strict';
// Streams a saved run of pi's agent teams into TeamMonitor, and prints its snapshot, as `mow team RUN.json --json` does.

const fs = require('node:fs');
const { TeamMonitor } = require('../../mow-node'); // In your own script: require('mow-node')

/** @param {string} file */
module.exports = function printRun(file) {
  /** @type {{ memberResults: { memberId: string, output: string, summary: string, status: 'completed' | 'failed' }[] }} */
  const { memberResults } = JSON.parse(fs.readFileSync(file, 'utf8'));
  const monitor = new TeamMonitor({ title: '', items: memberResults.map(({ memberId }) => ({ key: memberId })) });
  for (const { memberId, output, status, summary } of memberResults) {
    for (const byte of Buffer.from(output)) monitor.appendChunk(memberId, 'stdout', Buffer.of(byte));
    monitor.markFinished(memberId, status, summary);
  }
  console.log(JSON.stringify(monitor.snapshot()));
};
