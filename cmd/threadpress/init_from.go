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
	if !strings.Contains(from, "://") {
		return nil, usageError("--from takes a URL, such as https://lists.example.org/pipermail/; for mail on this machine, run init without it and copy the mail into content/")
	}
	config := filepath.Join(dir, "content", "site.toml")
	if _, err := os.Lstat(config); err == nil {
		return nil, fmt.Errorf("%s exists, and init overwrites nothing; name a new folder, or add a list to that site with \"threadpress fetch NAME=URL\"", config)
	}
	result, err := runFetch(ctx, generator.Config{}, generator.FetchOptions{URLs: []string{strings.TrimSpace(from)}, FindOnly: true}, false)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(result.Lists))
	for i, l := range result.Lists {
		names[i] = l.Name
	}
	fmt.Printf("Found %s: %s\n", count(len(names), "list"), strings.Join(names, ", "))
	return result.Lists, nil
}

var sampleTitle = regexp.MustCompile(`(?m)^title = .*$`)

// configFor returns the starter's site.toml with lists in place of its sample list.
func configFor(starter []byte, lists []generator.FetchedList) []byte {
	head, _, _ := strings.Cut(string(starter), "\n[[list]]\n")
	title := `# title = "My list archive"`
	if u, err := url.Parse(lists[0].URL); err == nil && len(lists) > 1 {
		title = "title = " + quoted("Mailing lists of "+u.Hostname())
	}
	var text strings.Builder
	text.WriteString(sampleTitle.ReplaceAllLiteralString(head, title))
	text.WriteString("\n# A list's name is in the URLs of its pages and feed, so choose it before the first fetch.\n")
	for _, l := range lists {
		fmt.Fprintf(&text, "\n[[list]]\nname = %s\nfetch = [%s]\n", quoted(l.Name), quoted(l.URL))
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
