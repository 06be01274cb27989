// Finds the mow program and runs it.

const { execFile, spawn } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const vscode = require('vscode');

/** Another machine has eight seconds to answer. */
const PATIENCE_MS = 15_000;
const MOST_BYTES = 16 * 1024 * 1024;

/** The folders in which a hook looks for mow too, after those on PATH. */
const usualFolders = () => [...['.local/state/mow/bin', '.cargo/bin', '.local/bin'].map((folder) => path.join(os.homedir(), folder)), '/opt/homebrew/bin', '/usr/local/bin'];

// The setting's scope keeps a workspace from giving a value.
const namedPath = () => vscode.workspace.getConfiguration('mow').get('path', '').replace(/^~(?=[/\\])/, os.homedir());

/** @returns {string[]} Where the program may be. None is relative, since that could lead into a workspace. */
function candidates() {
  const named = namedPath();
  const folders = [...(process.env.PATH ?? '').split(path.delimiter), ...usualFolders()];
  const files = named ? [named] : folders.map((folder) => path.join(folder, process.platform === 'win32' ? 'mow.exe' : 'mow'));
  return files.filter((file) => path.isAbsolute(file));
}

function find() {
  const found = candidates().find((file) => fs.existsSync(file));
  if (found) return found;
  const tried = namedPath() ? `at ${namedPath()}` : `on PATH or in ${usualFolders().join(', ')}`;
  throw new Error(`The mow program was not found ${tried}. Install it, or give its full path in the setting mow.path.`);
}

/** The editor may have been started in a pane, which is not where the person is now. */
function options() {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(TMUX|ZELLIJ|KITTY_WINDOW_ID|WEZTERM_PANE)/.test(name)));
  return { cwd: os.homedir(), env, windowsHide: true };
}

/** @type {(...words: string[]) => Promise<string>} It gives what mow prints, or throws with mow's own words. */
exports.run = (...words) =>
  new Promise((resolve, reject) => {
    execFile(find(), words, { ...options(), timeout: PATIENCE_MS, maxBuffer: MOST_BYTES }, (error, printed, complaint) => {
      if (error) reject(new Error(complaint.trim() || error.message));
      else resolve(printed);
    });
  });

exports.startEditorCommand = () => spawn(find(), ['editor'], options());
