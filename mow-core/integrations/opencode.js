import { sender } from './send.js';

/**
 * The parts of OpenCode's events that this reads.
 * @typedef {{ id: string, parentID?: string, agent?: string, role?: string, title?: string, finish?: string, cost?: number, tokens?: Tokens }} Info
 * @typedef {{ input: number, output: number, reasoning: number, cache: { read: number, write: number } }} Tokens
 * @typedef {{ type: string, messageID?: string, callID?: string, synthetic?: boolean, ignored?: boolean, auto?: boolean, text?: string, state?: { status: string, input?: object, metadata?: { exit?: number } } }} Part
 * @typedef {{ type: string, properties?: { sessionID?: string, info?: Info, part?: Part, status?: { type: string }, metadata?: object, tool?: { callID: string } } }} BusEvent
 */

const FORWARDED = /^(session\.(created|deleted|status|idle|error)|permission\.\w+|question\.\w+)$/;

/** @param {{ directory: string, serverUrl?: URL }} context */
export const Mow = async (context) => {
  const { directory } = context;
  const { send, flush } = sender();
  /** @type {Map<string, { info?: Info, promptId?: string, text?: string, isCompaction?: boolean, isAnswered?: boolean, reply?: string, status?: string, window?: number, usage?: string, tokens?: number, costs?: Record<string, number> }>} what earlier events said of each session */
  const sessions = new Map();
  /** @type {Map<string, object>} the input of each call that runs, by its id */
  const inputs = new Map();
  /** @type {(id: string) => string} */
  const top = (id) => {
    const parent = sessions.get(id)?.info?.parentID;
    return parent ? top(parent) : id;
  };
  // A reload ends the plugin as a quit does, and then starts it again in the same process.
  const reloads = /** @type {Record<symbol, Map<string, string | undefined>>} */ (/** @type {unknown} */ (globalThis))[Symbol.for('mow')] ??= new Map();
  /** The session that was prompted last. */
  let prompted = reloads.get(directory);
  if (prompted) send({ type: 'session.created', source: 'resume', session_id: prompted, cwd: directory });
  return {
    /** @param {{ sessionID: string, agent?: string, model?: { limit?: { context?: number } } }} request */
    async 'chat.params'({ sessionID: id, agent, model }) {
      // A session's title is made by another model.
      if (agent !== 'title') sessions.set(id, Object.assign(sessions.get(id) ?? {}, { window: model?.limit?.context }));
    },
    /** @type {(call: { callID: string, tool: string, sessionID: string }, given: { args: object }) => Promise<void>} */
    async 'tool.execute.before'({ callID, tool, sessionID: id }, { args }) {
      inputs.set(callID, args);
      // Kilo CLI's suggestion ends the turn before any event has told of the model's answer.
      if (tool === 'suggest') sessions.set(id, Object.assign(sessions.get(id) ?? {}, { isAnswered: true }));
    },
    /** @param {{ event: BusEvent }} message */
    async event({ event: { type, properties = {} } }) {
      const { sessionID: id, info, part } = properties;
      if (!id) return;
      // An interrupt also stops the subagents of an earlier run, whose session is not known here.
      if (!sessions.has(id) && (type === 'session.idle' || properties.status?.type === 'idle')) return;
      const session = sessions.get(id) ?? {};
      sessions.set(id, session);
      /** @type {(payload: object) => void} */
      const forward = (payload) => send({ ...payload, cwd: directory, session_id: top(id), ...(top(id) !== id && { agent_id: id, agent_type: session.info?.agent }) });
      const isRetitled = type === 'session.updated' && info?.title !== session.info?.title;
      if (type.startsWith('session.') && info) session.info = info;
      if (isRetitled) forward({ type, properties: { info: { title: info?.title } } });
      if (info?.role === 'assistant' && info.tokens?.output) {
        const { input, output, reasoning, cache } = info.tokens;
        session.tokens = input + output + reasoning + cache.read + cache.write;
        session.costs = { ...session.costs, [info.id]: info.cost ?? 0 };
      }
      if (session.costs && top(id) === id) {
        // The session's own sum comes later, and has what its subagents cost and what it cost before it was resumed.
        const cost = Math.max(session.info?.cost ?? 0, Object.values(session.costs).reduce((sum, own) => sum + own));
        const usage = { tokens: session.tokens, window: session.window, cost };
        if (session.usage !== JSON.stringify(usage)) forward({ type: 'usage', usage });
        session.usage = JSON.stringify(usage);
      }
      if (info?.role === 'user') prompted = top(id);
      if (info?.role === 'user' && info.id > (session.promptId ?? '')) Object.assign(session, { promptId: info.id, text: undefined, isCompaction: false, isAnswered: false });
      if (info?.role === 'assistant' && info.finish) session.isAnswered = true;
      if (part?.type === 'compaction') session.isCompaction = !part.auto;
      if (part?.type === 'text' && part.messageID !== session.promptId) {
        session.text = session.reply = part.text;
      } else if (part?.type === 'text' && !part.synthetic && !part.ignored) {
        session.reply = undefined;
        return forward({ type: 'prompted', prompt: part.text, server_url: context.serverUrl?.origin });
      }
      if (part?.callID && /^(completed|error)$/.test(part.state?.status ?? '')) inputs.delete(part.callID);
      // The request for an MCP server's tool lacks the input, and comes before the event that has it.
      if (type === 'permission.asked' && properties.tool && Object.keys(properties.metadata ?? {}).length === 0) {
        return forward({ type, properties: { ...properties, metadata: inputs.get(properties.tool.callID) } });
      }
      // A tool's part comes again with each line of its output.
      const status = part?.state && JSON.stringify([part.state.status, part.state.input]);
      if (status ? status === session.status : !FORWARDED.test(type)) return;
      session.status = status ?? session.status;
      // A `!` command is a message that no model answers, so the reply before it still stands.
      const isUnanswered = session.isAnswered !== true && !session.text;
      forward({
        type,
        properties: part?.state ? { part: { ...part, state: { status: part.state.status, input: part.state.input, exit: part.state.metadata?.exit } } } : properties,
        ...(type === 'session.idle' && { last_text: isUnanswered ? session.reply : session.text, is_compaction: session.isCompaction, is_unanswered: isUnanswered }),
      });
      if (type === 'session.deleted') sessions.delete(id);
      if (type === 'session.deleted' && id === prompted) prompted = undefined;
    },
    async dispose() {
      reloads.set(directory, prompted);
      for (const id of new Set([...sessions.keys(), ...(prompted ? [prompted] : [])])) if (top(id) === id) send({ type: 'disposed', session_id: id });
      await flush();
    },
  };
};

// Only for later versions:
// Version 2 shows an error for a file with no such export, and runs `plugins/mow/` instead. An early version 1 exits if it finds one.
export default { id: 'mow-version-1', server: Mow, setup() {} };
