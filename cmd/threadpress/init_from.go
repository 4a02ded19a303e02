package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/threadpress/threadpress/generator"
)

// A usageError is a mistake in the command line.
type usageError string

func (e usageError) Error() string        { return string(e) }
func (e usageError) Is(target error) bool { return target == fs.ErrInvalid }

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
		}
	}
	fmt.Printf("Found %s: %s\n", count(len(names), "list"), strings.Join(names, ", "))
	return result.Lists, nil
}

func isURL(from string) bool { return strings.Contains(from, "://") }

// relativeTo spells an absolute path from dir, if it can.
func relativeTo(dir, path string) string {
	dir, _ = filepath.Abs(dir) // without a working folder, Rel fails too
	if relative, err := filepath.Rel(dir, path); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}

var sampleTitle = regexp.MustCompile(`(?m)^title = .*$`)

// configFor returns the starter's site.toml with lists in place of its sample list.
func configFor(starter []byte, lists []generator.FetchedList) []byte {
	head, _, _ := strings.Cut(string(starter), "\n[[list]]\n")
	title := `# title = "My list archive"`
	key, when := "sources", "for good"
	if isURL(lists[0].URL) {
		key, when = "fetch", "before the first fetch"
	}
	if u, err := url.Parse(lists[0].URL); err == nil && u.Host != "" && len(lists) > 1 {
		title = "title = " + quoted("Mailing lists of "+u.Hostname())
	}
	var text strings.Builder
	text.WriteString(sampleTitle.ReplaceAllLiteralString(head, title))
	text.WriteString("\n# A list's name is in the URLs of its pages and feed, so choose it " + when + ".\n")
	for _, l := range lists {
		fmt.Fprintf(&text, "\n[[list]]\nname = %s\n%s = [%s]\n", quoted(l.Name), key, quoted(l.URL))
		for _, pair := range [][2]string{
			{"title", l.Title}, {"description", l.Description}, {"address", l.Address},
			{"old_pipermail", l.OldPipermail}, {"old_hyperkitty", l.OldHyperKitty},
		} {
			if pair[1] != "" {
				fmt.Fprintf(&text, "%s = %s\n", pair[0], quoted(pair[1]))
			}
		}
	}
	return []byte(text.String())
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
