// The search page. Its whole state is the URL: q, list, sort and group.

import { newName } from "../locate.js";
import { n, t } from "../translate.js";
import { FetchError, QueryError } from "./errors.js";
import { Index } from "./index.js";
import { findPasted } from "./pasted.js";
import { inList, parse, soughtTerms } from "./query.js";
import { Results, create, fetchPage } from "./results.js";

/** How many hits are shown at first, and of how many threads at least. */
const PAGE = 25;
const THREADS = 10;
const MOST_HINTS = 3;

/** What an option's link means by no value. An owner's copy of search.html may have those. @type {Record<string, string>} */
const OLD_DEFAULTS = { sort: "newest", group: "message" };

/**
 * How far the reader has come in the results.
 * @typedef {{wanted: number, threads: number, opened: string[], scroll: number}} Place
 */

/** @param {string} name */
const part = (name) => /** @type {HTMLElement} */ (document.getElementById(`search-${name}`));
const input = /** @type {HTMLInputElement} */ (part("query"));
const root = new URL("../", location.href).href;
let index = new Index(part("results").dataset.index ?? "", root);
const hints = create("div", "hints");
hints.role = "status";
part("error").before(hints);

/** One showing of one URL. A newer view silences it. */
class View {
  constructor() {
    this.search = location.search;
    this.params = new URLSearchParams(this.search);
    this.text = this.params.get("q")?.trim() ?? "";
    this.list = this.params.get("list") ?? "";
    /** @type {Place} */
    this.place = history.state?.search ?? { wanted: PAGE, threads: THREADS, opened: [], scroll: 0 };
    /** @type {Results | null} */
    this.results = null;
    this.failed = false;
  }

  get live() {
    return view === this && !this.failed;
  }

  start() {
    input.value = this.text;
    document.title = this.text ? t("{1} - Search", this.text) : t("Search");
    part("results").replaceChildren();
    hints.replaceChildren();
    part("status").textContent = this.text ? t("Searching…") : "";
    part("error").hidden = part("more").hidden = true;
    part("options").hidden = !this.text;
    part("help").toggleAttribute("open", !this.text);
    part("scope").hidden = !this.list || this.list === part("scope").dataset.only;
    part("list").textContent = this.list;
    this.showOptions({});
    if (this.text) this.attempt(this.run());
    else input.focus();
  }

  /** @param {Record<string, string>} chosen the options in force, whether or not the URL names them */
  showOptions(chosen) {
    for (const link of optionLinks) {
      const [name, given] = (link.dataset.set ?? "").split("=");
      const value = given || (OLD_DEFAULTS[name] ?? "");
      link.href = this.urlWith(name, value);
      link.ariaCurrent = String(chosen[name] === value);
    }
  }

  /** @param {import("./query.js").Hint} hint */
  showHint({ text, other, help }) {
    const line = create("p", "", text);
    if (other) {
      const link = create("a", "", other.label);
      link.href = this.urlWith("q", other.query);
      line.append(" ", followsInPage(link));
    } else if (help) {
      const link = create("a", "", t("See the prefixes"));
      link.href = "#queries";
      link.addEventListener("click", (event) => {
        event.preventDefault();
        part("help").toggleAttribute("open", true);
        part("help").scrollIntoView();
      });
      line.append(" ", link);
    }
    if (hints.childElementCount < MOST_HINTS && !hints.textContent?.includes(text)) hints.append(line);
  }

  /**
   * @param {string} name
   * @param {string} value empty to leave it out
   */
  urlWith(name, value) {
    const params = new URLSearchParams(this.params);
    if (value) params.set(name, value);
    else params.delete(name);
    return `?${params}`;
  }

  async run() {
    // An address looks like a Message-ID, so the search does not wait for the look-up.
    const pasted = findPasted(root, this.text);
    const [named] = await Promise.all([
      pasted?.named.then((named) => {
        if (named.place && view === this) location.replace(new URL(named.place.permalink, root));
        return named;
      }, () => {
        throw new FetchError(t("The table of Message-IDs could not be fetched. Check your connection."), false);
      }),
      this.find(pasted ? `"${pasted.text.replaceAll('"', " ")}"` : this.text),
    ]);
    if (!named || named.place || named.commit || named.id === this.text || !this.live) return;
    const count = part("status").textContent ?? "";
    part("status").textContent = named.id ? t("No message here has that Message-ID. Mentions of it: {1}", count)
      : t("That link leads to no message here. Mentions of it: {1}", count);
  }

