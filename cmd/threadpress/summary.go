package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/threadpress/threadpress/generator"
)

func printWarnings(w io.Writer, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(w, "warning:", warning)
	}
}

func printSummary(w io.Writer, c generator.Config, r generator.Result, took time.Duration) {
	row := func(label string, parts ...string) {
		fmt.Fprintf(w, "  %-6s %s\n", label, strings.Join(parts, ", "))
	}
	fmt.Fprintf(w, "Built %s in %.2f s\n", c.Output, took.Seconds())
	row(plural(len(r.Lists), "list"), r.Lists...)
	mail := []string{count(r.Messages, "message"), count(r.Threads, "thread"), count(r.Duplicates, "duplicate")}
	if r.Removed > 0 {
		mail = append(mail, number(r.Removed)+" removed")
	}
	if r.LeftOutInBulk > 0 {
		mail = append(mail, number(r.LeftOutInBulk)+" left out in bulk")
	}
	if r.LeftOut > 0 {
		mail = append(mail, number(r.LeftOut)+" left out by list_id")
	}
	row("mail", append(mail, count(r.WarningCount, "warning"))...)
	row("site", count(r.Files, "file"), fmt.Sprintf("%s (%s written, %s deleted)", humanize.Bytes(uint64(r.Bytes)), number(r.Written), number(r.Deleted)))
	limited := c.Host != "" || c.MaxBytes != "" || c.MaxFiles > 0
	for i, p := range slices.Backward(r.Layouts) {
		label := ""
		if i == len(r.Layouts)-1 {
			label = "layout"
		}
		if months := strings.Join(slices.Compact([]string{p.First, p.Last}), " to "); limited && p.Threads > 0 {
			row(label, fmt.Sprintf("%-7s %s", p.Layout, months), count(p.Threads, "thread"))
		}
	}
	switch {
	case c.Offline:
		row("open", filepath.Join(c.Output, "index.html"))
	case c.Host != "":
	case len(r.Hosts) > 0:
		row("fits", r.Hosts...)
	default:
		row("fits", "no host with limits as it is; name one with --host, and the layouts are chosen to fit it")
	}
}

func count(n int, noun string) string { return number(n) + " " + plural(n, noun) }

func plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

func number(n int) string { return humanize.Comma(int64(n)) }
