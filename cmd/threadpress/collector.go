package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// A build makes much short-lived garbage beside a live heap that grows with
// the archive. Go's default, to collect whenever the heap has doubled, runs
// too often for most archives and takes too much memory for a huge one.
const (
	// The room between collections starts at minHeadroom. Past smallHeap it grows
	// twice as fast as the heap, which keeps their cost linear.
	minHeadroom = 170 << 20
	smallHeap   = 150 << 20
	// All memory stays within budget, until the live heap alone comes close to that.
	budget = 1750 << 20

	// Go never collects a heap smaller than this, scaled by the percentage.
	runtimeMinHeap = 4 << 20
)

// tuneCollector applies those rules, unless the user has set the collector's own variables.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		retune(struct{}{})
	}
}

// retune sets the collector, and has itself called after the next collection.
func retune(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent, limit := collectorSettings(int64(live[0].Value.Uint64()))
	debug.SetGCPercent(percent)
	debug.SetMemoryLimit(limit)
	runtime.AddCleanup(new(*byte), retune, struct{}{})
}

func collectorSettings(live int64) (percent int, limit int64) {
	live = max(live, runtimeMinHeap)
	headroom := minHeadroom + 2*max(live-smallHeap, 0)
	// The percentage is meant for this heap, and will first be applied to the next,
	// which one large mail can make twenty times as large. The limit covers that.
	return int(100 * headroom / live), min(live+headroom+headroom/3, max(budget, live+live/5))
}
