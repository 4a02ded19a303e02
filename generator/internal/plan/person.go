package plan

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/people"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// mostNamesakes bounds the links from a person to others of their name.
const mostNamesakes = 10

// personJobs returns the jobs for the pages that list each person's mail.
func (p *planner) personJobs() (jobs []*job.Job) {
	if !p.Settings.People {
		return nil
	}
	digits := p.People.SharedDigits(p.Layouts.Smallest())
	for _, shared := range p.People.Pages(digits) {
		jobs = append(jobs, pageJob(p.writers, func() view.PersonPage {
			at := route.Page{URL: route.Person(shared.Key)}
			page := p.personPage(at, p.nameOf(shared.People[0]))
			if page.IsShared = digits > 0; page.IsShared {
				page.Meta.Title = p.Words.T("People")
			}
			for _, person := range shared.People {
				page.Profiles = append(page.Profiles, p.profile(at, person))
			}
			return page
		}))
		for _, person := range shared.People {
			jobs = append(jobs, p.partJobs(person)...)
		}
	}
	return jobs
}

// personPage is kept from search engines, which have the mail itself, and need not gather it by name.
func (p *planner) personPage(at route.Page, title string) view.PersonPage {
	return view.PersonPage{Frame: view.Frame{Meta: view.Meta{URL: at.URL, Title: title, NoIndex: true}}, Everyone: at.Link(route.All + "/" + route.ListPeople)}
}

func (p *planner) profile(at route.Page, person *people.Person) view.Profile {
	history, posts := people.HistoryOf(person.Messages, p.Series), p.postsOf(person)
	profile := view.Profile{
		Author: p.author(at, person), Counts: view.Counts(history.Counts), Anchor: route.PersonAnchor(person.Key),
		Mail: p.mailRows(at, posts[max(len(posts)-people.NewestRows, 0):]),
	}
	profile.URL = ""
	for _, other := range person.Namesakes[:min(len(person.Namesakes), mostNamesakes)] {
		if other != person {
			a := p.author(at, other)
			profile.Namesakes = append(profile.Namesakes, view.Link{Text: cmp.Or(a.Domain, a.Name), URL: a.URL})
		}
	}
	for _, y := range slices.Backward(history.Years) {
		profile.Years = append(profile.Years, view.StatsYear{Year: y.Year, Counts: view.Counts(y.Counts)})
	}
	for n := people.Parts(len(posts)); n > 0; n-- {
		profile.Parts = append(profile.Parts, view.Link{Text: p.postsSpan(partOf(posts, n)), URL: at.Link(partURL(person, n))})
	}
	return profile
}

// partJobs returns the jobs for all the mail of someone who has more than their page shows.
func (p *planner) partJobs(person *people.Person) (jobs []*job.Job) {
	if people.Parts(len(person.Messages)) == 0 {
		return nil
	}
	parts := people.Parts(len(p.postsOf(person)))
	for n := 1; n <= parts; n++ {
		jobs = append(jobs, pageJob(p.writers, func() view.PersonPage {
			at, posts := route.Page{URL: partURL(person, n)}, partOf(p.postsOf(person), n)
			page := p.personPage(at, p.nameOf(person)+": "+p.postsSpan(posts))
			page.Profiles = []view.Profile{{Author: p.author(at, person), Mail: p.mailRows(at, posts)}}
			if n > 1 {
				page.Older = at.Link(partURL(person, n-1))
			}
			if n < parts {
				page.Newer = at.Link(partURL(person, n+1))
			}
			return page
		}))
	}
	return jobs
}

func partURL(person *people.Person, n int) string {
	return route.Person(person.Key) + strconv.Itoa(n) + "/"
}

// A post is a message, and how many of its author's messages it stands for.
type post struct {
	*archive.Message
	count int
}

// postsOf returns a person's mail, oldest first. A site that packs threads is
// short of room, so their first message in such a thread stands for all.
func (p *planner) postsOf(person *people.Person) []post {
	posts, places := make([]post, 0, len(person.Messages)), map[*archive.Thread]int{}
	for _, m := range person.Messages {
		if p.layoutOf(m.Thread).Packed {
			if place, ok := places[m.Thread]; ok {
				posts[place].count++
				continue
			}
			places[m.Thread] = len(posts)
		}
		posts = append(posts, post{m, 1})
	}
	return posts
}

// partOf returns the nth part of posts, from 1.
func partOf(posts []post, n int) []post {
	return posts[(n-1)*people.PartRows : min(n*people.PartRows, len(posts))]
}

func (p *planner) postsSpan(posts []post) string {
	day := func(at post) string { return time.Unix(at.Date, 0).UTC().Format(time.DateOnly) }
	return p.Words.T("{1} to {2}", day(posts[0]), day(posts[len(posts)-1]))
}

func (p *planner) mailRows(at route.Page, posts []post) []view.MailRow {
	rows := make([]view.MailRow, 0, len(posts))
	for _, post := range slices.Backward(posts) {
		rows = append(rows, view.MailRow{
			URL: at.LinkTo(p.target(post.Message)), Subject: p.titleOf(post.Copies[0]), Date: view.Minute(post.Date), List: p.listsOf(post.Message), Count: post.count,
		})
	}
	return rows
}
