package settings

import (
	"cmp"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
)

// A Redirect is one line of [redirects].
type Redirect struct {
	// From is a path from the site root, not percent-encoded. It ends in a slash if it was written so.
	From string
	// To is an http or https URL, or else a link from the site root. It is
	// percent-encoded, and may have a query and a fragment.
	To string
}

// redirects returns c.Redirects in their one spelling and in order. c.BaseURL must be clean.
func (c Config) redirects() (all []Redirect, err error) {
	written := map[string]string{} // by From, less its last slash
	for _, from := range slices.Sorted(maps.Keys(c.Redirects)) {
		key := "redirects." + strings.ToLower(from)
		if home, isKey := siteSchema.find(from); isKey && home.name == "" {
			return nil, badSetting(key, "%s is under [redirects]; move it above the first table, or write \"/%[1]s\" if it is a path", from)
		} else if isKey {
			return nil, badSetting(key, "%s is under [redirects]; move it under a %s line, or write \"/%[1]s\" if it is a path", from, home.header)
		}
		var r Redirect
		if r.From, err = c.cleanRedirectFrom(key, from); err != nil {
			return nil, err
		}
		if r.To, err = c.cleanRedirectTo(key, c.Redirects[from]); err != nil {
			return nil, err
		}
		bare := strings.TrimSuffix(r.From, "/")
		if other, twice := written[bare]; twice {
			return nil, badSetting(key, "%q and %q in [redirects] are the same path; keep one", other, from)
		}
		written[bare] = from
		all = append(all, r)
	}
	slices.SortFunc(all, func(a, b Redirect) int { return cmp.Compare(a.From, b.From) })
	return all, nil
}

func (c Config) cleanRedirectFrom(key, written string) (string, error) {
	s := strings.TrimPrefix(strings.TrimSpace(written), c.BaseURL)
	if strings.ContainsAny(s, "?#") {
		return "", badSetting(key, "%q in [redirects] has a ? or #, which a static host does not go by; give only the path", written)
	}
	if decoded, err := url.PathUnescape(s); err == nil {
		s = decoded
	}
	clean := path.Clean(strings.Trim(s, "/"))
	if clean == "." || !fs.ValidPath(clean) || strings.ContainsAny(s, `:\?#*"<>|`) || strings.ContainsFunc(s, unicode.IsControl) {
		return "", badSetting(key, "%q in [redirects] is not a path under the site's root; write it like \"mailman/listinfo/dev\"", written)
	}
	if strings.HasSuffix(s, "/") {
		clean += "/"
	}
	return clean, nil
}

func (c Config) cleanRedirectTo(key, written string) (string, error) {
	u, err := url.Parse(strings.TrimPrefix(strings.TrimSpace(written), c.BaseURL))
	switch {
	case err != nil, strings.TrimSpace(written) == "":
	case (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" && u.User == nil:
		return u.String(), nil
	case u.Scheme == "" && u.Host == "" && !slices.Contains(strings.Split(u.Path, "/"), ".."):
		return strings.TrimLeft(strings.TrimPrefix(u.String(), "./"), "/"), nil
	}
	return "", badSetting(key, "a redirect cannot lead to %q; give a path in the site, such as \"dev/\" or \"/\", or a URL that starts with https://", written)
}