  /** @param {string} text */
  async find(text) {
    const query = parse(text, new Date(), { quotes: "quotes" in part("results").dataset, hint: (hint) => this.showHint(hint) });
    const terms = soughtTerms(query);
    // Words are a question, and want the best answer. Prefixes alone are a filter, and want the news.
    const best = this.params.has("sort") ? this.params.get("sort") === "best" : terms.some((term) => term.plain);
    const byThread = (this.params.get("group") ?? "thread") === "thread";
    this.showOptions({ sort: best ? "best" : "newest", group: byThread ? "thread" : "message" });
    const results = (this.results = new Results(root, terms, { byThread, opened: this.place.opened, showsLists: !part("scope").dataset.only }));
    part("results").append(results.element);
    for await (const search of index.search(this.list ? inList(query, this.list) : query, best)) {
      if (search.done || !best) results.hits = best ? search.best() : search.hits;
      await this.fill();
      if (!this.live) return;
      const count = search.hits.length;
      if (search.done) part("status").textContent = count ? n("{1} message", "{1} messages", count) : t("No messages");
      else part("status").textContent = n("{1} message so far, searching older mail…", "{1} messages so far, searching older mail…", count);
    }
    if (this.place.scroll) scrollTo(0, this.place.scroll);
    if (this.list && results.hits.length === 0) await this.followRenaming();
  }

  /** Searches again if the list has a new name. */
  async followRenaming() {
    const name = await newName(root, this.list).catch(() => undefined);
    if (!name || !this.live) return;
    history.replaceState(null, "", this.urlWith("list", name));
    show();
  }

  async fill() {
    const { results } = this;
    await results?.show(this.place.wanted, this.place.threads);
    if (results && this.live) part("more").hidden = results.shown >= results.hits.length;
  }

  more() {
    if (part("more").hidden) return;
    this.place.wanted = (this.results?.shown ?? 0) + 2 * PAGE;
    this.place.threads = (this.results?.groups.size ?? 0) + THREADS;
    this.attempt(this.fill());
  }

  /** Notes in the history how far the reader has come. */
  remember() {
    history.replaceState({ ...history.state, search: { ...this.place, scroll: scrollY } }, "");
  }

  /** @param {Promise<void>} work */
  async attempt(work) {
    try {
      await work;
    } catch (error) {
      if (!this.live) return;
      this.failed = true;
      if (error instanceof FetchError && error.gone && (await renewIndex())) {
        if (view === this) show();
      } else if (view === this) {
        this.report(error);
      }
    }
  }

  /** @param {unknown} error */
  report(error) {
    const malformed = error instanceof QueryError;
    part("status").textContent = malformed ? "" : t("The search did not finish.");
    part("problem").textContent = malformed || error instanceof FetchError ? error.message : t("Something went wrong: {1}", String(error));
    part("error").hidden = false;
    part("retry").hidden = part("options").hidden = malformed;
    part("more").hidden = true;
    part("help").toggleAttribute("open", malformed);
  }
}

/** Takes the manifest from the page as the host has it now, and says whether it is another. */
async function renewIndex() {
  const page = await fetchPage(new URL(location.href), "reload").catch(() => null);
  const manifest = page?.getElementById("search-results")?.dataset.index;
  if (!manifest || manifest === index.manifest) return false;
  index = new Index(manifest, root);
  return true;
}

function show() {
  view = new View();
  view.start();
}

/** @param {string} url */
function go(url) {
  view.remember();
  if (new URL(url, location.href).search === location.search) history.replaceState(null, "");
  else history.pushState(null, "", url);
  show();
}

/** @param {HTMLAnchorElement} link one to another search */
function followsInPage(link) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(link.href);
  });
  return link;
}

const optionLinks = Array.from(/** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("a[data-set]")), followsInPage);
input.form?.addEventListener("submit", (event) => {
  event.preventDefault();
  input.blur(); // so that j and k are keys, not letters
  go(view.urlWith("q", input.value.trim()));
});
part("more").addEventListener("click", () => view.more());
part("retry").addEventListener("click", () => {
  view.remember();
  show();
});
part("results").addEventListener("click", () => view.remember());
// Reaching the last result with j or Tab brings the next ones.
part("results").addEventListener("focusin", ({ target }) => {
  if ([...part("results").querySelectorAll("a")].at(-1) === target) view.more();
});
addEventListener("popstate", () => location.search !== view.search && show());

let view = new View();
view.start();
