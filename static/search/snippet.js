// Finds the passage of a message that best shows why it matched.

import { split } from "./words.js";

/** @import {Reading, Text} from "./query.js" */
/** @typedef {{start: number, end: number, term: number}} Mark */

const LENGTH = 240;
const LEAD = 60; // characters shown before the first mark

/**
 * Where the terms stand in a text, in order and without overlaps.
 * @param {string} text
 * @param {Text[]} terms
 * @param {number[]} fields those that the text belongs to
 */
export function findMarks(text, terms, fields) {
  /** @type {Map<string, import("./words.js").Word[]>} */
  const splits = new Map();
  /** @type {Mark[]} */
  const marks = [];
  terms.forEach(({ readings }, term) => {
    const reading = readings.find((reading) => reading.fields.some((field) => fields.includes(field)));
    if (!reading) return;
    const words = splits.get(reading.joiners) ?? split(text, reading.joiners);
    splits.set(reading.joiners, words);
    for (let i = 0, n = reading.words.length; i + n <= words.length; i++) {
      if (reading.words.every((_, k) => answers(words[i + k].text, reading, k))) {
        marks.push({ start: words[i].start, end: words[i + n - 1].end, term });
      }
    }
  });
  let end = 0;
  return marks.sort((a, b) => a.start - b.start || b.end - a.end).filter((mark) => {
    const clear = mark.start >= end;
    if (clear) end = mark.end;
    return clear;
  });
}

/**
 * Whether a word of the text answers to word k of a reading.
 * @param {string} word
 * @param {Reading} reading
 * @param {number} k
 */
function answers(word, { words, joiners, parts, prefix, shortest }, k) {
  const sought = words[k];
  if (shortest && word.length >= shortest && sought.startsWith(word)) return true;
  const open = (prefix && k === words.length - 1) || (parts && joiners.includes(sought.slice(-1)));
  for (let at = word.indexOf(sought); at >= 0; at = word.indexOf(sought, at + 1)) {
    const end = at + sought.length;
    const starts = at === 0 || (parts && joiners.includes(word[at - 1]));
    if (starts && (open || end === word.length || (parts && joiners.includes(word[end])))) return true;
  }
  return false;
}

/**
 * The text, or a part of it, as text nodes and mark elements.
 * @param {string} text
 * @param {Mark[]} marks
 * @returns {(string | Node)[]}
 */
export function marked(text, marks, start = 0, end = text.length) {
  const nodes = [];
  for (const mark of marks.filter((mark) => mark.start >= start && mark.start < end)) {
    const element = document.createElement("mark");
    element.textContent = text.slice(mark.start, mark.end);
    nodes.push(text.slice(start, mark.start), element);
    start = mark.end;
  }
  return [...nodes, text.slice(start, end)];
}

/**
 * The first passage with the most different terms, or else the start.
 * @param {string} text with single spaces
 * @param {Mark[]} marks
 */
export function passage(text, marks) {
  let first = 0;
  let most = 0;
  marks.forEach((mark, i) => {
    const near = marks.slice(i, i + LENGTH / 2).filter((other) => other.end <= mark.start + LENGTH - LEAD);
    const count = Math.max(1, new Set(near.map((other) => other.term)).size);
    if (count > most) [first, most] = [mark.start, count];
  });
  const space = text.indexOf(" ", first - LEAD);
  const start = first <= LEAD ? 0 : space >= 0 && space < first ? space + 1 : whole(text, first - LEAD / 2);
  const lastSpace = text.lastIndexOf(" ", start + LENGTH);
  const end = start + LENGTH >= text.length ? text.length : lastSpace > start + LENGTH / 2 ? lastSpace : whole(text, start + LENGTH);
  return [start > 0 ? "… " : "", ...marked(text, marks, start, end), end < text.length ? " …" : ""];
}

/**
 * Moves an offset out of the middle of a surrogate pair.
 * @param {string} text
 * @param {number} offset
 */
function whole(text, offset) {
  return /[\udc00-\udfff]/.test(text[offset]) ? offset + 1 : offset;
}
