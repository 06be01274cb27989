export { handles };
export { main };
export { supportsColor };
export { color256fg };
export { color256bg };
export { color256 };
export { phaseColor };
export { renderBanner };
export { renderCautionBanner };
export { renderProgressBar };
export { renderSummaryRow };
export { renderEventLine };
export { renderPinnedNotification };
export { formatMessage };
export { parseMessage };
export { messageBody };
export { pruneKeepingOpen };
export { pruneEvents };
export { addEvent };
export { renderDashboard };
export { recordReview };
export { readReviewMetrics };
export { listAgents };
export { reportAgent };
export { reportPayload };
export { dismissAgent };
export { readWaits };
export { watchAgents };
export { jumpToAgent };
export { muteAgent };
export { unmuteAgent };
export { readLog };
export { listEndedAgents };
export { explainAgent };
export { showAgent };
export { renameAgent };
export { deliverAlerts };
export { renderEvents };
export { foldEvents };
export { readReviewDrift };
export { TeamMonitor };
import { listAgents, reportAgent, reportPayload, dismissAgent, readWaits, watchAgents, jumpToAgent, muteAgent, unmuteAgent, readLog, listEndedAgents, explainAgent, showAgent, renameAgent } from './agents.js';
import { deliverAlerts } from './alerts.js';
import { TeamMonitor } from './team-monitor.js';
export type Agent = import('./list.js').Agent;
export type AgentState = import('./list.js').AgentState;
export type Conflict = import('./list.js').Conflict;
export type Fleet = import('./list.js').Fleet;
export type Limit = import('./list.js').Limit;
export type LinkState = import('./list.js').LinkState;
export type MachineStatus = import('./list.js').MachineStatus;
export type Pause = import('./list.js').Pause;
export type Trouble = import('./list.js').Trouble;
export type Percent = import('./list.js').Percent;
export type TodoProgress = import('./list.js').TodoProgress;
export type Reason = import('./list.js').Reason;
export type Request = import('./list.js').Request;
export type RequestKind = import('./list.js').RequestKind;
export type AgentDetails = import('./agents.js').AgentDetails;
export type AgentReport = import('./agents.js').AgentReport;
export type Alert = import('./agents.js').Alert;
export type EndedAgent = import('./agents.js').EndedAgent;
export type HomeOptions = import('./agents.js').HomeOptions;
export type LogEntry = import('./agents.js').LogEntry;
export type Waits = import('./agents.js').Waits;
export type AlertRoute = import('./alerts.js').AlertRoute;
export type MessageBody = import('./body.js').MessageBody;
export type MemberSnapshot = import('./team-monitor.js').MemberSnapshot;
export type TeamItem = import('./team-monitor.js').TeamItem;
export type MessageType = MessageBody['type'];
export type MessageFields<T extends string> = ([T] extends [MessageType] ? {
    [Field in Exclude<keyof Extract<MessageBody, {
        type: T;
    }>, 'type'>]?: string | number;
} : {}) & {
    [field: string]: unknown;
};
export type Message = {
    [T in MessageType]: {
        type: T;
        v?: number;
        ts?: string;
        activity?: string;
    } & MessageFields<T>;
}[MessageType];
export type Phase = string | number;
export type DashboardEvent = {
    /**
     * `input_needed`, `error` and `blocker` pin; any other type is allowed.
     */
    type: string;
    phase?: Phase | null;
    detail?: unknown;
    /**
     * An ISO time.
     */
    ts?: string | null;
    /**
     * What kind of input is needed; by default the detail.
     */
    input_type?: string | null;
    /**
     * What the phase's row shows; by default derived from the type.
     */
    activity?: string;
    /**
     * Which of the phase's agents it is about.
     */
    agent?: string;
    /**
     * What a blocker's worker does. With `pause`, the pin goes when the phase moves on.
     */
    action?: string;
};
export type SummaryRow = {
    number: Phase;
    name?: string;
    /**
     * As in `STATE.md`. `complete` collapses the row.
     */
    status?: string;
    percent?: number;
    /**
     * Shades the bar.
     */
    isBlocked?: boolean;
    /**
     * By default the status.
     */
    activity?: string;
    /**
     * The last column, such as `3m`.
     */
    elapsed?: string;
};
export type WarningOptions = {
    /**
     * Takes each warning; by default `process.emitWarning` does.
     */
    onWarning?: (warning: string) => void;
};
export type CheckOptions = {
    /**
     * Makes every missing field an error.
     */
    strict?: boolean;
    /**
     * Makes every missing field a warning.
     */
    lenient?: boolean;
};
export type FieldFault = {
    field: string;
    /**
     * What the field should hold, such as `a whole number`. A missing field has none.
     */
    wanted?: string;
    /**
     * The start of the JSON that the field holds.
     */
    found?: string;
};
export type ParsedMessage = {
    fieldFaults?: FieldFault[];
} & (({
    valid: true;
    warnings?: string[];
} & Message) | {
    valid: false;
    error: string;
    warnings: string[];
});
export type EventOrMessage = DashboardEvent | Message | string;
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
declare function handles(argv: readonly string[]): boolean;
/**
 * Runs a command as the `mow` binary does, writing straight to the process's standard output and error.
 * @param {readonly string[]} argv `process.argv.slice(2)`
 * @returns {number} the exit code
 */
