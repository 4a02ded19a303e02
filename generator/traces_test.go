package generator_test

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
	"html"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// This file finds marker words in a site, under whatever encoding. It shares no
// code with the product, so that the two cannot have one blind spot.

var (
	base64Run  = regexp.MustCompile(`(?:[A-Za-z0-9+/]{40,}\r?\n[> ]*)*[A-Za-z0-9+/]{8,}`)
	hexEscape  = regexp.MustCompile(`[%=][0-9A-Fa-f]{2}`)
	tag        = regexp.MustCompile(`<[^<>]*>`)
	dictionary = regexp.MustCompile(`^data/search/.*/t\d+\.gz$`)
)

// squeezed returns the ASCII letters and digits of text, in lower case.
func squeezed(text string) string {
	out := make([]byte, 0, len(text))
	for _, c := range []byte(text) {
		if lower := c | 0x20; 'a' <= lower && lower <= 'z' || '0' <= c && c <= '9' {
			out = append(out, lower)
		}
	}
	return string(out)
}

// readings returns data, squeezed, and all that can be decoded from it.
func readings(data string, depth int) []string {
	unescape := func(text string) string {
		return hexEscape.ReplaceAllStringFunc(html.UnescapeString(text), func(escape string) string {
			c, _ := strconv.ParseUint(escape[1:], 16, 8)
			return string([]byte{byte(c)})
		})
	}
	once := unescape(strings.NewReplacer("=\n", "", "\x00", "").Replace(data))
	all := []string{squeezed(data), squeezed(once), squeezed(unescape(once)), squeezed(unescape(tag.ReplaceAllString(once, "")))}
	if depth == 3 {
		return all
	}
	for at := range len(data) {
		if strings.HasPrefix(data[at:], "\x1f\x8b\x08") {
			if reader, err := gzip.NewReader(strings.NewReader(data[at:])); err == nil {
				inner, _ := io.ReadAll(reader) // other bytes may follow
				if all = append(all, readings(string(inner), depth+1)...); at == 0 {
					return all
				}
			}
		}
	}
	var decoded []byte
	for _, run := range base64Run.FindAllString(data, -1) {
		decoded, _ = base64.RawStdEncoding.AppendDecode(decoded, []byte(strings.NewReplacer(">", "", " ", "").Replace(run)))
	}
	if len(decoded) > 0 {
		all = append(all, readings(string(decoded), depth+1)...)
	}
	return all
}

// indexedWords spells out a file of the search index's dictionary, as package search describes it.
func indexedWords(file string) (all []string) {
	rest := []byte(file[1:])
	next := func() int {
		n, size := binary.Uvarint(rest)
		rest = rest[size:]
		return int(n)
	}
	lengths := make([]int, next())
	for i := range lengths {
		lengths[i] = next()
	}
	ends, word := string(rest[:lengths[0]]), ""
	for rest = rest[lengths[0]:]; ends != ""; next() {
		size := strings.IndexFunc(ends, func(r rune) bool { return r <= ' ' })
		word, ends = word[:next()]+ends[:size], ends[size+1:]
		all = append(all, squeezed(word))
	}
	return all
}

// traces maps each marker that a tree of files holds to the files that do.
func traces(t *testing.T, tree map[string]string, markers []string) map[string][]string {
	t.Helper()
	found := map[string][]string{}
	for name, content := range tree {
		if strings.HasPrefix(name, "static/") {
			continue // these are the same in every site, and take most of the time
		}
		all := append(readings(content, 0), readings(name, 0)...)
		if dictionary.MatchString(name) {
			all = append(all, indexedWords(unpacked(t, content))...)
		}
		for _, marker := range markers {
			if slices.ContainsFunc(all, func(text string) bool { return strings.Contains(text, marker) }) {
				found[marker] = append(found[marker], name)
			}
		}
	}
	return found
}
