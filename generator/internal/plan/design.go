package plan

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/budget"
	"github.com/threadpress/threadpress/generator/internal/language"
	"github.com/threadpress/threadpress/generator/internal/markdown"
	"github.com/threadpress/threadpress/generator/internal/offline"
	"github.com/threadpress/threadpress/generator/internal/people"
	"github.com/threadpress/threadpress/generator/internal/redact"
	"github.com/threadpress/threadpress/generator/internal/render"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/state"
	"github.com/threadpress/threadpress/generator/internal/view"
	"github.com/threadpress/threadpress/generator/internal/warning"
)

// A Design is all that shapes a site, apart from its mail.
type Design struct {
	Settings view.Site // as pages may show them
	Theme    *render.Theme
	Words    *language.Catalogue
	Pages    []markdown.Page
	Mailmap  people.Mailmap
	privacy  redact.Policy
	siteID   string
}

// LoadDesign reads a site's templates, static files and Markdown pages.
func LoadDesign(s settings.Settings) (d Design, err error) {
	if d.Words, err = language.Load(s.Language, s.TemplatesDir); err != nil {
		return d, err
	}
	if d.Theme, err = render.LoadTheme(s.TemplatesDir, s.StaticDir, d.Words); err != nil {
		return d, err
	}
	if !s.Offline {
		delete(d.Theme.Static, offline.Script)
	} else if d.Theme.Static, err = offline.Scripts(d.Theme.Static, d.Theme.Templates); err != nil {
		return d, err
	}
	if s.Logo != "" && d.Theme.Static[s.Logo] == nil {
		return d, fmt.Errorf("the logo %s is missing; put it there, or change logo in the config", filepath.Join(cmp.Or(s.StaticDir, "static"), s.Logo))
	}
	if d.Pages, err = markdown.Load(s.ContentDir, s.ListNames()); err != nil {
		return d, err
	}
	if d.Mailmap, err = people.LoadMailmap(s.Mailmap, s.Privacy); err != nil {
		return d, err
	}
	if s.Title == settings.Untitled {
		s.Title = d.Words.T("Mailing list archives")
	}
	gate := redact.New(s.Privacy)
	d.privacy, d.siteID = s.Privacy, s.SiteID
	d.Settings = view.Site{
		Title: s.Title, Description: s.Description, BaseURL: s.BaseURL, Layout: s.Layout.Name, Host: s.Host, Search: s.Search,
		Downloads: gate.Downloads(), ThreadFeeds: s.Layout.ThreadFeed, HideIDs: s.Privacy.HidesIDs(), CustomCSS: d.Theme.HasCustomCSS(),
		Mixed: s.Layout == route.Auto, LargestFile: s.Limits.Largest,
		Language: s.Language, People: s.People, SearchQuotes: s.SearchQuotes, NoIndex: s.NoIndex, Offline: s.Offline,
	}
	if s.Logo != "" {
		d.Settings.Logo = "static/" + route.URL(s.Logo)
	}
	for _, list := range s.Lists {
		d.Settings.Lists = append(d.Settings.Lists, view.List{
			Name: list.Name, Title: list.Title, Description: list.Description, Address: gate.Text(list.Address),
			Closed: list.Closed, OldPipermail: list.OldPipermail, OldHyperKitty: list.OldHyperKitty,
			Text: list.Text, Prose: list.Text == "prose",
		})
	}
	for _, page := range d.Pages {
		d.Settings.Pages = append(d.Settings.Pages, view.NavigationPage{Name: page.Name, URL: page.URL, Title: page.Title})
	}
	return d, nil
}

// Warnings tell of the pictures that the owner's pages lack.
func (d Design) Warnings() (warnings warning.Set) {
	for _, page := range d.Pages {
		for _, image := range page.Images {
			if image.Data == nil {
				warnings.Add("a page's image cannot be read", page.Name, "put "+image.Path+" beside its Markdown file, or mend the link")
			}
		}
	}
	return warnings
}

// WithAddresses returns the design with these addresses, by name, for the lists that set none.
func (d Design) WithAddresses(found map[string]string) Design {
	gate := redact.New(d.privacy)
	d.Settings.Lists = slices.Clone(d.Settings.Lists)
	for i, list := range d.Settings.Lists {
		d.Settings.Lists[i].Address = cmp.Or(list.Address, gate.Text(found[list.Name]))
	}
	return d
}

// With returns the design of a site that has these layouts. While auto can give
// every thread the full layout, the site is the one that naming full gives.
func (d Design) With(layouts route.Schedule) Design {
	if layouts.Smallest() == route.Full {
		d.Settings.Layout, d.Settings.ThreadFeeds, d.Settings.Mixed = route.Full.Name, route.Full.ThreadFeed, false
	}
	return d
}

// Overhead measures what the design adds to a site, whatever its mail.
func (d Design) Overhead() (o budget.Overhead, err error) {
	for _, data := range d.Theme.Static {
		o.Bytes += int64(len(data))
	}
	for _, page := range d.Pages {
		o.Bytes += int64(len(page.Content))
		for _, image := range page.Images {
			o.Bytes, o.Files = o.Bytes+int64(len(image.Data)), o.Files+1
		}
	}
	o.Files += int64(len(d.Theme.Static) + len(d.Pages))
	empty := &view.MessagePage{Frame: view.Frame{Meta: view.Meta{URL: route.PlainFolder("a@b"), List: d.Settings.Lists[0].Name}}}
	err = render.New(d.Settings, d.Theme).Page(empty, func(_ string, html []byte) error {
		o.Page = int64(len(html))
		return nil
	})
	return o, err
}

// Key is a hash of all that the design has read from files.
func (d Design) Key() state.Key {
	return state.KeyOf([]state.Key{state.KeyOf(d.Shared()), state.Snapshot(d.Theme.Static), state.KeyOf(d.Pages), state.Snapshot(d.Mailmap)})
}

// Shared is all that jobs use beside their inputs. When it changes, every job runs again.
type Shared struct {
	Site       view.Site
	Templates  [][2]string
	Catalogues []string
	Privacy    redact.Policy
}

// Shared returns what the jobs of a site with this design share.
func (d Design) Shared() Shared {
	shared := Shared{d.Settings, d.Theme.Templates, d.Words.Sources, d.privacy.WithoutEdits()}
	// A removal or an edit changes the inputs of the jobs that it touches, and need not redo the rest.
	shared.Privacy.Remove, shared.Privacy.RemoveFrom = nil, nil
	return shared
}
