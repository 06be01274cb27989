export { TeamMonitor };
export type TeamItem = {
    /**
     * Usually `team/member`.
     */
    key: string;
    label?: string;
    /**
     * Full keys or member parts; by default all the others.
     */
    partners?: readonly string[];
};
export type MemberSnapshot = {
    key: string;
    label: string;
    status: 'pending' | 'running' | 'completed' | 'failed';
    phase: 'queued' | 'initial' | 'communication' | 'judge' | 'finished';
    round: number | null;
    partners: string[];
    summary: string | null;
    claim: string | null;
    evidence: string | null;
    counter_evidence: string | null;
    confidence: number | null;
    discussion: string | null;
    consensus: string | null;
    references: {
        partner: string;
        stance: 'agree' | 'disagree' | 'partial' | 'neutral';
    }[];
    result: string | null;
    next_step: string | null;
    error: string | null;
};
/**
 * @typedef {object} TeamItem
 * @property {string} key Usually `team/member`.
 * @property {string} [label]
 * @property {readonly string[]} [partners] Full keys or member parts; by default all the others.
 */
/**
 * @typedef {object} MemberSnapshot
 * @property {string} key
 * @property {string} label
 * @property {'pending' | 'running' | 'completed' | 'failed'} status
 * @property {'queued' | 'initial' | 'communication' | 'judge' | 'finished'} phase
 * @property {number | null} round
 * @property {string[]} partners
 * @property {string | null} summary
 * @property {string | null} claim
 * @property {string | null} evidence
 * @property {string | null} counter_evidence
 * @property {number | null} confidence
 * @property {string | null} discussion
 * @property {string | null} consensus
 * @property {{ partner: string, stance: 'agree' | 'disagree' | 'partial' | 'neutral' }[]} references
 * @property {string | null} result
 * @property {string | null} next_step
 * @property {string | null} error
 */
/**
 * A team's live discussion: the controller of pi's `agent-teams` extension, and a component of `@mariozechner/pi-tui`.
 * A call with an unknown key, or after `close`, does nothing.
 */
declare class TeamMonitor {
    #private;
    /** @param {{ title?: string, items: readonly TeamItem[] }} options */
    constructor(options: {
        title?: string;
        items: readonly TeamItem[];
    });
    /** @param {string} key */
    markStarted(key: string): void;
    /**
     * @param {string} key
     * @param {MemberSnapshot['phase']} phase
     * @param {number} [round] A new round starts a new discussion.
     */
    markPhase(key: string, phase: MemberSnapshot['phase'], round?: number): void;
    /**
     * @param {string} key
     * @param {string} event
     */
    appendEvent(key: string, event: string): void;
    /** @param {string} event */
    appendBroadcastEvent(event: string): void;
    /**
     * @param {string} key
     * @param {'stdout' | 'stderr'} stream
     * @param {string | Uint8Array} chunk It may be cut anywhere, even inside a character.
     */
    appendChunk(key: string, stream: 'stdout' | 'stderr', chunk: string | Uint8Array): void;
    /**
     * @param {string} key
     * @param {string} discussion It may repeat what has streamed; nothing shows twice.
     */
    appendDiscussion(key: string, discussion: string): void;
    /**
     * Ends a round. The member may start again.
     * @param {string} key
     * @param {'completed' | 'failed'} status
     * @param {string} [summary]
     * @param {string} [error]
     */
    markFinished(key: string, status: 'completed' | 'failed', summary?: string, error?: string): void;
    /**
     * Says in the header whether the team waits for room to run.
     * @param {{ isWaiting: boolean, waitedMs?: number, queuePosition?: number, queuedAhead?: number }} status
     */
    updateQueueStatus(status: {
        isWaiting: boolean;
        waitedMs?: number;
        queuePosition?: number;
        queuedAhead?: number;
    }): void;
    close(): void;
    /** @returns {Promise<void>} resolved by `close`, or by the key that closes the view */
    wait(): Promise<void>;
    /** @returns {{ title: string, round: number | null, members: MemberSnapshot[], judge: { verdict: string, confidence: number | null, reason: string } | null }} */
    snapshot(): {
        title: string;
        round: number | null;
        members: MemberSnapshot[];
        judge: {
            verdict: string;
            confidence: number | null;
            reason: string;
        } | null;
    };
    /**
     * @param {number} width
     * @param {number} [height] With none, every member shows.
     * @returns {string[]} lines no wider than `width`, also by pi-tui's `visibleWidth`
     */
    render(width: number, height?: number): string[];
    /** @param {string | Uint8Array} data raw key bytes, in the legacy encoding or the Kitty protocol */
    handleInput(data: string | Uint8Array): void;
    /** Part of pi-tui's component interface. No frame is cached, so there is nothing to drop. */
    invalidate(): void;
    /**
     * @param {() => void} callback called after each change, and once a second while a member runs
     * @returns {() => void} a function that stops those calls
     */
    onChange(callback: () => void): () => void;
}