declare function main(argv: readonly string[]): number;
/**
 * How much colour standard output gets. Every function here follows it.
 * @returns {'none' | '16' | '256'}
 */
declare function supportsColor(): 'none' | '16' | '256';
/**
 * Wraps `content`, as it is, in a text colour.
 * @param {number} n 0 to 255
 * @param {string | number} content
 * @returns {string}
 */
declare function color256fg(n: number, content: string | number): string;
/**
 * Wraps `content`, as it is, in a background colour.
 * @param {number} n 0 to 255
 * @param {string | number} content
 * @returns {string}
 */
declare function color256bg(n: number, content: string | number): string;
/**
 * Wraps `content`, as it is, in both colours.
 * @param {number} fg 0 to 255
 * @param {number} bg 0 to 255
 * @param {string | number} content
 * @returns {string}
 */
declare function color256(fg: number, bg: number, content: string | number): string;
/**
 * A phase's entries in the 256-colour palette.
 * @param {Phase} phase
 * @returns {{ bg: number, fg: number }}
 */
declare function phaseColor(phase: Phase): {
    bg: number;
    fg: number;
};
/**
 * A banner exactly `width` cells wide.
 * @param {string} content
 * @param {number} bg 0 to 255
 * @param {number} fg 0 to 255
 * @param {number} [width] by default the terminal's, else `COLUMNS`, else 80
 * @returns {string}
 */
declare function renderBanner(content: string, bg: number, fg: number, width?: number): string;
/**
 * A yellow and black caution stripe exactly `width` cells wide.
 * @param {string} content
 * @param {number} [width]
 * @returns {string}
 */
declare function renderCautionBanner(content: string, width?: number): string;
/**
 * A progress bar: `[████░░░░░░]`.
 * @param {number} percent clamped to 0–100
 * @param {number} [width] cells between the brackets, 10 by default
 * @param {boolean} [isBlocked] shades the filled part
 * @param {number | null} [colorCode] colours the filled part
 * @returns {string}
 */
declare function renderProgressBar(percent: number, width?: number, isBlocked?: boolean, colorCode?: number | null): string;
/**
 * One phase's row of the dashboard.
 * @param {SummaryRow} row
 * @param {number} [width]
 * @returns {string}
 */
declare function renderSummaryRow(row: SummaryRow, width?: number): string;
/**
 * One event, with its time in the machine's zone.
 * @param {DashboardEvent} event
 * @param {number} [width]
 * @returns {string}
 */
