'use strict';
// Agents start Node for each command, and each file that it loads adds about 2% to that. So a command loads only this
// file and the binding, and the rest loads on first use. An `exports` map in package.json would slow the start too.

const { native } = require('./binding.js');

/** @type {(argv: readonly string[]) => argv is string[]} */
const isWords = (argv) => Array.isArray(argv) && argv.every((word) => typeof word === 'string');

/** @type {typeof import('./api.js').handles} */
exports.handles = (argv) => (isWords(argv) ? native.handles(argv) : require('./api.js').handles(argv));
/** @type {typeof import('./api.js').main} */
exports.main = (argv) => (isWords(argv) ? native.run(argv) : require('./api.js').main(argv));

const LATER = Symbol('loaded on first use');
// ES modules find a CommonJS module's names by reading assignments such as these.
exports.supportsColor = LATER;
exports.color256fg = LATER;
exports.color256bg = LATER;
exports.color256 = LATER;
exports.phaseColor = LATER;
exports.renderBanner = LATER;
exports.renderCautionBanner = LATER;
exports.renderProgressBar = LATER;
exports.renderSummaryRow = LATER;
exports.renderEventLine = LATER;
exports.renderPinnedNotification = LATER;
exports.formatMessage = LATER;
exports.parseMessage = LATER;
exports.messageBody = LATER;
exports.pruneKeepingOpen = LATER;
exports.pruneEvents = LATER;
exports.addEvent = LATER;
exports.renderDashboard = LATER;
exports.recordReview = LATER;
exports.readReviewMetrics = LATER;
exports.listAgents = LATER;
exports.reportAgent = LATER;
exports.reportPayload = LATER;
exports.dismissAgent = LATER;
exports.readWaits = LATER;
exports.watchAgents = LATER;
exports.jumpToAgent = LATER;
exports.muteAgent = LATER;
exports.unmuteAgent = LATER;
exports.readLog = LATER;
exports.listEndedAgents = LATER;
exports.explainAgent = LATER;
exports.showAgent = LATER;
exports.renameAgent = LATER;
exports.deliverAlerts = LATER;
exports.renderEvents = LATER;
exports.foldEvents = LATER;
exports.readReviewDrift = LATER;
exports.TeamMonitor = LATER;

for (const [name] of Object.entries(module.exports).filter(([, value]) => value === LATER)) {
  /** @type {(value: unknown) => unknown} */
  const settle = (value) => Reflect.defineProperty(module.exports, name, { value, writable: true }) && value;
  Reflect.defineProperty(module.exports, name, { get: () => settle(Reflect.get(require('./api.js'), name)), set: settle });
}
