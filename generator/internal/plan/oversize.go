package plan

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/warning"
)

// tooLarge reports whether a mail would be too large for the host even in a
// compressed file of its own. No mbox gets it, so that each can hold the rest.
func (s Site) tooLarge(c *archive.Copy) bool {
	limit := s.Settings.LargestFile
	return s.Settings.Downloads && limit > 0 && int64(c.Sizes.ZippedDownload) > limit-limit/20
}

// Warnings names the mail that the site's downloads lack.
func (s Site) Warnings() (warnings warning.Set) {
	if s.Settings.LargestFile == 0 {
		return warnings
	}
	for _, m := range s.Archive.Messages {
		for _, c := range m.Copies {
			if s.tooLarge(c) {
				warnings.Add("a message is too large for the host, so it is shown but is in no mbox", "<"+m.ID+">", fmt.Sprintf(
					"it takes %s compressed and the limit is %s", humanize.Bytes(uint64(c.Sizes.ZippedDownload)), humanize.Bytes(uint64(s.Settings.LargestFile))))
			}
		}
	}
	return warnings
}
