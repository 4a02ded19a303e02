// Package listing prints an archive's messages as lines of JSON. Its keys are
// released: docs/commands.md describes them, and none is ever taken away.
package listing

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"io"
	"slices"
	"time"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/bidi"
	"github.com/threadpress/threadpress/generator/internal/commits"
	"github.com/threadpress/threadpress/generator/internal/parallel"
	"github.com/threadpress/threadpress/generator/internal/patch"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/series"
)

// messageJSON is one line.
type messageJSON struct {
	ID          string      `json:"id"`
	URL         string      `json:"url"`
	Lists       []string    `json:"lists"`
	Subject     string      `json:"subject"`
	FromName    string      `json:"from_name"`
	FromAddress string      `json:"from_address"`
	Date        string      `json:"date"`
	Parent      *string     `json:"parent"`
	Thread      string      `json:"thread"`
	Text        string      `json:"text"`
	Attachments []string    `json:"attachments"`
	PatchFiles  []string    `json:"patch_files"`
	Series      *seriesJSON `json:"series"`
}

type seriesJSON struct {
	Version  int           `json:"version"`
	Index    int           `json:"index"`
	Total    int           `json:"total"`
	Head     string        `json:"head"`
	Previous *string       `json:"previous"`
	Trailers []string      `json:"trailers"`
	State    commits.State `json:"state"`
	Commit   *string       `json:"commit"`
}

// A Listing is the mail to print.
type Listing struct {
	Archive *archive.Archive
	Series  *series.Set
	States  *commits.States
	Store   *scan.Store
	HideIDs bool
}

// Write writes each distinct message as one line, oldest first.
func (l Listing) Write(ctx context.Context, w io.Writer, workers int) error {
	var copies []*archive.Copy
	for _, m := range l.Archive.Messages {
		copies = append(copies, m.Copies...)
	}
	slices.SortStableFunc(copies, func(a, b *archive.Copy) int { return cmp.Compare(a.Time, b.Time) })
	for batch := range slices.Chunk(copies, 16*workers) {
		lines := make([]bytes.Buffer, len(batch))
		if err := parallel.Each(ctx, workers, len(batch), func(ctx context.Context, i int) error { return l.describe(ctx, &lines[i], batch[i]) }); err != nil {
			return err
		}
		for i := range lines {
			if _, err := lines[i].WriteTo(w); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l Listing) describe(ctx context.Context, w *bytes.Buffer, c *archive.Copy) error {
	decoded, err := l.Store.Reader(ctx).Message(l.Archive.Ref(c))
	if err != nil {
		return err
	}
	m := c.Message
	line := messageJSON{
		ID: *l.name(m), URL: m.Permalink(), Lists: c.Lists,
		Subject: c.Subject, FromName: c.From.Name, FromAddress: c.From.Address,
		Date:   time.Unix(c.Time, 0).UTC().Format(time.RFC3339),
		Parent: l.name(m.Parent), Thread: *l.name(m.Thread.Top()),
		Text: decoded.Text, Attachments: []string{}, PatchFiles: []string{},
	}
	files := patch.Own(decoded)
	for _, a := range decoded.Attachments {
		if !a.Dropped {
			line.Attachments = append(line.Attachments, a.Name)
		}
		files = append(files, patch.Parse(a.Text)...)
	}
	seen := map[string]bool{"": true}
	for _, f := range files {
		if path := f.Path(); !seen[path] {
			seen[path] = true
			line.PatchFiles = append(line.PatchFiles, path)
		}
	}
	if p := l.Series.Of(m); p != nil && (c == m.Copies[0] || c.Patch != nil && c.Patch.Tag.IsPatch) {
		v := p.Series
		line.Series = &seriesJSON{Version: v.Version, Index: p.Index, Total: v.Total, Head: *l.name(v.Head), Trailers: []string{}}
		if v.Previous != nil {
			line.Series.Previous = l.name(v.Previous.Head)
		}
		line.Series.State = l.States.Of(p)
		if outcome := l.States.Outcome(p); outcome != nil && outcome.Commit != nil && c == m.Copies[0] {
			line.Series.Commit = &outcome.Hash
		}
		for _, t := range p.Trailers {
			line.Series.Trailers = append(line.Series.Trailers, t.Line)
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(line); err != nil {
		return err
	}
	// As escapes, these have the same value and cannot reorder a terminal's line.
	if encoded := w.String(); bidi.Has(encoded) {
		w.Reset()
		w.WriteString(bidi.Replace(encoded, `\u%04x`))
	}
	return nil
}

// name is a message's ID or, where IDs are hidden, its hash. It is nil for no message.
func (l Listing) name(m *archive.Message) *string {
	if m == nil {
		return nil
	}
	if l.HideIDs {
		return new(hex.EncodeToString(m.Hash[:]))
	}
	return new(m.PublicID())
}