declare function renderEventLine(event: DashboardEvent, width?: number): string;
/**
 * One pin, as `pinned` of `dashboard state` holds it.
 * @param {Partial<DashboardEvent>} pin
 * @param {number} [width]
 * @returns {string}
 */
declare function renderPinnedNotification(pin: Partial<DashboardEvent>, width?: number): string;
/**
 * Makes a schema v2 message. It throws for an unknown type and for a missing field that the check requires.
 * @template {string} T
 * @param {T} type
 * @param {MessageFields<T>} [fields]
 * @param {WarningOptions & CheckOptions} [options]
 * @returns {string} the message's JSON, ready to send
 */
declare function formatMessage<T extends string>(type: T, fields?: MessageFields<T>, options?: WarningOptions & CheckOptions): string;
/**
 * Checks a message's JSON. An invalid message is a result, not an exception.
 * @param {string} message
 * @param {CheckOptions} [options]
 * @returns {ParsedMessage}
 */
declare function parseMessage(message: string, options?: CheckOptions): ParsedMessage;
/**
 * Reads the required fields of a message's JSON as values: a count is a number, and a phase or a text is a string.
 * It throws `ERR_MOW_MESSAGE` if one is missing or is not of its type.
 * @param {string} message
 * @returns {MessageBody}
 */
declare function messageBody(message: string): MessageBody;
/**
 * Returns the last `keep` events, after those earlier ones that an open pin needs.
 * @template {EventOrMessage} T
 * @param {readonly T[]} events oldest first
 * @param {number} [keep] 50 by default
 * @returns {T[]}
 */
declare function pruneKeepingOpen<T extends EventOrMessage>(events: readonly T[], keep?: number): T[];
/**
 * Returns the last `keep` events, in a new array. This may drop an open pin, which `pruneKeepingOpen` never does.
 * @template T
 * @param {readonly T[]} events
 * @param {number} [keep] 50 by default
 * @returns {T[]}
 */
declare function pruneEvents<T>(events: readonly T[], keep?: number): T[];
/**
 * Logs an event or a message in the project at or above `dir`, and returns once it is on the disk.
 * @param {string} dir
 * @param {EventOrMessage} event `ts` is now by default
 * @param {WarningOptions} [options]
 * @returns {DashboardEvent & { phase: string | null, detail: string, ts: string }} the event as logged
 */
declare function addEvent(dir: string, event: EventOrMessage, options?: WarningOptions): DashboardEvent & {
    phase: string | null;
    detail: string;
    ts: string;
};
/**
 * The dashboard of the project at or above `dir`.
 * @param {string} dir
 * @param {WarningOptions & { width?: number }} [options]
 * @returns {string} its lines, with no final newline
 */
declare function renderDashboard(dir: string, options?: WarningOptions & {
    width?: number;
}): string;
export type StatedPhase = {
    phase: Phase;
    name?: string;
    /**
     * Its complete plans.
     */
    done?: number;
    /**
     * All its plans.
     */
    total?: number;
};
/**
 * The dashboard of a program's own events, with a row for each phase in them. It reads no file.
 * @param {readonly EventOrMessage[]} events oldest first
 * @param {{ width?: number, phases?: readonly StatedPhase[] }} [options]
 * @returns {string} its lines, with no final newline
 */
declare function renderEvents(events: readonly EventOrMessage[], options?: {
    width?: number;
    phases?: readonly StatedPhase[];
}): string;
/**
 * The same as values, as `mow dashboard state --full` prints them.
 * @param {readonly EventOrMessage[]} events oldest first
 * @param {{ phases?: readonly StatedPhase[] }} [options]
 * @returns {{ phases: { phase: string, name: string, state: string, activity: string, percent: number }[], pinned: DashboardEvent[], [key: string]: unknown }}
 */
