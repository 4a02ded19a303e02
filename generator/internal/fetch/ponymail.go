package fetch

import (
	"context"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

type ponyMailState struct {
	webState
	// Months has the server's count of messages for each month that was fetched, as
	// "2024-01". It is 0 where the month must be fetched again, and -1 where the
	// server gives no count and the month is over.
	Months map[string]int `json:"months,omitempty"`
}

// A list's page is list.html?dev@example.org, list?dev@example.org:2024-1 or list/dev@example.org.
var ponyMailListPage = regexp.MustCompile(`^(.*/)list(?:\.html)?[?/]([\w.+-]+@[\w.-]+)`)

func ponyMailAddress(u *url.URL) string {
	_, address := ponyMailList(u)
	return address
}

// ponyMailList returns the server's root, and the address of the list that u is the page of.
func ponyMailList(u *url.URL) (root *url.URL, address string) {
	m := ponyMailListPage.FindStringSubmatch(u.Path + "?" + strings.ReplaceAll(u.RawQuery, "%40", "@"))
	if m == nil {
		return folderOf(u), ""
	}
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: m[1]}, m[2]
}

// ponyMail takes each month whose count of messages has changed. The first Pony
// Mail gives no counts, and there the last two months are taken.
func (w web) ponyMail(ctx context.Context) error {
	state := ponyMailState{webState: w.head, Months: map[string]int{}}
	if err := w.resume(&state); err != nil {
		return err
	}
	root, address := ponyMailList(w.archive)
	list, domain, _ := strings.Cut(address, "@")
	var stats struct {
		FirstYear, FirstMonth, LastYear, LastMonth int
		Months                                     map[string]int `json:"active_months"`
	}
	u := under(root, "api/stats.lua", url.Values{"list": {list}, "domain": {domain}, "quick": {"true"}})
	if _, err := w.client.json(ctx, u, &stats); err != nil {
		return err
	} else if stats.LastYear == 0 && stats.Months == nil {
		return w.client.failure(u, notAsked("the list's months"))
	}
	if stats.Months == nil {
		stats.Months = map[string]int{}
		last := time.Date(min(stats.LastYear, time.Now().Year()+1), time.Month(stats.LastMonth), 1, 0, 0, 0, 0, time.UTC)
		for month := time.Date(max(stats.FirstYear, 1970), time.Month(max(stats.FirstMonth%13, 1)), 1, 0, 0, 0, 0, time.UTC); !month.After(last); month = month.AddDate(0, 1, 0) {
			if later := month.AddDate(0, 2, 0); later.After(last) || later.After(time.Now()) {
				stats.Months[month.Format(monthLayout)] = 0
			} else {
				stats.Months[month.Format(monthLayout)] = -1
			}
		}
	}
	months := slices.Sorted(maps.Keys(stats.Months))
	var failed setbacks
	for i, month := range months {
		count := stats.Months[month]
		if _, err := time.Parse(monthLayout, month); err != nil || count != 0 && count == state.Months[month] {
			failed.skip()
			continue
		}
		w.progressOf("months", i, len(months))
		u := under(root, "api/mbox.lua", url.Values{"list": {list}, "domain": {domain}, "date": {month}})
		before := w.added
		got, err := w.addExport(ctx, u, count <= 0)
		if stop := failed.note(err); stop != nil {
			return stop
		} else if err != nil {
			continue
		}
		// The server ends an export early, and without a sign, if it is read slowly.
		if got < count && w.added > before {
			count = 0
		}
		state.Months[month] = count
		if err := w.commit(state); err != nil {
			return err
		}
	}
	if err := failed.err(); err != nil {
		return err
	}
	return w.commit(state)
}

// ponyMailLists returns the lists that the server shows to anyone.
func (c *client) ponyMailLists(ctx context.Context, front *url.URL) (found []Found, err error) {
	var preferences struct{ Lists map[string]map[string]any }
	root := folderOf(front)
	if _, err := c.json(ctx, under(root, "api/preferences.lua", nil), &preferences); err != nil {
		return nil, err
	}
	for domain, lists := range preferences.Lists {
		for list := range lists {
			u := under(root, "list.html", nil)
			if u.RawQuery = list + "@" + domain; ponyMailAddress(u) == u.RawQuery {
				found = append(found, Found{Name: list, URL: u.String(), Address: u.RawQuery})
			}
		}
	}
	return found, nil
}
