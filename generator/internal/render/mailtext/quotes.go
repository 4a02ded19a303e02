package mailtext

import "github.com/threadpress/threadpress/generator/internal/body"

// fold writes lines that are folded whole.
func (w *writer) fold(f fold, lines []body.Line) {
	if f.isFooter {
		w.raw("<details class=list-footer>")
		w.summary(w.words.T("Footer"))
		w.lines(lines, false)
		w.raw("</details>")
		return
	}
	// Whatever leaves quotes out, as a search result's excerpt does, leaves this out too.
	w.raw("<blockquote class=history><details>")
	w.summary(w.words.T("Earlier mail"))
	w.lines(lines, false)
	w.raw("</details></blockquote>")
}

// summary writes a fold's label. It is an attribute so that it is neither copied nor searched.
func (w *writer) summary(label string) {
	w.raw(`<summary aria-label="`)
	w.out = appendAttribute(w.out, label)
	w.raw(`"></summary>`)
}

// lines writes quotes and the lines between them. With mayFold, long quotes are folded.
func (w *writer) lines(lines []body.Line, mayFold bool) {
	for block := range body.Blocks(lines, body.SameQuoting) {
		if block[0].Depth == 0 {
			w.blocks(block)
			continue
		}
		w.raw("<blockquote>")
		// What has marks and yet is new, such as a forward, stays in view.
		for run := range body.Blocks(block, body.SameVoice) {
			if mayFold && run[0].Origin != body.Own && height(w.text, run...) > w.limits.folded {
				w.foldStart(run)
			} else {
				w.blocks(run)
			}
		}
		w.raw("</blockquote>")
	}
}

// foldStart writes a quote that is folded but for its last lines.
func (w *writer) foldStart(lines []body.Line) {
	cut, room := len(lines), w.limits.shown
	for ; cut > 0 && height(w.text, lines[cut-1]) <= room && room > 0; cut-- {
		room -= height(w.text, lines[cut-1])
	}
	// A paragraph on one long line is not split, or a copy would gain a line end.
	// The style sheet shows only its end until the fold is opened.
	clipped := room > w.limits.shown/2 && lines[cut-1].Kind == body.Prose
	hidden := height(w.text, lines[:cut]...)
	if clipped {
		cut, hidden = cut-1, hidden-room
	}
	w.raw("<details>")
	w.summary(w.words.N("{1} quoted line", "{1} quoted lines", hidden))
	w.blocks(lines[:cut])
	w.raw("</details>")
	if clipped {
		w.raw("<div class=clipped>")
		defer w.raw("</div>")
	}
	w.blocks(lines[cut:])
}
