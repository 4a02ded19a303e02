package oldlink

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/pipermail"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
)

func (g *gatherer) addPipermail(l oldList) {
	g.addFront(l, l.OldPipermail)
	g.addMailmanPages(l)
	seen := map[string]bool{} // several sources of the list may have a page
	for _, page := range g.Pipermail[l.Name].Pages {
		if seen[page.Path] {
			continue
		}
		seen[page.Path] = true
		link := Link{From: l.OldPipermail + "/" + page.Path, To: l.monthURL(page.Month), Form: EntryPage}
		if link.Message = g.Archive.Mentioned(scan.Mention(page.ID)); link.Message != nil {
			link.To = link.Message.Permalink()
		}
		g.add(link)
	}
	g.addVolumes(l)
	g.addScrubbedParts(l)
}

// addMailmanPages adds the pages around an archive: the folder of all archives, and listinfo.
func (g *gatherer) addMailmanPages(l oldList) {
	above, name := path.Split(l.OldPipermail)
	if above != "" {
		g.add(Link{From: above, Form: EntryPage, Implied: true})
	}
	server := ""
	if path.Base(above) == "pipermail" {
		server = strings.TrimSuffix(above, "pipermail/")
	}
	// A server would try to run a page under cgi-bin/.
	for _, place := range []struct {
		scripts string
		form    Form
	}{{"mailman/", EntryPage}, {"cgi-bin/mailman/", Entry}, {"", Entry}} {
		listinfo := server + place.scripts + "listinfo/"
		g.add(Link{From: listinfo, Form: place.form, Implied: true})
		for _, name := range append([]string{name}, l.OldNames...) {
			g.add(Link{From: listinfo + name + "/", To: l.url, Form: place.form, Implied: true})
		}
	}
}

// addVolumes leads from each volume's text and folder to its first month with
// mail. Mailman's default is a volume a month, so those need no source to name them.
func (g *gatherer) addVolumes(l oldList) {
	old := g.Pipermail[l.Name]
	names := slices.Clone(old.Volumes)
	for _, page := range old.Pages {
		if volume, found := strings.CutSuffix(page.Path, "/"+route.Index); found {
			names = append(names, volume)
		}
	}
	for _, month := range l.Months {
		names = append(names, time.Unix(month.Messages[0].Date, 0).UTC().Format("2006-January"))
	}
	for _, name := range names {
		to := l.url
		start, _ := pipermail.VolumeMonth(name)
		if i, _ := l.findMonth(start); start != "" && i < len(l.Months) {
			to = l.monthURL(l.Months[i].Name)
		}
		for _, suffix := range []string{"/", ".txt", ".txt.gz"} {
			g.add(Link{From: l.OldPipermail + "/" + name + suffix, To: to, Implied: true})
		}
	}
}

// addScrubbedParts leads from each file under attachments/ to the attachment with
// the same bytes. Any other became its message's text or is lost, and goes where
// its folder does: to the message or, if that is not published, to the month.
func (g *gatherer) addScrubbedParts(l oldList) {
	folders := g.Pipermail[l.Name].Folders
	if len(folders) == 0 {
		return
	}
	byFolder := make(map[string][]*archive.Message, len(l.Messages))
	for _, m := range l.Messages {
		name := pipermail.ScrubbedFolder(m.ID)
		byFolder[name] = append(byFolder[name], m)
	}
	for _, folder := range folders {
		from := l.OldPipermail + "/" + folder.Path + "/"
		day, _ := time.Parse("20060102", path.Base(path.Dir(folder.Path)))
		// The name is the better witness, since a note may stand in a reply that repeats it.
		m := nearest(byFolder[path.Base(folder.Path)], day)
		if m == nil {
			m = g.Archive.Mentioned(scan.Mention(folder.ID))
		}
		if m == nil {
			g.add(Link{From: from, To: l.monthURL(route.MonthOf(day.Unix())), Implied: true})
			continue
		}
		g.add(Link{From: from, To: m.Permalink(), Message: m, Implied: true})
		for _, file := range folder.Files {
			if i := slices.IndexFunc(l.attached[m], func(a scan.AttachedFile) bool { return a.Sum == file.Sum }); i >= 0 {
				g.add(Link{From: from + file.Name, To: m.Permalink() + l.attached[m][i].File, Message: m, Implied: true})
			}
		}
	}
}

// nearest returns the message whose date is closest to a time, or nil if there is none.
func nearest(messages []*archive.Message, to time.Time) (best *archive.Message) {
	distance := func(m *archive.Message) time.Duration { return to.Sub(time.Unix(m.Date, 0)).Abs() }
	for _, m := range messages {
		if best == nil || distance(m) < distance(best) {
			best = m
		}
	}
	return best
}
