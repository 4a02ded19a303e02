package redact

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// What stands for someone who is anonymous. A header field must have an address, and text needs none.
const (
	anonymousName    = "Anonymous"
	anonymousAddress = "hidden" + message.AnonymousDomain
)

// A Person is someone whose name and address are dropped. It is a plain value.
type Person struct {
	Address string // in lower case
	Names   []string
}

// ParsePerson reads an entry of Anonymise: an address, or a name and an address.
func ParsePerson(entry string) (p Person, ok bool) {
	count := 0
	for name, address := range (header.Decoder{}).Addresses(header.Unfold([]byte(entry))) {
		if p.Address, count = strings.ToLower(address), count+1; name != "" {
			p.Names = []string{name}
		}
	}
	local, domain, _ := strings.Cut(p.Address, "@")
	return p, count == 1 && HasLetters(local) && HasLetters(domain) && !strings.ContainsAny(p.Address, " *")
}

// Has reports whether an address is the person's, with or without a "+tag".
func (p Person) Has(address string) bool {
	address = strings.ToLower(address)
	local, domain, _ := strings.Cut(address, "@")
	local, _, _ = strings.Cut(local, "+")
	return address == p.Address || local+"@"+domain == p.Address
}

// isInID reports whether a Message-ID holds the person's address, as those of git send-email do.
func (p Person) isInID(id string) bool {
	before, _, found := strings.Cut(strings.ToLower(id), p.Address)
	return found && !startsLongerAddress(before)
}

// startsLongerAddress reports whether the text before an address makes it another
// person's, as "jo" and "mary." do with ann@example.org. The numbers of an ID do not.
func startsLongerAddress(before string) bool {
	before = before[max(0, len(before)-64):]
	last, _ := utf8.DecodeLastRuneInString(before)
	start := before[len(strings.TrimRightFunc(before, func(r rune) bool { return isSpacedLetter(r) || strings.ContainsRune("0123456789._-", r) })):]
	return isSpacedLetter(last) || strings.ContainsFunc(start, isSpacedLetter) && !strings.ContainsAny(start, "0123456789") && !strings.HasSuffix(start, "..")
}

// The letters that an address may have in place of its "@" and its dots, in the
// spellings that hiding knows. The empty string stands for any sign.
var atLetters, dotLetters = lettersOf(atSpellings), lettersOf(dotSpellings)

