// "Show as Text": all of an agent in a document. A document belongs to the requests that were open when it was made.

const vscode = require('vscode');
const { colourDiffs } = require('./diffs.js');
const { run } = require('./program.js');

const SCHEME = 'mow-agent';
const PAGE_WIDTH = '100';
const OVER = 'THIS REQUEST IS OVER. Choose "Show as Text" again for what the agent asks now.\n\n';

/** @typedef {{ uri: vscode.Uri, agent: string, requests: string[], text: Promise<string>, isOver: boolean }} Text */

exports.Texts = class Texts {
  /** @type {Map<string, Text>} By the text of its URI. */
  texts = new Map();
  /** @type {import('./api.js').Row[]} */
  rows = [];
  /** @type {vscode.EventEmitter<vscode.Uri>} */
  changed = new vscode.EventEmitter();
  onDidChange = this.changed.event;
  subscriptions = [
    this.changed,
    ...colourDiffs(SCHEME),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
  ];

  /** @param {string} agent Its id. */
  async open(agent) {
    const { label = agent, requests = [] } = this.rows.find((row) => row.id === agent) ?? {};
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${label.replaceAll('/', ' ')}.txt`, query: agent, fragment: requests.join(' ') });
    const text = run('agents', 'show', '--width', PAGE_WIDTH, '--', agent).catch((error) => error.message);
    this.texts.set(uri.toString(), { uri, agent, requests, text, isOver: false });
    this.changed.fire(uri);
    await vscode.window.showTextDocument(uri, { preview: true });
  }

  /** @param {import('./api.js').Row[]} rows */
  follow(rows) {
    this.rows = rows;
    for (const text of this.texts.values()) {
      const open = rows.find((row) => row.id === text.agent)?.requests ?? [];
      const isOver = text.requests.some((request) => !open.includes(request));
      if (isOver === text.isOver) continue;
      text.isOver = isOver;
      this.changed.fire(text.uri);
    }
  }

  /** @param {vscode.Uri} uri */
  async provideTextDocumentContent(uri) {
    const known = this.texts.get(uri.toString());
    // The editor brings its tabs back after a reload, and their texts were not kept.
    if (!known) return OVER;
    const text = await known.text;
    return known.isOver ? OVER + text : text;
  }

  dispose() {
    this.subscriptions.forEach((part) => part.dispose());
  }
};
