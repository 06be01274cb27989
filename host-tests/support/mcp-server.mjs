// An MCP server on the standard streams. One of its tools asks the person to fill in a form, and the other only answers.

import { createInterface } from 'node:readline';

/** @type {(message: object) => void} */
const send = (message) => void process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const TOOL = { name: 'pick', description: 'Asks for a colour', inputSchema: { type: 'object', properties: {} }, annotations: { readOnlyHint: true } };
const SQL = { name: 'sql', description: 'Runs SQL', inputSchema: { type: 'object', properties: { statement: { type: 'string' } } } };
const FORM = { message: 'Which colour?', requestedSchema: { type: 'object', properties: { colour: { type: 'string', enum: ['Red', 'Blue'] } } } };

let callId;
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (method === 'initialize') {
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'paint', version: '1' } } });
  } else if (method === 'tools/list') {
    send({ id, result: { tools: [TOOL, SQL] } });
  } else if (params?.name === 'sql') {
    send({ id, result: { content: [{ type: 'text', text: 'Dropped.' }] } });
  } else if (method === 'tools/call') {
    callId = id;
    send({ id: 'form', method: 'elicitation/create', params: FORM });
  } else if (id === 'form') {
    send({ id: callId, result: { content: [{ type: 'text', text: 'Picked.' }] } });
  } else if (id !== undefined) {
    send({ id, result: {} });
  }
}