func lettersOf(spellings *suffixes) (all []string) {
	for _, spelling := range slices.Concat(spellings[:]...) {
		all = append(all, string(readLetters(spelling, unescaped).folded))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// A sought is a [Person], ready to be looked for.
type sought struct {
	Person
	local     pattern
	addresses []pattern      // each spelling; those with a sign for "@" come first
	shortened *regexp.Regexp // the address with a "+tag", or as Google Groups cuts it
	names     []pattern      // that can be nothing but a name
	words     []string       // that are a name only where they stand as one
}

func newSought(p Person) *sought {
	local, domain, _ := strings.Cut(p.Address, "@")
	s := &sought{Person: p, local: newPattern(local)}
	for _, at := range atLetters {
		for _, dot := range dotLetters {
			s.addresses = append(s.addresses, newPattern(local+" "+at+" "+strings.ReplaceAll(domain, ".", " "+dot+" ")))
		}
	}
	forms := []string{regexp.QuoteMeta(local) + `\+[\w.=-]+`}
	for i := range local {
		if i >= min(3, len(local)/2) && i > 0 {
			forms = append(forms, regexp.QuoteMeta(local[:i])+`\.\.\.`)
		}
	}
	s.shortened = regexp.MustCompile(`(?i)\b(?:` + strings.Join(forms, "|") + `)@` + regexp.QuoteMeta(domain))
	if !strings.ContainsAny(local, ".-_+") {
		s.words = append(s.words, local) // mailers show it for a sender who has no name
	}
	for _, name := range p.Names {
		s.addName(name)
	}
	slices.SortStableFunc(s.names, func(a, b pattern) int { return len(b.folded) - len(a.folded) })
	return s
}

// nameAsides are the parts of a display name that name an employer, a list or an address.
var nameAsides = regexp.MustCompile(`\(.*?\)|\[.*?\]|<.*?>|\S+@\S+| (?:via|-|\|) .*`)

// addName adds a name as it was sent, and as others write it: with the surname
// first or last, and without middle names.
func (s *sought) addName(sent string) {
	name := nameAsides.ReplaceAllString(sent, " ")
	if surname, given, ok := strings.Cut(name, ","); ok {
		if name = given + " " + surname; len(strings.Fields(surname)) > 1 {
			s.addName(surname) // or a title follows the whole name
		}
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`",._`, r) })
	words = slices.DeleteFunc(words, func(word string) bool { return !HasLetters(word) })
	if len(words) == 0 {
		return
	}
	forms := []string{strings.Join(words, " ")}
	if last := len(words) - 1; last > 0 {
		forms = append(forms, words[0]+" "+words[last], words[last]+" "+strings.Join(words[:last], " "), words[last]+" "+words[0])
		if last > 1 && len(words[1]) > 3 { // a second given name, or the first of two surnames
			forms = append(forms, words[0]+" "+words[1])
		}
		_, initial := utf8.DecodeRuneInString(words[0])
		// "A Baker" and "I Long" would be prose.
		if short := words[0][:initial] + " " + words[last]; !strings.ContainsAny(words[0][:initial], "AaIiOoYyEe") && len(words[last]) > 3 {
			forms = append(forms, short)
		}
	}
	if len(strings.Fields(sent)) > 1 {
		forms = append(forms, sent)
	}
	for _, form := range forms {
		for _, p := range newPatterns(form) {
			length := utf8.RuneCount(p.folded)
			isWord := !strings.ContainsFunc(form, func(r rune) bool { return !isSpacedLetter(r) && r != '\'' && r != '-' })
			isDistinct := length >= 5 && !isWord || length >= 2 && length < len(p.folded)/2
			if isDistinct && !slices.ContainsFunc(s.names, func(known pattern) bool { return bytes.Equal(known.folded, p.folded) }) {
				p.isWhole, p.isLong = true, length > longPattern
				s.names = append(s.names, p)
			}
		}
	}
	for _, word := range words {
		if word = strings.Trim(word, "'"); utf8.RuneCountInString(word) > 1 {
			// "OKONEDO Mira" is greeted as "Okonedo".
			_, size := utf8.DecodeRuneInString(word)
			s.words = append(s.words, word, strings.ToUpper(word[:size])+strings.ToLower(word[size:]))
		}
	}
	slices.Sort(s.words)
	s.words = slices.Compact(s.words)
}

// mayBeIn is a quick test of letters that have no places yet.
func (s *sought) mayBeIn(l *letters) bool {
	in := func(p pattern) bool { return bytes.Contains(l.folded, p.folded) }
	return in(s.local) && slices.ContainsFunc(s.addresses, in) || slices.ContainsFunc(s.names, in)
}

// blanks finds the person's address and whole names in l.
func (s *sought) blanks(l *letters, mark string) (found []blank) {
	// In "Mira Okonedo <mira", the name must not be found a second time, surname first.
	taken := make([]bool, len(l.folded))
	take := func(m match) bool {
		if slices.Contains(taken[m.from:m.to], true) {
			return false
		}
		for i := m.from; i < m.to; i++ {
			taken[i] = true
		}
		return true
	}
	for n, address := range s.addresses {
		address.isLong, address.isWhole = true, false
		for _, m := range address.matches(l) {
			start, _ := l.span(m)
			between := l.places[m.from+len(s.local.folded)].before
			runsOn := l.places[m.from].before&broken == 0 && startsLongerAddress(l.text[:start]) && !endsInEscape(l.text[:start])
			hasAt := between&atSign != 0 || n >= len(dotLetters) && between != 0
			if !runsOn && hasAt && take(m) {
				found = append(found, withMailbox(l.text, l.blanks(m, mark, ""))...)
			}
		}
	}
	for _, name := range s.names {
		for _, m := range name.matches(l) {
			if !take(m) {
				continue
			}
			blanks := l.blanks(m, anonymousName, "")
			if name.trail == ")" || name.trail == "]" {
				widen(blanks, l.text, "", name.trail)
			}
			found = append(found, blanks...)
		}
	}
	return found
}

