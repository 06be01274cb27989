// How each real host is pointed at the scripted model, and started with no account and no question.

import { createHash } from 'node:crypto';
import path from 'node:path';
import { MORE_HOSTS } from './world.mjs';

const KEY = 'sk-made-up-for-the-tests-0123456789abcdef';

/**
 * @typedef {object} Launch
 * @property {string[]} command
 * @property {Record<string, string>} env
 * @property {Record<string, object | string>} files Under HOME.
 * @property {string} [host] mow's name for it, if that is not its key here.
 * @property {string[][]} [before] Commands that prepare it.
 * @property {RegExp} [notice] What it shows at its start, until Esc.
 * @property {RegExp} [home] What it shows until its first prompt, for a host that drops an early Enter.
 * @property {RegExp} ready What the screen shows once it takes a prompt.
 */

/** @type {(name: string, url: string, env?: Record<string, string>) => Launch} Kilo CLI is a fork of OpenCode. */
const likeOpenCode = (name, url, env) => ({
  command: [name],
  env: { [`${name.toUpperCase()}_DISABLE_MODELS_FETCH`]: '1', [`${name.toUpperCase()}_DISABLE_DEFAULT_PLUGINS`]: '1', npm_config_offline: 'true', ...env },
  files: {
    [`.config/${name}/${name}.json`]: {
      autoupdate: false,
      snapshot: false,
      model: 'scripted/model',
      permission: { bash: 'ask', edit: 'ask' },
      provider: { scripted: { npm: '@ai-sdk/anthropic', options: { baseURL: `${url}/v1`, apiKey: KEY }, models: { model: { limit: { context: 200_000, output: 8000 }, cost: { input: 3, output: 15 } } } } },
    },
  },
  ready: /Ask anything/,
});

/** @type {Record<string, (url: string, folder: string) => Launch>} */
export const HOSTS = {
  claude: (url, folder) => ({
    command: ['claude', '--permission-mode', 'manual'],
    env: {
      ANTHROPIC_API_KEY: KEY,
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_MAX_RETRIES: '1',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
    },
    files: {
      '.claude.json': {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [KEY.slice(-20)] },
        projects: { [folder]: { hasTrustDialogAccepted: true } },
      },
    },
    ready: /manual mode|for shortcuts/,
  }),
  codex: (url, folder) => ({
    command: ['codex'],
    env: { SCRIPTED_KEY: KEY },
    files: {
      '.codex/config.toml': `model = "gpt-6-sol"
model_provider = "scripted"
approval_policy = "on-request"
sandbox_mode = "read-only"
check_for_update_on_startup = false
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
request_max_retries = 0
stream_max_retries = 0
[projects."${folder}"]
trust_level = "trusted"
`,
    },
    ready: /for shortcuts|Ask Codex|Hooks need review/,
  }),
  gemini: (url) => ({
    command: ['gemini', '--model', 'gemini-2.5-pro'],
    env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url },
    files: {
      '.gemini/settings.json': {
        general: { enableAutoUpdate: false, maxAttempts: 1 },
        privacy: { usageStatisticsEnabled: false },
        security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
        tools: { useRipgrep: false },
      },
    },
    ready: /Type your message/,
  }),
  opencode: (url) => likeOpenCode('opencode', url),
  kilo: (url) => likeOpenCode('kilo', url, { KILO_TELEMETRY_LEVEL: 'off' }),
  copilot: (url, folder) => ({
    command: ['copilot'],
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_TYPE: 'anthropic',
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: 'claude-sonnet-4.5',
      COPILOT_AUTO_UPDATE: 'false',
    },
    files: { '.copilot/config.json': { trustedFolders: [folder] } },
    ready: /commands/,
  }),
  qwen: (url) => ({
    command: ['qwen', '--approval-mode', 'default'],
    env: { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: url, ANTHROPIC_MODEL: 'scripted' },
    files: {
      '.qwen/settings.json': {
        general: { enableAutoUpdate: false },
        memory: { enableManagedAutoMemory: false },
        privacy: { usageStatisticsEnabled: false },
        security: { auth: { selectedType: 'anthropic' } },
        ui: { enableFollowupSuggestions: false },
      },
    },
    ready: /Type your message/,
  }),
  pi: (url) => ({
    command: ['pi', '--provider', 'scripted', '--model', 'model'],
    env: { PI_OFFLINE: '1' },
    files: {
      '.pi/agent/models.json': { providers: { scripted: { baseUrl: url, api: 'anthropic-messages', apiKey: KEY, models: [{ id: 'model' }] } } },
      '.pi/agent/settings.json': { retry: { maxRetries: 1, baseDelayMs: 100 } },
    },
    ready: /\/128k/,
  }),
  grok: (url) => ({
    command: ['grok', '--trust'],
    env: { GROK_DISABLE_AUTOUPDATER: '1', GROK_TELEMETRY_ENABLED: '0', GROK_PROMPT_SUGGESTIONS: '0' },
    files: {
      '.grok/config.toml': `[models]
default = "scripted"
[model.scripted]
model = "scripted"
base_url = "${url}/v1"
api_key = "${KEY}"
api_backend = "messages"
context_window = 200000
[permission]
ask = ["Bash(touch *)"]
`,
    },
    ready: /scripted/,
  }),
  kimi: (url, folder) => ({
    command: ['kimi'],
    env: { KIMI_CODE_NO_AUTO_UPDATE: '1', KIMI_DISABLE_TELEMETRY: '1' },
    files: {
      '.kimi-code/config.toml': `default_model = "scripted"
default_permission_mode = "manual"
[providers.scripted]
type = "anthropic"
base_url = "${url}"
api_key = "${KEY}"
[models.scripted]
provider = "scripted"
model = "scripted"
max_context_size = 200000
`,
      [`.kimi-code/workspace-trust/wd_${path.basename(folder)}_${createHash('sha256').update(folder).digest('hex').slice(0, 12)}`]: { root: folder, trustedAt: 1 },
    },
    ready: /context: /,
  }),
  opencode2: (url) => ({ ...likeOpenCode('opencode', url), host: 'opencode', home: /█▀▀█/, before: [['ln', '-sf', path.join(MORE_HOSTS, 'opencode'), 'bin/opencode']] }),
  omp: (url) => ({
    command: ['omp', '--model', 'scripted/model'],
    env: {},
    files: {
      '.omp/agent/models.yml': { providers: { scripted: { baseUrl: url, api: 'anthropic-messages', apiKey: KEY, models: [{ id: 'model' }] } } },
      '.omp/agent/config.yml': { startup: { setupWizard: false, checkUpdate: false }, tools: { approvalMode: 'always-ask' }, retry: { enabled: false } },
    },
    ready: /128K/,
  }),
  cline: (url) => ({
    command: ['cline', '--auto-approve', 'false'],
    env: {},
    files: {},
    before: [['cline', 'auth', '--provider', 'openai-compatible', '--apikey', KEY, '--modelid', 'gpt-5', '--baseurl', `${url}/v1`]],
    notice: /any other key to close/,
    ready: /Auto-approve|Introducing/,
  }),
};
