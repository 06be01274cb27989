'use strict';
// The public API. index.js loads it on first use, and index.d.ts is generated from it.

const { native } = require('./binding.js');
const { text, optionalText, number, optionalNumber, textOrNumber, object, array, texts, json, listOf, unwrap } = require('./convert.js');
const { listAgents, reportAgent, reportPayload, dismissAgent, readWaits, watchAgents, jumpToAgent, muteAgent, unmuteAgent, readLog, listEndedAgents, explainAgent, showAgent, renameAgent } = require('./agents.js');
const { deliverAlerts } = require('./alerts.js');
const { TeamMonitor } = require('./team-monitor.js');

/** @typedef {import('./list.js').Agent} Agent */
/** @typedef {import('./list.js').AgentState} AgentState */
/** @typedef {import('./list.js').Conflict} Conflict */
/** @typedef {import('./list.js').Fleet} Fleet */
/** @typedef {import('./list.js').Limit} Limit */
/** @typedef {import('./list.js').LinkState} LinkState */
/** @typedef {import('./list.js').MachineStatus} MachineStatus */
/** @typedef {import('./list.js').Pause} Pause */
/** @typedef {import('./list.js').Trouble} Trouble */
/** @typedef {import('./list.js').Percent} Percent */
/** @typedef {import('./list.js').TodoProgress} TodoProgress */
/** @typedef {import('./list.js').Reason} Reason */
/** @typedef {import('./list.js').Request} Request */
/** @typedef {import('./list.js').RequestKind} RequestKind */
/** @typedef {import('./agents.js').AgentDetails} AgentDetails */
/** @typedef {import('./agents.js').AgentReport} AgentReport */
/** @typedef {import('./agents.js').Alert} Alert */
/** @typedef {import('./agents.js').EndedAgent} EndedAgent */
/** @typedef {import('./agents.js').HomeOptions} HomeOptions */
/** @typedef {import('./agents.js').LogEntry} LogEntry */
/** @typedef {import('./agents.js').Waits} Waits */
/** @typedef {import('./alerts.js').AlertRoute} AlertRoute */
/** @typedef {import('./body.js').MessageBody} MessageBody */
/** @typedef {import('./team-monitor.js').MemberSnapshot} MemberSnapshot */
/** @typedef {import('./team-monitor.js').TeamItem} TeamItem */
/** @typedef {MessageBody['type']} MessageType */

/**
 * The fields of a message of one type as they are sent, where a count may be a string and a text a number.
 * A message that still says what happened may lack some.
 * @template {string} T
 * @typedef {([T] extends [MessageType] ? { [Field in Exclude<keyof Extract<MessageBody, { type: T }>, 'type'>]?: string | number } : {})
 *   & { [field: string]: unknown }} MessageFields
 */

/** @typedef {{ [T in MessageType]: { type: T, v?: number, ts?: string, activity?: string } & MessageFields<T> }[MessageType]} Message */
/** @typedef {string | number} Phase A phase id, such as `7`, `'07'` or `'7.1'`. */

/**
 * @typedef {object} DashboardEvent One line of the event log.
 * @property {string} type `input_needed`, `error` and `blocker` pin; any other type is allowed.
 * @property {Phase | null} [phase]
 * @property {unknown} [detail]
 * @property {string | null} [ts] An ISO time.
 * @property {string | null} [input_type] What kind of input is needed; by default the detail.
 * @property {string} [activity] What the phase's row shows; by default derived from the type.
 * @property {string} [agent] Which of the phase's agents it is about.
 * @property {string} [action] What a blocker's worker does. With `pause`, the pin goes when the phase moves on.
 */

/**
 * @typedef {object} SummaryRow
 * @property {Phase} number
 * @property {string} [name]
 * @property {string} [status] As in `STATE.md`. `complete` collapses the row.
 * @property {number} [percent]
 * @property {boolean} [isBlocked] Shades the bar.
 * @property {string} [activity] By default the status.
 * @property {string} [elapsed] The last column, such as `3m`.
 */

