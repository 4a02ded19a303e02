package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/source"
)

// findLists decides which lists the site has and where their mail is: on the
// command line, else in the config, else in the content folder. The last two
// also take what has been fetched.
func (c Config) findLists() (lists []List, warnings []string, err error) {
	switch {
	case len(c.Sources) > 0:
		lists, warnings, err = c.listsFromArguments()
	case slices.ContainsFunc(c.Lists, func(l listTable) bool { return len(l.Sources) > 0 }):
		lists, warnings, err = c.listsFromTables()
	default:
		lists, warnings, err = c.listsFromContent()
	}
	if err == nil && len(c.Sources) == 0 {
		var more []string
		lists, more, err = c.withFetched(lists)
		warnings = append(warnings, more...)
	}
	if err != nil {
		return nil, warnings, err
	}
	readsStdin := false
	for i, l := range lists {
		warnings = append(warnings, c.warnOfMerged(l)...)
		if err := checkDistinct(l.Name, lists[:i]); err != nil {
			return nil, warnings, err
		}
		if slices.Contains(l.Sources, "-") {
			if readsStdin {
				return nil, warnings, badSetting("sources", "two lists read standard input; save the mail of one to a file")
			}
			readsStdin = true
		}
	}
	return lists, warnings, nil
}

// warnOfMerged warns if a list's sources are several lists, unless the owner has named
// each as this list's. A pattern, or the shell, may have taken more than was meant.
func (c Config) warnOfMerged(l List) []string {
	unnamed := slices.ContainsFunc(l.Sources, func(path string) bool {
		return !slices.Contains(c.Sources, l.Name+"="+path) &&
			!slices.ContainsFunc(c.Lists, func(table listTable) bool { return slices.Contains(table.Sources, path) })
	})
	if len(l.Sources) > 1 && unnamed {
		if detail := source.Merged(l.Sources); detail != "" {
			return []string{source.MergedLists + ": " + detail}
		}
	}
	return nil
}

// listsFromArguments makes a list of each NAME, and one of the unnamed rest.
func (c Config) listsFromArguments() ([]List, []string, error) {
	var groups, lists []List
	for _, argument := range c.Sources {
		name, pattern, err := splitArgument(argument)
		if err != nil {
			return nil, nil, err
		}
		paths, err := expand(pattern)
		if err != nil {
			return nil, nil, err
		}
		groups = addSources(groups, name, paths)
	}
	for _, group := range groups {
		if group.Name == "" {
			group.Name = deriveName(group.Sources)
		}
		lists = addSources(lists, group.Name, group.Sources)
	}
	var warnings []string
	if unused, bare := applyTables(lists, c.declaredLists()); len(unused) > 0 && len(bare) > 0 {
		warnings = append(warnings, fmt.Sprintf("the list %q has no [[list]] in the config; to use the settings of %q, give its source as %[2]s=PATH", bare[0], unused[0]))
	}
	return lists, warnings, nil
}

