package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A part is one or more timed runs that can be asked for by name.
type part struct {
	name, about string
	run         func(*bench, context.Context) error
	needsFirst  bool // it is compared with the first build
	ownMail     bool // it does not read the mbox
}

// allParts are in the order in which they run, with the slowest last.
var allParts = []part{
	{name: "first", about: "a first build, and a build with no change", run: (*bench).first},
	{name: "cp", about: "cp -r of that site, the floor for any generator of its files", run: (*bench).floor, needsFirst: true},
	{name: "update", about: "a build after the last 100 messages are appended to a copy that lacked them", run: (*bench).update, needsFirst: true},
	{name: "packed", about: "a first build in the packed layout", run: (*bench).packed},
	{name: "auto", about: "a first build that must fit -host", run: (*bench).auto},
	{name: "attachments", about: "a thread with 200 MB of attachments, for its peak memory", run: (*bench).attachments, ownMail: true},
	{name: "scale", about: "first builds of -scale messages and of ten times as many, and then no change", run: (*bench).growth, ownMail: true},
	{name: "mhonarc", about: "MHonArc", run: (*bench).mhonarc, needsFirst: true},
	{name: "public-inbox", about: "public-inbox's import, with search", run: (*bench).publicInbox, needsFirst: true},
}

// chooseParts returns the parts that a comma-separated list names, and those that they need.
func chooseParts(list string) ([]part, error) {
	chosen := map[string]bool{}
	for name := range strings.SplitSeq(list, ",") {
		i := slices.IndexFunc(allParts, func(p part) bool { return p.name == name })
		if i < 0 {
			return nil, fmt.Errorf("no part is named %q; choose from those below", name)
		}
		chosen[name] = true
		chosen["first"] = chosen["first"] || allParts[i].needsFirst
	}
	return slices.DeleteFunc(slices.Clone(allParts), func(p part) bool { return !chosen[p.name] }), nil
}
