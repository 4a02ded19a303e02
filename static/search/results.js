// Shows a search's hits, a page at a time. Mail only ever becomes text nodes.

import { BODY, FROM, PATH, SUBJECT } from "./fields.js";
import { findMarks, marked, passage } from "./snippet.js";

/** @import {Hit} from "./index.js" */
/** @import {Row} from "./segment.js" */

/** How many files of rows the first results wait for. */
const FIRST_FILES = 4;
const KEPT_PAGES = 8;

export class Results {
  /**
   * @param {string} root the site's URL
   * @param {import("./query.js").Text[]} terms what to mark
   * @param {boolean} byThread
   */
  constructor(root, terms, byThread) {
    this.root = root;
    this.terms = terms;
    this.element = document.createElement("ol");
    /** @type {Map<string, HTMLOListElement> | null} */
    this.threads = byThread ? new Map() : null;
    /** @type {Hit[]} */
    this.hits = [];
    this.shown = 0;
    this.work = Promise.resolve();
    /** @type {Map<string, Promise<Document>>} */
    this.pages = new Map();
  }

  /**
   * Shows hits until there are count, after any call before has ended.
   * @param {number} count
   */
  show(count) {
    this.work = this.work.then(async () => {
      while (this.shown < Math.min(count, this.hits.length)) {
        const files = new Set();
        const batch = this.hits.slice(this.shown, count).filter(({ segment, doc }) => {
          files.add(segment.summary.folder + segment.rowsFile(doc));
          return this.shown > 0 || files.size <= FIRST_FILES;
        });
        for (const row of await Promise.all(batch.map(({ segment, doc }) => segment.row(doc)))) this.append(row);
      }
    });
    return this.work;
  }

  /** @param {Row} row */
  append(row) {
    const subject = row.subject || "(no subject)";
    const link = create("a", "subject", ...marked(subject, findMarks(subject, this.terms, [SUBJECT])));
    link.href = new URL(row.url, this.root).href;
    const stamp = Number.isNaN(row.date.getTime()) ? "" : row.date.toISOString();
    const time = create("time", "", stamp.slice(0, -8).replace("T", " "));
    time.dateTime = stamp;
    time.title = "UTC";
    const author = create("span", "author", ...marked(row.author, findMarks(row.author, this.terms, [FROM])));
    const snippet = create("p", "snippet");
    const item = create("li", "hit", link, create("p", "about", author, " ", create("span", "lists", row.lists.join(", ")), " ", time), snippet);
    item.dataset.row = "";
    this.listFor(row).append(item);
    this.shown++;

    const near = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      near.disconnect();
      this.text(row).then(
        (text) => snippet.append(...passage(text, findMarks(text, this.terms, [...BODY, PATH]))),
        () => snippet.append(create("i", "", "The text could not be fetched.")),
      );
    }, { rootMargin: "1500px" });
    near.observe(item);
  }

  /** @param {Row} row */
  listFor(row) {
    if (!this.threads) return this.element;
    let list = this.threads.get(row.thread);
    if (!list) {
      this.threads.set(row.thread, (list = document.createElement("ol")));
      this.element.append(create("li", "group", list));
    }
    return list;
  }

  /** @param {Row} row */
  async fetchPageOf(row) {
    try {
      return await fetchPage(new URL(row.page, this.root), "default");
    } catch {
      // The index does not say which threads are packed, since that changes with new mail.
      const { packedPage } = await import("../packed/pack.js");
      return new DOMParser().parseFromString(await packedPage(this.root, row.anchor.slice(2)), "text/html");
    }
  }

  /**
   * A message's own words, from the page that shows it.
   * @param {Row} row
   */
  async text(row) {
    let page = this.pages.get(row.page);
    if (!page) {
      this.pages.set(row.page, (page = this.fetchPageOf(row)));
      if (this.pages.size > KEPT_PAGES) this.pages.delete(this.pages.keys().next().value ?? "");
    }
    const article = (await page).getElementById(row.anchor);
    if (!article) throw new Error(`${row.page} lacks ${row.anchor}`);
    for (const others of article.querySelectorAll(".b blockquote, .b .c")) others.replaceWith(" ");
    const text = Array.from(article.querySelectorAll(".b"), (body) => body.textContent).join(" ");
    // The page shows the bidirectional controls that mislead. The rest end with their lines, which a snippet joins.
    return text.replace(/[\u202a-\u202e\u2066-\u2069]/g, "").replace(/\s+/g, " ").trim();
  }
}

/**
 * @param {URL} url
 * @param {RequestCache} cache
 */
export async function fetchPage(url, cache) {
  const response = await fetch(url, { cache });
  if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(string | Node)[]} children
 */
function create(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}