declare function foldEvents(events: readonly EventOrMessage[], options?: {
    phases?: readonly StatedPhase[];
}): {
    phases: {
        phase: string;
        name: string;
        state: string;
        activity: string;
        percent: number;
    }[];
    pinned: DashboardEvent[];
    [key: string]: unknown;
};
export type ReviewEvent = {
    /**
     * Such as `verdict` or `auto-fix-round`.
     */
    event: string;
    /**
     * Such as `{ reviewer: 'lead', verdict: 'REVISE' }`.
     */
    detail?: Record<string, unknown>;
    session_id?: string | null;
    command?: string | null;
    /**
     * By default the folder's name.
     */
    project?: string;
    /**
     * By default now.
     */
    ts?: string;
};
export type Verdicts = {
    APPROVE: number;
    REVISE: number;
    BLOCK: number;
};
export type ReviewCounts = {
    verdicts: Verdicts;
    reviewers: Record<string, Record<string, number>>;
    verified: Record<string, {
        confirmed: number;
        rejected: number;
        blocked: number;
    }>;
    auto_fix: {
        rounds: number;
        applied: number;
        applied_failed: number;
    };
};
export type ReviewTrends = ReviewCounts & {
    windows: Record<'7' | '30' | '90' | 'all', ReviewCounts & {
        previous: Verdicts | null;
        answer: string;
        revise_percent: number | null;
        change: 'down' | 'up' | 'unchanged' | null;
        too_few: boolean;
        overturned: {
            finding_class: string;
            count: number;
            reviewers: Record<string, number>;
        }[];
    }>;
    weeks: (Verdicts & {
        week: string;
        start: string;
        revise_percent: number | null;
    })[];
};
export type ReviewDrift = {
    threshold: number;
    checked: {
        canonicals: number;
        agents: number;
        section_comparisons: number;
    };
    per_agent: {
        agent: string;
        canonical: string;
        drift_score: number;
        synced: number;
        modified: number;
        drifted: number;
        missing: number;
        sections: {
            section: string;
            status: 'SYNCED' | 'MODIFIED' | 'DRIFTED' | 'MISSING';
            similarity: number;
        }[];
    }[];
    /**
     * a heading that stands twice, or a reference that matches no agent
     */
    notes?: string[];
};
export type ReviewMetrics = {
    today: string;
    parse_warnings: number;
    warnings: {
        project: string;
        line: number | null;
        reason: string;
        worktree: string | null;
        folder?: string;
        member: string | null;
    }[];
    members: string[];
    member: string | null;
    drift: ReviewDrift | null;
    /**
     * why there is no drift, if a reference cannot be read
     */
    drift_error?: string;
    overall: ReviewTrends;
    projects: (ReviewTrends & {
        id: string;
        name: string;
        label: string;
        members: string[];
        days: (Verdicts & {
            date: string;
        })[];
    })[];
};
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
declare function recordReview(dir: string, event: ReviewEvent, options?: {
    root?: string;
}): Required<ReviewEvent> & {
    schema_version: '1';
    cwd: string;
};
/**
 * The reply of `GET /api/metrics`.
 * @param {object} [options]
 * @param {readonly string[]} [options.roots] projects folders; by default the one that `recordReview` uses
 * @param {Record<string, string>} [options.members] a team's projects folders, by their members' names
 * @param {string} [options.member] counts this one's records alone
 * @param {string} [options.agents] the squad's folder, for `drift`
 * @returns {ReviewMetrics}
 */
declare function readReviewMetrics(options?: {
    roots?: readonly string[];
    members?: Record<string, string>;
    member?: string;
    agents?: string;
}): ReviewMetrics;
/**
 * A squad's drift, as `mow reviews drift --json` prints it.
 * @param {WarningOptions & { agents?: string, threshold?: number }} [options] by default the command's folder, and 70
 * @returns {ReviewDrift}
 */
declare function readReviewDrift(options?: WarningOptions & {
    agents?: string;
    threshold?: number;
}): ReviewDrift;
