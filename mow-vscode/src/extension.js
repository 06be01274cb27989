// mow in VS Code. The mow program decides everything, and this shows it.

const vscode = require('vscode');
const { Board } = require('./board.js');
const { registerCommands } = require('./commands.js');
const { Link } = require('./link.js');
const { Terminals } = require('./terminals.js');
const { plain } = require('./text.js');
const { Texts } = require('./texts.js');

/** @param {import('./api.js').Alert} alert */
async function announce({ agent, state, headline, detail }) {
  const show = state === 'idle' ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
  const choice = await show(plain([headline, detail].filter(Boolean).join(': ')), ...(agent ? ['Go There'] : []));
  if (choice) await vscode.commands.executeCommand('mow.go', { row: { id: agent } });
}

/** @param {string} advice */
async function advise(advice) {
  if (await vscode.window.showWarningMessage(plain(advice), 'Open the Setting')) await vscode.commands.executeCommand('workbench.action.openSettings', 'mow.path');
}

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  const board = new Board();
  const texts = new Texts();
  let advised = '';
  /** @type {InstanceType<typeof Link>} */
  const link = new Link({
    started: () => terminals.tell(),
    heard(line) {
      advised = '';
      if (line.type === 'board') {
        board.show(line);
        texts.follow(line.agents);
      } else if (line.type === 'alert') announce(line);
      else if (line.type === 'look' || line.type === 'show') terminals.answer(line);
    },
    lost(advice, isLasting) {
      board.showTrouble(advice);
      if (!isLasting || advice === advised) return;
      advised = advice;
      advise(advice);
    },
  });
  const terminals = new Terminals((line) => link.send(line));
  const restart = () => {
    advised = '';
    link.start();
  };
  // Starting a process takes longer than all the rest, and the editor need not wait for it.
  const first = setImmediate(restart);
  context.subscriptions.push(
    { dispose: () => clearImmediate(first) },
    board,
    link,
    terminals,
    texts,
    ...registerCommands(texts),
    vscode.commands.registerCommand('mow.restart', restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('mow.path') && restart()),
  );
};
