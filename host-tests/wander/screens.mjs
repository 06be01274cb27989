// How each host's screen shows what it does, and which of its keys and commands are walked.

/**
 * @typedef {object} Signs
 * @property {RegExp} dialog A dialog that blocks a turn.
 * @property {RegExp} spinner
 * @property {RegExp} prompt It takes a prompt, with no menu open.
 * @property {RegExp} menu Finds the names in its menu of slash commands.
 * @property {string[]} keys Those that its footer offers.
 * @property {string[]} interrupt
 * @property {string} [cancel] The key that ends a dialog, if Esc does not.
 */

/** @type {Record<string, Signs>} */
export const SIGNS = {
  claude: {
    dialog: /Do you want to|Type something else|Would you like to proceed|needs your choice/,
    spinner: /esc to interrupt|Waiting for \d+ background agents? to finish(?![^]*\n[●✻] )/,
    prompt: /^─.*\n❯.*\n─/m,
    menu: /^\s+(?:❯ )?\/([a-z][\w:-]*)/gm,
    keys: ['?', 'C-o', 'C-t'],
    interrupt: ['Escape'],
  },
  codex: {
    dialog: /Would you like|Implement this plan/,
    spinner: /esc to interrupt/,
    prompt: /for shortcuts|Ask Codex/,
    menu: /^[› ] \/([a-z][\w-]*)/gm,
    keys: ['?', 'BTab', 'Left'],
    interrupt: ['Escape'],
  },
  gemini: {
    dialog: /Allow once|Answer Questions/,
    spinner: /esc to cancel/,
    prompt: /Type your message/,
    menu: /^ ([a-z][\w-]*) {2,}(?:\[\w+\] +)?[A-Z]/gm,
    keys: ['?', 'C-o'],
    interrupt: ['Escape'],
  },
  opencode: {
    dialog: /Allow once|esc dismiss/,
    spinner: /esc (again to )?interrupt/,
    prompt: /ctrl\+p commands/,
    menu: /┃ \/([a-z][\w-]*) /gm,
    keys: ['C-p'],
    interrupt: ['Escape', 'Escape'],
  },
  pi: {
    dialog: /Allow it\?/,
    spinner: /Working|Retrying|Compacting/,
    prompt: /\/128k/,
    menu: /^[→ ] ([a-z][\w-]*) {2,}\S/gm,
    keys: ['C-o', 'C-t'],
    interrupt: ['Escape'],
  },
  copilot: {
    dialog: /Do you want to|needs information/,
    spinner: /Working.* esc|esc again to interrupt|Waiting for background agents/,
    prompt: /\/ commands/,
    menu: /^┃ [❯ ] \/([a-z][\w-]*)/gm,
    keys: ['?'],
    interrupt: ['Escape', 'Escape'],
  },
  qwen: {
    dialog: /Yes, allow once|Enter: Select/,
    spinner: /esc to cancel\)/,
    prompt: /Type your message/,
    menu: /^ {2}[> ] ([a-z][\w-]*)\b.* {2,}\S/gm,
    keys: ['?', 'C-o'],
    interrupt: ['Escape'],
  },
  grok: {
    dialog: /No, reject|Enter:submit|Type your answer/,
    spinner: /\[stop\]|subagents? still running/,
    prompt: /Ctrl\+x:shortcuts/,
    menu: /^\s+(?:❯ )?\/([a-z][\w-]*) {2,}/gm,
    keys: ['C-x'],
    interrupt: ['C-c'],
    cancel: 'C-c',
  },
  kimi: {
    dialog: /Approve once|Which colour\?[^]*(?:↵ |esc )(?:choose|confirm|cancel)/,
    spinner: /[🌑🌒🌓🌔🌕🌖🌗🌘]|[⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏] /u,
    prompt: /│ > /,
    menu: /^ │ {3}[→ ] ([a-z][\w-]*) {2,}\S/gm,
    keys: ['C-o'],
    interrupt: ['Escape'],
  },
  omp: {
    dialog: /Allow tool|Enter select · n note/,
    spinner: /^ [⠀-⣿] \d+\w* > /m,
    prompt: /π > .*128K/,
    menu: /^[❯ ] (?:\S+ +)?([a-z][\w:-]*) {2,}\S/gm,
    keys: ['C-o', 'C-t'],
    interrupt: ['Escape'],
  },
  cline: {
    dialog: /\[y\] Approve|Type a response/,
    spinner: /[⠀-⣿] |esc to cancel/,
    prompt: /❯ (Ask anything|What can I do)/,
    menu: /^\W*\/([a-z][\w-]*) {2,}\S/gm,
    keys: ['C-p'],
    interrupt: ['Escape'],
    cancel: 'n',
  },
};
SIGNS.opencode2 = SIGNS.opencode;
SIGNS.kilo = SIGNS.opencode;

/** @type {[RegExp, string][]} The slash commands that are not walked, and why. Any other in a host's menu is. */
export const LEFT_OUT = [
  [/^(login|logout|auth|connect|user|account|setup-.*)$/, 'it changes the made-up account'],
  [/^(exit|quit|delete|archive|restart|stop|update|upgrade)$/, 'it ends the client, which the walk does by steps of its own'],
  [/^(vim|vim-mode|multiline|minimal|edit-prompt|keymap|keybindings|editor|language|tui|terminal-setup|voice|mention|corgi|raw|theme|undo)$/, 'it changes how the client is typed in or read, or opens an editor'],
  [/^(bug|feedback|share|docs|app|desktop|mobile|stickers|radio|ide|install-.*|remote.*|delegate|chrome|web.*)$/, 'it needs the network or another program'],
  [/^(fork|branch|background|side|btw|agents|subtask|fleet)$/, 'it leaves a second agent or leads to one, and the walk follows one'],
  [/^(loop|goal|autopilot|every|after|schedule)$/, 'it makes the scripted model run for ever'],
];

/**
 * What a person reads off the screen. A dialog may have a spinner beside it.
 * @param {string} host
 * @param {string} screen
 */
export function read(host, screen) {
  const { dialog, spinner } = SIGNS[host];
  if (dialog.test(screen)) return 'dialog';
  return spinner.test(screen) ? 'spinner' : 'rest';
}
