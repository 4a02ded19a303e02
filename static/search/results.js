// Shows a search's hits, a page at a time. Mail only ever becomes text nodes.

import { n, t } from "../translate.js";
import { BODY, FROM, PATH, QUOTE, SUBJECT } from "./fields.js";
import { findMarks, marked, passage } from "./snippet.js";

/** @import {Hit} from "./index.js" */
/** @import {Row} from "./segment.js" */

/** How many files of rows the first results wait for. */
const FIRST_FILES = 4;
const KEPT_PAGES = 8;
/** How many hits of a thread are shown before the reader asks for the rest. */
const HITS_OF_THREAD = 3;
/** How many more hits are read at a time in search of other threads, and how many in all. */
const EXTRA = 25;
const MOST_EXTRA = 200;
const OTHERS_WORDS = ".b blockquote";
/** Signatures, footers and an archiver's notes, which a snippet has only if they are why the message matched. */
const ASIDES = ".b :is(.g, .list-footer)";

/**
 * The hits of one thread.
 * @typedef {object} Group
 * @property {HTMLOListElement} list
 * @property {string} topic that of the first hit
 * @property {Row[]} waiting those behind the button
 * @property {HTMLButtonElement} [button]
 */

export class Results {
  /**
   * @param {string} root the site's URL
   * @param {import("./query.js").Text[]} terms what to mark
   * @param {{byThread: boolean, showsLists: boolean, opened: string[]}} options opened: the
   *   threads whose hits are all shown. It gains those that the reader opens.
   */
  constructor(root, terms, options) {
    this.root = root;
    this.terms = terms;
    this.options = options;
    this.element = document.createElement("ol");
    /** @type {Map<string, Group>} */
    this.groups = new Map();
    /** @type {Hit[]} */
    this.hits = [];
    this.shown = 0;
    this.work = Promise.resolve();
    /** @type {Map<string, Promise<Document>>} */
    this.pages = new Map();
  }

  /**
   * Shows hits until there are count, after any call before has ended. If they are
   * grouped it goes on for a while, until they are of that many threads.
   * @param {number} count
   * @param {number} threads
   */
  show(count, threads) {
    this.work = this.work.then(async () => {
      await this.load(count);
      while (this.options.byThread && this.groups.size < threads && this.shown < Math.min(this.hits.length, count + MOST_EXTRA)) {
        await this.load(this.shown + EXTRA);
      }
    });
    return this.work;
  }

  /** @param {number} count */
  async load(count) {
    while (this.shown < Math.min(count, this.hits.length)) {
      const files = new Set();
      const batch = this.hits.slice(this.shown, count).filter(({ segment, doc }) => {
        files.add(segment.summary.folder + segment.rowsFile(doc));
        return this.shown > 0 || files.size <= FIRST_FILES;
      });
      for (const row of await Promise.all(batch.map(({ segment, doc }) => segment.row(doc)))) {
        if (this.options.byThread) this.addToGroup(row);
        else this.element.append(this.item(row));
        this.shown++;
      }
    }
  }

  /** @param {Row} row */
  addToGroup(row) {
    const group = this.groups.get(row.thread);
    if (!group) {
      const list = create("ol", "", this.item(row));
      this.groups.set(row.thread, { list, topic: topicOf(row), waiting: [] });
      this.element.append(create("li", "group", list));
    } else if (group.list.childElementCount < HITS_OF_THREAD || this.options.opened.includes(row.thread)) {
      group.list.append(this.item(row, group));
    } else {
      if (!group.button) {
        group.list.after((group.button = create("button", "rest")));
        group.button.addEventListener("click", () => this.open(group));
      }
      group.button.textContent = n("{1} more in this thread", "{1} more in this thread", group.waiting.push(row));
    }
  }

  /** @param {Group} group */
  open(group) {
    const items = group.waiting.map((row) => this.item(row, group));
    this.options.opened.push(group.waiting[0].thread);
    group.list.append(...items);
    group.button?.remove();
    items[0].querySelector("a")?.focus({ preventScroll: true });
  }

