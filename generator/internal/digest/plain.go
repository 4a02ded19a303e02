package digest

import (
	"bytes"
	"cmp"
	"mime"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// RFC 1153 puts a rule of 70 hyphens after the preamble and one of 30 after each
// post, and ends with a line that names the digest, over a row of asterisks.
const preambleRule, postRule = 70, 30

var (
	// Mailman's footer poses as a post that has only a subject.
	footerField = regexp.MustCompile(`\A\s*Subject: .*\n\n`)
	// A reply that does not indent the digest still says whose it is.
	quotedHeader = regexp.MustCompile(`(?m)^\W?(From|Von|De|Da|Van|Från|Fra|Od|От|差出人|发件人) ?[:：].*@|wrote:$|(?i)^-+ ?(original|forwarded) message`)
	signOff      = regexp.MustCompile(`(?m)^(.+)\n\*{3,}[ \t]*$`)
)

// A plainDigest is the pieces of an RFC 1153 digest.
type plainDigest struct {
	posts     [][]byte
	around    [][]byte // the preamble and what follows the last post
	signedOff bool     // its last line has its subject
}

// An opening is a rule and the header after it.
type opening struct {
	rule, start int // offsets
	afterPost   bool
	number      int // Mailman's, or 0
	date        time.Time
}

// splitPlain takes apart the text of a digest with that subject and charset.
func splitPlain(text []byte, subject, charset string) (d plainDigest, ok bool) {
	all := openings(text)
	if len(all) == 0 || quotedHeader.Match(text[:all[0].rule]) {
		return d, false
	}
	d.around = [][]byte{text[:all[0].rule]}
	last := all[len(all)-1].start
	end := len(text)
	title := titleOf(subject)
	var others []int // where the digests that posts have pasted end
	for _, m := range signOff.FindAllSubmatchIndex(text, -1) {
		line := string(text[m[2]:m[3]])
		own := title != "" && strings.HasSuffix(joinedWords(line), title)
		if m[0] > last && (own || strings.HasPrefix(line, "End of ")) {
			end, d.signedOff = m[0], own
			d.around = append(d.around[:1], text[m[1]:])
		} else if own && m[0] > all[0].start && strings.HasPrefix(line, "End of ") {
			return d, false // more than one digest, or more than a digest
		}
		if !own && strings.HasPrefix(line, "End of ") {
			others = append(others, m[0])
		}
	}
	all = withoutPasted(withoutWholeDigests(all, others))
	body, footer := cutFooter(text[all[len(all)-1].start:end], subject)
	for i, o := range all[:len(all)-1] {
		d.posts = append(d.posts, text[o.start:all[i+1].rule])
	}
	d.posts, d.around = append(d.posts, body), append(d.around, footer)

	byMailman := all[0].number > 0
	stuffed := !byMailman && isStuffed(d.posts)
	for i, post := range d.posts {
		if stuffed {
			post = bytes.ReplaceAll(post, []byte("\n- -"), []byte("\n-"))
		}
		d.posts[i] = relabelled(post, charset, byMailman)
	}
	return d, true
}

func isRule(line []byte, size int) bool {
	line = bytes.TrimRight(line, " \t\n")
	return len(line) == size && len(bytes.Trim(line, "-")) == 0
}

// openings finds each place where a post may start.
func openings(text []byte) (all []opening) {
	const longestHeader = 16 << 10
	var rules []opening
	at := 0
	for line := range bytes.Lines(text) {
		if afterPost := isRule(line, postRule); afterPost || isRule(line, preambleRule) {
			rules = append(rules, opening{rule: at, start: at + len(line), afterPost: afterPost})
		}
		at += len(line)
	}
	for i, o := range rules {
		end := len(text)
		if i+1 < len(rules) {
			end = rules[i+1].rule
		}
		section := bytes.TrimLeft(text[o.start:end], "\n")
		if len(section) == end-o.start {
			continue // a blank line must follow the rule
		}
		o.start = end - len(section)
		h := readHead(section[:min(len(section), longestHeader)])
		if len(h.fields) == 0 || !bytes.HasPrefix(section, h.fields[0].Raw) {
			continue
		}
		if string(h.fields[0].Name()) == "Message" {
			o.number, _ = strconv.Atoi(header.Unfold(h.fields[0].Value())) // 0 if it is none
		}
		// Without a date, this is more likely the head of a reply's history.
		if o.date = h.date(); o.number > 0 && len(h.fields) > 1 || h.has(header.Date) && (h.has(header.From) || h.has(header.Subject)) ||
			h.has(header.From) && h.has(header.Subject) && len(h.fields) == 2 {
			all = append(all, o)
		}
	}
	return all
}

// withoutWholeDigests leaves out the openings of each digest that a post pasted from its
// preamble to its sign-off, which is at one of ends. Those are no newer than the post.
func withoutWholeDigests(all []opening, ends []int) (kept []opening) {
	const wrongClock = 12 * time.Hour
	paste := 0 // the index in kept where one seems to start, or 0
	for i, o := range all {
		if !o.afterPost {
			paste = len(kept)
		}
		if paste > 0 && o.date.Sub(kept[paste-1].date) > wrongClock {
			paste = 0
		}
		kept = append(kept, o)
		next, _ := slices.BinarySearch(ends, o.start)
		if paste > 0 && next < len(ends) && (i+1 == len(all) || ends[next] < all[i+1].rule) {
			kept, paste = kept[:paste], 0
		}
	}
	return kept
}

// withoutPasted leaves out the openings of other parts of digests that a post pasted.
// Mailman does not escape those, but they are older and break its numbering. Where
// posts have no numbers, a paste is known by its preamble's rule.
func withoutPasted(all []opening) []opening {
	newest := map[int]time.Time{}
	for _, o := range all {
		if o.date.After(newest[o.number]) {
			newest[o.number] = o.date
		}
	}
	kept := []opening{all[0]}
	for i, o := range all[1:] {
		post, before := kept[len(kept)-1], all[i]
		inPaste := before.start != post.start
		var pasted bool
		if post.number == 0 {
			pasted = o.number > 0 || (!o.afterPost || inPaste) && o.date.Before(all[0].date)
		} else {
			pasted = o.number <= post.number || !o.date.IsZero() && o.date.Before(newest[o.number]) ||
				o.date.Before(all[0].date) && (o.number > post.number+1 || inPaste && o.number == before.number+1)
		}
		if !pasted {
			kept = append(kept, o)
		}
	}
	return kept
}

// cutFooter takes the closing rule and the list's footer off the last post. A rule
// that other text follows may be the author's, and stays.
func cutFooter(post []byte, subject string) (body, footer []byte) {
	rule := []byte("\n" + strings.Repeat("-", postRule) + "\n")
	for range 2 {
		at := bytes.LastIndex(post, rule)
		if at < 0 {
			break
		}
		after := post[at+len(rule):]
		field := footerField.Find(after)
		if field == nil && len(notes([][]byte{after}, subject)) > 0 {
			break
		}
		post, footer = post[:at], slices.Concat(after[len(field):], footer)
		if len(bytes.TrimSpace(after)) > 0 {
			break
		}
	}
	return post, footer
}

// isStuffed reports whether "- " stands before every line that began with a hyphen,
// as Majordomo puts it (RFC 934).
func isStuffed(posts [][]byte) bool {
	return !slices.ContainsFunc(posts, func(post []byte) bool {
		return bytes.Count(post, []byte("\n-")) != bytes.Count(post, []byte("\n- -"))
	})
}

// relabelled gives a post the Content-Type that is true of it. Mailman decodes each
// post and converts it to the digest's charset, but keeps its old label. Other
// servers copy the bytes, with or without a label.
func relabelled(post []byte, charset string, converted bool) []byte {
	h := readHead(post)
	label := h.value(header.ContentType)
	mediaType, params := cmp.Or(header.Token(label), "text/plain"), header.ParseParams(label)
	if strings.EqualFold(charset, "us-ascii") {
		charset = "" // so that the list's own setting counts
	}
	switch {
	case !converted && (label != "" || h.has(header.ContentTransferEncoding)),
		strings.HasPrefix(mediaType, "multipart/") && bytes.Contains(h.body, []byte("--"+params["boundary"]+"\n")),
		label == "" && charset == "":
		return post
	case !strings.HasPrefix(mediaType, "text/"):
		mediaType = "text/plain"
	}
	kept := map[string]string{}
	for name, value := range map[string]string{"charset": cmp.Or(charset, params["charset"]), "format": params["format"], "delsp": params["delsp"]} {
		if value != "" && len(value) < 100 {
			kept[name] = value
		}
	}
	var out []byte
	for _, f := range h.fields {
		if kind := f.Kind(); kind != header.ContentType && kind != header.ContentTransferEncoding {
			out = append(append(out, bytes.TrimRight(f.Raw, "\n")...), '\n')
		}
	}
	return slices.Concat(out, []byte("MIME-Version: 1.0\nContent-Type: "+mime.FormatMediaType(mediaType, kept)+"\nContent-Transfer-Encoding: 8bit\n\n"), h.body)
}
