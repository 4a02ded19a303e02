package plan

import (
	"strconv"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/download"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/series"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// A version with more patches or text than this is not compared.
const (
	comparedPatches = 1000
	comparedBytes   = 32 << 20
)

// seriesJobs returns the jobs for the files of series that are no part of a thread's or a pack's job.
func (p *planner) seriesJobs() (jobs []*job.Job) {
	for _, v := range p.Series.All {
		if p.layoutOf(v.Head.Thread).Packed {
			continue
		}
		if v.Previous != nil {
			jobs = append(jobs, job.New(len(v.Patches), func() view.Comparison { return p.comparison(v) }, p.writeChanges))
		}
		if p.hasHeadMbox(v) {
			jobs = append(jobs, job.New(len(v.Patches)/2, func() download.Mbox { return p.headMbox(v) }, p.writeMbox))
		}
	}
	return jobs
}

// comparison describes the page that compares a series with the version before.
func (p *planner) comparison(v *series.Series) view.Comparison {
	at, before := route.Page{URL: v.Head.Permalink() + route.Changes}, v.Previous
	title := p.Words.T("Changes from {1} to {2}: {3}", p.versionName(before), p.versionName(v), body.Clip(v.Title, 300))
	description := p.Words.T("Changes from {1} to {2}, patch by patch.", p.versionName(before), p.versionName(v))
	c := view.Comparison{Page: view.ChangesHeading{
		Meta:       view.Meta{URL: at.URL, Title: title, Description: description, List: v.Head.Copies[0].Lists[0], Packed: p.layoutOf(v.Head.Thread).Packed},
		Old:        view.Link{Text: p.versionName(before), URL: at.LinkTo(p.target(before.Head))},
		New:        view.Link{Text: p.versionName(v), URL: at.LinkTo(p.target(v.Head))},
		Incomplete: len(v.Missing())+len(before.Missing()) > 0,
		TooLarge:   tooLarge(v) || tooLarge(before),
	}}
	if !c.Page.TooLarge {
		c.Old, c.New = p.postings(at, before), p.postings(at, v)
	}
	return c
}

func tooLarge(v *series.Series) bool {
	size := 0
	for _, p := range v.Patches {
		size += p.Message.Copies[0].Size
	}
	return size > comparedBytes || len(v.Patches) > comparedPatches
}

func (p *planner) postings(at route.Page, v *series.Series) []view.Posting {
	postings := make([]view.Posting, len(v.Patches))
	for i, patch := range v.Patches {
		text := "v" + strconv.Itoa(v.Version) + " " + strconv.Itoa(patch.Index) + "/" + strconv.Itoa(v.Total)
		postings[i] = view.Posting{
			Mail: p.Archive.Ref(patch.Message.Copies[0]), Title: p.patchTitle(patch),
			Link: view.Link{Text: text, URL: at.LinkTo(p.target(patch.Message))},
		}
	}
	return postings
}
