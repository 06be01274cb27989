'use strict';
// The agents on the machine.

const { native } = require('./binding.js');
const { text, optionalText, number, optionalNumber, textOrNumber, object, json, unwrap, homeOf } = require('./convert.js');

/** @typedef {import('./list.js').Agent} Agent */
/** @typedef {import('./list.js').AgentState} AgentState */
/** @typedef {import('./list.js').Fleet} Fleet */
/** @typedef {import('./api.js').WarningOptions} WarningOptions */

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
function listAgents(options = {}) {
  return JSON.parse(unwrap(native.listAgents(homeOf(options)), options));
}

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
async function* watchAgents(options = {}) {
  const { signal } = object(options, 'options');
  /** @type {{ fleet: Fleet, alerts: Alert[] }[]} It holds one update at most. */
  const pending = [];
  /** @type {string[]} */
  let standing = [];
  /** @type {string[]} */
  const unshown = [];
  let wake = () => {};
  const watch = new native.AgentWatch(homeOf(options), ({ text: reply, warnings }) => {
    const { fleet, alerts } = JSON.parse(reply);
    pending.push({ fleet, alerts: [...(pending.pop()?.alerts ?? []), ...alerts] });
    unshown.push(...warnings.filter((warning) => !standing.includes(warning)));
    standing = warnings;
    wake();
  });
  const stop = () => {
    watch.stop();
    wake();
  };
  try {
    signal?.addEventListener('abort', stop);
    while (!signal?.aborted) {
      unwrap({ text: '', warnings: unshown.splice(0) }, options);
      const update = pending.pop();
      if (update) yield update;
      else await new Promise((resolve) => (wake = () => resolve(undefined)));
    }
  } finally {
    watch.stop();
    signal?.removeEventListener('abort', stop);
  }
}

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
function reportAgent(report, options = {}) {
  const { id, request, pid, state, prompt, reply } = object(report, 'report');
  const words = /** @type {const} */ (['host', 'name', 'detail', 'state', 'prompt', 'kind', 'answer', 'reply']);
  const statement = {
    id: textOrNumber(id, 'id'),
    request: request === undefined ? undefined : textOrNumber(request, 'request'),
    pid: optionalNumber(pid, 'pid'),
    ...Object.fromEntries(words.map((key) => [key, optionalText(report[key], key)])),
  };
  if ((request ?? prompt ?? reply) === undefined) text(state, 'state');
  native.reportAgent(homeOf(options), json(statement, 'report'), statement.pid, process.cwd());
}

/**
 * Takes in one payload of a host's hooks, as from an agent that this program runs through the host's SDK.
 * @param {string} host One of those that `mow hook --host` takes.
 * @param {object} payload
 * @param {HomeOptions} [options]
 */
function reportPayload(host, payload, options = {}) {
  native.reportPayload(homeOf(options), text(host, 'host'), json(payload, 'payload'));
}

/**
 * Clears an agent's requests and its failure, and marks its finished turn as seen.
 * @param {string} id Its name or its id, or the start of either.
 * @param {HomeOptions} [options]
 */
function dismissAgent(id, options = {}) {
  native.dismissAgent(homeOf(options), text(id, 'id'));
}

/**
 * Mutes an agent, so that it raises no alert, is not counted and is not jumped to.
 * @param {string} id Its name or its id, or the start of either.
 * @param {HomeOptions & { forMs?: number }} [options] By default it stays muted until `unmuteAgent`.
 */
function muteAgent(id, options = {}) {
  native.muteAgent(homeOf(options), text(id, 'id'), optionalNumber(object(options, 'options').forMs, 'forMs'));
}

/**
 * Lets a muted agent alert again.
 * @param {string} id
 * @param {HomeOptions} [options]
 */
function unmuteAgent(id, options = {}) {
  native.unmuteAgent(homeOf(options), text(id, 'id'));
}

/**
 * Brings an agent's terminal to the front. It throws `ERR_MOW_PANE` if that is gone.
 * @param {string} id Its name or its id, or the start of either.
 * @param {HomeOptions} [options]
 * @returns {{ arrived: boolean, hint: string | null }} Where mow cannot go itself, `hint` tells the person the way.
 */
function jumpToAgent(id, options = {}) {
  const hint = native.jumpToAgent(homeOf(options), text(id, 'id')) ?? null;
  return { arrived: hint === null, hint };
}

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
function readLog(options = {}) {
  const { sinceMs = 86_400_000, agent } = object(options, 'options');
  return JSON.parse(unwrap(native.readLog(homeOf(options), number(sinceMs, 'sinceMs'), optionalText(agent, 'agent')), options));
}

/**
 * How long the agents waited, and for what.
 * @param {WarningOptions & HomeOptions & { days?: number }} [options] 7 days by default
 * @returns {Waits}
 */
function readWaits(options = {}) {
  return JSON.parse(unwrap(native.readWaits(homeOf(options), number(object(options, 'options').days ?? 7, 'days')), options));
}

/**
 * Why an agent's row is as it is, as `mow agents explain --json` prints it. The words are for a person, and may change.
 * @param {string} id Its name or its id, or the start of either.
 * @param {HomeOptions} [options]
 * @returns {{ id: string, state: string, rule: string, evidence: string[], signals: { at: string, signal: string }[] }}
 */
function explainAgent(id, options = {}) {
  return JSON.parse(native.explainAgent(homeOf(options), text(id, 'id')));
}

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
function listEndedAgents(options = {}) {
  return JSON.parse(unwrap(native.listEndedAgents(homeOf(options)), options));
}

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
function showAgent(id, options = {}) {
  return JSON.parse(native.showAgent(homeOf(options), text(id, 'id')));
}

/**
 * Names an agent.
 * @param {string} id Its name or its id, or the start of either.
 * @param {string} name An empty one takes the name back.
 * @param {HomeOptions} [options]
 */
function renameAgent(id, name, options = {}) {
  native.renameAgent(homeOf(options), text(id, 'id'), text(name, 'name'));
}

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