/**
 * @typedef {object} WarningOptions
 * @property {(warning: string) => void} [onWarning] Takes each warning; by default `process.emitWarning` does.
 */

/**
 * @typedef {object} CheckOptions By default a message may lack fields if it names its phase and has a `detail` or an `activity`.
 * @property {boolean} [strict] Makes every missing field an error.
 * @property {boolean} [lenient] Makes every missing field a warning.
 */

/**
 * @typedef {object} FieldFault A field that is missing, or that is not of its type.
 * @property {string} field
 * @property {string} [wanted] What the field should hold, such as `a whole number`. A missing field has none.
 * @property {string} [found] The start of the JSON that the field holds.
 */

/**
 * @typedef {{ fieldFaults?: FieldFault[] } & (({ valid: true, warnings?: string[] } & Message)
 *   | { valid: false, error: string, warnings: string[] })} ParsedMessage
 */

/** @typedef {DashboardEvent | Message | string} EventOrMessage A string is the JSON of either, as `formatMessage` gives it. */

/**
 * Whether the arguments are a `format`, `message`, `chat-log` or `dashboard` command.
 * @param {readonly string[]} argv `process.argv.slice(2)`
 * @returns {boolean}
 */
function handles(argv) {
  return native.handles(texts(argv, 'argv'));
}

/**
 * Runs a command as the `mow` binary does, writing straight to the process's standard output and error.
 * @param {readonly string[]} argv `process.argv.slice(2)`
 * @returns {number} the exit code
 */
function main(argv) {
  return native.run(texts(argv, 'argv'));
}

/**
 * How much colour standard output gets. Every function here follows it.
 * @returns {'none' | '16' | '256'}
 */
function supportsColor() {
  return native.supportsColor();
}

/**
 * Wraps `content`, as it is, in a text colour.
 * @param {number} n 0 to 255
 * @param {string | number} content
 * @returns {string}
 */
function color256fg(n, content) {
  return native.colorize(textOrNumber(content, 'text'), number(n, 'n'), undefined);
}

/**
 * Wraps `content`, as it is, in a background colour.
 * @param {number} n 0 to 255
 * @param {string | number} content
 * @returns {string}
 */
function color256bg(n, content) {
  return native.colorize(textOrNumber(content, 'text'), undefined, number(n, 'n'));
}

/**
 * Wraps `content`, as it is, in both colours.
 * @param {number} fg 0 to 255
 * @param {number} bg 0 to 255
 * @param {string | number} content
 * @returns {string}
 */
function color256(fg, bg, content) {
  return native.colorize(textOrNumber(content, 'text'), number(fg, 'fg'), number(bg, 'bg'));
}

/**
 * A phase's entries in the 256-colour palette.
 * @param {Phase} phase
 * @returns {{ bg: number, fg: number }}
 */
function phaseColor(phase) {
  return native.phaseColor(textOrNumber(phase, 'phase'));
}

/**
 * A banner exactly `width` cells wide.
 * @param {string} content
 * @param {number} bg 0 to 255
 * @param {number} fg 0 to 255
 * @param {number} [width] by default the terminal's, else `COLUMNS`, else 80
 * @returns {string}
 */
function renderBanner(content, bg, fg, width) {
  return native.banner(text(content, 'text'), number(bg, 'bg'), number(fg, 'fg'), optionalNumber(width, 'width'));
}

/**
 * A yellow and black caution stripe exactly `width` cells wide.
 * @param {string} content
 * @param {number} [width]
 * @returns {string}
 */
function renderCautionBanner(content, width) {
  return native.cautionBanner(text(content, 'text'), optionalNumber(width, 'width'));
}

/**
 * A progress bar: `[████░░░░░░]`.
 * @param {number} percent clamped to 0–100
 * @param {number} [width] cells between the brackets, 10 by default
 * @param {boolean} [isBlocked] shades the filled part
 * @param {number | null} [colorCode] colours the filled part
 * @returns {string}
 */
function renderProgressBar(percent, width, isBlocked, colorCode) {
  const code = optionalNumber(colorCode, 'colorCode');
  return native.progressBar(number(percent, 'percent'), optionalNumber(width, 'width'), Boolean(isBlocked), code);
}

