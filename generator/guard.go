package generator

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/output"
	"github.com/threadpress/threadpress/generator/internal/route"
)

// addressModes go from the one that shows most to the one that shows least.
var addressModes = []string{"show", "hide", "hide-ids"}

// guard refuses a build that would publish what the last one withheld, or lose
// much of what it published. It returns the record for this build.
func (r *run) guard(previous output.Record) (output.Record, error) {
	record := output.Record{Addresses: r.Privacy.Addresses}
	for _, m := range r.archive.Messages {
		record.Published = append(record.Published, shortHash(m.Hash))
	}
	slices.Sort(record.Published)
	var withheld []uint64 // by the configuration or by their own headers
	for _, c := range r.copies {
		if c.Removed {
			withheld = append(withheld, shortHash(route.Hash(c.ID)))
		}
	}
	slices.Sort(withheld)
	for _, id := range r.removed {
		record.Removed = append(record.Removed, shortHash(route.Hash(id)))
	}
	slices.Sort(record.Removed)
	record.Removed = slices.Compact(record.Removed)
	if r.Force {
		return record, nil
	}

	const remedy = "give the site's configuration with -c, or --force if that is meant"
	if slices.Index(addressModes, previous.Addresses) > slices.Index(addressModes, r.Privacy.Addresses) {
		return record, fmt.Errorf("the site in %s was built with addresses = %q, and this build would show what that hid; %s", r.Output, previous.Addresses, remedy)
	}
	if len(previous.Removed) > 0 && len(r.Privacy.Remove)+len(r.Privacy.RemoveFrom) == 0 {
		return record, fmt.Errorf("the site in %s was built with removals, and this build has none; %s", r.Output, remedy)
	}
	if back := countIf(previous.Removed, func(h uint64) bool { return has(record.Published, h) && !has(withheld, h) }); back > 0 {
		return record, fmt.Errorf("the site in %s was built with removals, and this build would publish %d of the removed messages; %s", r.Output, back, remedy)
	}
	lost := countIf(previous.Published, func(h uint64) bool { return !has(record.Published, h) && !has(withheld, h) })
	if lost*10 > len(previous.Published) {
		return record, fmt.Errorf("this build would drop %d of the %d messages published in %s, which is more than a tenth; "+
			"check that the sources are whole, or give --force if that is meant", lost, len(previous.Published), r.Output)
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
