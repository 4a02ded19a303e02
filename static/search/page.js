// The search page. Its whole state is the URL: q, list, sort=best and group=thread.

import { newName } from "../locate.js";
import { FetchError, QueryError } from "./errors.js";
import { Index } from "./index.js";
import { findPasted } from "./pasted.js";
import { inList, parse, soughtTerms } from "./query.js";
import { Results, fetchPage } from "./results.js";

const PAGE = 25;
const PAGE_BY_THREAD = 100;

/** @param {string} name */
const part = (name) => /** @type {HTMLElement} */ (document.getElementById(`search-${name}`));
const input = /** @type {HTMLInputElement} */ (part("query"));
const root = new URL("../", location.href).href;
let index = new Index(part("results").dataset.index ?? "", root);

/** One showing of one URL. A newer view silences it. */
class View {
  constructor() {
    this.search = location.search;
    this.params = new URLSearchParams(this.search);
    this.text = this.params.get("q")?.trim() ?? "";
    this.list = this.params.get("list") ?? "";
    this.byThread = this.params.get("group") === "thread";
    this.step = this.byThread ? PAGE_BY_THREAD : PAGE;
    /** @type {{wanted: number, scroll: number}} where the reader was, when coming back */
    this.place = history.state ?? { wanted: this.step, scroll: 0 };
    /** @type {Results | null} */
    this.results = null;
    this.failed = false;
  }

  get live() {
    return view === this && !this.failed;
  }

  start() {
    input.value = this.text;
    document.title = this.text ? `${this.text} - Search` : "Search";
    part("results").replaceChildren();
    part("status").textContent = this.text ? "Searching…" : "";
    part("error").hidden = part("more").hidden = true;
    part("options").hidden = !this.text;
    part("help").toggleAttribute("open", !this.text);
    part("scope").hidden = !this.list || this.list === part("scope").dataset.only;
    part("list").textContent = this.list;
    for (const link of optionLinks) {
      const [name, value] = (link.dataset.set ?? "").split("=");
      link.href = this.urlWith(name, value);
      link.ariaCurrent = String(name !== "list" && (this.params.get(name) ?? "") === value);
    }
    if (this.text) this.attempt(this.run());
    else input.focus();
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
      pasted?.then((named) => {
        if (named.place && view === this) location.replace(new URL(named.place.permalink, root));
        return named;
      }, () => {
        throw new FetchError("The table of Message-IDs could not be fetched. Check your connection.", false);
      }),
      this.find(pasted ? `"${this.text.replaceAll('"', " ")}"` : this.text),
    ]);
    const absent = named?.id && !named.place && named.id !== this.text;
    if (absent && this.live) part("status").prepend("No message here has that Message-ID. Mentions of it: ");
  }

  /** @param {string} text */
  async find(text) {
    const query = parse(text, new Date());
    const best = this.params.get("sort") === "best";
    const results = (this.results = new Results(root, soughtTerms(query), this.byThread));
    part("results").append(results.element);
    for await (const search of index.search(this.list ? inList(query, this.list) : query)) {
      if (search.done || !best) results.hits = best ? search.best() : search.hits;
      await this.fill();
      if (!this.live) return;
      const count = search.hits.length;
      const counted = `${count ? count.toLocaleString("en") : "No"} ${count === 1 ? "message" : "messages"}`;
      part("status").textContent = search.done ? counted : `${counted} so far, searching older mail…`;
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
    await results?.show(this.place.wanted);
    if (results && this.live) part("more").hidden = results.shown >= results.hits.length;
  }

  more() {
    if (part("more").hidden) return;
    this.place.wanted = (this.results?.shown ?? 0) + 2 * this.step;
    this.attempt(this.fill());
  }

  /** Notes in the history how far the reader has come. */
  remember() {
    history.replaceState({ wanted: this.place.wanted, scroll: scrollY }, "");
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
    part("status").textContent = malformed ? "" : "The search did not finish.";
    part("problem").textContent = malformed || error instanceof FetchError ? error.message : `Something went wrong: ${error}`;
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

const optionLinks = /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("a[data-set]"));
for (const link of optionLinks) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(link.href);
  });
}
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