/**
 * One phase's row of the dashboard.
 * @param {SummaryRow} row
 * @param {number} [width]
 * @returns {string}
 */
function renderSummaryRow(row, width) {
  return native.summaryRow(
    textOrNumber(object(row, 'row').number, 'number'),
    textOrNumber(row.name ?? '', 'name'),
    text(row.status ?? '', 'status'),
    number(row.percent ?? 0, 'percent'),
    Boolean(row.isBlocked),
    textOrNumber(row.activity ?? '', 'activity'),
    textOrNumber(row.elapsed ?? '', 'elapsed'),
    optionalNumber(width, 'width'),
  );
}

/**
 * One event, with its time in the machine's zone.
 * @param {DashboardEvent} event
 * @param {number} [width]
 * @returns {string}
 */
function renderEventLine(event, width) {
  return native.eventLine(json(event, 'event'), optionalNumber(width, 'width'));
}

/**
 * One pin, as `pinned` of `dashboard state` holds it.
 * @param {Partial<DashboardEvent>} pin
 * @param {number} [width]
 * @returns {string}
 */
function renderPinnedNotification(pin, width) {
  return native.pinLine(json(pin, 'pin'), optionalNumber(width, 'width'));
}

/**
 * Makes a schema v2 message. It throws for an unknown type and for a missing field that the check requires.
 * @template {string} T
 * @param {T} type
 * @param {MessageFields<T>} [fields]
 * @param {WarningOptions & CheckOptions} [options]
 * @returns {string} the message's JSON, ready to send
 */
function formatMessage(type, fields, options = {}) {
  const { lenient, strict } = object(options, 'options');
  return unwrap(native.formatMessage(text(type, 'type'), json(fields === undefined ? {} : fields, 'fields'), Boolean(lenient), Boolean(strict)), options);
}

/**
 * Checks a message's JSON. An invalid message is a result, not an exception.
 * @param {string} message
 * @param {CheckOptions} [options]
 * @returns {ParsedMessage}
 */
function parseMessage(message, options = {}) {
  const { lenient, strict } = object(options, 'options');
  return JSON.parse(native.parseMessage(text(message, 'json'), Boolean(lenient), Boolean(strict)));
}

/**
 * Reads the required fields of a message's JSON as values: a count is a number, and a phase or a text is a string.
 * It throws `ERR_MOW_MESSAGE` if one is missing or is not of its type.
 * @param {string} message
 * @returns {MessageBody}
 */
function messageBody(message) {
  return JSON.parse(native.messageBody(text(message, 'json')));
}

/**
 * Returns the last `keep` events, after those earlier ones that an open pin needs.
 * @template {EventOrMessage} T
 * @param {readonly T[]} events oldest first
 * @param {number} [keep] 50 by default
 * @returns {T[]}
 */
function pruneKeepingOpen(events, keep) {
  return native.keptPlaces(listOf(events, 'events'), optionalNumber(keep, 'keep')).map((place) => events[place]);
}

/**
 * Returns the last `keep` events, in a new array. This may drop an open pin, which `pruneKeepingOpen` never does.
 * @template T
 * @param {readonly T[]} events
 * @param {number} [keep] 50 by default
 * @returns {T[]}
 */
function pruneEvents(events, keep) {
  return array(events, 'events').slice(native.prunedCount(events.length, optionalNumber(keep, 'keep')));
}

/**
 * Logs an event or a message in the project at or above `dir`, and returns once it is on the disk.
 * @param {string} dir
 * @param {EventOrMessage} event `ts` is now by default
 * @param {WarningOptions} [options]
 * @returns {DashboardEvent & { phase: string | null, detail: string, ts: string }} the event as logged
 */
function addEvent(dir, event, options = {}) {
  object(options, 'options');
  return JSON.parse(unwrap(native.addEvent(text(dir, 'dir'), typeof event === 'string' ? event : json(event, 'event')), options));
}

