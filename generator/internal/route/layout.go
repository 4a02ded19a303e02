package route

// A Layout says which files a thread has. Code asks it what it offers, and
// never compares its name.
type Layout struct {
	Name string
	// MessagePages gives each message a page of its own, and its raw mail.
	MessagePages bool
	// Forwarders gives each permalink a file that leads to the thread's page.
	Forwarders bool
	ThreadFeed bool
	SeriesMbox bool
	// OldPages gives each link of an old server a file that leads on.
	OldPages bool
	// Tight spends half as much time again on gzip, for mail that is a twelfth smaller.
	Tight bool
}

// The layouts.
var (
	Full    = Layout{Name: "full", MessagePages: true, ThreadFeed: true, SeriesMbox: true, OldPages: true}
	Compact = Layout{Name: "compact", Forwarders: true, ThreadFeed: true, SeriesMbox: true, OldPages: true, Tight: true}
	Minimal = Layout{Name: "minimal", Tight: true}
)

// Layouts go from the largest to the smallest.
var Layouts = []Layout{Full, Compact, Minimal}

// LayoutNames returns the name of each layout.
func LayoutNames() (names []string) {
	for _, l := range Layouts {
		names = append(names, l.Name)
	}
	return names
}

// LayoutNamed returns the layout of that name, if there is one.
func LayoutNamed(name string) (Layout, bool) {
	for _, l := range Layouts {
		if l.Name == name {
			return l, true
		}
	}
	return Layout{}, false
}

// HasPermalinks reports whether a permalink can be followed without a script.
func (l Layout) HasPermalinks() bool { return l.MessagePages || l.Forwarders }
