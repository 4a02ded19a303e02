package patch

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/body/quote"
	"github.com/threadpress/threadpress/generator/internal/message"
)

// A Trailer is a line such as "Reviewed-by: A <a@example.org>".
type Trailer struct {
	Line string
	Key  uint64 // equal for two spellings of one trailer, even once addresses are hidden
}

const (
	// MaxTrailers is the most trailers that one mail can give or one patch collect.
	MaxTrailers     = 64
	maxTrailerBytes = 400
)

// A trailerLine is a trailer taken apart.
type trailerLine struct {
	name, value string
	note        string          // a closing "# for the docs", with the space before it
	person      message.Address // zero for Fixes, Link and the like
}

func (t trailerLine) String() string { return t.name + ": " + t.value + t.note }

func (t trailerLine) key() uint64 {
	value := t.person.Address
	if value == "" {
		value = t.value
	}
	return xxh3.HashString(strings.ToLower(t.name + ":" + value))
}

func (t trailerLine) isVerdict() bool { return IsReview(t.name) || IsNack(t.name) }

// findTrailers returns the trailers on any unquoted line above the signature.
// Below Outlook's mark, which quotes with no ">", it returns only those of people:
// they can be checked against the sender, and a Fixes or a Link cannot.
func findTrailers(text string) []trailerLine {
	var found []trailerLine
	history, quotes := -1, quote.NewScanner(text)
	for pos := 0; pos < len(text) && len(found) < MaxTrailers; {
		line, next := lineAt(text, pos)
		depth, _ := quotes.Line(pos, next)
		pos = next
		if line == "-- " {
			break
		}
		if line == "" || depth > 0 || len(line) > maxTrailerBytes {
			continue
		}
		name, value, ok := strings.Cut(line, ":")
		if name = strings.TrimSpace(name); !ok || !isTrailerName(name) {
			continue
		}
		if tail, _ := lineAt(text, next); continues(value, tail) {
			value += " " + tail
		}
		t, ok := parseTrailer(name, value)
		if ok && t.person.Address == "" && history < 0 {
			history = quote.History(text)
		}
		if ok && (t.person.Address != "" || next <= history) {
			found = append(found, t)
		}
	}
	return found
}

func endsInBy(name string) bool { return len(name) > 3 && strings.EqualFold(name[len(name)-3:], "-by") }

func isTrailerName(name string) bool {
	if endsInBy(name) {
		for i := range len(name) {
			if !isLetter(name[i]) && (i == 0 || name[i] != '-') {
				return false
			}
		}
		return true
	}
	return slices.ContainsFunc([]string{"Fixes", "Link", "BugLink", "Closes"},
		func(known string) bool { return len(known) == len(name) && strings.EqualFold(known, name) })
}

// continues reports whether a mailer wrapped the trailer's value onto tail.
func continues(value, tail string) bool {
	if len(tail) > maxTrailerBytes {
		return false
	}
	return strings.HasPrefix(tail, "<") && strings.HasSuffix(tail, ">") && !strings.Contains(value, "@") ||
		strings.HasSuffix(tail, `")`) && strings.Contains(value, `("`) && !strings.Contains(value, `")`)
}

func parseTrailer(name, value string) (trailerLine, bool) {
	t := trailerLine{name: name, value: strings.Join(strings.Fields(value), " ")}
	if i := strings.LastIndex(t.value, " #"); i >= 0 && !strings.HasSuffix(t.value, `")`) {
		t.value, t.note = t.value[:i], t.value[i:]
	}
	if !strings.Contains(name, "-") {
		isURL := hasAnyPrefix(t.value, "https://", "http://") && !strings.Contains(t.value, " ")
		return t, isURL || strings.EqualFold(name, "Fixes") && hasHash(t.value)
	}
	// Mailers that write HTML repeat the address as a link.
	if before, after, ok := strings.Cut(t.value, "<mailto:"); ok {
		_, after, _ = strings.Cut(after, ">")
		t.value = strings.TrimSpace(before) + after
	}
	if plain := strings.TrimRight(t.value, ".,;!"); strings.HasSuffix(plain, ">") {
		t.value = plain
	}
	at := strings.IndexByte(t.value, '@')
	if at < 0 || strings.Contains(t.value, "://") {
		return t, false
	}
	start := strings.LastIndexAny(t.value[:at], "< ") + 1
	address, _, _ := strings.Cut(t.value[start:], " ")
	address, _, _ = strings.Cut(address, ">")
	t.person = message.Address{Name: strings.Trim(t.value[:start], `<" `), Address: address}
	return t, start < at && strings.Contains(address[at-start:], ".")
}

// isFrom applies b4's rule that people give only their own trailers: the
// address or the name must be the sender's.
func (t trailerLine) isFrom(sender message.Address) bool {
	return t.person.Address == "" || sameMailbox(t.person.Address, sender.Address) || sameName(t.person.Name, sender.Name)
}

// sameMailbox ignores a "+detail" and one more label before the domain.
func sameMailbox(a, b string) bool {
	split := func(address string) (local, domain string) {
		local, domain, _ = strings.Cut(strings.ToLower(address), "@")
		local, _, _ = strings.Cut(local, "+")
		return local, domain
	}
	localA, domainA := split(a)
	localB, domainB := split(b)
	_, parentA, _ := strings.Cut(domainA, ".")
	_, parentB, _ := strings.Cut(domainB, ".")
	return localA == localB && (domainA == domainB || domainA == parentB || parentA == domainB)
}

// sameName compares names by their words, so that "Reyes, Ines" is "Ines Reyes".
// An employer in round brackets is left out.
func sameName(a, b string) bool {
	words := func(name string) []string {
		name, _, _ = strings.Cut(strings.ToLower(name), "(")
		list := strings.FieldsFunc(name, func(c rune) bool { return strings.ContainsRune(` ,."`, c) })
		slices.Sort(list)
		return list
	}
	wordsA := words(a)
	return len(wordsA) > 0 && slices.Equal(wordsA, words(b))
}
