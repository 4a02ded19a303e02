// Package patch reads what makes a mail a patch: its diffs, the tags in its
// subject and its trailers. It takes text and returns values, and knows nothing
// of other mail; package series puts the patches together.
//
// [Parse] finds a message's own diffs, [ParseFragment] the pieces of diff in a
// quote, and [Diffstat] the summary above them. All three return byte offsets
// into the text given, so that a page can show that text exactly. They never
// fail: what cannot be read as a diff is left out, and so remains text. Diff
// libraries return copies of the lines and reject a whole patch for one line
// that a mailer damaged, which is why none is used here.
//
// [Inspect] boils a message down to the [Facts] that are kept in memory for
// the whole archive.
//
// Package quote says which lines are quoted, and so give no trailer or diffstat.
// Cost is linear in the text: each look ahead has a fixed limit.
package patch
