// Runs the site's scripts for the Go tests: a task as JSON on standard input,
// and its answers as JSON on standard output.

import { json } from "node:stream/consumers";
import { QueryError } from "../../../../static/search/errors.js";
import { Index } from "../../../../static/search/index.js";
import { parse } from "../../../../static/search/query.js";
import { NAMES, PROSE, split } from "../../../../static/search/words.js";

/** @typedef {{texts?: string[], queries?: string[], manifest: string, root: string, now: string, best: boolean, quotes: boolean}} Task */
const task = /** @type {Task} */ (await json(process.stdin));
const index = new Index(task.manifest, task.root || "file:///");

/** @param {string} query */
async function search(query) {
  /** @type {string[]} */
  const hints = [];
  try {
    for await (const found of index.search(parse(query, new Date(task.now), { quotes: task.quotes, hint: (hint) => hints.push(hint.other?.query ?? hint.text) }))) {
      if (!found.done) continue;
      const rows = [];
      for (const hit of task.best ? found.best() : found.hits) rows.push(await hit.segment.row(hit.doc));
      return { urls: rows.map((row) => row.url), first: rows[0], hints };
    }
  } catch (error) {
    return { error: error instanceof QueryError ? error.message : `failed: ${error}` };
  }
}

const answers = [];
for (const text of task.texts ?? []) {
  const [prose, names] = [PROSE, NAMES].map((joiners) => split(text, joiners).map((word) => word.text));
  answers.push({ text, prose, names });
}
for (const query of task.queries ?? []) answers.push(await search(query));
console.log(JSON.stringify(answers));
