// A forwarding page leads to one URL. This passes on the query that it was opened
// with, and an anchor: one that names a message or a part of one, in this site's
// spelling, lore's or HyperKitty's, or any other if the URL has none of its own.
{
  const to = new URL(document.links[0].href);
  if (location.hash && (!to.hash || /^#([mc]-|[mre][0-9a-f]{40}$|[A-Z2-7]{32}$)/.test(location.hash))) to.hash = location.hash;
  if (location.search && !to.search) to.search = location.search;
  if (to.href !== document.links[0].href) location.replace(to);
}
