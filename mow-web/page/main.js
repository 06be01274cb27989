// Keeps the page in step with the server and the URL, which holds the choice of project and window.

import { total } from './chart.js';
import { connectChat } from './chat.js';
import { byId, html, number, say } from './dom.js';
import { showMetrics } from './metrics.js';
import { onProjectChosen, showProjects } from './projects.js';

/** @import { Metrics } from './api.d.ts' */

const POLL_MS = 2000;
/** The 90-day window is offered from this many verdicts on. */
const VERDICTS_FOR_90 = 100;

const windowButtons = [...byId('windows').querySelectorAll('button')];
/** @type {Metrics | undefined} */
let metrics;
let tag = '';

/** @param {Metrics} reply */
function showWarnings({ parse_warnings: count, warnings }) {
  byId('warnings').hidden = count === 0;
  say('warning-count', `${number(count)} parse warning${count === 1 ? '' : 's'}`);
  const causes = warnings.map(({ project, line, reason }) => html('li', {}, html('b', {}, project), `${line ? `, line ${line}` : ''}: ${reason}`));
  if (count > warnings.length) causes.push(html('li', {}, `and ${number(count - warnings.length)} more`));
  byId('warning-list').replaceChildren(...causes);
}

function show() {
  if (!metrics) return;
  const wanted = new URLSearchParams(location.search);
  const everything = { ...metrics.overall, id: 'all', name: 'All projects' };
  const project = metrics.projects.find(({ id }) => id === wanted.get('project')) ?? everything;
  const has90 = (project === everything ? metrics.projects : [project]).some(({ verdicts }) => total(verdicts) >= VERDICTS_FOR_90);
  for (const button of windowButtons) button.hidden = button.value === '90' && !has90;
  const days = windowButtons.find((button) => !button.hidden && button.value === wanted.get('window'))?.value ?? '30';
  for (const button of windowButtons) button.ariaPressed = String(button.value === days);

  byId('no-records').hidden = metrics.projects.length > 0;
  byId('report').hidden = metrics.projects.length === 0;
  showWarnings(metrics);
  showProjects([everything, ...metrics.projects], project, days);
  showMetrics(project, days);
}

/**
 * @param {'project' | 'window'} what
 * @param {string} value
 */
function choose(what, value) {
  const url = new URL(location.href);
  url.searchParams.set(what, value);
  if (url.href !== location.href) history.pushState(null, '', url);
  show();
}

async function poll() {
  try {
    const reply = await fetch('api/metrics', { headers: tag ? { 'If-None-Match': tag } : {} });
    if (reply.status !== 304) {
      if (!reply.ok) throw new Error(reply.statusText);
      metrics = await reply.json();
      tag = reply.headers.get('ETag') ?? '';
      show();
    }
    say('server-state', 'Live', 'good');
  } catch {
    say('server-state', 'mow serve does not answer; retrying', 'off');
  }
  setTimeout(poll, POLL_MS);
}

onProjectChosen((id) => choose('project', id));
for (const button of windowButtons) button.addEventListener('click', () => choose('window', button.value));
addEventListener('popstate', show);
connectChat();
poll();
