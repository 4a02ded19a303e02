package main

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// A comparison is a row of the second table. It is left out unless both its runs end.
type comparison struct {
	name       string
	cells      func(run, other result) string
	run, other string
}

func (b *bench) compare(name string, cells func(run, other result) string, run, other string) {
	b.comparisons = append(b.comparisons, comparison{name, cells, run, other})
}

func times(run, other result) string {
	return fmt.Sprintf("%.1f times | %.1f times", run.wall.Seconds()/other.wall.Seconds(), run.cpu.Seconds()/other.cpu.Seconds())
}

func share(run, other result) string {
	return fmt.Sprintf("1/%.0f | 1/%.0f", other.wall.Seconds()/run.wall.Seconds(), other.cpu.Seconds()/run.cpu.Seconds())
}

func memory(run, _ result) string { return megabytes(run.memory) + " | " }

func (r result) row() string {
	wall, cpu := r.wall.Seconds(), r.cpu.Seconds()
	return fmt.Sprintf("| %s | %.2f s | %.2f s | %.0f%% | %s | %s | %d |",
		r.name, wall, cpu, 100*cpu/wall/float64(runtime.NumCPU()), megabytes(r.memory), megabytes(r.bytes), r.files)
}

// report returns the results as Markdown.
func (b *bench) report() string {
	var out strings.Builder
	if b.input.path != "" {
		fmt.Fprintf(&out, "%s: %d messages, %s; ", filepath.Base(b.input.path), b.input.messages, megabytes(b.input.size))
	}
	if b.repo != "" {
		fmt.Fprintf(&out, "--repo %s; ", b.repo)
	}
	fmt.Fprintf(&out, "layout %s; %d cores, %s/%s\n\n", b.layout, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	out.WriteString("| run | wall | CPU | cores busy | peak memory | output | files |\n|---|--:|--:|--:|--:|--:|--:|\n")
	byName := map[string]result{}
	for _, r := range b.results {
		byName[r.name] = r
		out.WriteString(r.row() + "\n")
	}
	out.WriteString("\n| | figure | by CPU time |\n|---|--:|--:|\n")
	for _, c := range b.comparisons {
		if run, other := byName[c.run], byName[c.other]; run.wall > 0 && other.wall > 0 {
			fmt.Fprintf(&out, "| %s | %s |\n", c.name, c.cells(run, other))
		}
	}
	return out.String()
}

func megabytes(n int64) string {
	if n == 0 {
		return "n/a"
	}
	return fmt.Sprintf("%.1f MB", float64(n)/1e6)
}
