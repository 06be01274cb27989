// What an agent opens to in the side view.

const path = require('node:path');
const vscode = require('vscode');
const { lineUri } = require('./diffs.js');
const { plain } = require('./text.js');

/** A longer text is cut here, and a last line leads to all of it. */
const MOST_LINES = 200;
/** @type {Record<string, string>} */
const TODO_ICONS = { done: 'check', doing: 'play' };

/** @typedef {vscode.TreeItem & { children?: Item[], row?: import('./api.js').Row }} Item */

/** @type {(text: string, icon?: string) => Item} */
function item(text, icon) {
  // A label would lose its indentation.
  const label = plain(text).replace(/^\s+/, (indent) => indent.replaceAll('\t', '  ').replaceAll(' ', '\u00a0'));
  return Object.assign(new vscode.TreeItem(label), { tooltip: plain(text), iconPath: icon && new vscode.ThemeIcon(icon) });
}

/** @type {(title: string, children: Item[]) => Item[]} */
const section = (title, children) => (children.length > 0 ? [Object.assign(item(title), { children, collapsibleState: vscode.TreeItemCollapsibleState.Expanded })] : []);

/** @type {(text: string | null, row: import('./api.js').Row, isDiff?: boolean) => Item[]} */
function linesOf(text, row, isDiff) {
  const lines = (text ?? '').split('\n').filter((line) => line.trim());
  /** @type {Item[]} */
  const items = lines.slice(0, MOST_LINES).map((line) => Object.assign(item(line), isDiff && { resourceUri: lineUri(line), iconPath: new vscode.ThemeIcon('blank') }));
  if (lines.length > MOST_LINES) items.push(item(`${lines.length - MOST_LINES} more lines`, 'ellipsis'));
  return items.map((line) => Object.assign(line, { command: { command: 'mow.read', title: 'Show as Text', arguments: [{ row }] } }));
}

/** @type {(file: string, details: import('./api.js').Details, row: import('./api.js').Row) => Item} */
function fileItem(file, { lines, agent }, row) {
  const count = lines.find((it) => it.file === file);
  const isShared = agent.conflicts.some((conflict) => conflict.file === file);
  const description = [count && `+${count.added} -${count.removed}`, isShared && 'also edited by another agent'].filter(Boolean).join(', ');
  const command = row.folder ? { command: 'vscode.open', title: 'Open', arguments: [vscode.Uri.file(path.resolve(row.folder, file))] } : undefined;
  return Object.assign(item(file, isShared ? 'warning' : 'file'), { description, command });
}

/** @type {(details: import('./api.js').Details, row: import('./api.js').Row) => Item[]} */
exports.itemsOf = (details, row) => {
  const { agent, failure, requests, reply, replied_at: repliedAt, files, todos } = details;
  const purposeOf = (/** @type {number} */ index) => [row.purposes?.[index] ?? []].flat().map((purpose) => item(purpose, 'info'));
  const isOld = agent.state !== 'idle' && repliedAt;
  return [
    ...section('Its failure', linesOf(failure, row)),
    ...(agent.task ? [item(agent.task, 'target')] : []),
    item([agent.project, agent.branch, agent.host].filter(Boolean).join(' · '), 'repo'),
    ...requests.flatMap(({ kind, text, format }, index) =>
      section(`It asks: ${format === 'diff' ? agent.requests[index].detail : kind}`, [...purposeOf(index), ...linesOf(text, row, format === 'diff')])),
    ...section('Its tasks', todos.map(({ text, state }) => item(text, TODO_ICONS[state] ?? 'circle-outline'))),
    ...section('Its files', files.map((file) => fileItem(file, details, row))),
    ...section(isOld ? `Its last reply, from ${new Date(repliedAt).toLocaleString()}` : 'Its last reply', linesOf(reply, row)),
  ];
};

exports.item = item;
