package fetch

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/jdx/go-netrc"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
)

var notInVariable = regexp.MustCompile(`[^A-Z0-9]`)

// credentials returns the user and password for the URL. Both are empty if it
// names no user and .netrc has no entry for its host. encrypted says whether the
// connection has TLS, without which a password goes only to loopback.
func (r *remote) credentials(encrypted bool) (user, password string, err error) {
	user, _, _ = strings.Cut(r.url.User.Username(), ";") // RFC 5092 puts ;AUTH= after the user
	if user != "" {
		own := fetched.PasswordVariable + "_" + notInVariable.ReplaceAllString(strings.ToUpper(r.listName), "_")
		password = cmp.Or(os.Getenv(own), os.Getenv(fetched.PasswordVariable))
	}
	if password == "" {
		if user, password, err = fromNetrc(r.url.Hostname(), user); err != nil {
			return "", "", err
		}
	}
	switch {
	case user == "":
		return "", "", nil
	case password == "":
		return "", "", fmt.Errorf("there is no password for %s; put it in %s, or in .netrc as \"machine %s login %[1]s password ...\"", user, fetched.PasswordVariable, r.url.Hostname())
	case !encrypted && !r.isLoopback():
		return "", "", fmt.Errorf("the password for %s is sent only over TLS; start the URL with %ss://", user, strings.TrimSuffix(r.url.Scheme, "s"))
	}
	return user, password, nil
}

// fromNetrc looks for a host's entry, with that user if there is one. It passes
// over the default entry, whose password was not meant for a list's server.
func fromNetrc(host, user string) (login, password string, err error) {
	home, _ := os.UserHomeDir() // with no home, there is no such file
	path := cmp.Or(os.Getenv("NETRC"), filepath.Join(cmp.Or(home, os.DevNull), ".netrc"))
	if info, err := os.Stat(path); err != nil && !errors.Is(err, fs.ErrPermission) || err == nil && !info.Mode().IsRegular() {
		return user, "", nil
	}
	file, err := netrc.Parse(path)
	if err != nil {
		return "", "", fmt.Errorf("cannot read %s: %w; mend it, or name another file in NETRC", path, err)
	}
	for _, m := range file.Machines() {
		if !m.IsDefault && strings.EqualFold(m.Name, host) && (user == "" || m.Get("login") == user) {
			return m.Get("login"), m.Get("password"), nil
		}
	}
	return user, "", nil
}
