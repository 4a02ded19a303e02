// Package render turns an arranged archive into the files of the site.
//
// [Site.Jobs] cuts the work into independent jobs: a thread, a month, a
// comparison of two series. Each has a key made of all that its files depend
// on, so a job whose key has not changed need not run. keys.go makes those
// keys, and must learn of anything new that a page shows.
//
// The frame of each page comes from html/template, which an operator can
// override. Mail text, and whatever else is repeated for every message, is
// appended by hand through [markup], since a template is far slower
// at it and cannot leave links open to be completed page by page.
package render

import (
	"context"
	"slices"
	"sync"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/cache"
	"github.com/threadpress/threadpress/generator/internal/markdown"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/series"
)

// Settings are what every page may depend on. Templates get them as .Site.
type Settings struct {
	Title, Description string
	BaseURL            string // empty, or ending in a slash
	Layout, Host       string
	Lists              []List
	Pages              []markdown.Page
	Search             bool
	Downloads          bool // false when addresses are hidden: no raw mail, no replying
	HideIDs            bool
	CustomCSS          bool
}

// A List is one mailing list's settings.
type List struct {
	Name, Title, Description, Address string
	Closed                            bool
	OldPipermail, OldHyperKitty       string
}

// URL is the list's folder, from the site root.
func (l List) URL() string { return route.URL(l.Name) + "/" }

// A Reader reads mail again, through the privacy gate.
type Reader interface {
	Message(c *archive.Copy) (*message.Message, error)
	Download(c *archive.Copy) ([]byte, error)
	// Both does the two with one read. The download is nil where there are none.
	Both(c *archive.Copy) (*message.Message, []byte, error)
}

// A Write stores one file of the site. It does not keep data.
type Write func(path string, data []byte) error

// A Job writes some of the site's files.
type Job struct {
	Key cache.Key
	// Weight is roughly how many messages it reads, so that long jobs can start first.
	Weight int
	Run    func(ctx context.Context, write Write) error
}

// A Site renders one archive. It is safe for concurrent use.
type Site struct {
	Settings
	archive *archive.Archive
	series  *series.Set
	reader  Reader
	theme   *Theme

	views      []*view
	versions   map[*series.Series][]*series.Series // each series' whole chain, oldest first
	seriesKeys map[*series.Series]cache.Key
	threadKeys map[*archive.Thread]cache.Key
	frames     sync.Map // frameKey -> frame
	stencils   sync.Map // whether a reply is offered -> stencil
	packers    sync.Pool
	fetchable  sync.Map // *series.Series -> what b4CanFetch said
}

// New prepares to render an archive.
func New(settings Settings, theme *Theme, a *archive.Archive, set *series.Set, reader Reader) *Site {
	s := &Site{Settings: settings, archive: a, series: set, reader: reader, theme: theme}
	s.versions = make(map[*series.Series][]*series.Series, len(set.All))
	for _, first := range set.All {
		if first.Previous != nil {
			continue
		}
		var chain []*series.Series
		for v := first; v != nil; v = v.Next {
			chain = append(chain, v)
		}
		for _, v := range chain {
			s.versions[v] = chain
		}
	}
	s.views = s.makeViews()
	s.makeKeys()
	return s
}

// Jobs returns the jobs for the whole site, but for those that have their own method.
func (s *Site) Jobs() []Job {
	var jobs []Job
	for _, t := range s.archive.Threads {
		jobs = append(jobs, Job{s.threadKeys[t], t.Count, func(ctx context.Context, write Write) error {
			return s.writeThread(ctx, t, write)
		}})
	}
	for _, v := range s.series.All {
		if v.Previous != nil {
			jobs = append(jobs, s.changesJob(v))
		}
		if s.Downloads && v.Head != v.Head.Thread.Top() {
			jobs = append(jobs, s.headMboxJob(v))
		}
	}
	jobs = append(jobs, s.indexJobs()...)
	return append(jobs, s.fixedJobs()...)
}

// fileJob is the job for one file that is cheaper to make than to track.
func fileJob(path string, data []byte) Job {
	key := new(cache.Sum).String("file", path).Add(cache.KeyOf(data)).Key()
	return Job{Key: key, Run: func(_ context.Context, write Write) error { return write(path, data) }}
}

// FileJobs returns a job for each of some finished files.
func FileJobs(files map[string][]byte) []Job {
	var jobs []Job
	for path, data := range files {
		jobs = append(jobs, fileJob(path, data))
	}
	return jobs
}

func (s *Site) list(name string) *List {
	if i := slices.IndexFunc(s.Lists, func(l List) bool { return l.Name == name }); i >= 0 {
		return &s.Lists[i]
	}
	return nil
}

// Permalink is a message's address, from the site root.
func Permalink(m *archive.Message) string { return route.URL(m.Folder()) }

// threadURL is the page of its thread that shows a message.
func threadURL(m *archive.Message) string {
	return route.Thread(Permalink(m.Thread.Top()), int(m.Page))
}

// TextURL is the page that holds a message's text.
func (s *Site) TextURL(m *archive.Message) string {
	if s.Layout == route.Full {
		return Permalink(m)
	}
	return threadURL(m)
}
