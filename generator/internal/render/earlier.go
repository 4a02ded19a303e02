package render

import (
	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// A threadMemory reads a whole thread's wording, once, if some message needs it.
type threadMemory struct {
	thread  *view.Thread
	mail    scan.Reader
	turns   []int // by row
	wording *body.Thread
	err     error // of reading it
}

func newThreadMemory(t *view.Thread, mail scan.Reader) *threadMemory {
	m := &threadMemory{thread: t, mail: mail, turns: make([]int, len(t.Rows))}
	for i, row := range t.Rows {
		// A reply comes after its parent, whatever their clocks said.
		if row.Published() {
			m.turns[i] = row.Rank
		}
		if row.Parent != view.None {
			m.turns[i] = max(m.turns[i], m.turns[row.Parent]+1)
		}
	}
	return m
}

// before returns the mail that a row can repeat.
func (m *threadMemory) before(row int) body.Earlier {
	if m.thread.Count < 2 {
		return body.Earlier{}
	}
	return body.Earlier{Thread: m.read, Turn: m.turns[row]}
}

func (m *threadMemory) read() *body.Thread {
	if m.wording != nil {
		return m.wording
	}
	m.wording = new(body.Thread)
	for i, row := range m.thread.Rows {
		for _, c := range row.Copies {
			decoded, err := m.mail.Message(c.Mail)
			if m.err = err; err != nil {
				return m.wording
			}
			m.wording.Add(decoded.Text, c.Author, m.turns[i])
		}
	}
	return m.wording
}
