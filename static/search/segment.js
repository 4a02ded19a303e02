// Reads one segment of the index: its dictionary, positions and rows.

import { LABEL } from "./fields.js";
import { Numbers } from "./files.js";

const SHARDS_PER_POSITIONS = 3;
const ROWS_PER_FILE = 100;
const KINDS = 32; // a byte below this ends a word in the dictionary

/**
 * @typedef {object} Summary what the manifest says of a segment
 * @property {string} folder
 * @property {number} docs
 * @property {string} firstDay
 * @property {string} lastDay
 * @property {[string, string]} received the first and last day of arrival
 * @property {string[]} lists those that hold every document
 * @property {string} bounds
 * @property {number} termBytes
 * @property {number} positionBytes
 *
 * @typedef {[string, string]} Span the words from one up to, but without, another, as bytes
 *
 * @typedef {object} Entry a word in a field
 * @property {number} field
 * @property {boolean} tail whether it is the end of a longer word
 * @property {number[]} docs
 * @property {number[]} counts how often it stands in each; empty for tails and labels
 * @property {number} shard
 * @property {number} firsts how many first positions come before its own in the shard
 * @property {number} steps how many steps do
 *
 * @typedef {object} Row
 * @property {string} subject
 * @property {string} author
 * @property {string} url
 * @property {string} page
 * @property {string} anchor
 * @property {string} thread
 * @property {string[]} lists
 * @property {Date} date
 */

/**
 * Spells text with one character for each byte of its UTF-8, so that strings
 * compare in the dictionary's order.
 * @param {string} text
 */
export function asBytes(text) {
  return String.fromCharCode(...new TextEncoder().encode(text));
}

export class Segment {
  /**
   * @param {Summary} summary
   * @param {import("./files.js").Files} files
   */
  constructor(summary, files) {
    this.summary = summary;
    this.bounds = summary.bounds ? summary.bounds.split(" ").map(asBytes) : [];
    /** @param {string} name */
    this.file = (name) => files.get(summary.folder, name);
  }

  /**
   * The shards that may hold words of the spans.
   * @param {Span[]} spans
   */
  shards(spans) {
    return Array.from({ length: this.bounds.length + 1 }, (_, shard) => shard).filter((shard) =>
      spans.some(([from, to]) => (this.bounds[shard - 1] ?? "") < to && from < (this.bounds[shard] ?? "\xff")),
    );
  }

  /** @param {number} shard */
  termsFile(shard) {
    return `t${shard}`;
  }

  /** @param {number} shard */
  positionsFile(shard) {
    return `p${Math.floor(shard / SHARDS_PER_POSITIONS)}`;
  }

  /** @param {number} doc */
  rowsFile(doc) {
    return `r${Math.floor(doc / ROWS_PER_FILE)}`;
  }

  /**
   * The entries of the words in the spans.
   * @param {Span[]} spans
   */
  async entries(spans) {
    const found = this.shards(spans).map(async (shard) => readShard(await this.file(this.termsFile(shard)), shard, spans));
    return (await Promise.all(found)).flat();
  }

  /**
   * Calls back with every place of a whole word.
   * @param {Entry} entry
   * @param {(doc: number, position: number) => void} visit
   */
  async positions(entry, visit) {
    const sections = await this.file(this.positionsFile(entry.shard));
    const [firsts, steps] = sections.slice(2 * (entry.shard % SHARDS_PER_POSITIONS)).map((bytes) => new Numbers(bytes));
    firsts.skip(entry.firsts);
    steps.skip(entry.steps);
    entry.docs.forEach((doc, i) => {
      let position = firsts.next();
      visit(doc, position);
      for (let n = 1; n < entry.counts[i]; n++) visit(doc, (position += steps.next()));
    });
  }

  /**
   * @param {number} doc
   * @returns {Promise<Row>}
   */
  async row(doc) {
    const columns = await this.file(this.rowsFile(doc));
    let rows = decodedRows.get(columns);
    if (!rows) decodedRows.set(columns, (rows = readRows(columns)));
    return rows[doc % ROWS_PER_FILE];
  }
}

/** @type {WeakMap<Uint8Array[], Row[]>} */
const decodedRows = new WeakMap();

/** @param {Uint8Array[]} columns */
function readRows(columns) {
  const [titles, links, keys, lists, dates] = columns.map((column) =>
    new TextDecoder().decode(column).split("\n").slice(0, -1).map((line) => line.split("\t")),
  );
  let seconds = 0;
  return titles.map(([subject, author], i) => {
    const [url, page] = links[i];
    const [anchor, thread] = keys[i];
    seconds += Number(dates[i][0]);
    return { subject, author, url, page, anchor, thread, lists: lists[i], date: new Date(seconds * 1000) };
  });
}

/**
 * @param {Uint8Array[]} sections
 * @param {number} shard
 * @param {Span[]} spans
 */
function readShard([words, ...numbers], shard, spans) {
  const [sizes, gaps, counts] = numbers.map((bytes) => new Numbers(bytes));
  /** @type {Entry[]} */
  const found = [];
  const from = spans.reduce((least, span) => (span[0] < least ? span[0] : least), "\xff");
  let word = "";
  let firsts = 0;
  let steps = 0;
  for (let at = 0; at < words.length; at++) {
    word = word.slice(0, sizes.next());
    while (words[at] >= KINDS) word += String.fromCharCode(words[at++]);
    if (word >= from && spans.every((span) => word >= span[1])) break;
    const wanted = word >= from && spans.some((span) => span[0] <= word && word < span[1]);
    const field = words[at] >> 1;
    const tail = (words[at] & 1) === 1;
    /** @type {Entry | null} */
    const entry = wanted ? { field, tail, docs: [], counts: [], shard, firsts, steps } : null;
    if (entry) found.push(entry);
    for (let n = sizes.next(), doc = -1; n > 0; n--) {
      doc += gaps.next() + 1;
      entry?.docs.push(doc);
      if (tail || field === LABEL) continue;
      const count = counts.next();
      entry?.counts.push(count);
      firsts++;
      steps += count - 1;
    }
  }
  return found;
}
