// A forwarding page leads to the top of its message. This keeps an anchor that
// lies within the message, such as a line or a file of its diff.
if (/^#[mc]-/.test(location.hash)) location.replace(document.links[0].href.replace(/#.*/, "") + location.hash);
