package scan

import (
	"context"

	"github.com/threadpress/threadpress/generator/internal/digest"
	"github.com/threadpress/threadpress/generator/internal/source"
)

// entries yields the mail of one source. If that is nothing but digests, it yields
// their posts in their place. So it holds digests back until other mail comes, and
// any other source costs it the reading of one message.
func (raw *Raw) entries(ctx context.Context, list int32, path string, yield func(source.Entry, digest.Form) error) error {
	sources := raw.store.sources
	var held []*source.Digest
	mixed := false
	err := sources.Scan(ctx, path, func(e source.Entry) error {
		if !mixed {
			d, err := sources.Digest(e)
			if mixed = d == nil; !mixed || err != nil {
				held = append(held, d)
				return err
			}
			for _, d := range held {
				if err := yield(d.Entry, digest.Alone); err != nil {
					return err
				}
			}
		}
		return yield(e, digest.Alone)
	}, func(w source.Warning) { raw.Warnings.Add(w.Kind, w.Where, w.Detail) })
	if mixed || err != nil {
		return err
	}
	told := map[string]bool{}
	for _, d := range held {
		if err := raw.unbundle(list, d, told, yield); err != nil {
			return err
		}
	}
	return nil
}

// unbundle yields the posts of a digest, and warns of its other text unless told has
// that. A digest that the gate removes stays whole, so that its posts go with it.
func (raw *Raw) unbundle(list int32, d *source.Digest, told map[string]bool, yield func(source.Entry, digest.Form) error) error {
	m, _, err := raw.store.parse(location{Locator: d.Locator, arrival: secondsOf(d.Arrival), list: list}, false)
	if err != nil {
		return err
	}
	if removed, _ := raw.store.gate.Removes(m); removed {
		return yield(d.Entry, digest.Alone)
	}
	raw.replaced = append(raw.replaced, m.ID)
	for _, rest := range d.Rest {
		if !told[rest] {
			told[rest] = true
			raw.Warnings.AddInFull("part of a digest is in no post, and left out", raw.store.sources.Where(d.Locator), "<"+m.ID+">", raw.store.gate.Text(rest))
		}
	}
	for _, post := range d.Posts {
		if err := yield(post, d.Form); err != nil {
			return err
		}
	}
	return nil
}
