// Puts a packed page in the place of the one that is open, at its usual URL.
import { Pack } from "./pack.js";

/**
 * Only a folder's URL names a page. Any other file is from mail, and is never shown as HTML.
 * @param {string} url
 */
const isPage = (url) => /^[^?#]*\/([?#].*)?$/.test(url);

/**
 * Shows the first of some pages that a thread's pack has.
 * @param {string} root the site's address, ending in a slash
 * @param {string} month of the thread's last mail
 * @param {string} top the permalink of the thread's top
 * @param {string[]} urls from the root
 * @returns {Promise<boolean>} false if it has none of them
 */
export async function showFirst(root, month, top, urls) {
  const pack = await Pack.of(root, month, top);
  const url = urls.find((url) => isPage(url) && pack.entry(url));
  if (!url) return false;
  const html = await pack.text(url);
  const { state } = history;
  history.replaceState(state, "", root + url);
  // Only a new document runs the page's own scripts, and takes its title, language and styles.
  document.open();
  history.replaceState(state, "");
  document.write(html);
  if (!state) addEventListener("load", goToAnchor, { once: true });
  document.close();
  offerFiles(root, pack);
  return true;
}

/** Goes to the anchor, as the browser does for a page that arrives whole. After Back, the page's own script finds the reader's place. */
function goToAnchor() {
  if (!location.hash) return;
  const linkedLine = scrollY;
  // Going to the same address is what makes :target match.
  location.replace(location.href);
  if (/-L\d+$/.test(location.hash) && document.querySelector(".here")) scrollTo(0, linkedLine);
}

/**
 * Makes the page's pictures and downloads work, though the host has no files for them.
 * @param {string} root
 * @param {Pack} pack
 */
function offerFiles(root, pack) {
  const fromRoot = (/** @type {string} */ link) => new URL(link, location.href).href.replace(root, "");

  document.addEventListener("click", async (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const url = link && fromRoot(link.href);
    if (!url || isPage(url) || !pack.entry(url)) return;
    event.preventDefault();
    await (await import("./save.js")).saveFromLink(pack, url, link);
  });

  const near = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting || !(target instanceof HTMLImageElement)) continue;
      near.unobserve(target);
      const url = fromRoot(target.dataset.src ?? "");
      if (!pack.entry(url)) target.src = root + url;
      // The type keeps the bytes from being taken for a page, if the picture is opened by itself.
      else pack.bytes(url).then((bytes) => (target.src = URL.createObjectURL(new Blob([bytes], { type: `image/${url.replace(/.*\./, "").replace("jpg", "jpeg")}` }))));
    }
  }, { rootMargin: "1000px" });
  addEventListener("load", () => document.querySelectorAll("img[data-src]").forEach((image) => near.observe(image)), { once: true });
}
