package settings

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/threadpress/threadpress/generator/internal/route"
)

// maxNameBytes keeps a list's folder well inside every file system's limit.
const maxNameBytes = 100

var (
	mailSuffixes = regexp.MustCompile(`(?i)(\.(mbox|mboxo|mboxrd|mboxcl2?|mbx|maildir|eml|patch|txt|git|gz|bz2|xz|zstd?|zip|tar|tgz|tbz2?|txz))+$`)
	unportable   = regexp.MustCompile(`[^\pL\pM\pN._+@-]+`)

	// monthName matches how list servers name the file of a month or quarter.
	monthName = regexp.MustCompile(`(?i)(^|\D)(19|20)\d\d([-_.]?(0[1-9]|1[0-2]|q[1-4]|` + englishMonth + `))$|(^|[-_.])` + englishMonth + `[-_.]?(19|20)\d\d$`)
)

const englishMonth = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*`

// checkName refuses a name that cannot be a list's folder on every host.
func checkName(name string) error {
	switch portable := portableName(name); {
	case portable != name:
		return fmt.Errorf("%q cannot be a list's name, which is a folder and a part of its URLs; use letters, digits and . _ - + @, as in %q", name, portable)
	case route.Reserved(name):
		return fmt.Errorf("%q cannot be a list's name, because that path is reserved; use another, such as %q", name, unreserved(name))
	}
	return nil
}

// checkDistinct refuses a name that would share a folder with another list
// where file names ignore case.
func checkDistinct(name string, others []List) error {
	for _, other := range others {
		switch {
		case other.Name == name:
			return fmt.Errorf("two lists are called %q; rename one, or give one list the sources of both", name)
		case strings.EqualFold(other.Name, name):
			return fmt.Errorf("the list names %q and %q differ only in case, which some hosts ignore; rename one", other.Name, name)
		}
	}
	return nil
}

// checkOldNames refuses an old name whose folder something else needs.
func checkOldNames(lists []List) error {
	owners := map[string]string{}
	for _, l := range lists {
		owners[strings.ToLower(l.Name)] = l.Name
	}
	for _, l := range lists {
		for _, old := range l.OldNames {
			if owner, taken := owners[strings.ToLower(old)]; taken {
				return badSetting("old_names", "the old name %q of the list %q is already a name of %q, and some hosts ignore case; take it out of old_names", old, l.Name, owner)
			}
			owners[strings.ToLower(old)] = l.Name
		}
	}
	return nil
}

// deriveName names a list after its one file or folder.
func deriveName(paths []string) string {
	if len(paths) != 1 || paths[0] == "-" {
		return "list"
	}
	// A pipe, such as a shell's <(command), has only a number for a name.
	if info, err := os.Stat(paths[0]); err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return "list"
	}
	path, _ := filepath.Abs(paths[0])
	if filepath.Base(path) == ".git" {
		path = filepath.Dir(path)
	}
	return unreserved(portableName(mailSuffixes.ReplaceAllString(filepath.Base(path), "")))
}

func unreserved(name string) string {
	if route.Reserved(name) {
		name += "-list"
	}
	// Windows takes aux.old-list for a device still.
	if route.Reserved(name) {
		name = strings.ReplaceAll(name, ".", "-")
	}
	return name
}

// portableName returns the nearest name that every file system can hold.
func portableName(name string) string {
	name = unportable.ReplaceAllString(norm.NFC.String(name), "-")
	if len(name) > maxNameBytes {
		name = strings.ToValidUTF8(name[:maxNameBytes], "")
	}
	return cmp.Or(strings.Trim(name, "._-"), "list")
}