  /**
   * @param {Row} row
   * @param {Group} [group] the one whose first hit it follows
   */
  item(row, group) {
    const name = row.author || t("(unknown sender)");
    const author = create("span", "author", ...marked(name, findMarks(name, this.terms, [FROM])));
    const about = create("p", "about", author, " ");
    const link = create("a", "");
    link.href = new URL(row.url, this.root).href;
    const item = create("li", "hit", about);
    item.dataset.row = "";
    if (group?.topic === topicOf(row)) {
      // The subject stands just above, so the author leads to the message.
      author.replaceWith(link);
      link.append(author);
    } else {
      const subject = row.subject || t("(no subject)");
      link.className = "subject";
      link.append(...marked(subject, findMarks(subject, this.terms, [SUBJECT])));
      item.prepend(link);
    }
    if (this.options.showsLists) about.append(create("span", "lists", row.lists.join(", ")), " ");
    if (!Number.isNaN(row.date.getTime())) about.append(localTime(row.date));
    const snippet = item.appendChild(create("p", "snippet"));

    const near = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      near.disconnect();
      this.snippet(row).then(
        (nodes) => snippet.append(...nodes),
        () => snippet.append(create("i", "", t("The text could not be fetched."))),
      );
    }, { rootMargin: "1500px" });
    near.observe(item);
    return item;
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
   * Why a message matched, from the page that shows it: in its own words, or else in what it quotes.
   * @param {Row} row
   */
  async snippet(row) {
    let page = this.pages.get(row.page);
    if (!page) {
      this.pages.set(row.page, (page = this.fetchPageOf(row)));
      if (this.pages.size > KEPT_PAGES) this.pages.delete(this.pages.keys().next().value ?? "");
    }
    const article = (await page).getElementById(row.anchor);
    if (!article) throw new Error(`${row.page} lacks ${row.anchor}`);
    for (const added of article.querySelectorAll(".b .c, .b summary")) added.replaceWith(" ");
    const quotes = Array.from(article.querySelectorAll(OTHERS_WORDS)).filter((quote) => !quote.parentElement?.closest(OTHERS_WORDS));
    for (const quote of quotes) quote.replaceWith(" ");
    const whole = wordsIn(article.querySelectorAll(".b"));
    for (const aside of article.querySelectorAll(ASIDES)) aside.replaceWith(" ");
    const [plain, withAsides] = [wordsIn(article.querySelectorAll(".b")), whole].map((own) => ({ own, marks: findMarks(own, this.terms, [...BODY, PATH]) }));
    const { own, marks } = termsIn(withAsides.marks) > termsIn(plain.marks) ? withAsides : plain;
    const quoted = marks.length > 0 ? "" : wordsIn(quotes, /^[> ]+/gm);
    const quotedMarks = findMarks(quoted, this.terms, [QUOTE]);
    return quotedMarks.length > 0 ? [create("q", "", ...passage(quoted, quotedMarks))] : passage(own, marks.length > 0 ? marks : findMarks(own, this.terms, [QUOTE]));
  }
}

/**
 * @param {Iterable<Element>} elements
 * @param {RegExp} [marks] what to leave out
 */
function wordsIn(elements, marks = /^$/) {
  const text = Array.from(elements, (element) => element.textContent).join("\n");
  // The page shows the bidirectional controls that mislead. The rest end with their lines, which a snippet joins.
  return text.replace(marks, "").replace(/[\u202a-\u202e\u2066-\u2069]/g, "").replace(/\s+/g, " ").trim();
}

/** @param {import("./snippet.js").Mark[]} marks */
const termsIn = (marks) => new Set(marks.map(({ term }) => term)).size;

/** @param {Row} row */
const topicOf = (row) => row.subject.replace(/\b(re|aw|sv): ?|\s/gi, "");

/**
 * A time in the reader's zone.
 * @param {Date} date
 */
function localTime(date) {
  const onTheClock = new Date(date.getTime() - 60_000 * date.getTimezoneOffset());
  const time = create("time", "", onTheClock.toISOString().slice(0, -8).replace("T", " "));
  time.dateTime = date.toISOString();
  time.title = `${time.dateTime.slice(0, -8).replace("T", " ")} UTC`;
  return time;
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
export function create(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}
