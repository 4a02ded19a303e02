// Finds the documents of one segment that match a query.

import { QUOTE, SUBJECT, TEXT } from "./fields.js";
import { asBytes } from "./segment.js";

/** @import {Days, Label, Query, Reading, Text} from "./query.js" */
/** @import {Entry, Segment, Span} from "./segment.js" */

/** More than any position, so that doc * PLACES + position names a place. */
const PLACES = 2 ** 24;

/**
 * @param {Query} query
 * @param {Segment} segment
 * @param {Map<Query, Float32Array>} weights receives the weight of each term in each document
 * @returns {Promise<Float32Array>} for each document, more than 0 if it matches
 */
export async function match(query, segment, weights) {
  const found = new Float32Array(segment.summary.docs);
  const known = settled(query, segment);
  if (known !== undefined) return found.fill(Number(known));
  if (query.op === "not") return (await match(query.child, segment, weights)).map((weight) => Number(weight === 0));
  if ("children" in query) {
    const join = query.op === "and" ? Math.min : Math.max;
    const children = await Promise.all(query.children.map((child) => match(child, segment, weights)));
    return children.reduce((a, b) => a.map((weight, doc) => join(weight, b[doc])));
  }
  if (query.op === "text") {
    await Promise.all(query.readings.map((reading) => (reading.words.length > 1 ? phrase : word)(reading, segment, found)));
    weights.set(query, found);
  } else {
    for (const entry of await segment.entries([labelSpan(query)])) for (const doc of entry.docs) found[doc] = 1;
  }
  return found;
}

/**
 * The files that match may need, with their sizes.
 * @param {Query} query
 * @param {Segment} segment
 * @returns {[string, number][]}
 */
export function filesFor(query, segment) {
  if (settled(query, segment) !== undefined) return [];
  if (query.op === "not") return filesFor(query.child, segment);
  if ("children" in query) return query.children.flatMap((child) => filesFor(child, segment));
  const { termBytes, positionBytes } = segment.summary;
  /** @type {[string, number][]} */
  const files = [];
  /** @type {(spans: Span[], positions: boolean) => void} */
  const add = (spans, positions) => {
    for (const shard of segment.shards(spans)) {
      files.push([segment.termsFile(shard), termBytes]);
      if (positions) files.push([segment.positionsFile(shard), positionBytes]);
    }
  };
  if (query.op !== "text") add([labelSpan(query)], false);
  else for (const reading of query.readings) add(wordSpans(reading).flat(), reading.words.length > 1);
  return files;
}

/**
 * Whether all or none of a segment matches, if its summary alone tells.
 * @param {Query} query
 * @param {Segment} segment
 * @returns {boolean | undefined}
 */
function settled(query, segment) {
  const { summary } = segment;
  if (query.op === "days") {
    const [firstDay, lastDay] = query.label === "!r" ? summary.received : [summary.firstDay, summary.lastDay];
    if (query.last < firstDay || lastDay < query.first) return false;
    if (query.first <= firstDay && lastDay <= query.last) return true;
  } else if (query.op === "label") {
    if (summary.lists.some((list) => query.label === `!l${list}`)) return true;
  } else if (query.op === "not") {
    const child = settled(query.child, segment);
    if (child !== undefined) return !child;
  } else if ("children" in query) {
    const decisive = query.op === "or";
    const children = query.children.map((child) => settled(child, segment));
    if (children.includes(decisive)) return decisive;
    if (!children.includes(undefined)) return !decisive;
  }
  return undefined;
}

/**
 * @param {string} text
 * @param {boolean} prefix
 * @returns {Span}
 */
function span(text, prefix) {
  const from = asBytes(text);
  return [from, from + (prefix ? "\xff" : "\0")];
}

/**
 * @param {Label | Days} query
 * @returns {Span}
 */
function labelSpan(query) {
  return query.op === "days" ? [query.label + query.first, `${query.label}${query.last}\0`] : span(query.label, query.prefix);
}

/**
 * For each word of a reading, the words of the dictionary that answer to it.
 * @param {Reading} reading
 */
function wordSpans({ words, joiners, parts, prefix, shortest }) {
  return words.map((text, i) => {
    if (shortest) return [span(text, true), ...Array.from(text.slice(shortest), (_, more) => span(text.slice(0, shortest + more), false))];
    if (!parts) return [span(text, prefix && i === words.length - 1)];
    if (prefix || joiners.includes(text.slice(-1))) return [span(text, true)];
    return [span(text, false), ...Array.from(joiners, (joiner) => span(text + joiner, true))];
  });
}

/**
 * For each word of a reading, its entries in the reading's fields.
 * @param {Reading} reading
 * @param {Segment} segment
 */
async function lookUp(reading, segment) {
  const found = await Promise.all(wordSpans(reading).map((spans) => segment.entries(spans)));
  return found.map((entries) => entries.filter((entry) => reading.fields.includes(entry.field) && (reading.parts || !entry.tail)));
}

/**
 * What one occurrence adds to a document's weight.
 * @param {Entry} entry
 */
function worth({ field, tail }) {
  return (field === SUBJECT ? 8 : field === TEXT || field === QUOTE ? 1 : 0.5) * (tail ? 0.5 : 1);
}

/**
 * @param {Reading} reading
 * @param {Segment} segment
 * @param {Float32Array} found
 */
async function word(reading, segment, found) {
  const [entries] = await lookUp(reading, segment);
  for (const entry of entries) entry.docs.forEach((doc, i) => (found[doc] += worth(entry) * (entry.counts[i] ?? 1)));
}

/**
 * @param {Reading} reading
 * @param {Segment} segment
 * @param {Float32Array} found
 */
async function phrase(reading, segment, found) {
  const words = (await lookUp(reading, segment))
    .map((entries, offset) => ({ entries, offset, docs: new Set(entries.flatMap((entry) => entry.docs)) }))
    .sort((a, b) => a.docs.size - b.docs.size);
  let docs = new Set([...words[0].docs].filter((doc) => words.every((other) => other.docs.has(doc))));

  /** @param {typeof words[0]} word */
  const startsBy = async ({ entries, offset }) => {
    /** @type {Map<number, number>} where the phrase would start, and its worth there */
    const starts = new Map();
    const needed = entries.filter((entry) => entry.docs.some((doc) => docs.has(doc)));
    await Promise.all(needed.map((entry) => segment.positions(entry, (doc, position) => {
      if (docs.has(doc) && position >= offset) starts.set(doc * PLACES + position - offset, worth(entry));
    })));
    return starts;
  };

  // Positions are the bulk of the index. The rarest words go first, since in
  // most segments they rule the phrase out before the rest are fetched.
  const [starts, second] = await Promise.all(words.slice(0, 2).map(startsBy));
  for (let next = 1; next < words.length && starts.size > 0; next++) {
    const allowed = next === 1 ? second : await startsBy(words[next]);
    for (const start of starts.keys()) if (!allowed.has(start)) starts.delete(start);
    docs = new Set(Array.from(starts.keys(), (start) => Math.floor(start / PLACES)));
  }
  for (const [start, weight] of starts) found[Math.floor(start / PLACES)] += weight;
}
