// The stacked bars of the last 8 weeks. Only #plot is redrawn, so the title and description stay.

import { byId, number, row, say, svg } from './dom.js';

/** @import { Verdicts, Week } from './api.d.ts' */

const [TOP, BOTTOM, LEFT] = [22, 196, 36];
/** REVISE lies on the axis, where heights are easiest to compare. */
const LAYERS = /** @type {const} */ ([['REVISE', 'lined'], ['BLOCK', 'dotted'], ['APPROVE', 'hatched']]);

/** @type {(verdicts: Verdicts) => number} */
export const total = (verdicts) => verdicts.APPROVE + verdicts.REVISE + verdicts.BLOCK;

/** @type {(week: Week) => string} */
const monday = (week) => new Date(week.start).toLocaleDateString('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });

/**
 * @param {number} highest
 * @returns {number} a round step that reaches `highest` in at most four
 */
function gridStep(highest) {
  const power = 10 ** Math.floor(Math.log10(Math.max(highest / 4, 1)));
  return power * ([1, 2, 5].find((factor) => 4 * factor * power >= highest) ?? 10);
}

/** @type {Week[]} */
let shown = [];

function draw() {
  const width = byId('chart').clientWidth;
  if (width <= LEFT) return;
  const highest = Math.max(1, ...shown.map(total));
  const step = gridStep(highest);
  const steps = Math.ceil(highest / step);
  /** @type {(count: number) => number} */
  const y = (count) => BOTTOM - ((BOTTOM - TOP) * count) / (steps * step);
  const slot = (width - LEFT) / shown.length;

  const grid = Array.from({ length: steps + 1 }, (_, index) => index * step).flatMap((count) => [
    svg('line', { x1: LEFT, x2: width, y1: y(count), y2: y(count) }),
    svg('text', { x: LEFT - 8, y: y(count) + 4, class: 'tick' }, count.toLocaleString('en', { notation: 'compact' })),
  ]);
  const bars = shown.map((week, index) => {
    const [x, thickness] = [LEFT + slot * (index + 0.5), Math.min(slot * 0.62, 56)];
    let below = 0;
    const layers = LAYERS.filter(([verdict]) => week[verdict] > 0).map(([verdict, pattern]) => {
      below += week[verdict];
      const box = { x: x - thickness / 2, y: y(below), width: thickness, height: BOTTOM - y(week[verdict]) };
      return svg('rect', { ...box, class: `bar ${verdict.toLowerCase()}`, fill: `url(#${pattern})` });
    });
    return svg(
      'g',
      {},
      ...layers,
      svg('text', { x, y: y(below) - 7, class: 'rate' }, week.revise_percent === null ? '–' : rate(week.revise_percent, week)),
      svg('text', { x, y: BOTTOM + 18 }, week.week.slice(-3)),
      svg('text', { x, y: BOTTOM + 34 }, slot > 46 ? monday(week) : ''),
    );
  });
  byId('plot').replaceChildren(...grid, ...bars);
}

new ResizeObserver(draw).observe(byId('metrics'));

/** @param {Week[]} weeks */
export function showWeeks(weeks) {
  shown = weeks;
  draw();
  const rates = weeks.map((week) => `${monday(week)}: ${week.revise_percent === null ? 'no verdicts' : `${rate(week.revise_percent, week)} of ${number(total(week))}`}`);
  say('trend-desc', `Stacked bars of APPROVE, REVISE and BLOCK. The REVISE rate, by each week's Monday, was ${rates.join('; ')}.`);
  byId('week-rows').replaceChildren(...weeks.map((week) => row(week.week, [week.APPROVE, week.REVISE, week.BLOCK])));
}

/** @type {(percent: number, verdicts: { REVISE: number }) => string} a REVISE rate, which is never 0% if there was a REVISE */
export const rate = (percent, verdicts) => (percent === 0 && verdicts.REVISE > 0 ? '<1%' : `${percent}%`);
