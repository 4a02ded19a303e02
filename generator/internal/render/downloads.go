package render

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/cache"
	"github.com/threadpress/threadpress/generator/internal/download/gitam"
	"github.com/threadpress/threadpress/generator/internal/mbox"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/series"
)

// A packer makes gzipped mboxes.
type packer struct {
	gzip   *gzip.Writer
	packed bytes.Buffer
	entry  []byte
}

// packer returns an empty packer, to be put back in s.packers. Packing is the
// largest cost of a build. The smaller layouts are chosen to save bytes, so they
// spend half as much time again on it, for mail that is a twelfth smaller.
func (s *Site) packer() *packer {
	if p, ok := s.packers.Get().(*packer); ok {
		p.packed.Reset()
		return p
	}
	level := 5
	if s.Layout == route.Full {
		level = 2
	}
	writer, _ := gzip.NewWriterLevel(nil, level) // both levels are valid
	return &packer{gzip: writer}
}

// writeMbox writes a gzipped mbox of some copies, as read gives them.
func (s *Site) writeMbox(ctx context.Context, write Write, copies []*archive.Copy, read func(*archive.Copy) ([]byte, error), path string) error {
	p := s.packer()
	defer s.packers.Put(p)
	if err := p.pack(ctx, copies, read); err != nil {
		return err
	}
	return write(path, p.packed.Bytes())
}

// pack adds one gzip member to what is packed.
func (p *packer) pack(ctx context.Context, copies []*archive.Copy, read func(*archive.Copy) ([]byte, error)) error {
	p.gzip.Reset(&p.packed)
	for _, c := range copies {
		raw, err := read(c)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		p.entry = appendEntry(p.entry[:0], c, raw)
		if _, err := p.gzip.Write(p.entry); err != nil {
			return err
		}
	}
	return p.gzip.Close()
}

func appendEntry(dst []byte, c *archive.Copy, raw []byte) []byte {
	return mbox.Append(dst, raw, time.Unix(cmp.Or(c.Arrival, c.Time), 0).UTC())
}

func copiesOf(messages []*archive.Message) []*archive.Copy {
	copies := make([]*archive.Copy, 0, len(messages))
	for _, m := range messages {
		copies = append(copies, m.Copies...)
	}
	return copies
}

// writeRaw writes a message's mail: one entry, unless its copies differ.
func (j *threadJob) writeRaw(m *archive.Message, mails []mail) error {
	j.listed = j.listed[:0]
	for i := range mails {
		j.listed = appendEntry(j.listed, mails[i].copy, mails[i].download)
	}
	return j.write(m.Folder()+route.Raw, j.listed)
}

// writeDownloads writes the mail of the thread, and of each series that starts in it.
func (j *threadJob) writeDownloads() error {
	if !j.Downloads {
		return nil
	}
	t := j.thread
	for _, m := range t.Rows {
		if p := j.series.Of(m); p != nil && p.Series.Head == m && j.hasSeriesMbox(p.Series) {
			if err := j.writeSeriesMbox(p.Series); err != nil {
				return err
			}
		}
	}
	return j.writeMbox(j.ctx, j.write, copiesOf(t.Rows), func(c *archive.Copy) ([]byte, error) {
		l, err := j.load(c)
		return l.download, err
	}, t.Top().Folder()+route.ThreadMbox)
}

func (j *threadJob) writeSeriesMbox(v *series.Series) error {
	copies := make([]*archive.Copy, len(v.Patches))
	trailers := map[*archive.Copy][]string{}
	for i, p := range v.Patches {
		copies[i] = p.Message.Copies[0]
		for _, t := range p.Trailers {
			trailers[copies[i]] = append(trailers[copies[i]], t.Line)
		}
	}
	return j.writeMbox(j.ctx, j.write, copies, func(c *archive.Copy) ([]byte, error) {
		l, err := j.load(c)
		if err != nil {
			return nil, err
		}
		return gitam.Mail(l.download, l.Message, trailers[c]), nil
	}, v.Head.Folder()+route.SeriesMbox)
}

// headMboxJob writes the mail that b4 fetches for a series that does not start
// its thread: that series and its replies alone, lest b4 take another.
func (s *Site) headMboxJob(v *series.Series) Job {
	var messages []*archive.Message
	for _, p := range members(v) {
		messages = append(append(messages, p.Message), s.replies(p.Message, math.MaxInt)...)
	}
	copies, path := copiesOf(messages), v.Head.Folder()+route.ThreadMbox
	sum := new(cache.Sum).String("mbox", path)
	for _, c := range copies {
		sum.Add(c.Key).Int(c.Time)
	}
	return Job{sum.Key(), len(copies) / 4, func(ctx context.Context, write Write) error {
		return s.writeMbox(ctx, write, copies, s.reader.Download, path)
	}}
}

// MonthMailJobs returns the jobs for each month's mail. They come after
// [Site.Jobs], whose files they read: most threads lie within one month and
// list, and gzip files can be joined, so most mail need not be packed twice.
func (s *Site) MonthMailJobs(read func(path string) ([]byte, error)) (jobs []Job) {
	if !s.Downloads {
		return nil
	}
	for _, v := range s.views[1:] {
		for _, month := range v.Months {
			path, threads := route.Month(v.Name, month.Name)+route.MonthMbox, month.Threads()
			slices.Reverse(threads)
			key := s.addThreads(new(cache.Sum).String(path), v, threads).Key()
			jobs = append(jobs, Job{key, len(month.Messages) / 8, func(ctx context.Context, write Write) error {
				p := s.packer()
				defer s.packers.Put(p)
				if err := s.packMonth(ctx, p, v.Name, month, threads, read); err != nil {
					return err
				}
				return write(path, p.packed.Bytes())
			}})
		}
	}
	return jobs
}

func (s *Site) packMonth(ctx context.Context, p *packer, list string, month archive.Month, threads []*archive.Thread, read func(string) ([]byte, error)) error {
	byThread := make(map[*archive.Thread][]*archive.Copy, len(threads))
	for _, c := range copiesOf(month.Messages) {
		if t := c.Message.Thread; slices.Contains(c.Lists, list) {
			byThread[t] = append(byThread[t], c)
		}
	}
	var rest []*archive.Copy
	for _, t := range threads {
		if len(byThread[t]) < t.Count || len(byThread[t]) < len(copiesOf(t.Rows)) {
			rest = append(rest, byThread[t]...)
			continue
		}
		packed, err := read(t.Top().Folder() + route.ThreadMbox)
		if err != nil {
			return err
		}
		p.packed.Write(packed)
	}
	if len(rest) == 0 {
		return nil
	}
	return p.pack(ctx, rest, s.reader.Download)
}
