package oldlink

import (
	"path"
	"time"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/route"
)

// addHyperKitty follows hyperkitty/urls.py. static/oldlinks.js takes days, exports
// and the rest to the entries made here.
func (g *gatherer) addHyperKitty(l oldList) {
	top := l.OldHyperKitty + "/"
	g.addFront(l, l.OldHyperKitty)
	g.add(Link{From: top + "latest", To: l.url, Form: EntryPage})
	if len(l.Messages) > 0 {
		g.addFeed(Feed{From: top + "feed/", List: l.Name, Name: l.Name, HyperKitty: l.OldHyperKitty})
	}
	if lists := path.Dir(l.OldHyperKitty); path.Base(lists) == "list" && lists != "list" {
		g.add(Link{From: path.Dir(lists) + "/", Form: EntryPage, Implied: true})
		if g.Settings.Search {
			g.add(Link{From: path.Dir(lists) + "/search", To: "search/", Implied: true})
		}
	}
	for _, month := range l.Months {
		g.add(Link{From: top + time.Unix(month.Messages[0].Date, 0).UTC().Format("2006/1/"), To: l.monthURL(month.Name), Form: EntryPage})
	}
	for _, m := range l.Messages {
		name := route.HyperKitty(m.ID) + "/"
		g.add(Link{From: top + "message/" + name, To: m.Permalink(), Message: m, Form: Page})
		// HyperKitty starts a thread at any message whose parent it has not seen yet.
		if m.Parent == nil || m.ParentGuessed || !m.Parent.In(l.Name) || m.Parent.Date > m.Date {
			g.add(Link{From: top + "thread/" + name, To: m.Permalink(), Message: m, InThread: true, Form: Page, KeepsAnchor: true})
		}
		g.addHyperKittyAttachments(l, m, top+"message/"+name+"attachment/")
	}
}

// addHyperKittyAttachments enters a message's files by name alone. The number in
// HyperKitty's URL counts the MIME parts of the mail as it was sent, which its
// export does not keep. So a name that different files share is left out, and
// leads to the message.
func (g *gatherer) addHyperKittyAttachments(l oldList, m *archive.Message, folder string) {
	files := l.attached[m]
	if len(files) == 0 {
		return
	}
	sums, shared := map[string]uint64{}, map[string]bool{"": true}
	for _, file := range files {
		if sum, seen := sums[file.Name]; seen && sum != file.Sum {
			shared[file.Name] = true
		}
		sums[file.Name] = file.Sum
	}
	for _, file := range files {
		if !shared[file.Name] {
			g.add(Link{From: folder + file.Name, To: m.Permalink() + file.File, Message: m, Implied: true})
		}
	}
}
