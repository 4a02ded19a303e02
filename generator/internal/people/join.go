package people

import (
	"strings"

	"github.com/threadpress/threadpress/generator/internal/scan"
)

// A forest joins handles into sets. It maps each to its parent, and lacks the roots.
type forest map[handle]handle

func (f forest) root(h handle) handle {
	root := h
	for parent, ok := f[root]; ok; parent, ok = f[root] {
		root = parent
	}
	for h != root {
		h, f[h] = f[h], root
	}
	return root
}

func (f forest) unite(a, b handle) {
	if a, b = f.root(a), f.root(b); a != b {
		f[a] = b
	}
}

// join groups accounts by person. It keeps their order, within the groups and among them.
func join(accounts []*account, mailmap Mailmap) (groups [][]*account) {
	sets := forest{}
	var byName []*account
	for _, a := range accounts {
		rule, forAnyName, isMapped := mailmap.ruleFor(a)
		switch {
		case isMapped:
			if a.node, a.proper = a.handle, rule.Name; forAnyName {
				a.node = handle{address: a.address}
			}
			if rule.Address != "" {
				sets.unite(a.node, handle{address: scan.AuthorOf(rule)})
			}
			if name := fold(rule.Name); name != "" && !mailmap.namesakes[name] {
				sets.unite(a.node, handle{name: name})
			}
		case a.isShared && a.hasName():
			byName = append(byName, a)
		default:
			a.node, a.proper = handle{address: a.address}, mailmap.names[a.address]
			if name := fold(a.proper); name != "" && !mailmap.namesakes[name] {
				sets.unite(a.node, handle{name: name})
			}
		}
	}
	joinByName(byName, accounts, sets)
	places := map[handle]int{}
	for _, a := range accounts {
		root := sets.root(a.node)
		if _, ok := places[root]; !ok {
			places[root], groups = len(groups), append(groups, nil)
		}
		groups[places[root]] = append(groups[places[root]], a)
	}
	return groups
}

// joinByName gives a node to each account that has a name and no address of its
// own. It is that of the one person who has the same full name, if there is just one.
func joinByName(byName, all []*account, sets forest) {
	bearer, several := map[string]handle{}, map[string]bool{}
	for _, a := range all {
		if a.node == (handle{}) {
			continue
		}
		for _, name := range []string{fold(a.name), fold(a.proper)} {
			root := sets.root(a.node)
			if known, ok := bearer[name]; ok && known != root {
				several[name] = true
			}
			bearer[name] = root
		}
	}
	for _, a := range byName {
		name := fold(a.name)
		if root, ok := bearer[name]; ok && !several[name] && strings.Contains(name, " ") {
			a.node = root
		} else {
			// No folded name starts with a space, so this is apart from the mailmap's names.
			a.node = handle{name: " " + name}
		}
	}
}
