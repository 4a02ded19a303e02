package plan

import (
	"path"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/download"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// A monthPart is the mail of a month that goes in one file, thread by thread.
type monthPart [][]*archive.Copy

// separatorBytes is more than an mbox and gzip add to a message.
const separatorBytes = 200

// monthParts cuts a list's mail of one month into as many files as the host's
// largest requires. It counts the bytes before compression, since only those are certain.
func (p *planner) monthParts(list string, month archive.Month) []monthPart {
	byThread := map[*archive.Thread][]*archive.Copy{}
	for _, m := range month.Messages {
		for _, c := range m.Copies {
			if slices.Contains(c.Lists, list) && !p.tooLarge(c) {
				byThread[m.Thread] = append(byThread[m.Thread], c)
			}
		}
	}
	parts, size := []monthPart{nil}, int64(0)
	for _, t := range slices.Backward(month.Threads()) {
		copies, start := byThread[t], 0
		for i, c := range copies {
			bytes := int64(c.Sizes.Download) + separatorBytes
			if limit := p.Settings.LargestFile; limit > 0 && size > 0 && size+bytes > limit-limit/100 {
				if i > start {
					parts[len(parts)-1] = append(parts[len(parts)-1], copies[start:i])
				}
				parts, size, start = append(parts, nil), 0, i
			}
			size += bytes
		}
		if len(copies) > 0 {
			parts[len(parts)-1] = append(parts[len(parts)-1], copies[start:])
		}
	}
	return parts
}

// monthMboxURLs returns where a list's mail of a month is.
func (p *planner) monthMboxURLs(list *listIndex, name string) (urls []string) {
	i, found := slices.BinarySearchFunc(list.Months, name, func(m archive.Month, name string) int { return route.CompareMonths(m.Name, name) })
	if !found || !p.Settings.Downloads {
		return nil
	}
	for part := range list.mailParts[i] {
		urls = append(urls, route.URL(route.MonthMail(list.Name, name, part+1)))
	}
	return urls
}

// monthMboxLinks links to a month's mail. The index of all lists has no copy of
// its own, which would add a tenth to a compact site, and links to each list's.
func (p *planner) monthMboxLinks(at route.Page, index *listIndex, month string) (links []view.Link) {
	for _, list := range p.ownIndexes() {
		if list != index && index != p.jointIndex() {
			continue
		}
		for _, url := range p.monthMboxURLs(list, month) {
			link := view.Link{Text: path.Base(url), URL: at.Link(url)}
			if list != index {
				link.Text = list.Name + "/" + link.Text
			}
			links = append(links, link)
		}
	}
	return links
}

// monthMailJobs returns the jobs for each month's mail. Most threads lie within
// one month and list, so these come after the threads' jobs and join their files.
func (p *planner) monthMailJobs(threadJobs map[*archive.Thread]*job.Job) (jobs []*job.Job) {
	for _, list := range p.ownIndexes() {
		for i, parts := range list.mailParts {
			for n, part := range parts {
				path := route.MonthMail(list.Name, list.Months[i].Name, n+1)
				j := job.New(len(part), func() download.Mbox { return p.monthMbox(path, part) }, p.writeMbox)
				for _, copies := range part {
					if need := threadJobs[copies[0].Message.Thread]; need != nil {
						j.After(need)
					}
				}
				jobs = append(jobs, j)
			}
		}
	}
	return jobs
}

func (p *planner) monthMbox(path string, part monthPart) download.Mbox {
	file, forBrowser := download.Mbox{Path: path, Compression: download.Fast}, false
	for _, copies := range part {
		layout := p.layoutOf(copies[0].Message.Thread)
		file.Compression = max(file.Compression, compression(layout))
		// A browser takes a packed thread's mail from here, and cannot read joined gzip files.
		forBrowser = forBrowser || layout.Packed
	}
	for _, copies := range part {
		if t := copies[0].Message.Thread; !forBrowser && len(copies) >= t.Count {
			if whole := p.threadMbox(t); len(whole.Entries) == len(copies) {
				file.Joined = append(file.Joined, whole)
				continue
			}
		}
		for _, c := range copies {
			file.Entries = append(file.Entries, p.entry(c))
		}
	}
	return file
}
