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
export type Agent = import('./list.js').Agent;
export type AgentState = import('./list.js').AgentState;
export type Fleet = import('./list.js').Fleet;
export type WarningOptions = import('./index.js').WarningOptions;
export type HomeOptions = {
    /**
     * Uses the board whose files are under this folder, in place of the user's own.
     */
    home?: string;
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
/** @typedef {import('./list.js').Agent} Agent */
/** @typedef {import('./list.js').AgentState} AgentState */
/** @typedef {import('./list.js').Fleet} Fleet */
/** @typedef {import('./index.js').WarningOptions} WarningOptions */
/**
 * @typedef {object} HomeOptions
 * @property {string} [home] Uses the board whose files are under this folder, in place of the user's own.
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
 * Every agent, the most urgent first, as `mow agents --json` prints them. It waits up to 3 seconds for any other machines.
 * @param {WarningOptions & HomeOptions} [options]
 * @returns {Fleet}
 */
declare function listAgents(options?: WarningOptions & HomeOptions): Fleet;
export type Alert = {
    /**
     * The same in every process, and after a restart.
     */
    id: string;
    state: AgentState;
    /**
     * Who, and why: `fix-login needs input`.
     */
    headline: string;
    detail: string;
    /**
     * The headline, and then the agent's task and branch.
     */
    title: string;
    /**
     * The detail, and for a request also why it is asked.
     */
    body: string;
    since: string | null;
    agent: Agent | null;
};
/**
 * @typedef {object} Alert Something to tell the person, once.
 * @property {string} id The same in every process, and after a restart.
 * @property {AgentState} state
 * @property {string} headline Who, and why: `fix-login needs input`.
 * @property {string} detail
 * @property {string} title The headline, and then the agent's task and branch.
 * @property {string} body The detail, and for a request also why it is asked.
 * @property {string | null} since
 * @property {Agent | null} agent
 */
/**
 * Follows every agent. The first update comes at once, and what is open by then is no alert. A loop that is slow gets
 * the latest fleet with every alert that it has missed. The loop ends quietly when `signal` aborts.
 * @param {WarningOptions & HomeOptions & { signal?: AbortSignal }} [options]
 * @returns {AsyncGenerator<{ fleet: Fleet, alerts: Alert[] }, void, undefined>}
 */
declare function watchAgents(options?: WarningOptions & HomeOptions & {
    signal?: AbortSignal;
}): AsyncGenerator<{
    fleet: Fleet;
    alerts: Alert[];
}, void, undefined>;
export type AgentReport = {
    id: string | number;
    /**
     * The name of your host; `custom` by default.
     */
    host?: string;
    name?: string;
    /**
     * What it asks or does.
     */
    detail?: string;
    /**
     * The row ends with this process.
     */
    pid?: number;
    /**
     * Where it stands. This ends its open requests.
     */
    state?: AgentState | 'gone';
    /**
     * It begins a turn with this.
     */
    prompt?: string;
    /**
     * It opens the request with this id, beside any others.
     */
    request?: string | number;
    /**
     * That request's kind.
     */
    kind?: 'permission' | 'question' | 'plan' | 'other';
    /**
     * Closes that request instead.
     */
    answer?: 'yes' | 'no';
    /**
     * It ends its turn with this.
     */
    reply?: string;
};
/**
 * @typedef {object} AgentReport One of `state`, `prompt`, `request` and `reply` says what has happened.
 * @property {string | number} id
 * @property {string} [host] The name of your host; `custom` by default.
 * @property {string} [name]
 * @property {string} [detail] What it asks or does.
 * @property {number} [pid] The row ends with this process.
 * @property {AgentState | 'gone'} [state] Where it stands. This ends its open requests.
 * @property {string} [prompt] It begins a turn with this.
 * @property {string | number} [request] It opens the request with this id, beside any others.
 * @property {'permission' | 'question' | 'plan' | 'other'} [kind] That request's kind.
 * @property {'yes' | 'no'} [answer] Closes that request instead.
 * @property {string} [reply] It ends its turn with this.
 */
/**
 * Gives a program of your own a row, as `mow agents report` does.
 * @param {AgentReport} report
 * @param {HomeOptions} [options]
 */
declare function reportAgent(report: AgentReport, options?: HomeOptions): void;
/**
 * Takes in one payload of a host's hooks, as from an agent that this program runs through the host's SDK.
 * @param {string} host One of those that `mow hook --host` takes.
 * @param {object} payload
 * @param {HomeOptions} [options]
 */
declare function reportPayload(host: string, payload: object, options?: HomeOptions): void;
/**
 * Clears an agent's requests and its failure, and marks its finished turn as seen.
 * @param {string} id Its name or its id, or the start of either.
 * @param {HomeOptions} [options]
 */
declare function dismissAgent(id: string, options?: HomeOptions): void;
/**
 * Mutes an agent, so that it raises no alert, is not counted and is not jumped to.
 * @param {string} id Its name or its id, or the start of either.
 * @param {HomeOptions & { forMs?: number }} [options] By default it stays muted until `unmuteAgent`.
 */
declare function muteAgent(id: string, options?: HomeOptions & {
    forMs?: number;
}): void;
/**
 * Lets a muted agent alert again.
 * @param {string} id
 * @param {HomeOptions} [options]
 */
declare function unmuteAgent(id: string, options?: HomeOptions): void;
/**
 * Brings an agent's terminal to the front. It throws `ERR_MOW_PANE` if that is gone.
 * @param {string} id Its name or its id, or the start of either.
 * @param {HomeOptions} [options]
 * @returns {{ arrived: boolean, hint: string | null }} Where mow cannot go itself, `hint` tells the person the way.
 */
declare function jumpToAgent(id: string, options?: HomeOptions): {
    arrived: boolean;
    hint: string | null;
};
export type LogEntry = {
    at: string;
    /**
     * Its id.
     */
    agent: string;
    name: string;
    project: string | null;
    event: 'prompted' | 'asked' | 'answered' | 'finished' | 'failed' | 'ended';
    detail: string | null;
};
/**
 * @typedef {object} LogEntry
 * @property {string} at
 * @property {string} agent Its id.
 * @property {string} name
 * @property {string | null} project
 * @property {'prompted' | 'asked' | 'answered' | 'finished' | 'failed' | 'ended'} event
 * @property {string | null} detail
 */
/**
 * What happened, oldest first, as `mow log --json` prints it.
 * @param {WarningOptions & HomeOptions & { sinceMs?: number, agent?: string }} [options] By default the last day, of every agent.
 * @returns {{ version: 1, entries: LogEntry[] }}
 */
declare function readLog(options?: WarningOptions & HomeOptions & {
    sinceMs?: number;
    agent?: string;
}): {
    version: 1;
    entries: LogEntry[];
};
/**
 * How long the agents waited, and for what.
 * @param {WarningOptions & HomeOptions & { days?: number }} [options] 7 days by default
 * @returns {Waits}
 */
declare function readWaits(options?: WarningOptions & HomeOptions & {
    days?: number;
}): Waits;
/**
 * Why an agent's row is as it is, as `mow agents explain --json` prints it. The words are for a person, and may change.
 * @param {string} id Its name or its id, or the start of either.
 * @param {HomeOptions} [options]
 * @returns {{ id: string, state: string, rule: string, evidence: string[], signals: { at: string, signal: string }[] }}
 */
declare function explainAgent(id: string, options?: HomeOptions): {
    id: string;
    state: string;
    rule: string;
    evidence: string[];
    signals: {
        at: string;
        signal: string;
    }[];
};
export type EndedAgent = {
    id: string;
    host: string;
    name: string;
    folder: string | null;
    task: string | null;
    ended: string;
    /**
     * It ended in the middle of a turn.
     */
    cut_short: boolean;
    /**
     * It had finished a turn that the person had not seen.
     */
    unread: boolean;
    /**
     * The shell command that resumes it.
     */
    resume: string;
};
/**
 * @typedef {object} EndedAgent An entry of `mow agents ended --json`.
 * @property {string} id
 * @property {string} host
 * @property {string} name
 * @property {string | null} folder
 * @property {string | null} task
 * @property {string} ended
 * @property {boolean} cut_short It ended in the middle of a turn.
 * @property {boolean} unread It had finished a turn that the person had not seen.
 * @property {string} resume The shell command that resumes it.
 */
/**
 * The sessions of the last 7 days that are over, as `mow agents ended --json` prints them.
 * @param {WarningOptions & HomeOptions} [options]
 * @returns {{ version: 1, agents: EndedAgent[] }}
 */
declare function listEndedAgents(options?: WarningOptions & HomeOptions): {
    version: 1;
    agents: EndedAgent[];
};
export type AgentDetails = {
    version: 1;
    agent: Agent;
    requests: {
        kind: 'permission' | 'question' | 'plan' | 'other';
        text: string;
        format: 'text' | 'code' | 'diff';
    }[];
    /**
     * The whole cause of its failure, if it has failed.
     */
    failure: string | null;
    /**
     * Its whole last message.
     */
    reply: string | null;
    /**
     * When it gave that message.
     */
    replied_at: string | null;
    /**
     * Those that its own tools have edited, from its checkout on.
     */
    files: string[];
    /**
     * How those files differ from the last commit.
     */
    lines: {
        file: string;
        added: number;
        removed: number;
    }[];
    todos: {
        text: string;
        state: 'todo' | 'doing' | 'done';
    }[];
};
/**
 * @typedef {object} AgentDetails The reply of `mow agents show --json`.
 * @property {1} version
 * @property {Agent} agent
 * @property {{ kind: 'permission' | 'question' | 'plan' | 'other', text: string, format: 'text' | 'code' | 'diff' }[]} requests
 * @property {string | null} failure The whole cause of its failure, if it has failed.
 * @property {string | null} reply Its whole last message.
 * @property {string | null} replied_at When it gave that message.
 * @property {string[]} files Those that its own tools have edited, from its checkout on.
 * @property {{ file: string, added: number, removed: number }[]} lines How those files differ from the last commit.
 * @property {{ text: string, state: 'todo' | 'doing' | 'done' }[]} todos
 */
/**
 * All that an agent asks for and has done. It waits for git, and for another machine.
 * @param {string} id Its name or its id, or the start of either.
 * @param {HomeOptions} [options]
 * @returns {AgentDetails}
 */
declare function showAgent(id: string, options?: HomeOptions): AgentDetails;
/**
 * Names an agent.
 * @param {string} id Its name or its id, or the start of either.
 * @param {string} name An empty one takes the name back.
 * @param {HomeOptions} [options]
 */
declare function renameAgent(id: string, name: string, options?: HomeOptions): void;
