// The forms of a link to a message. resolve.js reads links by these, for 404.html and
// the search box, and so does Go's package msglink, for remove and [[edit]]. That takes
// them from this file, so each is one line, in the syntax that both languages share.

/** Any link: its host, path, query and fragment. */
export const linkForm = /^(?:\w+:\/\/)?([^/]*)\/?([^?#]*)\??([^#]*)(.*)$/;

/** What may follow an ID, on this site or on lore: a page of its thread, or a file. There R and f are the message itself. */
export const viewForm = /\/(?:([tT](?:\/flat)?(?:\/\d+)?)|(t\.mbox(?:\.gz)?|t\.atom|raw|series\.mbox\.gz|changes|\d[\d.]*-[\w.-]+)|[Rf])$/;

/** An anchor that names a message: this site's, lore's or HyperKitty's. */
export const anchorForm = /^#(?:m-([0-9a-f]{12})|[mre]([0-9a-f]{40})$|([A-Z2-7]{32})$)/;

/** The name of a folder under id/. */
export const hashForm = /^[0-9a-f]{32}$/;

/** The path of a message or thread on HyperKitty, whatever the list. */
export const hyperKittyForm = /(?:^|\/)(?:message|thread)\/([A-Z2-7]{32})(?:\/|$)/;

/** The path of the page that opens a month's packed threads. */
export const openerForm = /(?:^|\/)all\/[\d-]+\/packed\/$/;

/** That page's query: a path, with any anchor straight after it. */
export const openerQueryForm = /^(.*?)([mc]-[0-9a-f]{12}[\w-]*)?$/;
