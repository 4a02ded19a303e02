package view

import (
	"strconv"
	"time"
)

// The words that reach templates as values. All others are in the templates.
const (
	NoSubject     = "(no subject)"
	UnknownSender = "(unknown sender)"
	HiddenID      = "<hidden>"

	HelpTitle         = "Help"
	HelpDescription   = "Keys, links, feeds and search in this archive."
	MirrorTitle       = "Mirroring instructions"
	MirrorDescription = "How to copy this archive and its mail."
	SearchTitle       = "Search"
	SeriesTitle       = "Patch series"
	NotFoundTitle     = "Page not found"
	MovedTitle        = "This page has moved"
	AbsentTitle       = "Message not in this archive"
	RemovedTitle      = "Message removed"

	AbsentRow  = "[not found]"
	RemovedRow = "[removed]"
	CurrentRow = "[this message]"
)

// SearchDescription describes a site's search page.
func SearchDescription(site string) string { return "Search " + site + "." }

// ListDescription describes a list that has no description of its own.
func ListDescription(list string) string { return "The archive of " + list + "." }

// MonthTitle spells a month.
func MonthTitle(year int, month time.Month) string { return month.String() + " " + strconv.Itoa(year) }

// Span spells the time from one [MonthTitle] to another.
func Span(first, last string) string {
	if first == last {
		return first
	}
	return first + " to " + last
}

// SeriesOfMonth is the heading of a month's series.
func SeriesOfMonth(month string) string { return SeriesTitle + " of " + month }

// ChangesTitle and description name the comparison of two versions of a series.
func ChangesTitle(before, after, series string) (title, description string) {
	since := "Changes from " + before + " to " + after
	return since + ": " + series, since + ", patch by patch."
}

// VersionName tells a version of a series from the others of its chain.
func VersionName(version int, rfc, resent bool) string {
	name := "v" + strconv.Itoa(version)
	if rfc {
		name = "RFC " + name
	}
	if resent {
		name += " again"
	}
	return name
}

// MoreRows stands for rows that an overview leaves out.
func MoreRows(n int) string { return "… " + strconv.Itoa(n) + " more" }

// MoreTags stands for review tags that a row leaves out.
func MoreTags(n int) string { return "and " + strconv.Itoa(n) + " more" }
