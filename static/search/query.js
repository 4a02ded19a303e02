// Parses a query into a tree. NOT binds tightest, then AND or nothing, then OR.

import { t } from "../translate.js";
import { dayRange } from "./dates.js";
import { QueryError } from "./errors.js";
import { ANYWHERE, FILTERS, PREFIXES, holdsNames, labelText, prefixNamed } from "./fields.js";
import { NAMES, PROSE, split } from "./words.js";

/**
 * @typedef {object} Reading a term's text as the fields with the same joiners split it
 * @property {number[]} fields
 * @property {string} joiners
 * @property {string[]} words more than one make a phrase
 * @property {boolean} parts whether the one word may be a run of parts of a longer one
 * @property {boolean} prefix whether the last word may go on
 * @property {number} [shortest] if the word is a hash, how few of its digits a message may give
 *
 * @typedef {{op: "text", readings: Reading[], plain: boolean}} Text plain: it has no prefix
 * @typedef {{op: "label", label: string, prefix: boolean}} Label
 * @typedef {{op: "days", label: string, first: string, last: string}} Days
 * @typedef {{op: "and" | "or", children: Query[]}} Group
 * @typedef {{op: "not", child: Query}} Not
 * @typedef {Text | Label | Days | Group | Not} Query
 *
 * @typedef {object} Hint how a part of the query was read, where the reader may have meant otherwise
 * @property {string} text
 * @property {{label: string, query: string}} [other] the query as it may have been meant
 * @property {boolean} [help] whether the table of prefixes would help
 *
 * @typedef {object} Options
 * @property {boolean} [quotes] whether the index has quoted text
 * @property {(hint: Hint) => void} [hint]
 */

const MAX_QUERY = 1000;
const FLAGS = new Map([["is:patch", "!p"], ["has:attachment", "!a"]]);
const ON_LORE_ONLY = ["dt", "patchid"];
const BLOBS = ["dfpre", "dfpost", "dfblob"];
/** The fewest digits that git prints of a blob's ID. */
const SHORTEST_BLOB = 7;

/** What follows the dash in an error code or an option, which nobody means to leave out: -EINVAL, -l, -O2, -march=x86. */
const OPTION = /^(E[A-Z2]{2,}|[a-zA-Z]|[a-uw-zA-UW-Z]\d+|\w[\w-]*=.*)$/;
/** A word after which a dash starts an option: ./configure, mkfs.ext4, run.sh, or another option. */
const COMMAND = /(?:^|\s)(\.\/\S+|[a-z][\w-]*\.(?!com|org|net)(?:sh|py|[a-z][a-z\d]{2,})|--\w\S*)\s+$/;

/**
 * @param {string} text
 * @param {Date} now what "ago" counts from
 * @param {Options} [options]
 * @returns {Query}
 * @throws {QueryError}
 */
export function parse(text, now, options = {}) {
  if (text.length > MAX_QUERY) throw new QueryError(t("The query is longer than {1} characters. Shorten it.", MAX_QUERY));
  const parser = new Parser(text.replace(/[“”„]/g, '"'), now, options);
  const query = parser.alternatives("");
  if (parser.take(/^\)/)) throw new QueryError(t("There is a “)” with no “(” before it."));
  if (!query) throw new QueryError(t("The query has no words. Punctuation is not searched."));
  return query;
}

/**
 * Limits a query to one list.
 * @param {Query} query
 * @param {string} list
 * @returns {Query}
 */
export function inList(query, list) {
  return { op: "and", children: [query, listLabel(list, false)] };
}

/**
 * The terms that a result has, as opposed to those that it lacks.
 * @param {Query} query
 * @returns {Text[]}
 */
export function soughtTerms(query, sought = true) {
  if (query.op === "not") return soughtTerms(query.child, !sought);
  if ("children" in query) return query.children.flatMap((child) => soughtTerms(child, sought));
  return query.op === "text" && sought ? [query] : [];
}

// Each rule takes the prefix in force, as in s:(a OR b), and gives null for
// what is only punctuation.
class Parser {
  /**
   * @param {string} text
   * @param {Date} now
   * @param {Options} options
   */
  constructor(text, now, options) {
    this.text = this.rest = text;
    this.now = now;
    this.options = options;
    /** Where the last word that was taken for an option ends. */
    this.optionEnd = -1;
  }

