// The parts of a message, numbered as in generator/internal/search/fields.go,
// and the prefixes that name them in a query.

export const TEXT = 0;
const REMOVED = 1;
const ADDED = 2;
const SECTION = 3;
export const SUBJECT = 4;
export const FROM = 5;
const TO = 6;
const CC = 7;
export const PATH = 8;
const ATTACHMENT = 9;
const CONTEXT = 10;
const OLD_BLOB = 11;
const NEW_BLOB = 12;
export const QUOTE = 13;
export const LABEL = 14;

export const BODY = [TEXT, REMOVED, ADDED, SECTION, CONTEXT, OLD_BLOB, NEW_BLOB];

/**
 * Whether a field holds addresses or file names, in which more characters belong to a word.
 * @param {number} field
 */
export const holdsNames = (field) => FROM <= field && field <= ATTACHMENT;

/** Where a word without a prefix is looked for. */
export const ANYWHERE = [...BODY, SUBJECT, FROM, PATH, ATTACHMENT];

export const PREFIXES = new Map([
  ["s", [SUBJECT]],
  ["f", [FROM]],
  ["t", [TO]],
  ["c", [CC]],
  ["tc", [TO, CC]],
  ["a", [FROM, TO, CC]],
  ["b", BODY],
  ["nq", BODY],
  ["bs", [...BODY, SUBJECT]],
  ["n", [ATTACHMENT]],
  ["dfn", [PATH]],
  ["dfhh", [SECTION]],
  ["dfa", [REMOVED]],
  ["dfb", [ADDED]],
  ["dfctx", [CONTEXT]],
  ["dfpre", [OLD_BLOB]],
  ["dfpost", [NEW_BLOB]],
  ["dfblob", [OLD_BLOB, NEW_BLOB]],
  ["q", [QUOTE]],
]);

/** The prefixes that name a fact about a message, and no part of its text. */
export const FILTERS = ["d", "rt", "m", "l", "is", "has"];

/** What mail programs and other archives call the prefixes. */
const LONG_NAMES = new Map(Object.entries({
  subject: "s", title: "s", from: "f", author: "f", sender: "f", to: "t", cc: "c", body: "b", quote: "q", date: "d", received: "rt",
  list: "l", id: "m", mid: "m", msgid: "m", "message-id": "m", attachment: "n", filename: "n", path: "dfn",
}));

/**
 * @param {string} name as typed: short or long, in any case
 * @returns {string | undefined} the prefix that it stands for
 */
export function prefixNamed(name) {
  const lower = name.toLowerCase();
  return PREFIXES.has(lower) || FILTERS.includes(lower) ? lower : LONG_NAMES.get(lower);
}

/**
 * Spells a list's name or a Message-ID as the index's labels do.
 * @param {string} name
 */
export function labelText(name) {
  return name.replace(/[\0- ]/g, "").replace(/[A-Z]/g, (c) => c.toLowerCase());
}
