// What the person can do. Each is one command of mow's, and none types into a terminal.

const vscode = require('vscode');
const { run } = require('./program.js');
const { plain } = require('./text.js');

/** @typedef {{ row: { id: string, label?: string } }} Chosen */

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

/** @type {(texts: InstanceType<typeof import('./texts.js').Texts>) => vscode.Disposable[]} */
exports.registerCommands = (texts) => {
  /** @type {Record<string, (chosen: Chosen) => Promise<unknown>>} */
  const commands = {
    jump: () => jump('--all'),
    go: ({ row }) => jump('--', row.id),
    mute: ({ row }) => run('agents', 'mute', '--', row.id),
    unmute: ({ row }) => run('agents', 'unmute', '--', row.id),
    dismiss: ({ row }) => run('agents', 'dismiss', '--', row.id),
    dismissFinished: () => run('agents', 'dismiss', '--finished'),
    markRead: ({ row }) => run('agents', 'read', '--', row.id),
    rename,
    read: ({ row }) => Promise.all([texts.open(row.id), run('agents', 'read', '--', row.id)]),
  };
  return Object.entries(commands).map(([name, command]) =>
    vscode.commands.registerCommand(`mow.${name}`, (chosen) => command(chosen).catch((error) => vscode.window.showErrorMessage(plain(error.message)))),
  );
};
