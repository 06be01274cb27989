// The server offers the review page's key.js here too.

export * from '../key.js';
