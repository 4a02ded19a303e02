package generator

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/threadpress/threadpress/generator/internal/output"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// A footprint is what hosts limit. As a limit, zero means none.
type footprint struct {
	bytes, files, entries int64 // entries are files and folders
	largest, widest       int64 // the bytes of a file, and the entries of a folder

	largestFile, widestFolder string
}

type host struct {
	name   string
	limits footprint
}

// hosts has the limits of the free plans.
var hosts = []host{
	{"github-pages", footprint{bytes: 1e9, largest: 100 << 20}},
	{"cloudflare-pages", footprint{files: 20_000, largest: 25 << 20}},
	{"netlify", footprint{widest: 54_000}},
	{"gitlab-pages", footprint{bytes: 1e9, entries: 200_000}},
}

// fit measures the site, and fails if it does not fit its host.
func (r *run) fit(files iter.Seq[output.File]) error {
	size := measure(files)
	r.result.Files, r.result.Bytes = int(size.files), size.bytes
	for _, h := range hosts {
		excess := size.excess(h.limits)
		if excess == "" {
			r.result.Hosts = append(r.result.Hosts, h.name)
		} else if h.name == r.Host {
			return fmt.Errorf("the site does not fit %s: %s; %s", h.name, excess, r.remedy(files, size, h.limits))
		}
	}
	return nil
}

func measure(files iter.Seq[output.File]) footprint {
	var size footprint
	widths := map[string]int64{}
	for f := range files {
		size.files++
		if size.bytes += f.Size; f.Size > size.largest || f.Size == size.largest && f.Path < size.largestFile {
			size.largest, size.largestFile = f.Size, f.Path
		}
		// A folder that is new to the map is a new entry of the one above.
		for name, isNew := f.Path, true; isNew && name != ""; {
			name = name[:max(strings.LastIndexByte(name, '/'), 0)]
			widths[name]++
			size.entries++
			if isNew = widths[name] == 1; widths[name] > size.widest {
				size.widest, size.widestFolder = widths[name], name
			}
		}
	}
	return size
}

// excess says which limit is passed, if any.
func (size footprint) excess(limit footprint) string {
	over := func(n, limit int64) bool { return limit > 0 && n > limit }
	bytes := func(n int64) string { return humanize.Bytes(uint64(n)) }
	switch {
	case over(size.bytes, limit.bytes):
		return fmt.Sprintf("it takes %s and the limit is %s", bytes(size.bytes), bytes(limit.bytes))
	case over(size.files, limit.files):
		return fmt.Sprintf("it has %d files and the limit is %d", size.files, limit.files)
	case over(size.entries, limit.entries):
		return fmt.Sprintf("it has %d files and folders and the limit is %d", size.entries, limit.entries)
	case over(size.widest, limit.widest):
		return fmt.Sprintf("the folder %s/ has %d entries and the limit is %d", size.widestFolder, size.widest, limit.widest)
	case over(size.largest, limit.largest):
		return fmt.Sprintf("%s takes %s and the limit for a file is %s", size.largestFile, bytes(size.largest), bytes(limit.largest))
	}
	return ""
}

// remedy names the least change of settings with which the site would fit.
func (r *run) remedy(files iter.Seq[output.File], size, limits footprint) string {
	layouts := []string{route.Full, route.Compact, route.Minimal}
	for _, search := range slices.Compact([]bool{r.Search, false}) {
		for _, layout := range layouts[slices.Index(layouts, r.Layout):] {
			if measure(r.shrunk(files, layout, search)).excess(limits) != "" {
				continue
			}
			var settings []string
			if layout != r.Layout {
				settings = append(settings, fmt.Sprintf("layout = %q (--layout %s)", layout, layout))
			}
			if search != r.Search {
				settings = append(settings, "search = false")
			}
			return "it would fit with " + strings.Join(settings, " and ")
		}
	}
	var others []string
	for _, h := range hosts {
		if size.excess(h.limits) == "" {
			others = append(others, fmt.Sprintf("host = %q", h.name))
		}
	}
	if len(others) == 0 {
		return "no layout would fit, so split the mail over several sites, or leave out host and use a server of your own"
	}
	return "no layout would fit there, but it fits with " + strings.Join(others, " or ")
}

// forwarderBytes is about the most that a compact layout's page for a message takes.
const forwarderBytes = 900

// shrunk yields the files that a smaller layout would keep, at their likely size.
func (r *run) shrunk(files iter.Seq[output.File], layout string, search bool) iter.Seq[output.File] {
	isOld := func(name string) bool {
		return slices.ContainsFunc(r.Lists, func(l settings.List) bool {
			return l.OldPipermail != "" && strings.HasPrefix(name, l.OldPipermail+"/") || l.OldHyperKitty != "" && strings.HasPrefix(name, l.OldHyperKitty+"/")
		})
	}
	return func(yield func(output.File) bool) {
		for f := range files {
			folder, name := path.Split(f.Path)
			last := path.Base(folder)
			ofMessage := strings.HasPrefix(folder, "all/") && strings.Contains(last, "@") || folder == "id/"+last+"/"
			switch {
			case !search && strings.HasPrefix(f.Path, "data/search/"),
				layout != route.Full && ofMessage && name == route.Raw,
				layout == route.Minimal && (ofMessage && (name == route.Index || name == route.ThreadFeed || name == route.SeriesMbox) || isOld(f.Path)):
				continue
			case layout == route.Compact && ofMessage && name == route.Index:
				f.Size = min(f.Size, forwarderBytes)
			}
			if !yield(f) {
				return
			}
		}
	}
}
