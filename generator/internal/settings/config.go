package settings

import (
	"cmp"
	"io"
)

// A Config is what an owner asked for, before any check or default. It has the
// fields of generator.Config, which documents them, in the same order.
type Config struct {
	Title         string   `toml:"title"`
	Description   string   `toml:"description"`
	BaseURL       string   `toml:"base_url"`
	SiteID        string   `toml:"site_id"`
	Layout        string   `toml:"layout"`
	Host          string   `toml:"host"`
	MaxBytes      string   `toml:"max_bytes"`
	MaxFiles      int      `toml:"max_files"`
	Addresses     string   `toml:"addresses"`
	ShowAddresses []string `toml:"show_addresses"`
	Headers       string   `toml:"headers"`
	Search        *bool    `toml:"search"`
	Remove        []string `toml:"remove"`
	RemoveFrom    []string `toml:"remove_from"`
	RemoveFile    string   `toml:"remove_file"`
	Anonymise     []string `toml:"anonymise"`
	Edits         []Edit   `toml:"edit"`
	Language      string   `toml:"language"`
	Logo          string   `toml:"logo"`
	NoIndex       bool     `toml:"noindex"`
	People        *bool    `toml:"people"`
	Mailmap       string   `toml:"mailmap"`
	SearchQuotes  bool     `toml:"search_quotes"`

	Lists       []listTable   `toml:"list"`
	ListOptions []ListOptions `toml:"-"`
	Defaults    ListDefaults  `toml:"-"`

	Repos     []Repo            `toml:"repo"`
	Redirects map[string]string `toml:"redirects"`

	Sources      []string `toml:"-"`
	ContentDir   string   `toml:"-"`
	TemplatesDir string   `toml:"-"`
	StaticDir    string   `toml:"-"`
	Output       string   `toml:"-"`
	CacheDir     string   `toml:"-"`
	Offline      bool     `toml:"-"`
	Jobs         int      `toml:"-"`
	Strict       bool     `toml:"-"`
	Force        bool     `toml:"-"`
	Verbose      bool     `toml:"-"`
	Warnings     []string `toml:"-"`

	Stdin    io.Reader                           `toml:"-"`
	Progress func(stage string, done, total int) `toml:"-"`
}

// A listTable is one [[list]] table. Callers of the Go API spell this type out,
// so it has no name there and can never gain a field.
type listTable = struct {
	Name          string   `toml:"name"`
	Title         string   `toml:"title"`
	Description   string   `toml:"description"`
	Address       string   `toml:"address"`
	Sources       []string `toml:"sources"`
	Charset       string   `toml:"charset"`
	Closed        bool     `toml:"closed"`
	OldPipermail  string   `toml:"old_pipermail"`
	OldHyperKitty string   `toml:"old_hyperkitty"`
}

// declaredLists returns what c says of each list that has a table, with its
// sources as they were written. The search for mail starts from these.
func (c Config) declaredLists() []List {
	lists := make([]List, len(c.Lists))
	for i, table := range c.Lists {
		var options ListOptions
		if at := c.indexOfOptions(table); at >= 0 {
			options = c.ListOptions[at]
		}
		lists[i] = newList(table, options)
		lists[i].hasTable = true
	}
	return lists
}

// newList is the one place that gathers a list's keys.
func newList(table listTable, options ListOptions) List {
	return List{
		Name:          table.Name,
		Title:         table.Title,
		Description:   table.Description,
		Address:       table.Address,
		Sources:       table.Sources,
		Charset:       table.Charset,
		Closed:        table.Closed,
		OldPipermail:  table.OldPipermail,
		OldHyperKitty: table.OldHyperKitty,
		OldNames:      options.OldNames,
		Fetch:         options.Fetch,
		ListID:        options.ListID,
		HeadersOnly:   options.GuessThreads != nil && !*options.GuessThreads,
		Text:          cmp.Or(options.Text, "auto"),
		bulk:          options.bulkRule(),
	}
}
