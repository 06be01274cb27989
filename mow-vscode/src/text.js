// Keeps an agent's text from being read as the editor's markup.

/**
 * The editor draws `$(name)` as an icon, and `[words](command:name)` as a link that runs a command. A space of no width breaks both.
 * @type {(text: string) => string}
 */
exports.plain = (text) => text.replace(/([$\]])\(/g, '$1\u200b(').replace(/[\u202a-\u202e\u2066-\u2069]/g, ' ');
