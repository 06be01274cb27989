export { deliverAlerts };
export type Alert = import('./agents.js').Alert;
export type AlertRoute = {
    /**
     * Programs that use the same name send each alert once between them, across restarts too.
     */
    name: string;
    /**
     * Tells the person. It may return a promise. If that gives `'retry'`, or if it
     * throws, the alert is tried again while its cause is open. `'give-up'` drops the alert, and anything else means that it has arrived.
     */
    deliver: (alert: Alert) => unknown;
    /**
     * Takes back the alert with this id, since its cause has ended.
     */
    withdraw?: (id: string) => unknown;
    /**
     * By default what waits, fails, loops or finishes a turn.
     */
    on?: ('waiting' | 'question' | 'failed' | 'idle' | 'stalled')[];
    /**
     * Gives the route only what is still open after this long.
     */
    afterMs?: number;
};
/**
 * Delivers each alert once by `route`, one at a time, until `signal` aborts. A new route starts from now,
 * and one that has run before is first given what it has missed.
 * @param {AlertRoute} route
 * @param {import('./index.js').WarningOptions & import('./agents.js').HomeOptions & { signal?: AbortSignal }} [options] `onWarning` gets the route's failures too.
 * @returns {Promise<void>} It settles when the delivery has ended, and the call that was under way has too.
 */
declare function deliverAlerts(route: AlertRoute, options?: import('./index.js').WarningOptions & import('./agents.js').HomeOptions & {
    signal?: AbortSignal;
}): Promise<void>;
