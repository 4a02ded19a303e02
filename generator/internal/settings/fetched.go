package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
	"github.com/threadpress/threadpress/generator/internal/source"
)

// fetchedNames returns the names of the folders beside the config that mail was fetched into.
func (c Config) fetchedNames() (names []string) {
	entries, _ := os.ReadDir(c.ContentDir) // discover reports a folder that cannot be read
	for _, entry := range entries {
		if checkName(entry.Name()) == nil && fetched.IsFolder(filepath.Join(c.ContentDir, entry.Name())) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// isFetched reports whether a list has a fetch key or a fetched folder.
func (c Config) isFetched(l List) bool {
	return len(l.Fetch) > 0 || l.Name != "" && c.ContentDir != "" && fetched.IsFolder(filepath.Join(c.ContentDir, l.Name))
}

// holdsOnlyFetched reports whether all that a folder holds was fetched.
func holdsOnlyFetched(dir string) bool {
	_, hasOther := fetched.MailFolders(dir)
	return !hasOther && fetched.IsFolder(dir)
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
		folders, _ := fetched.MailFolders(dir)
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
		hashes = append(hashes, fetched.Deleted(filepath.Join(c.ContentDir, name))...)
	}
	return hashes
}

// fetchedAsUser reports whether any of the site's folders has mail that only a user could fetch.
func (c Config) fetchedAsUser() bool {
	return slices.ContainsFunc(c.fetchedNames(), func(name string) bool { return fetched.AsUser(filepath.Join(c.ContentDir, name)) })
}
