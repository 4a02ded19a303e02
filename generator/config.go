package generator

import (
	"io"

	"github.com/threadpress/threadpress/generator/internal/settings"
)

// Config says what to build. The zero value of every field is its default.
// A field's tag is its key in site.toml.
type Config struct {
	// Title names the site. The default is the title of its only list, or else
	// "Mailing list archives" in the site's language.
	Title string `toml:"title"`
	// Description says in a sentence what the site holds.
	Description string `toml:"description"`
	// BaseURL is the address that the site will have. Feeds, the sitemap and
	// the commands on its pages use it.
	BaseURL string `toml:"base_url"`
	// SiteID is any text that no other site has. It makes the IDs of the site's
	// feeds its own, so it must not change once they are published.
	SiteID string `toml:"site_id"`
	// Layout is "full", "compact", "minimal" or "packed", from the largest to the
	// smallest. The default, "auto", gives each month the richest that fits the limits.
	Layout string `toml:"layout"`
	// Host is where the site must fit: "github-pages", "cloudflare-pages",
	// "netlify" or "gitlab-pages".
	Host string `toml:"host"`
	// MaxBytes, such as "750 MB", and MaxFiles are limits of your own, with or
	// without a Host.
	MaxBytes string `toml:"max_bytes"`
	MaxFiles int    `toml:"max_files"`
	// Addresses is the policy for mail addresses: "show" (the default), "hide",
	// or "hide-ids", which hides Message-IDs too.
	Addresses string `toml:"addresses"`
	// ShowAddresses are addresses and "@domain"s that are never hidden.
	ShowAddresses []string `toml:"show_addresses"`
	// Headers says which header fields downloads keep: "essential" (the
	// default) or "all".
	Headers string `toml:"headers"`
	// Search says whether the site has a search index. Nil means that it has.
	Search *bool `toml:"search"`
	// Remove names messages to leave out, by Message-ID or by link.
	Remove []string `toml:"remove"`
	// RemoveFrom names authors to leave out, by address or by "@domain".
	RemoveFrom []string `toml:"remove_from"`
	// RemoveFile is the path of a file with an ID or link to a line, and comments
	// after #. Those messages leave no sign, unless published mail answers them.
	RemoveFile string `toml:"remove_file"`
	// Anonymise has the addresses of people whose mail stays, and whose name and address go.
	Anonymise []string `toml:"anonymise"`
	// Edits are the [[edit]] tables.
	Edits []Edit `toml:"edit"`
	// Language is that of the pages' own words, as a tag such as "es". The default is "en".
	Language string `toml:"language"`
	// Logo names an image in StaticDir, for the top of every page.
	Logo string `toml:"logo"`
	// NoIndex asks search engines to keep out.
	NoIndex bool `toml:"noindex"`
	// People says whether the site has pages of who writes. Nil means that it has.
	People *bool `toml:"people"`
	// Mailmap is the path of a file in git's format that makes one person of several addresses.
	Mailmap string `toml:"mailmap"`
	// SearchQuotes also indexes quoted text, for the search prefix q:.
	SearchQuotes bool `toml:"search_quotes"`

	// Lists are the [[list]] tables. Callers spell this type out, so it never
	// gains a field.
	Lists []struct {
		// Name is the list's folder, and so a part of its URLs.
		Name string `toml:"name"`
		// Title is what pages call the list. The default is Name.
		Title string `toml:"title"`
		// Description says in a sentence what the list is for.
		Description string `toml:"description"`
		// Address is where mail to the list is sent.
		Address string `toml:"address"`
		// Sources are paths, shell patterns or "-".
		Sources []string `toml:"sources"`
		// Charset is for text that is not UTF-8 and declares no charset.
		Charset string `toml:"charset"`
		// Closed says that the list takes no more mail.
		Closed bool `toml:"closed"`
		// OldPipermail and OldHyperKitty are the paths, under the site's root,
		// of former archives whose links should keep working.
		OldPipermail  string `toml:"old_pipermail"`
		OldHyperKitty string `toml:"old_hyperkitty"`
	} `toml:"list"`
	// ListOptions hold the other keys of the [[list]] tables, for the lists that
	// set any. Each says which list it is for, so their order does not matter.
	ListOptions []ListOptions `toml:"-"`
	// Defaults are the keys of the lists that have no element in Lists. LoadConfig
	// also copies [defaults] into each element, but for the keys that its table sets.
	Defaults ListDefaults `toml:"-"`

	// Repos are the [[repo]] tables.
	Repos []Repo `toml:"repo"`
	// Redirects lead from a path under the site's root to another, or to a URL.
	Redirects map[string]string `toml:"redirects"`

	// Sources are paths, "-" or NAME=PATH, as on the command line. They take
	// the place of the sources in Lists.
	Sources []string `toml:"-"`
	// ContentDir holds Markdown pages, and the mail when nothing else names any.
	ContentDir string `toml:"-"`
	// TemplatesDir and StaticDir hold files that override the built-in ones.
	TemplatesDir string `toml:"-"`
	StaticDir    string `toml:"-"`
	// Output is the folder that the site is written to. The default is "public".
	Output string `toml:"-"`
	// CacheDir holds what makes updates quick. It must lie outside Output. The
	// default is a folder in the user's cache.
	CacheDir string `toml:"-"`
	// Offline writes a copy that can be read from a disk, with no server.
	Offline bool `toml:"-"`
	// Jobs is how many tasks run at once. The default is one a processor.
	Jobs int `toml:"-"`
	// Strict makes a warning fail the build.
	Strict bool `toml:"-"`
	// Force lets a build go on even if much mail would vanish, or hidden things
	// would show.
	Force bool `toml:"-"`
	// Verbose spells out every warning, and not only the first of each kind.
	Verbose bool `toml:"-"`
	// Warnings are the caller's own, which are reported and counted with the build's.
	Warnings []string `toml:"-"`

	// Stdin is what the source "-" reads. The default is os.Stdin.
	Stdin io.Reader `toml:"-"`
	// Progress, if set, is called as work gets done, never twice at once.
	// total is 0 while it is unknown.
	Progress func(stage string, done, total int) `toml:"-"`
}

