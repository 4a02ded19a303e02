package route

// A Layout says which files a thread has. Code asks it what it offers, and
// never compares its name.
type Layout struct {
	Name string
	// MessagePages gives each message a page of its own, and its raw mail.
	MessagePages bool
	// Forwarders gives each permalink a file that leads to the thread's page.
	Forwarders bool
	// HeadForwarders gives one to the head of each series, which b4 0.15 asks for first.
	HeadForwarders bool
	ThreadFeed     bool
	SeriesMbox     bool
	// OldPages gives each link of an old server a file that leads on.
	OldPages bool
	// Packed puts the thread's files in a pack, from which a script takes them.
	Packed bool
	// Tight spends half as much time again on gzip, for mail that is a twelfth smaller.
	Tight bool
}

// The layouts.
var (
	Full    = Layout{Name: "full", MessagePages: true, ThreadFeed: true, SeriesMbox: true, OldPages: true}
	Compact = Layout{Name: "compact", Forwarders: true, ThreadFeed: true, SeriesMbox: true, OldPages: true, Tight: true}
	Minimal = Layout{Name: "minimal", HeadForwarders: true, Tight: true}
	Packed  = Layout{Name: "packed", SeriesMbox: true, Packed: true, Tight: true}
	// Auto is no thread's layout. It asks for one of the others to be chosen for each month.
	Auto = Layout{Name: "auto"}
)

// Layouts are those that a thread can have, from the largest to the smallest.
var Layouts = [...]Layout{Full, Compact, Minimal, Packed}

// LayoutNames returns the names that an owner may give.
func LayoutNames() []string {
	names := []string{Auto.Name}
	for _, l := range Layouts {
		names = append(names, l.Name)
	}
	return names
}

// LayoutNamed returns the layout of that name, or else Auto.
func LayoutNamed(name string) Layout {
	for _, l := range Layouts {
		if l.Name == name {
			return l
		}
	}
	return Auto
}

// HasPermalinks reports whether a permalink can be followed without a script.
func (l Layout) HasPermalinks() bool { return l.MessagePages || l.Forwarders }

// A Period is a run of months whose threads have one layout. A thread belongs
// to the month of its last mail.
type Period struct {
	Layout      Layout
	First, Last string // months; empty if the archive has no mail
	Start       int64  // the date of the last mail of its oldest thread
	Threads     int
}

// A Schedule gives every thread its layout. It has at least one period, the oldest first.
type Schedule []Period

// At returns the layout of a thread whose last mail has this date.
func (s Schedule) At(latest int64) Layout {
	i := len(s) - 1
	for i > 0 && latest < s[i].Start {
		i--
	}
	return s[i].Layout
}

// Smallest is the layout of the oldest threads.
func (s Schedule) Smallest() Layout { return s[0].Layout }

// Largest is the layout of the newest threads.
func (s Schedule) Largest() Layout { return s[len(s)-1].Layout }
