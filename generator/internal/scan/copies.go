package scan

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/likeness"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/parallel"
	"github.com/threadpress/threadpress/generator/internal/state"
)

// maxRivals bounds the different copies of one message that are compared, each with each.
const maxRivals = 32

// A matcher finds the copies in a scan that are only damaged forms of others. It
// reads removed mail too, so that the removal of one copy takes them all.
type matcher struct {
	*Mail
	cache *state.Table[Entry]
}

// matchCopies gives each damaged copy the Digest of the best that covers it.
func (mail *Mail) matchCopies(ctx context.Context, cache *state.Table[Entry], jobs int) error {
	m := matcher{mail, cache}
	if err := m.identifyPages(ctx); err != nil {
		return err
	}
	if err := m.identifyRenamed(ctx); err != nil {
		return err
	}
	copies := m.disagreeing()
	return parallel.Each(ctx, jobs, len(copies), func(_ context.Context, i int) error { return m.settle(copies[i]) })
}

// disagreeing returns the places in Found of each message whose copies have several digests.
func (m matcher) disagreeing() [][]int {
	first := make(map[string]int, len(m.Found))
	repeated := map[int][]int{}
	for i, f := range m.Found {
		if at, seen := first[f.ID]; seen {
			repeated[at] = append(repeated[at], i)
		} else {
			first[f.ID] = i
		}
	}
	var all [][]int
	for _, at := range slices.Sorted(maps.Keys(repeated)) {
		if slices.ContainsFunc(repeated[at], func(i int) bool { return m.Found[i].Digest != m.Found[at].Digest }) {
			all = append(all, append(repeated[at], at))
		}
	}
	return all
}

// settle marks the lesser copies of one message.
func (m matcher) settle(copies []int) error {
	rivals := slices.SortedFunc(slices.Values(copies), func(i, j int) int {
		a, b := &m.Found[i], &m.Found[j]
		return cmp.Or(bytes.Compare(a.Digest[:], b.Digest[:]), cmp.Compare(a.Archiver, b.Archiver), bytes.Compare(a.Key[:], b.Key[:]))
	})
	rivals = slices.CompactFunc(rivals, func(i, j int) bool { return m.Found[i].Digest == m.Found[j].Digest })
	if len(rivals) > maxRivals {
		return nil
	}
	best, err := m.bestOf(rivals)
	if err != nil {
		return err
	}
	better := map[[16]byte][16]byte{}
	for n, i := range rivals {
		if best[n] != n {
			better[m.Found[i].Digest] = m.Found[rivals[best[n]]].Digest
		}
	}
	for _, i := range copies {
		if digest, ok := better[m.Found[i].Digest]; ok {
			record := *m.Found[i].Record // the cache has the one that was there
			record.Digest = digest
			m.Found[i].Record, m.Found[i].Lesser = &record, true
		}
	}
	return nil
}

// A comparison is all that the result of bestOf depends on.
type comparison struct{ rivals []Key }

// bestOf returns, for each of rivals, the place among them of the best that covers it.
func (m matcher) bestOf(rivals []int) ([]int, error) {
	var input comparison
	for _, i := range rivals {
		input.rivals = append(input.rivals, m.Found[i].Key)
	}
	key := state.KeyOf(input)
	if known := m.cache.Get(key); known != nil {
		return known.Best, nil
	}
	copies := make([]*likeness.Copy, len(rivals))
	for n, rival := range input.rivals {
		var err error
		if copies[n], err = m.read(rival); err != nil {
			return nil, err
		}
	}
	best := likeness.Best(copies)
	m.cache.Put(key, &Entry{Best: best})
	return best, nil
}

func (m matcher) read(key Key) (*likeness.Copy, error) {
	at := m.locate(key)
	raw, err := m.Store.sources.Read(at.Locator, nil)
	if err != nil {
		return nil, err
	}
	return likeness.New(message.Parse(raw, message.Options{Charset: m.Store.charsets[at.list], AsWritten: true}), raw), nil
}
