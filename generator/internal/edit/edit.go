// Package edit carries out [[edit]] and anonymise. It works out what they ask of
// each mail, has package scan read that mail anew, and arranges the result.
//
// Threads are made from the mail as it was sent, so no edit but a new parent moves
// a message. A site with no edits pays nothing. A warning names an entry by its
// number and never repeats a phrase or a person, since build logs can be public.
package edit

import (
	"context"
	"fmt"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/msglink"
	"github.com/threadpress/threadpress/generator/internal/redact"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/warning"
)

// The kinds of warning.
const (
	unmatched     = "an edit matches nothing"
	refusedParent = "an edit's parent is not used"
)

// A stage is the work on one build's edits.
type stage struct {
	settings settings.Settings
	mail     *scan.Mail
	all      []scan.Found // as it was sent, and removed or not
	guesses  map[string]string
	targets  []string // the ID of each edit's message, or ""
	repairs  archive.Repairs
	people   []redact.Person
	authors  map[string][]int // the people who sent each message
	warnings warning.Set
}

// Arrange edits mail in place, and returns its archive. guesses are as for [archive.Arrange].
func Arrange(ctx context.Context, s settings.Settings, mail *scan.Mail, guesses map[string]string, cache scan.Cache) (*archive.Archive, warning.Set, error) {
	e := stage{settings: s, mail: mail, guesses: guesses}
	sent := e.arrange()
	if len(s.Privacy.Edits)+len(s.Privacy.Anonymise) == 0 {
		return sent, e.warnings, nil
	}
	e.all = mail.All()
	e.resolve(sent)
	// A split must not take a quote out of a phrase's reach, and a join brings more in.
	arrangements := []*archive.Archive{sent}
	if len(e.repairs.Moves) > 0 {
		arrangements = append(arrangements, e.arrange())
		e.dropLoops(arrangements[1].Loops)
	}
	if err := e.findPeople(ctx, cache); err != nil {
		return nil, e.warnings, err
	}
	reach, err := e.reach(arrangements)
	if err != nil {
		return nil, e.warnings, err
	}
	inThread, err := e.spreadFully(e.authors, arrangements)
	if err != nil {
		return nil, e.warnings, err
	}
	people, treatments := redact.NewPeople(e.people), e.treatments(sent, reach, inThread)
	outcomes, err := mail.Treat(ctx, treatments, people, cache, s.Jobs)
	if err != nil {
		return nil, e.warnings, err
	}
	e.warnOfUnmatched(reach, treatments, outcomes)
	e.countMoves()
	if len(e.people) > 0 {
		e.repairs.Alias = people.Alias
	}
	return e.arrange(), e.warnings, nil
}

func (e *stage) arrange() *archive.Archive {
	return archive.Arrange(e.mail.Found, e.guesses, e.settings.ListNames(), e.settings.Privacy.HidesIDs(), e.repairs)
}

func (e *stage) warn(kind string, edit int, format string, args ...any) {
	e.warnings.AddInFull(kind, fmt.Sprintf("[[edit]] %d", edit+1), fmt.Sprintf(format, args...))
}

// resolve finds the messages that the edits name. Those may be removed or absent,
// since others can quote them all the same.
func (e *stage) resolve(sent *archive.Archive) {
	edits := e.settings.Privacy.Edits
	var entries []string
	for _, edit := range edits {
		if entries = append(entries, edit.Message); edit.Parent != "" {
			entries = append(entries, edit.Parent)
		}
	}
	named := e.namedMessages(entries, sent)
	for i, edit := range edits {
		move := archive.Move{ID: named[edit.Message], Parent: named[edit.Parent]}
		earlier := slices.IndexFunc(e.repairs.Moves, func(m archive.Move) bool { return m.ID == move.ID })
		switch e.targets = append(e.targets, move.ID); {
		case move.ID == "":
			e.warn(unmatched, i, "message = %q; check its spelling against `threadpress messages`", edit.Message)
		case !edit.SetsParent:
		case edit.Parent != "" && move.Parent == "":
			e.warn(unmatched, i, "parent = %q; check its spelling against `threadpress messages`", edit.Parent)
		case earlier < 0:
			e.repairs.Moves = append(e.repairs.Moves, move)
		case e.repairs.Moves[earlier] != move:
			e.warn(refusedParent, i, "an earlier [[edit]] gives that message another parent; take out one of the two")
		}
	}
}

// namedMessages maps the entries that name a message to its ID.
func (e *stage) namedMessages(entries []string, a *archive.Archive) map[string]string {
	named, entriesFor := map[string]string{}, msglink.NewSet(entries).Naming
	try := func(name, id string) {
		for _, entry := range entriesFor(name) {
			if have := named[entry]; have == "" || id < have {
				named[entry] = id
			}
		}
	}
	if len(entries) == 0 {
		return named
	}
	for _, f := range e.all {
		if f.Removed { // it may be in no thread
			try(f.ID, f.ID)
			for _, former := range f.FormerIDs {
				try(former, f.ID)
			}
		}
	}
	for former, id := range e.mail.Merged {
		try(former, id)
	}
	for _, t := range a.Threads {
		for _, m := range t.Rows {
			try(m.ID, m.ID)
			for _, former := range m.FormerIDs {
				try(former, m.ID)
			}
		}
	}
	return named
}

// dropLoops gives up the moves that would make a loop, with a warning.
func (e *stage) dropLoops(loops []archive.Move) {
	for _, loop := range loops {
		for i, edit := range e.settings.Privacy.Edits {
			if edit.SetsParent && e.targets[i] == loop.ID {
				e.warn(refusedParent, i, "it would make a loop, as %q is that message or a reply below it; "+
					`to turn a thread round, give the reply an [[edit]] with parent = ""`, edit.Parent)
				break
			}
		}
	}
	e.repairs.Moves = slices.DeleteFunc(e.repairs.Moves, func(m archive.Move) bool { return slices.Contains(loops, m) })
}

// countMoves puts the moves in their messages' records, for the guard.
func (e *stage) countMoves() {
	for i, f := range e.mail.Found {
		if slices.ContainsFunc(e.repairs.Moves, func(m archive.Move) bool { return m.ID == f.ID }) {
			record := *f.Record // the cache has the one that was there
			record.Edits.Parents = 1
			e.mail.Found[i].Record = &record
		}
	}
}
