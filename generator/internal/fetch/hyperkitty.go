package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/threadpress/threadpress/generator/internal/message"
)

type hyperKittyState struct {
	webState
	// Month is the last month that was exported in full, or the newest with mail, as "2024-01".
	Month string `json:"month,omitempty"`
	// Whole says that every month has been exported once.
	Whole bool `json:"whole,omitempty"`
	// Paged says that the API pages its replies. One that does not, as in Debian,
	// would send every message in place of a count, so it is never asked for one.
	Paged bool `json:"paged,omitempty"`
	// Count is how many messages the server last said that it had, and Gap how
	// many more that was than were held when every month had been exported.
	Count int `json:"count,omitempty"`
	Gap   int `json:"gap,omitempty"`
	// Failed has the exports that were passed over, and are asked for again in each run.
	Failed []period `json:"failed,omitempty"`
}

// A period is the time from Start up to End. Either may be zero, for no bound.
type period struct {
	Start time.Time `json:"start,omitzero"`
	End   time.Time `json:"end,omitzero"`
}

const monthLayout = "2006-01"

var (
	hyperKittyListPath  = regexp.MustCompile(`^(.*?/list/([^/@]+@[^/@]+))(/|$)`)
	hyperKittyMonthPath = regexp.MustCompile(`/list/[^/]+/(\d{4}/\d\d?)/$`)
)

// hyperKittyList returns the overview and the address of the list that u is a page of.
func hyperKittyList(u *url.URL) (list *url.URL, address string) {
	m := hyperKittyListPath.FindStringSubmatch(u.Path)
	if m == nil {
		return nil, ""
	}
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: m[1] + "/"}, m[2]
}

// hyperKitty takes a list's exports. They go by the Date field, so an update
// asks for the last two months, and for all of them if the server's count shows
// that mail with an older date has come.
func (w web) hyperKitty(ctx context.Context) error {
	state := hyperKittyState{webState: w.head}
	if err := w.resume(&state); err != nil {
		return err
	}
	// Each export gives a message new MIME boundaries. A list has each ID only once.
	newest := time.Time{}
	w.mail.identify = func(raw []byte) digest {
		m := message.Parse(raw, message.Options{})
		if m.Date.After(newest) && m.Date.Before(time.Now()) {
			newest = m.Date.UTC()
		}
		return digestOf([]byte(m.ID))
	}
	if w.origin.State == nil {
		lists, err := w.hyperKittyCount(ctx, "api/lists/")
		if state.Paged = lists > 0; err != nil {
			return err
		}
	}
	count := 0
	if _, address := hyperKittyList(w.archive); state.Paged {
		var err error
		if count, err = w.hyperKittyCount(ctx, "api/list/"+address+"/emails/"); err != nil {
			return err
		}
	}
	var failed setbacks
	earlier := slices.Clone(state.Failed)
	if !state.Whole || count == 0 || count != state.Count {
		if err := w.exportNew(ctx, &state, count, &failed); err != nil {
			return err
		}
		if state.Count, state.Month = cmp.Or(count, state.Count), ""; !newest.IsZero() {
			state.Month = newest.Format(monthLayout)
		}
	}
	if err := w.commit(state); err != nil {
		return err
	}
	for _, p := range earlier {
		before := w.added
		if _, err := w.exportOrPass(ctx, &state, p, &failed); err != nil {
			return err
		}
		if state.Paged {
			state.Gap -= w.added - before // the gap included this mail
		}
		if err := w.commit(state); err != nil {
			return err
		}
	}
	return failed.err()
}

// exportNew takes the last two months, and goes month by month where that is not enough.
func (w web) exportNew(ctx context.Context, state *hyperKittyState, count int, failed *setbacks) error {
	if err := w.mail.load(); err != nil {
		return err
	}
	if state.Whole {
		var recent period
		before := ""
		if month, err := time.Parse(monthLayout, state.Month); err == nil {
			recent.Start, before = month.AddDate(0, -1, 0), month.AddDate(0, -2, 0).Format(monthLayout)
		}
		switch err := w.export(ctx, recent); {
		case isOfOneFile(err):
			state.Whole, state.Month = false, before
		case err != nil:
			return err
		case count > 0 && count-len(w.mail.held) > state.Gap:
			state.Whole, state.Month = false, ""
		default:
			return nil
		}
	}
	if err := w.exportMonths(ctx, state, failed); err != nil {
		return err
	}
	if state.Whole = true; count > 0 {
		state.Gap = count - len(w.mail.held)
	}
	return nil
}

