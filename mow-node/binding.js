'use strict';
// Loads the native library. The loader that napi generates would add a tenth to every start of Node.

const PLATFORM = `${process.platform}-${process.arch}`;
/** The names that napi-rs gives this machine's binaries. Trying both C libraries is faster than asking which. */
const TARGETS =
  process.platform === 'linux'
    ? [`${PLATFORM}-gnu`, `${PLATFORM}-musl`]
    : [process.platform === 'win32' ? `${PLATFORM}-msvc` : PLATFORM];

/** @returns {{ native: typeof import('./native'), file: string }} the library, and the file that it came from */
function load() {
  const causes = [];
  for (const target of TARGETS) {
    const places = [() => `${__dirname}/mow-node.${target}.node`, () => require.resolve(`mow-node-${target}`)];
    for (const place of places) {
      try {
        const file = place();
        const addon = { exports: /** @type {typeof import('./native')} */ ({}) };
        process.dlopen(addon, file);
        return { native: addon.exports, file };
      } catch (cause) {
        causes.push(cause);
      }
    }
  }
  const advice =
    `mow-node has no binary that loads on ${PLATFORM}. Install it again without --omit=optional, so that npm fetches ` +
    `mow-node-${TARGETS[0]}; or, with Rust installed, run "npm ci && npm run build" in mow-node/ of the repository.`;
  throw Object.assign(new Error(advice, { cause: causes[0] }), { code: 'ERR_MOW_NO_BINARY' });
}

module.exports = load();
