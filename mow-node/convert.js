'use strict';
// Checks the types of arguments, so that an error names the argument and has Node's usual code.

/**
 * @param {string} name
 * @param {string} wanted
 * @returns {never}
 */
function refuse(name, wanted) {
  throw Object.assign(new TypeError(`${name} must be ${wanted}`), { code: 'ERR_INVALID_ARG_TYPE' });
}

/** @type {(value: unknown, name: string) => string} */
const text = (value, name) => (typeof value === 'string' ? value : refuse(name, 'a string'));

/** @type {(value: unknown, name: string) => string | undefined} */
const optionalText = (value, name) => (value === undefined ? value : text(value, name));

/** @type {(value: unknown, name: string) => number} */
const number = (value, name) => (typeof value === 'number' && !Number.isNaN(value) ? value : refuse(name, 'a number'));

/** @type {(value: unknown, name: string) => number | undefined} */
const optionalNumber = (value, name) => (value === undefined || value === null ? undefined : number(value, name));

/** @type {(value: unknown, name: string) => string} */
const textOrNumber = (value, name) => {
  if (typeof value === 'string') return value;
  return Number.isFinite(value) ? String(value) : refuse(name, 'a string or a number');
};

/** @type {<T>(value: T, name: string) => T} */
const object = (value, name) => (typeof value === 'object' && value && !Array.isArray(value) ? value : refuse(name, 'an object'));

/** @type {<T>(value: readonly T[], name: string) => readonly T[]} */
const array = (value, name) => (Array.isArray(value) ? value : refuse(name, 'an array'));

/** @type {(value: readonly string[], name: string) => string[]} */
const texts = (value, name) => Array.from(array(value, name), (item) => text(item, `each item of ${name}`));

/** @type {(value: unknown, name: string) => string} */
const json = (value, name) => {
  object(value, name);
  return stringify(value, name);
};

/** @type {(items: readonly unknown[], name: string) => string} */
const listOf = (items, name) => stringify(array(items, name), name);

/** @type {(value: unknown, name: string) => string} */
const stringify = (value, name) => {
  try {
    return JSON.stringify(value);
  } catch {
    return refuse(name, 'an object that JSON can hold');
  }
};

/**
 * Passes a reply's warnings on, and returns its text.
 * @type {(reply: { text: string, warnings: string[] }, options: { onWarning?: (warning: string) => void }) => string}
 */
const unwrap = (reply, { onWarning = (warning) => process.emitWarning(warning, 'MowWarning') }) => {
  if (typeof onWarning !== 'function') refuse('onWarning', 'a function');
  reply.warnings.forEach((warning) => onWarning(warning));
  return reply.text;
};

/** @type {(options: { home?: string }) => string | undefined} */
const homeOf = (options) => optionalText(object(options, 'options').home, 'home');

module.exports = { homeOf, listOf, refuse, text, optionalText, number, optionalNumber, textOrNumber, object, array, texts, json, unwrap };
