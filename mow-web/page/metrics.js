// The middle column: the answer first, then what it rests on.

import { showWeeks, total } from './chart.js';
import { byId, html, number, row, say } from './dom.js';

/** @import { Project, Span } from './api.d.ts' */

const VERDICTS = ['APPROVE', 'CONDITIONAL APPROVE', 'REVISE', 'BLOCK', 'CONFIRM', 'CHALLENGE'];
const TRENDS = { down: '↓ It has dropped', up: '↑ It has risen', unchanged: '= No change' };

/** @type {(text: string) => HTMLElement} */
const note = (text) => html('p', { class: 'note' }, text);

/**
 * @param {Project} project
 * @param {Span} span
 * @param {string} member
 */
function showAnswer(project, span, member) {
  const answer = member ? `${span.answer}, for ${member}` : span.answer;
  const [, lead, rest] = /^(REVISE rate \S+|)(.*)$/s.exec(answer) ?? [];
  if (byId('answer').textContent !== answer) byId('answer').replaceChildren(html('strong', {}, lead), rest);
  if (total(span.verdicts) === 0) say('trend', total(project.verdicts) > 0 ? 'Choose a longer window to see earlier verdicts.' : '', 'hint');
  else say('trend', span.change && !span.too_few ? TRENDS[span.change] : '', span.change ?? '');

  const { rounds, applied, applied_failed: failed } = span.auto_fix;
  const counts = { ...span.verdicts, 'Fix rounds': rounds, 'Fixes applied': applied, 'Fixes failed': failed };
  byId('totals').replaceChildren(...Object.entries(counts).map(([name, count]) => html('div', {}, html('dt', {}, name), html('dd', {}, number(count)))));
}

/** @param {Span} span */
function reviewers(span) {
  const all = Object.entries(span.reviewers);
  if (all.length === 0) return note('No reviewer gave a verdict in this window.');
  const columns = VERDICTS.filter((verdict) => verdict in span.verdicts || all.some(([, counts]) => counts[verdict]));
  return table(columns, all.map(([name, counts]) => [name, columns.map((verdict) => counts[verdict] ?? 0)]));
}

/** @param {Span} span */
function verified(span) {
  const all = Object.entries(span.verified);
  if (all.length === 0) return note('No finding was verified in this window.');
  return table(['Confirmed', 'Rejected', 'Blocked'], all.map(([name, { confirmed, rejected, blocked }]) => [name, [confirmed, rejected, blocked]]));
}

/**
 * @param {string[]} columns
 * @param {[string, number[]][]} counts by reviewer
 */
function table(columns, counts) {
  const head = html('tr', {}, ...['Reviewer', ...columns].map((name) => html('th', { scope: 'col' }, name)));
  return html('table', {}, html('thead', {}, head), html('tbody', {}, ...counts.map(([name, cells]) => row(name, cells.map(number)))));
}

/** @param {Span} span */
function leaderboard(span) {
  if (span.overturned.length === 0) return note('No class of finding was overturned three times or more in this window.');
  const entries = span.overturned.map((entry) => {
    const by = Object.entries(entry.reviewers).map(([name, count]) => `${name} ${number(count)}`);
    return html('li', {}, html('span', {}, entry.finding_class), html('strong', {}, number(entry.count)), note(by.join(', ')));
  });
  return html('ol', { class: 'leaders' }, ...entries);
}

/**
 * @param {Project} project
 * @param {string} days a key of its windows
 * @param {string} member whose records these are, or empty text for everyone's
 */
export function showMetrics(project, days, member) {
  const span = project.windows[days];
  say('scope', project.label);
  showAnswer(project, span, member);
  showWeeks(project.weeks);
  byId('reviewers').replaceChildren(reviewers(span));
  byId('verified').replaceChildren(verified(span));
  byId('overturned').replaceChildren(leaderboard(span));
}
