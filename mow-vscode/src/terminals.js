// Tells mow which terminals this window has and which is in front, and brings one there.

const vscode = require('vscode');

/** Reading in a text editor is told no more often than this. */
const LEFT_GAP_MS = 500;

exports.Terminals = class Terminals {
  /** @type {Map<vscode.Terminal, number>} The process id of each shell. */
  shells = new Map();
  /** @type {number | null} A terminal stays the active one when it loses the focus, so only other events tell of that. */
  left = Date.now();

  /** @param {(line: import('./api.js').WindowState & { answers?: number }) => void} send */
  constructor(send) {
    this.send = send;
    const { window } = vscode;
    const leave = () => {
      if (this.left !== null && Date.now() - this.left < LEFT_GAP_MS) return;
      this.left = Date.now();
      this.tell();
    };
    this.subscriptions = [
      window.onDidOpenTerminal((terminal) => this.learn(terminal)),
      window.onDidCloseTerminal((terminal) => {
        this.shells.delete(terminal);
        this.tell();
      }),
      window.onDidChangeActiveTerminal(() => {
        this.left = null;
        this.tell();
      }),
      window.onDidChangeWindowState(() => this.tell()),
      window.onDidChangeActiveTextEditor((editor) => editor && leave()),
      // A change that has no kind was not the person's.
      window.onDidChangeTextEditorSelection(({ kind }) => kind && leave()),
      window.onDidChangeTextEditorVisibleRanges(leave),
      window.tabGroups.onDidChangeTabs(({ opened, changed }) => {
        if ([...opened, ...changed].some((tab) => tab.isActive && !(tab.input instanceof vscode.TabInputTerminal))) leave();
      }),
    ];
    window.terminals.forEach((terminal) => this.learn(terminal));
  }

  /** @param {vscode.Terminal} terminal */
  async learn(terminal) {
    const shell = await terminal.processId;
    // An extension's own terminal has no process.
    if (shell && shell > 0 && vscode.window.terminals.includes(terminal)) this.shells.set(terminal, shell);
    this.tell();
  }

  /** @param {number} [answers] The id of mow's question. */
  tell(answers) {
    const { activeTerminal, state } = vscode.window;
    const front = (activeTerminal && this.shells.get(activeTerminal)) ?? null;
    this.send({ answers, terminals: [...this.shells.values()], front, focused: state.focused, left: this.left });
  }

  /** @param {import('./api.js').Question} question */
  async answer(question) {
    if (question.type === 'show') {
      const [terminal] = [...this.shells].find(([, shell]) => shell === question.terminal) ?? [];
      if (!terminal) return;
      terminal.show();
      // Only later releases of the desktop's editor have this command. mow raises the window where it can.
      await vscode.commands.executeCommand('workbench.action.focusWindow').then(undefined, () => {});
      this.left = null;
    }
    // A remote extension outlives its window, so the answer waits for a command that only the window can run.
    await vscode.commands.executeCommand('setContext', 'mow.isLinked', true);
    this.tell(question.id);
  }

  dispose() {
    this.subscriptions.forEach((subscription) => subscription.dispose());
  }
};
