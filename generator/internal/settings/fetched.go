package settings

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/threadpress/threadpress/generator/internal/fetch"
	"github.com/threadpress/threadpress/generator/internal/source"
)

// fetchedNames returns the names of the folders beside the config that mail was fetched into.
func (c Config) fetchedNames() (names []string) {
	entries, _ := os.ReadDir(c.ContentDir) // discover reports a folder that cannot be read
	for _, entry := range entries {
		if checkName(entry.Name()) == nil && fetch.IsFolder(filepath.Join(c.ContentDir, entry.Name())) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// isFetched reports whether a list has a fetch key or a fetched folder.
func (c Config) isFetched(l List) bool {
	return len(l.Fetch) > 0 || l.Name != "" && c.ContentDir != "" && fetch.IsFolder(filepath.Join(c.ContentDir, l.Name))
}

// holdsOnlyFetched reports whether all that a folder holds was fetched.
func holdsOnlyFetched(dir string) bool {
	_, hasOther := fetch.MailFolders(dir)
	return !hasOther && fetch.IsFolder(dir)
}

// withFetched adds each fetched folder to the sources of the list of its name,
// which it starts if need be. A folder that another list names is left to that.
// A list that still has no mail is left out with a warning, since a server's new
// list must not keep its others from being built.
func (c Config) withFetched(lists []List) (_ []List, warnings []string, err error) {
	tables := c.declaredLists()
	for _, table := range tables {
		if c.isFetched(table) && indexOfList(lists, table.Name) < 0 {
			lists = append(lists, table)
		}
	}
	for _, name := range c.fetchedNames() {
		dir := filepath.Join(c.ContentDir, name)
		folders, _ := fetch.MailFolders(dir)
		for _, folder := range folders {
			reads := func(l List) bool {
				return slices.ContainsFunc(l.Sources, func(s string) bool { return within(s, folder) || within(folder, s) && l.Name != name })
			}
			if !slices.ContainsFunc(lists, reads) && source.LooksLikeMail(folder) {
				lists = addSources(lists, name, []string{folder})
			}
		}
	}
	// The one list of a site takes the settings of a lone [[list]] that has no name.
	if len(lists) == 1 && len(tables) == 1 && len(tables[0].Sources) == 0 {
		applyTables(lists, tables)
	}
	var waiting []string
	lists = slices.DeleteFunc(lists, func(l List) bool {
		if len(l.Sources) == 0 {
			waiting = append(waiting, l.Name)
			warnings = append(warnings, fmt.Sprintf("the list %q has no mail yet, and is left out; run \"threadpress fetch\"", l.Name))
		}
		return len(l.Sources) == 0
	})
	if len(lists) == 0 {
		return nil, nil, fmt.Errorf("no mail has been fetched into %s yet; run \"threadpress fetch\"", filepath.Join(c.ContentDir, strings.Join(waiting[:min(len(waiting), 1)], "")))
	}
	return lists, warnings, nil
}

// deletedByServers returns the messages that fetch has taken out of the site's folders.
func (c Config) deletedByServers() (hashes []uint64) {
	for _, name := range c.fetchedNames() {
		hashes = append(hashes, fetch.Deleted(filepath.Join(c.ContentDir, name))...)
	}
	return hashes
}

// fetchedAsUser reports whether any of the site's folders has mail that only a user could fetch.
func (c Config) fetchedAsUser() bool {
	return slices.ContainsFunc(c.fetchedNames(), func(name string) bool { return fetch.FetchedAsUser(filepath.Join(c.ContentDir, name)) })
}

// ErrNothingToFetch is wrapped by the error for a site that fetches no list.
var ErrNothingToFetch = errors.New("there is nothing to fetch")

// ListsToFetch returns the lists that arguments of the form [NAME=]URL stand
// for. With none, it returns every list that has a fetch key or a fetched folder.
func (c Config) ListsToFetch(arguments []string) ([]fetch.List, error) {
	c, err := c.checked()
	if err != nil {
		return nil, err
	}
	c.ContentDir = cmp.Or(c.ContentDir, "content")
	known := c.declaredLists()
	for _, name := range c.fetchedNames() {
		known = addSources(known, name, nil)
	}
	var lists []fetch.List
	add := func(name string) *fetch.List {
		at := slices.IndexFunc(lists, func(l fetch.List) bool { return l.Name == name })
		if at < 0 {
			l := c.withDefaults(known[indexOfList(known, name)])
			at, lists = len(lists), append(lists, fetch.List{Name: name, Dir: filepath.Join(c.ContentDir, name), Configured: l.Fetch, ListID: l.ListID})
		}
		return &lists[at]
	}
	for _, argument := range arguments {
		name, u, err := c.splitFetchArgument(argument, known)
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
func (c Config) splitFetchArgument(argument string, known []List) (name string, u *url.URL, err error) {
	name, address, found := strings.Cut(strings.TrimSpace(argument), "=")
	if !found || strings.Contains(name, ":") {
		name, address = "", strings.TrimSpace(argument)
	}
	if u, err = fetch.ParseURL(address); err != nil || name != "" {
		return name, u, err
	}
	for _, l := range known {
		if l.Name != "" && fetch.Knows(filepath.Join(c.ContentDir, l.Name), l.Fetch, u) {
			return l.Name, u, nil
		}
	}
	name = nameOfFetched(fetch.NameOf(u))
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
func Usable(found []fetch.Found) []fetch.Found {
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