/**
 * The dashboard of the project at or above `dir`.
 * @param {string} dir
 * @param {WarningOptions & { width?: number }} [options]
 * @returns {string} its lines, with no final newline
 */
function renderDashboard(dir, options = {}) {
  const width = optionalNumber(object(options, 'options').width, 'width');
  return unwrap(native.renderDashboard(text(dir, 'dir'), width), options);
}

/**
 * @typedef {object} StatedPhase What a program says of a phase itself. It gets a row even with no event.
 * @property {Phase} phase
 * @property {string} [name]
 * @property {number} [done] Its complete plans.
 * @property {number} [total] All its plans.
 */

/** @type {(options: { phases?: readonly StatedPhase[] }) => string} */
const phasesOf = (options) => listOf(object(options, 'options').phases ?? [], 'phases');

/**
 * The dashboard of a program's own events, with a row for each phase in them. It reads no file.
 * @param {readonly EventOrMessage[]} events oldest first
 * @param {{ width?: number, phases?: readonly StatedPhase[] }} [options]
 * @returns {string} its lines, with no final newline
 */
function renderEvents(events, options = {}) {
  return native.renderEvents(listOf(events, 'events'), phasesOf(options), optionalNumber(options.width, 'width'));
}

/**
 * The same as values, as `mow dashboard state --full` prints them.
 * @param {readonly EventOrMessage[]} events oldest first
 * @param {{ phases?: readonly StatedPhase[] }} [options]
 * @returns {{ phases: { phase: string, name: string, state: string, activity: string, percent: number }[], pinned: DashboardEvent[], [key: string]: unknown }}
 */
function foldEvents(events, options = {}) {
  return JSON.parse(native.foldEvents(listOf(events, 'events'), phasesOf(options)));
}

/**
 * @typedef {object} ReviewEvent
 * @property {string} event Such as `verdict` or `auto-fix-round`.
 * @property {Record<string, unknown>} [detail] Such as `{ reviewer: 'lead', verdict: 'REVISE' }`.
 * @property {string | null} [session_id]
 * @property {string | null} [command]
 * @property {string} [project] By default the folder's name.
 * @property {string} [ts] By default now.
 */

/** @typedef {{ APPROVE: number, REVISE: number, BLOCK: number }} Verdicts */

/**
 * @typedef {object} ReviewCounts
 * @property {Verdicts} verdicts
 * @property {Record<string, Record<string, number>>} reviewers
 * @property {Record<string, { confirmed: number, rejected: number, blocked: number }>} verified
 * @property {{ rounds: number, applied: number, applied_failed: number }} auto_fix
 */

/**
 * @typedef {ReviewCounts & {
 *   windows: Record<'7' | '30' | '90' | 'all', ReviewCounts & {
 *     previous: Verdicts | null, answer: string, revise_percent: number | null,
 *     change: 'down' | 'up' | 'unchanged' | null, too_few: boolean,
 *     overturned: { finding_class: string, count: number, reviewers: Record<string, number> }[] }>,
 *   weeks: (Verdicts & { week: string, start: string, revise_percent: number | null })[] }} ReviewTrends
 */

/**
 * @typedef {object} ReviewDrift
 * @property {number} threshold
 * @property {{ canonicals: number, agents: number, section_comparisons: number }} checked
 * @property {{ agent: string, canonical: string, drift_score: number, synced: number, modified: number, drifted: number, missing: number,
 *   sections: { section: string, status: 'SYNCED' | 'MODIFIED' | 'DRIFTED' | 'MISSING', similarity: number }[] }[]} per_agent
 * @property {string[]} [notes] a heading that stands twice, or a reference that matches no agent
 */

/**
 * @typedef {object} ReviewMetrics
 * @property {string} today
 * @property {number} parse_warnings
 * @property {{ project: string, line: number | null, reason: string, worktree: string | null, folder?: string, member: string | null }[]} warnings
 * @property {string[]} members
 * @property {string | null} member
 * @property {ReviewDrift | null} drift
 * @property {string} [drift_error] why there is no drift, if a reference cannot be read
 * @property {ReviewTrends} overall
 * @property {(ReviewTrends & { id: string, name: string, label: string, members: string[], days: (Verdicts & { date: string })[] })[]} projects
 */

