// Keeps the page in step with the server and the URL, which holds the choice of member, project and window.

import { total } from './chart.js';
import { connectChat } from './chat.js';
import { byId, html, say } from './dom.js';
import { showDoubts } from './doubts.js';
import { showDrift } from './drift.js';
import { ask, takeKey, tryOfferedKey } from './key.js';
import { showMetrics } from './metrics.js';
import { onProjectChosen, showProjects } from './projects.js';
import { showWarnings } from './warnings.js';

/** @import { Metrics } from './api.d.ts' */

const POLL_MS = 2000;
/** A server that takes longer than this to answer is not live. Its first may have to read every record. */
const [PATIENCE_MS, FIRST_PATIENCE_MS] = [3000, 30_000];
/** The 90-day window is offered from this many verdicts on. */
const VERDICTS_FOR_90 = 100;

const RECORD_COMMAND = byId('record-command').textContent ?? '';
const windowButtons = [...byId('windows').querySelectorAll('button')];
const memberSelect = /** @type {HTMLSelectElement} */ (byId('member-select'));
/** @type {{ member: string, tag: string, metrics: Metrics } | undefined} */
let last;
/** @type {Date | undefined} */
let heard;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/** @type {(what: string) => string} */
const wanted = (what) => new URLSearchParams(location.search).get(what) ?? '';

/** The member that the URL names, once the server has said that there is one. */
const member = () => (last?.metrics.members.includes(wanted('member')) ? wanted('member') : '');

/** @param {string[]} members */
function showMembers(members) {
  byId('member-choice').hidden = members.length === 0;
  const values = ['', ...members];
  if (String([...memberSelect.options].map(({ value }) => value)) !== String(values)) {
    memberSelect.replaceChildren(...values.map((value) => html('option', { value }, value || 'Everyone')));
  }
  memberSelect.value = member();
}

function show() {
  if (!last) return;
  const { metrics } = last;
  const everything = { ...metrics.overall, id: 'all', name: '', label: 'All projects' };
  const wantedId = wanted('project') || 'all';
  const found = [everything, ...metrics.projects].find(({ id, other_ids: others }) => id === wantedId || others?.includes(wantedId));
  const project = found ?? everything;
  // A window that has been chosen stays, however few verdicts the next member or project has.
  const offers90 = total(project.verdicts) >= VERDICTS_FOR_90 || wanted('window') === '90';
  for (const button of windowButtons) button.hidden = button.value === '90' && !offers90;
  const days = windowButtons.find((button) => !button.hidden && button.value === wanted('window'))?.value ?? '30';
  for (const button of windowButtons) button.ariaPressed = String(button.value === days);

  const noProject = member() ? `${member()} has no records of that project` : 'The project in this link is unknown to this server';
  const noMember = wanted('member') === member() ? '' : 'The member in this link is unknown to this server, so this shows everyone. ';
  say('unknown', noMember + (found ? '' : `${noProject}, so this shows all projects.`));
  const place = metrics.members.indexOf(member()) + 1;
  say('record-command', RECORD_COMMAND.replace(/--served-on \d+$/, place > 0 ? `$&:${place}` : '$&'));
  byId('no-records').hidden = metrics.projects.length > 0;
  byId('report').hidden = metrics.projects.length === 0;
  showWarnings(metrics);
  showMembers(metrics.members);
  showProjects([everything, ...metrics.projects], project, days);
  say('window-note', offers90 ? '' : `90 days is offered from ${VERDICTS_FOR_90} verdicts on.`);
  showMetrics(project, days, last.member);
  showDoubts(project, metrics);
  // These numbers are another's until the server answers.
  if (last.member !== member()) {
    byId('report').hidden = true;
    showProjects([], project, days);
    say('unknown', `The numbers of ${member() || 'the team'} show once the server answers.`);
  }
  showDrift(metrics);
}

/** Shows what the URL now asks for. Only another member needs a request. */
function follow() {
  show();
  if (last && last.member !== member()) poll();
}

/**
 * @param {'member' | 'project' | 'window'} what
 * @param {string} value
 */
function choose(what, value) {
  const url = new URL(location.href);
  if (value) url.searchParams.set(what, value);
  else url.searchParams.delete(what);
  if (url.href !== location.href) history.pushState(null, '', url);
  follow();
}

/** The server runs, but this browser does not have its key. */
class KeyRefused extends Error {}

async function refresh() {
  const asked = member();
  await tryOfferedKey();
  const path = `api/metrics${asked && `?member=${encodeURIComponent(asked)}`}`;
  const reply = await ask(path, AbortSignal.timeout(last ? PATIENCE_MS : FIRST_PATIENCE_MS), last?.member === asked ? { 'If-None-Match': last.tag } : {});
  if (reply.status === 401) throw new KeyRefused();
  // The server has started again, without this member.
  if (reply.status === 404 && last) last.metrics.members = [];
  if (reply.status === 304) return;
  if (!reply.ok) throw new Error(reply.statusText);
  const metrics = await reply.json();
  if (asked !== member()) return;
  last = { member: asked, tag: reply.headers.get('ETag') ?? '', metrics };
  if (asked === member()) show();
  else await refresh();
}

async function poll() {
  try {
    await refresh();
    heard = new Date();
    say('server-state', 'Live', 'good');
  } catch (error) {
    const since = heard?.toDateString() === new Date().toDateString() ? heard.toLocaleTimeString() : heard?.toLocaleString();
    const cause = error instanceof KeyRefused ? 'this page needs its key; open the link that mow serve prints' : 'mow serve does not answer; retrying';
    say('server-state', `Not live${since ? ` since ${since}` : ''}: ${cause}`, 'off');
  }
  clearTimeout(timer);
  timer = setTimeout(poll, POLL_MS);
}

onProjectChosen((id) => choose('project', id));
memberSelect.addEventListener('change', () => choose('member', memberSelect.value));
for (const button of windowButtons) button.addEventListener('click', () => choose('window', button.value));
addEventListener('popstate', follow);
addEventListener('hashchange', takeKey);
takeKey();
connectChat();
poll();
