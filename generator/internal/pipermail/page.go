package pipermail

import (
	"bytes"
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Indexes are the names of a volume's index pages.
var Indexes = []string{"index.html", "date.html", "thread.html", "subject.html", "author.html"}

// IsPage reports whether name is that of a message's page, such as "000513.html".
func IsPage(name string) bool {
	number, ok := strings.CutSuffix(name, ".html")
	return ok && len(number) >= 6 && strings.Trim(number, "0123456789") == ""
}

// PagesIn returns the pages that one of a volume's indexes lists.
func PagesIn(index []byte) []string { return slices.Sorted(maps.Keys(readThreads(index))) }

const monthLayout = "2006-01"

// VolumeMonth returns the month in which the volume of that name starts, or "",
// and whether the volume is that one month.
func VolumeMonth(name string) (month string, isMonthly bool) {
	start, isMonthly := VolumeStart(name)
	if start.IsZero() {
		return "", false
	}
	return start.Format(monthLayout), isMonthly
}

// VolumeStart is like [VolumeMonth], but returns the first day, or the zero time.
func VolumeStart(name string) (start time.Time, isMonthly bool) {
	if year, quarter, ok := strings.Cut(name, "q"); ok {
		name = year + map[string]string{"1": "0101", "2": "0401", "3": "0701", "4": "1001"}[quarter]
	}
	for i, layout := range []string{"2006-January", "Week-of-Mon-20060102", "20060102", "2006"} {
		if t, err := time.Parse(layout, name); err == nil {
			return t, i == 0
		}
	}
	return time.Time{}, false
}

// A Page is what [Index.Match] needs of a page.
type Page struct {
	fingerprint
	IsArticle bool // it shows a message
}

// ReadPage relies only on what the templates of every language and version share.
func ReadPage(page []byte) Page {
	head, rest, isArticle := bytes.Cut(page, []byte(beginArticle))
	body, _, _ := bytes.Cut(rest, []byte(endArticle))
	subject, byline := element(head, "H1")
	address, _ := element(byline, "A")
	date, _ := element(byline, "I")
	return Page{newFingerprint(pageText(subject), pageText(address), clockOf(date), pageText(body)), isArticle}
}

// element returns the content of the first element with that upper-case name,
// and what follows it.
func element(page []byte, name string) (content, rest []byte) {
	for _, name := range []string{name, strings.ToLower(name)} {
		if before, after, ok := bytes.Cut(page, []byte("</"+name+">")); ok {
			return before[max(0, bytes.LastIndex(before, []byte("<"+name))):], after
		}
	}
	return nil, page
}

// pageText strips tags. Pipermail escapes every "<" of the mail, so no parser is needed.
func pageText(markup []byte) []byte {
	var text strings.Builder
	for len(markup) > 0 {
		before, tag, _ := bytes.Cut(markup, []byte("<"))
		text.Write(before)
		_, markup, _ = bytes.Cut(tag, []byte(">"))
	}
	return []byte(html.UnescapeString(text.String()))
}

var clockPattern = regexp.MustCompile(`\d:(\d\d:\d\d)`)

// clockOf returns the minutes and seconds in a date, which no language and hardly
// any zone changes.
func clockOf(date []byte) string {
	if m := clockPattern.FindSubmatch(date); m != nil {
		return string(m[1])
	}
	return ""
}