/**
 * Appends a review record for the project in `dir`, and returns once it is on the disk.
 * @param {string} dir
 * @param {ReviewEvent} event
 * @param {{ root?: string }} [options] by default `projects` under `CLAUDE_CONFIG_DIR`, else under `~/.claude`
 * @returns {Required<ReviewEvent> & { schema_version: '1', cwd: string }} the record as written
 */
function recordReview(dir, event, options = {}) {
  const { detail, ...own } = object(event, 'event');
  const { root } = object(options, 'options');
  const fields = json({ ...object(detail ?? {}, 'event.detail'), ...own }, 'event');
  const cwd = require('node:path').resolve(text(dir, 'dir'));
  return JSON.parse(native.recordReview(cwd, text(own.event, 'event.event'), fields, optionalText(root, 'root')));
}

/**
 * The reply of `GET /api/metrics`.
 * @param {object} [options]
 * @param {readonly string[]} [options.roots] projects folders; by default the one that `recordReview` uses
 * @param {Record<string, string>} [options.members] a team's projects folders, by their members' names
 * @param {string} [options.member] counts this one's records alone
 * @param {string} [options.agents] the squad's folder, for `drift`
 * @returns {ReviewMetrics}
 */
function readReviewMetrics(options = {}) {
  const { roots, members, member, agents } = object(options, 'options');
  /** @type {[string, string][]} */
  const team = Object.entries(object(members ?? {}, 'members')).map(([name, root]) => [name, text(root, 'each root of members')]);
  return JSON.parse(native.reviewMetrics(texts(roots ?? [], 'roots'), team, optionalText(member, 'member'), optionalText(agents, 'agents')));
}

/**
 * A squad's drift, as `mow reviews drift --json` prints it.
 * @param {WarningOptions & { agents?: string, threshold?: number }} [options] by default the command's folder, and 70
 * @returns {ReviewDrift}
 */
function readReviewDrift(options = {}) {
  const { agents, threshold } = object(options, 'options');
  return JSON.parse(unwrap(native.reviewDrift(optionalText(agents, 'agents'), optionalNumber(threshold, 'threshold')), options));
}

exports.handles = handles;
exports.main = main;
exports.supportsColor = supportsColor;
exports.color256fg = color256fg;
exports.color256bg = color256bg;
exports.color256 = color256;
exports.phaseColor = phaseColor;
exports.renderBanner = renderBanner;
exports.renderCautionBanner = renderCautionBanner;
exports.renderProgressBar = renderProgressBar;
exports.renderSummaryRow = renderSummaryRow;
exports.renderEventLine = renderEventLine;
exports.renderPinnedNotification = renderPinnedNotification;
exports.formatMessage = formatMessage;
exports.parseMessage = parseMessage;
exports.messageBody = messageBody;
exports.pruneKeepingOpen = pruneKeepingOpen;
exports.pruneEvents = pruneEvents;
exports.addEvent = addEvent;
exports.renderDashboard = renderDashboard;
exports.recordReview = recordReview;
exports.readReviewMetrics = readReviewMetrics;
exports.listAgents = listAgents;
exports.reportAgent = reportAgent;
exports.reportPayload = reportPayload;
exports.dismissAgent = dismissAgent;
exports.readWaits = readWaits;
exports.watchAgents = watchAgents;
exports.jumpToAgent = jumpToAgent;
exports.muteAgent = muteAgent;
exports.unmuteAgent = unmuteAgent;
exports.readLog = readLog;
exports.listEndedAgents = listEndedAgents;
exports.explainAgent = explainAgent;
exports.showAgent = showAgent;
exports.renameAgent = renameAgent;
exports.deliverAlerts = deliverAlerts;
exports.renderEvents = renderEvents;
exports.foldEvents = foldEvents;
exports.readReviewDrift = readReviewDrift;
exports.TeamMonitor = TeamMonitor;
