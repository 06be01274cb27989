// What could not be read, behind a badge in the header.

import { byId, html, number, say } from './dom.js';

/** @import { Metrics } from './api.d.ts' */

const details = /** @type {HTMLDetailsElement} */ (byId('warnings'));

addEventListener('keydown', ({ key }) => {
  if (key !== 'Escape' || !details.open) return;
  if (details.contains(document.activeElement)) byId('warning-count').focus();
  details.open = false;
});
addEventListener('click', ({ target }) => {
  if (target instanceof Node && !details.contains(target)) details.open = false;
});

/** @param {Metrics} reply */
export function showWarnings({ parse_warnings: count, warnings }) {
  details.hidden = count === 0;
  say('warning-count', `${number(count)} parse warning${count === 1 ? '' : 's'}`);
  const causes = warnings.map(({ project, member, worktree, folder, file, line, reason }) => {
    const place = [member && `member ${member}`, worktree && `worktree ${worktree}`, folder && `folder ${folder}`, file && `file ${file}`, line && `line ${line}`];
    return html('li', {}, html('b', {}, project), `${place.map((part) => (part ? `, ${part}` : '')).join('')}: ${reason}`);
  });
  if (count > warnings.length) causes.push(html('li', {}, `and ${number(count - warnings.length)} more`));
  byId('warning-list').replaceChildren(...causes);
}
