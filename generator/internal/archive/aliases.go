package archive

import (
	"slices"
	"strings"
)

// claimFormerIDs adds to aliases the IDs that messages had before a server replaced
// them. An ID that a source holds cannot be claimed, and the oldest claim wins.
func (a *Archive) claimFormerIDs(held []holding, aliases map[string]string) {
	for _, h := range held {
		for _, id := range h.formerIDs {
			if a.byID[id] == nil && aliases[id] == "" {
				aliases[id] = h.ID
				h.FormerIDs = append(h.FormerIDs, id)
			}
		}
	}
}

// formerIDsOf returns the former IDs that any of a message's copies gives.
func formerIDsOf(copies []*Copy) (ids []string) {
	for _, c := range copies {
		ids = append(ids, c.found.FormerIDs...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// gmaneLocal reads an ID that Gmane rewrote from local@host to
// local-TOKEN@public.gmane.org, taking it for an address to hide.
func gmaneLocal(id string) (local string, ok bool) {
	rest, ok := strings.CutSuffix(id, "@public.gmane.org")
	if !ok {
		rest, ok = strings.CutSuffix(id, "@public.gmane.io")
	}
	dash := strings.LastIndexByte(rest, '-')
	if !ok || dash <= 0 {
		return "", false
	}
	return rest[:dash], true
}

// gmaneAliases maps the spellings of an ID that no source holds to the one
// that names the message. Where two hosts used the same local part, only a
// reply that gives both spellings in a row settles it.
func gmaneAliases(held []holding, byID map[string]*Message) map[string]string {
	eachID := func(visit func(id string)) {
		for _, h := range held {
			visit(h.ID)
			for _, id := range h.lead.found.References {
				visit(id)
			}
		}
	}
	rewritten := map[string]string{}   // Gmane's ID -> local part
	originals := map[string][]string{} // local part -> up to two other IDs with it
	eachID(func(id string) {
		if local, ok := gmaneLocal(id); ok {
			rewritten[id], originals[local] = local, nil
		}
	})
	aliases := map[string]string{}
	if len(rewritten) == 0 {
		return aliases
	}
	eachID(func(id string) {
		local := localPart(id)
		ids, wanted := originals[local]
		if wanted && rewritten[id] == "" && len(ids) < 2 && !slices.Contains(ids, id) {
			originals[local] = append(ids, id)
		}
	})
	for _, h := range held {
		refs := h.lead.found.References
		for i := 1; i < len(refs); i++ {
			if local := rewritten[refs[i]]; local != "" && local == localPart(refs[i-1]) && aliases[refs[i]] == "" && byID[refs[i]] == nil {
				aliases[refs[i]] = refs[i-1]
			}
		}
	}
	for id, local := range rewritten {
		ids := originals[local]
		switch {
		case len(ids) != 1:
		case byID[id] == nil:
			aliases[id] = ids[0]
		case byID[ids[0]] == nil && (aliases[ids[0]] == "" || id < aliases[ids[0]]):
			aliases[ids[0]] = id // only Gmane's copy is held
		}
	}
	return aliases
}

func localPart(id string) string {
	return id[:max(strings.LastIndexByte(id, '@'), 0)]
}
