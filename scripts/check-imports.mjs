// Fails if two files, or two folders, of the agents board import each other, directly or through others.
// `scripts/check-features` shows that no shared module imports a product.

import fs from 'node:fs';
import path from 'node:path';

/** The folders that hold the agents board, each with its modules. */
const BOARD = {
  'mow-core/src': ['agents', 'mask', 'setup'],
  'mow-core/src/agents': ['alerts', 'fleet', 'hosts', 'intake', 'list', 'log', 'machines', 'reports', 'rules', 'sessions', 'system', 'waits'],
  'mow-store/src': ['background', 'delivery', 'local', 'machine', 'panes', 'project', 'routes'],
};
/** The phase dashboard is one type in several files, which counts here only as a whole. */
const ONLY_AS_A_WHOLE = ['project'];

/** @type {(file: string) => string} Its code, without comments and tests. */
const codeOf = (file) => fs.readFileSync(file, 'utf8').split(/^#\[cfg\(test\)\]\n(?:#.*\n)*mod tests \{/m)[0].replace(/^\s*\/\/.*$/gm, '');

/** @type {(tree: string) => string[]} The paths in a tree such as `a::{b, c::{d, e}}`. */
function pathsIn(tree) {
  const innermost = /([\w:]*)\{([^{}]*)\}/;
  let text = tree.replace(/ as \w+|\s/g, '');
  while (innermost.test(text)) text = text.replace(innermost, (_, start, items) => items.split(',').filter(Boolean).map((/** @type {string} */ item) => start + item).join(','));
  return text.split(',');
}

/** @type {(file: string) => string} The folder of its submodules. */
const folderOf = (file) => file.replace(/(\/mod|\/lib)?\.rs$/, '');
/** @type {(folder: string) => string | undefined} */
const fileOf = (folder) => [`${folder}.rs`, `${folder}/mod.rs`, `${folder}/lib.rs`].find((file) => fs.existsSync(file));

/**
 * The file that defines what `name` stands for in `file`, past any re-exports. It is undefined for another crate's.
 * @param {string} crate
 * @param {string} file
 * @param {string} name
 * @returns {string | undefined}
 */
function definitionOf(crate, file, name) {
  const words = name.split('::');
  if (!['crate', 'super'].includes(words[0]) && !fileOf(`${folderOf(file)}/${words[0]}`)) return undefined;
  let current = file;
  for (const word of words) {
    const folder = { crate, super: path.dirname(folderOf(current)) }[word] ?? `${folderOf(current)}/${word}`;
    const next = /^[a-z]/.test(word) ? fileOf(folder) : undefined;
    if (next === undefined) {
      const exported = [...codeOf(current).matchAll(/^pub\S* use ([^;]+);/gm)].flatMap(([, tree]) => pathsIn(tree));
      const source = exported.find((it) => it.endsWith(`::${word}`));
      return source ? definitionOf(crate, current, source) : current;
    }
    current = next;
  }
  return current;
}

/** @type {(edges: string[][], trail?: string[], cleared?: Set<string>) => string[] | undefined} */
function findCycle(edges, trail = [], cleared = new Set()) {
  const last = trail.at(-1);
  for (const next of new Set(edges.filter(([from]) => last === undefined || from === last).map(([from, to]) => (last === undefined ? from : to)))) {
    if (trail.includes(next)) return [...trail.slice(trail.indexOf(next)), next];
    const cycle = cleared.has(next) ? undefined : findCycle(edges, [...trail, next], cleared);
    if (cycle) return cycle;
    cleared.add(next);
  }
  return undefined;
}

for (const [folder, modules] of Object.entries(BOARD)) {
  const crate = folder.replace(/\/src.*/, '/src');
  const moduleOf = (/** @type {string} */ file) => path.relative(folder, file).split(/[/.]/)[0];
  const all = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => path.join(folder, file));
  const files = all.filter((file) => file.endsWith('.rs') && modules.includes(moduleOf(file)) && !/\/(tests\/|testing\.rs)/.test(file));
  const edges = files.flatMap((file) => {
    const code = codeOf(file);
    const names = [...[...code.matchAll(/^use ([^;]+);/gm)].flatMap(([, tree]) => pathsIn(tree)), ...(code.replace(/^(pub\S* )?use [^;]+;/gm, '').match(/\b(crate|super)(::\w+)+/g) ?? [])];
    return names.map((name) => definitionOf(crate, file, name) ?? file).filter((target) => target !== file).map((target) => [file, target]);
  });
  const betweenFiles = edges.filter(([from]) => !ONLY_AS_A_WHOLE.includes(moduleOf(from)));
  const betweenModules = edges.map((pair) => pair.map(moduleOf)).filter(([from, to]) => from !== to);
  const cycle = findCycle(betweenFiles) ?? findCycle(betweenModules);
  if (cycle) {
    console.error(`In ${folder}, these import each other: ${cycle.join(' → ')}`);
    process.exitCode = 1;
  }
}
