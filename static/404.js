// 404.html carries this inline. It finds the site's root among the folders
// above this address, and lets arrive.js go where the address leads.

/**
 * @param {string} path
 * @returns {Promise<boolean>}
 */
async function isRoot(path) {
  try {
    const response = await fetch(location.origin + path + "data/site.json");
    return response.ok && (await response.json()).threadpress > 0;
  } catch {
    return false;
  }
}

/** @returns {Promise<string | undefined>} the root's path, ending in a slash */
async function findRoot() {
  const base = document.documentElement.dataset.base ?? "/";
  if (base !== "/" && location.pathname.startsWith(base) && (await isRoot(base))) return base;
  const folders = location.pathname.split("/").slice(0, -1).slice(0, 10);
  const paths = folders.map((_, i) => folders.slice(0, i + 1).join("/") + "/");
  // The deepest, since one archive may lie inside another's host.
  const found = await Promise.all(paths.map(isRoot));
  return paths[found.lastIndexOf(true)];
}

/** A build fills this in. @type {{language: string, phrases: Record<string, {other: string} | undefined>}} */
const catalogue = { language: "en", phrases: {} };
const t = (/** @type {string} */ phrase) => catalogue.phrases[phrase]?.other ?? phrase;

const status = /** @type {HTMLElement} */ (document.getElementById("status"));
const nothing = status.textContent;
status.textContent = t("Looking for it…");
try {
  const path = await findRoot();
  if (!path) status.textContent = nothing;
  else {
    const root = location.origin + path;
    for (const link of document.querySelectorAll("a")) {
      if (link.dataset.path !== undefined) link.href = root + link.dataset.path;
    }
    /** @type {typeof import("./arrive.js")} */
    const { arrive } = await import(root + "static/arrive.js");
    if (!(await arrive(root, location.pathname.slice(path.length), location.hash))) status.textContent = nothing;
  }
} catch {
  status.textContent = t("The archive could not be asked about this address. Reload the page to try again.");
}

export {};
