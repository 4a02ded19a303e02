package series

import (
	"strconv"
	"strings"
)

// A Repeat says what it takes to tell a version from the earlier ones of its chain.
type Repeat uint8

// The values of Repeat.
const (
	NoRepeat      Repeat = iota // its number is enough
	RepeatByDay                 // an earlier one has its number
	RepeatByClock               // and so has an earlier repeat on the same day, in UTC
)

// nameVersions settles the number of each version, and notes those that repeat one.
func (set *Set) nameVersions() {
	type name struct {
		version int
		rfc     bool
	}
	const notRepeated = -1 << 63
	lastRepeat := map[name]int64{} // its day
	for _, first := range set.All {
		if first.Previous != nil || first.Next == nil || first.isStale() {
			continue
		}
		takeVersionsFromTitles(first)
		clear(lastRepeat)
		for s := first; s != nil; s = s.Next {
			key, today := name{s.Version, factsOf(s.Head).Tag.RFC}, s.Head.Date/day
			switch last, repeats := lastRepeat[key]; {
			case !repeats:
				today = notRepeated
			case last == today:
				s.Repeat = RepeatByClock
			default:
				s.Repeat = RepeatByDay
			}
			lastRepeat[key] = today
		}
	}
}

// takeVersionsFromTitles believes the "v3" that ends a title if the chain agrees:
// the version before is lower, or the one after is higher, and their titles do not
// end the same way. That leaves "support cgroup v2" alone, however often it is sent.
func takeVersionsFromTitles(s *Series) {
	for s != nil {
		first, last := s, s // of the postings whose titles end the same way
		for last.Next != nil && last.Next.titleVersion() == first.titleVersion() {
			last = last.Next
		}
		n, stated := first.titleVersion(), false
		for s = first; s != last.Next; s = s.Next {
			stated = stated || s.statesVersion() && s.Version != n && !s.IsReroll()
		}
		before, after := first.Previous, last.Next
		agrees := before != nil && before.Version < n && (after == nil || after.claimedVersion() >= n) ||
			before == nil && after != nil && after.claimedVersion() > n
		for v := first; n > 0 && agrees && !stated && v != after; v = v.Next {
			v.Version = max(v.Version, n)
		}
	}
}

func (s *Series) statesVersion() bool { return s.Version != 1 || factsOf(s.Head).Tag.Versioned }

func (s *Series) titleVersion() int {
	_, n := cutVersion(s.Title)
	return n
}

func (s *Series) claimedVersion() int {
	if s.statesVersion() {
		return s.Version
	}
	return max(s.titleVersion(), 1)
}

// cutVersion reads a title such as "slower ramps v3". The version is 0 if it has none.
func cutVersion(title string) (rest string, version int) {
	space := strings.LastIndexByte(title, ' ')
	digits, found := strings.CutPrefix(strings.ToLower(strings.Trim(title[space+1:], "()[].")), "v")
	if n, err := strconv.ParseUint(digits, 10, 8); found && err == nil && space > 0 {
		return title[:space], int(n)
	}
	return title, 0
}
