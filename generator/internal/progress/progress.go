// Package progress counts the work of a stage for whoever watches a build.
package progress

import "sync"

// A Func is told how far a stage has come. total is 0 while it is unknown.
// It may be nil.
type Func func(stage string, done, total int)

// Report calls f, unless it is nil.
func (f Func) Report(stage string, done, total int) {
	if f != nil {
		f(stage, done, total)
	}
}

// Counter returns a function that adds to the work done in one stage. That is
// safe for concurrent use, and never calls f twice at once.
func (f Func) Counter(stage string, total int) func(more int) {
	if f == nil {
		return func(int) {}
	}
	var mu sync.Mutex
	done := 0
	return func(more int) {
		mu.Lock()
		defer mu.Unlock()
		done += more
		f(stage, done, total)
	}
}
