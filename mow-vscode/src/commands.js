// What the person can do. Each is one command of mow's, and none types into a terminal.

const vscode = require('vscode');
const { run } = require('./program.js');
const { plain } = require('./text.js');

/** @typedef {{ row: { id: string, label?: string } }} Chosen */

const SCHEME = 'mow-agent';
const PAGE_WIDTH = '100';

/** @param {string[]} words Of `mow jump`, which prints nothing once it has arrived. */
async function jump(...words) {
  const way = (await run('jump', ...words)).trim();
  const command = /, run: (.*)$/m.exec(way)?.[1];
  if (!way) return;
  const choice = await vscode.window.showInformationMessage(plain(way), ...(command ? ['Copy the Command'] : []));
  if (choice && command) await vscode.env.clipboard.writeText(command);
}

/** @param {Chosen} chosen */
async function rename({ row }) {
  const name = await vscode.window.showInputBox({ title: plain(`Rename ${row.label}`), prompt: 'An empty name takes back the one that you gave.' });
  if (name !== undefined) await run('agents', 'rename', '--', row.id, name);
}

/** @returns {vscode.Disposable[]} */
exports.registerCommands = () => {
  /** @type {vscode.EventEmitter<vscode.Uri>} */
  const outdated = new vscode.EventEmitter();
  /** @type {Record<string, (chosen: Chosen) => Promise<unknown>>} */
  const commands = {
    jump: () => jump('--all'),
    go: ({ row }) => jump('--', row.id),
    mute: ({ row }) => run('agents', 'mute', '--', row.id),
    unmute: ({ row }) => run('agents', 'unmute', '--', row.id),
    dismiss: ({ row }) => run('agents', 'dismiss', '--', row.id),
    rename,
    async read({ row }) {
      const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${row.label?.replaceAll('/', ' ')}.txt`, query: row.id });
      outdated.fire(uri);
      await vscode.window.showTextDocument(uri, { preview: true });
    },
  };
  const pages = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: outdated.event,
    provideTextDocumentContent: (uri) => run('agents', 'show', '--width', PAGE_WIDTH, '--', uri.query).catch((error) => error.message),
  });
  const registered = Object.entries(commands).map(([name, command]) =>
    vscode.commands.registerCommand(`mow.${name}`, (chosen) => command(chosen).catch((error) => vscode.window.showErrorMessage(plain(error.message)))),
  );
  return [outdated, pages, ...registered];
};
