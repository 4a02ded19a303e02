package edit

import (
	"maps"

	"github.com/threadpress/threadpress/generator/internal/archive"
)

// spreadFully is spread that also reaches the replies which have no reply headers
// and lost their thread when the mail above them was removed, since no parent is
// guessed among removed mail.
func (e *stage) spreadFully(own map[string][]int, arrangements []*archive.Archive) (map[string][]int, error) {
	all, orphans := spread(own, arrangements), map[uint64][]string{}
	for _, f := range e.mail.Found {
		if !f.Removed && len(f.References) == 0 && f.Gist.Letters > 0 && (f.Gist.IsReply || f.Archiver.IsPipermail()) {
			orphans[f.Gist.Hash] = append(orphans[f.Gist.Hash], f.ID)
		}
	}
	if len(orphans) == 0 {
		return all, nil
	}
	wider := maps.Clone(all)
	for _, f := range e.all {
		if !f.Removed || len(all[f.ID]) == 0 {
			continue
		}
		gist, err := e.mail.Gist(f.Key)
		if err != nil {
			return nil, err
		}
		for _, id := range orphans[gist.Hash] {
			wider[id] = union(wider[id], all[f.ID])
		}
	}
	return spread(wider, arrangements), nil
}
