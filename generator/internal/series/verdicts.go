package series

import "github.com/threadpress/threadpress/generator/internal/patch"

// Reviews returns a patch's Reviewed-by, Acked-by and Tested-by tags: those that
// it came with, then those from replies.
func (p *Patch) Reviews() []Trailer { return p.tagsThat(patch.IsReview) }

// Nacks returns the tags that reject a patch, in the same order.
func (p *Patch) Nacks() []Trailer { return p.tagsThat(patch.IsNack) }

// Verdicts returns a patch's Nacks and then its reviews, so that a list which is
// cut short keeps the Nacks.
func (p *Patch) Verdicts() []Trailer { return append(p.Nacks(), p.Reviews()...) }

func (p *Patch) tagsThat(wanted func(line string) bool) (tags []Trailer) {
	for _, line := range p.Carried {
		if wanted(line) {
			tags = append(tags, Trailer{Line: line, Source: p.Message})
		}
	}
	for _, t := range p.Trailers {
		if wanted(t.Line) {
			tags = append(tags, t)
		}
	}
	return tags
}

// IsNack reports whether the trailer rejects its patch.
func (t Trailer) IsNack() bool { return patch.IsNack(t.Line) }
