// Package guard refuses a build that would do harm which its owner has not asked
// for: publish what the last one withheld, or lose much of what it published.
// It only reads values, and each refusal names the next step.
package guard

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/output"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// addressModes go from the one that shows most to the one that shows least.
var addressModes = []string{"show", "hide", "hide-ids"}

// Compare refuses a build that would publish what the last one withheld, or lose
// much of what it published. It returns the record for this build.
func Compare(previous output.Record, s settings.Settings, mail scan.Mail, a *archive.Archive) (output.Record, error) {
	record := output.Record{Addresses: s.Privacy.Addresses}
	for _, m := range a.Messages {
		record.Published = append(record.Published, shortHash(m.Hash))
	}
	slices.Sort(record.Published)
	var withheld []uint64 // by the configuration or by their own headers
	for _, c := range mail.Found {
		if c.Removed {
			withheld = append(withheld, shortHash(route.Hash(c.ID)))
		}
	}
	slices.Sort(withheld)
	for _, id := range mail.Removed {
		record.Removed = append(record.Removed, shortHash(route.Hash(id)))
	}
	slices.Sort(record.Removed)
	record.Removed = slices.Compact(record.Removed)
	if s.Force {
		return record, nil
	}

	const remedy = "give the site's configuration with -c, or --force if that is meant"
	if slices.Index(addressModes, previous.Addresses) > slices.Index(addressModes, s.Privacy.Addresses) {
		return record, fmt.Errorf("the site in %s was built with addresses = %q, and this build would show what that hid; %s", s.Output, previous.Addresses, remedy)
	}
	if len(previous.Removed) > 0 && len(s.Privacy.Remove)+len(s.Privacy.RemoveFrom)+len(s.Privacy.Bulk) == 0 {
		return record, fmt.Errorf("the site in %s was built with removals, and this build has none; %s", s.Output, remedy)
	}
	if back := countIf(previous.Removed, func(h uint64) bool { return has(record.Published, h) && !has(withheld, h) }); back > 0 {
		return record, fmt.Errorf("the site in %s was built with removals, and this build would publish %d of the removed messages; %s", s.Output, back, remedy)
	}
	for _, id := range slices.Concat(mail.LeftOut.OnPurpose, mail.Replaced) {
		withheld = append(withheld, shortHash(route.Hash(id)))
	}
	withheld = slices.Concat(withheld, record.Removed, s.Deleted)
	slices.Sort(withheld)
	lost := countIf(previous.Published, func(h uint64) bool { return !has(record.Published, h) && !has(withheld, h) })
	if lost*10 > len(previous.Published) {
		return record, fmt.Errorf("this build would drop %d of the %d messages published in %s, which is more than a tenth; "+
			"check that the sources are whole, or give --force if that is meant", lost, len(previous.Published), s.Output)
	}
	return record, nil
}

// shortHash names a message in the site's record, by the same 48 bits as its anchor.
func shortHash(hash [16]byte) uint64 { return binary.BigEndian.Uint64(hash[:]) >> 16 }

func has(sorted []uint64, hash uint64) bool {
	_, found := slices.BinarySearch(sorted, hash)
	return found
}

func countIf(hashes []uint64, counts func(uint64) bool) (n int) {
	for _, hash := range hashes {
		if counts(hash) {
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
