// Builds elements. Data only ever becomes text nodes and attributes, never markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} node
 * @param {Attributes} attributes
 * @param {(Node | string | number)[]} children
 * @returns {E}
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children.map((child) => (child instanceof Node ? child : String(child))));
  return node;
}

/** @type {(tag: string, attributes: Attributes, ...children: (Node | string | number)[]) => HTMLElement} */
export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: (Node | string | number)[]) => SVGElement} */
export const svg = (tag, attributes, ...children) => fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  const node = document.getElementById(id);
  if (!node) throw new Error(`the page has no #${id}`);
  return node;
}

/**
 * Changes an element's text only if that differs, so that a screen reader does not announce it again.
 * @param {string} id
 * @param {string} text
 * @param {string} [tone] for the style sheet
 */
export function say(id, text, tone = '') {
  const node = byId(id);
  if (node.textContent !== text) node.textContent = text;
  node.dataset.tone = tone;
}

/** @type {(count: number) => string} */
export const number = (count) => count.toLocaleString('en');

/** @type {(name: string, cells: (string | number)[]) => HTMLElement} */
export const row = (name, cells) => html('tr', {}, html('th', { scope: 'row' }, name), ...cells.map((cell) => html('td', {}, cell)));
