export { listAgents };
export { reportAgent };
export { reportPayload };
export { dismissAgent };
export { readWaits };
export type AgentState = 'waiting' | 'failed' | 'idle' | 'stalled' | 'working';
export type WarningOptions = {
    onWarning?: (warning: string) => void;
};
export type Agent = {
    /**
     * The host, a colon, and the host's id for the session.
     */
    id: string;
    host: string;
    name: string;
    project: string | null;
    folder: string | null;
    branch: string | null;
    phase: string | null;
    state: AgentState;
    since: string;
    detail: string | null;
    requests: {
        kind: 'permission' | 'question' | 'plan' | 'other';
        detail: string;
        since: string;
    }[];
    pane: string | null;
    pid: number | null;
    context_percent: number | null;
    cost_usd: number | null;
    reason: 'question' | 'looping' | 'suspended' | 'retrying' | 'silent' | 'died' | 'limit' | null;
    /**
     * What it was asked to do.
     */
    task: string | null;
    /**
     * It has finished a turn that the person has not seen.
     */
    unread: boolean;
    muted: boolean;
    /**
     * When the usage limit that stopped it resets.
     */
    resumes_at: string | null;
};
export type Fleet = {
    version: 1;
    now: string;
    agents: Agent[];
    limits: {
        host: string;
        window: string;
        used_percent: number;
        resets_at: string;
    }[];
};
export type Waits = {
    version: 1;
    days: number;
    count: number;
    total_seconds: number;
    median_seconds: number;
    projects: {
        project: string;
        count: number;
        seconds: number;
    }[];
    requests: {
        request: string;
        count: number;
        seconds: number;
        approved: number;
        refused: number;
    }[];
};
/** @typedef {'waiting' | 'failed' | 'idle' | 'stalled' | 'working'} AgentState */
/** @typedef {{ onWarning?: (warning: string) => void }} WarningOptions */
/**
 * @typedef {object} Agent An entry of `mow agents --json`.
 * @property {string} id The host, a colon, and the host's id for the session.
 * @property {string} host
 * @property {string} name
 * @property {string | null} project
 * @property {string | null} folder
 * @property {string | null} branch
 * @property {string | null} phase
 * @property {AgentState} state
 * @property {string} since
 * @property {string | null} detail
 * @property {{ kind: 'permission' | 'question' | 'plan' | 'other', detail: string, since: string }[]} requests
 * @property {string | null} pane
 * @property {number | null} pid
 * @property {number | null} context_percent
 * @property {number | null} cost_usd
 * @property {'question' | 'looping' | 'suspended' | 'retrying' | 'silent' | 'died' | 'limit' | null} reason
 * @property {string | null} task What it was asked to do.
 * @property {boolean} unread It has finished a turn that the person has not seen.
 * @property {boolean} muted
 * @property {string | null} resumes_at When the usage limit that stopped it resets.
 */
/**
 * @typedef {object} Fleet The reply of `mow agents --json`.
 * @property {1} version
 * @property {string} now
 * @property {Agent[]} agents
 * @property {{ host: string, window: string, used_percent: number, resets_at: string }[]} limits
 */
/**
 * @typedef {object} Waits The reply of `mow waits --json`.
 * @property {1} version
 * @property {number} days
 * @property {number} count
 * @property {number} total_seconds
 * @property {number} median_seconds
 * @property {{ project: string, count: number, seconds: number }[]} projects
 * @property {{ request: string, count: number, seconds: number, approved: number, refused: number }[]} requests
 */
/**
 * Every agent on this machine, the most urgent first, as `mow agents --json` prints them.
 * @param {WarningOptions} [options]
 * @returns {Fleet}
 */
declare function listAgents(options?: WarningOptions): Fleet;
/**
 * Gives a program of your own a row, as `mow agents report` does. With a `pid`, the row ends with that process.
 * @param {{ id: string | number, state: AgentState | 'gone', name?: string, detail?: string, pid?: number }} report
 */
declare function reportAgent(report: {
    id: string | number;
    state: AgentState | 'gone';
    name?: string;
    detail?: string;
    pid?: number;
}): void;
/**
 * Takes in one payload of a host's hooks, as from an agent that this program runs through the host's SDK.
 * @param {string} host One of those that `mow hook --host` takes.
 * @param {object} payload
 */
declare function reportPayload(host: string, payload: object): void;
/**
 * Clears an agent's requests and its failure, and marks its finished turn as seen.
 * @param {string} id Its name, or its id or the start of that.
 */
declare function dismissAgent(id: string): void;
/**
 * How long the agents waited, and for what.
 * @param {WarningOptions & { days?: number }} [options] 7 days by default
 * @returns {Waits}
 */
declare function readWaits(options?: WarningOptions & {
    days?: number;
}): Waits;
