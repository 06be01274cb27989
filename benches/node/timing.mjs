/**
 * Prints, as JSON, the median seconds of one call of each function. They take turns, in batches of about 30 ms.
 * @param {((call: number) => unknown)[]} works each gets a count, so that it can vary its input
 */
export function report(works) {
  /** @type {unknown} */
  let kept;
  /** @type {(work: (call: number) => unknown, calls: number) => number} */
  const batch = (work, calls) => {
    const started = performance.now();
    for (let call = 0; call < calls; call += 1) kept = work(call);
    return (performance.now() - started) / 1000 / calls;
  };
  const sizes = works.map((work) => Math.ceil(0.03 / Math.min(batch(work, 2000), batch(work, 2000))));
  const rounds = Array.from({ length: 21 }, () => works.map((work, index) => batch(work, sizes[index])));
  if (kept === undefined) throw new Error('the last function returned nothing');
  console.log(JSON.stringify(works.map((_, index) => rounds.map((round) => round[index]).sort((a, b) => a - b)[10])));
}
