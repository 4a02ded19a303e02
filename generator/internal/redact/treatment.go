package redact

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/route"
)

// redacted stands in for a phrase.
const redacted = "[redacted]"

// editedField starts the download of a mail that was edited.
const editedField = "X-Threadpress-Edited: the archive has taken out parts of this message\n"

// An Edit is one [[edit]] table.
type Edit struct {
	Message      string // a Message-ID or link, as is Parent
	Redact, Drop []string
	SetsParent   bool
	Parent       string // "" starts a thread
}

// WithoutEdits returns the part of p that holds for all mail alike. What the rest
// does to a mail is its [Treatment].
func (p Policy) WithoutEdits() Policy {
	p.Edits, p.Anonymise = nil, nil
	return p
}

// A Treatment is all that the edits ask of one mail. It is a plain value.
type Treatment struct {
	ID      string
	Phrases []string
	// Drop names attachments as they were sent, or as the site's files are named.
	// FilesBefore is how many the message's earlier copies have.
	Drop        []string
	FilesBefore int
	People      []Person
	// InThread has the indexes of the People who wrote in the mail's thread, where
	// one word of a name may mean them.
	InThread []int
}

// An Outcome has the indexes of a treatment's entries that changed its mail.
type Outcome struct{ Phrases, Drop, People []int }

// Changed reports whether any did.
func (o Outcome) Changed() bool { return len(o.Phrases)+len(o.Drop)+len(o.People) > 0 }

// People are those whom a site makes anonymous, ready to be looked for. The
// value is safe for concurrent use.
type People struct{ sought []*sought }

// NewPeople prepares the search for each of people.
func NewPeople(people []Person) *People {
	all := new(People)
	for _, p := range people {
		all.sought = append(all.sought, newSought(p))
	}
	return all
}

// Alias returns what the site calls a Message-ID that holds the address of one
// of the people, or "" for any other.
func (p *People) Alias(id string) string {
	if !slices.ContainsFunc(p.sought, func(s *sought) bool { return s.isInID(id) }) {
		return ""
	}
	hash := route.Hash(id)
	return hex.EncodeToString(hash[:]) + message.AnonymousDomain
}

// Apply rewrites a mail's download. Pages are made from the result too, so that the
// two cannot disagree. people must be those of t, and fallback is the list's charset.
// The result is of no use unless the outcome has changes.
func (t *Treatment) Apply(download []byte, fallback string, people *People) ([]byte, Outcome) {
	e := editor{Treatment: t, people: people, phraseHits: map[int]bool{}, dropHits: map[int]bool{}, peopleHits: map[int]bool{}}
	e.unpacker = unpacker{left: mostUnpacked, finds: func(text string) bool { return len(e.find(text, "")) > 0 }}
	for _, phrase := range t.Phrases {
		e.phrases = append(e.phrases, newPatterns(phrase))
	}
	if len(t.Drop)+len(t.InThread) > 0 {
		m := message.Parse(download, message.Options{Charset: fallback})
		e.sender = m.From
		e.chooseFiles(m.Attachments)
	}
	edited := append([]byte(editedField), message.Rewrite(download, t.ID, fallback, &e)...)
	return edited, Outcome{slices.Sorted(maps.Keys(e.phraseHits)), slices.Sorted(maps.Keys(e.dropHits)), slices.Sorted(maps.Keys(e.peopleHits))}
}

// ParseEdited decodes what [Treatment.Apply] returned. Those who are anonymous
// have no address in it, so that nothing offers to write to them.
func ParseEdited(edited []byte, fallback string, arrival time.Time) *message.Message {
	m := message.Parse(edited, message.Options{Charset: fallback, Arrival: arrival})
	clean := func(a *message.Address) {
		if a.Address == anonymousAddress {
			a.Address = ""
		}
	}
	clean(&m.From)
	for _, list := range [][]message.Address{m.To, m.Cc, m.ReplyTo, m.FollowupTo} {
		for i := range list {
			clean(&list[i])
		}
	}
	for i, a := range m.Attachments {
		if a.MediaType == message.DroppedType {
			m.Attachments[i] = message.Attachment{Dropped: true}
		}
	}
	return m
}

// An editor is the [message.Editor] of one treatment, and notes what it finds.
type editor struct {
	*Treatment
	people   *People
	phrases  [][]pattern
	sender   message.Address
	unpacker unpacker
	files    []message.Attachment // to drop

	phraseHits, dropHits, peopleHits map[int]bool
}

func (e *editor) chooseFiles(attachments []message.Attachment) {
	for n, a := range attachments {
		file := route.Attachment(e.FilesBefore+n+1, a.FileName(), a.MediaType, a.Data, a.Text != "")
		for i, name := range e.Drop {
			name = norm.NFC.String(strings.TrimSpace(name))
			if sent := norm.NFC.String(cmp.Or(a.Name, a.Description)); strings.EqualFold(name, sent) || name == file || strings.HasSuffix(name, "/"+file) {
				e.files, e.dropHits[i] = append(e.files, a), true
			}
		}
	}
}

func (e *editor) Drops(a message.Attachment) bool {
	return slices.ContainsFunc(e.files, func(file message.Attachment) bool { return file.Name == a.Name && bytes.Equal(file.Data, a.Data) })
}

