// Colours the lines of an edit, in the side view and in "Show as Text".

const vscode = require('vscode');

const SCHEME = 'mow-line';
/** @type {Record<string, { name: string, text: string, background: string }>} By a line's first character. */
const KINDS = {
  '+': { name: 'added', text: 'terminal.ansiGreen', background: 'diffEditor.insertedTextBackground' },
  '-': { name: 'removed', text: 'terminal.ansiRed', background: 'diffEditor.removedTextBackground' },
};

/** @type {(line: string) => vscode.Uri | undefined} An item of a tree can be coloured only through a resource. */
exports.lineUri = (line) => KINDS[line[0]] && vscode.Uri.from({ scheme: SCHEME, path: `/${KINDS[line[0]].name}` });

/** @type {(document: vscode.TextDocument, sign: string) => vscode.Range[]} The lines with this sign, in each edit that `mow agents show` has printed. */
function rangesOf(document, sign) {
  const ranges = [];
  let [isInRequest, isInEdit, isWanted] = [false, false, false];
  for (const [number, line] of document.getText().split('\n').entries()) {
    if (line.startsWith('── ')) [isInRequest, isInEdit] = [line.startsWith('── it asks'), false];
    // A wrapped line has the colour of its start.
    if (!line.startsWith('↪')) isWanted = isInEdit && line.startsWith(`  ${sign}`);
    if (isWanted) ranges.push(new vscode.Range(number, 0, number, 0));
    isInEdit ||= isInRequest && / \+\d+ -\d+( \(.*\))?$/.test(line);
  }
  return ranges;
}

/** @type {(scheme: string) => vscode.Disposable[]} Colours the side view, and the documents that have this scheme. */
exports.colourDiffs = (scheme) => {
  const { window } = vscode;
  const types = new Map(Object.entries(KINDS).map(([sign, { background }]) =>
    [sign, window.createTextEditorDecorationType({ isWholeLine: true, backgroundColor: new vscode.ThemeColor(background) })]));
  const colour = () => {
    for (const editor of window.visibleTextEditors.filter(({ document }) => document.uri.scheme === scheme)) {
      types.forEach((type, sign) => editor.setDecorations(type, rangesOf(editor.document, sign)));
    }
  };
  /** @param {vscode.Uri} uri */
  const provideFileDecoration = (uri) => {
    const kind = Object.values(KINDS).find(({ name }) => uri.scheme === SCHEME && uri.path === `/${name}`);
    return kind && { color: new vscode.ThemeColor(kind.text) };
  };
  return [
    ...types.values(),
    window.registerFileDecorationProvider({ provideFileDecoration }),
    window.onDidChangeVisibleTextEditors(colour),
    vscode.workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === scheme && colour()),
  ];
};
