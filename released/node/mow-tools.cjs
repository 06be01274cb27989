#!/usr/bin/env node
'use strict';
// A script in the shape of Mowism's mow-tools.cjs. mow-node takes the four feedback groups, and the rest stay here.
//
//   node examples/node/mow-tools.cjs format banner --text 'Wave 2 of 3'
//   node examples/node/mow-tools.cjs wave 7 8 9
//   node examples/node/mow-tools.cjs team RUN.json

function main() {
  const [command, ...phases] = process.argv.slice(2);
  if (command === 'team') return require('./team-run.cjs')(process.argv[3]);
  if (command !== 'wave') {
    console.error(`Error: Unknown command: ${command}`);
    process.exit(1);
  }
  for (const phase of phases) {
    const { bg, fg } = mow.phaseColor(phase);
    console.log(mow.renderBanner(`PHASE ${phase}`, bg, fg, 40));
  }
}

const mow = require('../../mow-node'); // In your own script: require('mow-node')
const argv = process.argv.slice(2);
if (mow.handles(argv)) process.exitCode = mow.main(argv); else main();
