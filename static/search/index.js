// Runs a query over all segments, newest first, and ranks what it finds.

import { t } from "../translate.js";
import { FetchError } from "./errors.js";
import { Files } from "./files.js";
import { filesFor, match } from "./match.js";
import { soughtTerms } from "./query.js";
import { Segment } from "./segment.js";

/** @import {Query} from "./query.js" */

/**
 * @typedef {{format: number, older: string, segments: import("./segment.js").Summary[]}} Manifest
 * @typedef {{segment: Segment, doc: number, weights: number[]}} Hit weights: of each term sought
 */

const FORMAT = 2;
/** How many bytes are asked for at once. Waves grow slowly until there is something to show. */
const FIRST_WAVE = 200_000;
const LARGEST_WAVE = 2_000_000;

export class Index {
  /**
   * @param {string} manifest as the search page carries it
   * @param {string} root the site's URL
   */
  constructor(manifest, root) {
    this.manifest = manifest;
    this.files = new Files(root);
  }

  /**
   * Gives the search as it stands after each wave of requests. Hits are only
   * ever added at the end, and the last state is done.
   * @param {Query} query
   * @param {boolean} [whole] whether only the last state is of use, so that small waves would only take longer
   * @returns {AsyncGenerator<Search>}
   */
  async *search(query, whole = false) {
    const search = new Search(query);
    /** @type {Segment[]} */
    let wave = [];
    /** @type {(() => unknown)[]} */
    let requests = [];
    let bytes = 0;
    let limit = whole ? LARGEST_WAVE : FIRST_WAVE;
    const run = () => {
      // Asking for positions before they are known to be needed saves a round
      // trip. A failure counts only if match comes to need the file.
      if (search.searched === 0 && bytes <= FIRST_WAVE) for (const request of requests) request();
      return search.add(wave);
    };
    for await (const segment of this.segments()) {
      const files = new Map(filesFor(query, segment));
      const cost = [...files.values()].reduce((sum, size) => sum + size, 0);
      if (bytes > 0 && bytes + cost > limit) {
        await run();
        yield search;
        [wave, requests, bytes] = [[], [], 0];
        limit = search.hits.length > 0 ? LARGEST_WAVE : Math.min(1.5 * limit, LARGEST_WAVE);
      }
      wave.push(segment);
      for (const name of files.keys()) requests.push(() => segment.file(name));
      bytes += cost;
    }
    await run();
    search.done = true;
    yield search;
  }

  /** Gives the segments, newest first. */
  async *segments() {
    /** @type {Manifest} */
    let manifest = JSON.parse(this.manifest);
    if (manifest.format !== FORMAT) throw new FetchError(t("The index is newer or older than this page's scripts. Reload the page."), false);
    for (;;) {
      for (const summary of manifest.segments.reverse()) yield new Segment(summary, this.files);
      if (!manifest.older) return;
      const [json] = await this.files.get(manifest.older, "s0");
      manifest = JSON.parse(new TextDecoder().decode(json));
    }
  }
}

/** What a query has found so far. */
export class Search {
  /** @param {Query} query */
  constructor(query) {
    this.query = query;
    this.terms = soughtTerms(query);
    /** @type {Hit[]} newest first */
    this.hits = [];
    this.done = false;
    /** How many documents were searched for words, and how many of them had each term. */
    this.searched = 0;
    this.frequencies = this.terms.map(() => 0);
  }

  /** @param {Segment[]} segments newest first */
  async add(segments) {
    const results = await Promise.all(segments.map(async (segment) => {
      /** @type {Map<Query, Float32Array>} */
      const weights = new Map();
      return { segment, weights, found: await match(this.query, segment, weights) };
    }));
    for (const { segment, weights, found } of results) {
      const byTerm = this.terms.map((term) => weights.get(term) ?? new Float32Array());
      if (weights.size > 0) this.searched += found.length;
      byTerm.forEach((docs, term) => (this.frequencies[term] += docs.filter(Boolean).length));
      for (let doc = found.length - 1; doc >= 0; doc--) {
        if (found[doc] > 0) this.hits.push({ segment, doc, weights: byTerm.map((docs) => docs[doc] ?? 0) });
      }
    }
  }

  /** The hits by BM25 without its regard for length, and the newer first among equals. */
  best() {
    const rarity = this.frequencies.map((n) => Math.log(1 + (this.searched - n + 0.5) / (n + 0.5)));
    return this.hits
      .map((hit) => ({ hit, score: hit.weights.reduce((sum, weight, term) => sum + (rarity[term] * weight) / (weight + 2), 0) }))
      .sort((a, b) => b.score - a.score)
      .map(({ hit }) => hit);
  }
}
