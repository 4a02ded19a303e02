package settings

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/threadpress/threadpress/generator/internal/host"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/route"
)

// settingError is a value that its key cannot have. It matches fs.ErrInvalid,
// so that a caller can tell its own mistake from a build that failed.
type settingError struct {
	// key is the place in site.toml, such as "layout" or "list.0.name".
	key, problem string
}

func (e *settingError) Error() string        { return e.problem }
func (e *settingError) Is(target error) bool { return target == fs.ErrInvalid }

func badSetting(key, format string, args ...any) error {
	return &settingError{key, fmt.Sprintf(format, args...)}
}

// checked returns c with its values in their one spelling, or the first that
// is wrong. It does not look at the disk.
func (c Config) checked() (Config, error) {
	var err error
	if c.BaseURL, err = cleanBaseURL(c.BaseURL); err != nil {
		return c, err
	}
	if c.Language, err = cleanLanguage(c.Language); err != nil {
		return c, err
	}
	if c.Logo, err = cleanLogo(c.Logo); err != nil {
		return c, err
	}
	if c.Jobs < 0 {
		return c, badSetting("jobs", "jobs is %d; give 1 or more, or 0 for one a processor", c.Jobs)
	}
	if err := cmp.Or(
		checkChoice("layout", c.Layout, route.LayoutNames()...),
		checkChoice("host", c.Host, host.Names()...),
		c.checkLimits(),
		checkChoice("addresses", c.Addresses, "show", "hide", "hide-ids"),
		checkChoice("headers", c.Headers, "essential", "all"),
		checkNoBlank("show_addresses", c.ShowAddresses),
		checkNoBlank("remove", c.Remove),
		checkNoBlank("remove_from", c.RemoveFrom),
		c.checkEdits(),
		c.checkRepos(),
	); err != nil {
		return c, err
	}
	if _, err := c.redirects(); err != nil {
		return c, err
	}
	if c.Defaults, err = c.Defaults.checked(); err != nil {
		return c, err
	}
	c.Lists = slices.Clone(c.Lists)
	for i := range c.Lists {
		if err := checkList(&c.Lists[i], fmt.Sprintf("list.%d.", i), c.declaredLists()[:i]); err != nil {
			return c, err
		}
	}
	c.ListOptions, err = c.checkedOptions()
	return c, err
}

func checkList(l *listTable, table string, earlier []List) (err error) {
	if l.Name != "" {
		if err := cmp.Or(checkName(l.Name), checkDistinct(l.Name, earlier)); err != nil {
			return badSetting(table+"name", "%v", err)
		}
	}
	if l.Charset != "" && !message.KnownCharset(l.Charset) {
		return badSetting(table+"charset", "unknown charset %q; use a MIME name such as \"windows-1252\" or \"koi8-r\"", l.Charset)
	}
	if l.Address != "" && (!strings.Contains(l.Address, "@") || strings.ContainsAny(l.Address, "<>:, \t\r\n")) {
		return badSetting(table+"address", "address %q is not a bare mail address such as \"dev@lists.example.org\"", l.Address)
	}
	if l.OldPipermail, err = cleanOldPath(table+"old_pipermail", l.OldPipermail); err != nil {
		return err
	}
	if l.OldHyperKitty, err = cleanOldPath(table+"old_hyperkitty", l.OldHyperKitty); err != nil {
		return err
	}
	return checkNoBlank(table+"sources", l.Sources)
}

func checkChoice(key, value string, choices ...string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	last := len(choices) - 1
	return badSetting(key, "unknown %s %q; use %s or %s", lastKey(key), value, strings.Join(choices[:last], ", "), choices[last])
}

func checkNoBlank(key string, entries []string) error {
	if slices.ContainsFunc(entries, func(s string) bool { return strings.TrimSpace(s) == "" }) {
		return badSetting(key, "%s has an empty entry; take it out", lastKey(key))
	}
	return nil
}

func lastKey(key string) string { return key[strings.LastIndexByte(key, '.')+1:] }

func cleanBaseURL(s string) (string, error) {
	if s == "" {
		return "", nil
	}
	u, err := url.Parse(strings.TrimSpace(s))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || strings.ContainsAny(s, "?#") {
		return "", badSetting("base_url", "the base URL %q is not the address of a folder on the web; write it like \"https://lists.example.org/archive/\"", s)
	}
	return strings.TrimRight(u.String(), "/") + "/", nil
}

// cleanLanguage takes a tag, or a locale's name such as pt_BR.UTF-8.
func cleanLanguage(s string) (string, error) {
	if s == "" {
		return "", nil
	}
	name, _, _ := strings.Cut(strings.TrimSpace(s), ".")
	tag, err := language.Parse(name)
	if err != nil {
		return "", badSetting("language", "language %q is not a language's tag; write it like \"es\" or \"pt-BR\"", s)
	}
	return tag.String(), nil
}

// cleanLogo makes s a path under the static folder.
func cleanLogo(s string) (string, error) {
	if s == "" {
		return "", nil
	}
	clean := path.Clean(strings.ReplaceAll(strings.TrimSpace(s), `\`, "/"))
	clean = strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(clean, "../"), "/"), "static/")
	if !fs.ValidPath(clean) || strings.Contains(clean, ":") {
		return "", badSetting("logo", "logo %q is not a file in static/; put the image there and give its name, such as \"logo.svg\"", s)
	}
	return clean, nil
}

// cleanOldPath makes s a relative path with no slash at either end.
func cleanOldPath(key, s string) (string, error) {
	if s == "" {
		return "", nil
	}
	clean := path.Clean(strings.Trim(s, "/"))
	if clean == "." || !fs.ValidPath(clean) || strings.ContainsAny(s, `:\?#*"<>|`) {
		return "", badSetting(key, "%s = %q is not a folder under the site's root; give only the path of the old address, such as \"pipermail/dev\"", lastKey(key), s)
	}
	return clean, nil
}
