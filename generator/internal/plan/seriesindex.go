package plan

import (
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/series"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// seriesIndexJobs returns the jobs for a list's newest series, those of each month and the open ones.
func (p *planner) seriesIndexJobs(list *listIndex) (jobs []*job.Job) {
	add := func(folder, heading string, listed []*series.Series, months []monthCount) {
		jobs = append(jobs, pagedJobs(folder, listed, func(at route.Page, listed []*series.Series, pages []view.Link) *job.Job {
			return pageJob(p.writers, func() view.SeriesPage {
				return view.SeriesPage{ListFrame: p.frame(list, at, list.Title+": "+heading), Series: p.seriesRows(at, listed), Pages: pages, Years: p.years(at, folder, months)}
			})
		})...)
	}
	folder := list.URL() + route.ListSeries
	byMonth := map[string][]*series.Series{}
	for _, v := range list.series {
		month := route.MonthOf(v.Head.Date)
		byMonth[month] = append(byMonth[month], v)
	}
	var counts []monthCount
	for _, month := range list.Months {
		if listed := byMonth[month.Name]; len(listed) > 0 {
			counts = append(counts, monthCount{month.Name, len(listed)})
			add(folder+month.Name+"/", p.Words.T("Patch series of {1}", p.monthTitle(month.Name)), listed, nil)
		}
	}
	add(folder, p.Words.T("Patch series"), list.series[:min(len(list.series), newestRows)], counts)
	return append(jobs, p.queueJob(list))
}

func (p *planner) seriesRows(at route.Page, listed []*series.Series) []view.SeriesRow {
	rows := make([]view.SeriesRow, len(listed))
	for i, v := range listed {
		row := view.SeriesRow{
			URL: at.LinkTo(p.target(v.Head)), Title: p.patchTitle(v.Namesake), Version: p.versionName(v), Author: p.authorOf(v.Head.Copies[0]),
			Patches: len(v.Patches), Total: v.Total, Date: view.Minute(v.Head.Date), AuthorURL: p.writerOf(at, v.Head).URL,
			State: p.seriesState(v), Went: p.destination(v),
		}
		for _, patch := range v.Patches {
			if facts := patch.Message.Copies[0].Patch; facts != nil {
				row.Added += facts.Added
				row.Removed += facts.Removed
			}
			row.Reviews += len(patch.Reviews())
		}
		rows[i] = row
	}
	return rows
}
