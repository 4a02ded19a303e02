// Package guard refuses a build that would do harm which its owner has not asked
// for: publish what the last one withheld, or lose much of what it published.
// It only reads values, and each refusal names the next step.
package guard

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/output"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// addressModes go from the one that shows most to the one that shows least.
var addressModes = []string{"show", "hide", "hide-ids"}

// Compare refuses a build that would publish what an earlier one withheld, or lose
// much of what a list published. It returns the record for this build.
func Compare(previous output.Record, s settings.Settings, mail scan.Mail, a *archive.Archive) (output.Record, error) {
	now := takeStock(s, mail, a)
	if s.Force {
		return now.record(previous, s), nil
	}
	return now.record(previous, s), cmp.Or(now.checkPrivacy(previous, s), now.checkLoss(previous, s))
}

func (now stock) checkPrivacy(previous output.Record, s settings.Settings) error {
	const remedy = "give the site's configuration with -c, or --force if that is meant"
	if slices.Index(addressModes, previous.Addresses) > slices.Index(addressModes, s.Privacy.Addresses) {
		return fmt.Errorf("the site in %s was built with addresses = %q, and this build would show what that hid; %s", s.Output, previous.Addresses, remedy)
	}
	if previous.Moderated && !moderates(s) {
		return fmt.Errorf("the site in %s was built with removals or edits, and this build has none; %s", s.Output, remedy)
	}
	if back := countIf(previous.Removed, now.shows); back > 0 {
		return fmt.Errorf("the site in %s was built with removals, and this build would publish %d of the removed messages; %s", s.Output, back, remedy)
	}
	if undone := countIf(previous.Edited, now.undoes); undone > 0 {
		return fmt.Errorf("the site in %s was built with [[edit]] or anonymise, and this build would undo some of that in %d of its messages; %s", s.Output, undone, remedy)
	}
	return nil
}

// checkLoss goes list by list. The mail of a list that is gone may be under another name.
func (now stock) checkLoss(previous output.Record, s settings.Settings) error {
	for _, before := range previous.Lists {
		published := now.published
		if i := slices.IndexFunc(now.lists, func(l output.RecordedList) bool { return l.Name == before.Name }); i >= 0 {
			published = now.lists[i].Published
		}
		lost := countIf(before.Published, func(h uint64) bool { return !has(published, h) && !has(now.excused, h) })
		if lost*10 <= len(before.Published) {
			continue
		}
		where := s.Output
		if len(previous.Lists) > 1 {
			where = fmt.Sprintf("the list %q of %s", before.Name, s.Output)
		}
		return fmt.Errorf("this build would drop %d of the %d messages published in %s, which is more than a tenth; "+
			"check that the sources are whole, or give --force if that is meant", lost, len(before.Published), where)
	}
	return nil
}

func countIf[T any](all []T, counts func(T) bool) (n int) {
	for _, one := range all {
		if counts(one) {
			n++
		}
	}
	return n
}

// Strict refuses a build that has warnings, if the settings allow none.
func Strict(s settings.Settings, warnings int) error {
	if s.Strict && warnings > 0 {
		return fmt.Errorf("--strict allows no warnings, and there were %d; mend their causes, or leave out --strict", warnings)
	}
	return nil
}
