package settings

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
)

// A ListToFetch says what to fetch into one folder.
type ListToFetch struct {
	Name, Dir string
	// Configured are the URLs of the list's fetch key. Given are those of the
	// command line, which the folder remembers. If there are any, only they are
	// fetched; otherwise the configured and the remembered ones are.
	Configured, Given []string
	// ListID is the list's list_id key.
	ListID string
}

// ErrNothingToFetch is wrapped by the error for a site that fetches no list.
var ErrNothingToFetch = errors.New("there is nothing to fetch")

// ListsToFetch returns the lists that arguments of the form [NAME=]URL stand
// for. With none, it returns every list that has a fetch key or a fetched folder.
// nameOf says what the list at a URL is probably called.
func (c Config) ListsToFetch(arguments []string, nameOf func(*url.URL) string) ([]ListToFetch, error) {
	c, err := c.checked()
	if err != nil {
		return nil, err
	}
	c.ContentDir = cmp.Or(c.ContentDir, "content")
	known := c.declaredLists()
	for _, name := range c.fetchedNames() {
		known = addSources(known, name, nil)
	}
	var lists []ListToFetch
	add := func(name string) *ListToFetch {
		at := slices.IndexFunc(lists, func(l ListToFetch) bool { return l.Name == name })
		if at < 0 {
			l := c.withDefaults(known[indexOfList(known, name)])
			at, lists = len(lists), append(lists, ListToFetch{Name: name, Dir: filepath.Join(c.ContentDir, name), Configured: l.Fetch, ListID: l.ListID})
		}
		return &lists[at]
	}
	for _, argument := range arguments {
		name, u, err := c.splitFetchArgument(argument, known, nameOf)
		if err == nil && indexOfList(known, name) < 0 {
			err = cmp.Or(checkName(name), checkDistinct(name, known))
		}
		if err != nil {
			return nil, badSetting("fetch", "%v", err)
		}
		known = addSources(known, name, nil)
		l := add(name)
		l.Given = append(l.Given, u.String())
	}
	for _, l := range known {
		if len(arguments) == 0 && c.isFetched(l) {
			add(l.Name)
		}
	}
	if len(lists) == 0 {
		return nil, fmt.Errorf("%w: no list in %s says where its mail comes from; run \"threadpress fetch NAME=URL\", or give a [[list]] the key fetch = [\"URL\"]", ErrNothingToFetch, c.ContentDir)
	}
	return lists, nil
}

// splitFetchArgument reads [NAME=]URL. A URL with no name belongs to the list
// whose fetch key has it, or else is named after its path.
func (c Config) splitFetchArgument(argument string, known []List, nameOf func(*url.URL) string) (name string, u *url.URL, err error) {
	name, address, found := strings.Cut(strings.TrimSpace(argument), "=")
	if !found || strings.Contains(name, ":") {
		name, address = "", strings.TrimSpace(argument)
	}
	if u, err = fetched.ParseURL(address); err != nil || name != "" {
		return name, u, err
	}
	for _, l := range known {
		if l.Name != "" && fetched.Knows(filepath.Join(c.ContentDir, l.Name), l.Fetch, u) {
			return l.Name, u, nil
		}
	}
	name = nameOfFetched(nameOf(u))
	// Two servers' lists called "dev" must not become one unasked.
	if at := indexOfList(known, name); at >= 0 && c.isFetched(known[at]) {
		return "", nil, fmt.Errorf("the list %q is fetched from another address; to add this one to it write %[1]s=%s, or put another name before the =", name, u)
	}
	return name, u, nil
}

func nameOfFetched(name string) string {
	return unreserved(portableName(mailSuffixes.ReplaceAllString(name, "")))
}

// Usable returns what a server said of its lists as settings that a build takes.
// Each gets a name of its own, and loses any other value that is not valid.
func Usable(found []List) []List {
	usable, taken := slices.Clone(found), map[string]bool{}
	printable := func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}
	for i := range usable {
		f := &usable[i]
		name := unreserved(portableName(f.Name))
		if f.Address == "" && f.OldPipermail == "" {
			name = nameOfFetched(f.Name)
		}
		f.Name = name
		for n := 2; taken[strings.ToLower(f.Name)]; n++ {
			f.Name = portableName(name[:min(len(name), maxNameBytes-6)]) + "-" + strconv.Itoa(n)
		}
		taken[strings.ToLower(f.Name)] = true
		f.Title, f.Description = strings.Map(printable, f.Title), strings.Map(printable, f.Description)
		if f.Address = strings.Map(printable, f.Address); checkList(&listTable{Address: f.Address}, "", nil) != nil {
			f.Address = ""
		}
		f.OldPipermail, _ = cleanOldPath("", f.OldPipermail) // empty if it is not valid
		f.OldHyperKitty, _ = cleanOldPath("", f.OldHyperKitty)
	}
	return usable
}
