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
        serial: number | null;
    }[];
    pane: string | null;
    pid: number | null;
    context_percent: number | null;
    cost_usd: number | null;
    reason: 'question' | 'looping' | 'suspended' | 'retrying' | 'silent' | 'died' | 'limit' | 'closed' | 'scheduled' | null;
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
    /**
     * When it will go on by itself.
     */
    wakes_at: string | null;
    /**
     * The id of the agent that it works for.
     */
    lead: string | null;
    /**
     * The shell command that attaches to it or resumes it, in its folder.
     */
    resume: string | null;
    /**
     * The other machine that it runs on.
     */
    machine: string | null;
    /**
     * That machine is out of reach, so this is only how it was last heard of.
     */
    stale: boolean;
    /**
     * How many files its own tools have edited in this session.
     */
    changed: number;
    /**
     * How far it is in its host's task list.
     */
    progress: {
        done: number;
        total: number;
    } | null;
    /**
     * The files that another living agent, by its id, has edited too.
     */
    conflicts: {
        file: string;
        with: string;
    }[];
    /**
     * What mow needs to read the agent back. Its keys may change.
     */
    internal: unknown;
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
    machines: {
        name: string;
        state: 'connecting' | 'connected' | 'unreachable';
        detail: string | null;
        heard: string | null;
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
 * @property {{ kind: 'permission' | 'question' | 'plan' | 'other', detail: string, since: string, serial: number | null }[]} requests
 * @property {string | null} pane
 * @property {number | null} pid
 * @property {number | null} context_percent
 * @property {number | null} cost_usd
 * @property {'question' | 'looping' | 'suspended' | 'retrying' | 'silent' | 'died' | 'limit' | 'closed' | 'scheduled' | null} reason
 * @property {string | null} task What it was asked to do.
 * @property {boolean} unread It has finished a turn that the person has not seen.
 * @property {boolean} muted
 * @property {string | null} resumes_at When the usage limit that stopped it resets.
 * @property {string | null} wakes_at When it will go on by itself.
 * @property {string | null} lead The id of the agent that it works for.
 * @property {string | null} resume The shell command that attaches to it or resumes it, in its folder.
 * @property {string | null} machine The other machine that it runs on.
 * @property {boolean} stale That machine is out of reach, so this is only how it was last heard of.
 * @property {number} changed How many files its own tools have edited in this session.
 * @property {{ done: number, total: number } | null} progress How far it is in its host's task list.
 * @property {{ file: string, with: string }[]} conflicts The files that another living agent, by its id, has edited too.
 * @property {unknown} internal What mow needs to read the agent back. Its keys may change.
 */
/**
 * @typedef {object} Fleet The reply of `mow agents --json`.
 * @property {1} version
 * @property {string} now
 * @property {Agent[]} agents
 * @property {{ host: string, window: string, used_percent: number, resets_at: string }[]} limits
 * @property {{ name: string, state: 'connecting' | 'connected' | 'unreachable', detail: string | null, heard: string | null }[]} machines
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
 * @param {WarningOptions} [options]
 * @returns {Fleet}
 */
declare function listAgents(options?: WarningOptions): Fleet;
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
    since: string | null;
    agent: Agent | null;
};
/**
 * @typedef {object} Alert Something to tell the person, once.
 * @property {string} id The same in every process, and after a restart.
 * @property {AgentState} state
 * @property {string} headline Who, and why: `fix-login needs input`.
 * @property {string} detail
 * @property {string | null} since
 * @property {Agent | null} agent
 */
/**
 * Follows every agent. The first update comes at once, and what is open by then is no alert. A loop that is slow gets
 * the latest fleet with every alert that it has missed. The loop ends quietly when `signal` aborts.
 * @param {WarningOptions & { signal?: AbortSignal }} [options]
 * @returns {AsyncGenerator<{ fleet: Fleet, alerts: Alert[] }, void, undefined>}
 */
declare function watchAgents(options?: WarningOptions & {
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
 */
declare function reportAgent(report: AgentReport): void;
/**
 * Takes in one payload of a host's hooks, as from an agent that this program runs through the host's SDK.
 * @param {string} host One of those that `mow hook --host` takes.
 * @param {object} payload
 */
declare function reportPayload(host: string, payload: object): void;
/**
 * Clears an agent's requests and its failure, and marks its finished turn as seen.
 * @param {string} id Its name or its id, or the start of either.
 */
declare function dismissAgent(id: string): void;
/**
 * Mutes an agent, so that it raises no alert, is not counted and is not jumped to.
 * @param {string} id Its name or its id, or the start of either.
 * @param {{ forMs?: number }} [options] By default it stays muted until `unmuteAgent`.
 */
declare function muteAgent(id: string, options?: {
    forMs?: number;
}): void;
/**
 * Lets a muted agent alert again.
 * @param {string} id
 */
declare function unmuteAgent(id: string): void;
/**
 * Brings an agent's terminal to the front. It throws `ERR_MOW_PANE` if that is gone.
 * @param {string} id Its name or its id, or the start of either.
 * @returns {{ arrived: boolean, hint: string | null }} Where mow cannot go itself, `hint` tells the person the way.
 */
declare function jumpToAgent(id: string): {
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
 * @param {WarningOptions & { sinceMs?: number, agent?: string }} [options] By default the last day, of every agent.
 * @returns {{ version: 1, entries: LogEntry[] }}
 */
declare function readLog(options?: WarningOptions & {
    sinceMs?: number;
    agent?: string;
}): {
    version: 1;
    entries: LogEntry[];
};
/**
 * How long the agents waited, and for what.
 * @param {WarningOptions & { days?: number }} [options] 7 days by default
 * @returns {Waits}
 */
declare function readWaits(options?: WarningOptions & {
    days?: number;
}): Waits;
/**
 * Why an agent's row is as it is, as `mow agents explain --json` prints it. The words are for a person, and may change.
 * @param {string} id Its name or its id, or the start of either.
 * @returns {{ id: string, state: string, rule: string, evidence: string[], signals: { at: string, signal: string }[] }}
 */
declare function explainAgent(id: string): {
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
 * @param {WarningOptions} [options]
 * @returns {{ version: 1, agents: EndedAgent[] }}
 */
declare function listEndedAgents(options?: WarningOptions): {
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
     * Its whole last message.
     */
    reply: string | null;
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
 * @property {string | null} reply Its whole last message.
 * @property {string[]} files Those that its own tools have edited, from its checkout on.
 * @property {{ file: string, added: number, removed: number }[]} lines How those files differ from the last commit.
 * @property {{ text: string, state: 'todo' | 'doing' | 'done' }[]} todos
 */
/**
 * All that an agent asks for and has done. It waits for git, and for another machine.
 * @param {string} id Its name or its id, or the start of either.
 * @returns {AgentDetails}
 */
declare function showAgent(id: string): AgentDetails;
/**
 * Names an agent.
 * @param {string} id Its name or its id, or the start of either.
 * @param {string} name An empty one takes the name back.
 */
declare function renameAgent(id: string, name: string): void;
