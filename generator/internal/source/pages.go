package source

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/threadpress/threadpress/generator/internal/pipermail"
)

// A Website is what the pages of a source's Pipermail archive tell, beside its mail.
type Website struct {
	Address string    // the list's; "" if no page gives it
	Since   time.Time // the start of the volume that gave Address
	// Unpaged are the messages in the text whose pages are gone.
	Unpaged []Entry
}

// Website returns what the last scan of path found in Pipermail's pages.
func (s *Store) Website(path string) Website {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.websites[path]
}

// A pagedVolume is a folder of pages, and the mail in the text of the same name.
// A folder's name sorts before its text's, so the scan has met it by then.
type pagedVolume struct {
	volume
	start time.Time
	pages listing
	text  []textMail
}

// A textMail is a message in the text of a volume.
type textMail struct {
	Entry
	stored Locator // before its attachments were put back
}

func (s *scan) addVolume(v volume) {
	start, _ := pipermail.VolumeStart(v.name)
	pages := slices.DeleteFunc(slices.Clone(v.files), func(n *node) bool { return !pipermail.IsPage(n.name) || !n.mode.IsRegular() })
	s.volumes = append(s.volumes, &pagedVolume{volume: v, start: start, pages: pages})
}

func (s *scan) addText(volume string, m textMail) {
	for _, v := range slices.Backward(s.volumes) {
		if v.name == volume {
			v.text = append(v.text, m)
			return
		}
	}
}

// finishVolumes deals with the volumes from first on, once all their text has been read.
func (s *scan) finishVolumes(first int, attachments *node) error {
	volumes := slices.Clone(s.volumes[first:])
	s.volumes = s.volumes[:first]
	slices.SortStableFunc(volumes, func(a, b *pagedVolume) int { return a.start.Compare(b.start) })
	for i, v := range volumes {
		var err error
		if len(v.text) == 0 {
			err = s.readPages(v, attachments)
		} else if len(v.pages) != len(v.text) {
			err = s.findUnpaged(v, i == len(volumes)-1)
		}
		if err != nil {
			return err
		}
	}
	return s.findAddress(volumes)
}

// eachPage calls use with each page that is not too large.
func (s *scan) eachPage(pages listing, use func(n *node, html []byte) error) error {
	for _, n := range pages {
		html, whole, err := n.readAll(s.limits.message)
		if err = cmp.Or(s.ctx.Err(), err); err == nil && whole {
			err = use(n, html)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// notePage reads a page, and keeps the result if old links will need it.
func (s *scan) notePage(n *node, html []byte) pipermail.Page {
	page := pipermail.ReadPage(html)
	if s.old != nil {
		s.old.pages[n] = page
	}
	return page
}

// index returns one of a volume's indexes, or nil.
func (s *scan) index(v *pagedVolume, name string) ([]byte, error) {
	n := v.files.find(name)
	if n == nil || !n.mode.IsRegular() {
		return nil, nil
	}
	html, _, err := n.readAll(s.limits.message)
	return html, err
}

// readPages yields the mail of a volume that has no text.
func (s *scan) readPages(v *pagedVolume, attachments *node) error {
	threads, err := s.index(v, "thread.html")
	if err != nil {
		return err
	}
	mail := pipermail.NewVolume(v.name, threads)
	var articles listing
	err = s.eachPage(v.pages, func(n *node, html []byte) error {
		if mail.Add(n.name, html) {
			articles = append(articles, n)
		}
		return nil
	})
	if err != nil || articles == nil { // numbered pages of some other kind
		return err
	}
	for _, n := range v.pages {
		if articles.find(n.name) == nil {
			s.warn(Warning{notRead, n.path, "this page is too large, or has no <!--beginarticle--> before its message"})
		}
	}
	return s.eachPage(articles, func(n *node, html []byte) error {
		msg := mail.Mail(n.name, html)
		e, err := s.spool.add(bytes.NewReader(msg))
		entry := locate(e, s.register(origin{name: n.path}, false), 0, 1, escaped, msg)
		if err == nil && attachments != nil && isScrubbed(msg) {
			entry, err = s.reattach(entry, msg, attachments)
		}
		if err != nil {
			return err
		}
		if s.old != nil {
			s.old.index.AddPage(v.name, entry.Key, s.notePage(n, html), msg)
			s.old.files.addMail(v.name, entry.Key, msg)
		}
		return s.emit(entry)
	})
}

// fewestNewer is how many messages at the end of the text must lack pages, where there is
// no index to tell, for the pages to be taken for an older copy than the text.
const fewestNewer = 4

// findUnpaged notes the messages in a volume's text that none of its pages shows,
// and warns if the text is an older copy than the pages.
func (s *scan) findUnpaged(v *pagedVolume, isNewest bool) error {
	var index pipermail.Index
	ids := make([]string, len(v.text))
	for i, m := range v.text {
		stored, err := s.stored(m.stored, nil)
		if err != nil {
			return readError(s.Where(m.stored), err)
		}
		index.Add(v.name, m.Key, stored, m.Arrival)
		ids[i] = cmp.Or(pipermail.MessageID(stored), string(m.Key[:]))
	}
	shown, unmatched := map[[16]byte]bool{}, 0
	var later listing // the pages after the last that is in the text
	err := s.eachPage(v.pages, func(n *node, html []byte) error {
		page := s.notePage(n, html)
		if key, _, ok := index.Match(v.name, page); ok {
			shown[key], later = true, nil
		} else if page.IsArticle {
			unmatched, later = unmatched+1, append(later, n)
		}
		return nil
	})
	if err != nil || len(shown) == 0 {
		return err
	}
	// A message that was archived twice needs only one page.
	settled, end := map[string]bool{}, 0
	for i, m := range v.text {
		if shown[m.Key] && !settled[ids[i]] {
			settled[ids[i]], end = true, i+1
		}
	}
	dates, err := s.index(v, "date.html")
	isOlder := len(v.text)-end >= fewestNewer
	if dates != nil {
		isOlder = !slices.ContainsFunc(pipermail.PagesIn(dates), func(name string) bool { return v.pages.find(name) == nil })
	}
	if !isNewest || !isOlder {
		end = len(v.text)
	}
	var unpaged []Entry
	for i, m := range v.text[:end] {
		if !settled[ids[i]] {
			settled[ids[i]], unpaged = true, append(unpaged, m.Entry)
		}
	}
	// One such page may be the notice of a takedown. Old links have their own warning.
	if len(later) > len(unpaged)+1 && s.old == nil {
		s.warn(Warning{"Pipermail's text ends before its pages", later[0].path, fmt.Sprintf(
			"the mail of this page and %d more is left out; copy %s.txt again, or move it and its .gz away to have the pages read", len(later)-1, v.name)})
	}
	// Otherwise they may be the messages of the pages that were not matched.
	if len(unpaged) > unmatched {
		s.website.Unpaged = append(s.website.Unpaged, unpaged...)
	}
	return err
}

// findAddress looks in the last page of the newest few volumes, since a list can move.
func (s *scan) findAddress(volumes []*pagedVolume) error {
	const tries = 3
	for _, v := range volumes[max(0, len(volumes)-tries):] {
		err := s.eachPage(v.pages[max(0, len(v.pages)-1):], func(n *node, html []byte) error {
			list := filepath.Base(filepath.Dir(filepath.Dir(n.path)))
			if address := pipermail.ListAddress(html, list); address != "" && !v.start.Before(s.website.Since) {
				s.website.Address, s.website.Since = address, v.start
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
