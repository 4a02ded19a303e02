package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator"
)

// findLists returns the lists that "init --from" is to start a site in dir with.
func findLists(ctx context.Context, dir, from string) ([]generator.FetchedList, error) {
	if from = strings.TrimSpace(from); from == "" {
		return nil, usageError("--from takes a URL, such as https://lists.example.org/pipermail/, or the path of a file or folder of mail")
	}
	config := filepath.Join(dir, "content", "site.toml")
	if _, err := os.Lstat(config); err == nil {
		return nil, fmt.Errorf("%s exists, and init overwrites nothing; name a new folder, or add a list to that site with \"threadpress fetch NAME=URL\"", config)
	}
	result, err := runFetch(ctx, generator.Config{}, generator.FetchOptions{URLs: []string{from}, FindOnly: true}, false)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(result.Lists))
	for i, l := range result.Lists {
		if names[i] = l.Name; !isURL(from) && !filepath.IsAbs(from) {
			result.Lists[i].URL = relativeTo(filepath.Dir(config), l.URL)
			result.Lists[i].Mbox = relativeTo(filepath.Dir(config), l.Mbox)
		}
	}
	fmt.Printf("Found %s: %s\n", count(len(names), "list"), strings.Join(names, ", "))
	return result.Lists, nil
}

// lacksAddress reports whether replies could not reach a list. Other mail than Pipermail's names it.
func lacksAddress(l generator.FetchedList) bool { return l.Address == "" && l.OldPipermail != "" }

// leftToChoose tells of the commented lines that configFor writes.
func leftToChoose(lists []generator.FetchedList) (text string) {
	var withMbox, unknown []string
	for _, l := range lists {
		if l.Mbox != "" {
			withMbox = append(withMbox, l.Name)
		}
		if lacksAddress(l) {
			unknown = append(unknown, l.Name)
		}
	}
	if withMbox != nil {
		text += fmt.Sprintf(mboxAdvice, strings.Join(withMbox, ", "))
	}
	if unknown != nil {
		text += fmt.Sprintf(addressAdvice, strings.Join(unknown, ", "))
	}
	return text
}

const (
	mboxAdvice = `
Mailman's own LIST.mbox is left out for: %s
It makes a better archive, with To, Cc and exact patches, but it can hold mail that
was taken off the web. To publish it, take the # from its line in content/site.toml.
`
	addressAdvice = `
No address was found for: %s
Set address in content/site.toml so that replies reach the list, or closed = true.
`
)

func isURL(from string) bool { return strings.Contains(from, "://") }

// relativeTo spells an absolute path from dir, if it can.
func relativeTo(dir, path string) string {
	dir, _ = filepath.Abs(dir) // without a working folder, Rel fails too
	if relative, err := filepath.Rel(dir, path); err == nil && path != "" {
		return filepath.ToSlash(relative)
	}
	return path
}

var sampleTitle = regexp.MustCompile(`(?m)^title = .*$`)

// configFor returns the starter's site.toml with lists in place of its sample list.
func configFor(starter []byte, lists []generator.FetchedList) []byte {
	head, _, _ := strings.Cut(string(starter), "\n# One [[list]]")
	title := `# title = "My list archive"`
	key, when := "sources", "for good"
	if isURL(lists[0].URL) {
		key, when = "fetch", "before the first fetch"
	}
	host := shared(lists, func(l generator.FetchedList) string {
		if u, err := url.Parse(l.URL); err == nil && u.Host != "" {
			return u.Hostname()
		}
		_, domain, _ := strings.Cut(l.Address, "@")
		return domain
	})
	if host != "" {
		title = "title = " + quoted("Mailing lists of "+host)
	}
	var text strings.Builder
	text.WriteString(sampleTitle.ReplaceAllLiteralString(head, title))
	charset := shared(lists, func(l generator.FetchedList) string { return l.Charset })
	text.WriteString("\n# Keys for the whole site must stay above this line.\n")
	if len(lists) > 1 {
		text.WriteString("\n# For every list that does not set them itself.\n[defaults]\n")
		if charset != "" {
			fmt.Fprintf(&text, "charset = %s\n", quoted(charset))
		}
		text.WriteString("# If the lists take no more mail:\n# closed = true\n")
	}
	text.WriteString("\n# One [[list]] for each list.\n# A list's name is in the URLs of its pages and feed, so choose it " + when + ".\n")
	for _, l := range lists {
		from := quoted(l.URL)
		if l.Mbox != "" {
			from = "\n  " + from + ",\n  # Better copies, but also any mail that was taken off the web:\n  # " + quoted(l.Mbox) + ",\n"
		}
		fmt.Fprintf(&text, "\n[[list]]\nname = %s\n%s = [%s]\n", quoted(l.Name), key, from)
		if charset != "" {
			l.Charset = ""
		}
		for _, pair := range [][2]string{
			{"title", l.Title}, {"description", l.Description}, {"address", l.Address}, {"charset", l.Charset},
			{"old_pipermail", l.OldPipermail}, {"old_hyperkitty", l.OldHyperKitty},
		} {
			if pair[1] != "" {
				fmt.Fprintf(&text, "%s = %s\n", pair[0], quoted(pair[1]))
			}
		}
		if lacksAddress(l) {
			fmt.Fprintf(&text, "# address = %s\n", quoted(l.Name+"@lists.example.org"))
		}
	}
	return []byte(text.String())
}

// shared returns the value that all of several lists have, or "".
func shared(lists []generator.FetchedList, value func(generator.FetchedList) string) string {
	first := value(lists[0])
	if len(lists) == 1 || slices.ContainsFunc(lists, func(l generator.FetchedList) bool { return value(l) != first }) {
		return ""
	}
	return first
}

// quoted spells s in the double quotes that the rest of the file has, which
// the TOML library does not write. A JSON string is also one of TOML.
func quoted(s string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always can be
	return strings.TrimSpace(text.String())
}
