package budget

import (
	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/pack"
	"github.com/threadpress/threadpress/generator/internal/series"
)

// sums are the quantities of one thread that its files grow with. The second
// group counts things, and the rest are bytes.
type sums struct {
	text, attachedText, recipients, ids, subjects   float64
	zippedOwn, zippedQuoted                         float64 // the text, compressed message by message
	zippedAttachedText, zippedIndexed, zippedPacked float64 // attachments: text that pages show; that search reads; what packs hold
	download, zippedRest                            float64 // the mail; and that compressed, less its text
	overview, overviews                             float64 // the thread's rows once, and on every message's page
	panels                                          float64 // the rows of series, on every patch's page
	zippedSeries, zippedHeads                       float64 // the mail in series.mbox.gz, and in the heads' t.mbox.gz
	compared                                        float64 // the versions that have one before them
	attached, smallAttached, largeAttached          float64 // all attachments, and those for side packs and for files of their own

	messages, copies, rows, pages, absentTops       float64
	forB4, zippedForB4                              float64 // the series.mbox.gz that every layout has, and their mail
	patches, series, comparisons                    float64
	writers                                         float64 // addresses
	guessed                                         float64 // parents
	heads                                           float64 // series that do not start the thread
	attachments, smallAttachments, largeAttachments float64
}

// About the most that pages show of these.
const (
	overviewRows = 100
	nearRows     = 35
	panelRows    = 40
	indexedText  = 2 << 20 // and that search reads
)

// sumsOf leaves out the attachments that are larger than largestFile, unless that is 0.
func sumsOf(t *archive.Thread, set *series.Set, largestFile int64) sums {
	s := sums{messages: float64(t.Count), rows: float64(len(t.Rows)), pages: float64(t.Pages)}
	if !t.Top().Published() {
		s.absentTops = 1
	}
	writers := map[uint64]bool{}
	for i, m := range t.Rows {
		s.ids += idBytes(m)
		s.overview += 70 + idBytes(m)
		for _, c := range m.Copies {
			s.addText(c)
			s.addAttachments(c, largestFile)
		}
		if !m.Published() {
			continue
		}
		if m.ParentGuessed {
			s.guessed++
		}
		first := m.Copies[0]
		writers[first.Author] = true
		s.overview += float64(len(first.From.Name))
		if i == 0 || !t.Rows[i-1].Published() || t.Rows[i-1].Copies[0].Topic != first.Topic {
			s.overview += float64(min(len(first.Subject), 200))
		}
		if p := set.Of(m); p != nil {
			s.addPatch(p, set)
		}
	}
	s.writers = float64(len(writers))
	if s.overviews = s.messages * s.overview; s.rows > overviewRows {
		s.overviews *= nearRows / s.rows
	}
	return s
}

func idBytes(m *archive.Message) float64 {
	if m.Hashed {
		return 32
	}
	return float64(len(m.ID))
}

func (s *sums) addText(c *archive.Copy) {
	z := c.Sizes
	s.copies++
	s.text += float64(z.Text)
	if attached := float64(c.Size - int(z.Text)); attached > 0 {
		s.attachedText += float64(z.ShownAttachments)
		s.zippedAttachedText += float64(z.ZippedAttachedText) * float64(z.ShownAttachments) / attached
		s.zippedIndexed += float64(z.ZippedAttachedText) * min(indexedText/attached, 1)
	}
	quoted := float64(z.ZippedText) * float64(z.Quoted) / float64(max(z.Text, 1))
	s.zippedOwn, s.zippedQuoted = s.zippedOwn+float64(z.ZippedText)-quoted, s.zippedQuoted+quoted
	s.download += float64(z.Download)
	s.zippedRest += float64(max(z.ZippedDownload-z.ZippedText, 0))
	s.recipients += float64(z.Recipients)
	s.subjects += float64(min(len(c.Subject), 1000))
}

func (s *sums) addAttachments(c *archive.Copy, largestFile int64) {
	var all float64
	for _, size := range c.Attachments {
		all += float64(size)
	}
	for _, size := range c.Attachments {
		zipped := float64(c.Sizes.ZippedAttachments) * float64(size) / max(all, 1)
		switch {
		case largestFile > 0 && int64(size) > largestFile:
			continue
		case size > pack.SmallAttachment:
			s.largeAttachments, s.largeAttached, zipped = s.largeAttachments+1, s.largeAttached+float64(size), 0
		case size > pack.InlineAttachment:
			s.smallAttachments, s.smallAttached = s.smallAttachments+1, s.smallAttached+float64(size)
		}
		s.attachments, s.attached, s.zippedPacked = s.attachments+1, s.attached+float64(size), s.zippedPacked+zipped
	}
}

func (s *sums) addPatch(p *series.Patch, set *series.Set) {
	v := p.Series
	s.patches++
	s.panels += float64(min(len(v.Patches), panelRows)) * (150 + idBytes(p.Message))
	if p.Message != v.Head {
		return
	}
	s.series++
	if set.MisleadsB4(v) {
		s.forB4++
		for _, member := range v.Patches {
			s.zippedForB4 += float64(member.Message.Copies[0].Sizes.ZippedDownload)
		}
	}
	for _, member := range v.Patches {
		z := member.Message.Copies[0].Sizes
		if s.zippedSeries += float64(z.ZippedDownload); v.Previous != nil {
			s.compared += float64(z.Text)
		}
	}
	if v.Previous != nil {
		s.comparisons++
	}
	if v.Head != v.Head.Thread.Top() {
		s.heads++
		for _, m := range set.WithReplies(v) {
			s.zippedHeads += float64(m.Copies[0].Sizes.ZippedDownload)
		}
	}
}
