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
	cut := w.cutUuencoded(cleanLines(text), func(a Attachment) {
		files, refused = append(files, a), w.refusesFound(a) || w.refusesWithin(a) || refused
	})
	if !refused {
		return text
	}
	w.rescued = append(w.rescued, files...)
	return cut
}

// withoutQuotedUuencoded cuts the encoded lines of each block that is quoted or cut
// short, and so is no file, if what they hold must go.
func (w *rewriter) withoutQuotedUuencoded(text string) string {
	if !strings.Contains(text, "begin ") {
		return text
	}
	var kept strings.Builder
	lines := slices.Collect(strings.Lines(text))
	for i := 0; i < len(lines); i++ {
		kept.WriteString(lines[i])
		block := strings.TrimLeft(lines[i], "> ")
		name, _, ok := readBegin(strings.TrimRight(block, "\r\n"))
		if !ok {
			continue
		}
		marks, data, end := lines[i][:len(lines[i])-len(block)], []byte(block), i+1
		for ; end < len(lines); end++ {
			line, isQuoted := strings.CutPrefix(strings.TrimRight(lines[end], "\r\n"), marks)
			if !isQuoted || line == "" || !isUULine(line) {
				break
			}
			data = append(data, line+"\n"...)
		}
		if w.refusesFound(w.namedFile(name, "", decodeUU(data))) {
			i = end - 1
		}
	}
	return kept.String()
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
	for i := 0; i < len(w.rescued) && i < maxParts; i++ { // one of these can lead to more
		a := w.rescued[i]
		fields := appendFolded(nil, "Content-Type", a.MediaType)
		fields = appendFolded(fields, "Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": a.Name}))
		fields = appendFolded(fields, "Content-Transfer-Encoding", "base64")
		parts = append(parts, w.entity(rewritten{fields: fields, body: encodeBase64(a.Data)}.bytes(), c, at, ""))
	}
	return joinParts("multipart/mixed", parts, "")
}