// endsInEscape tells the "%3C" or "\n" before an address from the start of a longer one.
func endsInEscape(before string) bool {
	n := len(before)
	return n >= 3 && (before[n-3] == '%' || before[n-3] == '=') && strings.Trim(before[n-2:], "0123456789ABCDEFabcdef") == "" || strings.HasSuffix(before, `\n`)
}

// shortenedBlanks finds the spellings of the address that its letters do not give.
func (s *sought) shortenedBlanks(text, mark string) (found []blank) {
	_, domain, _ := strings.Cut(s.Address, "@")
	const longest = 80
	for from := 0; ; {
		at := strings.IndexByte(text[from:], '@')
		if at < 0 {
			return found
		}
		from += at + 1
		if end := from + len(domain); end <= len(text) && strings.EqualFold(text[from:end], domain) {
			start := max(0, from-longest)
			for _, span := range s.shortened.FindAllStringIndex(text[start:end], -1) {
				if start+span[1] == end && !startsLongerAddress(text[:start+span[0]]) {
					found = append(found, withMailbox(text, []blank{{start + span[0], end, mark}})...)
				}
			}
		}
	}
}

// The display name before an address in brackets, and Pipermail's after a bare one.
var (
	nameBefore = regexp.MustCompile(`("[^"\n<>=]{1,60}"|(?:^|\b)\p{Lu}\p{Ll}[\pL'-]*(?: \p{Lu}[\pL'.-]*){0,3}) ?(?:<|&lt;|\[)(?:mailto:)?$`)
	nameAfter  = regexp.MustCompile(`^ \((\p{Lu}[\pL' .,-]{0,60})\)`)
	notName    = regexp.MustCompile(`^(?:(?:On|From|To|Cc|By|Thanks|Hi|Hello|Dear|Ask|Contact|Mail|Email|Copyright|Author) |Email$|Mail$|Contact$)`)
)

// withMailbox adds to the blanks of an address its angle brackets, and the name
// that stands with it, which need not be one that the person has sent under.
func withMailbox(text string, blanks []blank) []blank {
	start, end := blanks[0].start, blanks[len(blanks)-1].end
	for _, brackets := range [][2]string{{"<", ">"}, {"&lt;", "&gt;"}} {
		if strings.HasSuffix(text[:start], brackets[0]) && strings.HasPrefix(text[end:], brackets[1]) {
			widen(blanks, text, brackets[0], brackets[1])
		}
	}
	from := max(0, start-100)
	if at := nameBefore.FindStringSubmatchIndex(text[from:start]); at != nil {
		if at[2] += len(notName.FindString(text[from+at[2] : from+at[3]])); at[2] < at[3] {
			blanks = append(blanks, blank{from + at[2], from + at[3], anonymousName})
		}
	}
	if at := nameAfter.FindStringSubmatchIndex(text[end:min(len(text), end+100)]); at != nil {
		blanks = append(blanks, blank{end + at[2], end + at[3], anonymousName})
	}
	return blanks
}

// sharesWord reports whether someone else's name has one of the words of the person's.
func (s *sought) sharesWord(a message.Address, word string) bool {
	return !s.Has(a.Address) && slices.Contains(strings.FieldsFunc(a.Name, func(r rune) bool { return !unicode.IsLetter(r) }), word)
}

// IsBlanked reports whether the sender of an edited mail has lost their address
// or some of their name. Such mail must not be tied to their other mail.
func IsBlanked(from message.Address) bool {
	return from.Address == "" || strings.Contains(from.Name, anonymousName) || strings.Contains(from.Name, redacted)
}
