// What differs between the hosts for a test that is the same for all.

/** @type {(input: string) => Call} */
export const exec = (input) => ({ name: 'exec', namespace: 'functions', input });

/**
 * @typedef {import('./model.mjs').Call} Call
 * @typedef {object} Way
 * @property {RegExp} asks
 * @property {(command: string) => Call} shell
 * @property {Call} [edit]
 * @property {Call} [question]
 * @property {(prompt: string) => Call} [subagent]
 * @property {import('./model.mjs').Step} [subagentEnd]
 * @property {string} [no]
 * @property {{ yes?: boolean, no?: boolean, failure?: boolean }} late
 * @property {string} quit
 */

/**
 * How each host's model calls for things, and how the host asks the person. `late` says that only a witness shows it.
 * @type {Record<string, Way>}
 */
export const WAYS = {
  codex: {
    asks: /Would you like/,
    shell: (cmd) => exec(`await tools.exec_command(${JSON.stringify({ cmd, sandbox_permissions: 'require_escalated', justification: 'May I?' })})`),
    edit: exec('await tools.apply_patch("*** Begin Patch\\n*** Add File: notes.md\\n+hello\\n*** End Patch")'),
    subagent: (message) => ({ name: 'spawn_agent', namespace: 'collaboration', input: { task_name: 'look', message } }),
    no: '3',
    late: { yes: true, failure: true },
    quit: '/quit',
  },
  gemini: {
    asks: /Allow once/,
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    edit: { name: 'write_file', input: { file_path: 'notes.md', content: 'hello' } },
    question: { name: 'ask_user', input: { questions: [{ question: 'Which colour?', header: 'Colour', type: 'yesno' }] } },
    subagent: (prompt) => ({ name: 'invoke_agent', input: { agent_name: 'generalist', prompt } }),
    subagentEnd: { calls: [{ name: 'complete_task', input: { result: { response: 'Looked.' } } }] },
    no: '3',
    late: { yes: true, no: true, failure: true },
    quit: '/quit',
  },
  opencode: {
    asks: /Allow once/,
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
    edit: { name: 'write', input: { filePath: 'notes.md', content: 'hello' } },
    question: { name: 'question', input: { questions: [{ question: 'Which colour?', header: 'Colour', options: [{ label: 'Red', description: 'Red' }] }] } },
    subagent: (prompt) => ({ name: 'task', input: { description: 'Look', subagent_type: 'general', prompt } }),
    late: {},
    quit: '/exit',
  },
  pi: { asks: /Allow it\?/, shell: (command) => ({ name: 'bash', input: { command } }), late: {}, quit: '/quit' },
};

/** pi asks no permissions itself, so another extension does. */
const GUARD = `export default (pi) => pi.on('tool_call', async (event, context) =>
  (await context.ui.confirm('Allow it?', event.input.command)) ? undefined : { block: true, reason: 'No' });`;

/**
 * Hooks a host and opens it, and gets past what it asks at its first start.
 * @param {import('./agent.mjs').Agent} agent
 * @param {string[]} flags
 */
export async function open(agent, ...flags) {
  if (agent.host === 'pi') agent.world.write('.pi/agent/extensions/guard.js', GUARD);
  await agent.hook().open(...flags);
  if (agent.host !== 'codex') return agent;
  await agent.shows(/Hooks need review/);
  await agent.answer(/› 1\./, 'Down');
  await agent.answer(/Hooks need review/, 'Enter');
  await agent.shows(/for shortcuts|Ask Codex/);
  return agent;
}
