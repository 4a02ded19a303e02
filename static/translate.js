// The scripts' words, in the site's language. A phrase is named by its English
// text, and {1}, {2} and so on stand for its values.

/** A build fills this in. @type {{language: string, phrases: Record<string, Record<string, string> | undefined>}} */
const catalogue = { language: "en", phrases: {} };

export const language = catalogue.language;

/**
 * @template T
 * @param {string} text
 * @param {T[]} values
 */
const fill = (text, values) => text.split(/\{([1-9])\}/).map((piece, i) => (i % 2 ? values[Number(piece) - 1] ?? "" : piece));

/**
 * A phrase whose values may be links, as pieces for an element.
 * @param {string} english
 * @param {(string | Node)[]} values
 */
export const phrase = (english, ...values) => fill(catalogue.phrases[english]?.other ?? english, values);

/**
 * @param {string} english
 * @param {(string | number)[]} values
 */
export const t = (english, ...values) => phrase(english, ...values.map(String)).join("");

/**
 * A phrase whose form depends on a count, which is its first value.
 * @param {string} one
 * @param {string} other
 * @param {number} count
 * @param {(string | number)[]} values
 */
export function n(one, other, count, ...values) {
  const forms = catalogue.phrases[other];
  const text = forms ? forms[new Intl.PluralRules(language).select(count)] ?? forms.other : count === 1 ? one : other;
  return fill(text, [count.toLocaleString(language), ...values]).join("");
}
