package mbox

import (
	"bytes"
	"slices"
	"strings"
	"time"
)

// gitDate is the date in every separator that git format-patch writes.
const gitDate = "Mon Sep 17 00:00:00 2001"

// envelope is what a separator line says.
type envelope struct {
	sender        string
	arrival       time.Time // zero if absent, unreadable or a dummy
	dated         bool      // it has a time of day and a year, in whatever language
	git           bool
	trailingWords bool // more follows the time than a year and a zone
}

// escapesAll reports whether the writer is known to escape every From line.
func (e envelope) escapesAll() bool { return e.sender == mboxrdSender || e.sender == sealedSender }

// bare reports whether an undated line is still more like a separator than
// like prose: nothing, one word, or an address and the remains of a date.
func (e envelope) bare() bool {
	first, rest, _ := strings.Cut(e.sender, " ")
	if rest == "" {
		return !strings.HasSuffix(first, ":")
	}
	return !strings.HasSuffix(rest, ":") &&
		(first == "-" || first == "MAILER-DAEMON" || strings.Contains(first, "@"))
}

// isEnvelopeLine reports whether b starts with a From line, as opposed to a From
// field in the obsolete spelling "From :".
func isEnvelopeLine(b []byte) bool {
	rest, ok := bytes.CutPrefix(b, fromWord)
	if !ok || len(rest) == 0 || !isSpace(rest[0]) {
		return false
	}
	return !bytes.HasPrefix(bytes.TrimLeft(rest, " \t"), []byte(":"))
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// parseEnvelope reads "From SENDER DATE". The date is asctime's, with or
// without seconds, and a zone before or after the year; or else RFC 5322's.
func parseEnvelope(line []byte) envelope {
	text := strings.TrimSpace(string(line[len(fromWord):]))
	words := strings.Fields(text)
	e := envelope{sender: strings.Join(words, " "), git: strings.HasSuffix(text, gitDate)}
	clock := slices.IndexFunc(words, isClock)
	if clock < 2 {
		return e
	}

	start := clock - 2
	month, day, year, zone := words[start], words[start+1], "", "+0000"
	if isYear(day) && start > 0 {
		start--
		day, year = words[start], day
	} else if isDigits(month) {
		month, day = day, month
	}
	for _, word := range words[clock+1:] {
		if year == "" && isYear(word) {
			year = word
		} else if len(word) == 5 && (word[0] == '+' || word[0] == '-') && isDigits(word[1:]) {
			zone = word
		}
	}
	if year == "" {
		return e
	}
	if start > 0 && !strings.Contains(words[start-1], "@") {
		start-- // the weekday
	}
	e.sender, e.dated = strings.Join(words[:start], " "), true

	e.trailingWords = len(words)-clock > 4

	hms := words[clock]
	if strings.Count(hms, ":") == 1 {
		hms += ":00"
	}
	t, err := time.Parse("Jan 2 2006 15:04:05 -0700", month+" "+day+" "+year+" "+hms+" "+zone)
	if err == nil && t.UTC().Year() > 1970 && !e.git {
		e.arrival = t.UTC()
	}
	return e
}

func isClock(word string) bool {
	hour, rest, _ := strings.Cut(word, ":")
	minute, second, hasSecond := strings.Cut(rest, ":")
	return isDigits(hour) && isDigits(minute) && (!hasSecond || isDigits(second))
}

func isYear(word string) bool { return len(word) == 4 && isDigits(word) }

func isDigits(word string) bool {
	return word != "" && strings.Trim(word, "0123456789") == ""
}
