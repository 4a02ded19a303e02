package message

import (
	"mime"
	"path"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/rtf"
)

// refusesWithin reports whether unpack would find something in file that must go,
// and that editing the file's own text would leave.
func (w *rewriter) refusesWithin(file Attachment) bool {
	if rtf.Is(file.Data) || strings.HasPrefix(file.Text, "BEGIN:VCALENDAR") {
		file.Text = w.Text(file.Text, false)
		file.Data = []byte(file.Text)
	}
	text, files := Within(file, w.fallback)
	refused := text != "" && w.Refuses([]byte(text))
	for _, a := range files {
		refused = w.refusesFound(a) || refused
	}
	return refused
}

// refusesFound reports whether a file that is no MIME part cannot stay as it is.
func (w *rewriter) refusesFound(a Attachment) bool {
	return w.Drops(a) || w.Refuses(a.Data) || w.Refuses([]byte(a.Name+"\n"+a.Text))
}

// rescue keeps what a reader was shown of a file that cannot stay.
func (w *rewriter) rescue(file Attachment) {
	text, files := Within(file, w.fallback)
	w.rescuedText += text
	for i, a := range files {
		// A patch is found again in its compressed file, or rescued from that.
		if i == 0 || files[i-1].Name == a.Name || strings.TrimSuffix(files[i-1].Name, path.Ext(files[i-1].Name)) != a.Name {
			w.rescued = append(w.rescued, a)
		}
	}
}

// withoutUuencoded returns a plain text less its uuencoded files, if any of them must
// change. All are then rescued, so that they keep their order.
func (w *rewriter) withoutUuencoded(text string) string {
	var files []Attachment
	refused := false
	cut := w.cutUuencoded(cleanLines(text), func(a Attachment) bool {
		files, refused = append(files, a), w.refusesFound(a) || w.refusesWithin(a) || refused
		return true
	})
	if !refused {
		return text
	}
	w.rescued = append(w.rescued, files...)
	return cut
}

// withRescued adds to the body of the whole message what was rescued, as MIME parts
// that are edited like any other. The files come last, as found files do.
func (w *rewriter) withRescued(r rewritten, c *content) rewritten {
	if w.rescuedText == "" && len(w.rescued) == 0 {
		return r
	}
	at, parts := position{depth: 1, parent: "multipart/mixed"}, [][]byte{r.bytes()}
	if own := w.joinText(c.textParts); w.rescuedText != "" && strings.TrimSpace(own[:Footer(own)]) == "" {
		parts = slices.Insert(parts, 0, w.entity([]byte("Content-Type: text/plain; charset=utf-8\n\n"+w.rescuedText), c, at, ""))
	}
	for i := 0; i < min(len(w.rescued), maxParts); i++ { // one of these can lead to more
		a := w.rescued[i]
		fields := appendFolded(nil, "Content-Type", a.MediaType)
		fields = appendFolded(fields, "Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": a.Name}))
		fields = appendFolded(fields, "Content-Transfer-Encoding", "base64")
		parts = append(parts, w.entity(rewritten{fields: fields, body: encodeBase64(a.Data)}.bytes(), c, at, ""))
	}
	return joinParts("multipart/mixed", parts, "")
}
