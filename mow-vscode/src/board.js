// The status bar and the side view.

const vscode = require('vscode');
const { item, itemsOf } = require('./details.js');
const { run } = require('./program.js');
const { plain } = require('./text.js');

/** @typedef {import('./details.js').Item} Item */

/** @type {Record<string, [icon: string, colour: string]>} */
const LOOKS = {
  waiting: ['circle-filled', 'list.warningForeground'],
  failed: ['error', 'list.errorForeground'],
  idle: ['check', 'testing.iconPassed'],
  stalled: ['circle-large-outline', 'list.warningForeground'],
  working: ['play', 'foreground'],
};

/** @type {(row: import('./api.js').Row) => Item} */
function agentItem(row) {
  const [icon, colour] = LOOKS[row.state] ?? LOOKS.working;
  const state = row.state === 'idle' && row.needs_person ? 'unread' : row.state;
  return Object.assign(item(row.label), {
    row,
    id: row.id,
    description: plain([[state, row.age].filter(Boolean).join(' '), row.line].filter(Boolean).join(' · ')),
    tooltip: plain(`${row.label} is ${state} since ${new Date(row.since).toLocaleString()}\n${row.line}`),
    iconPath: new vscode.ThemeIcon(row.muted ? 'bell-slash' : icon, new vscode.ThemeColor(colour)),
    contextValue: ['agent', row.muted ? 'muted' : 'audible', (row.can_be_dismissed ?? row.needs_person) ? 'dismissable' : '', row.unread ? 'unread' : ''].join(' '),
    collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
    command: { command: 'mow.go', title: 'Go to This Agent', arguments: [{ row }] },
  });
}

/** @type {(id: string) => Promise<unknown>} If this fails the turn stays unread, which the row shows. */
const markRead = (id) => run('agents', 'read', '--', id).catch(() => {});

exports.Board = class Board {
  /** @type {import('./api.js').Row[]} */
  rows = [];
  /** @type {Map<string, { shown: string, requests: string, items: Item[] }>} What each agent has opened to, and the row that it had then. */
  opened = new Map();
  /** @type {vscode.EventEmitter<void>} */
  changed = new vscode.EventEmitter();
  onDidChangeTreeData = this.changed.event;
  view = vscode.window.createTreeView('mow.agents', { treeDataProvider: this });
  status = Object.assign(vscode.window.createStatusBarItem('mow', vscode.StatusBarAlignment.Left), { name: 'mow' });

  /** Opening an agent reads its turn. One that was left open does not read the next. */
  opening = this.view.onDidExpandElement(({ element }) => element.row && markRead(element.row.id));

  /** @param {import('./api.js').Board} board */
  show({ summary, agents, warnings, problems = [] }) {
    const needy = agents.filter((row) => row.needs_person);
    const tooltip = [...problems, ...needy.map((row) => `${row.label}: ${row.line}`)].join('\n') || 'No agent needs you';
    this.setStatus(summary, problems.length > 0 || agents.some((row) => row.stuck), 'mow.jump', tooltip);
    this.view.badge = { value: needy.length, tooltip: summary };
    this.setRows(agents, [...problems, ...warnings].join('\n') || (agents.length === 0 ? 'No agents. If one runs, "mow doctor" says why it is missing.' : ''));
  }

  /** @param {string} advice What the person can do. */
  showTrouble(advice) {
    this.setStatus('mow is not running', true, 'mow.restart', advice);
    this.view.badge = undefined;
    this.setRows([], advice);
  }

  /** @type {(text: string, isUrgent: boolean, command: string, tooltip: string) => void} */
  setStatus(text, isUrgent, command, tooltip) {
    const backgroundColor = isUrgent ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    Object.assign(this.status, { text: plain(text), tooltip: plain(tooltip), command, backgroundColor }).show();
  }

  /** @type {(rows: import('./api.js').Row[], message: string) => void} */
  setRows(rows, message) {
    const ids = new Set(rows.map((row) => row.id));
    for (const id of this.opened.keys()) if (!ids.has(id)) this.opened.delete(id);
    this.rows = rows;
    this.view.message = plain(message);
    this.changed.fire();
  }

  /** @type {(shown: Item) => Item} */
  getTreeItem(shown) {
    return shown;
  }

  /** @type {(parent?: Item) => Item[]} */
  getChildren(parent) {
    if (!parent) return this.rows.map(agentItem);
    return parent.row ? this.detailsOf(parent.row) : (parent.children ?? []);
  }

  /**
   * mow is asked again only when that agent has changed. The editor would go on showing the old items for as long as
   * a promise took, so this answers at once, and never with the text of a request that is over.
   * @type {(row: import('./api.js').Row) => Item[]}
   */
  detailsOf(row) {
    const [shown, requests, known] = [JSON.stringify({ ...row, age: undefined }), String(row.requests), this.opened.get(row.id)];
    if (known?.shown === shown) return known.items;
    const entry = { shown, requests, items: known?.requests === requests ? known.items : [item(row.line), item('Loading…', 'loading~spin')] };
    this.opened.set(row.id, entry);
    const take = (/** @type {Item[]} */ items) => {
      entry.items = items;
      const latest = this.opened.get(row.id);
      // A busy agent changes faster than another machine answers, and an answer about the same requests still serves.
      if (latest?.requests === requests) latest.items = items;
      this.changed.fire();
    };
    run('agents', 'show', '--json', '--', row.id).then(
      (text) => take(itemsOf(JSON.parse(text), row)),
      (error) => take([item(row.line), item(error.message, 'error')]),
    );
    return entry.items;
  }

  dispose() {
    [this.opening, this.view, this.status, this.changed].forEach((part) => part.dispose());
  }
};
