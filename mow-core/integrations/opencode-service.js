import { sender } from './send.js';

/**
 * The parts of OpenCode 2's events that this reads. It sends them on in the shapes of version 1.
 * @typedef {{ input: number, output: number, reasoning: number, cache: { read: number, write: number } }} Tokens
 * @typedef {{ id: string, providerID: string, limit?: { context?: number } }} Model
 * @typedef {{ id: string, sessionID: string, metadata?: { tool?: { id: string } }, title?: string, fields?: { title?: string, description?: string, options?: object[] }[] }} Form
 * @typedef {{ sessionID?: string, model?: Model, parentID?: string, agent?: string, id?: string, name?: string, input?: object, text?: string, title?: string, cost?: number, tokens?: Tokens, form?: Form, action?: string, resources?: string[], source?: { id?: string }, requestID?: string, reply?: string, error?: { type?: string, message?: string }, metadata?: { exit?: number }, item?: { type: string, payload?: { text?: string } } }} Data
 * @typedef {{ id: string, type: string, location?: { directory: string }, data?: Data }} ServiceEvent
 * @typedef {{ parent?: string, agent?: string, folder?: string, text?: string, prompt?: string, model?: Model }} Session
 * @typedef {{ send: (payload: object) => void, heard: Set<string>, sessions: Map<string, Session>, calls: Map<string | undefined, { tool?: string, input?: object }>, models: Model[] }} Shared
 */

const MOST_HEARD = 2000;

/** The service sets this up once for each folder, and each copy hears every folder, so all copies share one memory. */
const shared = /** @type {Record<symbol, Shared>} */ (/** @type {unknown} */ (globalThis))[Symbol.for('mow.service')] ??= { send: sender().send, heard: new Set(), sessions: new Map(), calls: new Map(), models: [] };

/** @type {(id: string) => string} */
function top(id) {
  const parent = shared.sessions.get(id)?.parent;
  return parent ? top(parent) : id;
}

/** @type {(data: Data, status: string) => object} */
function toolPart({ id, metadata }, status) {
  const { tool, input } = shared.calls.get(id) ?? {};
  if (status !== 'running') shared.calls.delete(id);
  return { type: 'message.part.updated', properties: { part: { tool, callID: id, state: { status, input, exit: metadata?.exit } } } };
}

/** @type {(data: Data, session: Session) => object | void} */
function contextUse({ tokens }, { parent, model }) {
  if (parent || !tokens) return;
  const window = shared.models.find((known) => known.id === model?.id && known.providerID === model.providerID)?.limit?.context;
  return { type: 'usage', usage: { tokens: tokens.input + tokens.output + tokens.reasoning + tokens.cache.read + tokens.cache.write, window } };
}

/** @type {Record<string, (data: Data, session: Session) => object | void>} What each event is in version 1, if anything. */
const TRANSLATIONS = {
  'session.created': ({ parentID, agent }, session) => Object.assign(session, { parent: parentID, agent }) && { type: 'session.created' },
  'session.inbox.enqueued': ({ item }, session) => void (item?.type === 'user' && (session.prompt = item.payload?.text)),
  'session.execution.started': (_, session) => {
    const { prompt } = session;
    Object.assign(session, { prompt: undefined, text: undefined });
    return { type: 'prompted', prompt: session.parent ? undefined : prompt };
  },
  'session.step.started': ({ model }, session) => Object.assign(session, { model }) && { type: 'session.status', properties: { status: { type: 'busy' } } },
  'session.step.ended': contextUse,
  'session.text.ended': ({ text }, session) => void (session.text = text),
  'session.tool.input.started': ({ id, name }) => void shared.calls.set(id, { tool: name }),
  'session.tool.called': (data) => shared.calls.set(data.id, { ...shared.calls.get(data.id), input: data.input }) && toolPart(data, 'running'),
  'session.tool.success': (data) => toolPart(data, 'completed'),
  'session.tool.failed': (data) => toolPart(data, 'error'),
  'permission.asked': ({ id, action, resources, source }) => ({
    type: 'permission.asked',
    properties: { id, permission: action, patterns: resources, metadata: shared.calls.get(source?.id)?.input, tool: { callID: source?.id } },
  }),
  'permission.replied': ({ requestID, reply }) => ({ type: 'permission.replied', properties: { requestID, reply } }),
  'form.created': ({ form }) => {
    const questions = form?.fields?.map(({ title, description, options }) => ({ question: description ?? title ?? form.title, options }));
    return { type: 'question.asked', properties: { id: form?.id, questions, tool: { callID: form?.metadata?.tool?.id } } };
  },
  'form.replied': ({ id }) => ({ type: 'question.replied', properties: { requestID: id } }),
  'form.cancelled': ({ id }) => ({ type: 'question.rejected', properties: { requestID: id } }),
  'session.retry.scheduled': ({ error }) => ({ type: 'session.status', properties: { status: { type: 'retry', message: error?.message } } }),
  'session.execution.succeeded': (_, session) => ({ type: 'session.idle', last_text: session.text }),
  'session.execution.interrupted': () => ({ type: 'session.error', properties: { error: { name: 'MessageAbortedError' } } }),
  'session.execution.failed': ({ error }) => ({ type: 'session.error', properties: { error: { name: error?.type, data: { message: error?.message } } } }),
  'session.usage.updated': ({ cost }, session) => (session.parent ? undefined : { type: 'usage', usage: { cost } }),
  'session.renamed': ({ title }) => ({ type: 'session.updated', properties: { info: { title } } }),
  'session.deleted': () => ({ type: 'session.deleted' }),
};

/** @param {ServiceEvent} event */
function forward({ id: eventId, type, location, data = {} }) {
  const id = data.sessionID ?? data.form?.sessionID;
  if (!id || !Object.hasOwn(TRANSLATIONS, type) || shared.heard.has(eventId)) return;
  shared.heard.add(eventId);
  if (shared.heard.size > MOST_HEARD) shared.heard.delete(shared.heard.values().next().value ?? '');
  const session = shared.sessions.get(id) ?? {};
  shared.sessions.set(id, session);
  session.folder = location?.directory ?? session.folder;
  const payload = TRANSLATIONS[type](data, session);
  if (payload) shared.send({ ...payload, cwd: session.folder, session_id: top(id), ...(session.parent && { agent_id: id, agent_type: session.agent }) });
  if (type === 'session.deleted') shared.sessions.delete(id);
}

export default {
  id: 'mow',
  /** @param {{ event: { subscribe(options: { signal: AbortSignal }): AsyncIterable<ServiceEvent> }, model: { list(): Promise<{ data: Model[] }> } }} context */
  setup(context) {
    const ending = new AbortController();
    const listModels = async () => void (shared.models = (await context.model.list()).data);
    const listen = async () => {
      for await (const event of context.event.subscribe({ signal: ending.signal })) {
        if (event.type === 'session.execution.started') listModels().catch(() => {});
        forward(event);
      }
    };
    // The stream throws when it is ended, and no error of mow's may reach OpenCode.
    listen().catch(() => {});
    return () => ending.abort();
  },
};
