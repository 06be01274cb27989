// Tells mow which terminals this window has and which is in front, and brings one there.

const vscode = require('vscode');

/** Reading in a text editor is told no more often than this. */
const LEFT_GAP_MS = 500;
/** A text editor's view changes by itself this soon after its file was edited, or a terminal took its room. */
const SIDE_EFFECT_MS = 1500;
/** No event tells that a terminal was relaunched and has another process, so each is asked this often. */
const RELEARN_MS = 2000;

exports.Terminals = class Terminals {
  /** @type {Map<vscode.Terminal, number>} The process id of each shell. */
  shells = new Map();
  /** @type {number | null} A terminal stays the active one when it loses the focus, so only other events tell of that. */
  left = Date.now();
  /** When something last happened that moves a text editor's view with no help from the person. */
  disturbed = 0;

  /** @param {(line: import('./api.js').WindowState & { answers?: number }) => void} send */
  constructor(send) {
    this.send = send;
    const { window } = vscode;
    const leave = () => {
      if (this.left !== null && Date.now() - this.left < LEFT_GAP_MS) return;
      this.left = Date.now();
      this.tell();
    };
    const timer = setInterval(() => window.terminals.forEach((terminal) => this.learn(terminal)), RELEARN_MS);
    let activeTab = window.tabGroups.activeTabGroup.activeTab;
    this.subscriptions = [
      { dispose: () => clearInterval(timer) },
      vscode.workspace.onDidChangeTextDocument(() => (this.disturbed = Date.now())),
      window.onDidOpenTerminal((terminal) => this.learn(terminal)),
      window.onDidCloseTerminal((terminal) => {
        this.shells.delete(terminal);
        this.tell();
      }),
      window.onDidChangeActiveTerminal(() => {
        [this.left, this.disturbed] = [null, Date.now()];
        this.tell();
      }),
      window.onDidChangeWindowState(() => this.tell()),
      window.onDidChangeActiveTextEditor((editor) => editor && leave()),
      // A change that has no kind was not the person's.
      window.onDidChangeTextEditorSelection(({ kind }) => kind && (kind !== vscode.TextEditorSelectionChangeKind.Command || this.isUndisturbed()) && leave()),
      window.onDidChangeTextEditorVisibleRanges(() => this.isUndisturbed() && leave()),
      // A tab also changes when its file does, so only another tab in front counts.
      window.tabGroups.onDidChangeTabs(() => {
        const [before, tab] = [activeTab, (activeTab = window.tabGroups.activeTabGroup.activeTab)];
        if (tab && tab !== before && !(tab.input instanceof vscode.TabInputTerminal)) leave();
      }),
    ];
    window.terminals.forEach((terminal) => this.learn(terminal));
  }

  isUndisturbed() {
    return Date.now() - this.disturbed > SIDE_EFFECT_MS;
  }

  /** @param {vscode.Terminal} terminal */
  async learn(terminal) {
    const shell = await terminal.processId;
    // An extension's own terminal has no process.
    if (!shell || shell < 0 || shell === this.shells.get(terminal) || !vscode.window.terminals.includes(terminal)) return;
    this.shells.set(terminal, shell);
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
      [this.left, this.disturbed] = [null, Date.now()];
    }
    // A remote extension outlives its window, so the answer waits for a command that only the window can run.
    await vscode.commands.executeCommand('setContext', 'mow.isLinked', true);
    this.tell(question.id);
  }

  dispose() {
    this.subscriptions.forEach((subscription) => subscription.dispose());
  }
};