// splitArgument reads NAME=PATH, unless the whole is a path.
func splitArgument(argument string) (name, path string, err error) {
	name, path, found := strings.Cut(argument, "=")
	if _, err := expand(argument); err == nil || !found || strings.ContainsAny(name, `/\`) {
		return "", argument, nil
	}
	if name == "" || path == "" {
		return "", "", badSetting("sources", "%q is neither a file nor NAME=PATH", argument)
	}
	if err := checkName(name); err != nil {
		return "", "", badSetting("sources", "%v", err)
	}
	return name, path, nil
}

// listsFromTables makes a list of each [[list]]. One without sources takes
// the mail that has its name in the content folder.
func (c Config) listsFromTables() ([]List, []string, error) {
	// Another folder that holds a config may be a home, with any mail in it.
	dedicated := isContentFolder(c.ContentDir)
	var found []List
	if dedicated || slices.ContainsFunc(c.Lists, func(l listTable) bool { return len(l.Sources) == 0 }) {
		var err error
		if found, _, err = c.discover(); err != nil {
			return nil, nil, err
		}
	}
	lists := c.declaredLists()
	var used []string
	for i, table := range c.Lists {
		l := &lists[i]
		l.Sources = nil
		for _, pattern := range table.Sources {
			paths, err := expand(pattern)
			if err != nil {
				return nil, nil, err
			}
			l.Sources = appendNew(l.Sources, paths)
		}
		if len(l.Sources) == 0 {
			at := indexOfList(found, l.Name)
			if at < 0 && c.isFetched(*l) {
				continue
			} else if at < 0 {
				return nil, nil, fmt.Errorf("the list %q has no mail; add sources = [\"FILE-OR-FOLDER\"] to its [[list]]", l.Name)
			}
			l.Sources = found[at].Sources
		}
		if l.Name == "" {
			l.Name = deriveName(l.Sources)
		}
		used = append(used, l.Sources...)
	}
	if !dedicated {
		return lists, nil, nil
	}
	return lists, unpublished(found, used), nil
}

// unpublished warns of the mail that was found and is among no list's sources.
func unpublished(found []List, used []string) (warnings []string) {
	for _, l := range found {
		for _, path := range l.Sources {
			if !slices.Contains(used, path) && !slices.ContainsFunc(used, func(s string) bool { return within(s, path) || within(path, s) }) {
				warnings = append(warnings, path+" holds mail that is not published; add it to the sources of a [[list]]")
			}
		}
	}
	return warnings
}

// listsFromContent makes a list of each mail file or folder in the content
// folder. But a lone [[list]] that is named after none of them takes them all,
// so that a site's URLs need not depend on the names of its files.
func (c Config) listsFromContent() ([]List, []string, error) {
	lists, warnings, err := c.discover()
	if err != nil {
		return nil, nil, err
	}
	fetchedNames := c.fetchedNames()
	if len(lists) == 0 && len(fetchedNames) == 0 && !slices.ContainsFunc(c.declaredLists(), c.isFetched) {
		if c.ContentDir == "" {
			return nil, nil, badSetting("sources", "no mail to read; name an mbox or a folder of mail")
		}
		return nil, warnings, fmt.Errorf("no mail in %s; put an mbox there, name one as in \"threadpress build list.mbox\", or start a site with \"threadpress init\"", c.ContentDir)
	}
	if len(c.Lists) == 1 && c.Lists[0].Name != "" && indexOfList(lists, c.Lists[0].Name) < 0 {
		var one []List
		for _, l := range lists {
			one = addSources(one, c.Lists[0].Name, l.Sources)
		}
		lists = one
	}
	unused, bare := applyTables(lists, c.declaredLists())
	for _, name := range unused {
		if table := c.declaredLists()[indexOfList(c.declaredLists(), name)]; c.isFetched(table) || name == "" && len(fetchedNames) == 1 && len(lists) == 0 {
			continue
		}
		warnings = append(warnings, fmt.Sprintf("no mail in %s is named %q; give that [[list]] its sources, or take it out", c.ContentDir, name))
	}
	if months := slices.DeleteFunc(bare, func(name string) bool { return !monthName.MatchString(name) }); len(months) > 0 {
		warnings = append(warnings, fmt.Sprintf("names such as %q look like months, but each became a list; to make one list, move them into one folder in %s", months[0], c.ContentDir))
	}
	return lists, warnings, nil
}

// applyTables gives each list the settings of the [[list]] of its name. It
// returns the names of the tables and of the lists that found no partner.
func applyTables(lists, tables []List) (unused, bare []string) {
	if len(lists) == 1 && len(tables) == 1 && tables[0].Name == "" {
		tables = []List{tables[0]}
		tables[0].Name = lists[0].Name
	}
	for i, l := range lists {
		if at := indexOfList(tables, l.Name); at >= 0 {
			lists[i] = tables[at]
			lists[i].Sources = l.Sources
		} else {
			bare = append(bare, l.Name)
		}
	}
	for _, table := range tables {
		if indexOfList(lists, table.Name) < 0 {
			unused = append(unused, table.Name)
		}
	}
	return unused, bare
}

func indexOfList(lists []List, name string) int {
	return slices.IndexFunc(lists, func(l List) bool { return l.Name == name })
}

// addSources adds paths to the list called name, which it starts if need be.
func addSources(lists []List, name string, paths []string) []List {
	at := indexOfList(lists, name)
	if at < 0 {
		at, lists = len(lists), append(lists, List{Name: name})
	}
	lists[at].Sources = appendNew(lists[at].Sources, paths)
	return lists
}

// appendNew appends those of paths that known lacks.
func appendNew(known, paths []string) []string {
	before := known
	for _, path := range paths {
		if !slices.Contains(before, path) {
			known = append(known, path)
		}
	}
	return known
}