func (e *editor) ID(id string) string {
	alias := e.people.Alias(id)
	if alias == "" {
		return id
	}
	for i, s := range e.people.sought {
		if s.isInID(id) {
			e.peopleHits[i] = true
		}
		if id != e.Treatment.ID && s.Has(id) {
			alias = "" // an old mailer gave the address, whose hash would confirm a guess
		}
	}
	return alias
}

func (e *editor) Mailbox(a message.Address) message.Address {
	for i, s := range e.people.sought {
		name, _, isRelayed := strings.Cut(a.Name, " via ")
		byName := (isRelayed || a.Address == "") && slices.Contains(s.Names, strings.Trim(name, "'"))
		if s.Has(a.Address) || byName || len(s.shortenedBlanks(a.Address, "")) > 0 {
			e.peopleHits[i] = true
			return message.Address{Name: anonymousName, Address: anonymousAddress}
		}
	}
	a.Name = applyBlanks(a.Name, e.find(a.Name, hidden))
	if found := e.find(a.Address, hidden); len(found) > 0 {
		if a.Address = anonymousAddress; a.Name == "" {
			a.Name = anonymousName
		}
	}
	return a
}

func (e *editor) Text(text string, isHTML bool) string {
	mark := hidden
	if isHTML {
		mark = html.EscapeString(hidden)
	}
	blanks := e.find(text, mark)
	inDiff := false
	if diff := strings.Index(text, "diff --git "); diff >= 0 {
		inDiff = slices.ContainsFunc(blanks, func(b blank) bool { return b.start > diff && b.mark == redacted })
	}
	blanks = slices.Concat(blanks, e.findWords(text, isHTML), base64Blanks(text, e.Refuses), signatureBlanks(text))
	if text = applyBlanks(text, blanks); inDiff {
		text = blobHashes.ReplaceAllString(text, "")
	}
	if len(blanks) > 0 && strings.Contains(text, hidden) {
		text = withAddresses(text)
	}
	return text
}

var trailer = regexp.MustCompile(`^(?:[A-Za-z-]+-[Bb]y|From): `)

// withAddresses gives trailers and a patch's From line an address again, since git and b4 need one.
func withAddresses(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if strings.Contains(line, hidden) && trailer.MatchString(line) {
			line = strings.Replace(line, " "+hidden, " <"+anonymousAddress+">", 1)
		}
		out.WriteString(line)
	}
	return out.String()
}

func (e *editor) Refuses(data []byte) bool {
	return e.unpacker.search(data, 0)
}

// find returns the blanks for the phrases, addresses and whole names in text.
func (e *editor) find(text, addressMark string) (found []blank) {
	for _, how := range readingsOf(text) {
		l := readLetters(text, how)
		for i, patterns := range e.phrases {
			for _, p := range patterns {
				for _, m := range p.matches(&l) {
					blanks := l.blanks(m, redacted, redacted)
					widen(blanks, text, p.lead, p.trail)
					found, e.phraseHits[i] = append(found, blanks...), true
				}
			}
		}
		for i, s := range e.people.sought {
			if s.mayBeIn(&l) {
				found = e.addFor(i, found, s.blanks(&l, addressMark))
			}
		}
	}
	for i, s := range e.people.sought {
		found = e.addFor(i, found, s.shortenedBlanks(text, addressMark))
	}
	return found
}

// findWords returns the blanks for single words of names. It looks only for people
// who are known to be meant.
func (e *editor) findWords(text string, isHTML bool) (found []blank) {
	for i, s := range e.people.sought {
		if !e.peopleHits[i] && !slices.Contains(e.InThread, i) {
			continue
		}
		for _, word := range s.words {
			found = e.addFor(i, found, wordBlanks(text, word, isHTML, s.sharesWord(e.sender, word)))
		}
	}
	return found
}

// addFor adds the blanks of one person to found.
func (e *editor) addFor(person int, found, blanks []blank) []blank {
	if len(blanks) > 0 {
		e.peopleHits[person] = true
	}
	return append(found, blanks...)
}

// A signature, or the hash of a patched file, could confirm a guess at what was taken out.
var (
	blobHashes     = regexp.MustCompile(`(?m)^[> ]*index [0-9a-f]+\.\.[0-9a-f]+(?: \d+)?\r?\n`)
	signatureLines = regexp.MustCompile(`[A-Za-z0-9+/]{20,}=*|[A-Za-z0-9+/]*=+[A-Za-z0-9+/]{0,4}\r?\n`)
)

func signatureBlanks(text string) (found []blank) {
	const begin, end, longest = "BEGIN PGP SIGNATURE-----", "-----END PGP", 8 << 10
	for from := 0; ; {
		i := strings.Index(text[from:], begin)
		if i < 0 {
			return found
		}
		from += i + len(begin)
		armour, _, _ := strings.Cut(text[from:min(len(text), from+longest)], end)
		for _, at := range signatureLines.FindAllStringIndex(armour, -1) {
			found = append(found, blank{from + at[0], from + len(strings.TrimRight(armour[:at[1]], "\r\n")), redacted})
		}
		from += len(armour)
	}
}
