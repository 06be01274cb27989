// A scripted model server that speaks Anthropic's Messages, OpenAI's Responses and Chat Completions, and Gemini's generateContent.

import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';

/**
 * @typedef {{ name: string, input: object | string, namespace?: string }} Call A tool call. Text is a freeform input.
 * @typedef {{ text?: string, calls?: Call[], status?: number, once?: boolean, tokens?: number, after?: Promise<unknown> }} Step One reply of the model.
 * @typedef {(name: string | undefined, data: object) => void} Emit Sends one server-sent event.
 * @typedef {{ said(body: any): string[], reply(emit: Emit, step: Step, id: () => string): void }} Dialect
 */

/** @type {(content: any) => string[]} */
const texts = (content) => (typeof content === 'string' ? [content] : (content ?? []).map((/** @type {any} */ part) => part.text ?? ''));

/** @type {(messages: any[]) => string[]} */
const byUser = (messages) => messages.filter(({ role }) => role === 'user').flatMap(({ content, parts }) => texts(content ?? parts));

/** @type {Dialect} */
const anthropic = {
  said: (body) => byUser(body.messages),
  reply(emit, { text, calls, tokens = 20_000 }, id) {
    /** @type {(type: string, data?: object) => void} */
    const send = (type, data) => emit(type, { type, ...data });
    const usage = { input_tokens: tokens, output_tokens: 50 };
    send('message_start', { message: { id: `msg_${id()}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage } });
    const blocks = calls?.map(({ name, input }) => [
      { type: 'tool_use', id: `toolu_${id()}`, name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(input) },
    ]) ?? [[{ type: 'text', text: '' }, { type: 'text_delta', text }]];
    blocks.forEach(([block, delta], index) => {
      send('content_block_start', { index, content_block: block });
      send('content_block_delta', { index, delta });
      send('content_block_stop', { index });
    });
    send('message_delta', { delta: { stop_reason: calls ? 'tool_use' : 'end_turn' }, usage });
    send('message_stop');
  },
};

/** @type {Dialect} */
const openai = {
  said: (body) => body.input.flatMap((/** @type {any} */ item) => (item.role === 'user' || item.type === 'agent_message' ? [JSON.stringify(item.content)] : [])),
  reply(emit, { text, calls, tokens = 2000 }, id) {
    /** @type {(type: string, data: object) => void} */
    const send = (type, data) => emit(type, { type, ...data });
    const response = { id: `resp_${id()}`, usage: { input_tokens: tokens, output_tokens: 50, total_tokens: tokens + 50 } };
    const items = calls?.map(({ input, ...named }) => ({
      ...named,
      call_id: `call_${id()}`,
      ...(typeof input === 'string' ? { type: 'custom_tool_call', input } : { type: 'function_call', arguments: JSON.stringify(input) }),
    })) ?? [{ type: 'message', role: 'assistant', id: `msg_${id()}`, content: [{ type: 'output_text', text }] }];
    send('response.created', { response });
    items.forEach((item) => send('response.output_item.done', { item }));
    send('response.completed', { response });
  },
};

/** @type {Dialect} */
const chat = {
  said: (body) => byUser(body.messages),
  reply(emit, { text, calls, tokens = 2000 }, id) {
    const chunk = { id: `chat_${id()}`, object: 'chat.completion.chunk', model: 'scripted' };
    const toolCalls = calls?.map(({ name, input }, index) => ({ index, id: `call_${id()}`, type: 'function', function: { name, arguments: JSON.stringify(input) } }));
    const usage = { prompt_tokens: tokens, completion_tokens: 50, total_tokens: tokens + 50 };
    emit(undefined, { ...chunk, choices: [{ index: 0, delta: { role: 'assistant', content: text, tool_calls: toolCalls } }] });
    emit(undefined, { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: calls ? 'tool_calls' : 'stop' }], usage });
  },
};

/** @type {Dialect} */
const gemini = {
  said: (body) => byUser(body.contents),
  reply(emit, { text, calls, tokens = 2000 }) {
    const parts = [...(text ? [{ text }] : []), ...(calls ?? []).map(({ name, input }) => ({ functionCall: { name, args: input } }))];
    const usageMetadata = { promptTokenCount: tokens, candidatesTokenCount: 50, totalTokenCount: tokens + 50 };
    emit(undefined, { candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP', index: 0 }], usageMetadata });
  },
};

/** @type {Record<string, Dialect>} */
const DIALECTS = { '/messages': anthropic, '/responses': openai, '/chat/completions': chat, ':streamGenerateContent': gemini };

/** The reply to a request for which nothing is scripted. */
export const SPARE_REPLY = 'Nothing more to do.';

/** Starts the server on a free port of the loopback. */
export async function startModel() {
  /** @type {Step[][]} */
  const tasks = [];
  /** @type {Record<string, string>} Every reply has these, as a subscription's have its usage. */
  const headers = {};
  let ids = 0;
  const server = http.createServer(async (request, response) => {
    const route = request.url?.split('?')[0] ?? '';
    const dialect = Object.entries(DIALECTS).find(([ending]) => route.endsWith(ending))?.[1];
    if (!dialect || request.method !== 'POST') return void response.writeHead(404).end('{}');
    const body = /** @type {any} */ (await json(request));
    server.emit('asked', body);
    // A request that offers no tools for work, or asks for a schema, is the host's own, such as for a title.
    const isTurn = body.input ? !body.text?.format : body.tools?.length > 0 && body.tools[0].name !== 'session_title';
    const task = [...dialect.said(body).join('\n').matchAll(/do task-(\d+)/g)].at(-1);
    const steps = (task && isTurn && tasks[Number(task[1])]) || [];
    // A failure stays, since the host tries again, unless it is to come only once.
    const step = (steps[0]?.status && !steps[0].once ? steps[0] : steps.shift()) ?? { text: SPARE_REPLY };
    await step.after;
    server.emit('replied', step, isTurn && !response.destroyed);
    if (step.status) {
      const error = { type: 'api_error', code: step.status, message: 'Scripted failure' };
      return void response.writeHead(step.status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify({ type: 'error', error }));
    }
    response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
    dialect.reply((name, data) => response.write(`${name ? `event: ${name}\n` : ''}data: ${JSON.stringify(data)}\n\n`), step, () => String(++ids));
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    server,
    headers,
    url: `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`,
    /**
     * The prompt that makes the model give these replies, in order.
     * @param {Step[]} steps
     */
    task: (...steps) => `Please do task-${tasks.push(steps) - 1}.`,
    /** Drops the replies that have not been asked for. */
    forget: () => tasks.forEach((steps) => steps.splice(0)),
    stop: () => server.close().closeAllConnections(),
  };
}

/** A reply that the model gives only once it is let go. */
export function later() {
  let release = () => {};
  const after = new Promise((resolve) => (release = () => resolve(undefined)));
  return { after, release };
}
