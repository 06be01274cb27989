// What differs between the hosts for a test that is the same for all.

import { fileURLToPath } from 'node:url';

/** @type {(input: string) => Call} */
export const exec = (input) => ({ name: 'exec', namespace: 'functions', input });

/**
 * @typedef {import('./model.mjs').Call} Call
 * @typedef {object} Way
 * @property {RegExp} asks
 * @property {(command: string) => Call} shell
 * @property {(folder: string) => Call} [edit]
 * @property {string} [file] The file that `edit` writes, if that is not notes.md.
 * @property {Call} [question]
 * @property {(prompt: string) => Call} [subagent]
 * @property {import('./model.mjs').Step} [subagentEnd]
 * @property {boolean} [asksForSubagent] Starting one needs a Yes too.
 * @property {string} [no]
 * @property {{ percent: number, command?: string, shown?: RegExp }} [context] With 110,000 tokens, and how the client shows that.
 * @property {string} quit
 */

/**
 * How each host's model calls for things, and how the host asks the person.
 * @type {Record<string, Way>}
 */
export const WAYS = {
  codex: {
    asks: /Would you like/,
    shell: (cmd) => exec(`await tools.exec_command(${JSON.stringify({ cmd, sandbox_permissions: 'require_escalated', justification: 'May I?' })})`),
    edit: () => exec('await tools.apply_patch("*** Begin Patch\\n*** Add File: notes.md\\n+hello\\n*** End Patch")'),
    subagent: (message) => ({ name: 'spawn_agent', namespace: 'collaboration', input: { task_name: 'look', message } }),
    no: '3',
    context: { percent: 40, command: '/status', shown: /60% left/ },
    quit: '/quit',
  },
  gemini: {
    asks: /Allow once/,
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    edit: () => ({ name: 'write_file', input: { file_path: 'notes.md', content: 'hello' } }),
    question: { name: 'ask_user', input: { questions: [{ question: 'Which colour?', header: 'Colour', type: 'yesno' }] } },
    subagent: (prompt) => ({ name: 'invoke_agent', input: { agent_name: 'generalist', prompt } }),
    subagentEnd: { calls: [{ name: 'complete_task', input: { result: { response: 'Looked.' } } }] },
    no: '3',
    context: { percent: 10 },
    quit: '/quit',
  },
  opencode: {
    asks: /Allow once/,
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
    edit: () => ({ name: 'write', input: { filePath: 'notes.md', content: 'hello' } }),
    question: { name: 'question', input: { questions: [{ question: 'Which colour?', header: 'Colour', options: [{ label: 'Red', description: 'Red' }] }] } },
    subagent: (prompt) => ({ name: 'task', input: { description: 'Look', subagent_type: 'general', prompt } }),
    context: { percent: 55, shown: /\(55%\)/ },
    quit: '/exit',
  },
  copilot: {
    asks: /Do you want to/,
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
    edit: () => ({ name: 'create', input: { path: 'notes.md', file_text: 'hello' } }),
    question: { name: 'ask_user', input: { message: 'Which colour?', requestedSchema: { properties: { colour: { type: 'string', enum: ['Red', 'Blue'] } } } } },
    subagent: (prompt) => ({ name: 'task', input: { name: 'look', description: 'Look', agent_type: 'general-purpose', mode: 'sync', prompt } }),
    context: { percent: 65 },
    quit: '/exit',
  },
  qwen: {
    asks: /Yes, allow once/,
    shell: (command) => ({ name: 'run_shell_command', input: { command, description: 'Run it', is_background: false } }),
    edit: (folder) => ({ name: 'write_file', input: { file_path: `${folder}/notes.md`, content: 'hello' } }),
    question: { name: 'ask_user_question', input: { questions: [{ question: 'Which colour?', header: 'Colour', options: ['Red', 'Blue'].map((label) => ({ label, description: label })) }] } },
    subagent: (prompt) => ({ name: 'agent', input: { description: 'Look', subagent_type: 'general-purpose', run_in_background: false, prompt } }),
    asksForSubagent: true,
    context: { percent: 55 },
    no: '4',
    quit: '/quit',
  },
  grok: {
    asks: /No, reject/,
    shell: (command) => ({ name: 'run_terminal_command', input: { command, description: 'Run it' } }),
    edit: (folder) => ({ name: 'write', input: { file_path: `${folder}/notes.md`, content: 'hello' } }),
    question: { name: 'ask_user_question', input: { questions: [{ question: 'Which colour?', options: ['Red', 'Blue'].map((label) => ({ label, description: label })) }] } },
    subagent: (prompt) => ({ name: 'spawn_subagent', input: { description: 'Look', background: false, prompt } }),
    asksForSubagent: true,
    context: { percent: 55, shown: /110K \/ 200K/ },
    quit: '/exit',
  },
  kimi: {
    asks: /Approve once/,
    shell: (command) => ({ name: 'Bash', input: { command } }),
    // In a repository it asks only about its own settings, and it does not start again unless those are TOML.
    file: '.kimi-code/local.toml',
    edit: () => ({ name: 'Write', input: { path: '.kimi-code/local.toml', content: '# hello' } }),
    question: { name: 'AskUserQuestion', input: { questions: [{ question: 'Which colour?', header: 'Colour', options: [{ label: 'Red' }, { label: 'Blue' }] }] } },
    subagent: (prompt) => ({ name: 'Agent', input: { description: 'Look', prompt } }),
    no: '3',
    context: { percent: 56, shown: /context: 56%/ },
    quit: '/exit',
  },
  pi: { asks: /Allow it\?/, shell: (command) => ({ name: 'bash', input: { command } }), edit: () => ({ name: 'write', input: { path: 'notes.md', content: 'hello' } }), quit: '/quit' },
};

