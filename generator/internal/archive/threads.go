package archive

import (
	"cmp"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/route"
)

// A thread's page ends at PageMessages messages, or once it has pageBytes of text.
const (
	PageMessages = 200
	pageBytes    = 2 << 20
)

func (a *Archive) gatherThreads(held []holding, absent []*Message) {
	gather := func(m *Message) {
		if m.Parent == nil {
			if t := newThread(m); t != nil {
				a.Threads = append(a.Threads, t)
			}
		}
	}
	for _, h := range held {
		gather(h.Message)
	}
	for _, m := range absent {
		gather(m)
	}
	slices.SortFunc(a.Threads, func(x, y *Thread) int {
		if x.Latest != y.Latest {
			return cmp.Compare(y.Latest, x.Latest)
		}
		return ByDate(y.Top(), x.Top())
	})
}

// newThread orders the tree under top. It returns nil if nothing in it is published.
func newThread(top *Message) *Thread {
	t := &Thread{Rows: walk(nil, top)}
	for _, m := range slices.Backward(t.Rows) {
		slices.SortFunc(m.Children, ByDate)
		if !m.held() && len(m.Children) > 0 {
			m.Date = m.Children[0].Date
		}
		orderPatches(m.Children)
	}
	t.Rows = walk(t.Rows[:0], top)
	for _, m := range t.Rows {
		if !m.Published() {
			continue
		}
		if t.First == nil {
			t.First = m
		}
		t.Count++
		t.Latest = max(t.Latest, m.Date)
	}
	if t.First == nil {
		return nil
	}
	t.URL = route.Thread(top.Permalink(), 1)
	for i, m := range t.Rows {
		m.Thread, m.Row, m.group = t, int32(i), nil
		if m.Parent != nil {
			m.Depth = m.Parent.Depth + 1
		}
	}
	for i, page := range Paginate(t.Rows) {
		t.Pages = int32(i + 1)
		for _, m := range page {
			m.Page = t.Pages
		}
	}
	return t
}

// walk appends the tree under top, depth first. It does not recurse: a chain
// of replies can be tens of thousands deep.
func walk(rows []*Message, top *Message) []*Message {
	stack := []*Message{top}
	for len(stack) > 0 {
		m := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		rows = append(rows, m)
		for _, child := range slices.Backward(m.Children) {
			stack = append(stack, child)
		}
	}
	return rows
}

// Paginate cuts a thread's messages, in any order, into pages.
func Paginate(rows []*Message) (pages [][]*Message) {
	start, size := 0, 0
	for i, m := range rows {
		if i-start == PageMessages || size >= pageBytes {
			pages = append(pages, rows[start:i])
			start, size = i, 0
		}
		for _, c := range m.Copies {
			size += c.Size
		}
	}
	return append(pages, rows[start:])
}

// orderPatches puts the siblings that make one series in number order, in the
// places that they hold by date. Patches sent in one second arrive in any order.
func orderPatches(siblings []*Message) {
	if len(siblings) < 2 {
		return
	}
	type posting struct {
		author         uint64
		version, total int
		resend         int // how often this number came before
	}
	type number struct {
		posting
		index int
	}
	seen := map[number]int{}
	places := map[posting][]int{}
	for i, m := range siblings {
		if !m.Published() {
			continue
		}
		if c := m.Copies[0]; c.Patch != nil && c.Patch.Tag.IsPatch && c.Patch.Tag.Total > 1 {
			n := number{posting{c.Author, c.Patch.Tag.Version, c.Patch.Tag.Total, 0}, c.Patch.Tag.Index}
			p := n.posting
			p.resend = seen[n]
			seen[n]++
			places[p] = append(places[p], i)
		}
	}
	for _, at := range places {
		patches := make([]*Message, len(at))
		for i, place := range at {
			patches[i] = siblings[place]
		}
		slices.SortFunc(patches, func(a, b *Message) int {
			return cmp.Compare(a.Copies[0].Patch.Tag.Index, b.Copies[0].Patch.Tag.Index)
		})
		for i, place := range at {
			siblings[place] = patches[i]
		}
	}
}