// hyperKittyCount returns the size of one of the API's collections, or 0 if it does not tell.
func (w web) hyperKittyCount(ctx context.Context, collection string) (int, error) {
	var reply struct{ Count int }
	root := w.archive.JoinPath("../../")
	_, err := w.client.json(ctx, under(root, collection, url.Values{"format": {"json"}, "limit": {"1"}}), &reply)
	if isAbsent(err) || errors.Is(err, errNotAsked) || errors.Is(err, errTooLarge) {
		return 0, nil
	}
	return reply.Count, err
}

// exportMonths takes each month after state.Month, since a server gives up on a
// large export. The first range has no start and the last no end.
func (w web) exportMonths(ctx context.Context, state *hyperKittyState, failed *setbacks) error {
	overview, err := w.client.page(ctx, w.archive)
	if err != nil {
		return err
	}
	var start time.Time
	if month, err := time.Parse(monthLayout, state.Month); err == nil {
		start = month.AddDate(0, 1, 0)
	}
	var ends []time.Time
	_, links := overview.parse()
	for _, l := range links {
		if m := hyperKittyMonthPath.FindStringSubmatch(l.url.Path); m != nil {
			// The menu starts at the oldest Date, and a wrong clock can put that in 1970.
			if month, err := time.Parse("2006/1", m[1]); err == nil && !month.Before(start) && month.Year() >= 1995 && month.Before(time.Now()) {
				ends = append(ends, month.AddDate(0, 1, 0))
			}
		}
	}
	slices.SortFunc(ends, time.Time.Compare)
	ends = slices.Compact(ends)
	for i, end := range ends {
		w.progressOf("months", i, len(ends))
		exported, err := w.exportOrPass(ctx, state, period{start, end}, failed)
		if err != nil {
			return err
		}
		if start, state.Month = end, end.AddDate(0, -1, 0).Format(monthLayout); !exported {
			continue // the record changes only once the server has sent something
		}
		if err := w.commit(state); err != nil {
			return err
		}
	}
	if err := w.export(ctx, period{Start: start}); err != nil {
		return cmp.Or(failed.note(err), failed.err())
	}
	return nil
}

// exportOrPass is export, but keeps a period in state.Failed for as long as it fails.
func (w web) exportOrPass(ctx context.Context, state *hyperKittyState, p period, failed *setbacks) (exported bool, stop error) {
	err := w.export(ctx, p)
	at := slices.IndexFunc(state.Failed, func(known period) bool { return known.Start.Equal(p.Start) && known.End.Equal(p.End) })
	if err != nil && at < 0 {
		state.Failed = append(state.Failed, p)
	} else if err == nil && at >= 0 {
		state.Failed = slices.Delete(state.Failed, at, at+1)
	}
	return err == nil, failed.note(err)
}

// export stages the mail of a period.
func (w web) export(ctx context.Context, p period) error {
	query := url.Values{}
	for key, day := range map[string]time.Time{"start": p.Start, "end": p.End} {
		if !day.IsZero() {
			query.Set(key, day.Format(time.DateOnly))
		}
	}
	_, address := hyperKittyList(w.archive)
	u := under(w.archive, "export/"+address+".mbox.gz", query)
	_, err := w.addExport(ctx, u, false) // a quiet month is still a gzip file
	if statusOf(err) == http.StatusBadRequest {
		return w.client.failure(u, errors.New("this HyperKitty has its export turned off; ask its owner for an mbox, or subscribe a mailbox and fetch that over IMAP"))
	}
	return err
}

// hyperKittyLists returns the public lists of the HyperKitty that front is a page of.
func (c *client) hyperKittyLists(ctx context.Context, front *url.URL) (found []Found, err error) {
	type list struct {
		Name, Description string
		Title             string `json:"display_name"`
		Policy            string `json:"archive_policy"`
	}
	root, seen := folderOf(front), map[string]bool{}
	for {
		u := under(root, "api/lists/", url.Values{"format": {"json"}, "limit": {"500"}, "offset": {strconv.Itoa(len(seen))}})
		var reply struct {
			Next    string
			Results []list
		}
		// A server that does not page its replies sends only the array.
		if _, err = c.json(ctx, u, &reply); errors.Is(err, errNotAsked) {
			_, err = c.json(ctx, u, &reply.Results)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot list this HyperKitty's archives, so give the address of one: %w", err)
		}
		before := len(seen)
		for _, l := range reply.Results {
			if !seen[l.Name] && l.Policy == "public" && isAddress(l.Name) {
				f := hyperKittyFound(under(root, "list/"+l.Name+"/", nil))
				f.Title, f.Description = oneLine(l.Title), oneLine(l.Description)
				found = append(found, f)
			}
			seen[l.Name] = true
		}
		if reply.Next == "" || len(seen) == before || len(seen) > maxLists {
			return found, nil
		}
	}
}
