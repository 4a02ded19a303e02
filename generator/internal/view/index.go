package view

// A ThreadIndex is a page that lists threads.
type ThreadIndex interface {
	Page
	// ThreadRows returns the rows that show their threads' first words.
	ThreadRows() []*ThreadRow
}

func (p *ListPage) ThreadRows() []*ThreadRow  { return appendRows(nil, p.Threads) }
func (p *MonthPage) ThreadRows() []*ThreadRow { return appendRows(nil, p.Threads) }

func (p *ListsPage) ThreadRows() (all []*ThreadRow) {
	for _, card := range p.Cards {
		all = appendRows(all, card.Newest)
	}
	return all
}

func appendRows(all []*ThreadRow, rows []ThreadRow) []*ThreadRow {
	for i := range rows {
		all = append(all, &rows[i])
	}
	return all
}
