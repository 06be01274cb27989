'use strict';
// A route of the program's own, for the library's dispatcher.

const { native } = require('./binding.js');
const { refuse, text, texts, number, object, unwrap, homeOf } = require('./convert.js');

/** @typedef {import('./agents.js').Alert} Alert */

/**
 * @typedef {object} AlertRoute
 * @property {string} name Programs that use the same name send each alert once between them, across restarts too.
 * @property {(alert: Alert) => unknown} deliver Tells the person. It may return a promise. If that gives `'retry'`, or if it
 *   throws, the alert is tried again while its cause is open. `'give-up'` drops the alert, and anything else means that it has arrived.
 * @property {(id: string) => unknown} [withdraw] Takes back the alert with this id, since its cause has ended.
 * @property {('waiting' | 'question' | 'failed' | 'idle' | 'stalled')[]} [on] By default what waits, fails, loops or finishes a turn.
 * @property {number} [afterMs] Gives the route only what is still open after this long.
 */

/**
 * Runs one call of the route, and says how it has ended.
 * @param {() => unknown} call
 * @returns {Promise<['delivered' | 'retry' | 'give-up', string]>}
 */
async function outcomeOf(call) {
  try {
    const answer = await call();
    if (answer === 'retry') return [answer, 'it asks for another try'];
    return answer === 'give-up' ? [answer, 'it has given an alert up'] : ['delivered', ''];
  } catch (error) {
    return ['retry', error instanceof Error ? error.message : String(error)];
  }
}

/**
 * Delivers each alert once by `route`, one at a time, until `signal` aborts. A new route starts from now,
 * and one that has run before is first given what it has missed.
 * @param {AlertRoute} route
 * @param {import('./api.js').WarningOptions & import('./agents.js').HomeOptions & { signal?: AbortSignal }} [options] `onWarning` gets the route's failures too.
 * @returns {Promise<void>} It settles when the delivery has ended, and the call that was under way has too.
 */
async function deliverAlerts(route, options = {}) {
  const { name, on, afterMs = 0 } = object(route, 'route');
  const { signal } = object(options, 'options');
  if (typeof route.deliver !== 'function') refuse('route.deliver', 'a function');
  if (signal?.aborted) return;

  let underWay = Promise.resolve();
  /** @type {(error: unknown) => void} */
  let fail = () => {};
  /** @param {{ deliver?: Alert, withdraw?: string, warn?: string }} call */
  async function take({ deliver: alert, withdraw: id, warn }) {
    if (warn !== undefined) unwrap({ text: '', warnings: [warn] }, options);
    if (id !== undefined) delivery.answer(...(await outcomeOf(() => route.withdraw?.(id))));
    if (alert === undefined) return;
    const [outcome, cause] = await outcomeOf(() => route.deliver(alert));
    if (outcome === 'delivered' && route.withdraw) delivery.answer('withdrawable', alert.id);
    else delivery.answer(outcome, cause);
  }
  const delivery = new native.AlertDelivery(homeOf(options), text(name, 'name'), on && texts(on, 'on'), number(afterMs, 'afterMs'), (call) => {
    // What comes after the abort is not answered, so the next run sends it.
    if (!signal?.aborted) underWay = Promise.all([underWay, take(JSON.parse(call))]).then(() => {}, fail);
  });
  try {
    await new Promise((resolve, reject) => {
      fail = reject;
      signal?.addEventListener('abort', resolve, { once: true });
    });
    await underWay;
  } finally {
    delivery.stop();
  }
}

exports.deliverAlerts = deliverAlerts;
