package guard

import (
	"reflect"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// Withheld names what the sources hold and the site keeps from its readers, so
// that a script can tell whether the sources may be stored in public. The header
// fields that every site drops do not count.
func Withheld(s settings.Settings, mail scan.Mail) (what []string) {
	if s.Privacy.Addresses != "show" {
		what = append(what, "addresses")
	}
	if moderates(s) || slices.ContainsFunc(mail.Found, func(f scan.Found) bool { return f.Removed }) {
		what = append(what, "removed mail")
	}
	if mail.LeftOut.Count > 0 {
		what = append(what, "mail that is not the list's")
	}
	if s.FetchedAsUser {
		what = append(what, "the details of a subscriber")
	}
	return what
}

// moderates reports whether the settings remove or edit any mail.
func moderates(s settings.Settings) bool {
	policy := s.Privacy
	// Every other setting counts, so that a new one is safe before it is thought of here.
	policy.Addresses, policy.ShowAddresses, policy.AllHeaders = "", nil, false
	for _, value := range reflect.ValueOf(policy).Fields() {
		if !value.IsZero() && (value.Kind() != reflect.Slice || value.Len() > 0) {
			return true
		}
	}
	return false
}
