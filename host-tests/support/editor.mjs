// A real VS Code, served by code-server and worked in Chromium, with the packed extension.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { launch } from '../../scripts/browser.mjs';
import { CHECKOUT, eventually } from './world.mjs';

/** The package's own launcher would keep extensions outside the temporary HOME. */
const CODE_SERVER = ['bin/node', 'share/code-server/out/node/entry.js'].map((file) => path.join(CHECKOUT, 'target/conda/code-server', file));
const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'git.enabled': false,
  'window.autoDetectColorScheme': true,
  // Its other renderers draw on a canvas, whose text cannot be read.
  'terminal.integrated.gpuAcceleration': 'off',
  'terminal.integrated.profiles.linux': { plain: { path: 'bash', args: ['--norc'] } },
  'terminal.integrated.defaultProfile.linux': 'plain',
};

export class EditorWindow {
  /** @param {import('playwright-core').Page} page */
  constructor(page) {
    this.page = page;
    this.status = page.locator('[id="mow.mow.mow"], [id="mow.mow"]');
    this.messages = page.locator('.notifications-toasts .notification-list-item-message');
  }

  /** @param {string} title Of a command in the palette. */
  async command(title) {
    await this.page.keyboard.press('F1');
    await this.page.locator('.quick-input-box input').fill(`>${title}`);
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: title }).first().click();
  }

  /** @param {string} command It is typed into a new terminal. */
  async newTerminal(command) {
    await this.command('Terminal: Create New Terminal');
    await this.shows(/^\s*bash-[\d.]+[#$]\s*$/);
    await this.type(command);
  }

  /** @param {string} line */
  async type(line) {
    await this.page.keyboard.type(line);
    // A host takes a quick Enter for part of a paste.
    await this.page.waitForTimeout(600);
    await this.page.keyboard.press('Enter');
  }

  /** @param {RegExp | string} text Waits until the terminal in front shows it. */
  shows(text) {
    return this.page.locator('.terminal-wrapper.active .xterm-rows', { hasText: text }).waitFor();
  }

  /** @param {RegExp | string} text Waits until the status bar says it. */
  says(text) {
    return this.status.filter({ hasText: text }).waitFor();
  }

  /** @param {RegExp | string} text */
  row(text) {
    return this.page.locator('.sidebar .monaco-list-row', { hasText: text }).first();
  }

  /** @param {boolean} isFocused A browser with no screen has no window manager, so the page is told as one would tell it. */
  async setFocus(isFocused) {
    await this.page.evaluate(`document.hasFocus = () => ${isFocused}; document.dispatchEvent(new Event('visibilitychange'))`);
    await this.page.waitForTimeout(500);
  }

  /** Its messages, which are cleared. */
  async takeMessages() {
    const texts = await this.messages.allTextContents();
    for (const message of (await this.messages.all()).reverse()) {
      await message.hover();
      await this.page.locator('.notification-toast:hover .codicon-notifications-clear').click();
    }
    await this.messages.first().waitFor({ state: 'detached' });
    return texts;
  }
}

/**
 * Starts the editor, and gives a function that opens a folder in a new window.
 * @param {import('./world.mjs').World} world
 * @param {Record<string, string>} variables Its terminals have these.
 */
export async function startEditor(world, variables = {}) {
  const program = [...Object.entries(variables).map((pair) => pair.join('=')), ...CODE_SERVER];
  // The editor takes its variables from a login shell, whose PATH could lead to a client of this machine.
  world.write('.bash_profile', `export PATH='${world.env.PATH}'\n`);
  world.write('.local/share/code-server/User/settings.json', SETTINGS);
  world.run('env', ...program, '--install-extension', path.join(CHECKOUT, 'target/dist/mow.vsix'));
  const flags = ['--auth', 'none', '--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check', '--disable-workspace-trust'];
  const server = world.spawn('env', ...program, ...flags);
  let printed = '';
  server.stdout.on('data', (text) => (printed += text));
  const url = await eventually(() => /listening on (http:\S+)/.exec(printed)?.[1] ?? assert.fail(printed));
  const browser = await launch();
  world.endings.push(() => browser.close());
  /** @param {string} folder */
  return async (folder) => {
    fs.mkdirSync(world.path(folder), { recursive: true });
    const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
    page.setDefaultTimeout(Number(process.env.DEADLINE_MS || 90_000));
    await page.goto(`${url}?folder=${world.path(folder)}`);
    const window = new EditorWindow(page);
    await window.status.waitFor();
    return window;
  };
}