WAYS.kilo = WAYS.opencode;

/** @type {Record<string, Way>} Claude Code has tests of its own, and joins the others for those that are the same for all. */
export const ALL_WAYS = {
  claude: {
    asks: /Do you want/,
    shell: (command) => ({ name: 'Bash', input: { command } }),
    edit: (folder) => ({ name: 'Write', input: { file_path: `${folder}/notes.md`, content: 'hello' } }),
    question: { name: 'AskUserQuestion', input: { questions: [{ question: 'Which colour?', header: 'Colour', multiSelect: false, options: ['Red', 'Blue'].map((label) => ({ label, description: label })) }] } },
    subagent: (prompt) => ({ name: 'Agent', input: { description: 'Look', subagent_type: 'general-purpose', prompt } }),
    quit: '/exit',
  },
  ...WAYS,
};

/** @type {Record<string, Way>} These have the short pass, the test with no hooks, and a day in `added-hosts.test.mjs`. */
export const ADDED_WAYS = {
  opencode2: { ...WAYS.opencode, shell: (command) => ({ name: 'shell', input: { command } }), subagent: (prompt) => ({ name: 'subagent', input: { agent: 'general', description: 'Look', prompt } }) },
  omp: {
    asks: /Allow tool/,
    shell: (command) => ({ name: 'bash', input: { command, i: 'Run it' } }),
    question: { name: 'ask', input: { i: 'Ask', questions: [{ id: 'colour', question: 'Which colour?', options: [{ label: 'Red' }, { label: 'Blue' }] }] } },
    quit: '/exit',
  },
  cline: {
    asks: /\[y\] Approve/,
    shell: (command) => ({ name: 'run_commands', input: { commands: [command] } }),
    question: { name: 'ask_question', input: { question: 'Which colour?', options: ['Red', 'Blue'] } },
    quit: '/quit',
  },
};

export const EVERY_WAY = { ...ALL_WAYS, ...ADDED_WAYS };

/** The settings that give Codex a server whose tool `mcp__paint__pick` opens a form. */
export const MCP_SERVER_FOR_CODEX = `[mcp_servers.paint]\ncommand = "${process.execPath}"\nargs = ["${fileURLToPath(new URL('mcp-server.mjs', import.meta.url))}"]\n`;

/** pi asks no permissions itself, so another extension does. */
const GUARD = `export default (pi) => pi.on('tool_call', async (event, context) =>
  (await context.ui.confirm('Allow it?', event.input.command)) ? undefined : { block: true, reason: 'No' });`;

/** @param {import('./agent.mjs').Agent} agent */
export function addGuard(agent) {
  if (agent.host === 'pi') agent.world.write('.pi/agent/extensions/guard.js', GUARD);
}

/**
 * Hooks a host and opens it, and gets past what it asks at its first start.
 * @param {import('./agent.mjs').Agent} agent
 * @param {string[]} flags
 */
export async function open(agent, ...flags) {
  addGuard(agent);
  await agent.hook().open(...flags);
  if (agent.host !== 'codex') return agent;
  await agent.shows(/Hooks need review/);
  await agent.answer(/› 1\./, 'Down');
  await agent.answer(/Hooks need review/, 'Enter');
  await agent.shows(/for shortcuts|Ask Codex/);
  return agent;
}
