package fetched

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// PasswordVariable holds the password of any URL that names a user. With "_" and
// a list's name after it, it holds that list's.
const PasswordVariable = "THREADPRESS_PASSWORD"

// defaultPorts has every scheme that a URL may have.
var defaultPorts = map[string]string{"http": "80", "https": "443", "nntp": "119", "nntps": "563", "imap": "143", "imaps": "993"}

// ParseURL checks the address of a list. Its errors never repeat the address
// unless that is known to hold no password.
func ParseURL(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("a URL to fetch is malformed; write it like https://lists.example.org/pipermail/dev/, with no password")
	}
	if _, has := u.User.Password(); has {
		return nil, fmt.Errorf("the URL for %s holds a password, which would be stored; take it out, and put it in %s or in .netrc", u.Host, PasswordVariable)
	}
	if defaultPorts[u.Scheme] == "" || u.Hostname() == "" {
		return nil, fmt.Errorf("a URL to fetch must have a host and one of the schemes %v, like https://lists.example.org/pipermail/dev/", slices.Sorted(maps.Keys(defaultPorts)))
	}
	u.Fragment, u.RawFragment = "", ""
	return u, nil
}

// Identity is the same for URLs that differ only by TLS or a last slash, so that
// such a change does not start the fetch again.
func Identity(u *url.URL) string {
	return strings.TrimSuffix(u.Scheme, "s") + "://" + u.User.Username() + "@" + strings.ToLower(u.Host) + strings.TrimSuffix(u.Path, "/") + "?" + u.RawQuery
}

// IsAnonymous reports whether u asks for no user, as RFC 5092 spells that.
func IsAnonymous(u *url.URL) bool {
	return strings.HasSuffix(strings.ToUpper(u.User.Username()), ";AUTH=ANONYMOUS")
}

// DefaultPort returns the usual port of a scheme, or "" if nothing is fetched over it.
func DefaultPort(scheme string) string { return defaultPorts[scheme] }
