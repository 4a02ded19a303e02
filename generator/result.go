package generator

import (
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/assemble"
	"github.com/threadpress/threadpress/generator/internal/host"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/warning"
)

// Result says what a build did. It is filled in as far as the build got, also
// beside an error.
type Result struct {
	// Lists are the names of the lists.
	Lists []string
	// Messages counts distinct published messages, and Duplicates the further
	// copies that were folded into them.
	Messages, Threads, Duplicates, Removed int
	// LeftOut counts the messages that are in no list, because they lack the
	// List-Id that list_id asks for.
	LeftOut int
	// LeftOutInBulk counts the messages that since, until, remove_subjects and
	// remove_file leave out. They are not among Removed.
	LeftOutInBulk int
	// Withheld names what the sources hold and the site does not show, such as
	// addresses or removed mail. If it is not empty, the sources must not be public.
	Withheld []string
	// Warnings has one entry for each kind of warning, with its count and first
	// examples on further lines. WarningCount is the sum of the counts.
	Warnings     []string
	WarningCount int
	// Files and Bytes measure the whole site. Written and Deleted count the
	// files that this build changed.
	Files, Written, Deleted int
	Bytes                   int64
	// Hosts names the hosts whose limits the site fits.
	Hosts []string
	// Layouts says which months got which layout, the oldest first.
	Layouts []Period
}

// A Period is a run of months whose threads have one layout. A thread belongs to
// the month of its last mail.
type Period struct {
	Layout string
	// First and Last are months, such as "2024-03". They are empty if there is no mail.
	First, Last string
	Threads     int
}

// A tally gathers a [Result] from what the stages return.
type tally struct {
	Result
	warnings warning.Set
	verbose  bool
}

func newTally(s settings.Settings) *tally {
	t := &tally{Result: Result{Lists: s.ListNames()}, verbose: s.Verbose}
	for _, text := range s.Warnings {
		t.warnings.Add("configuration", text)
	}
	return t
}

func (t *tally) countMail(mail scan.Mail, a *archive.Archive) {
	t.LeftOut, t.LeftOutInBulk = mail.LeftOut.Count, mail.Bulk.Count
	for _, m := range a.Messages {
		t.Messages += len(m.Copies)
	}
	t.Threads, t.Duplicates, t.Removed = len(a.Threads), a.Duplicates, a.Removed-mail.Bulk.Answered
}

func (t *tally) countSite(staged assemble.Staged) {
	t.warnings.Merge(staged.Warnings)
	if t.Files, t.Bytes = int(staged.Size.Files), staged.Size.Bytes; t.Files > 0 {
		t.Hosts = host.Taking(staged.Size)
	}
	for _, p := range staged.Layouts {
		t.Layouts = append(t.Layouts, Period{Layout: p.Layout.Name, First: p.First, Last: p.Last, Threads: p.Threads})
	}
}

// repeat takes the result of an earlier build, which has all the warnings so far.
func (t *tally) repeat(earlier Result) { t.Result, t.warnings = earlier, warning.Set{} }

// awaitSaving waits for a cache to be saved, and warns if that failed.
func (t *tally) awaitSaving(wait func() error) {
	if err := wait(); err != nil {
		t.warnings.Add("the cache could not be saved", err.Error()+"; the next build will be slower, unless --cache names a folder that can be written")
	}
}

func (t *tally) result() Result {
	r := t.Result
	r.Warnings, r.WarningCount = slices.Concat(r.Warnings, t.warnings.Report(t.verbose)), r.WarningCount+t.warnings.Count()
	return r
}
