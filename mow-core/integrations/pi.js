import { sender } from './send.js';

/**
 * The parts of pi's extension API that this uses.
 * @typedef {{ type: string, prompt?: string, messages?: object[], result?: unknown, toolCallId?: string, args?: object }} PiEvent
 * @typedef {{ getSessionId(): string, getSessionName?(): string | undefined }} Sessions
 * @typedef {{ cwd: string, mode?: string, hasUI?: boolean, sessionManager: Sessions, isIdle(): boolean, getContextUsage(): { percent: number | null } | undefined }} Context
 */

const HAS_TERMINAL = Symbol.for('mow.terminal');

const FORWARDED = [
  'session_start', 'session_info_changed', 'session_shutdown', 'agent_start', 'agent_end', 'agent_settled',
  'tool_execution_start', 'tool_execution_end', 'ui_prompt_start', 'ui_prompt_end',
  'tool_approval_requested', 'tool_approval_resolved',
  'session_before_compact', 'session_compact', 'session_compact_failed',
];

/** @param {{ on(name: string, handler: (event: PiEvent, context: Context) => Promise<void>): void }} pi */
export default function mow(pi) {
  const { send, flush } = sender();
  /** @type {object | undefined} the last message of the last run */
  let message;
  /** @type {string | undefined} the prompt that the next run is for */
  let prompt;
  /** @type {Map<string | undefined, object | undefined>} the arguments of the calls that run, which pi gives only at their start */
  const running = new Map();
  pi.on('before_agent_start', async (event) => void (prompt = event.prompt));
  for (const name of FORWARDED) {
    pi.on(name, async (event, context) => {
      // oh-my-pi loads this again for each subagent, whose work the session's own call stands for.
      const marks = /** @type {Record<symbol, boolean | undefined>} */ (/** @type {unknown} */ (globalThis));
      marks[HAS_TERMINAL] ||= context.hasUI;
      if (marks[HAS_TERMINAL] && context.hasUI === false) return;
      if (event.messages || name === 'agent_start') message = event.messages?.at(-1);
      if (name === 'tool_execution_start') running.set(event.toolCallId, event.args);
      send({
        // An event about compacting holds the whole conversation.
        ...(name.includes('compact') ? { type: name } : event),
        messages: undefined,
        result: undefined,
        args: running.get(event.toolCallId),
        message,
        prompt,
        cwd: context.cwd,
        session_id: context.sessionManager.getSessionId(),
        session_title: context.sessionManager.getSessionName?.(),
        idle: context.isIdle(),
        mode: context.mode,
        context_percent: context.getContextUsage()?.percent,
      });
      if (name === 'tool_execution_end') running.delete(event.toolCallId);
      if (name === 'agent_start') prompt = undefined;
      if (name === 'session_shutdown') await flush();
    });
  }
}
