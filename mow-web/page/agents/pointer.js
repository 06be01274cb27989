// Which rows the person is aiming at.

import { byId } from './dom.js';

/** The rows in view hold still for this long after the pointer has moved over them, or a finger has touched them. */
const AIMING_MS = 1500;

/** @type {Element | null} */
let hovered = null;
let isMoving = false;

/** @type {(node: Element) => boolean} */
export const isHovered = (node) => node === hovered;
export const isAiming = () => isMoving;

/** @param {() => void} rest It is called when rows may move again. */
export function followPointer(rest) {
  const list = byId('agents');
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  const aim = () => {
    isMoving = true;
    clearTimeout(timer);
    timer = setTimeout(() => {
      isMoving = false;
      rest();
    }, AIMING_MS);
  };
  list.addEventListener('pointermove', aim);
  list.addEventListener('touchend', aim, { passive: true });
  list.addEventListener('pointerover', ({ target }) => (hovered = /** @type {Element} */ (target).closest('#agents > li')));
  list.addEventListener('pointerleave', () => (hovered = null));
}