// ListOptions are the keys of a [[list]] that an element of Config.Lists has no
// field for. It may gain fields, so name them in a literal.
//
// Name is that of the element of Config.Lists which the options are for. If that
// has no name, Sources are its sources. A program that renames a list must
// rename its options too: a build warns of options that are for no list.
//
// Fetch holds the URLs that the list's mail is fetched from. ListID, such as
// "dev.lists.example.org", leaves out all mail that lacks that List-Id.
// OldNames are former names, whose pages and feed keep working. GuessThreads
// says whether replies with no reply headers are given a parent; nil means that they are.
// Since and Until are the first and last day of the mail that the list keeps, and
// RemoveSubjects are regular expressions for the subjects of mail that it leaves out.
// Text is how its mail is set: "prose", "mono", or "auto", the default, which is
// prose unless a tenth of the mail is patches.
type ListOptions = settings.ListOptions

// A Day is a string that names a day in UTC, such as "2003-01-31".
type Day = settings.Day

// ListDefaults are the keys of [defaults]: the fields of an element of
// Config.Lists, less Name and Sources, and the others as Options. It may gain fields.
type ListDefaults = settings.ListDefaults

// An Edit changes what the site shows of one message. It may gain fields, so name
// them in a literal.
//
// Message is its Message-ID or a link to it. Redact has phrases to blank in it and
// in the rest of its thread, and Drop the names of attachments to leave out. Parent,
// unless nil, names the message that it answers; "" makes it start a thread.
type Edit = settings.Edit

// A Repo is a git repository in which patches are looked for. It is only read. It
// may gain fields, so name them in a literal.
//
// Path is a clone or its git directory. In its place, URL is what [Fetch] mirrors.
// Branches are those to read; the default is HEAD. Lists names the lists whose patches
// go there; the default is all. CommitURL is the web address of a {commit}, and FileURL
// that of a {line} of a {path} in one.
type Repo = settings.Repo

// LoadConfig reads a site.toml. The file's folder becomes ContentDir, and the
// lists' sources, RemoveFile and Mailmap are taken relative to it. TemplatesDir and
// StaticDir are templates/ and static/ in the site folder, which is the parent of
// a folder called "content" and otherwise the file's own.
func LoadConfig(path string) (Config, error) {
	c, err := settings.Load(path)
	return Config(c), err
}

// settings checks c, fills in every default and finds the mail. The conversion
// compiles only while both types have the same fields, so none can be left out.
func (c Config) settings() (settings.Settings, error) {
	return settings.Config(c).Resolve()
}
