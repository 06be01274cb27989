#!/usr/bin/env node
'use strict';
// Puts mow-node beside a copy of mow-tools.cjs and hands it the four command groups, or undoes that.

const fs = require('node:fs');
const path = require('node:path');

const USAGE = `Usage: mow-node install [--lenient] PATH
       mow-node uninstall PATH

PATH is mow-tools.cjs, or the folder that holds it.

  install     Copy mow-node into node_modules/ beside the file, and have the file call it.
              If the module cannot be loaded, the file's own code runs. Safe to repeat.
  --lenient   Also turn on feedback.lenient_messages in the project that this runs in,
              so that a message which lacks a required field is still sent.
  uninstall   Restore the file, and remove the copy.

Example:
  mow-node install path/to/mow-tools.cjs
`;

const BEGIN = '// mow-node: begin (`mow-node uninstall` restores the plain call of main)';
const END = '// mow-node: end';
const INTEGRATION = [
  BEGIN,
  '{',
  '  let mow;',
  "  try { mow = require('mow-node'); } catch { /* the inline code serves */ }",
  '  const argv = process.argv.slice(2);',
  '  if (mow && mow.handles(argv)) process.exitCode = mow.main(argv); else main();',
  '}',
  END,
];

/**
 * @param {string} source
 * @returns {string} the source without the integration
 */
function unpatch(source) {
  const begin = source.lastIndexOf(BEGIN);
  const end = source.indexOf(END, begin);
  return begin < 0 || end < 0 ? source : `${source.slice(0, begin)}main();${source.slice(end + END.length)}`;
}

/**
 * @param {string} source
 * @returns {string} the source with the integration in place of its last `main();`
 */
function patch(source) {
  const plain = unpatch(source);
  const call = [...plain.matchAll(/^main\(\);(?=[ \t]*\r?$)/gm)].at(-1);
  if (!call) throw new Error('it has no line "main();", so it is not a mow-tools.cjs that can be patched; nothing was changed');
  const newline = plain.includes('\r\n') ? '\r\n' : '\n';
  return plain.slice(0, call.index) + INTEGRATION.join(newline) + plain.slice(call.index + call[0].length);
}

/**
 * Replaces a file in one step, since agents may be running it.
 * @param {string} file
 * @param {Buffer} content
 * @param {number} mode
 */
function replace(file, content, mode) {
  const temporary = `${file}.${process.pid}.tmp`;
  try {
    fs.writeFileSync(temporary, content);
    fs.chmodSync(temporary, mode);
    fs.renameSync(temporary, file);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

/** @param {string} copy the folder that gets this package and this machine's binary */
function copyPackage(copy) {
  const home = path.dirname(__dirname);
  const scripts = fs.readdirSync(home).filter((name) => /\.(js|d\.ts)$|^package\.json$|^LICENSE/.test(name));
  const files = [require('../binding.js').file, ...scripts.map((name) => path.join(home, name))];
  fs.mkdirSync(copy, { recursive: true });
  for (const file of files) replace(path.join(copy, path.basename(file)), fs.readFileSync(file), 0o644);
}

/**
 * Reads the settings of the project around `folder`, and gives the step that turns lenient messages on there.
 * @param {string} folder
 * @returns {() => string} which says what it did
 */
function prepareLenient(folder) {
  const file = path.join(folder, '.planning', 'config.json');
  if (!fs.existsSync(path.dirname(file))) {
    if (path.dirname(folder) === folder) throw new Error('--lenient must run in a project with a .planning folder; nothing was changed');
    return prepareLenient(path.dirname(folder));
  }
  const stat = fs.statSync(file, { throwIfNoEntry: false });
  /** @type {(value: unknown) => boolean} */
  const isObject = (value) => value?.constructor === Object;
  try {
    const config = JSON.parse((stat && new TextDecoder('utf-8', { fatal: true }).decode(fs.readFileSync(file)).trim()) || '{}');
    if (!isObject(config) || !isObject(config.feedback ?? {})) throw new Error('it and its "feedback" must be objects');
    const text = `${JSON.stringify({ ...config, feedback: { ...config.feedback, lenient_messages: true } }, null, 2)}\n`;
    return () => {
      if (config.feedback?.lenient_messages !== true) replace(stat ? fs.realpathSync(file) : file, Buffer.from(text), stat?.mode ?? 0o644);
      return `feedback.lenient_messages is on in ${file}`;
    };
  } catch (cause) {
    throw new Error(`${file}: ${cause instanceof Error ? cause.message : cause}; nothing was changed`, { cause });
  }
}

/**
 * @param {'install' | 'uninstall'} action
 * @param {string} given
 * @returns {string} what was done
 */
function run(action, given) {
  const file = fs.realpathSync(fs.statSync(given).isDirectory() ? path.join(given, 'mow-tools.cjs') : given);
  const modules = path.join(path.dirname(file), 'node_modules');
  const copy = path.join(modules, 'mow-node');
  // Latin-1 maps every byte to itself, so the rest of the file stays exactly as it is.
  const source = fs.readFileSync(file, 'latin1');
  const wanted = action === 'install' ? patch(source) : unpatch(source);
  // A copy with bin/ was put there by npm, and is npm's to manage.
  const ours = !fs.existsSync(path.join(copy, 'bin'));

  if (action === 'install' && ours) copyPackage(copy);
  if (wanted !== source) replace(file, Buffer.from(wanted, 'latin1'), fs.statSync(file).mode);
  if (action === 'install') return `${file} now runs format, message, chat-log and dashboard through ${copy}`;
  if (ours) fs.rmSync(copy, { recursive: true, force: true });
  if (fs.existsSync(modules) && fs.readdirSync(modules).length === 0) fs.rmdirSync(modules);
  return `${file} runs its own code`;
}

const [action, ...words] = process.argv.slice(2);
const isLenient = action === 'install' && words.includes('--lenient');
const [given, ...extra] = isLenient ? words.filter((word) => word !== '--lenient') : words;
if (action === '--help' || action === '-h') {
  process.stdout.write(USAGE);
} else if ((action !== 'install' && action !== 'uninstall') || !given || extra.length > 0) {
  process.stderr.write(USAGE);
  process.exitCode = 1;
} else {
  try {
    const turnOn = isLenient ? prepareLenient(process.cwd()) : undefined;
    console.log(run(action, given));
    if (turnOn) console.log(turnOn());
  } catch (error) {
    console.error(`Error: cannot ${action} at ${given}: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}