  /** @param {RegExp} pattern */
  take(pattern) {
    const found = pattern.exec(this.rest.trimStart());
    if (found) this.rest = this.rest.trimStart().slice(found[0].length);
    return found;
  }

  /** Whether the terms of one alternative end here. */
  get atEnd() {
    return /^\s*($|\)|OR(?![^\s()"]))/.test(this.rest);
  }

  /**
   * @param {string} prefix
   * @returns {Query | null}
   */
  alternatives(prefix) {
    const children = [this.terms(prefix)];
    while (this.take(/^OR/)) children.push(this.terms(prefix));
    if (children.length > 1 && children.includes(null)) throw new QueryError(t("OR needs a word on each side."));
    return group("or", children);
  }

  /** @param {string} prefix */
  terms(prefix) {
    const children = [];
    while (!this.atEnd) {
      if (this.take(/^AND(?![^\s()"])/) && (children.length === 0 || this.atEnd)) {
        throw new QueryError(t("AND needs a word on each side."));
      }
      children.push(this.term(prefix));
    }
    return group("and", children);
  }

  /**
   * @param {string} prefix
   * @returns {Query | null}
   */
  term(prefix) {
    const not = this.take(/^NOT(?![^\s()"])/) ?? (this.dashLeavesOut() ? this.take(/^-/) : null);
    if (not) {
      const child = this.atEnd ? null : this.term(prefix);
      if (!child) throw new QueryError(t("{1} needs a word after it.", not[0]));
      return { op: "not", child };
    }
    prefix = this.prefix() ?? prefix;
    if (this.take(/^\(/)) {
      const inner = this.alternatives(prefix);
      if (!this.take(/^\)/)) throw new QueryError(t("There is a “(” with no “)” after it."));
      return inner;
    }
    const quoted = this.take(/^"([^"]*)"(\*?)/);
    // Brackets that touch a word, as in read(2), are part of it.
    const bare = quoted ? null : this.take(/^[^\s()"](?:[^\s()"]|\([^\s()"]*\))*/);
    const text = quoted ? quoted[1] + quoted[2] : bare?.[0];
    if (text === undefined) throw new QueryError(t("A phrase has no closing quotation mark."));
    if (FILTERS.includes(prefix)) return filter(prefix, text, this.now);
    const leaf = BLOBS.includes(prefix) ? blob(prefix, text) : words(prefix, text, quoted !== null);
    if (!leaf && prefix) throw new QueryError(t("{1} needs a word. Punctuation is not searched.", `${prefix}:`));
    return leaf;
  }

  /** Whether a dash comes next that negates. Those of --option, -> and -EINVAL do not. */
  dashLeavesOut() {
    this.rest = this.rest.trimStart();
    if (!/^-[\p{L}\p{N}_"(]/u.test(this.rest)) return false;
    const word = /^-([^\s()"]+)(?![^\s)])/.exec(this.rest)?.[1];
    if (!word || prefixNamed(/^([\w-]+):/.exec(word)?.[1] ?? "")) return true;

    const before = this.text.slice(0, -this.rest.length);
    /** @param {string} spelling */
    const respelled = (spelling) => before + spelling + this.rest.slice(1 + word.length);
    const isOption = OPTION.test(word) || COMMAND.test(before) || before.trimEnd().length === this.optionEnd;
    // An error code is no part of a command, so a dash after it is judged afresh.
    if (isOption && word[0] !== "E") this.optionEnd = before.length + 1 + word.length;
    this.options.hint?.(isOption
      ? { text: t("“{1}” is searched for.", `-${word}`), other: { label: t("Leave it out instead"), query: respelled(`NOT ${word}`) } }
      : { text: t("Messages with “{1}” are left out.", word), other: { label: t("Search for “{1}” instead", `-${word}`), query: respelled(`"-${word}"`) } });
    return !isOption;
  }

  /** Takes a prefix, if one comes next. Other words with a colon are text: "net: fix", std::vector, a URL, C:\temp. */
  prefix() {
    const [, typed, next] = /^\s*([a-z][a-z-]*):(?!:|\/\/|\\)(\S?)/i.exec(this.rest) ?? [];
    if (!typed) return null;
    const name = prefixNamed(typed);
    const hasValue = next !== "" && next !== ")";
    if (!name) {
      if (hasValue && ON_LORE_ONLY.includes(typed)) throw new QueryError(t("This archive has no {1} prefix.", `${typed}:`));
      if (hasValue) this.options.hint?.({ text: t("There is no prefix {1}, so it is searched for as a word.", `${typed}:`), help: true });
      return null;
    }
    // With a space after it, a header's name is still a prefix, but "list: fix a leak" or "R: help" is a subject.
    const isHeader = /^(subject|from)$/i.test(typed);
    if (!hasValue && !isHeader && typed !== name) {
      this.options.hint?.({ text: t("{1} is searched for as a word. A prefix has no space after its colon.", `${typed}:`) });
      return null;
    }
    if (name === "q" && !this.options.quotes) {
      throw new QueryError(t("Quoted text is not searched in this archive, so there is no q:. Leave it out to find the message that was quoted."));
    }
    this.take(/^[^:]+:/);
    if (isHeader ? this.atEnd : !hasValue) throw new QueryError(t("{1} needs a value right after the colon.", `${typed}:`));
    return name;
  }
}

/**
 * @param {"and" | "or"} op
 * @param {(Query | null)[]} members
 * @returns {Query | null}
 */
function group(op, members) {
  const children = members.filter((member) => member !== null);
  return children.length > 1 ? { op, children } : (children[0] ?? null);
}

/**
 * @param {string} prefix
 * @param {string} text
 * @param {boolean} quoted
 * @returns {Text | null}
 */
function words(prefix, text, quoted) {
  const readings = [PROSE, NAMES].map((joiners) => {
    const fields = (PREFIXES.get(prefix) ?? ANYWHERE).filter((field) => holdsNames(field) === (joiners === NAMES));
    const words = split(text, joiners).map((word) => word.text);
    const parts = words.length === 1 && !(quoted && joiners === PROSE);
    return { fields, joiners, words, parts, prefix: text.endsWith("*") };
  });
  const useful = readings.filter((reading) => reading.fields.length > 0 && reading.words.length > 0);
  return useful.length > 0 ? { op: "text", readings: useful, plain: !prefix } : null;
}

/**
 * A blob's ID, of which the query and the mail may each give any number of digits.
 * @param {string} prefix
 * @param {string} text
 * @returns {Text}
 */
function blob(prefix, text) {
  const id = /^([0-9a-f]{4,64})\*?$/.exec(text.toLowerCase())?.[1];
  if (!id) throw new QueryError(t("{1} needs a blob's ID, as in the index line of a diff: four or more hex digits.", `${prefix}:`));
  const fields = PREFIXES.get(prefix) ?? [];
  return { op: "text", plain: false, readings: [{ fields, joiners: PROSE, words: [id], parts: false, prefix: true, shortest: SHORTEST_BLOB }] };
}

/**
 * @param {string} name
 * @param {string} value
 * @param {Date} now
 * @returns {Label | Days}
 */
function filter(name, value, now) {
  const prefix = value.endsWith("*");
  const stem = prefix ? value.slice(0, -1) : value;
  if (name === "l") return listLabel(stem, prefix);
  if (name === "m") return { op: "label", label: `#${labelText(stem.replace(/^<|>$/g, ""))}`, prefix };
  if (name === "d" || name === "rt") {
    const [first, last] = dayRange(name, value, now);
    return { op: "days", label: `!${name[0]}`, first, last };
  }
  const label = FLAGS.get(`${name}:${value.toLowerCase()}`);
  if (!label) throw new QueryError(t("There is no {1}, only is:patch and has:attachment.", `${name}:${value}`));
  return { op: "label", label, prefix: false };
}

/**
 * @param {string} list
 * @param {boolean} prefix
 * @returns {Label}
 */
function listLabel(list, prefix) {
  return { op: "label", label: `!l${labelText(list)}`, prefix };
}
