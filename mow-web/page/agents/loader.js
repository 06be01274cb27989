// Fetches what an open agent shows.

import { ask } from './key.js';

/** @typedef {import('./api.js').Agent} Agent */

/** Another machine has eight seconds to answer. */
const PATIENCE_MS = 12_000;
const RETRY_MS = 3000;
/** A busy agent is asked about no more often than this. */
const LOAD_GAP_MS = 250;

/** @type {(path: string, agent: Agent) => Promise<any>} It throws with the server's own words. */
export async function load(path, agent) {
  const response = await ask(`/api/agents/${path}agent=${encodeURIComponent(agent.id)}`, AbortSignal.timeout(PATIENCE_MS)).catch(() => null);
  if (!response?.ok) throw new Error((await response?.text())?.trim() || "mow's server does not answer");
  return response.json();
}

/** Runs `work` when asked, one run at a time. What is asked for during a run leads to one more, and so does a failure. */
export class Loader {
  isRunning = false;
  isWanted = false;

  /** @param {() => Promise<boolean>} work It says whether it has succeeded. */
  constructor(work) {
    this.work = work;
  }

  async start() {
    this.isWanted = true;
    if (this.isRunning) return;
    this.isRunning = true;
    while (this.isWanted) {
      this.isWanted = false;
      const hasWorked = await this.work();
      this.isWanted ||= !hasWorked;
      await new Promise((done) => setTimeout(done, hasWorked ? LOAD_GAP_MS : RETRY_MS));
    }
    this.isRunning = false;
  }
}
