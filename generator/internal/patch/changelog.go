package patch

import (
	"regexp"
	"strings"
)

// condensed matches "drop the other patches", "patch 2 was dropped" and "squash both patches".
var condensed = regexp.MustCompile(`(?i)\b(drop|squash|fold|combin|merg)\w* (\S+ ){0,3}patch|\bpatch\S* (\S+ ){0,3}(dropped|squashed|folded|combined)\b`)

// saysCondensed reports whether the text above a diff says that a series lost patches.
func saysCondensed(prose string) bool {
	const longestLine = 200
	for line := range strings.Lines(prose) {
		if len(line) <= longestLine && strings.Contains(line, "atch") && condensed.MatchString(line) {
			return true
		}
	}
	return false
}
