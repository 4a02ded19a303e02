package settings

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// ListOptions are the keys of a [[list]] that its element of Config.Lists has no field for.
type ListOptions struct {
	// Name is that of the list which the options are for. If the list has no
	// name, Sources are its sources.
	Name    string   `toml:"-"`
	Sources []string `toml:"-"`

	// Fetch holds the URLs that the list's mail is fetched from.
	Fetch []string `toml:"fetch"`
	// ListID leaves out all mail that lacks this List-Id.
	ListID string `toml:"list_id"`
	// OldNames are the list's former names, whose pages and feed keep working.
	OldNames []string `toml:"old_names"`
	// GuessThreads says whether replies with no reply headers are given a parent. Nil means that they are.
	GuessThreads *bool `toml:"guess_threads"`
	// Since and Until are the first and last day of the mail that the list keeps.
	Since Day `toml:"since"`
	Until Day `toml:"until"`
	// RemoveSubjects are regular expressions. Mail whose subject matches one is left out.
	RemoveSubjects []string `toml:"remove_subjects"`
	// Text is how the list's mail is set: "auto", "prose" or "mono".
	Text string `toml:"text"`
}

// of returns o as the options of table.
func (o ListOptions) of(table listTable) ListOptions {
	if o.Name = table.Name; o.Name == "" {
		o.Sources = slices.Clone(table.Sources)
	}
	return o
}

// isFor goes by what a list is and not by its place, since a caller may add to
// Config.Lists, sort it or replace it.
func (o ListOptions) isFor(table listTable) bool {
	return o.Name == table.Name && (o.Name != "" || slices.Equal(o.Sources, table.Sources))
}

func (c Config) indexOfOptions(table listTable) int {
	return slices.IndexFunc(c.ListOptions, func(o ListOptions) bool { return o.isFor(table) })
}

// unusedOptions warns of the options that are for no list.
func (c Config) unusedOptions() (warnings []string) {
	for _, o := range c.ListOptions {
		if !slices.ContainsFunc(c.Lists, o.isFor) {
			warnings = append(warnings, fmt.Sprintf("the ListOptions for %q are not used, because Lists has no such list; rename them, or take them out",
				cmp.Or(o.Name, strings.Join(o.Sources, " "))))
		}
	}
	return warnings
}

// checkedOptions returns c.ListOptions with their values in their one spelling.
func (c Config) checkedOptions() (_ []ListOptions, err error) {
	checked := slices.Clone(c.ListOptions)
	for i := range checked {
		o := &checked[i]
		at := slices.IndexFunc(c.Lists, o.isFor)
		if at < 0 {
			continue
		}
		table := fmt.Sprintf("list.%d.", at)
		if c.indexOfOptions(c.Lists[at]) != i || slices.ContainsFunc(c.Lists[at+1:], o.isFor) {
			return nil, badSetting(table+"name", "it is not clear which list some keys are for; give each list a name of its own, and its keys once")
		}
		if len(o.Fetch) > 0 && o.Name == "" {
			return nil, badSetting(table+"fetch", "a list that is fetched needs a name for its folder; add one, like name = \"dev\"")
		}
		if *o, err = o.checked(table); err != nil {
			return nil, err
		}
	}
	return checked, nil
}

func (o ListOptions) checked(table string) (_ ListOptions, err error) {
	if o.ListID, err = cleanListID(table+"list_id", o.ListID); err != nil {
		return o, err
	}
	o.Fetch = slices.Clone(o.Fetch)
	for i, address := range o.Fetch {
		if o.Fetch[i], err = cleanFetchURL(table+"fetch", address); err != nil {
			return o, err
		}
	}
	for _, name := range o.OldNames {
		if err := checkName(name); err != nil {
			return o, badSetting(table+"old_names", "%v", err)
		}
	}
	return o, cmp.Or(checkChoice(table+"text", o.Text, "auto", "prose", "mono"), o.checkBulkKeys(table))
}

// cleanListID takes the bare identifier, or the field as it is pasted from a message.
func cleanListID(key, s string) (string, error) {
	if s == "" {
		return "", nil
	}
	id := header.ParseListID(s)
	if id == "" || strings.ContainsAny(id, "<>, \t") {
		return "", badSetting(key, "list_id %q is not a list's identifier; copy what is between < and > in the List-Id field of its mail, such as \"dev.lists.example.org\"", s)
	}
	if strings.Contains(id, "@") && !strings.Contains(s, "<") {
		return "", badSetting(key, "list_id %q is a mail address; copy the List-Id field of the list's mail with its < and >, which is probably \"<%s>\"", s, strings.Replace(id, "@", ".", 1))
	}
	return id, nil
}

// cleanFetchURL never repeats a URL that might hold a password.
func cleanFetchURL(key, s string) (string, error) {
	s = strings.TrimSpace(s)
	u, err := url.Parse(s)
	if err != nil || fetched.DefaultPort(u.Scheme) == "" || u.Hostname() == "" {
		entry := fmt.Sprintf("%q", s)
		if strings.Contains(s, "@") {
			entry = "an entry"
		}
		return "", badSetting(key, "%s in fetch is not a URL that can be fetched; write https://HOST/PATH, nntps://HOST/GROUP or imaps://USER@HOST/FOLDER, and put files in sources", entry)
	}
	if _, has := u.User.Password(); has {
		return "", badSetting(key, "the URL of %s in fetch has a password, which must not be stored in the config; take it out and put it in ~/.netrc", u.Hostname())
	}
	return s, nil
}
