// Package review works out, from mail alone, what a reviewer of a patch wants
// to see. It takes text and returns offsets or text, and does no I/O.
//
//   - [ChangedWords] finds the words that differ between removed and added lines.
//   - [Target.Place] finds the lines of a patch that a reply answers.
//   - [Compare] compares two versions of a series, as git range-diff does.
//
// What counts as a quote is for package body to say.
//
// A wrong result is worse than none: unlike lines get no marks, and a quote that
// could stand for two places is not placed. All work is linear in the input or
// bounded by counted steps, and everything is safe for concurrent use.
package review
