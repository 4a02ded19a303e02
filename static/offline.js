// Runs first in a copy that is read from a disk, where a link to a folder would
// open a listing. The pages' own links name their files; this mends those that scripts make.

/** @param {Event} event */
function leadToPage({ target }) {
  const link = target instanceof Element ? target.closest("a") : null;
  if (link?.protocol === "file:" && link.pathname.endsWith("/")) link.pathname += "index.html";
}

for (const type of ["click", "auxclick", "contextmenu"]) document.addEventListener(type, leadToPage, { capture: true });

export {};
