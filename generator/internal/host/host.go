// Package host knows the free static hosts: what each limits, and the files
// that tell it how to serve a site. docs/hosting.md gives the sources.
package host

import "slices"

// A Host is a service that a site may be published on.
type Host struct {
	Name   string
	Limits Footprint
	// readsRules is set for a host that reads _headers and _redirects.
	readsRules bool
}

// All has the limits of the free plans.
var All = []Host{
	{Name: "github-pages", Limits: Footprint{Bytes: 1e9, Largest: 100 << 20}},
	{Name: "cloudflare-pages", Limits: Footprint{Files: 20_000, Largest: 25 << 20}, readsRules: true},
	{Name: "netlify", Limits: Footprint{Widest: 54_000}, readsRules: true},
	{Name: "gitlab-pages", Limits: Footprint{Bytes: 1e9, Entries: 200_000}},
}

// Names returns the name of each host.
func Names() (names []string) {
	for _, h := range All {
		names = append(names, h.Name)
	}
	return names
}

// Named returns the host of that name, or else one with no limits.
func Named(name string) Host {
	if i := slices.IndexFunc(All, func(h Host) bool { return h.Name == name }); i >= 0 {
		return All[i]
	}
	return Host{}
}

// Taking returns the names of the hosts that a site fits.
func Taking(size Footprint) (names []string) {
	for _, h := range All {
		if size.Excess(h.Limits) == "" {
			names = append(names, h.Name)
		}
	}
	return names
}
