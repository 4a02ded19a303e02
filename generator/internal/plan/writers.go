package plan

import (
	"context"

	"github.com/threadpress/threadpress/generator/internal/download"
	"github.com/threadpress/threadpress/generator/internal/feed"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/lookup"
	"github.com/threadpress/threadpress/generator/internal/pack"
	"github.com/threadpress/threadpress/generator/internal/render"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/search"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// writers do the work of each kind of job. They have no way to the archive.
type writers struct {
	pages *render.Renderer
	store *scan.Store
}

// threadFiles are all the files of one thread. They are one job so that its mail is decoded once.
type threadFiles struct {
	Pages       view.Thread
	Attachments []download.Attachments
	Mboxes      []download.Mbox
	Feeds       []feed.File
	Forwarders  []view.Forwarder
}

func (w writers) writeThread(ctx context.Context, in threadFiles, out *job.Output) error {
	return w.store.ReadKeeping(ctx, func(mail scan.Reader) error { return w.writeThreadFiles(in, mail, out) })
}

func (w writers) writeThreadFiles(in threadFiles, mail scan.Reader, out *job.Output) error {
	if err := w.pages.Thread(in.Pages, mail, out.Write); err != nil {
		return err
	}
	for _, files := range in.Attachments {
		if err := files.Write(mail, out.Write); err != nil {
			return err
		}
	}
	for _, file := range in.Mboxes {
		if err := file.Write(mail, out); err != nil {
			return err
		}
	}
	for _, file := range in.Feeds {
		if err := file.Write(mail, out.Write); err != nil {
			return err
		}
	}
	for _, page := range in.Forwarders {
		if err := w.pages.Forwarder(page, out.Write); err != nil {
			return err
		}
	}
	return nil
}

// packFiles are the threads of one pack.
type packFiles struct {
	Name    string
	Threads []packedThread
}

type packedThread struct {
	threadFiles
	Changes []view.Comparison
}

func (w writers) writePack(ctx context.Context, in packFiles, out *job.Output) error {
	packed := pack.NewWriter(in.Name, out.Write)
	for _, t := range in.Threads {
		if err := w.store.ReadKeeping(ctx, func(mail scan.Reader) error { return w.addToPack(packed, t, mail) }); err != nil {
			return err
		}
	}
	return packed.Close()
}

func (w writers) addToPack(packed *pack.Writer, t packedThread, mail scan.Reader) error {
	if err := w.pages.Thread(t.Pages, mail, packed.AddPage); err != nil {
		return err
	}
	for _, changes := range t.Changes {
		if err := w.pages.Changes(changes, mail, packed.AddPage); err != nil {
			return err
		}
	}
	for _, files := range t.Attachments {
		if err := files.Write(mail, packed.AddAttachment); err != nil {
			return err
		}
	}
	for _, file := range t.Mboxes {
		excerpts, err := file.Excerpts(mail)
		if err != nil {
			return err
		}
		packed.AddMbox(file.Path, excerpts)
	}
	return nil
}

func (w writers) writeOpener(_ context.Context, in view.Opener, out *job.Output) error {
	return w.pages.Opener(in, out.Write)
}

func (w writers) writeChanges(ctx context.Context, in view.Comparison, out *job.Output) error {
	return w.store.Read(ctx, func(mail scan.Reader) error { return w.pages.Changes(in, mail, out.Write) })
}

func (w writers) writeMbox(ctx context.Context, in download.Mbox, out *job.Output) error {
	return w.store.Read(ctx, func(mail scan.Reader) error { return in.Write(mail, out) })
}

func (w writers) writeFeed(ctx context.Context, in feed.File, out *job.Output) error {
	return w.store.Read(ctx, func(mail scan.Reader) error { return in.Write(mail, out.Write) })
}

func (w writers) writeForwarder(_ context.Context, in view.Forwarder, out *job.Output) error {
	return w.pages.Forwarder(in, out.Write)
}

func (w writers) writeNotFound(_ context.Context, in render.NotFound, out *job.Output) error {
	return w.pages.NotFound(in, out.Write)
}

// writeSegment leaves the segment's summary as its note.
func (w writers) writeSegment(ctx context.Context, in search.Input, out *job.Output) (err error) {
	// A segment takes long, and keeps nothing of a mail, so it need hold up no other job.
	out.Note, err = in.Write(ctx, w.store.Reader(ctx), out.Write)
	return err
}

// searchFiles are the search page and the manifest of the index.
type searchFiles struct {
	Meta      view.Meta
	Summaries [][]byte
}

func (w writers) writeSearchPage(_ context.Context, in searchFiles, out *job.Output) error {
	manifest, files := search.Manifest(in.Summaries)
	for path, data := range files {
		if err := out.Write(path, data); err != nil {
			return err
		}
	}
	return w.pages.Page(&view.SearchPage{Frame: view.Frame{Meta: in.Meta}, Index: manifest}, out.Write)
}

// A sitemap lists URLs that are relative to Base.
type sitemap struct {
	Path, Base string
	URLs       []string
}

func writeSitemap(_ context.Context, in sitemap, out *job.Output) error {
	return out.Write(in.Path, feed.Sitemap(in.Base, in.URLs))
}

func writeShard(_ context.Context, in lookup.Shard, out *job.Output) error {
	return in.Write(out.Write)
}

func writeOldShard(_ context.Context, in lookup.OldShard, out *job.Output) error {
	return in.Write(out.Write)
}

// pageJob is the job for a page that needs no mail.
func pageJob[Data any, Page interface {
	*Data
	view.Page
}](w writers, input func() Data) *job.Job {
	return job.New(0, input, func(_ context.Context, data Data, out *job.Output) error { return w.pages.Page(Page(&data), out.Write) })
}

// peopleFiles are a list's pages of people and statistics, and those tables as
// files. They are one job so that its mail is counted once.
type peopleFiles struct {
	People []view.PeoplePage
	Stats  view.StatsPage
	Tables []job.File
}

func (w writers) writePeople(_ context.Context, in peopleFiles, out *job.Output) error {
	for i := range in.People {
		if err := w.pages.Page(&in.People[i], out.Write); err != nil {
			return err
		}
	}
	for _, table := range in.Tables {
		if err := out.Write(table.Path, table.Data); err != nil {
			return err
		}
	}
	return w.pages.Page(&in.Stats, out.Write)
}

// A threadIndex is a page that lists threads, and the first mail of each. Their first words
// are read when the page is written, so no record need keep them, and they pass the gate as a page's text does.
type threadIndex[Data any] struct {
	Page  Data
	Mails []scan.Ref
}

func threadIndexWriter[Data any, Page interface {
	*Data
	view.ThreadIndex
}](w writers) func(context.Context, threadIndex[Data], *job.Output) error {
	return func(ctx context.Context, in threadIndex[Data], out *job.Output) error {
		return w.pages.ThreadIndex(Page(&in.Page), in.Mails, w.store.Reader(ctx), out.Write)
	}
}
