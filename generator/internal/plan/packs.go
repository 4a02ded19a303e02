package plan

import (
	"maps"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/pack"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// packedMonths are the threads that go in packs, by the month of their last mail.
type packedMonths map[string][]*archive.Thread

func (p *planner) packedMonths() packedMonths {
	months := packedMonths{}
	for _, t := range p.Archive.Threads {
		if p.layoutOf(t).Packed {
			month := route.MonthOf(t.Latest)
			months[month] = append(months[month], t)
		}
	}
	return months
}

// packCounts returns how many packs each month has.
func (months packedMonths) packCounts() map[string]int {
	counts := make(map[string]int, len(months))
	for month, threads := range months {
		counts[month] = pack.Count(archive.Bulk(threads))
	}
	return counts
}

// packJobs returns a job for each pack, and for each month's opener.
func (p *planner) packJobs(months packedMonths, counts map[string]int) (jobs []*job.Job) {
	for _, month := range slices.Sorted(maps.Keys(months)) {
		packs := make([][]*archive.Thread, counts[month])
		for _, t := range months[month] {
			number := pack.Number(route.TopOf(t.URL), len(packs))
			packs[number] = append(packs[number], t)
		}
		for number, threads := range packs {
			messages := 0
			for _, t := range threads {
				messages += t.Count
			}
			if messages > 0 {
				jobs = append(jobs, job.New(messages, func() packFiles { return p.packFiles(pack.Name(month, number), threads) }, p.writePack))
			}
		}
		jobs = append(jobs, job.New(0, func() view.Opener { return p.opener(month) }, p.writeOpener))
	}
	return jobs
}

// packFiles gathers all the files that lie under some threads' messages.
func (p *planner) packFiles(name string, threads []*archive.Thread) packFiles {
	in := packFiles{Name: name}
	for _, t := range threads {
		packed := packedThread{threadFiles: p.threadFiles(t)}
		for v := range p.seriesIn(t) {
			if v.Previous != nil {
				packed.Changes = append(packed.Changes, p.comparison(v))
			}
			if p.hasHeadMbox(v) {
				packed.Mboxes = append(packed.Mboxes, p.headMbox(v))
			}
		}
		in.Threads = append(in.Threads, packed)
	}
	return in
}

// opener describes the page through which links lead to a month's packed threads.
func (p *planner) opener(name string) view.Opener {
	at := route.Page{URL: route.Opener(name)}
	return view.Opener{URL: at.URL, Month: p.monthTitle(name), Mboxes: p.monthMboxLinks(at, p.jointIndex(), name)}
}
