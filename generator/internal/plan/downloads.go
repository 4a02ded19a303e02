package plan

import (
	"cmp"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/download"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/series"
)

func compression(layout route.Layout) download.Compression {
	if layout.Tight {
		return download.Tight
	}
	return download.Fast
}

// entry needs no Held in its Ref, since a site that hides addresses has no downloads.
func entry(c *archive.Copy) download.Entry {
	return download.Entry{Mail: scan.Ref{Key: c.Key}, Time: cmp.Or(c.Arrival, c.Time)}
}

func entries(messages ...*archive.Message) []download.Entry {
	all := make([]download.Entry, 0, len(messages))
	for _, m := range messages {
		for _, c := range m.Copies {
			all = append(all, entry(c))
		}
	}
	return all
}

func (p *planner) attachments(t *archive.Thread) (all []download.Attachments) {
	for _, m := range t.Rows {
		var copies []scan.Ref
		for _, c := range m.Copies {
			if len(c.Attachments) > 0 {
				copies = append(copies, p.Archive.Ref(c))
			}
		}
		if len(copies) > 0 {
			all = append(all, download.Attachments{Folder: m.Folder(), Copies: copies})
		}
	}
	return all
}

// threadMboxes describes the mail of a thread, of each of its messages, and of
// each series that starts in it.
func (p *planner) threadMboxes(t *archive.Thread) []download.Mbox {
	if !p.Settings.Downloads {
		return nil
	}
	layout, files := p.layoutOf(t), append(make([]download.Mbox, 0, t.Count+2), p.threadMbox(t))
	for _, m := range t.Rows {
		if layout.MessagePages && m.Published() {
			files = append(files, download.Mbox{Path: m.Folder() + route.Raw, Entries: entries(m)})
		}
		if patch := p.Series.Of(m); layout.SeriesMbox && patch != nil && patch.Series.Head == m && len(patch.Series.Patches) > 0 {
			files = append(files, seriesMbox(patch.Series, layout))
		}
	}
	return files
}

func (p *planner) threadMbox(t *archive.Thread) download.Mbox {
	return download.Mbox{Path: t.Top().Folder() + route.ThreadMbox, Compression: compression(p.layoutOf(t)), Entries: entries(t.Rows...)}
}

func seriesMbox(v *series.Series, layout route.Layout) download.Mbox {
	file := download.Mbox{Path: v.Head.Folder() + route.SeriesMbox, Compression: compression(layout)}
	for _, patch := range v.Patches {
		e := entry(patch.Message.Copies[0])
		e.ForGitAm = true
		for _, t := range patch.Trailers {
			e.Trailers = append(e.Trailers, t.Line)
		}
		file.Entries = append(file.Entries, e)
	}
	return file
}

// headMboxJob writes the mail that b4 fetches for a series that does not start
// its thread: that series and its replies alone, lest b4 take another.
func (p *planner) headMboxJob(v *series.Series) *job.Job {
	return job.New(len(v.Patches)/2, func() download.Mbox {
		return download.Mbox{Path: v.Head.Folder() + route.ThreadMbox, Compression: compression(p.layoutOf(v.Head.Thread)), Entries: entries(p.Series.WithReplies(v)...)}
	}, p.writeMbox)
}

// monthMailJobs returns the jobs for each month's mail. Most threads lie within
// one month and list, so these come after the threads' jobs and join their files.
func (p *planner) monthMailJobs(threadJobs []*job.Job) (jobs []*job.Job) {
	if !p.Settings.Downloads {
		return nil
	}
	jobOf := make(map[*archive.Thread]*job.Job, len(threadJobs))
	for i, t := range p.Archive.Threads {
		jobOf[t] = threadJobs[i]
	}
	for _, list := range p.lists[1:] {
		for _, month := range list.Months {
			threads := month.Threads()
			slices.Reverse(threads)
			j := job.New(len(month.Messages)/8, func() download.Mbox { return p.monthMbox(list.Name, month, threads) }, p.writeMbox)
			for _, t := range threads {
				j.After(jobOf[t])
			}
			jobs = append(jobs, j)
		}
	}
	return jobs
}

func (p *planner) monthMbox(list string, month archive.Month, threads []*archive.Thread) download.Mbox {
	byThread := make(map[*archive.Thread][]download.Entry, len(threads))
	for _, m := range month.Messages {
		for _, c := range m.Copies {
			if slices.Contains(c.Lists, list) {
				byThread[m.Thread] = append(byThread[m.Thread], entry(c))
			}
		}
	}
	file := download.Mbox{Path: route.Month(list, month.Name) + route.MonthMbox, Compression: compression(p.layout)}
	for _, t := range threads {
		if len(byThread[t]) >= t.Count {
			if whole := p.threadMbox(t); len(whole.Entries) == len(byThread[t]) {
				file.Joined = append(file.Joined, whole)
				continue
			}
		}
		file.Entries = append(file.Entries, byThread[t]...)
	}
	return file
}
