package fetch

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
	"github.com/threadpress/threadpress/generator/internal/message/charset"
	"github.com/threadpress/threadpress/generator/internal/pipermail"
)

// pipermailClues are the parts of an archive that tell of its list. Any may be empty.
type pipermailClues struct {
	index, message page
	texts          [][]byte // the starts of some volumes
}

// pipermailFound describes an archive on a server. Only a message's page has the
// list's address, so it looks for one in a few volumes.
func (s *search) pipermailFound(ctx context.Context, index page) Found {
	dir := folderOf(index.url)
	f := Found{Name: nameAt(dir), URL: dir.String(), OldPipermail: strings.Trim(dir.Path, "/")}
	clues, volumes := pipermailClues{index: index}, volumesIn(index)
	if len(volumes) > 2 {
		volumes = append(volumes[:2], volumes[len(volumes)-1])
	}
	for _, v := range volumes {
		dates, err := s.page(ctx, under(dir, v.name+"/date.html", nil))
		if err != nil {
			continue
		}
		pages := slices.DeleteFunc(slices.Sorted(maps.Keys(dates.files())), func(name string) bool { return !pipermail.IsPage(name) })
		if len(pages) == 0 {
			continue
		}
		if p, err := s.page(ctx, under(dir, v.name+"/"+pages[0], nil)); err == nil {
			clues.message = p
			break
		}
	}
	if declared := clues.declaredCharset(); declared == "" || declared == "utf-8" || clues.message.data == nil {
		for _, v := range spread(volumesIn(index), 3) {
			for _, suffix := range []string{".txt", ".txt.gz"} {
				if reply, err := s.send(ctx, http.MethodGet, under(dir, v.name+suffix, nil), nil, nil); err == nil {
					clues.texts = append(clues.texts, sampleOf(reply.Body))
					_ = reply.Body.Close()
					break
				}
			}
		}
	}
	clues.describe(&f)
	return f
}

// spread returns at most n of all, evenly apart, with the first and the last.
func spread[T any](all []T, n int) []T {
	if len(all) <= n {
		return all
	}
	some := make([]T, n)
	for i := range some {
		some[i] = all[i*(len(all)-1)/(n-1)]
	}
	return some
}

// sampleSize is how much of a file is read for clues.
const sampleSize = 256 << 10

// sampleOf returns the start of a file, unpacked. What can be read of a broken one will do.
func sampleOf(file io.Reader) []byte {
	r := bufio.NewReader(io.LimitReader(file, sampleSize))
	if magic, _ := r.Peek(2); string(magic) == "\x1f\x8b" {
		unpacked, err := gzip.NewReader(r)
		if err != nil {
			return nil
		}
		r = bufio.NewReader(io.LimitReader(unpacked, sampleSize))
	}
	data, _ := io.ReadAll(r)
	if len(data) == sampleSize { // the cut may be within a character
		data = data[:bytes.LastIndexByte(data, '\n')+1]
	}
	return data
}

var (
	pipermailTitle = regexp.MustCompile(`^The (.+) Archives$`)
	metaCharset    = regexp.MustCompile(`(?i)<meta\s[^>]*charset=["']?([\w.:-]+)`)
	mailmanFooter  = regexp.MustCompile(`(?m)^[> ]*([\w.+-]+) mailing list\r?\n[> ]*([\w.+-]+)(?:@| \pL+ )([\w-]+(?:\.[\w-]+)+)\s*$`)
)

// describe fills in the title, address and charset of f. It returns what the list
// was called on its server, if the clues tell: a folder may have been renamed.
func (c pipermailClues) describe(f *Found) (name string) {
	if c.index.data != nil {
		title, links := c.index.parse()
		for _, l := range links {
			if m := listInfoPage.FindStringSubmatch(l.url.Path); m != nil && name == "" && fetched.IsPlainName(m[2]) {
				name = m[2]
			}
		}
		// Mailman's title for a list is its name, but for the case. The words around it are translated.
		if m := pipermailTitle.FindStringSubmatch(title); m != nil {
			f.Title = m[1]
		} else {
			f.Title = regexp.MustCompile(`(?i)\b` + quoteName(cmp.Or(name, f.Name)) + `\b`).FindString(title)
		}
		if name == "" && fetched.IsPlainName(f.Title) {
			name = strings.ToLower(f.Title)
		}
	}
	if c.message.data != nil {
		f.Address = pipermail.ListAddress(c.message.data, name, f.Name, f.Title)
	}
	if title, address := c.footer(cmp.Or(name, f.Name)); address != "" {
		f.Title, f.Address = cmp.Or(f.Title, title), cmp.Or(f.Address, address)
	}
	f.Charset = c.declaredCharset()
	if f.Charset == "" || f.Charset == "utf-8" {
		f.Charset = cmp.Or(c.charsetOfText(), f.Charset)
	}
	return name
}

func quoteName(name string) string { return regexp.QuoteMeta(strings.ToValidUTF8(name, "")) }

// footer returns the title and address in the list's footer, which replies quote.
// Of several it takes the commonest.
func (c pipermailClues) footer(name string) (title, address string) {
	counts := map[[2]string]int{}
	for _, text := range c.texts {
		for _, m := range mailmanFooter.FindAllSubmatch(text, -1) {
			if local := string(m[2]); strings.EqualFold(local, name) && strings.EqualFold(local, string(m[1])) {
				counts[[2]string{string(m[1]), strings.ToLower(local + "@" + string(m[3]))}]++
			}
		}
	}
	var best [2]string
	for _, found := range slices.SortedFunc(maps.Keys(counts), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		if counts[found] > counts[best] {
			best = found
		}
	}
	return best[0], best[1]
}

// declaredCharset returns what the pages say of themselves, or "". Mailman says
// US-ASCII for every list in English, and a server's header says the same of all lists.
func (c pipermailClues) declaredCharset() string {
	for _, p := range []page{c.index, c.message} {
		if m := metaCharset.FindSubmatch(p.data); m != nil {
			if label := strings.ToLower(string(m[1])); charset.Known(label) && !strings.Contains(label, "ascii") {
				return label
			}
		}
	}
	return ""
}

// charsetOfText returns the charset of most of the messages that are not in UTF-8. It
// is "utf-8" if all that need one are in that, and "" if they disagree or none needs one.
func (c pipermailClues) charsetOfText() (label string) {
	votes, total := map[string]int{}, 0
	for _, text := range c.texts {
		for message := range bytes.SplitSeq(text, []byte("\nFrom ")) {
			if !utf8.Valid(message) {
				_, result := charset.Decode(message, "", "")
				votes[result.Charset]++
				total++
			} else if utf8.RuneCount(message) < len(message) {
				label = "utf-8"
			}
		}
	}
	for name, count := range votes {
		// A setting ends the guessing, so it must not be wrong for many.
		if count*5 >= total*4 && charset.Known(name) {
			return name
		}
	}
	if total > 0 {
		return ""
	}
	return label
}
