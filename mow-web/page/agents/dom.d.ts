// The server offers the review page's dom.js here too.

export * from '../dom.js';
